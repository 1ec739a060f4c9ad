"""What the master should make of each node's features, worked out by the master's own functions."""

import contextlib
from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from pydantic import ValidationError

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import command, counted
from intel_k8s.cluster.installation import Installation
from intel_k8s.cluster.reader import Reader
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.doctor.findings import INFO, Finding, finding
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import CONFIG_MAP, EVENT, NAMESPACE
from intel_k8s.kube.objects import data_of
from intel_k8s.manifests.workloads import shapes as workloads
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE, NODE_NAME_LABEL, UPDATE_REFUSED
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.master.config import Config, Restrictions
from intel_k8s.nfd.master.evaluator import Evaluator
from intel_k8s.nfd.master.recorder import refused_keys
from intel_k8s.nfd.master.reports import (
    Content,
    Report,
    is_left_behind,
    is_trusted,
    merged_features,
    report_of_object,
)
from intel_k8s.nfd.master.rules import RuleObject, read_node_feature_rule
from intel_k8s.nfd.ownership import Ownership
from intel_k8s.nfd.rules import intel
from intel_k8s.nfd.rules.compiler import compile_objects
from intel_k8s.nfd.rules.conflicts import Conflict
from intel_k8s.nfd.rules.engine import match_term
from intel_k8s.nfd.rules.explain import Explanation, explain
from intel_k8s.nfd.rules.model import Origin, Rule, RuleSet, is_shipped
from intel_k8s.nfd.rules.outputs import Outputs
from intel_k8s.roles.nfd_master import settings as master

FAMILY_LABELS = {name: family.label.key for name, family in FAMILIES.items()}

_ALL_FEATURES = ("nodefeatures", "--all")
_HARDWARE_FEATURES = ("pci.device", "cpu.cpuid", "cpu.security")


class RefusedChange(NamedTuple):
    """A change of a Node that the API server refused, from the master's Event about it."""

    message: str
    keys: list[tuple[str, ...]]  # empty if it concerns every change


class Labelling:
    """The rules' results for each node. Nodes whose features are alike share their answers."""

    def __init__(
        self,
        settings: master.Settings,
        config: Config,
        objects: list[RuleObject] | None,
        reports: list[Report] | None,
    ) -> None:
        self.config = config
        self.ownership = Ownership(settings.instance)
        self.rules_known, self.reports_known = objects is not None, reports is not None
        self.all_reports = reports or []
        self.untrusted: list[Report] = []  # the NodeFeatures that the master ignores
        self.refusals: dict[str, list[RefusedChange]] = {}  # by node, the newest first
        self._evaluator = Evaluator(objects or (), config.policy)
        self.rules = self._evaluator.rules
        self._by_node: dict[str, list[Report]] = {}
        for report in self.all_reports:
            self._by_node.setdefault(report.node, []).append(report)
        self._explain = cache(lambda contents: explain(self._evaluator.running, merged_features(contents)))
        self._hardware = cache(partial(_hardware, compile_objects(intel.rule_objects())))

    @classmethod
    def unread(cls) -> "Labelling":
        return cls(master.Settings(), Config(), None, None)

    def reports(self, node: str) -> list[Report]:
        """List a node's NodeFeatures in the order in which they merge."""
        return self._by_node.get(node, [])

    def outputs(self, node: str) -> Outputs:
        return self._evaluator.outputs([report.content for report in self.reports(node)])

    def explained(self, node: str) -> list[tuple[Rule, Explanation]]:
        """Pair each rule with why it does or does not match the node."""
        explanations = self._explain(self._only(node, self.rules.features_read))
        return list(zip(self.rules.rules, explanations, strict=True))

    def hardware(self, node: str) -> frozenset[str]:
        """Name the families whose hardware a node has, whether or not it works."""
        return self._hardware(self._only(node, _HARDWARE_FEATURES))

    def _only(self, node: str, features: Collection[str]) -> tuple[Content, ...]:
        return tuple(report.content.only(features).without_labels() for report in self.reports(node))


def _hardware(our_rules: RuleSet, contents: tuple[Content, ...]) -> frozenset[str]:
    """Name the families whose hardware is in a node's features, whether or not a driver is loaded.

    Our rules test the hardware in `matchFeatures` and the driver in `matchAny`, so the second is left out.
    """
    features = merged_features(contents)
    families = {
        family
        for rule in our_rules.rules
        for family, label in FAMILY_LABELS.items()
        if label in rule.labels and _all_hold(rule, features)
    }
    flags = features.flags.get("cpu.cpuid", ())
    return frozenset(families | {name for name, each in FAMILIES.items() if each.doctor.cpu_flag in flags})


def _all_hold(rule: Rule, features: Features) -> bool:
    try:
        return all(match_term(term, features) is not None for term in rule.all_of)
    except ValueError:
        return False


