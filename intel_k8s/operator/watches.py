"""What the operator keeps in memory. It is enough to know when to look, and the objects are read then."""

import asyncio
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import DAEMON_SET, POD
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.manifests.plugins import API_VERSION, PluginKind


class Name(NamedTuple):
    """A plugin resource."""

    kind: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"


class _Reference(msgspec.Struct, rename="camel"):
    api_version: str
    kind: str
    name: str
    controller: bool = False


class _Metadata(msgspec.Struct, rename="camel"):
    resource_version: str = ""
    creation_timestamp: str = ""
    owner_references: tuple[_Reference, ...] = ()

    def controller(self, api_version: str) -> _Reference | None:
        owners = self.owner_references
        return next((each for each in owners if each.controller and each.api_version == api_version), None)


class _Placement(msgspec.Struct, rename="camel"):
    node_name: str = ""


class _Object(msgspec.Struct):
    metadata: _Metadata
    spec: _Placement | None = None


_decode = msgspec.json.Decoder(_Object).decode


class _Owned(NamedTuple):
    owner: Name
    created: str
    version: str


class _Pod(NamedTuple):
    daemon_set: str
    node: str


def _version(raw: msgspec.Raw) -> str:
    return _decode(raw).metadata.resource_version


def _owned(raw: msgspec.Raw) -> _Owned | None:
    metadata = _decode(raw).metadata
    owner = metadata.controller(API_VERSION)
    if owner is None:
        return None
    return _Owned(Name(owner.kind, owner.name), metadata.creation_timestamp, metadata.resource_version)


def _pod(raw: msgspec.Raw) -> _Pod | None:
    pod = _decode(raw)
    owner = pod.metadata.controller(DAEMON_SET.api_version)
    if owner is None or pod.spec is None or not pod.spec.node_name:
        return None
    return _Pod(sys.intern(owner.name), sys.intern(pod.spec.node_name))


class Watches:
    """Calls `changed` with each resource that may need work. A kind without its CRD holds no other up."""

    def __init__(
        self, client: Client, plugins: Sequence[PluginKind], changed: Callable[[Name], None]
    ) -> None:
        def follow(plugin: PluginKind) -> Informer[str]:
            def on_change(key: Key, *_: object) -> None:
                changed(Name(plugin.kind.name, key.name))

            return Informer(client, plugin.kind, _version, on_change, metadata_only=True)

        self._changed = changed
        self._resources = {plugin.kind.name: follow(plugin) for plugin in plugins}
        self._daemon_sets = Informer(client, DAEMON_SET, _owned, self._daemon_set_changed, metadata_only=True)
        # A pod's node is not in its metadata, so these come whole, and two names are kept of each.
        apps = ",".join(plugin.app for plugin in plugins)
        self._pods = Informer(client, POD, _pod, self._pod_changed, labels=f"app in ({apps})")

    async def run(self) -> None:
        informers: list[Informer[Any]] = [self._daemon_sets, self._pods, *self._resources.values()]
        async with asyncio.TaskGroup() as group:
            for informer in informers:
                group.create_task(informer.run())

    async def complete(self) -> None:
        """Sooner, we would make a second DaemonSet beside one to adopt, or publish half the node names."""
        await self._daemon_sets.synced.wait()
        await self._pods.answered.wait()

    def resources(self) -> list[Name]:
        return [Name(kind, key.name) for kind, informer in self._resources.items() for key in informer.items]

    def daemon_sets_of(self, resource: Name) -> list[Key]:
        """The oldest first."""
        owned = self._daemon_sets.items.items()
        ages = sorted((each.created, key) for key, each in owned if each and each.owner == resource)
        return [key for _, key in ages]

    def nodes_of(self, daemon_set: Key) -> list[str]:
        return [
            pod.node
            for key, pod in self._pods.items.items()
            if pod and pod.daemon_set == daemon_set.name and key.namespace == daemon_set.namespace
        ]

    def _daemon_set_changed(self, key: Key, *versions: _Owned | None) -> None:
        for each in versions:
            if each and each.owner.kind in self._resources:
                self._changed(each.owner)

    def _pod_changed(self, key: Key, *versions: _Pod | None) -> None:
        for pod in filter(None, versions):
            self._daemon_set_changed(key, self._daemon_sets.items.get(Key(key.namespace, pod.daemon_set)))
