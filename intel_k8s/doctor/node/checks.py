"""Checks a node step by step: worker, NodeFeature, rule, label, plugin pod and resource."""

from collections.abc import Iterator

from intel_k8s.base.prose import counted, listed
from intel_k8s.cluster.components import is_ready
from intel_k8s.cluster.naming import full_name, kubectl
from intel_k8s.cluster.nodes import offered
from intel_k8s.cluster.platforms import distribution
from intel_k8s.cluster.programs import Program
from intel_k8s.cluster.scheduling import CONTROL_PLANE, node_state_fix
from intel_k8s.devices.families.table import FAMILIES, NODE_RESOURCES
from intel_k8s.devices.views.records import read_reports
from intel_k8s.doctor.findings import (
    ERROR,
    INFO,
    WARNING,
    Finding,
    Line,
    Note,
    Section,
    finding,
    findings_of,
    grouped,
    is_broken,
    skipped,
)
from intel_k8s.doctor.labelling import FAMILY_LABELS
from intel_k8s.doctor.node.confidential import check_confidential
from intel_k8s.doctor.node.devices import check_devices
from intel_k8s.doctor.node.health import check_served, check_silence
from intel_k8s.doctor.node.labels import absent_families, check_label, check_other_rules
from intel_k8s.doctor.node.plugins import (
    check_node_resource,
    check_plugin,
    how_to_tolerate,
    template_placement,
)
from intel_k8s.doctor.node.state import ClusterState
from intel_k8s.doctor.platforms import PLATFORMS, USUAL_KUBELET
from intel_k8s.kube.nodes import Node
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.nfd.api import NODE_NAME_LABEL

_PUBLISHED_BY = {each.publisher: each for each in NODE_RESOURCES.values()}  # where no worker runs, by role


def check_nodes(state: ClusterState) -> list[Section]:
    """Report every step for a named node. For all nodes, report only findings, and merge equal ones."""
    if state.named:
        return [section for node in state.nodes for section in _check_node(state, node)]
    findings: list[Finding] = []
    healthy: list[str] = []
    unchecked: list[str] = []
    gaps: dict[str, list[str]] = {}  # the nodes on which a check could not be made
    for node in state.nodes:
        lines = [line for section in _check_node(state, node) for line in section.lines]
        own = [line for line in lines if isinstance(line, Finding)]
        for text in {line.text for line in lines if isinstance(line, Note) and line.is_unknown}:
            gaps.setdefault(text, []).append(node.name)
        if own:
            findings += own
        elif all(isinstance(each, Note) and each.skipped for each in lines):
            unchecked.append(node.name)
        else:
            healthy.append(node.name)
    summary: list[Line] = [Note(f"no finding on {listed(healthy)}")] if healthy else []
    if unchecked:
        summary.append(skipped(f"nothing to check on {listed(unchecked)}; `doctor node NAME` says why"))
    summary += [skipped(f"{text} (on {listed(names)})") for text, names in sorted(gaps.items())]
    return [Section(counted(len(state.nodes), "node"), [*summary, *grouped(findings)])]


def in_short(sections: list[Section]) -> list[Section]:
    """Cut the report of a node with no fault down to a line for each family, and what is worth knowing."""
    if not sections or any(each.severity != INFO for each in findings_of(sections)):
        return sections
    lines: list[Line] = []
    for title, own in sections:
        notes = [each for each in own if isinstance(each, Note)]
        if outcomes := [each for each in notes if each.is_outcome]:
            text = "; ".join(each.text for each in outcomes)
            lines.append(Note(f"{title}: {text}", skipped=all(each.skipped for each in outcomes)))
        lines += [each for each in own if isinstance(each, Finding) or (each.skipped and not each.is_outcome)]
    return [Section(sections[0].title, [*lines, Note("its other checks pass; --all-checks lists them")])]


