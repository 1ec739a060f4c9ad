"""Whether a take-over leaves each node with the plugins that it had, no more and no fewer."""

from collections.abc import Callable, Mapping
from typing import Any

from intel_k8s.base.prose import listed
from intel_k8s.cluster.components import component_of
from intel_k8s.cluster.inventory import of_kind
from intel_k8s.cluster.predecessors import UPDATER
from intel_k8s.cluster.programs import Program
from intel_k8s.cluster.scheduling import Placement, placement_of
from intel_k8s.devices.views.pools import AGENT, NOBODY
from intel_k8s.install.takeover.plugins import users_resources
from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import DAEMON_SET, Object
from intel_k8s.kube.nodes import Node, list_nodes
from intel_k8s.manifests.plugins.daemonset import OperatorConfig
from intel_k8s.manifests.plugins.kinds import PLUGINS, PluginKind
from intel_k8s.manifests.values import Values
from intel_k8s.nfd.api import NODE_FEATURE_RULE
from intel_k8s.operator.pools import ranked, read_pool, selecting


async def changed_nodes(
    client: Client, programs: list[Program], values: Values, wanted: list[Any]
) -> list[str]:
    """Say on which nodes a family of theirs would stop being offered, or start to be."""
    nodes, changes = await list_nodes(client), []
    for family, plugin in PLUGINS.items():
        theirs = [
            placement_of(each.pod, daemon=True)
            for each in programs
            if each.job in (f"{family}-plugin", f"{family}-dra")
        ]
        if not theirs:
            continue
        resources = [*await users_resources(client, plugin), *of_kind(wanted, plugin.kind.name)]
        specs = {each["metadata"]["name"]: each.get("spec", {}) for each in resources}
        is_served = _serving(family, specs, values, wanted)
        # Our rules give the family's label to a node with the hardware, where theirs may not have.
        coming = plugin.node_selector if of_kind(wanted, NODE_FEATURE_RULE.name) else {}
        lost, gained, shared = [], [], []
        for node in (each for each in nodes if _has_hardware(each, plugin)):
            before = _runs(theirs, node)
            after = is_served(node, {})
            shared += [node.name] if sum(each.admits(node) for each in theirs) > 1 else []
            lost += [node.name] if before and not after and not is_served(node, coming) else []
            gained += [node.name] if after and not before else []
        if lost:
            fix = "widen node.nodeSelector, node.affinity or the pool's selector and tolerations"
            changes.append(f"{family} would no longer be offered on {listed(lost)}; {fix}")
        if shared:
            fix = "only one pool serves a node, so make their selectors exclude each other"
            changes.append(f"two of their DaemonSets offer {family} on {listed(shared)}; {fix}")
        if gained:
            fix = f"keep it off them with a pool in plugins.{family} that has `disabled: true`"
            changes.append(f"{family} would also be offered on {listed(gained)}; {fix}")
    updaters = [placement_of(each.pod, daemon=True) for each in programs if each.job == UPDATER]
    ours = _placements(wanted, values.preset.node.component) if values.topology_updater.enabled else []
    if lost := [node.name for node in nodes if _runs(updaters, node) and not _runs(ours, node)]:
        fix = "enable topologyUpdater, and widen node.nodeSelector or node.affinity"
        changes.append(f"the topology of {listed(lost)} would no longer be updated; {fix}")
    return changes


def _placements(wanted: list[Any], component: str) -> list[Placement]:
    ours = [each for each in of_kind(wanted, DAEMON_SET.name) if component_of(each) == component]
    return [placement_of(each["spec"]["template"]["spec"], daemon=True) for each in ours]


def _runs(placements: list[Placement], node: Node) -> bool:
    return any(each.admits(node) for each in placements)


def _has_hardware(node: Node, plugin: PluginKind) -> bool:
    offered = any(
        name.startswith(f"{plugin.family}.intel.com/") and node.capacity(name)
        for name in node.status.capacity
    )
    return offered or plugin.node_selector.items() <= node.metadata.labels.items()


def _serving(
    family: str, specs: dict[str, Object], values: Values, wanted: list[Any]
) -> Callable[[Node, Mapping[str, str]], bool]:
    """Return a test of whether our install, with these pools, serves a node with more labels."""
    config = OperatorConfig(values.namespace, values.image, agent_devices=values.agent_families)
    pools = ranked(read_pool(family, name, spec, config) for name, spec in specs.items())
    agents = _placements(wanted, values.preset.node.component)
    shared = values.node.model_dump(by_alias=True)  # the operator gives these to every plugin's pod
    own_pods = {
        name: placement_of(
            shared | {"tolerations": [*values.node_tolerations, *spec.get("tolerations", ())]}, daemon=True
        )
        for name, spec in specs.items()
    }

    def is_served(node: Node, more_labels: Mapping[str, str]) -> bool:
        has_agent = _runs(agents, node)
        for pool in selecting(pools, {**more_labels, **node.metadata.labels})[:1]:
            return (
                has_agent
                if pool.served_by == AGENT
                else pool.served_by != NOBODY and own_pods[pool.name].admits(node)
            )
        return has_agent and family in values.devices

    return is_served
