"""Which of a Node's keys are ours, by NFD's tracking annotations, and the patches that put them right.

Each patch holds a change together with its record, so no crash can leave one without the other.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from intel_k8s.kube.kinds import Object
from intel_k8s.kube.nodes import Node, metadata_patch, resources_patch
from intel_k8s.nfd import api as nfd
from intel_k8s.nfd.rules.model import Taint
from intel_k8s.nfd.rules.outputs import FEATURE_NAMESPACE, Outputs, full_name

_LABELS, _ANNOTATIONS, _RESOURCES = "feature-labels", "feature-annotations", "extended-resources"
_TAINTS, _WORKER_VERSION, _MASTER_VERSION = "taints", "worker.version", "master.version"
_RECORDS = _LABELS, _ANNOTATIONS, _RESOURCES, _TAINTS

Changes = dict[str, str | None]


class Desired(NamedTuple):
    outputs: Outputs
    frozen: Callable[[str], bool] = lambda key: False
    """Keys of ours to leave as they are, unless `outputs` has them. A taint's is `key:effect`."""
    partial: bool = False
    """`outputs` may lack something, so only add to the node; and no taint, which could evict its pods."""
    overwrite: bool = True
    """Take over a key that is on the node already."""
    grpc_version: str | None = None
    """The version of the worker, if it reports by gRPC."""


class Patch(NamedTuple):
    body: Object
    subresource: str = ""
    racy: bool = False  # it would do harm on a node that has changed since it was read


