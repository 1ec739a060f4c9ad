"""Compiled rules. Nothing here changes after compilation, so all nodes share one copy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from intel_k8s.gotemplate import Render
from intel_k8s.nfd.rules.expressions import Expression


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

    def terms(self) -> Iterator[Term]:
        yield from self.all_of
        for terms in self.any_of:
            yield from terms


@dataclass(frozen=True, slots=True)
class RuleSet:
    """Rules in the order in which they run. `first + second` runs one set after the other."""

    rules: tuple[Rule, ...] = ()
    errors: tuple[Problem, ...] = ()
    """What is broken whatever the node."""
    warnings: tuple[Problem, ...] = ()
    """What is ignored, or has no effect."""
    unstorable: tuple[Problem, ...] = ()
    """What runs from a file, but is outside the CRD's schema."""

    def __add__(self, later: "RuleSet") -> "RuleSet":
        return RuleSet(
            self.rules + later.rules,
            self.errors + later.errors,
            self.warnings + later.warnings,
            self.unstorable + later.unstorable,
        )
