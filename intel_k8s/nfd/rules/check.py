"""Finds the errors and likely mistakes in rules that show without a node to run them on."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from intel_k8s.base.names import suggestion
from intel_k8s.nfd.rules.cost import check_budgets
from intel_k8s.nfd.rules.model import Problem, Rule, RuleSet, Term, split_reference
from intel_k8s.nfd.rules.outputs import Policy, full_name, refusal_of, stated, taint_refusal

# The worker's features. Elements are listed where their names are fixed.
KNOWN_FEATURES = {
    "cpu.coprocessor": "nx_gzip",
    "cpu.cpuid": "",
    "cpu.cstate": "enabled",
    "cpu.model": "family hypervisor id vendor_id",
    "cpu.pstate": "scaling_governor status turbo",
    "cpu.rdt": "RDTCMT RDTL2CA RDTL3CA RDTL3CA_NUM_CLOSID RDTMBA RDTMBM RDTMON",
    "cpu.security": "se.enabled sev.asids sev.enabled sev.encrypted_state_ids sev.es.enabled sev.snp.enabled "
    "sgx.enabled sgx.epc sgx.error sgx.registered tdx.enabled tdx.protected tdx.total_keys",
    "cpu.sst": "bf.enabled",
    "cpu.topology": "hardware_multithreading socket_count",
    "fake.attribute": "",
    "fake.flag": "",
    "fake.instance": "",
    "kernel.config": "",
    "kernel.enabledmodule": "",
    "kernel.kvm": "enabled",
    "kernel.loadedmodule": "",
    "kernel.selinux": "enabled",
    "kernel.version": "full major minor revision",
    "local.feature": "",
    "local.label": "",
    "memory.hugepages": "",
    "memory.numa": "is_numa node_count",
    "memory.nv": "devtype mode name",
    "memory.swap": "enabled",
    "network.device": "mtu name operstate speed sriov_numvfs sriov_totalvfs",
    "network.virtual": "mtu name operstate speed",
    "pci.device": "class device iommu/intel-iommu/version iommu_group/type sriov_totalvfs subsystem_device "
    "subsystem_vendor vendor",
    "rule.matched": "",
    "storage.block": "dax name nr_zones rotational zoned",
    "system.dmiid": "",
    "system.name": "nodename",
    "system.osrelease": "",
    "usb.device": "class device serial vendor",
}
_RENAMED = {"cpu.sgx": "cpu.security", "cpu.se": "cpu.security"}
_FLAGS_ONLY = ("kernel.enabledmodule", "kernel.loadedmodule", "fake.flag", "cpu.cpuid")

_Finding = tuple[bool, str]
"""Whether it is an error rather than a warning, and the message."""


def check(rules: RuleSet, policy: Policy, *, in_worker: bool = False) -> tuple[list[Problem], list[Problem]]:
    """Return the errors and the warnings that hold on any node."""
    errors, warnings = [*rules.errors, *rules.unstorable], list(rules.warnings)
    for rule in rules.rules:
        findings = [(bad, f"{term.path}: {text}") for term in rule.terms() for bad, text in _check_term(term)]
        for is_error, message in [
            *findings,
            *_check_outputs(rule, policy, in_worker),
            *_check_templates(rule),
        ]:
            (errors if is_error else warnings).append(Problem(rule.origin, message))
    for is_error, problem in check_budgets(rules):
        (errors if is_error else warnings).append(problem)
    return errors, warnings


def _likeness(left: str, right: str) -> float:
    return (
        0.99
        if sorted(left) == sorted(right) and left != right
        else SequenceMatcher(None, left, right).ratio()
    )


def _meant(feature: str) -> str | None:
    """Return the known feature that a name may misspell.

    Source and name are compared apart, so that another vendor's `gpu.device` is not taken for `pci.device`.
    """
    source, dot, name = feature[:100].partition(".")
    scores = {}
    for known in KNOWN_FEATURES:
        known_source, _, known_name = known.partition(".")
        of_source, of_name = _likeness(source, known_source), _likeness(name, known_name)
        if not dot:
            of_source = of_name = max(_likeness(source, known), _likeness(source, known_name))
        if of_source >= 0.75 and of_name >= (0.6 if of_source == 1 else 0.75):
            scores[known] = of_source + of_name
    return max(scores, key=lambda known: scores[known], default=None)


def _check_feature(feature: str) -> Iterator[_Finding]:
    if feature in _RENAMED:
        yield False, f"{feature} is an old name; today's workers report it under {_RENAMED[feature]}"
    elif feature not in KNOWN_FEATURES:
        if meant := _meant(feature):
            yield True, f"unknown feature {feature[:80]!r}; did you mean {meant!r}?"
        else:
            yield False, f"the worker has no feature {feature[:80]!r}, so another NodeFeature must supply it"


def _check_element(feature: str, element: str) -> Iterator[_Finding]:
    known = KNOWN_FEATURES.get(feature, "").split()
    if known and element not in known:
        hint = suggestion(element, known) or f"; it has {', '.join(known)}"
        yield False, f"{feature} has no element {element[:80]!r}{hint}"
    elif feature == "kernel.config" and element.startswith("CONFIG_"):
        yield False, f"kernel options are named without CONFIG_; did you mean {element[7:87]!r}?"


def _check_term(term: Term) -> Iterator[_Finding]:
    yield from _check_feature(term.feature)
    for element, expression in term.expressions or ():
        yield from _check_element(term.feature, element)
        is_flag = term.feature in _FLAGS_ONLY and element != "AVX10_VERSION"
        if is_flag and expression.op not in ("Exists", "DoesNotExist", ""):
            yield (
                False,
                f"{element[:80]} is a flag and has no value, so {expression.op} never holds; use Exists",
            )
        if term.feature in ("pci.device", "usb.device") and element in ("vendor", "device", "class"):
            digits = 2 if (term.feature, element) == ("usb.device", "class") else 4
            for value in expression.values if expression.op in ("In", "NotIn") else ():
                if len(value) != digits or value.strip("0123456789abcdef"):
                    yield (
                        False,
                        f"no {element} is {value[:80]!r}; write {digits} lower-case hex digits, no 0x",
                    )
                elif (term.feature, element, value) == ("usb.device", "class", "00"):
                    yield False, "no class is '00': such a device is listed under its interfaces' classes"


def unconditional(rules: RuleSet) -> Iterator[Problem]:
    """Warn of rules that match every node. That may be intended, so only the tools say it."""
    for rule in rules.rules:
        if not (rule.fault or rule.all_of) and not (rule.any_of and all(rule.any_of)):
            lacking = (
                "an entry of matchAny has no terms" if rule.any_of else "it has no terms in matchFeatures"
            )
            yield Problem(rule.origin, f"{lacking}, so the rule matches every node")


def _check_outputs(rule: Rule, policy: Policy, in_worker: bool) -> Iterator[_Finding]:
    for kind, items in stated(rule).items():
        for key, value in items.items():
            subject = f"{kind} {key[:330]!r}"
            if value.startswith("@") and kind != "annotation":
                reference = split_reference(value)
                if in_worker:
                    yield True, f"{subject}: only a NodeFeatureRule can use an @ value"
                elif reference is None:
                    yield True, f"{subject}: {value[:80]!r} is not of the form @source.feature.element"
                else:
                    findings = [*_check_feature(reference[0]), *_check_element(*reference)]
                    yield from ((is_error, f"{subject}: {message}") for is_error, message in findings)
                value = "1"  # any node may give a sound value; the name is still judged
            if refusal := refusal_of(policy, kind, full_name(key), value):
                yield True, f"{subject}: {refusal[0]}"
    for taint in rule.taints:
        if refusal := taint_refusal(policy, taint):
            yield True, f"taint {str(taint)[:330]!r}: {refusal[0]}"


def _check_templates(rule: Rule) -> Iterator[_Finding]:
    runs = [terms for terms in (*rule.any_of, rule.all_of) if terms]
    read = re.findall(r"[\s({$]\.(\w+\.\w+)", rule.template_text)
    for feature in sorted(KNOWN_FEATURES.keys() & read):
        if any(all(term.feature != feature for term in terms) for terms in runs):
            yield (
                False,
                f"a template reads .{feature}, and will fail where it runs without a term on that feature; "
                "each run, for matchFeatures or for one entry of matchAny, sees only its own terms",
            )
