"""The cluster's NodeFeatureRules, and the wait for a deleted one to be created again."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import msgspec

from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Forbidden
from intel_k8s.kube.kinds import CRD, Kind, Object
from intel_k8s.kube.objects import Resource
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.nfd.api import NODE_FEATURE_RULE, NODE_FEATURE_RULE_CRD
from intel_k8s.nfd.master.cache import Packed, pack
from intel_k8s.nfd.rules.compiler import compile_object
from intel_k8s.nfd.rules.model import RuleSet

RETURN_SECONDS = 10.0  # GitOps tools replace an object by deleting it first
_GONE_SECONDS = 3600  # to remember a deletion; a node that comes later only waits once more


@dataclass(frozen=True)
class RuleObject:
    """A NodeFeatureRule or a NodeFeatureGroup. Only a new generation of its spec is a change."""

    subject: Resource  # enough of it for an Event
    spec: Packed = field(compare=False)
    status: Packed = field(compare=False)  # as it was when this generation arrived
    compile_spec: Callable[[Object], RuleSet] = field(compare=False)

    @property
    def name(self) -> str:
        return self.subject["metadata"]["name"]

    @cached_property
    def rules(self) -> RuleSet:
        """Compiled at first use, which in the master must be in the background."""
        spec = msgspec.json.decode(self.spec.unpack())
        return self.compile_spec({"metadata": {"name": self.name}, "spec": spec})


class _Stored(msgspec.Struct):
    metadata: dict[str, msgspec.Raw]
    spec: msgspec.Raw = msgspec.Raw(b"null")
    status: msgspec.Raw = msgspec.Raw(b"null")


def read_rule_object(kind: Kind, compile_spec: Callable[[Object], RuleSet], raw: msgspec.Raw) -> RuleObject:
    found = msgspec.json.decode(raw, type=_Stored)
    keys = found.metadata.keys() & {"name", "namespace", "uid", "generation"}
    identity: Any = {key: msgspec.json.decode(found.metadata[key]) for key in keys}
    subject: Resource = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": identity}
    return RuleObject(subject, pack("", found.spec), pack("", found.status), compile_spec)


read_node_feature_rule = partial(read_rule_object, NODE_FEATURE_RULE, compile_object)


class RuleStore:
    """An object that a node's history names, and the cluster lacks, is first awaited and then `gone`."""

    def __init__(self, client: Client, on_change: Callable[[], None], page_size: int) -> None:
        self.informer = Informer(
            client, NODE_FEATURE_RULE, read_node_feature_rule, self._changed, page_size=page_size
        )
        self._client = client
        self._on_change = on_change
        self._awaited: dict[str, float] = {}  # since when
        self._gone: dict[str, float] = {}
        self._awaiting = asyncio.Event()

    def is_gone(self, name: str) -> bool:
        return name in self._gone

    def objects(self) -> list[RuleObject]:
        """Part of a list counts for nothing."""
        return list(self.informer.items.values()) if self.informer.synced.is_set() else []

    def await_objects(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._gone and Key("", name) not in self.informer.items:
                self._awaited.setdefault(name, time.monotonic())
                self._awaiting.set()

    async def run(self) -> None:
        """Give up on each awaited object once it could have been created again for long enough."""
        is_blind = False
        while True:
            if not self._awaited:
                is_blind = False
                self._awaiting.clear()
                await self._awaiting.wait()
            since = min(self._awaited.values(), default=0)
            await asyncio.sleep(max(0, since + RETURN_SECONDS - time.monotonic()))
            stored = await self._stored_names()
            was_blind, is_blind, now = is_blind, stored is None, time.monotonic()
            if stored is None or was_blind:  # the wait starts again, and is whole once the CRD is back
                self._awaited = dict.fromkeys(self._awaited, now)
                continue
            self._gone = {name: since for name, since in self._gone.items() if now - since < _GONE_SECONDS}
            for name, since in list(self._awaited.items()):
                if name in stored:  # our watch is behind
                    self._awaited[name] = now
                elif now - since >= RETURN_SECONDS - 0.01:  # a timer may be early by a tick
                    del self._awaited[name]
                    self._gone[name] = now
                    self._on_change()

    async def _stored_names(self) -> set[str] | None:
        """Ask the API server which objects there are. None if it cannot say, or their CRD is going."""
        try:
            with contextlib.suppress(Forbidden):
                crd = await self._client.get(CRD, NODE_FEATURE_RULE_CRD)
                if crd is None or "deletionTimestamp" in crd["metadata"]:
                    return None
            stored = await self._client.list(NODE_FEATURE_RULE, metadata_only=True)
        except ApiError:
            return None
        return {each["metadata"]["name"] for each in stored}

    def _changed(self, key: Key, old: RuleObject | None, new: RuleObject | None) -> None:
        self._gone.pop(key.name, None)
        self._awaited.pop(key.name, None)
        self._on_change()
