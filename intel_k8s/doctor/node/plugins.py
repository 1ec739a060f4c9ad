"""Checks that a plugin runs on a node, and that the kubelet lists its resources."""

import json
from collections.abc import Iterator, Sequence

from intel_k8s.base.prose import counted, listed
from intel_k8s.base.quantity import format_binary
from intel_k8s.cluster.components import is_ready
from intel_k8s.cluster.naming import full_name, kubectl
from intel_k8s.cluster.nodes import dra_devices, listed_resources, offered
from intel_k8s.cluster.programs import Program
from intel_k8s.cluster.scheduling import Placement, node_state_fix, placement_of, toleration_for
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.family import NodeResource
from intel_k8s.devices.views.pools import pool_label
from intel_k8s.devices.views.records import counted_in_slices, read_reports
from intel_k8s.doctor.findings import WARNING, Finding, Line, Note, finding, skipped
from intel_k8s.doctor.labelling import FAMILY_LABELS
from intel_k8s.doctor.node.pools import check_pool, serving
from intel_k8s.doctor.node.state import ClusterState
from intel_k8s.kube.nodes import Node
from intel_k8s.kube.objects import Pod, Resource, condition
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.nfd.rules.model import Taint


def template_placement(program: Program) -> Placement:
    """Read where a DaemonSet's pods may go."""
    return placement_of(program.pod, daemon=True)


def how_to_tolerate(state: ClusterState, program: Program, taints: Sequence[Taint]) -> str:
    """Say how to let one of the install's DaemonSets onto a node with these taints too."""
    present = program.pod.get("tolerations") or []  # a flag or a value replaces the whole list
    flags = [] if present else [word for taint in taints for word in ("--toleration", str(taint))]
    tolerations = json.dumps([*present, *map(toleration_for, taints)])
    return state.installation.how_to_reapply(*flags, values=f"node.tolerations: {tolerations}")


def _is_withheld(node: Node, family: str) -> bool:
    """Whether a plugin lists devices that the node's own report calls unhealthy or cordoned."""
    report = read_reports(node.metadata.annotations).get(family)
    is_listed = any(map(node.capacity, listed_resources(node, family)))
    return is_listed and report is not None and not all(device.available for device in report.devices)


def master_advice(state: ClusterState) -> tuple[str, str]:
    """Explain why the master has not done something. Return the end of a cause, and a fix."""
    if state.labelling.config.no_publish:
        return "; it runs with noPublish", "remove that setting of the master's"
    masters = state.installation.with_job("nfd-master")
    if (trouble := state.installation.why_down("nfd-master")) or not masters:
        return (
            f"; {trouble}" if trouble else "",
            "start the master; `intel-k8s doctor cluster` says what is wrong",
        )
    return "", f"if this lasts more than a few seconds, run {kubectl('logs', masters[0].workload)}"


def check_plugin(state: ClusterState, node: Node, subject: str, family: str) -> Iterator[Line]:
    """Check the node's pool, then the plugin's pod, then its resources."""
    about_pool, is_wanted = check_pool(state, node, subject, family)
    yield from about_pool
    if not is_wanted:
        return
    plugins = serving(state, node, family)
    pod = state.pod(plugins, node)
    works = offered(node, family) or _is_withheld(node, family) or dra_devices(node, family)
    lines: list[Line] = []
    if pod and is_ready(pod):
        lines = [Note(f"the plugin runs in pod {full_name(pod)}")]
    elif pod:
        cause = f"the {family} plugin's pod is not ready: {state.why_stuck(pod, node)}"
        lines = [finding("plugin-not-ready", subject, cause, f"run {kubectl('describe', pod)}")]
    elif not state.installation.known or (plugins and not state.sees_pods(plugins[0])):
        lines = [skipped("could not check the plugin's pod")]
    elif not works:  # otherwise a plugin runs outside the cluster, as a service of the node's
        lines = [
            why_no_pod(node, subject, family, plugins) if plugins else _why_no_plugin(state, subject, family)
        ]
    yield from lines
    if not any(isinstance(line, Finding) for line in lines):
        yield from _check_resources(state, node, subject, family, pod)


def _why_no_plugin(state: ClusterState, subject: str, family: str) -> Finding:
    kind = PLUGINS[family].kind.name
    for pool in state.pools[family][:1]:
        reason = condition(pool, "Ready").get("message") or state.installation.why_down("operator")
        reason = reason or "the operator has not acted on it"
        cause = f"{kind} {pool['metadata']['name']} has no DaemonSet: {reason}"
        return finding("plugin-resource-failed", subject, cause, f"run {kubectl('describe', pool)}")
    cause = f"the node has {family} hardware, but there is no {kind} and no DaemonSet runs that plugin"
    if not state.installation.ours:
        return finding("plugin-not-installed", subject, cause, "run `intel-k8s install --image IMAGE`")
    # The family may have been left out on purpose, so this is an error only if the user named the node.
    fix = state.installation.how_to_add(family)
    return finding("plugin-not-installed", subject, cause, fix, None if state.named else WARNING)


