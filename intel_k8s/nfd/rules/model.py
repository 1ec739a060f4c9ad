"""Compiled rules. Nothing here changes after compilation, so all nodes share one copy."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from intel_k8s.nfd.rules.expressions import Expression

Render = Callable[[dict[str, Any], Callable[[int], None]], str]
"""A template: it takes its data, and a function to charge its steps to."""

BACK_REFERENCES = "rule.matched"
RUNS_FIRST = "0-"  # starts our rules' names beside another NFD, whose master runs rules in the order of names
_SHIPPED = re.compile(f"({RUNS_FIRST})?intel-k8s-(devices|[a-z]+-models)")


def is_shipped(name: str) -> bool:
    """Whether this names one of the NodeFeatureRules that we install. Their values yield to all others."""
    return _SHIPPED.fullmatch(name) is not None


def run_order(name: str) -> tuple[bool, str]:
    """The key by which NodeFeatureRules are sorted. The later value wins, so ours run first."""
    return not is_shipped(name), name


def split_reference(value: str) -> tuple[str, str] | None:
    """The feature and element of `@source.feature.element`."""
    parts = value[1:].split(".", 2)
    return (f"{parts[0]}.{parts[1]}", parts[2]) if value.startswith("@") and len(parts) == 3 else None


@dataclass(frozen=True, slots=True)
class Origin:
    source: str
    """The name of the object that holds the rule or, for a worker rule, of its file."""
    rule: str = ""
    line: int | None = None
    file: str = ""

    def __str__(self) -> str:
        return f"rule {self.rule!r} of {self.source}" if self.rule else self.source


@dataclass(frozen=True, slots=True)
class Problem:
    origin: Origin
    message: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}"


@dataclass(frozen=True, slots=True)
class Taint:
    key: str
    value: str
    effect: str

    @classmethod
    def of(cls, slot: str, value: str) -> "Taint":
        key, _, effect = slot.rpartition(":")
        return cls(key, value, effect)

    @property
    def slot(self) -> str:
        """The taint's `key:effect`, of which a Node can have only one."""
        return f"{self.key}:{self.effect}"

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}" if self.value else f"{self.key}:{self.effect}"

    def to_json(self) -> dict[str, str]:
        return {"key": self.key, **({"value": self.value} if self.value else {}), "effect": self.effect}


@dataclass(frozen=True, slots=True)
class Term:
    path: str
    """Where it stands in its rule, such as `matchAny[1].matchFeatures[0]`."""
    feature: str
    spelling: str
    """`feature` before it was lower-cased. Templates may use either."""
    expressions: tuple[tuple[str, Expression], ...] | None
    """By element, sorted. None, unlike an empty set, asks nothing of instances."""
    name: Expression | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    origin: Origin
    all_of: tuple[Term, ...] = ()
    any_of: tuple[tuple[Term, ...], ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    vars: Mapping[str, str] = field(default_factory=dict)
    annotations: Mapping[str, str] = field(default_factory=dict)
    resources: Mapping[str, str] = field(default_factory=dict)
    taints: tuple[Taint, ...] = ()
    labels_template: Render | None = None
    vars_template: Render | None = None
    template_text: str = ""
    """Both templates as written, for checks."""
    template_references: frozenset[str] = frozenset()
    """The features that `labelsTemplate` names in `@` values."""
    fault: str | None = None
    """Why the rule cannot run at all."""
    compile_steps: int = 0

    def output_count(self) -> int:
        return sum(map(len, (self.labels, self.vars, self.annotations, self.resources, self.taints)))

    def terms(self) -> Iterator[Term]:
        yield from self.all_of
        for terms in self.any_of:
            yield from terms

    def references(self) -> Iterator[tuple[str, str]]:
        """The feature and element of each `@` value outside the templates."""
        return filter(None, map(split_reference, [*self.labels.values(), *self.resources.values()]))


@dataclass(frozen=True)
class RuleSet:
    """Rules in the order in which they run. `first + second` runs one set after the other."""

    rules: tuple[Rule, ...] = ()
    errors: tuple[Problem, ...] = ()
    """What is broken whatever the node."""
    warnings: tuple[Problem, ...] = ()
    """What is ignored, or has no effect."""
    unstorable: tuple[Problem, ...] = ()
    """What runs from a file, but is outside the CRD's schema."""

    @cached_property
    def features_read(self) -> frozenset[str]:
        """The features that terms name or `@` values refer to. A master need not decode the rest."""
        features: set[str] = set()
        for rule in self.rules:
            features |= {feature for feature, _ in rule.references()}
            features |= {term.feature for term in rule.terms()} | rule.template_references
        return frozenset(features)

    @cached_property
    def back_references_read(self) -> frozenset[str] | None:
        """The names in `rule.matched` that some rule reads, or None if one may read any."""
        names: set[str] = set()
        for rule in self.rules:
            terms = [term for term in rule.terms() if term.feature == BACK_REFERENCES]
            if BACK_REFERENCES in rule.template_references or any(term.name for term in terms):
                return None
            names.update(name for term in terms for name, _ in term.expressions or ())
            names.update(name for feature, name in rule.references() if feature == BACK_REFERENCES)
        return frozenset(names)

    def stopping(self, source: str, reason: str) -> "RuleSet":
        """Return the same rules, with those of one object marked as broken for this reason."""
        first = next(rule.origin for rule in self.rules if rule.origin.source == source)
        return replace(
            self,
            rules=tuple(
                Rule(rule.origin, fault=reason) if rule.origin.source == source else rule
                for rule in self.rules
            ),
            errors=(*self.errors, Problem(replace(first, rule=""), reason)),
        )

    def __add__(self, later: "RuleSet") -> "RuleSet":
        return RuleSet(
            self.rules + later.rules,
            self.errors + later.errors,
            self.warnings + later.warnings,
            self.unstorable + later.unstorable,
        )
