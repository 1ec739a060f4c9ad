"""What a Node gets: the outputs of rules, prefixed, resolved and filtered. Each refusal stands alone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal

from intel_k8s.base.names import label_problem, qualified_name_problem
from intel_k8s.base.quantity import parse_quantity
from intel_k8s.base.regexps import compile_regexp
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.engine import evaluate
from intel_k8s.nfd.rules.expressions import parse_integer
from intel_k8s.nfd.rules.model import Origin, Problem, RuleSet, Taint

FEATURE_NAMESPACE = "feature.node.kubernetes.io"
PROFILE_NAMESPACE = "profile.node.kubernetes.io"
MAX_ANNOTATION_BYTES = 1024
TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")

Kind = Literal["label", "annotation", "resource", "taint"]
_Wanted = dict[str, tuple[str, Origin | None]]


@dataclass(frozen=True, slots=True)
class Policy:
    """The master's settings that bear on outputs, with its defaults."""

    extra_label_namespaces: frozenset[str] = frozenset()
    denied_label_namespaces: frozenset[str] = frozenset()
    label_whitelist: str = ""
    """A regexp that `regexps.compile_regexp` accepts."""
    auto_prefix: bool = True
    enable_taints: bool = False
    resource_labels: frozenset[str] = frozenset()
    disable_labels: bool = False
    disable_annotations: bool = False
    disable_resources: bool = False


PREVIEW = Policy(enable_taints=True)
"""For tools, which show the taints that a master would set if it were allowed to."""


@dataclass(frozen=True, slots=True)
class Rejected:
    kind: Kind
    key: str
    reason: str
    origin: Origin | None
    """None for a label that came with the features."""
    by_policy: bool = False
    """The item is sound, and the master's settings leave it out."""

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}" if self.origin else self.message

    @property
    def message(self) -> str:
        return f"{self.kind} {self.key[:330]!r} is left out: {self.reason}"


@dataclass(frozen=True, slots=True)
class Outputs:
    labels: dict[str, str] = field(default_factory=dict)
    annotations: dict[str, str] = field(default_factory=dict)
    taints: list[Taint] = field(default_factory=list)
    resources: dict[str, str] = field(default_factory=dict)
    vars: dict[str, str] = field(default_factory=dict)
    errors: list[Problem] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)


def node_outputs(features: Features, labels: Mapping[str, str], rules: RuleSet, policy: Policy) -> Outputs:
    """`features` and `labels` are those of the node's NodeFeatures, merged."""
    evaluation = evaluate(rules, features)
    outputs = Outputs(vars=evaluation.vars, errors=evaluation.errors)
    wanted: dict[Kind, _Wanted] = {"label": {}, "annotation": {}, "resource": {}}
    taints: dict[tuple[str, str], Taint] = {}
    _want(wanted["label"], labels, None, policy)
    for rule, rule_labels, _ in evaluation.matches:
        _want(wanted["label"], rule_labels, rule.origin, policy)
        _want(wanted["annotation"], rule.annotations, rule.origin, policy)
        _want(wanted["resource"], rule.resources, rule.origin, policy)
        for taint in rule.taints:
            if refusal := taint_refusal(policy, taint):
                outputs.rejected.append(Rejected("taint", str(taint), refusal[0], rule.origin, refusal[1]))
            else:
                taints[taint.key, taint.effect] = taint  # a Node takes one taint for each key and effect
    outputs.taints.extend(taints.values())

    judge = _remembering_judge(policy)

    def accept(kind: Kind, accepted: dict[str, str]) -> None:
        for key, (written, origin) in wanted[kind].items():
            value: str | None = written
            if written.startswith("@") and kind != "annotation":
                value = _dynamic_value(written, evaluation.features)
            refusal = (_unresolved(written), False) if value is None else judge(kind, key, value)
            if refusal:
                outputs.rejected.append(Rejected(kind, key, refusal[0], origin, refusal[1]))
            elif value is not None:
                accepted[key] = value

    accept("label", outputs.labels)
    for name in sorted(policy.resource_labels):
        key = full_name(name) if policy.auto_prefix else name
        if key in outputs.labels:
            origin = wanted["label"][key][1]
            try:
                parse_integer(outputs.labels[key])
            except ValueError as exc:
                outputs.rejected.append(Rejected("resource", key, f"the label's value {exc}", origin))
            else:
                wanted["resource"].setdefault(key, (outputs.labels.pop(key), origin))
    accept("annotation", outputs.annotations)
    accept("resource", outputs.resources)
    return outputs


def full_name(key: str) -> str:
    return key if "/" in key else f"{FEATURE_NAMESPACE}/{key}"


