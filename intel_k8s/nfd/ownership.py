"""Which of a Node's keys are ours, by NFD's tracking annotations, and the patches that put them right.

Each patch holds a change together with its record, so no crash can leave one without the other.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from intel_k8s.base.quantity import same_quantity
from intel_k8s.devices.families.table import NODE_RESOURCES
from intel_k8s.kube.kinds import Object
from intel_k8s.kube.nodes import Node, differences, metadata_patch, resources_patch
from intel_k8s.nfd import api as nfd
from intel_k8s.nfd.rules.model import Taint
from intel_k8s.nfd.rules.outputs import FEATURE_NAMESPACE, Key, Kind, Outputs, full_name, is_nfds

_RECORDS: dict[Kind, str] = {
    "label": "feature-labels",
    "annotation": "feature-annotations",
    "resource": "extended-resources",
    "taint": "taints",
}
_WORKER_VERSION, _MASTER_VERSION = "worker.version", "master.version"
SHARED_TAINTS = f"{nfd.DOMAIN}/taints"  # NFD writes here whatever its -instance
_OWN_TAINTS, _OWN_TAINTS_VERSION = "intel-k8s/taints", "v1:"  # our record beside such an NFD

Changes = dict[str, str | None]


class TaintsWriter(Enum):
    """Who last wrote the annotation `SHARED_TAINTS`."""

    US = auto()
    LABELLER = auto()  # someone who has also labelled the node
    OTHER = auto()


class Desired(NamedTuple):
    outputs: Outputs
    partial: bool = False
    """`outputs` may lack something. Keys are then only added, and no taint is, since it could evict pods."""
    overwrite: bool = True
    """Take over a key that is on the node already, if it is in NFD's namespaces, is a family's
    `node_resource`, or has the same value from another instance."""
    grpc_version: str | None = None
    """The version of the worker, if it reports by gRPC."""
    history: str | None = None
    """The record of what each rule gave. Empty removes it, and None leaves it as it is."""
    history_can_wait: bool = False
    """Do not patch the node if only its history would change."""
    taints_writer: TaintsWriter = TaintsWriter.US
    omit: Collection[Key] = ()
    """Changes to leave undone."""


class Patch(NamedTuple):
    body: Object
    subresource: str = ""
    racy: bool = False  # it would do harm on a node that has changed since it was read


@dataclass(frozen=True)
class Ownership:
    instance: str = ""

    @property
    def history_key(self) -> str:
        return f"{self.instance}{'.' if self.instance else ''}intel-k8s/rule-outputs"

    def has_records(self, node: Node) -> bool:
        return any(self._entries(node, kind) for kind in _RECORDS) or bool(self._own_taints(node))

    def labels(self, node: Node) -> dict[str, str]:
        """Return the node's labels that are recorded as ours."""
        labels = node.metadata.labels
        return {key: labels[key] for key in map(_full_key, self._entries(node, "label")) if key in labels}

    def owned(self, node: Node, taints_writer: TaintsWriter) -> dict[Key, str]:
        """Return the node's labels, annotations, resources and taints that are recorded as ours."""
        ours = {kind: set(map(_full_key, self._entries(node, kind))) for kind in _RECORDS}
        ours["taint"] = set(self._taint_entries(node, taints_writer))
        return {
            (kind, key): value
            for kind, keys in ours.items()
            for key, value in _current(node, kind).items()
            if key in keys
        }

    def has_resource(self, node: Node, name: str) -> bool:
        return name in map(_full_key, self._entries(node, "resource"))

    def came_by_grpc(self, node: Node) -> bool:
        return self._key(_WORKER_VERSION) in node.metadata.annotations

    def conflicts(self, node: Node, outputs: Outputs, taints_writer: TaintsWriter) -> list[Key]:
        """Return the outputs that the node does not get, because someone else has given it another value."""
        desired, ours = Desired(outputs), self.owned(node, taints_writer)
        wanted = {kind: outputs.of_kind(kind) for kind in _RECORDS}
        return [
            (kind, key)
            for kind, items in wanted.items()
            for key in sorted(items.keys() & _current(node, kind).keys())
            if (kind, key) not in ours and not _may_overwrite(desired, kind, key)
            if not _has(node, kind, key, items[key])
        ]

    def pending(self, node: Node, desired: Desired) -> dict[Key, str | None]:
        """The changes that the node needs, each of which `Desired.omit` can leave undone."""
        found: dict[Key, str | None] = {}
        for kind in ("resource", "label", "annotation"):
            changes, ours, owned = self._changes(node, desired, kind)
            differing = (
                resources_patch(node, changes).get("status", {}).get("capacity", {})
                if kind == "resource"
                else differences(_current(node, kind), changes)
            )
            found |= {(kind, key): changes.get(key) for key in sorted(differing.keys() | (ours ^ owned))}
        taints, entries = self._taints(node, desired)
        before, after = (
            _current(node, "taint"),
            {slot: each.get("value", "") for slot, each in taints.items()},
        )
        recorded = self._taint_entries(node, desired.taints_writer)
        changed = (before.items() ^ after.items()) | (recorded.items() ^ entries.items())
        for slot in sorted({slot for slot, _ in changed}):
            found["taint", slot] = after.get(slot)
        annotations = differences(node.metadata.annotations, self._bookkeeping(desired))
        return found | {("annotation", key): value for key, value in annotations.items()}

    def next_patch(self, node: Node, desired: Desired) -> Patch | None:
        """The next patch, or None when the node is right. Only resources and taints together take two."""
        labels, records = self._recorded_changes(node, desired, "label")
        annotations, more = self._recorded_changes(node, desired, "annotation")
        resources, resources_record = self._recorded_changes(node, desired, "resource")
        taints, entries = self._taints(node, desired)
        annotations |= records | more | resources_record | self._taint_records(node, desired, entries)
        annotations |= self._bookkeeping(desired)
        # Someone may have set a key since we read the node, and then it is theirs.
        new_keys = (*(labels.keys() - node.metadata.labels), *(resources.keys() - node.status.capacity))
        shared = bool(self._others_records(node, "")) or not all(map(is_nfds, new_keys))
        retaint = list(taints.values()) != node.spec.taints

        if status := resources_patch(node, resources):
            # This subresource takes metadata too. But a label must not attract pods before a taint is set.
            rest = ({}, resources_record) if retaint else (labels, annotations)
            return Patch(status | metadata_patch(node, *rest), "status", shared)
        body = metadata_patch(node, labels, annotations)
        if retaint:  # a merge patch replaces a list whole
            return Patch(body | {"spec": {"taints": list(taints.values()) or None}}, racy=True)
        if desired.history_can_wait and body == {
            "metadata": {"annotations": {self.history_key: desired.history}}
        }:
            return None
        return Patch(body, racy=shared) if body else None

    def adopting_patch(self, node: Node, other: "Ownership") -> Object:
        """Return the patch that takes over the records of another instance, which has stopped for good."""
        records: Changes = {}
        for kind in ("label", "annotation", "resource"):
            if theirs := other._entries(node, kind):
                records |= self._record(kind, dict.fromkeys([*self._entries(node, kind), *theirs]))
        if taints := [*other._entries(node, "taint"), *self._entries(node, "taint")]:
            records |= {SHARED_TAINTS: None} | _own_taints_record([*self._own_taints(node), *taints])
        return metadata_patch(node, {}, records | other._erased(node))

    def next_pruning_patch(self, node: Node, taints_writer: TaintsWriter) -> Patch | None:
        if patch := self.next_patch(node, Desired(Outputs(), history="", taints_writer=taints_writer)):
            return patch
        leftovers = self._erased(node)
        if self._entries(node, "taint"):  # what is left there is another's
            del leftovers[self._key(_RECORDS["taint"])]
        return Patch(metadata_patch(node, {}, leftovers)) if leftovers else None

    def _erased(self, node: Node) -> Changes:
        keys = node.metadata.annotations
        return dict.fromkeys(key for key in keys if key.startswith(self._key("")) or key == self.history_key)

    def _key(self, record: str) -> str:
        return f"{self.instance}{'.' if self.instance else ''}{nfd.DOMAIN}/{record}"

    def _entries(self, node: Node, kind: Kind) -> list[str]:
        return _split(node.metadata.annotations.get(self._key(_RECORDS[kind]), ""))

    def _record(self, kind: Kind, entries: Iterable[str]) -> Changes:
        return {self._key(_RECORDS[kind]): ",".join(entries) or None}

    def _others_records(self, node: Node, record: str) -> list[str]:
        """The records of other instances."""
        return [
            value
            for key, value in node.metadata.annotations.items()
            if f".{nfd.DOMAIN}/{record}" in f".{key}" and not key.startswith(self._key(""))
        ]

    def _bookkeeping(self, desired: Desired) -> Changes:
        """Return the annotations for the rules' history and the gRPC worker's version."""
        annotations: Changes = {} if desired.history is None else {self.history_key: desired.history or None}
        if not desired.partial:
            annotations |= {
                self._key(_WORKER_VERSION): desired.grpc_version,
                self._key(_MASTER_VERSION): None,
            }
        elif desired.grpc_version is not None:
            annotations[self._key(_WORKER_VERSION)] = desired.grpc_version
        return {key: value for key, value in annotations.items() if ("annotation", key) not in desired.omit}

    def _recorded_changes(self, node: Node, desired: Desired, kind: Kind) -> tuple[Changes, Changes]:
        """The keys to set or remove, and the new record if it differs."""
        changes, ours, owned = self._changes(node, desired, kind)
        return changes, {} if owned == ours else self._record(kind, sorted(map(_short_key, owned)))

    def _changes(self, node: Node, desired: Desired, kind: Kind) -> tuple[Changes, set[str], set[str]]:
        """The keys to set or remove, the keys that are ours, and those that will be."""
        ours, current = set(map(_full_key, self._entries(node, kind))), _current(node, kind)
        omitted = {key for of_kind, key in desired.omit if of_kind == kind}
        claims = self._others_records(node, _RECORDS[kind])
        of_other_instances = {_full_key(entry) for text in claims for entry in _split(text)}

        def may_take(key: str, value: str) -> bool:
            is_shared = desired.overwrite and key in of_other_instances and _has(node, kind, key, value)
            return key in ours or is_shared or _may_overwrite(desired, kind, key)

        changes: Changes = {
            key: value
            for key, value in desired.outputs.of_kind(kind).items()
            if key not in omitted and (key not in current or (not desired.partial and may_take(key, value)))
        }
        owned = changes.keys() | (ours if desired.partial else ours & omitted)
        changes |= dict.fromkeys(ours - owned - of_other_instances)  # the last to give a key removes it
        return changes, ours, owned

    def _own_taints(self, node: Node) -> list[str]:
        record = "" if self.instance else node.metadata.annotations.get(_OWN_TAINTS, "")
        return _split(record.removeprefix(_OWN_TAINTS_VERSION))

    def _has_other_instance(self, node: Node, writer: TaintsWriter) -> bool:
        """Whether an NFD with another -instance may be using `SHARED_TAINTS` on this node."""
        in_use = writer is TaintsWriter.OTHER and bool(self._entries(node, "taint"))
        return not self.instance and (in_use or bool(self._others_records(node, "")))

    def _taint_entries(self, node: Node, writer: TaintsWriter) -> dict[str, str]:
        """The taints that are ours, as `key=value:effect` by `key:effect`."""
        trusted = writer is TaintsWriter.US or not self._has_other_instance(node, writer)
        entries = [*self._own_taints(node), *(self._entries(node, "taint") if trusted else ())]
        return {_slot_of_entry(entry): entry for entry in entries}

    def _taints(self, node: Node, desired: Desired) -> tuple[dict[str, Object], dict[str, str]]:
        """All the taints that the node is to have, and the entries of those that will be ours."""
        ours = self._taint_entries(node, desired.taints_writer)
        current = {f"{taint['key']}:{taint['effect']}": taint for taint in node.spec.taints}
        if desired.partial:
            return current, ours
        records = self._others_records(node, _RECORDS["taint"])
        of_any_instance = [*self._entries(node, "taint"), *_split(",".join(records))]
        wanted: dict[str, Taint] = {
            taint.slot: taint
            for taint in desired.outputs.taints
            if ("taint", taint.slot) not in desired.omit
            and (
                taint.slot in ours
                or taint.slot not in current
                or _may_overwrite(desired, "taint", taint.key)
                or (desired.overwrite and str(taint) in of_any_instance)
            )
        }
        owned = {slot: entry for slot, entry in ours.items() if ("taint", slot) in desired.omit}
        owned |= {slot: str(taint) for slot, taint in wanted.items()}
        unwanted = ours.keys() - owned.keys()
        if desired.taints_writer is not TaintsWriter.US and self._has_other_instance(
            node, desired.taints_writer
        ):
            unwanted -= set(map(_slot_of_entry, self._entries(node, "taint")))  # it gives these too
        taints = {slot: taint for slot, taint in current.items() if slot not in unwanted}
        for slot, taint in wanted.items():
            if slot not in taints or taints[slot].get("value", "") != taint.value:
                taints[slot] = taint.to_json()
        return taints, owned

    def _taint_records(self, node: Node, desired: Desired, entries: Mapping[str, str]) -> Changes:
        """Record our taints. Beside another NFD they get their own annotation, or it would remove them."""
        if self._has_other_instance(node, desired.taints_writer):
            withdrawn: Changes = {SHARED_TAINTS: None} if desired.taints_writer is TaintsWriter.US else {}
            return withdrawn | _own_taints_record(entries.values())
        unchanged = set(self._entries(node, "taint")) == set(entries.values())
        records = {} if unchanged else self._record("taint", entries.values())
        return records if self.instance else records | {_OWN_TAINTS: None}


def _may_overwrite(desired: Desired, kind: Kind, key: str) -> bool:
    """Whether we may take over a key that is not recorded as ours. `epc-hook` keeps no record of its own."""
    return desired.overwrite and (is_nfds(key) or (kind == "resource" and key in NODE_RESOURCES))


def _has(node: Node, kind: Kind, key: str, value: str) -> bool:
    current = _current(node, kind)[key]
    return same_quantity(current, value) if kind == "resource" else current == value


def _own_taints_record(entries: Iterable[str]) -> Changes:
    listed = ",".join(sorted(set(entries)))
    return {_OWN_TAINTS: _OWN_TAINTS_VERSION + listed if listed else None}


def _current(node: Node, kind: Kind) -> Mapping[str, str]:
    if kind == "taint":
        return {f"{taint['key']}:{taint['effect']}": taint.get("value", "") for taint in node.spec.taints}
    metadata = node.metadata
    return {"label": metadata.labels, "annotation": metadata.annotations, "resource": node.status.capacity}[
        kind
    ]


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
