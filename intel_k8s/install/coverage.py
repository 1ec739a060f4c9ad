"""Whether a take-over leaves each node with the plugins that it had, no more and no fewer."""

from typing import Any

from intel_k8s.base.prose import listed
from intel_k8s.install.carried_plugins import users_resources
from intel_k8s.install.components import component_of
from intel_k8s.install.inventory import of_kind
from intel_k8s.install.predecessors import Program
from intel_k8s.install.scheduling import Node, placement_of, read_nodes
from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import DAEMON_SET
from intel_k8s.manifests.plugins import PLUGINS, SAMPLE_NAME, PluginKind
from intel_k8s.manifests.values import Values


async def changed_nodes(
    client: Client, programs: list[Program], values: Values, wanted: list[Any]
) -> list[str]:
    """Say on which nodes a family of theirs would stop being offered, or start to be."""
    nodes, changes = await read_nodes(client), []
    for family, plugin in PLUGINS.items():
        theirs = [placement_of(each.pod, daemon=True) for each in programs if each.job == f"{family}-plugin"]
        if not theirs:
            continue
        resources = [*await users_resources(client, plugin), *of_kind(wanted, plugin.kind.name)]
        by_name = {each["metadata"]["name"]: each for each in resources}
        lost, gained = [], []
        for node in (each for each in nodes if _has_hardware(each, plugin)):
            before = any(placement.admits(node) for placement in theirs)
            after = _is_served(node, family, list(by_name.values()), values, wanted)
            lost += [node.name] if before and not after else []
            gained += [node.name] if after and not before else []
        if lost:
            fix = "widen node.nodeSelector, node.affinity or the pool's selector and tolerations"
            changes.append(f"{family} would no longer be offered on {listed(lost)}; {fix}")
        if gained:
            fix = f"keep it off them with a pool in plugins.{family} that has `disabled: true`"
            changes.append(f"{family} would also be offered on {listed(gained)}; {fix}")
    return changes


def _has_hardware(node: Node, plugin: PluginKind) -> bool:
    offered = any(
        name.startswith(f"{plugin.family}.intel.com/") and node.capacity(name)
        for name in node.status.capacity
    )
    return offered or plugin.node_selector.items() <= node.metadata.labels.items()


def _is_served(node: Node, family: str, resources: list[Any], values: Values, wanted: list[Any]) -> bool:
    selecting = [each for each in resources if not placement_of(each["spec"]).unmet(node)]
    pool = next(
        (each for each in selecting if each["metadata"]["name"] != SAMPLE_NAME), next(iter(selecting), None)
    )
    if pool and pool["spec"].get("disabled"):
        return False
    if values.main_part == "default":
        return bool(pool and placement_of(pool["spec"], daemon=True).admits(node))
    pods = [
        each["spec"]["template"]["spec"]
        for each in of_kind(wanted, DAEMON_SET.name)
        if component_of(each) != "kata"
    ]
    has_pod = any(placement_of(each, daemon=True).admits(node) for each in pods)
    return has_pod and bool(pool or family in values.devices)
