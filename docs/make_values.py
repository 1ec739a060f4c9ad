"""Prints docs/values.md from the model of the values. `make docs` writes it."""

import json
from collections.abc import Iterator

from pydantic import BaseModel

from intel_k8s.manifests.values import parse
from intel_k8s.manifests.values.documents import json_schema

INTRODUCTION = """\
# Values

Generated from the model by `make docs`. One file of these serves `helm`, `intel-k8s install` and
`intel-k8s manifests`. [Helm and GitOps](helm.md) is the guide, and [Platforms](platforms.md) has the values
that each platform needs.

Mappings are merged key by key, and a list replaces the one before it. `null` means the default, but under
`resources` it removes a request or limit. The specs under `plugins` have the fields of the
[pools](operator.md), and `rules` has those of [rules](rules.md).
"""
HEADING = "\n| Value | Default | Meaning |\n| --- | --- | --- |"


def rows(section: BaseModel, prefix: str = "") -> Iterator[str]:
    schema = json_schema()["$defs"].get(type(section).__name__, json_schema())
    for name, field in type(section).model_fields.items():
        value, path, meaning = getattr(section, name), f"{prefix}{field.alias}", field.description
        if isinstance(value, BaseModel):
            if prefix:
                yield f"| `{path}` | | {meaning} |"
                yield from rows(value, f"{path}.")
            continue
        shape = schema["properties"][field.alias]
        if choices := [each for each in shape.get("items", shape).get("enum", ()) if each]:
            meaning = f"{meaning} Choose from {', '.join(f'`{each}`' for each in choices)}."
        is_comment = isinstance(value, str) and value.startswith("#")
        yield f"| `{path}` | {'' if value is None or is_comment else f'`{json.dumps(value)}`'} | {meaning} |"


def page() -> Iterator[str]:
    defaults = parse({})
    yield INTRODUCTION + HEADING
    yield from rows(defaults)
    for name, field in type(defaults).model_fields.items():
        if isinstance(section := getattr(defaults, name), BaseModel):
            yield f"\n## {field.alias}\n\n{field.description}\n{HEADING}"
            yield from rows(section, f"{field.alias}.")


print("\n".join(page()))
