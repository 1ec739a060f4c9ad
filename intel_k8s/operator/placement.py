"""Records on each Node the pool that it follows: an annotation for the agent, labels for DaemonSets."""

import asyncio
import contextlib
import logging
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import msgspec

from intel_k8s.base.logs import ProblemLog
from intel_k8s.devices.views.pools import (
    AGENT,
    DAEMON_SET,
    NOBODY,
    PLUGIN_POD_ENDING,
    RECORD,
    Assignment,
    encode_record,
    pool_label,
    recorded,
)
from intel_k8s.devices.views.records import OUR_CONDITIONS, read_reports
from intel_k8s.kube.client import MERGE_PATCH, METADATA_ONLY, Client
from intel_k8s.kube.errors import Forbidden, NotFound
from intel_k8s.kube.kinds import NODE, Object
from intel_k8s.kube.nodes import Node, NodeStatus, metadata_patch
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.manifests.plugins.daemonset import ANY_NODE, OperatorConfig, instance_name
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.operator.pools import Pool, nfd_has_labelled, selecting, wait_for_labels
from intel_k8s.operator.provisioning import NodeProvisioning, provisioning_in, provisioning_state
from intel_k8s.operator.status import SelectedNodes, State
from intel_k8s.operator.watches import ResourceName, Watches

log = logging.getLogger(__name__)

WRITERS = 10
REFUSED_SECONDS = 30  # before we try again to write, when we may not
RELIST_SECONDS = 1  # between looks at whether the pools have been listed again
RECHECK_SECONDS = 60  # a write that is undone while our watch is down shows as no change
NODES_IN_A_TURN = 100  # planned before we yield the event loop, which the webhook shares

_decode = msgspec.json.Decoder(Node).decode


class _Plan(NamedTuple):
    selected_by: dict[str, tuple[str, ...]]  # by family, with the winner first
    patch: Object
    progress: dict[str, NodeProvisioning]  # by family, where the winner asks for provisioning


def _packed(raw: msgspec.Raw) -> bytes:
    """Keep a Node compressed, and without its resource version, so that a heartbeat is no change."""
    node = _decode(raw)
    conditions = [each for each in node.status.conditions if each.type.startswith(("Ready", OUR_CONDITIONS))]
    node.status = NodeStatus(allocatable=node.status.allocatable, conditions=conditions)
    node.metadata.resource_version = ""
    return zlib.compress(msgspec.json.encode(node), level=1)


def _labels(node: Node, families: dict[str, Assignment]) -> dict[str, str | None]:
    """Return the labels that admit the winning pool's DaemonSet to the node, and no other."""
    labels: dict[str, str | None] = {}
    for family, each in families.items():
        key, name = pool_label(family), instance_name(each.resource)
        if each.served_by == DAEMON_SET:
            labels[key] = name
        elif node.metadata.labels.get(key) != name:
            labels[key] = None
    return labels


