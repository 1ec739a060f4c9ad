"""The operator's watches of pools, DaemonSets and pods.

They keep only enough to place nodes and to know when a pool needs a pass.
"""

import asyncio
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import NotFound
from intel_k8s.kube.grace import Grace
from intel_k8s.kube.kinds import DAEMON_SET, POD
from intel_k8s.kube.objects import Metadata, OwnerReference, Pod, condition, metadata_of
from intel_k8s.kube.watch import Informer, Key, whole_object
from intel_k8s.manifests.plugins.daemonset import OperatorConfig
from intel_k8s.manifests.plugins.kinds import API_VERSION, PluginKind
from intel_k8s.manifests.workloads import pods
from intel_k8s.operator.pools import Pool, ranked, read_pool


class ResourceName(NamedTuple):
    """Identifies a pool."""

    kind: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"


class _Owned(NamedTuple):
    """What is kept of a DaemonSet that a pool controls."""

    owner: ResourceName
    created: str
    version: str


class _Placed(NamedTuple):
    """What is kept of a plugin's or an agent's pod once it has a node."""

    node: str
    ready: bool
    daemon_set: str  # empty if no DaemonSet controls it
    app: str


class _Resource(NamedTuple):
    pool: Pool | None  # None while it is being deleted
    version: str


def _controller(metadata: Metadata, api_version: str) -> OwnerReference | None:
    owners = metadata.get("ownerReferences", ())
    return next(
        (each for each in owners if each.get("controller") and each["apiVersion"] == api_version), None
    )


def _owned(raw: msgspec.Raw) -> _Owned | None:
    metadata = metadata_of(raw, "ownerReferences", "creationTimestamp", "resourceVersion")
    if not (owner := _controller(metadata, API_VERSION)):
        return None
    return _Owned(
        ResourceName(owner["kind"], owner["name"]), metadata["creationTimestamp"], metadata["resourceVersion"]
    )


def _placed(raw: msgspec.Raw) -> _Placed | None:
    pod: Pod = msgspec.json.decode(raw)
    if not (node := pod["spec"].get("nodeName")):
        return None
    metadata = pod["metadata"]
    ready = condition(pod, "Ready").get("status") == "True" and "deletionTimestamp" not in metadata
    owner = _controller(metadata, DAEMON_SET.api_version)
    app = metadata.get("labels", {}).get("app", "")
    return _Placed(sys.intern(node), ready, sys.intern(owner["name"] if owner else ""), sys.intern(app))


def _plugin_pod(raw: msgspec.Raw) -> _Placed | None:
    pod = _placed(raw)
    return pod if pod and pod.daemon_set else None


class Listener(NamedTuple):
    resource_changed: Callable[[ResourceName], None]  # it may need work
    pools_changed: Callable[[], None]  # nodes may have to follow other pools
    agent_changed: Callable[[str], None]  # on this node
    plugin_pod_changed: Callable[[str], None]  # on this node