def why_no_pod(node: Node, subject: str, family: str, plugins: list[Program]) -> Finding:
    def waits_for_pool(program: Program) -> bool:
        unmet = template_placement(program).unmet_requirements(node)
        return bool(unmet) and unmet[0].key == pool_label(family)

    # Explain the DaemonSet that comes nearest to selecting the node.
    plugin = min(
        plugins, key=lambda each: (bool(template_placement(each).unmet(node)), not waits_for_pool(each))
    )
    placement, daemon_set = template_placement(plugin), plugin.workload
    # The operator would undo an edit of its DaemonSet.
    owner = next((each for each in daemon_set["metadata"].get("ownerReferences", ())), None)
    source: Resource = daemon_set
    if owner:
        source = Resource(
            apiVersion=owner["apiVersion"], kind=owner["kind"], metadata={"name": owner["name"]}
        )
    name, unmet = f"DaemonSet {full_name(daemon_set)}", placement.unmet(node)
    if waits_for_pool(plugin):
        cause = f"{name} waits for the operator to give the node the label {unmet}"
        return finding(
            "pool-undecided", subject, cause, "run `intel-k8s doctor cluster` to check the operator"
        )
    if unmet:
        fix = f"give the node that label, or select {FAMILY_LABELS[family]} with {kubectl('edit', source)}"
        return finding("plugin-not-selected", subject, f"{name} is only for nodes with {unmet}", fix)
    if taints := placement.untolerated(node):
        cause = f"{name} does not tolerate the taint {listed(list(map(str, taints)))}"
        fix = f"add a toleration with {kubectl('edit', source)}"
        if owner:
            had = plugin.pod.get("tolerations", [])
            patch = json.dumps({"spec": {"tolerations": [*had, *map(toleration_for, taints)]}})
            fix = f"run {kubectl('patch', source, '--type', 'merge', '-p', patch)}"
        return finding("plugin-not-tolerated", subject, cause, node_state_fix(node, taints) or fix)
    cause = f"{name} has no pod on the node, though it selects it"
    return finding("plugin-not-ready", subject, cause, f"run {kubectl('describe', daemon_set)}")


def _check_resources(
    state: ClusterState, node: Node, subject: str, family: str, pod: Pod | None
) -> Iterator[Line]:
    if (devices := dra_devices(node, family)) is not None:  # the report's own findings say what is amiss
        devices = [each for each in devices if each.available]
        yield Note(f"its DRA driver has {counted(len(devices), 'device')} for claims", is_outcome=True)
        return
    if _is_withheld(node, family):  # the report's own findings say which, and why
        names = (name for name in listed_resources(node, family) if node.allocatable(name))
        yield from (Note(f"{name}: {node.allocatable(name)} allocatable", is_outcome=True) for name in names)
        return
    fix = f"run {kubectl('logs', pod)}, or " if pod else "run "
    fix += f"`intel-k8s doctor --devices {family}` on the node"
    if not offered(node, family):
        memory = FAMILIES[family].node_resource
        wanted = memory.needs if memory else f"{family}.intel.com resource"
        cause = f"the kubelet lists no allocatable {wanted}"
        if any(map(node.capacity, listed_resources(node, family))):
            cause += ": the plugin has gone, or calls every device unhealthy"
        if pod and family in (complaint := state.complaints.get(full_name(pod), "")):
            cause += f"; the plugin runs, and {complaint}"
        yield finding("resource-missing", subject, cause, fix)
        return
    for name in listed_resources(node, family):
        unhealthy = node.capacity(name) - node.allocatable(name)
        if unhealthy > 0 and node.allocatable(name):
            cause = f"{unhealthy} of the {node.capacity(name)} devices of {name} are unhealthy"
            yield finding("device-unhealthy", subject, cause, fix)
        elif (
            unhealthy > 0
        ):  # the kubelet keeps a resource in the capacity for five minutes after its plugin left
            cause = f"every device of {name} is unhealthy, or the plugin has just stopped offering it"
            yield finding("device-unhealthy", subject, cause, fix, WARNING)
        elif node.allocatable(name):
            yield Note(f"{name}: {node.allocatable(name)} allocatable", is_outcome=True)


def check_node_resource(
    state: ClusterState, node: Node, subject: str, resource: NodeResource
) -> Iterator[Line]:
    """Check that the Node has a resource which a rule or a role publishes, and no plugin."""
    name, code = resource.name, resource.missing_code
    if amount := node.allocatable(name):
        yield Note(f"{name}: {format_binary(int(amount))} allocatable", is_outcome=True)
        return
    if counted_in_slices(node.metadata.annotations, node.status.allocatable, name):
        yield Note(
            f"claims consume its {resource.noun}, so its ResourceSlice counts that in place of the Node"
        )
        return
    labelling, hooks = state.labelling, state.installation.with_job(resource.publisher)
    cause = f"the node's capacity has no {name}"
    if node.capacity(name):
        cause = f"{name} is in the node's capacity, but the kubelet has not made it allocatable"
        yield finding(code, subject, cause, "wait for the kubelet's next status update", WARNING)
    elif hooks:
        fix = f"run {kubectl('logs', state.pod(hooks, node) or hooks[0].workload)}"
        yield finding(code, subject, f"{cause}: the {resource.noun} hook has not published it", fix)
    elif name in labelling.outputs(node.name).resources:
        reason, fix = master_advice(state)
        yield finding(code, subject, f"{cause}, though a rule gives it{reason}", fix)
    else:
        sure = labelling.rules_known and labelling.reports(node.name)
        hook = f"run `intel-k8s {resource.publisher} -register -daemon` on the node"
        fix = f"{state.installation.how_to_reapply()} to put our rule back, or {hook}"
        yield finding(code, subject, cause + (", and no rule or hook gives it" if sure else ""), fix)
