"""The master's cache of the Nodes, and the one way in which it changes them."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import msgspec

from intel_k8s.kube.client import FIELD_MANAGER, MERGE_PATCH, Client
from intel_k8s.kube.errors import ApiError, Conflict, NotFound
from intel_k8s.kube.kinds import NODE
from intel_k8s.kube.nodes import Node, decode_node
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.nfd.master.cache import Packed, pack
from intel_k8s.nfd.ownership import SHARED_TAINTS, Patch, TaintsWriter

_WATCH_LAG_SECONDS = 60  # after this, a lower resource version means that etcd was restored
_MOST_PATCHES = 4
_MOST_CONFLICTS = 5
_EMPTY = msgspec.Raw(b"{}")


class _Writer(msgspec.Struct):
    manager: str = ""
    fields: msgspec.Raw = msgspec.field(default=_EMPTY, name="fieldsV1")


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
    """The parts of a Node that we cache, undecoded. A heartbeat changes none of them."""

    metadata: _Metadata
    spec: _Spec = msgspec.field(default_factory=_Spec)
    status: _Status = msgspec.field(default_factory=_Status)


_decode_outline = msgspec.json.Decoder(_Outline).decode


@dataclass(slots=True)
class CachedNode:
    content: Packed
    uid: str = field(compare=False)
    version: str = field(compare=False)
    taints_writer: TaintsWriter = field(compare=False)
    inherited: bool = field(compare=False)  # NFD has written to it, or we never have
    answered_at: float = field(default=float("-inf"), compare=False)  # when a request of ours last gave it

    def read(self) -> Node:
        return decode_node(self.content.unpack())


def _cached_node(raw: bytes | msgspec.Raw) -> CachedNode:
    outline = _decode_outline(raw)
    metadata = outline.metadata
    version, writers = metadata.resource_version, {writer.manager for writer in metadata.managed_fields}
    taints_writer = _taints_writer(metadata.managed_fields)
    metadata.resource_version, metadata.managed_fields = "", []
    content = pack(metadata.name, msgspec.json.encode(outline))
    others = bool(writers) and (FIELD_MANAGER not in writers or "nfd-master" in writers)
    return CachedNode(content, metadata.uid, version, taints_writer, others)


def _taints_writer(writers: list[_Writer]) -> TaintsWriter:
    fields = [(writer.manager, bytes(writer.fields)) for writer in writers]
    record = f'"f:{SHARED_TAINTS}"'.encode()
    name = next((manager for manager, owned in fields if record in owned), FIELD_MANAGER)
    if name == FIELD_MANAGER:
        return "us"
    has_labelled = any(manager == name and b'"f:labels"' in owned for manager, owned in fields)
    return "labeller" if has_labelled else "stranger"


Plan = Callable[[CachedNode], Awaitable[Patch | None]]


def _is_older(version: str, other: str) -> bool:
    return (len(version), version) < (len(other), other)


class NodeCache:
    def __init__(
        self,
        client: Client,
        on_change: Callable[[Key, CachedNode | None, CachedNode | None], None] = lambda key, old, new: None,
        page_size: int = 100,
    ) -> None:
        self.informer = Informer(client, NODE, self._newest, on_change, page_size=page_size)
        self.being_written: set[str] = set()
        self._client = client
        self._on_change = on_change

    def get(self, name: str) -> CachedNode | None:
        return self.informer.items.get(Key("", name))

    def names(self) -> list[str]:
        return [key.name for key in self.informer.items]

    async def fetch(self, name: str) -> CachedNode | None:
        """Ask the API server. None if there is no such node."""
        try:
            return self._keep(await self._client.request("GET", NODE.path(name=name)))
        except NotFound:
            self._forget(name)
            return None

    async def converge(self, cached: CachedNode, plan: Plan) -> int:
        """Send what `plan` asks for until it asks for nothing, or the node is gone. Gives the count."""
        self.being_written.add(cached.content.name)
        try:
            return await self._converge(cached, plan)
        finally:
            self.being_written.discard(cached.content.name)

    async def _converge(self, cached: CachedNode, plan: Plan) -> int:
        name, sent, conflicts = cached.content.name, 0, 0
        while patch := await plan(cached):
            if sent == _MOST_PATCHES:
                raise ApiError(
                    f"the node does not keep what we write: {msgspec.json.encode(patch.body).decode()[:300]}",
                    fix="look for an admission webhook or a controller that undoes it",
                )
            body = patch.body
            # Our copy may be stale. Once it has been read anew, a busy node must not hold us off for ever.
            if patch.racy or not conflicts:
                body = body | {"metadata": body.get("metadata", {}) | {"resourceVersion": cached.version}}
            path = NODE.path(name=name, subresource=patch.subresource)
            try:
                answer = await self._client.request("PATCH", path, body, content_type=MERGE_PATCH)
                sent += 1
                if (held := self.get(name)) is None:  # news of its deletion has overtaken the answer
                    break
                held.answered_at = time.monotonic()  # so that any other news that did is kept, being newer
                cached = self._keep(answer)
            except (Conflict, NotFound):
                if (conflicts := conflicts + 1) == _MOST_CONFLICTS:
                    raise
                if (fresh := await self.fetch(name)) is None:
                    break
                cached = fresh
        return sent

    async def dry_run(self, name: str, patch: Patch) -> None:
        """Ask whether a patch would be accepted. Raises ApiError."""
        path = NODE.path(name=name, subresource=patch.subresource)
        await self._client.request(
            "PATCH", path, patch.body, content_type=MERGE_PATCH, params={"dryRun": "All"}
        )

    def _keep(self, answer: bytes) -> CachedNode:
        cached = self._newest(answer)
        cached.answered_at = time.monotonic()
        self.informer.items[Key("", cached.content.name)] = cached
        return cached

    def _forget(self, name: str) -> None:
        if old := self.informer.items.pop(Key("", name), None):
            self._on_change(Key("", name), old, None)

    def _newest(self, raw: bytes | msgspec.Raw) -> CachedNode:
        """The later of this state and the cached one, for the watch may lag behind our last patch."""
        new = _cached_node(raw)
        held = self.get(new.content.name)
        if held is None:
            return new
        if _is_older(new.version, held.version) and time.monotonic() - held.answered_at < _WATCH_LAG_SECONDS:
            return held
        if new == held:
            held.version, held.taints_writer = new.version, new.taints_writer
            return held
        new.answered_at = held.answered_at
        return new