@dataclass(frozen=True)
class Ownership:
    instance: str = ""

    def has_records(self, node: Node) -> bool:
        return any(self._entries(node, record) for record in _RECORDS)

    def labels(self, node: Node) -> dict[str, str]:
        """Those on record that the node has."""
        labels = node.metadata.labels
        return {key: labels[key] for key in map(_full_key, self._entries(node, _LABELS)) if key in labels}

    def has_resource(self, node: Node, name: str) -> bool:
        return name in map(_full_key, self._entries(node, _RESOURCES))

    def came_by_grpc(self, node: Node) -> bool:
        return self._key(_WORKER_VERSION) in node.metadata.annotations

    def next_patch(self, node: Node, desired: Desired, *, with_resources: bool = True) -> Patch | None:
        """None when the node is right. It takes two only if both resources and taints change."""
        outputs, metadata = desired.outputs, node.metadata
        labels, records = self._changes(node, desired, _LABELS, metadata.labels, outputs.labels)
        annotations, more = self._changes(
            node, desired, _ANNOTATIONS, metadata.annotations, outputs.annotations
        )
        annotations |= records | more
        if not desired.partial:
            annotations |= {
                self._key(_WORKER_VERSION): desired.grpc_version,
                self._key(_MASTER_VERSION): None,
            }
        elif desired.grpc_version is not None:
            annotations[self._key(_WORKER_VERSION)] = desired.grpc_version
        taints, taints_record = self._taints(node, desired)
        shared = bool(self._others_records(node, ""))

        if with_resources:
            resources, record = self._changes(
                node, desired, _RESOURCES, node.status.capacity, outputs.resources
            )
            if status := resources_patch(node, resources):
                # This subresource takes metadata too. But a label must not invite pods before its taint.
                rest = ({}, record) if taints is not None else (labels, annotations | record | taints_record)
                return Patch(status | metadata_patch(node, *rest), "status", shared)
            annotations |= record
        body = metadata_patch(node, labels, annotations | taints_record)
        if taints is not None:  # a merge patch replaces a list whole
            return Patch(body | {"spec": {"taints": taints or None}}, racy=True)
        return Patch(body, racy=shared) if body else None

    def adopting_patch(self, node: Node, other: "Ownership") -> Object:
        """Make ours all that another instance, which has stopped for good, has on record."""
        records: Changes = {}
        for record in _RECORDS:
            if theirs := other._entries(node, record):
                records |= self._record(record, dict.fromkeys([*self._entries(node, record), *theirs]))
        return metadata_patch(node, {}, records | other._erased(node))

    def next_pruning_patch(self, node: Node) -> Patch | None:
        if patch := self.next_patch(node, Desired(Outputs())):
            return patch
        leftovers = self._erased(node)
        return Patch(metadata_patch(node, {}, leftovers)) if leftovers else None

    def _erased(self, node: Node) -> Changes:
        return dict.fromkeys(key for key in node.metadata.annotations if key.startswith(self._key("")))

    def _key(self, record: str) -> str:
        return f"{self.instance}{'.' if self.instance else ''}{nfd.DOMAIN}/{record}"

    def _entries(self, node: Node, record: str) -> list[str]:
        return _split(node.metadata.annotations.get(self._key(record), ""))

    def _others_records(self, node: Node, record: str) -> list[str]:
        """Those of other instances."""
        return [
            value
            for key, value in node.metadata.annotations.items()
            if f".{nfd.DOMAIN}/{record}" in f".{key}" and not key.startswith(self._key(""))
        ]

    def _changes(
        self, node: Node, desired: Desired, record: str, current: Mapping[str, str], wanted: Mapping[str, str]
    ) -> tuple[Changes, Changes]:
        """The keys to set or remove, and the new record if it differs."""
        ours = set(map(_full_key, self._entries(node, record)))
        changes: Changes = dict(wanted)
        if desired.partial or not desired.overwrite:
            for key in wanted.keys() & current.keys():
                if desired.partial or key not in ours:
                    del changes[key]
        unwanted = ours - changes.keys()
        kept = {key for key in unwanted if desired.partial or desired.frozen(key)}
        owned = kept | changes.keys()
        if unwanted := unwanted - kept:
            # A key that another instance also claims is left for it to remove.
            theirs = {
                _full_key(entry) for text in self._others_records(node, record) for entry in _split(text)
            }
            changes |= dict.fromkeys(unwanted - theirs)
        return changes, {} if owned == ours else self._record(record, sorted(map(_short_key, owned)))

    def _taints(self, node: Node, desired: Desired) -> tuple[list[Object] | None, Changes]:
        """The node's whole new list, or None if it stays; and the new record if it differs."""
        if desired.partial:
            return None, {}
        entries = self._entries(node, _TAINTS)
        ours = {_slot_of_entry(entry): entry for entry in entries}
        current = {f"{taint['key']}:{taint['effect']}": taint for taint in node.spec.taints}
        wanted: dict[str, Taint] = {
            slot: taint
            for taint in desired.outputs.taints
            if (slot := f"{taint.key}:{taint.effect}") in ours or slot not in current or desired.overwrite
        }
        owned = {slot: entry for slot, entry in ours.items() if slot not in wanted and desired.frozen(slot)}
        owned |= {slot: str(taint) for slot, taint in wanted.items()}
        taints = {slot: taint for slot, taint in current.items() if slot in owned or slot not in ours}
        for slot, taint in wanted.items():
            if slot not in taints or taints[slot].get("value", "") != taint.value:
                taints[slot] = taint.to_json()
        record = {} if owned == ours else self._record(_TAINTS, owned.values())
        return None if taints == current else list(taints.values()), record

    def _record(self, record: str, entries: Iterable[str]) -> Changes:
        return {self._key(record): ",".join(entries) or None}


def _split(record: str) -> list[str]:
    return list(filter(None, record.split(",")))


def _short_key(key: str) -> str:
    """NFD leaves out its usual prefix. A key that has no prefix at all gets a `/`, to tell the two apart."""
    return key.removeprefix(f"{FEATURE_NAMESPACE}/") if "/" in key else f"/{key}"


def _full_key(entry: str) -> str:
    return full_name(entry).removeprefix("/")


def _slot_of_entry(entry: str) -> str:
    """A Node holds one taint for each key and effect."""
    key_and_value, _, effect = entry.rpartition(":")
    return f"{key_and_value.partition('=')[0]}:{effect}"
