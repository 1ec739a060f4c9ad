"""NodeFeatureGroups: each one's status lists the nodes that match its rules."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec

from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import NotFound
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.nfd.api import NODE_FEATURE_GROUP
from intel_k8s.nfd.master.background import in_background
from intel_k8s.nfd.master.evaluator import Evaluator
from intel_k8s.nfd.master.recorder import Recorder
from intel_k8s.nfd.master.reports import Content
from intel_k8s.nfd.master.rules import RuleObject, read_rule_object
from intel_k8s.nfd.rules.compiler import compile_group
from intel_k8s.nfd.rules.outputs import Policy


class NodeFacts(NamedTuple):
    name: str
    contents: Sequence[Content]
    partial: bool


class _Group(NamedTuple):
    holder: RuleObject
    members: frozenset[str]


class _Status(msgspec.Struct):
    nodes: list[dict[Literal["name"], str]] | None = None


def _read_group(raw: msgspec.Raw) -> _Group:
    holder = read_rule_object(NODE_FEATURE_GROUP, compile_group, raw)
    status = msgspec.json.decode(holder.status.unpack(), type=_Status | None) or _Status()
    return _Group(holder, frozenset(node["name"] for node in status.nodes or ()))


class Groups:
    def __init__(
        self,
        client: Client,
        recorder: Recorder,
        facts: Callable[[], Iterable[NodeFacts]],
        batch_seconds: float,
    ) -> None:
        self._batch_seconds = batch_seconds
        self._client = client
        self._recorder = recorder
        self._facts = facts
        self._informer = Informer(
            client, NODE_FEATURE_GROUP, _read_group, self._changed, namespace=client.namespace
        )
        self._queue = WorkQueue("NodeFeatureGroup", self._update)
        self._matches: dict[Key, dict[tuple[Content, ...], bool | None]] = {}  # None: a rule failed

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._informer.run())
            group.create_task(self._queue.run(workers=4))

    def nodes_changed(self) -> None:
        for key in self._informer.items:
            self._queue.add(key)

    def _changed(self, key: Key, old: _Group | None, new: _Group | None) -> None:
        if not (old and new and old.holder == new.holder):
            self._matches.pop(key, None)
        if new:
            self._queue.add(key)

    async def _update(self, key: Key) -> None:
        await asyncio.sleep(self._batch_seconds)
        if (group := self._informer.items.get(key)) is None:
            return
        earlier = self._matches.get(key, {})
        matches = self._matches[key] = {}
        evaluator = await in_background(Evaluator, [group.holder], Policy())
        self._recorder.about_object(group.holder)
        read = evaluator.rules.features_read
        members = set()
        for node in self._facts():
            contents = tuple(content.without_labels().only(read) for content in node.contents)
            if contents in earlier or not contents:
                matches[contents] = earlier.get(contents, False)
            elif contents not in matches:
                outputs = await in_background(evaluator.outputs, contents)
                matches[contents] = bool(outputs.matched) or (None if outputs.errors else False)
                self._recorder.about_node(node.name, outputs, evaluator.objects, len(evaluator.rules.errors))
            if matches[contents] or (
                node.name in group.members and (node.partial or matches[contents] is None)
            ):
                members.add(node.name)
        if members != group.members:
            patch = {"status": {"nodes": [{"name": name} for name in sorted(members)]}}
            with contextlib.suppress(NotFound):
                await self._client.patch(NODE_FEATURE_GROUP, key.name, patch, key.namespace, "status")
