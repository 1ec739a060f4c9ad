"""Whether a DaemonSet is what it should be, judged from the object alone, so that a restart writes nothing.

A digest shows that what we want has changed, a comparison shows fields that were changed or removed, and
`managedFields` shows those that someone added. None of the three needs to know the API server's defaults.
"""

import copy
import hashlib
import json
from collections.abc import Sequence
from typing import Any

from intel_k8s.base.quantity import same_quantity
from intel_k8s.kube.client import FIELD_MANAGER
from intel_k8s.kube.kinds import DAEMON_SET, Object
from intel_k8s.kube.objects import Manifest, Workload
from intel_k8s.manifests.plugins.kinds import DIGEST

_US = {"manager": FIELD_MANAGER, "operation": "Apply"}
_TEMPLATE = ("f:spec", "f:template")


def digest_of(daemon_set: Manifest) -> str | None:
    """Return the digest of what we last applied; None for a DaemonSet that we have never written."""
    digest: str | None = daemon_set["metadata"].get("annotations", {}).get(DIGEST)
    return digest


def adapted_to(built: Object, live: Workload | None) -> Object:
    """Return `built` with its digest, and with the name and selector of `live`, which cannot change."""
    wanted = copy.deepcopy(built)
    if live:
        selector = wanted["spec"]["selector"] = live["spec"]["selector"]
        wanted["metadata"] |= {"name": live["metadata"]["name"], "namespace": live["metadata"]["namespace"]}
        selected = {
            *selector.get("matchLabels", ()),
            *(e["key"] for e in selector.get("matchExpressions", ())),
        }
        ours = wanted["spec"]["template"]["metadata"].get("labels", {})
        theirs = live["spec"]["template"]["metadata"].get("labels", {})
        wanted["spec"]["template"]["metadata"]["labels"] = {
            **{key: value for key, value in ours.items() if key not in selected},
            **{key: value for key, value in theirs.items() if key in selected},
        }
    digest = hashlib.sha256(json.dumps(wanted, sort_keys=True).encode()).hexdigest()[:16]
    wanted["metadata"]["annotations"] = {DIGEST: digest}
    return wanted


def matches(live: Workload, wanted: Object) -> bool:
    """Whether the live DaemonSet has everything that we state."""
    metadata = dict(wanted["metadata"])
    (owner,) = metadata.pop("ownerReferences")
    return (
        owner in live["metadata"].get("ownerReferences", ())
        and _within(metadata, live["metadata"])
        and _within(wanted["spec"], live["spec"])
    )


def _within(wanted: Any, live: Any, parent: str = "") -> bool:
    if isinstance(wanted, dict):
        found = live if isinstance(live, dict) else {}
        if parent in ("requests", "limits"):
            return all(same_quantity(str(amount), found.get(name, "")) for name, amount in wanted.items())
        return all(_within(value, found.get(key), key) for key, value in wanted.items())
    if live is None:
        # The API server leaves out what is empty or false, and Kubernetes 1.30 drops this field.
        return not wanted or parent == "recursiveReadOnly"
    if isinstance(wanted, list):
        return len(wanted) == len(live) and all(map(_within, wanted, live))
    return bool(wanted == live)


def takeover(live: Workload, owner_uid: str) -> Object | None:
    """A merge patch that makes others' fields in the pod template ours, or None if there are none.

    Server-side apply removes only fields that we own, so this goes first, and the pods roll once. Labels and
    annotations are taken only at adoption: afterwards they may be `kubectl rollout restart` at work.
    """
    metadata = live["metadata"]
    path = _TEMPLATE if digest_of(live) is None else (*_TEMPLATE, "f:spec")
    ours: Object = {**_US, "apiVersion": DAEMON_SET.api_version, "fieldsType": "FieldsV1", "fieldsV1": {}}
    others, taken = [], []
    for entry in copy.deepcopy(metadata.get("managedFields", [])):
        if _US.items() <= entry.items():
            ours = entry
            continue
        if fields := _cut(entry.get("fieldsV1", {}), path):
            taken.append(fields)
        if entry.get("fieldsV1"):
            others.append(entry)
    # A pool that was deleted and made again has a new UID, and an object can have only one controller.
    owners = metadata.get("ownerReferences", [])
    current = [each for each in owners if not each.get("controller") or each["uid"] == owner_uid]
    if not taken and current == owners:
        return None
    for fields in taken:
        _merge(ours["fieldsV1"], fields)
    return {
        "metadata": {
            "resourceVersion": metadata["resourceVersion"],
            "managedFields": [*others, ours] if ours["fieldsV1"] else others,
            "ownerReferences": current,
            "annotations": {DIGEST: "pending"},  # should we stop here, the next pass still applies
        }
    }


def _cut(fields: Object, path: Sequence[str]) -> Object:
    """Remove a branch from a tree of fields and return it, with the way to it."""
    first, *rest = path
    if first not in fields:
        return {}
    if not rest:
        return {first: fields.pop(first)}
    branch = _cut(fields[first], rest)
    if branch and not fields[first]:
        del fields[first]
    return {first: branch} if branch else {}


def _merge(into: Object, fields: Object) -> None:
    for name, below in fields.items():
        _merge(into.setdefault(name, {}), below)
