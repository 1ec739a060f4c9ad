"""Whether a node is served and reporting, and what it reports. `status` and the doctor both show this."""

from collections.abc import Iterator

from intel_k8s.base.prose import listed
from intel_k8s.cluster.components import is_ready
from intel_k8s.cluster.naming import full_name
from intel_k8s.cluster.nodes import offered
from intel_k8s.cluster.scheduling import CONTROL_PLANE, node_state_fix
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, Assignment, recorded
from intel_k8s.devices.views.records import read_reports
from intel_k8s.doctor.findings import Finding, finding
from intel_k8s.doctor.node.devices import check_devices
from intel_k8s.doctor.node.plugins import how_to_tolerate, template_placement, why_no_pod
from intel_k8s.doctor.node.pools import is_agent, serving
from intel_k8s.doctor.node.state import ClusterState
from intel_k8s.kube.nodes import Node
from intel_k8s.operator.health import why_not_reporting


def node_health(state: ClusterState, node: Node) -> list[Finding]:
    """List what `status` says of a node. The reports of a silent node are left out, since they may be old."""
    subject, findings = f"node/{node.name}", check_served(state, node)
    if silent := check_silence(state, node):
        return [*findings, *silent]
    for family in sorted(read_reports(node.metadata.annotations)):
        findings += check_devices(state, node, subject, family)
    return findings


def check_silence(state: ClusterState, node: Node) -> list[Finding]:
    """Report that what a node last said about its devices may no longer be so."""
    if not (reports := read_reports(node.metadata.annotations)):
        return []
    pods = filter(None, (state.pod(serving(state, node, family), node) for family in reports))
    if not (why := why_not_reporting(node, reports, min(map(is_ready, pods), default=None))):
        return []
    cause = f"the state of its devices is unknown, because {why}"
    return [finding("not-checked", f"node/{node.name}", cause, "mend that; `intel-k8s doctor node` says how")]


def check_served(state: ClusterState, node: Node) -> list[Finding]:
    """Report each taint that keeps our pod off a node which a pool selects, or which has had devices."""
    if not node.spec.taints:
        return []
    return list(
        dict.fromkeys(each for family in _asked_for(state, node) for each in _kept_off(state, node, family))
    )


def _asked_for(state: ClusterState, node: Node) -> Iterator[str]:
    assignments, reports = recorded(node.metadata.annotations) or {}, read_reports(node.metadata.annotations)
    for family in FAMILIES:
        if assignment := assignments.get(family):
            if assignment.served_by in (AGENT, DAEMON_SET) or _is_meant_for(state, node, family, assignment):
                yield family
        elif family in reports:
            yield family


def _is_meant_for(state: ClusterState, node: Node, family: str, assignment: Assignment) -> bool:
    """Whether a node has some of a pool's labels, and lacks only those that NFD would give it there."""
    specs = {each["metadata"]["name"]: each.get("spec") or {} for each in state.pools[family]}
    selector = specs.get(assignment.resource, {}).get("nodeSelector") or {}
    chosen = selector.keys() - {"kubernetes.io/arch", "kubernetes.io/os"}
    return bool(assignment.waits_for and chosen & node.metadata.labels.keys())


def _kept_off(state: ClusterState, node: Node, family: str) -> Iterator[Finding]:
    agents = [each for each in state.installation.with_job(f"{family}-plugin") if is_agent(each)]
    programs = serving(state, node, family) or agents
    if not programs or not state.sees_pods(programs[0]) or state.pod(programs, node) or offered(node, family):
        return
    placement, subject = template_placement(programs[0]), f"node/{node.name}"
    taints = placement.untolerated(node)
    is_expected = all(taint.key in CONTROL_PLANE for taint in taints) or node_state_fix(node, taints)
    if is_expected or placement.unmet(node):
        return
    if not is_agent(programs[0]):
        yield why_no_pod(node, subject, family, programs)
        return
    name = full_name(programs[0].workload)
    cause = f"no agent runs there, since DaemonSet {name} does not tolerate {listed(list(map(str, taints)))}"
    yield finding("plugin-not-tolerated", subject, cause, how_to_tolerate(state, programs[0], taints))