def _check_node(state: ClusterState, node: Node) -> Iterator[Section]:
    subject = f"node/{node.name}"
    lines, can_continue = _check_reporting(state, node, subject)
    if kept_off := check_served(state, node):
        lines = [each for each in lines if isinstance(each, Note) or each.code != "worker-not-scheduled"]
    silent = check_silence(state, node) if node.is_ready else []
    yield Section(subject, [*kept_off, *lines, *silent, *_check_platform(state, node, subject)])
    if not can_continue and not silent and node.is_ready:  # a plugin may report where no worker does
        for family in read_reports(node.metadata.annotations):
            yield Section(family, list(check_devices(state, node, subject, family)))
    if not can_continue:
        return
    families = [family for family in FAMILY_LABELS if _has_hardware(state, node, family)]
    earlier: list[Line] = []
    for family in families:
        family_lines = [each for each in _check_family(state, node, subject, family) if each not in kept_off]
        if _lacks_label(family_lines) and _lacks_label(earlier):  # one fault, however many labels it costs
            family_lines = [skipped("its label is missing too")]
        earlier += family_lines
        yield Section(family, family_lines)
    yield from check_confidential(state, node, subject)
    if state.labelling.reports(node.name) and state.labelling.rules_known:
        absent = [each for each in FAMILY_LABELS if state.named and each not in families]
        others = check_other_rules(state, node, subject, earlier)
        yield Section("rules", [*others, *absent_families(state, node, absent)])


def _check_platform(state: ClusterState, node: Node, subject: str) -> Iterator[Line]:
    """Check that our pods look for the kubelet's sockets where the node's distribution keeps them."""
    name = "talos" if node.status.node_info.os_image.startswith("Talos") else distribution(node)
    if not (platform := PLATFORMS.get(name)):
        return
    volumes = (volume for each in state.installation.ours for volume in each.pod.get("volumes", ()))
    mounted = {volume.get("hostPath", {}).get("path") for volume in volumes}
    if platform.kubelet != USUAL_KUBELET and f"{USUAL_KUBELET}/pod-resources" in mounted:
        cause = f"{platform.title} keeps the kubelet's sockets in {platform.kubelet}"
        fix = state.installation.how_to_reapply(values=f"paths: {{kubelet: {platform.kubelet}}}")
        yield finding("platform-values", subject, f"{cause}, and our pods look elsewhere", fix)
    else:
        yield Note(str(platform))


def _lacks_label(lines: list[Line]) -> bool:
    return any(isinstance(line, Finding) and line.code == "label-missing" for line in lines)


def _check_reporting(state: ClusterState, node: Node, subject: str) -> tuple[list[Line], bool]:
    """Check that the node is up and reports its features. Also return whether later checks make sense."""
    if (ready := node.condition("Ready")) and ready.status != "True":
        cause = f"the node is not Ready: {ready.message or 'its kubelet gives no reason'}"
        cause = f"{cause.rstrip('.')}. The state of its devices is unknown"
        fix = "check that the machine is up and reaches the API server; there, `systemctl status kubelet`"
        return [finding("node-not-ready", subject, cause, fix)], False

    installation, labelling = state.installation, state.labelling
    workers = installation.with_job("nfd-worker")
    reports = [each for each in labelling.reports(node.name) if each.is_workers]
    reported = bool(reports) or labelling.ownership.came_by_grpc(node)
    lines: list[Line] = []
    if programs := workers or installation.with_job(*_PUBLISHED_BY):
        lines.append(worker := _check_worker(state, node, subject, programs, reported))
        runs = isinstance(worker, Note) and (not worker.skipped or not state.sees_pods(programs[0]))
        if not runs and not reported:
            return lines, False
    if reports:
        return [*lines, Note(f"{reports[0]} holds its features")], True
    if reported:
        return [*lines, skipped("could not check the rules: the worker sends its features by gRPC")], True
    if not labelling.reports_known:
        return [*lines, skipped("could not check the NodeFeature")], True
    if programs and not workers:
        resource = _PUBLISHED_BY[programs[0].job]
        if resource.name in node.status.capacity:
            return lines, True
        return [*lines, *check_node_resource(state, node, subject, resource)], False
    if workers or labelling.ownership.has_records(node) or not installation.known:
        pod = state.pod(workers, node)
        fix = f"run {kubectl('logs', pod)}" if pod else "start the worker on this node, and read its log"
        cause = f"no worker has published a NodeFeature with this node's name in the label {NODE_NAME_LABEL}"
        return [*lines, finding("nodefeature-missing", subject, cause, fix)], False
    if labelling.reports(node.name) or any(_has_hardware(state, node, family) for family in FAMILY_LABELS):
        return [skipped("no worker reports this node's features")], True
    cause = "the node has no NodeFeature, and no DaemonSet runs the worker that would publish one"
    fix = installation.how_to_reapply()
    return [finding("worker-missing", subject, cause, fix)], False