async def read_labelling(reader: Reader, installation: Installation, node: str = "") -> Labelling:
    """Read the rules, and the NodeFeatures of one node or of all."""
    settings, config = await _master_settings(reader, installation)
    objects = await reader.read_all("the rules", NODE_FEATURE_RULE, read_node_feature_rule)
    # A label's value is shorter than a node's name may be, and no NodeFeature can name such a node.
    selector = f"{NODE_NAME_LABEL}={node}" if 0 < len(node) <= 63 else ""
    reports = await reader.read_all("the NodeFeatures", NODE_FEATURE, report_of_object, labels=selector)
    trusted = {installation.namespace, *settings.trusted_namespaces}
    untrusted = [each for each in reports or () if not is_trusted(each.namespace, trusted)]
    if reports:
        reports = [each for each in reports if is_trusted(each.namespace, trusted)]
        reports.sort(key=lambda each: each.merge_rank(installation.namespace))
        reports = await _trusted_reports(reader, reports, config.restrictions, installation.namespace)
    labelling = Labelling(settings, config, objects, reports)
    labelling.untrusted = untrusted
    fields = f"reason={UPDATE_REFUSED},involvedObject.kind=Node" + (
        f",involvedObject.name={node}" if node else ""
    )
    with contextlib.suppress(Forbidden):  # they only add the reason to a finding
        events = await reader.client.list(EVENT, "default", fields=fields)
        for event in sorted(events, key=lambda each: each.get("lastTimestamp") or "", reverse=True):
            refused = RefusedChange(event.get("message", ""), refused_keys(event))
            labelling.refusals.setdefault(event["involvedObject"]["name"], []).append(refused)
    return labelling


async def _trusted_reports(
    reader: Reader, reports: list[Report], restrictions: Restrictions, home: str
) -> list[Report]:
    """Apply the master's restrictions on whose NodeFeatures count, and which may give labels."""
    if selector := str(restrictions.node_feature_namespace_selector):
        names = await reader.read_all(
            "the master's namespaces",
            NAMESPACE,
            lambda raw: msgspec.json.decode(raw)["metadata"]["name"],
            labels=selector,
        )
        reports = [each for each in reports if names is None or each.namespace in names]
    if restrictions.deny_node_feature_labels:
        reports = [each.with_trusted_labels(home) for each in reports]
    return reports


async def _master_settings(reader: Reader, installation: Installation) -> tuple[master.Settings, Config]:
    """Read the running master's flags and config, or return the defaults if there are none that work."""
    given: dict[str, Any] = {"config": ""}
    for program in installation.with_job("nfd-master")[:1]:
        read = reader.client.get(CONFIG_MAP, workloads.MASTER_CONFIG, program.namespace)
        data = data_of(await reader.attempt("the master's config", read))
        flags = installation.flags(program)
        given = {name: flags[name] for name in flags.keys() & master.Settings.model_fields.keys()}
        # The file is in the master's pod, so its text goes in as --options, which has the same form.
        given |= {"config": "", "options": data.get(workloads.MASTER_CONFIG_KEY) or flags.get("options", "")}
    # A master with such settings does not start, and that is reported with its pods.
    with contextlib.suppress(ValidationError, SetupError):
        settings = master.Settings(**given)
        return settings, settings.read_config()[0]
    return master.Settings(), Config()


def broken_rule(subject: str, origin: Origin, message: str) -> Finding:
    fix = f"run `kubectl edit nodefeaturerule {origin.source}`"
    return finding("rule-broken", subject, f"{origin}: {message}", fix)


def conflicting_rules(subject: str, conflict: Conflict) -> Finding:
    """Report two rules that disagree. To override one of ours is most likely meant."""
    cause = f"{conflict.winner}: {conflict.message}"
    if is_shipped(conflict.loser.source):
        return finding("rule-conflict", subject, cause, "none, unless something selects on our value", INFO)
    fix = "remove the key from one of them, or make them match different nodes"
    return finding("rule-conflict", subject, cause, fix)


def untrusted_namespaces(labelling: Labelling, installation: Installation) -> Iterator[Finding]:
    """Report each namespace whose NodeFeatures the master ignores."""
    by_namespace: dict[str, list[Report]] = {}
    for report in labelling.untrusted:
        by_namespace.setdefault(report.namespace, []).append(report)
    with_worker = {each.node for each in labelling.all_reports if each.is_workers}
    for namespace, reports in sorted(by_namespace.items()):
        subject, names = f"namespace/{namespace}", [f"nodefeature/{each.name}" for each in reports]
        delete = command("kubectl", "delete", "-n", namespace, *(names if len(names) < 4 else _ALL_FEATURES))
        cause = f"the master ignores {counted(len(reports), 'NodeFeature')} in {namespace}"
        if all(is_left_behind(each, with_worker) for each in reports):
            yield finding("nodefeature-stale", subject, f"{cause}, from an earlier install", f"run {delete}")
        else:
            fix = (
                "if its writers may label any node, add the namespace to the value nfd.trustedNamespaces and "
                f"{installation.how_to_reapply()}; or else run {delete}"
            )
            yield finding("nodefeature-untrusted", subject, f"{cause}: that namespace is not trusted", fix)
