"""Reconciles each pool: writes or removes its DaemonSet, and then updates its status."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Sequence

from prometheus_client import Counter, Gauge

from intel_k8s.base.errors import SetupError
from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, NOBODY, dra_options
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import Conflict, Forbidden, NotFound, Unavailable
from intel_k8s.kube.events import record_event
from intel_k8s.kube.objects import CustomResource, Workload, condition
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.manifests.plugins.daemonset import OperatorConfig, selects_by_label
from intel_k8s.manifests.plugins.kinds import PluginKind
from intel_k8s.operator import status
from intel_k8s.operator.claims import Claims
from intel_k8s.operator.conditions import Conditions
from intel_k8s.operator.daemon_sets import DaemonSets, NameTakenError, key_of
from intel_k8s.operator.device_classes import provide_classes
from intel_k8s.operator.failed_pods import FailedPods
from intel_k8s.operator.placement import Placement
from intel_k8s.operator.pools import read_pool
from intel_k8s.operator.status import Pods, Reason, SelectedNodes, State
from intel_k8s.operator.watches import Listener, ResourceName, Watches

log = logging.getLogger(__name__)

RESYNC_SECONDS = 300
NODE_NAMES_PER_SECOND = 1000  # each status holds all of them, and a rollout changes it for every node
SETTLE_SECONDS = 5  # for Kubernetes to make a pod on a node that has just come, before we blame a taint

PASSES = Counter("intel_k8s_operator_passes_total", "Passes over a pool.", ["kind", "state"])
PODS = Gauge("intel_k8s_operator_pods", "A pool's pods.", ["kind", "resource", "state"])
BLOCKED = Gauge("intel_k8s_operator_blocked", "Whether a pool cannot be applied.", ["kind", "resource"])
UNSERVED = Gauge("intel_k8s_operator_unserved", "Whether its nodes all lack a pod.", ["kind", "resource"])

_POD_STATES = ("desired", "ready")


class Reconciler:
    def __init__(
        self,
        client: Client,
        plugins: Sequence[PluginKind],
        config: OperatorConfig,
        *,
        startup_taints: Sequence[str] = (),
        clean_up_failed_pods: bool = False,
    ) -> None:
        self._client = client
        self._plugins = {plugin.kind.name: plugin for plugin in plugins}
        self._config = config
        self._queue = WorkQueue("pool", self._reconcile)
        listener = Listener(self._queue.add, self._pools_changed, self._agent_changed, self._replan)
        self._watches = Watches(client, plugins, config, listener)
        self._placement = Placement(client, self._watches, config, self._queue.add, self._node_changed)
        self._conditions = Conditions(client, self._watches, self._placement, startup_taints)
        self._failed_pods = FailedPods(client, self._placement.node) if clean_up_failed_pods else None
        self._daemon_sets = DaemonSets(client, self._watches, config)
        self._claims = Claims(client, self._watches, self._placement, config)
        self._reported: dict[ResourceName, tuple[State, str]] = {}
        self._podless_since: dict[ResourceName, float] = {}

    async def run(self, on_start: Callable[[], None]) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watches.run())
                group.create_task(self._placement.run())
                await self._placement.planned.wait()
                on_start()
                if not self._config.no_dra:
                    group.create_task(self._claims.run())
                group.create_task(self._conditions.run())
                if self._failed_pods:
                    group.create_task(self._failed_pods.run())
                group.create_task(self._queue.run(workers=8))
                while True:
                    await asyncio.sleep(RESYNC_SECONDS)
                    for name in self._watches.resources():
                        self._queue.add(name)
        finally:
            PODS.clear()
            BLOCKED.clear()
            UNSERVED.clear()

    def _pools_changed(self) -> None:
        self._placement.pools_changed()

    def _node_changed(self, node: str) -> None:
        self._conditions.changed(node)
        if self._failed_pods:
            self._failed_pods.node_changed(node)

    def _replan(self, node: str) -> None:
        self._conditions.changed(node)
        self._placement.replan(node)
        self._claims.pods_changed()

    def _agent_changed(self, node: str) -> None:
        self._conditions.changed(node)
        self._claims.pods_changed()
        for name in self._placement.resources_on(node):
            self._queue.add(name)

    async def _reconcile(self, name: ResourceName) -> None:
        plugin = self._plugins[name.kind]
        resource: CustomResource | None = await self._client.get(plugin.kind, name.name)
        if resource is None or "deletionTimestamp" in resource["metadata"]:
            self._forget(name)  # Kubernetes follows the owner reference and removes the DaemonSet
            return
        pool = read_pool(plugin.family, name.name, resource.get("spec") or {}, self._config)
        await self._placement.planned.wait()
        selected = self._placement.selected(plugin.family, pool)
        pods = status.agents_of(selected, self._watches.agents()) if pool.served_by == AGENT else Pods()
        dra = None
        try:
            if pool.served_by == DAEMON_SET and (live := await self._daemon_sets.find(plugin, resource)):
                if "deletionTimestamp" in live["metadata"]:
                    return  # we hear when it is gone
                pods = self._pods_of(live)
            if pool.fault:
                raise SetupError(pool.fault[0], fix=pool.fault[1])
            if pool.served_by == DAEMON_SET:
                pods, state = await self._run_daemon_set(plugin, resource, pods, selected)
            elif pool.served_by == AGENT and (nodes := self._served_without_agent(name, selected)):
                state = status.awaiting_agents(nodes)
            else:
                await self._daemon_sets.remove(resource)
                by_agent = pool.served_by == AGENT
                state = (
                    status.state_under_agent(pods, selected)
                    if by_agent
                    else status.state_when_disabled(selected)
                )
            if pool.served_by != NOBODY and dra_options(resource.get("spec") or {}):
                dra = status.dra_state(self._config.no_dra)
                if not self._config.no_dra:
                    await provide_classes(self._client, plugin.family, resource)
        except (Conflict, Unavailable):
            raise
        except SetupError as error:
            await self._report(name, resource, pods, status.failure(error), selected)
            if isinstance(error, Forbidden | NotFound | NameTakenError):
                raise  # no watch tells us when it is mended
        else:
            provisioning = self._placement.provisioning(plugin.family, pool, selected)
            await self._report(
                name, resource, pods, self._debounced(name, resource, state), selected, provisioning, dra
            )

    async def _run_daemon_set(
        self, plugin: PluginKind, resource: CustomResource, pods: Pods, selected: SelectedNodes | None
    ) -> tuple[Pods, State]:
        live = pods.daemon_set
        has_label = live is not None and selects_by_label(plugin, live)
        if live and not has_label and (writing := status.while_patching_nodes(selected)):
            return pods, writing  # asking for the label now would take its pods off those nodes
        by_label = not self._placement.refused if selected else has_label
        live = await self._daemon_sets.apply(plugin, resource, live, by_label=by_label)
        return self._pods_of(live), status.state_of(live, selected)

    def _served_without_agent(self, name: ResourceName, selected: SelectedNodes | None) -> list[str]:
        """List the nodes that would be left without a plugin if the pool's DaemonSet went now."""
        agents, owned = self._watches.agents(), self._watches.daemon_sets_of(name)
        won = selected.won if selected else ()
        served = {node for key in owned for node in self._watches.nodes_of(key, only_ready=True)}
        return sorted(node for node in won if node in served and not agents.get(node))

    def _pods_of(self, live: Workload) -> Pods:
        return status.pods_of(live, self._watches.nodes_of(key_of(live)))

    def _debounced(self, name: ResourceName, resource: CustomResource, state: State) -> State:
        """Report NodesTainted or NoAgent only once it has lasted, since a new node's pod takes a moment."""
        reported = condition(resource, "Ready").get("reason")
        if state.reason not in (Reason.NODES_TAINTED, Reason.NO_AGENT) or state.reason == reported:
            self._podless_since.pop(name, None)
            return state
        left = self._podless_since.setdefault(name, time.monotonic()) + SETTLE_SECONDS - time.monotonic()
        if left <= 0:
            return state
        self._queue.add_after(name, left)
        return State(Reason.ROLLING_OUT, "waiting for pods on its nodes")

    async def _report(
        self,
        name: ResourceName,
        resource: CustomResource,
        pods: Pods,
        state: State,
        selected: SelectedNodes | None,
        provisioning: State | None = None,
        dra: State | None = None,
    ) -> None:
        PASSES.labels(name.kind, state.reason).inc()
        BLOCKED.labels(*name).set(state.reason == Reason.APPLY_FAILED)
        UNSERVED.labels(*name).set(state.reason in (Reason.NODES_TAINTED, Reason.NO_AGENT))
        for label in _POD_STATES:
            PODS.labels(*name, label).set(getattr(pods, label))
        overridden = status.overridden(selected, enforced=not self._placement.refused)
        wanted = status.status_of(resource, pods, state, overridden, provisioning, dra)
        stored = resource.get("status", {})
        if wanted == stored:
            return
        # Intel's own CRD drops the conditions, and we must not send them again at every pass.
        dropped = "conditions" not in stored and wanted == stored | {"conditions": wanted["conditions"]}
        last = self._reported.get(name)
        if dropped and last == (state, overridden):
            return
        if state.needs_attention and (last is None or last[0] != state):
            log.log(logging.INFO if state.ready else logging.WARNING, "%s: %s", name, state.message)
            await record_event(
                self._client,
                resource,
                state.reason,
                state.message,
                component="intel-k8s",
                warning=not state.ready,
            )
        if dra and dra.needs_attention and condition(resource, "DRA").get("reason") != dra.reason:
            log.warning("%s: %s", name, dra.message)
            await record_event(
                self._client, resource, "DraUnavailable", dra.message, component="intel-k8s", warning=True
            )
        if provisioning and selected and selected.won:
            await self._announce(resource, provisioning)
        patch = [
            {"op": "test", "path": "/metadata/uid", "value": resource["metadata"]["uid"]},
            {"op": "add", "path": "/status", "value": wanted},
        ]
        with contextlib.suppress(NotFound):
            await self._client.patch(self._plugins[name.kind].kind, name.name, patch, subresource="status")
        self._reported[name] = state, overridden
        await asyncio.sleep(len(pods.nodes) / NODE_NAMES_PER_SECOND)

    async def _announce(self, resource: CustomResource, provisioning: State) -> None:
        """Record an Event when provisioning comes to another stage, and not for each node that it reaches."""
        reason, before = provisioning.reason, condition(resource, "Provisioned")
        if (reason, resource["metadata"]["generation"]) != (
            before.get("reason"),
            before.get("observedGeneration"),
        ):
            await record_event(
                self._client,
                resource,
                reason if reason == Reason.PROVISIONED else f"Provisioning{reason}",
                provisioning.message,
                component="intel-k8s",
                warning=reason in (Reason.FAILED, Reason.REFUSED),
                once=False,
            )

    def _forget(self, name: ResourceName) -> None:
        self._reported.pop(name, None)
        self._podless_since.pop(name, None)
        with contextlib.suppress(KeyError):
            BLOCKED.remove(*name)
            UNSERVED.remove(*name)
            for label in _POD_STATES:
                PODS.remove(*name, label)
