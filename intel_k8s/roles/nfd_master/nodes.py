"""The master's copy of the Nodes, and the one way in which it changes them."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

from intel_k8s.kube.client import FIELD_MANAGER, MERGE_PATCH, Client
from intel_k8s.kube.errors import ApiError, Conflict, NotFound
from intel_k8s.kube.kinds import NODE
from intel_k8s.kube.nodes import Node, decode_node
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.nfd.ownership import Patch
from intel_k8s.roles.nfd_master.packed import Packed, pack

_WATCH_LAG_SECONDS = 60  # after this, a lower resource version means that etcd was restored
_MOST_PATCHES = 4
_MOST_CONFLICTS = 5
_EMPTY = msgspec.Raw(b"{}")


class _Writer(msgspec.Struct):
    manager: str = ""


class _Metadata(msgspec.Struct, rename="camel"):
    name: str
    uid: str
    resource_version: str
    labels: msgspec.Raw = _EMPTY
    annotations: msgspec.Raw = _EMPTY
    managed_fields: list[_Writer] = []


class _Spec(msgspec.Struct):
    taints: msgspec.Raw = msgspec.Raw(b"[]")


class _Status(msgspec.Struct):
    capacity: msgspec.Raw = _EMPTY
    allocatable: msgspec.Raw = _EMPTY


class _Outline(msgspec.Struct):
    """Leaves out all that a heartbeat changes, and does not look inside the rest."""

    metadata: _Metadata
    spec: _Spec = msgspec.field(default_factory=_Spec)
    status: _Status = msgspec.field(default_factory=_Status)


_decode_outline = msgspec.json.Decoder(_Outline).decode


@dataclass(slots=True)
class Copy:
    content: Packed
    version: str = field(compare=False)
    inherited: bool = field(compare=False)  # NFD has written to it, or we never have
    answered_at: float = field(default=float("-inf"), compare=False)  # when a request of ours last gave it

    def read(self) -> Node:
        return decode_node(self.content.unpack())


def _copy_of(raw: bytes | msgspec.Raw) -> Copy:
    outline = _decode_outline(raw)
    metadata = outline.metadata
    version, writers = metadata.resource_version, {writer.manager for writer in metadata.managed_fields}
    metadata.resource_version, metadata.managed_fields = "", []
    content = pack(metadata.name, msgspec.json.encode(outline))
    others = bool(writers) and (FIELD_MANAGER not in writers or "nfd-master" in writers)
    return Copy(content, version, others)


def _is_older(version: str, other: str) -> bool:
    return (len(version), version) < (len(other), other)


class Nodes:
    def __init__(
        self,
        client: Client,
        on_change: Callable[[Key, Copy | None, Copy | None], None] = lambda key, old, new: None,
        page_size: int = 100,
    ) -> None:
        self.informer = Informer(client, NODE, self._newest, on_change, page_size=page_size)
        self.being_written: set[str] = set()
        self._client = client
        self._on_change = on_change

    def get(self, name: str) -> Copy | None:
        return self.informer.items.get(Key("", name))

    def names(self) -> list[str]:
        return [key.name for key in self.informer.items]

    async def fetch(self, name: str) -> Copy | None:
        """Ask the API server. None if there is no such node."""
        try:
            return self._keep(await self._client.request("GET", NODE.path(name=name)))
        except NotFound:
            self._forget(name)
            return None

    async def converge(self, copy: Copy, plan: Callable[[Node], Patch | None]) -> int:
        """Send what `plan` asks for until it asks for nothing, or the node is gone. Gives the count."""
        self.being_written.add(copy.content.name)
        try:
            return await self._converge(copy, plan)
        finally:
            self.being_written.discard(copy.content.name)

    async def _converge(self, copy: Copy, plan: Callable[[Node], Patch | None]) -> int:
        name, sent, conflicts = copy.content.name, 0, 0
        while patch := plan(copy.read()):
            if sent == _MOST_PATCHES:
                raise ApiError(
                    f"the node does not keep what we write: {msgspec.json.encode(patch.body).decode()[:300]}",
                    fix="look for an admission webhook or a controller that undoes it",
                )
            body = patch.body
            # Our copy may be stale. Once it has been read anew, a busy node must not hold us off for ever.
            if patch.racy or not conflicts:
                body = body | {"metadata": body.get("metadata", {}) | {"resourceVersion": copy.version}}
            path = NODE.path(name=name, subresource=patch.subresource)
            try:
                answer = await self._client.request("PATCH", path, body, content_type=MERGE_PATCH)
                sent += 1
                if self.get(name) is None:  # news of its deletion has overtaken the answer
                    break
                copy = self._keep(answer)
            except (Conflict, NotFound):
                if (conflicts := conflicts + 1) == _MOST_CONFLICTS:
                    raise
                if (fresh := await self.fetch(name)) is None:
                    break
                copy = fresh
        return sent

    def _keep(self, answer: bytes) -> Copy:
        copy = self._newest(answer)
        copy.answered_at = time.monotonic()
        self.informer.items[Key("", copy.content.name)] = copy
        return copy

    def _forget(self, name: str) -> None:
        if old := self.informer.items.pop(Key("", name), None):
            self._on_change(Key("", name), old, None)

    def _newest(self, raw: bytes | msgspec.Raw) -> Copy:
        """The watch may still bring states from before our last patch, which would look like damage."""
        new = _copy_of(raw)
        held = self.get(new.content.name)
        if held is None:
            return new
        if _is_older(new.version, held.version) and time.monotonic() - held.answered_at < _WATCH_LAG_SECONDS:
            return held
        if new == held:
            held.version = new.version
            return held
        new.answered_at = held.answered_at
        return new
