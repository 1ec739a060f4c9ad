"""Turns matched rules into a Node's labels, annotations, resources and taints.

Keys get their prefix, `@` values are resolved, and each item that is invalid or that the master's settings
forbid is left out on its own.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import MappingProxyType
from typing import Literal, NamedTuple

from intel_k8s.base.names import label_problem, qualified_name_problem
from intel_k8s.base.quantity import parse_amount
from intel_k8s.base.regexps import compile_regexp
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.engine import Match, evaluate
from intel_k8s.nfd.rules.expressions import parse_integer
from intel_k8s.nfd.rules.model import Origin, Problem, Rule, RuleSet, Taint, is_shipped, split_reference

FEATURE_NAMESPACE = "feature.node.kubernetes.io"
PROFILE_NAMESPACE = "profile.node.kubernetes.io"
MAX_ANNOTATION_BYTES = 1024
TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")

Kind = Literal["label", "annotation", "resource", "taint"]
Key = tuple[Kind, str]
"""Identifies one label, annotation, resource or taint of a Node. A taint's name is `key:effect`."""


@dataclass(frozen=True, slots=True)
class Policy:
    """The master's settings that bear on outputs, with its defaults."""

    extra_label_namespaces: frozenset[str] = frozenset()
    denied_label_namespaces: frozenset[str] = frozenset()
    label_whitelist: str = ""
    """A regexp that `regexps.compile_regexp` accepts."""
    auto_prefix: bool = True
    require_prefix: bool = False
    """Without `auto_prefix`, whether a key that has no prefix is left out rather than published."""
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
    """The item is valid, and the master's settings leave it out."""
    reference: str = ""
    """The `@` value that the node has no attribute for."""

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}" if self.origin else self.message

    @property
    def message(self) -> str:
        return f"{self.kind} {self.key[:330]!r} is left out: {self.reason}"


class Given(NamedTuple):
    """What one rule gave one node. It stands in for the rule while that is broken."""

    items: Mapping[Key, str]
    proven: frozenset[str] = frozenset()
    """What is known not to be a typo: `@` values that resolved, and invalid names that replaced nothing."""
    matched: Mapping[str, str] = MappingProxyType({})
    """What it put into `rule.matched` for other rules to read."""


@dataclass(frozen=True, slots=True)
class Outputs:
    labels: dict[str, str] = field(default_factory=dict)
    annotations: dict[str, str] = field(default_factory=dict)
    taints: list[Taint] = field(default_factory=list)
    resources: dict[str, str] = field(default_factory=dict)
    vars: dict[str, str] = field(default_factory=dict)
    errors: list[Problem] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    given: dict[Origin, Given] = field(default_factory=dict)
    matched: set[Origin] = field(default_factory=set)
    failed: set[Origin] = field(default_factory=set)

    def of_kind(self, kind: Kind) -> dict[str, str]:
        if kind == "taint":
            return {taint.slot: taint.value for taint in self.taints}
        return {"label": self.labels, "annotation": self.annotations, "resource": self.resources}[kind]


def node_outputs(
    features: Features,
    labels: Mapping[str, str],
    rules: RuleSet,
    policy: Policy,
    last: Mapping[Origin, Given] = MappingProxyType({}),
) -> Outputs:
    """Work out what a node gets. `features` and `labels` are those of its NodeFeatures, merged.

    Where a rule fails, or gives something invalid, what it gave `last` takes its place.
    """
    evaluation = evaluate(rules, features, {origin: given.matched for origin, given in last.items()})
    outputs = Outputs(vars=evaluation.vars, errors=evaluation.errors)
    read = rules.back_references_read
    resolve = partial(_resolve_and_filter, policy, evaluation.features)
    wanted, rejected = resolve(_keyed("label", labels, policy), None)
    outputs.rejected.extend(rejected)
    from_features = frozenset(wanted)
    for result in evaluation.results:
        origin = result.rule.origin if isinstance(result, Match) else result
        kept = last.get(origin, Given({}))
        items: dict[Key, str] = {}
        if isinstance(result, Match):
            outputs.matched.add(origin)
            written = _written(result, policy)
            items, rejected = resolve(written, origin)
            outputs.rejected.extend(rejected)
            lost = {
                key: value for key, value in lost_to_invalid_items(kept, rejected).items() if key not in items
            }
            names = {**result.labels, **result.vars}
            matched = {name: value for name, value in names.items() if read is None or name in read}
            kept = Given(lost, _proven(kept, written, rejected, lost), matched)
        else:
            outputs.failed.add(origin)
        items |= resolve(kept.items, origin)[0]  # the policy may have changed since
        if is_shipped(origin.source):  # the user's rules in a worker's config win over ours too
            items = {key: value for key, value in items.items() if key not in from_features}
        wanted |= items
        if items or kept.matched:
            namesake = outputs.given.get(origin, Given({}))  # two rules may have one name
            outputs.given[origin] = Given(
                {**namesake.items, **items},
                namesake.proven | kept.proven,
                {**namesake.matched, **kept.matched},
            )
    _fill(outputs, wanted, policy)
    return outputs