def _check_worker(
    state: ClusterState, node: Node, subject: str, programs: list[Program], reported: bool
) -> Line:
    """Check the node's pod of the worker, or of the role that publishes a node resource in its place."""
    name = f"{resource.noun} hook" if (resource := _PUBLISHED_BY.get(programs[0].job)) else "worker"
    if pod := state.pod(programs, node):
        if is_ready(pod):
            return Note(f"the {name} runs in pod {full_name(pod)}")
        cause = f"the {name}'s pod is not ready: {state.why_stuck(pod, node)}"
        return finding("worker-not-ready", subject, cause, f"run {kubectl('describe', pod)}")
    if not state.sees_pods(programs[0]):
        return skipped(f"could not check the {name}'s pod")
    selecting = [each for each in programs if not template_placement(each).unmet(node)]
    if not selecting:
        return skipped(f"the {name} is only for nodes with {template_placement(programs[0]).unmet(node)}")
    if taints := template_placement(selecting[0]).untolerated(node):
        fix = how_to_tolerate(state, selecting[0], taints)
        if all(taint.key in CONTROL_PLANE for taint in taints):
            return skipped(f"the {name} keeps off the control plane; to change that, {fix}")
        cause = f"the {name} does not tolerate the taint {listed(list(map(str, taints)))}"
        # A tainted node is often kept for other work, so this is an error only if the user named it.
        severity = ERROR if state.named and not reported else WARNING
        return finding("worker-not-scheduled", subject, cause, node_state_fix(node, taints) or fix, severity)
    daemon_set = selecting[0].workload
    cause = f"DaemonSet {full_name(daemon_set)} has no pod on the node, though it selects it"
    fix = f"run {kubectl('describe', daemon_set)}"
    return finding("worker-missing", subject, cause, fix, WARNING if reported else ERROR)


def _has_hardware(state: ClusterState, node: Node, family: str) -> bool:
    """Whether the node's features, labels, resources or report show any sign of the family."""
    labels, memory = node.metadata.labels, FAMILIES[family].node_resource
    return bool(
        family in state.labelling.hardware(node.name)
        or FAMILY_LABELS[family] in labels
        or offered(node, family)
        or family in read_reports(node.metadata.annotations)
        or (memory and (memory.label in labels or node.capacity(memory.name)))
    )


def _check_family(state: ClusterState, node: Node, subject: str, family: str) -> Iterator[Line]:
    report = read_reports(node.metadata.annotations).get(family)
    if _is_left_out(state, family) and not offered(node, family) and not report:
        advice = state.installation.how_to_add(family)
        yield skipped(f"the hardware is there, and this install has no {family} plugin; to add it, {advice}")
        return
    # What the machine itself says comes first: the later checks only show its effects.
    yield from (own := list(check_devices(state, node, subject, family)))
    earlier = {line.code for line in own if isinstance(line, Finding)}
    if report and report.devices and not any(each.resources or each.available for each in report.devices):
        return  # each is missing or withdrawn, and it has been said why
    if "driver-missing" in earlier and FAMILY_LABELS[family] not in node.metadata.labels:
        return  # the label's rule would only ask for a modprobe, which may be no cure
    checks = [check_label(state, node, subject, family), check_plugin(state, node, subject, family)]
    if resource := FAMILIES[family].node_resource:
        checks.append(check_node_resource(state, node, subject, resource))
    for check in checks:
        lines = list(check)
        yield from (line for line in lines if not (isinstance(line, Finding) and line.code in earlier))
        if is_broken(lines):
            return


def _is_left_out(state: ClusterState, family: str) -> bool:
    """Whether the install chose to leave a family out. One with its own pod may just lack a pool."""
    installation = state.installation
    if not installation.ours or installation.with_job(f"{family}-plugin") or state.pools[family]:
        return False
    return not PLUGINS[family].has_own_pod or not installation.with_job("operator")