class Watches:
    """Runs the watches and tells the listener of changes. A kind whose CRD is missing delays no other."""

    def __init__(
        self, client: Client, plugins: Sequence[PluginKind], config: OperatorConfig, listener: Listener
    ) -> None:
        def follow(plugin: PluginKind) -> Informer[_Resource]:
            def decode(raw: msgspec.Raw) -> _Resource:
                found = whole_object(raw)
                metadata = found["metadata"]
                pool = read_pool(plugin.family, metadata["name"], found.get("spec") or {}, config)
                return _Resource(
                    None if "deletionTimestamp" in metadata else pool, metadata["resourceVersion"]
                )

            def on_change(key: Key, old: _Resource | None, new: _Resource | None) -> None:
                if new and new.pool:
                    self.grace[plugin.family].reset(key.name)
                if (old and old.pool) != (new and new.pool):
                    listener.pools_changed()
                listener.resource_changed(ResourceName(plugin.kind.name, key.name))

            return Informer(client, plugin.kind, decode, on_change)

        self.owners: set[ResourceName] = set()  # the pools that have a DaemonSet
        self.plugin_pods = Counter[tuple[str, str]]()  # by node and `app` label, with those that are ending
        self.grace = {plugin.family: Grace(client, plugin.kind, listener.pools_changed) for plugin in plugins}
        self._readiness = Counter[tuple[str, bool]]()  # of agents and plugins' pods, by node
        self._listener = listener
        self._families = {plugin.kind.name: plugin.family for plugin in plugins}
        self._resources = {plugin.kind.name: follow(plugin) for plugin in plugins}
        self._daemon_sets = Informer(client, DAEMON_SET, _owned, self._daemon_set_changed, metadata_only=True)
        # A pod's node is not in its metadata, so these come whole, and only names are kept of each.
        apps = ",".join(plugin.app for plugin in plugins)
        self._pods = Informer(client, POD, _plugin_pod, self._pod_changed, labels=f"app in ({apps})")
        agents = f"{pods.OURS},{pods.COMPONENT}=agent"
        self._agents = Informer(client, POD, _placed, self._agent_changed, labels=agents)
        self._informers: list[Informer[Any]] = [self._daemon_sets, self._pods, *self._resources.values()]
        self._informers += [self._agents] if config.agent_devices else []

    async def run(self) -> None:
        async def announce(informer: Informer[_Resource]) -> None:
            await informer.synced.wait()  # after a refusal, even an empty list changes what we know
            self._listener.pools_changed()

        async with asyncio.TaskGroup() as group:
            for informer in self._informers:
                group.create_task(informer.run())
            for informer in self._resources.values():
                group.create_task(announce(informer))
            for grace in self.grace.values():
                group.create_task(grace.run())

    async def listed(self) -> None:
        """Wait until every watch has listed or been refused.

        Acting sooner could make a second DaemonSet beside one to adopt, or place nodes by half of the pools.
        """
        await self._daemon_sets.synced.wait()
        for informer in self._informers:
            await informer.answered.wait()

    def is_relisting(self) -> bool:
        """Say whether the pools that we hold may be from before a restore of etcd."""
        return any(informer.relisting for informer in self._resources.values())

    def pools(self) -> dict[str, list[Pool] | None]:
        """Return each family's ranked pools, or None if we may not list them. Without a CRD it has none."""
        return {
            self._families[kind]: ranked(each.pool for each in informer.items.values() if each.pool)
            if informer.synced.is_set() or isinstance(informer.refused, NotFound)
            else None
            for kind, informer in self._resources.items()
        }

    def agents(self) -> dict[str, bool]:
        """Return the nodes that have an agent's pod, and whether it is ready."""
        return dict(sorted((pod.node, pod.ready) for pod in self._agents.items.values() if pod))

    def pods_ready(self, node: str) -> bool | None:
        """Say whether a node's agent and plugin pods are all ready, or None if it has neither."""
        return False if self._readiness[node, False] else True if self._readiness[node, True] else None

    def resources(self) -> list[ResourceName]:
        return [
            ResourceName(kind, key.name)
            for kind, informer in self._resources.items()
            for key in informer.items
        ]

    def daemon_sets_of(self, resource: ResourceName) -> list[Key]:
        """Return the DaemonSets that a pool controls, the oldest first."""
        owned = self._daemon_sets.items.items()
        ages = sorted((each.created, key) for key, each in owned if each and each.owner == resource)
        return [key for _, key in ages]

    def nodes_of(self, daemon_set: Key, *, only_ready: bool = False) -> list[str]:
        return [
            pod.node
            for key, pod in self._pods.items.items()
            if pod and pod.daemon_set == daemon_set.name and key.namespace == daemon_set.namespace
            if pod.ready or not only_ready
        ]

    def _daemon_set_changed(self, key: Key, old: _Owned | None, new: _Owned | None) -> None:
        if (old and old.owner) != (new and new.owner):
            self.owners = {each.owner for each in self._daemon_sets.items.values() if each}
            self._listener.pools_changed()
        self._queue_owners(old, new)

    def _queue_owners(self, *daemon_sets: _Owned | None) -> None:
        for each in daemon_sets:
            if each and each.owner.kind in self._resources:
                self._listener.resource_changed(each.owner)

    def _count_readiness(self, old: _Placed | None, new: _Placed | None) -> None:
        for pod, step in (old, -1), (new, 1):
            if pod:
                self._readiness[pod.node, pod.ready] += step
                if not self._readiness[pod.node, pod.ready]:  # nodes come and go
                    del self._readiness[pod.node, pod.ready]

    def _agent_changed(self, key: Key, old: _Placed | None, new: _Placed | None) -> None:
        self._count_readiness(old, new)
        for agent in filter(None, (old, new)):
            self._listener.agent_changed(agent.node)

    def _pod_changed(self, key: Key, old: _Placed | None, new: _Placed | None) -> None:
        self._count_readiness(old, new)
        if old:
            self.plugin_pods[old.node, old.app] -= 1
        if new:
            self.plugin_pods[new.node, new.app] += 1
        for pod in filter(None, (old, new)):
            self._listener.plugin_pod_changed(pod.node)
            self._queue_owners(self._daemon_sets.items.get(Key(key.namespace, pod.daemon_set)))