def lost_to_invalid_items(before: Given, rejected: Iterable[Rejected]) -> dict[Key, str]:
    """Return what a rule gave before, and may now lack only because of its invalid items."""
    keys: set[Key] = set()
    kinds: set[Kind] = set()
    for item in rejected:
        if item.by_policy or (item.reference or item.key) in before.proven:
            continue
        if (item.kind, item.key) in before.items or item.reference:
            keys.add((item.kind, item.key))
        else:  # the typo may be in the name
            kinds.add(item.kind)
    return {key: value for key, value in before.items.items() if key in keys or key[0] in kinds}


def _proven(
    before: Given, written: Mapping[Key, str], rejected: list[Rejected], lost: Mapping[Key, str]
) -> frozenset[str]:
    references = {value for value in written.values() if value.startswith("@")}
    invalid = {item.key for item in rejected if not (item.by_policy or item.reference)}
    resolved = references - {item.reference for item in rejected}
    return frozenset(resolved | (invalid & before.proven if lost else invalid))


def _written(match: Match, policy: Policy) -> dict[Key, str]:
    return (
        {("taint", taint.slot): taint.value for taint in match.rule.taints}
        | _keyed("label", match.labels, policy)
        | _keyed("annotation", match.rule.annotations, policy)
        | _keyed("resource", match.rule.resources, policy)
    )


def _keyed(kind: Kind, items: Mapping[str, str], policy: Policy) -> dict[Key, str]:
    return {(kind, key): value for key, value in (prefixed(items) if policy.auto_prefix else items).items()}


def _resolve_and_filter(
    policy: Policy, features: Features, written: Mapping[Key, str], origin: Origin | None
) -> tuple[dict[Key, str], list[Rejected]]:
    """Resolve `@` values, and separate the accepted items from the rejected ones."""
    items: dict[Key, str] = {}
    rejected, check = [], _cached_check(policy)
    for (kind, key), text in written.items():
        is_reference = text.startswith("@") and kind in ("label", "resource")
        value = _dynamic_value(text, features) if is_reference else text
        if value is None:
            rejected.append(Rejected(kind, key, _unresolved(text), origin, reference=text))
        elif kind == "taint" and (rejection := taint_refusal(policy, taint := Taint.of(key, value))):
            rejected.append(Rejected(kind, str(taint), rejection.reason, origin, rejection.by_policy))
        elif kind != "taint" and (rejection := check(kind, key, value)):
            rejected.append(Rejected(kind, key, rejection.reason, origin, rejection.by_policy))
        else:
            items[kind, key] = value
    return items, rejected


def _fill(outputs: Outputs, items: Mapping[Key, str], policy: Policy) -> None:
    for (kind, key), value in items.items():
        if kind == "taint":
            outputs.taints.append(Taint.of(key, value))
        else:
            outputs.of_kind(kind)[key] = value
    for name in sorted(policy.resource_labels):
        key = full_name(name) if policy.auto_prefix or policy.require_prefix else name
        if key not in outputs.labels:
            continue
        origin = giver(outputs, ("label", key))
        try:
            parse_integer(outputs.labels[key])
        except ValueError as exc:
            outputs.rejected.append(Rejected("resource", key, f"the label's value {exc}", origin))
            continue
        value = outputs.labels.pop(key)
        if rejection := refusal_of(policy, "resource", key, value):
            outputs.rejected.append(Rejected("resource", key, rejection.reason, origin, rejection.by_policy))
        else:
            outputs.resources.setdefault(key, value)


def stated(rule: Rule) -> dict[Kind, Mapping[str, str]]:
    """Return the labels, annotations and resources that a rule spells out, without its template's."""
    return {"label": rule.labels, "annotation": rule.annotations, "resource": rule.resources}


