"""Checks that a node has the labels which the rules give for its features, and says why not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from intel_k8s.base.prose import command, counted, listed
from intel_k8s.cluster.nodes import offered
from intel_k8s.devices.families.table import FAMILIES, NODE_RESOURCES
from intel_k8s.devices.views.records import counted_in_slices
from intel_k8s.doctor.findings import INFO, WARNING, Finding, Line, Note, finding, skipped
from intel_k8s.doctor.labelling import FAMILY_LABELS, broken_rule, conflicting_rules, untrusted_namespaces
from intel_k8s.doctor.node.plugins import master_advice, template_placement
from intel_k8s.doctor.node.state import ClusterState
from intel_k8s.kube.nodes import Node, differences, resources_patch
from intel_k8s.nfd.master.recorder import conflict_message
from intel_k8s.nfd.ownership import Desired, TaintsWriter
from intel_k8s.nfd.rules.conflicts import conflicts_on_node
from intel_k8s.nfd.rules.explain import Explanation, Miss
from intel_k8s.nfd.rules.model import is_shipped
from intel_k8s.nfd.rules.outputs import Key

_MOST_UNMATCHED = 10


def check_label(state: ClusterState, node: Node, subject: str, family: str) -> Iterator[Line]:
    """Check that the node has a family's label, by which pools select it."""
    label, labelling = FAMILY_LABELS[family], state.labelling
    if label in node.metadata.labels:
        yield Note(f"the node has the label {label}")
        return
    if not labelling.reports(node.name) or not labelling.rules_known:
        return
    outputs = labelling.outputs(node.name)
    refusal = next((each for each in outputs.rejected if each.key == label), None)
    explanations = _explanations(state, node, label)
    if label in outputs.labels:
        refused = _refused(state, node, subject, [("label", label)])
        yield refused[0] if refused else _not_applied(state, subject, f"the label {label}")
    elif refusal:
        yield finding("label-refused", subject, str(refusal), "change that setting of the master's")
    elif broken := next((each for each in explanations if each.error), None):
        yield broken_rule(subject, broken.origin, broken.error or "")
    elif explanations:
        yield _unmatched(node, subject, family, explanations[0])
    elif _needs_label(state, node, family):
        fix = f"put ours back: {state.installation.how_to_reapply()}"
        yield finding("rule-missing", subject, f"no NodeFeatureRule gives the label {label}", fix)


def _explanations(state: ClusterState, node: Node, label: str) -> list[Explanation]:
    return [found for rule, found in state.labelling.explained(node.name) if label in rule.labels]


def _needs_label(state: ClusterState, node: Node, family: str) -> bool:
    """Whether the missing label matters: a plugin selects on it, or nothing offers the family yet."""
    plugins = state.installation.with_job(f"{family}-plugin")
    keys = {each.key for plugin in plugins for each in template_placement(plugin).requirements()}
    return FAMILY_LABELS[family] in keys or not (plugins or offered(node, family))


def _unmatched(node: Node, subject: str, family: str, explanation: Explanation) -> Finding:
    """Explain why the rule for a family's label does not match a node that has the hardware."""
    misses = explanation.misses
    absent = FAMILIES[family].doctor.absent_features
    for problem in (absent[miss.feature] for miss in misses if miss.feature in absent and not miss.seen):
        return finding(problem.code, subject, f"{problem.cause}, so {_failure(explanation)}", problem.fix)
    fix = f"if the rule asks too much, run `kubectl edit nodefeaturerule {explanation.origin.source}`"
    if lacking := list(filter(None, map(_wanted_modules, misses))):
        # Alternatives may fail at different modules. The cause must name the one that the fix loads.
        explanation = replace(explanation, misses=tuple(filter(_wanted_modules, misses))[:1])
        commands = " or ".join(command("sudo", "modprobe", module) for module in lacking[0])
        fix = f"on the node, run {commands}, and list it in /etc/modules-load.d for the next boot"
        if node.status.node_info.os_image.startswith("Talos"):  # it has no shell
            fix = f"list {' or '.join(lacking[0])} under machine.kernel.modules in the node's machine config"
    works = offered(node, family)
    return finding("rule-not-matched", subject, _failure(explanation), fix, WARNING if works else None)


def _wanted_modules(miss: Miss) -> list[str]:
    """List the kernel modules of which any one would meet a failed term. Most terms have none."""
    if not miss.expression or miss.feature not in ("kernel.enabledmodule", "kernel.loadedmodule"):
        return []
    if miss.element:
        return [miss.element] if miss.expression.op == "Exists" else []
    names = miss.expression.values if miss.expression.op == "In" else ()
    return list(dict.fromkeys(name.replace("-", "_") for name in names))


def _failure(explanation: Explanation) -> str:
    """Say at which term a rule fails. Among alternatives, prefer one whose feature the node has."""
    misses = explanation.misses
    telling = [miss for miss in misses if not miss.term.startswith("matchAny") or miss.expression]
    terms = [f" at {miss.term}: {miss.message}" for miss in telling or misses]
    return f"{explanation.origin} fails{terms[0] if terms else ''}"


