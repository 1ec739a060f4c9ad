"""Which pool a node follows, and whether that keeps a family from being offered."""

from intel_k8s.base.prose import listed
from intel_k8s.cluster.components import component_of
from intel_k8s.cluster.inventory import plugin_family
from intel_k8s.cluster.programs import Program
from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, PLUGIN_POD_ENDING, Assignment, recorded
from intel_k8s.doctor.findings import INFO, Line, Note, finding, skipped
from intel_k8s.doctor.node.state import ClusterState
from intel_k8s.kube.nodes import Node
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.operator.pools import Pool, ranked, selecting


def _assignment(node: Node, family: str) -> Assignment | None:
    return (recorded(node.metadata.annotations) or {}).get(family)


def _agent_flags(state: ClusterState) -> dict[str, str]:
    agents = (each for each in state.installation.with_job("device-plugin") if is_agent(each))
    return next(map(state.installation.flags, agents), {})


def is_agent(program: Program) -> bool:
    return component_of(program.workload) == "agent"


def serving(state: ClusterState, node: Node, family: str) -> list[Program]:
    """Return the programs that may offer a family on a node, without those that leave it to another."""
    programs = state.installation.with_job(f"{family}-plugin")
    if not (assignment := _assignment(node, family)):
        return [each for each in programs if is_agent(each)] or programs

    def is_meant(program: Program) -> bool:
        if is_agent(program):
            return assignment.served_by == AGENT
        owners = program.workload["metadata"].get("ownerReferences", ())
        return not plugin_family(program.workload) or assignment.resource in (each["name"] for each in owners)

    return list(filter(is_meant, programs))


def check_pool(state: ClusterState, node: Node, subject: str, family: str) -> tuple[list[Line], bool]:
    """Say which pool the node follows, and whether a plugin should offer the family there."""
    assignment, flags = _assignment(node, family), _agent_flags(state)
    if assignment is None:
        if "follow_pools" in flags and recorded(node.metadata.annotations) is None:
            trouble = state.installation.why_down("operator")
            cause = "the operator has not told the node which pools it follows"
            fix = "start the operator; `intel-k8s doctor cluster` says what is wrong"
            return [
                finding("pool-undecided", subject, f"{cause}: {trouble}" if trouble else cause, fix)
            ], False
        if family in flags.get("pools_only", "").split(","):
            return [
                skipped(f"no pool selects the node, and {family} is not among the install's devices")
            ], False
        return [], True
    pool = f"{PLUGINS[family].kind.name} {assignment.resource}"
    if assignment.waits_for:
        cause = f"{family} is held back for {pool}, waiting for {assignment.waits_for}"
        if assignment.waits_for == PLUGIN_POD_ENDING:  # it is passing from a DaemonSet to the agent
            return [finding("pool-undecided", subject, cause, "none; the agent then takes over", INFO)], False
        fix = "check that the worker runs on the node, and that `intel-k8s status` shows the pool as sound"
        return [finding("pool-undecided", subject, cause, fix)], False
    overridden = [name for name in _selecting(state, node, family) if name != assignment.resource]
    note = f"it follows {pool}" + (f", which overrides {listed(overridden)}" if overridden else "")
    if assignment.served_by in (AGENT, DAEMON_SET):
        return [Note(note, is_outcome=True)], True
    return [Note(f"{note}; that pool keeps the plugin off", skipped=True, is_outcome=True)], False


def _selecting(state: ClusterState, node: Node, family: str) -> list[str]:
    pools = (
        Pool(each["metadata"]["name"], (each.get("spec") or {}).get("nodeSelector") or {})
        for each in state.pools[family]
    )
    return [pool.name for pool in selecting(ranked(pools), node.metadata.labels)]