class Placement:
    """Keeps every Node's assignment current, and with that the operator's only copy of the Nodes.

    Calls `changed` with each pool whose nodes have changed, and `node_changed` with each Node's name.
    """

    def __init__(
        self,
        client: Client,
        watches: Watches,
        config: OperatorConfig,
        changed: Callable[[ResourceName], None],
        node_changed: Callable[[str], None],
    ) -> None:
        self.planned = asyncio.Event()  # every node has been looked at since the pools last changed
        self._client = client
        self._watches = watches
        self._config = config
        self._changed = changed
        self._tell_of_node = node_changed
        self._nodes = Informer(client, NODE, _packed, self._node_changed)
        self._queue = WorkQueue("node", self._write)
        self._pools: dict[str, list[Pool] | None] = {}  # by family; None if they cannot be listed
        self._plans: dict[str, _Plan] = {}
        self._with_claims: set[str] = set()
        self._stale = asyncio.Event()
        self._has_written = False  # now or in an earlier run
        self._refused_at: float | None = None
        self._problems = ProblemLog(log)

    @property
    def sees_nodes(self) -> bool:
        return self._nodes.synced.is_set()

    @property
    def refused(self) -> bool:
        """Whether we lack the right to write to Nodes, as under the role of Intel's operator."""
        return self._refused_at is not None and not self._has_written

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._nodes.run())
            await self._watches.listed()
            await self._nodes.answered.wait()
            if not self.sees_nodes:
                self._problems.report(["may not list nodes, so taints and overlaps go unnoticed"], "list")
                self.planned.set()
                await self._nodes.synced.wait()
            group.create_task(self._queue.run(WRITERS))
            while True:
                await self._plan_all()
                await self._stale.wait()

    def node(self, name: str) -> Node | None:
        packed = self._nodes.items.get(Key("", name))
        return _decode(zlib.decompress(packed)) if packed else None

    def pools_changed(self) -> None:
        self._stale.set()
        if self.sees_nodes:
            self.planned.clear()

    def selected(self, family: str, pool: Pool) -> SelectedNodes | None:
        """Return what becomes of the nodes that a pool selects, or None if we may not look at them."""
        if not self.sees_nodes:
            return None
        won, lost = [], Counter[str]()
        for node, plan in self._plans.items():
            if pool.name in (names := plan.selected_by.get(family, ())):
                if names[0] == pool.name:
                    won.append(node)
                else:
                    lost[names[0]] += 1
        selector = ",".join(f"{key}={value}" for key, value in sorted((pool.selector or ANY_NODE).items()))
        unwritten = sum(bool(self._plans[node].patch) for node in won)
        return SelectedNodes(
            selector, won, lost, 0 if self.refused and not self._config.agent_devices else unwritten
        )

    def provisioning(self, family: str, pool: Pool, selected: SelectedNodes | None) -> State | None:
        """Say how far a pool's nodes have come with its provisioning, if it asks for any."""
        if not (pool.provisioning and selected and selected.won):  # or `kubectl wait` would pass on no node
            return None
        plans = ((node, self._plans.get(node)) for node in selected.won)
        nodes = {node: plan.progress.get(family, NodeProvisioning()) for node, plan in plans if plan}
        return provisioning_state(pool.provisioning, nodes)

    def followed(self, node: str) -> dict[str, Pool]:
        """Return the pools that win a node, by family."""
        selected_by = self._plans[node].selected_by if node in self._plans else {}
        return {
            family: pool
            for family, names in selected_by.items()
            for pool in self._pools.get(family) or ()
            if pool.name == names[0]
        }

    def follows_dra(self, family: str, node: str) -> bool:
        """Say whether the pool that wins a node offers the family to claims."""
        return bool((pool := self.followed(node).get(family)) and pool.has_dra)

    def keep_records_of(self, nodes: set[str]) -> None:
        """Give these nodes a record even if they follow no pool. The pod that ends their claims needs one."""
        changed, self._with_claims = nodes ^ self._with_claims, nodes
        for node in changed:
            self.replan(node)

    def resources_on(self, node: str) -> Iterator[ResourceName]:
        for family, names in (self._plans[node].selected_by if node in self._plans else {}).items():
            yield from (ResourceName(PLUGINS[family].kind.name, name) for name in names)

    async def _plan_all(self) -> None:
        self._stale.clear()
        self._pools = self._watches.pools()
        for number, key in enumerate(list(self._nodes.items), 1):
            self._plan(key.name)
            if number % NODES_IN_A_TURN == 0:
                await asyncio.sleep(0)
        if not self._stale.is_set():
            self.planned.set()

    def _node_changed(self, key: Key, *_: object) -> None:
        self.replan(key.name)
        self._tell_of_node(key.name)

    def replan(self, node: str) -> None:
        if self._pools:
            self._plan(node)

    def _plan(self, name: str) -> None:
        plan = self._plan_for(node) if (node := self.node(name)) else None
        if plan == self._plans.get(name):
            return
        concerned = set(self.resources_on(name))
        if plan:
            self._plans[name] = plan
        else:
            del self._plans[name]
        for resource in concerned.union(self.resources_on(name)):
            self._changed(resource)
        if plan and plan.patch:
            self._queue.add(name)

    def _plan_for(self, node: Node) -> _Plan:
        before = recorded(node.metadata.annotations)
        self._has_written |= before is not None
        families, selected_by = dict(before or {}), {}  # another operator may serve the other families
        provisioned = []
        for family, pools in self._pools.items():
            matches = selecting(pools or (), node.metadata.labels)
            if (old := families.get(family)) and self._may_come_back(family, old.resource):
                selected_by[family] = (old.resource, *(pool.name for pool in matches))
                continue
            if matches:
                selected_by[family] = tuple(pool.name for pool in matches)
                provisioned += [family] if matches[0].provisioning else []
            families.pop(family, None)
            if assignment := self._assignment(family, matches[0] if matches else None, node, before):
                families[family] = assignment
        has_reader = self._config.agent_devices or node.metadata.name in self._with_claims
        record = encode_record(families) if families or has_reader else None
        patch = metadata_patch(node, _labels(node, families), {RECORD: record})
        if patch:  # a new machine of the same name has other labels
            patch["metadata"]["uid"] = node.metadata.uid
        reports = read_reports(node.metadata.annotations) if provisioned else {}
        return _Plan(
            selected_by, patch, {family: provisioning_in(reports.get(family)) for family in provisioned}
        )

    def _may_come_back(self, family: str, resource: str) -> bool:
        """Say whether a node's pool is missing but within its grace period, which this starts."""
        pools, grace = self._pools[family], self._watches.grace[family]
        if not resource or pools is None or any(pool.name == resource for pool in pools):
            return False
        grace.wait_for(resource)
        return not grace.is_over(resource)

    def _assignment(
        self, family: str, winner: Pool | None, node: Node, before: dict[str, Assignment] | None
    ) -> Assignment | None:
        """Decide which pool a node follows for one family.

        While its pool has an error, or the pools cannot be listed, the node stays as it was.
        """
        pools, old = self._pools[family], (before or {}).get(family)
        has_agent, labels = family in self._config.agent_devices, node.metadata.labels
        if pools is None:
            unknown = Assignment("", NOBODY, waits_for=f"a list of {PLUGINS[family].kind.plural}")
            return unknown if has_agent and before is None else old
        undecided = bool(old.waits_for) if old else before is None or not has_agent
        if old and not undecided and any(pool.fault and pool.name == old.resource for pool in pools):
            return old
        if has_agent:
            nfd_is_due = undecided and not nfd_has_labelled(labels, node.metadata.annotations)
            if waiting := wait_for_labels(family, pools, labels, nfd_is_due=nfd_is_due):
                return waiting
            # Two plugins for one resource would take the kubelet's socket from each other.
            is_agents_turn = winner is None or winner.served_by == AGENT
            has_started = old.served_by == AGENT if old else before is not None
            has_pod = self._watches.plugin_pods[node.metadata.name, PLUGINS[family].app]
            if is_agents_turn and has_pod and not has_started:
                name = winner.name if winner else old.resource if old else ""
                return Assignment(name, NOBODY, waits_for=PLUGIN_POD_ENDING)
        if winner is None:
            return None
        if not undecided and (winner.fault or self._lacks_daemon_set(family, winner)):
            return old
        if winner.fault and winner.served_by != DAEMON_SET:
            return Assignment(winner.name, NOBODY, waits_for="the pool to be corrected")
        return Assignment(winner.name, winner.served_by, dict(winner.spec))

    def _lacks_daemon_set(self, family: str, pool: Pool) -> bool:
        resource = ResourceName(PLUGINS[family].kind.name, pool.name)
        return pool.served_by == DAEMON_SET and resource not in self._watches.owners

    async def _write(self, name: str) -> None:
        if not (plan := self._plans.get(name)) or not plan.patch:
            return
        if self._watches.is_relisting():
            self._queue.add_after(name, RELIST_SECONDS)
            return
        if self.refused and time.monotonic() - (self._refused_at or 0) < REFUSED_SECONDS:
            self._queue.add_after(name, REFUSED_SECONDS)
            return
        options = {"content_type": MERGE_PATCH, "accept": METADATA_ONLY.format("")}
        try:
            with contextlib.suppress(NotFound):
                await self._client.request("PATCH", NODE.path(name=name), plan.patch, **options)
        except Forbidden:
            if self._has_written:
                raise
            self._refused_at = time.monotonic()
            self._problems.report(["may not patch nodes, so overlapping pools are not kept apart"])
            self._queue.add_after(name, REFUSED_SECONDS)
            for resource in self._watches.resources():
                self._changed(resource)
        else:
            self._queue.add_after(name, RECHECK_SECONDS)
