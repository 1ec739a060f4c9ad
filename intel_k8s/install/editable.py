"""Objects that we make once and users then edit: plugin resources, FPGA mappings and the worker's config.

An install writes a field of one only when its own wish for that field has changed since the last install.
"""

import hashlib
import json

from intel_k8s.devices.fpga.names import ACCELERATOR_FUNCTION, FPGA_REGION
from intel_k8s.install.changes import Changes, list_if_served, title
from intel_k8s.install.inventory import PLUGIN_KINDS, is_ours
from intel_k8s.kube.client import FIELD_MANAGER
from intel_k8s.kube.kinds import CONFIG_MAP, Kind, Object
from intel_k8s.kube.objects import (
    Manifest,
    Resource,
)

_LAST_WISHES = "intel-k8s/installed"


def is_editable(found: Manifest) -> bool:
    return found["kind"] in (CONFIG_MAP.name, ACCELERATOR_FUNCTION.name, FPGA_REGION.name, *PLUGIN_KINDS)


def is_edited(live: Resource) -> bool:
    """Whether someone else has set one of its fields."""
    return is_editable(live) and any(
        entry["manager"] != FIELD_MANAGER and f"f:{_body(live)}" in entry.get("fieldsV1", {})
        for entry in live["metadata"].get("managedFields") or ()
    )


async def offer(changes: Changes, manifest: Object, plain: Object) -> None:
    """`plain` is the manifest without any values, if there is one: the last wish where none is recorded."""
    body, wishes = _body(manifest), _digests(manifest)
    record = {_LAST_WISHES: json.dumps(wishes, separators=(",", ":"), sort_keys=True)}
    live = await changes.live(manifest)
    if manifest["kind"] in PLUGIN_KINDS and not (live and is_ours(live)):
        rivals = await list_if_served(changes.client, Kind.of(manifest)) if plain else [live] if live else []
        for theirs in (each for each in rivals if not is_ours(each)):
            changes.report("kept", f"{title(theirs)}: it is yours, so our flags do not apply to it")
            return
    if live is None:
        await changes.apply(manifest | {"metadata": manifest["metadata"] | {"annotations": record}})
        return
    annotations = live["metadata"].get("annotations") or {}
    last = _recorded(annotations.get(_LAST_WISHES, "")) or (_digests(plain) if plain else {})
    changed = sorted(key for key in wishes.keys() | last.keys() if wishes.get(key) != last.get(key))
    if not changed:
        changes.report("unchanged", title(manifest))
        return
    fields = {key: value for key, value in (live.get(body) or {}).items() if key not in changed}
    fields |= {key: value for key, value in manifest[body].items() if key in changed}
    metadata = live["metadata"] | {"annotations": annotations | record}
    await changes.replace(live | {"metadata": metadata, body: fields}, f": {', '.join(changed)}")


def _body(found: Manifest) -> str:
    return "data" if found["kind"] == CONFIG_MAP.name else "spec"


def _digests(manifest: Object) -> dict[str, str]:
    return {
        key: hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
        for key, value in manifest[_body(manifest)].items()
    }


def _recorded(text: str) -> Object:
    try:
        found = json.loads(text)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
