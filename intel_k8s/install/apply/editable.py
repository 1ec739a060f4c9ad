"""Objects that we make once and users then edit: pools, FPGA mappings and the worker's config.

Each has an annotation with a digest of every field as the last install rendered it. An install writes a field
only if it renders differently now, so the user's edits to the other fields stay.
"""

import hashlib
import json

from intel_k8s.cluster.inventory import PLUGIN_KINDS, is_ours
from intel_k8s.devices.families.table import mapping_kinds
from intel_k8s.install.changes import Changes, title
from intel_k8s.kube.client import FIELD_MANAGER
from intel_k8s.kube.kinds import CONFIG_MAP, Object
from intel_k8s.kube.objects import Manifest

_DIGESTS = "intel-k8s/installed"


def is_editable(found: Manifest) -> bool:
    return found["kind"] in (CONFIG_MAP.name, *(kind.name for kind in mapping_kinds()), *PLUGIN_KINDS)


def is_edited(live: Manifest) -> bool:
    """Whether someone else has set one of its fields."""
    return is_editable(live) and any(
        entry["manager"] != FIELD_MANAGER and f"f:{_body(live)}" in entry.get("fieldsV1", {})
        for entry in live["metadata"].get("managedFields") or ()
    )


def is_as_installed(live: Manifest) -> bool:
    """Whether an object holds just what the last install wanted."""
    return _recorded_digests(live) in ({}, _digests(live)) and not is_edited(live)


async def update(changes: Changes, manifest: Object, plain: Object | None) -> None:
    """Create the object, or write the fields that have changed since the last install.

    `plain` is the manifest under default values. It stands for the last install if that left no digests.
    """
    body, digests = _body(manifest), _digests(manifest)
    record = {_DIGESTS: json.dumps(digests, separators=(",", ":"), sort_keys=True)}
    live = await changes.live(manifest)
    if live is None:
        await changes.apply(manifest | {"metadata": manifest["metadata"] | {"annotations": record}})
        return
    last = _recorded_digests(live) or (_digests(plain) if plain and is_ours(live) else {})
    changed = sorted(key for key in digests.keys() | last.keys() if digests.get(key) != last.get(key))
    labels = live["metadata"].get("labels", {})
    if not changed and manifest["metadata"]["labels"].items() <= labels.items():
        changes.report("unchanged", title(manifest))
        return
    fields = {key: value for key, value in (live.get(body) or {}).items() if key not in changed}
    fields |= {key: value for key, value in manifest[body].items() if key in changed}
    metadata = live["metadata"] | {
        "labels": labels | manifest["metadata"]["labels"],
        "annotations": live["metadata"].get("annotations", {}) | record,
    }
    await changes.replace(live | {"metadata": metadata, body: fields}, f": {', '.join(changed) or 'labels'}")


def _body(found: Manifest) -> str:
    return "data" if found["kind"] == CONFIG_MAP.name else "spec"


def _digests(manifest: Manifest) -> dict[str, str]:
    return {
        key: hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
        for key, value in manifest.get(_body(manifest), {}).items()
    }


def _recorded_digests(live: Manifest) -> Object:
    try:
        found = json.loads(live["metadata"].get("annotations", {}).get(_DIGESTS, ""))
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