def _want(wanted: _Wanted, items: Mapping[str, str], origin: Origin | None, policy: Policy) -> None:
    for key, value in items.items():
        if "/" in key or not policy.auto_prefix:
            wanted[key] = value, origin
        elif (name := full_name(key)) not in items:  # the twin that spells out its prefix wins
            wanted[name] = value, origin


def split_reference(value: str) -> tuple[str, str] | None:
    """The feature and element of `@source.feature.element`."""
    parts = value[1:].split(".", 2)
    return (f"{parts[0]}.{parts[1]}", parts[2]) if value.startswith("@") and len(parts) == 3 else None


def _dynamic_value(value: str, features: Features) -> str | None:
    reference = split_reference(value)
    return features.attributes.get(reference[0], {}).get(reference[1]) if reference else None


def _unresolved(value: str) -> str:
    if reference := split_reference(value):
        return f"the node has no attribute {reference[1][:80]!r} in {reference[0][:80]!r}"
    return f"{value[:80]!r} is not of the form @source.feature.element"


Refusal = tuple[str, bool]
"""The reason, and whether it lies in the policy rather than in the item."""


@lru_cache(maxsize=4)
def _remembering_judge(policy: Policy) -> Callable[[Kind, str, str], Refusal | None]:
    # Nodes share nearly all of their labels.
    return lru_cache(maxsize=8192)(partial(refusal_of, policy))


def refusal_of(policy: Policy, kind: Kind, key: str, value: str) -> Refusal | None:
    """Judge a label, annotation or resource by its full name and resolved value."""
    if kind == "label":
        return _label_refusal(policy, key, value)
    problem = _key_problem(key) or (_annotation_problem if kind == "annotation" else _resource_problem)(
        key, value
    )
    if problem:
        return problem, False
    if kind == "annotation" and policy.disable_annotations:
        return "restrictions.disableAnnotations is set", True
    if kind == "resource" and policy.disable_resources:
        return "restrictions.disableExtendedResources is set", True
    return None


def taint_refusal(policy: Policy, taint: Taint) -> Refusal | None:
    if "/" not in taint.key:
        return f"a taint's key needs a prefix, such as {FEATURE_NAMESPACE}/", False
    if problem := _key_problem(taint.key) or label_problem(taint.key, taint.value):
        return problem, False
    if taint.effect not in TAINT_EFFECTS:
        return f"the effect must be one of {', '.join(TAINT_EFFECTS)}", False
    return None if policy.enable_taints else ("the master runs without --enable-taints", True)


def _within(namespace: str, domains: Iterable[str]) -> bool:
    return any(namespace == domain or namespace.endswith(f".{domain}") for domain in domains)


def _label_refusal(policy: Policy, key: str, value: str) -> Refusal | None:
    if problem := label_problem(key, value):
        return problem, False
    namespace, _, name = key.rpartition("/")
    ours = _within(namespace, (FEATURE_NAMESPACE, PROFILE_NAMESPACE))
    if namespace and not ours and namespace not in policy.extra_label_namespaces:
        if _within(namespace, ["kubernetes.io"]):
            return f"{namespace} belongs to Kubernetes; the master's --extra-label-ns can allow it", False
        for denied in policy.denied_label_namespaces:
            if namespace.endswith(denied[1:]) if denied.startswith("*") else namespace == denied:
                return f"--deny-label-ns covers {namespace}", True
    if policy.label_whitelist and not compile_regexp(policy.label_whitelist).search(name):
        return "it does not match the label whitelist", True
    return ("restrictions.disableLabels is set", True) if policy.disable_labels else None


def _key_problem(key: str) -> str | None:
    if problem := qualified_name_problem(key):
        return f"the name {problem}"
    namespace = key.rpartition("/")[0]
    if _within(namespace, ["kubernetes.io"]) and not _within(namespace, [FEATURE_NAMESPACE]):
        return f"{namespace} belongs to Kubernetes; use {FEATURE_NAMESPACE} or a domain of your own"
    return None


def _annotation_problem(_key: str, value: str) -> str | None:
    too_long = len(value.encode()) > MAX_ANNOTATION_BYTES
    return f"the value is longer than {MAX_ANNOTATION_BYTES} bytes" if too_long else None


def _resource_problem(key: str, value: str) -> str | None:
    if "/" not in key and (
        key in ("cpu", "memory", "pods", "ephemeral-storage") or key.startswith("hugepages-")
    ):
        return "the kubelet owns this resource"
    try:
        amount = parse_quantity(value)
    except ValueError as exc:
        return str(exc)
    # The API server would refuse the node's whole status for one such value.
    if amount < 0:
        return f"{value} is negative"
    if not isinstance(amount, int) and "/" in key and "kubernetes.io/" not in key:
        return f"{value} is not a whole number"
    return None
