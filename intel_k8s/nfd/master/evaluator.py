"""The cluster's rules, compiled once, and what they make of a node's reports."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

import msgspec

from intel_k8s.kube.kinds import Kind, Object
from intel_k8s.nfd.master import metrics
from intel_k8s.nfd.master.reports import Content, merged_features
from intel_k8s.nfd.rules.model import Rule, RuleSet
from intel_k8s.nfd.rules.outputs import Outputs, Policy, full_name, node_outputs
from intel_k8s.nfd.rules.reads import features_read

_REMEMBERED_RESULTS = 256  # a fleet has far fewer kinds of node than nodes
_TEMPLATE_KEY_START = re.compile(r"^[ \t]*(?:\{\{.*?\}\}[ \t]*)*?([A-Za-z0-9][\w./-]*)", re.MULTILINE)


@dataclass(frozen=True)
class RuleObject:
    """A NodeFeatureRule or a NodeFeatureGroup. Only a new generation of its spec is a change."""

    subject: Object  # enough of it for an Event
    rules: RuleSet = field(compare=False)

    @property
    def name(self) -> str:
        return str(self.subject["metadata"]["name"])


def read_rule_object(kind: Kind, compile_spec: Callable[[Object], RuleSet], raw: msgspec.Raw) -> RuleObject:
    found = msgspec.json.decode(raw)
    metadata = found["metadata"]
    identity = {key: metadata[key] for key in ("name", "namespace", "uid", "generation") if key in metadata}
    subject = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": identity}
    return RuleObject(subject, compile_spec(found))


class Evaluator:
    def __init__(self, objects: Iterable[RuleObject], policy: Policy) -> None:
        self.objects = {found.name: found for found in objects}
        rules = sum((self.objects[name].rules for name in sorted(self.objects)), RuleSet())
        broken = {error.origin for error in rules.errors}
        metrics.BROKEN_RULES.set(len(broken))
        self.frozen = _named_by([rule for rule in rules.rules if rule.origin in broken], policy)
        """What broken rules would give. A slip in an edit must not take that off every node."""
        self._read = features_read(rules)
        self._evaluate = lru_cache(_REMEMBERED_RESULTS)(partial(_evaluate, rules, policy))

    def outputs(self, contents: Sequence[Content]) -> Outputs:
        """Shared between the nodes that differ only in what no rule reads, so not to be changed."""
        read = self._read.union(*(content.references for content in contents))
        return self._evaluate(tuple(content.only(read) for content in contents))


def _evaluate(rules: RuleSet, policy: Policy, contents: tuple[Content, ...]) -> Outputs:
    with metrics.RULE_SECONDS.time():
        labels = {key: value for content in contents for key, value in content.read_labels().items()}
        return node_outputs(merged_features(contents), labels, rules, policy)


def _named_by(rules: Sequence[Rule], policy: Policy) -> Callable[[str], bool]:
    """Of a template's labels we know only how they start."""
    spell = full_name if policy.auto_prefix else str
    keys = {spell(key) for rule in rules for key in (*rule.labels, *rule.annotations, *rule.resources)}
    keys |= {f"{taint.key}:{taint.effect}" for rule in rules for taint in rule.taints}
    starts = tuple(
        spell(start) for rule in rules for start in _TEMPLATE_KEY_START.findall(rule.template_text)
    )
    return lambda key: key in keys or key.startswith(starts)