def _not_applied(state: ClusterState, subject: str, what: str) -> Finding:
    reason, fix = master_advice(state)
    return finding("label-missing", subject, f"the master has not given the node {what}{reason}", fix)


def _refused(state: ClusterState, node: Node, subject: str, keys: Iterable[Key]) -> list[Finding]:
    """Report the API server's reasons for refusing the master's changes to these keys."""
    refusals = state.labelling.refusals.get(node.name, [])
    general = [each for each in refusals if not each.keys]
    causes: dict[str, None] = {}
    for key in keys:
        naming = [each for each in refusals if key in each.keys]
        causes |= dict.fromkeys(each.message for each in (naming or general)[:1])
    fix = "change the policy, right or limit that it names, or the rule; the master keeps trying"
    return [finding("label-refused", subject, cause, fix) for cause in causes]


def absent_families(state: ClusterState, node: Node, families: Sequence[str]) -> Iterator[Note]:
    """Say which hardware the node lacks, with the failing term if only the model is unlisted."""
    plain = []
    for family in families:
        explanations = _explanations(state, node, FAMILY_LABELS[family])
        own_features = FAMILIES[family].doctor.absent_features
        misses = [miss for each in explanations[:1] for miss in each.misses if miss.element]
        if any(miss.element == "device" or miss.feature in own_features for miss in misses):
            yield skipped(f"no {family}: {_failure(explanations[0])}")
        else:
            plain.append(family)
    if plain:
        yield skipped(f"its features show no such hardware: {', '.join(plain)}")


def check_other_rules(
    state: ClusterState, node: Node, subject: str, earlier: Sequence[Line]
) -> Iterator[Line]:
    """Check what rules give beyond the families' labels, without repeating the `earlier` findings."""
    labelling = state.labelling
    outputs = labelling.outputs(node.name)
    reported = [each for each in earlier if isinstance(each, Finding)]
    causes = {each.cause for each in reported}
    yield from untrusted_namespaces(labelling, state.installation) if state.named else ()
    conflicts = labelling.ownership.conflicts(node, outputs, TaintsWriter.US)
    if conflicts:
        fix = "remove it from the node, and the master sets its own; or change the rule or feature"
        yield finding("label-conflict", subject, conflict_message(conflicts), fix)
    missing = [
        key
        for key in differences(node.metadata.labels, outputs.labels)
        if key not in node.metadata.labels or labelling.config.restrictions.allow_overwrite
        if ("label", key) not in conflicts
    ]
    resources = resources_patch(node, outputs.resources).get("status", {}).get("capacity", {})
    for name in resources:
        # A family's own checks cover its node resource, which a Node must lack while claims consume it.
        in_slices = counted_in_slices(node.metadata.annotations, node.status.allocatable, name)
        if ("resource", name) not in conflicts and (
            name not in NODE_RESOURCES or not (reported or in_slices)
        ):
            missing.append(name)
    desired = Desired(outputs, overwrite=labelling.config.restrictions.allow_overwrite)
    pending = labelling.ownership.pending(node, desired) if node.name in labelling.refusals else {}
    if not state.installation.with_job(
        "nfd-master"
    ):  # its settings are a guess, and so is what it would remove
        pending = {key: value for key, value in pending.items() if value is not None}
    if refused := _refused(state, node, subject, pending):
        yield from (each for each in refused if each.cause not in causes)
    elif not (missing or conflicts):
        yield Note(f"the node has the {counted(len(outputs.labels), 'label')} that features and rules give")
    elif missing and not any(each.code == "label-missing" for each in reported):
        yield _not_applied(state, subject, listed(sorted(missing)))
    for error in outputs.errors:
        if (broken := broken_rule(subject, error.origin, error.message)).cause not in causes:
            yield broken
    for refusal in outputs.rejected:
        if not refusal.by_policy and str(refusal) not in causes:
            yield finding("label-refused", subject, str(refusal), "correct it where it is written", WARNING)
    yield from (conflicting_rules(subject, each) for each in conflicts_on_node(outputs))
    if state.named:
        yield from _other_unmatched(state, node, subject)


def _other_unmatched(state: ClusterState, node: Node, subject: str) -> Iterator[Line]:
    """List the users' rules that do not match, for information: few are meant for every node."""
    unmatched = [
        found
        for rule, found in state.labelling.explained(node.name)
        if found.misses
        and not is_shipped(rule.origin.source)
        and rule.labels.keys().isdisjoint(FAMILY_LABELS.values())
    ]
    for each in unmatched[:_MOST_UNMATCHED]:
        fix = f"none, unless it should match here: `kubectl edit nodefeaturerule {each.origin.source}`"
        yield finding("rule-not-matched", subject, _failure(each), fix, INFO)
    if rest := unmatched[_MOST_UNMATCHED:]:
        yield skipped(
            f"{counted(len(rest), 'more rule')} without a match; `intel-k8s rules eval` explains them"
        )