def giver(outputs: Outputs, key: Key) -> Origin | None:
    """Return the rule that gave a key its value, or None for a label that came with the features."""
    return next((origin for origin, given in reversed(outputs.given.items()) if key in given.items), None)


def full_name(key: str) -> str:
    return key if "/" in key else f"{FEATURE_NAMESPACE}/{key}"


def is_nfds(key: str) -> bool:
    """Whether a key lies in one of NFD's own namespaces, or below one."""
    return _within(key.rpartition("/")[0], (FEATURE_NAMESPACE, PROFILE_NAMESPACE))


def prefixed(items: Mapping[str, str]) -> dict[str, str]:
    """Give each key its full name. Of two that then are the same, the one that spells it out wins."""
    return {
        full_name(key): value for key, value in items.items() if "/" in key or full_name(key) not in items
    }


def _dynamic_value(value: str, features: Features) -> str | None:
    reference = split_reference(value)
    return features.attributes.get(reference[0], {}).get(reference[1]) if reference else None


def _unresolved(value: str) -> str:
    if reference := split_reference(value):
        return f"the node has no attribute {reference[1][:80]!r} in {reference[0][:80]!r}"
    return f"{value[:80]!r} is not of the form @source.feature.element"


class Rejection(NamedTuple):
    reason: str
    by_policy: bool = False  # the item is valid, and the master's settings leave it out


@lru_cache(maxsize=4)
def _cached_check(policy: Policy) -> Callable[[Kind, str, str], Rejection | None]:
    # Nodes share nearly all of their labels. Long items are few, and would make the cache large.
    check = partial(refusal_of, policy)
    cached = lru_cache(maxsize=8192)(check)
    return lambda kind, key, value: (cached if len(key) + len(value) < 200 else check)(kind, key, value)


def refusal_of(policy: Policy, kind: Kind, key: str, value: str) -> Rejection | None:
    """Say why a label, annotation or resource is left out, if it is."""
    if policy.require_prefix and "/" not in key:
        return Rejection(
            f"it has no prefix, and autoDefaultNs is false; write {full_name(key)[:330]}", by_policy=True
        )
    if kind == "label":
        return _label_rejection(policy, key, value)
    problem = _key_problem(key) or (_annotation_problem if kind == "annotation" else _resource_problem)(
        key, value
    )
    if problem:
        return Rejection(problem)
    if kind == "annotation" and policy.disable_annotations:
        return Rejection("restrictions.disableAnnotations is set", by_policy=True)
    if kind == "resource" and policy.disable_resources:
        return Rejection("restrictions.disableExtendedResources is set", by_policy=True)
    return None


def taint_refusal(policy: Policy, taint: Taint) -> Rejection | None:
    if "/" not in taint.key:
        return Rejection(f"a taint's key needs a prefix, such as {FEATURE_NAMESPACE}/")
    if problem := _key_problem(taint.key) or label_problem(taint.key, taint.value):
        return Rejection(problem)
    if taint.effect not in TAINT_EFFECTS:
        return Rejection(f"the effect must be one of {', '.join(TAINT_EFFECTS)}")
    if not policy.enable_taints:
        return Rejection("the master runs without --enable-taints", by_policy=True)
    return None


def _within(namespace: str, domains: Iterable[str]) -> bool:
    return any(namespace == domain or namespace.endswith(f".{domain}") for domain in domains)


def _label_rejection(policy: Policy, key: str, value: str) -> Rejection | None:
    if problem := label_problem(key, value):
        return Rejection(problem)
    namespace, _, name = key.rpartition("/")
    if namespace and not is_nfds(key) and namespace not in policy.extra_label_namespaces:
        if _within(namespace, ["kubernetes.io"]):
            return Rejection(f"{namespace} belongs to Kubernetes; the master's --extra-label-ns can allow it")
        for denied in policy.denied_label_namespaces:
            if namespace.endswith(denied[1:]) if denied.startswith("*") else namespace == denied:
                return Rejection(f"--deny-label-ns covers {namespace}", by_policy=True)
    if policy.label_whitelist and not compile_regexp(policy.label_whitelist).search(name):
        return Rejection("it does not match the label whitelist", by_policy=True)
    return Rejection("restrictions.disableLabels is set", by_policy=True) if policy.disable_labels else None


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
        amount = parse_amount(value)
    except ValueError as exc:
        return str(exc)
    # The API server would refuse the node's whole status for one such value.
    if not isinstance(amount, int) and "/" in key and "kubernetes.io/" not in key:
        return f"{value} is not a whole number"
    return None
