"""Merges the objects that the builders give in many cases into one Helm template that gives them all.

Where the cases differ in structure, the template gets an `if` on the facts that tell them apart.
"""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from intel_k8s.base.documents import dump_documents

Case = frozenset[str]  # the template expressions that are true in it
ByCase = Mapping[Case, Any]


def blank(expression: str) -> str:
    """Text for a builder to put where Helm is to put the value of `expression`."""
    return f"BLANK<{expression}>"


def each_of(expression: str) -> str:
    """A list item that stands for all the items of `expression`."""
    return f"EACH<{expression}>"


def template(objects: ByCase, identity: Callable[[Any], Hashable]) -> str:
    """`objects` has a list for each case."""
    lines = []
    for versions in _align(objects, identity):
        lines += _only_in(versions, objects, ["---", *_lines(versions)])
    text = "\n".join(lines) + "\n"
    text = re.sub(r"(?m)^( *- )EACH<(.*)>$", r"{{- range \2 }}\n\1{{ toJson . }}\n{{- end }}", text)
    text = re.sub(r"(?m)(?<=[:-] )BLANK<([^>]*)>$", r"{{ toJson (\1) }}", text)
    return re.sub(r"BLANK<([^>]*)>", r"{{ \1 }}", text)


def _lines(versions: ByCase) -> list[str]:
    """For a mapping or a list."""
    first = next(iter(versions.values()))
    if all(value == first for value in versions.values()):
        return _literal(first)
    lines = []
    if isinstance(first, dict):
        for pairs in _align({case: value.items() for case, value in versions.items()}, lambda pair: pair[0]):
            key = next(iter(pairs.values()))[0]
            values = {case: value for case, (_, value) in pairs.items()}
            lines += _entry(values, versions, f"{key}:", lambda value, key=key: {key: value})
    else:
        for values in _align(versions, _item_identity):
            lines += _entry(values, versions, "-", lambda value: [value])
    return lines


def _entry(values: ByCase, among: ByCase, lead: str, holder: Callable[[Any], Any]) -> list[str]:
    distinct = {json.dumps(value): value for value in values.values()}
    if len(distinct) > 1 and all(value and isinstance(value, dict | list) for value in distinct.values()):
        inner = [line if line.startswith("{{") else f"  {line}" for line in _lines(values)]
        return _only_in(values, among, [lead, *inner])
    return [
        line
        for value in distinct.values()
        for line in _only_in(
            [case for case in values if values[case] == value], among, _literal(holder(value))
        )
    ]


def _literal(value: Any) -> list[str]:
    return dump_documents([value]).replace("{{", "BLANK<`{{`>").splitlines()


def _item_identity(item: Any) -> str:
    """A pod's only container is the same container, whatever its name."""
    if isinstance(item, dict) and "image" in item:
        return "container"
    return json.dumps(item.get("name", item) if isinstance(item, dict) else item)


def _align(sequences: Mapping[Case, Iterable[Any]], identity: Callable[[Any], Hashable]) -> list[ByCase]:
    """The items of all cases in one order, each with its version in the cases that have it."""
    order: list[Hashable] = []
    versions: dict[Hashable, dict[Case, Any]] = {}
    for case, items in sorted(sequences.items(), key=lambda pair: -len(list(pair[1]))):
        place = 0
        for item in items:
            if (key := identity(item)) not in versions:
                order.insert(place, key)
            versions.setdefault(key, {})[case] = item
            place = order.index(key) + 1
    return [versions[key] for key in order]


def _only_in(cases: Iterable[Case], among: Iterable[Case], lines: list[str]) -> list[str]:
    wanted, others = set(cases), set(among) - set(cases)
    return [f"{{{{- if {_condition(wanted, others)} }}}}", *lines, "{{- end }}"] if others else lines


def _condition(wanted: set[Case], others: set[Case]) -> str:
    """A short expression that holds in the wanted cases and in none of the others."""
    facts = sorted(set().union(*wanted, *others), key=lambda fact: (len(fact), fact))
    for joint, sure, rest, value in (("and", wanted, others, True), ("or", others, wanted, False)):
        usable = [fact for fact in facts if all((fact in case) == value for case in sure)]
        chosen = []
        while rest and usable:
            left = {fact: {case for case in rest if (fact in case) == value} for fact in usable}
            chosen.append(best := min(usable, key=lambda fact: len(left[fact])))
            usable.remove(best)
            rest = left[best]
        if not rest:
            return chosen[0] if len(chosen) == 1 else f"{joint} ({') ('.join(chosen)})"
    raise ValueError(f"no plain condition holds just for cases such as {sorted(min(wanted, key=len))}")
