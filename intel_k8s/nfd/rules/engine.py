"""Runs compiled rules against one node's features, which it never changes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.budget import STEPS_PER_OUTPUT, TESTS_PER_STEP, Budget, OverBudget, node_budget
from intel_k8s.nfd.rules.expressions import Expression, KnownFault
from intel_k8s.nfd.rules.model import BACK_REFERENCES, Origin, Problem, Render, Rule, RuleSet, Term

_REGEXP_OPERATIONS_PER_STEP = 4096  # few searches come near the worst case

Element = dict[str, str]
StandIns = Mapping[Origin, Mapping[str, str]]
"""For each rule, what to put into `rule.matched` if it fails."""
_NO_STAND_INS: StandIns = MappingProxyType({})


class Match(NamedTuple):
    """A rule that matched, with what its templates added. The other outputs are on the rule."""

    rule: Rule
    labels: Mapping[str, str]
    vars: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Names and values are as the rules wrote them; `outputs.node_outputs` makes them fit for a Node."""

    results: list[Match | Origin]
    """The rules that matched, and the origins of those that failed, in order."""
    errors: list[Problem]
    """The rule set's own errors, then those that only this node's values brought out."""
    features: Features
    """The input, with `rule.matched` as the last rule left it."""

    @property
    def matches(self) -> list[Match]:
        return [result for result in self.results if isinstance(result, Match)]

    @property
    def labels(self) -> dict[str, str]:
        return {key: value for match in self.matches for key, value in match.labels.items()}

    @property
    def vars(self) -> dict[str, str]:
        return {key: value for match in self.matches for key, value in match.vars.items()}


def evaluate(rules: RuleSet, features: Features, stand_ins: StandIns = _NO_STAND_INS) -> Evaluation:
    """Run all rules. If an object goes over its budget all of its rules fail, so no node gets half."""
    view = scratch_view(features)
    results: list[Match | Origin] = []
    errors = list(rules.errors)
    over_budget: dict[str, str] = {}
    for rule, result in run(rules, view, stand_ins):
        if result is not None:
            results.append(result if isinstance(result, Match) else rule.origin)
        if isinstance(result, OverBudget):
            over_budget[rule.origin.source] = str(result)
        elif isinstance(result, ValueError) and not isinstance(result, KnownFault):
            errors.append(Problem(rule.origin, str(result)))
    for source, reason in over_budget.items():
        rules = rules.stopping(source, reason)
    return evaluate(rules, features, stand_ins) if over_budget else Evaluation(results, errors, view)


def scratch_view(features: Features) -> Features:
    """Return the features with a copy of `rule.matched`, which `run` writes to."""
    attributes = dict(features.attributes)
    if BACK_REFERENCES in attributes:
        attributes[BACK_REFERENCES] = dict(attributes[BACK_REFERENCES])
    return Features(features.flags, attributes, features.instances)


def run(
    rules: RuleSet, view: Features, stand_ins: StandIns = _NO_STAND_INS
) -> Iterator[tuple[Rule, Match | ValueError | None]]:
    """Yield each rule with its result. Until the next is asked for, `view` is as that rule saw it."""
    budgets: dict[str, Budget] = defaultdict(node_budget)
    for rule in rules.rules:
        try:
            match = _run_rule(rule, view, budgets[rule.origin.source])
        except ValueError as exc:
            yield rule, exc
            if stand_in := stand_ins.get(rule.origin):
                view.attributes.setdefault(BACK_REFERENCES, {}).update(stand_in)
            continue
        yield rule, match
        matched = view.attributes.setdefault(BACK_REFERENCES, {})
        if match:
            matched.update(match.labels)
            matched.update(match.vars)


def _run_rule(rule: Rule, features: Features, budget: Budget) -> Match | None:
    if rule.fault:
        raise KnownFault(rule.fault)
    budget.spend(1)
    templated = bool(rule.labels_template or rule.vars_template)
    runs = []
    for terms in rule.any_of:
        if (found := _match_terms(terms, features, budget)) is not None:
            runs.append(found)
            if not templated:
                break
    if rule.any_of and not runs:
        return None
    if rule.all_of:
        if (found := _match_terms(rule.all_of, features, budget)) is None:
            return None
        runs.append(found)
    budget.spend(STEPS_PER_OUTPUT * rule.output_count())
    if not templated:
        return Match(rule, rule.labels, rule.vars)
    data = [_template_data(found) for found in runs]
    labels = _expand("labelsTemplate", rule.labels_template, data, budget)
    variables = _expand("varsTemplate", rule.vars_template, data, budget)
    return Match(rule, {**labels, **rule.labels}, {**variables, **rule.vars})


def _match_terms(
    terms: tuple[Term, ...], features: Features, budget: Budget
) -> list[tuple[Term, list[Element]]] | None:
    found = []
    for term in terms:
        budget.spend(_term_steps(term, features))
        elements = match_term(term, features)
        if elements is None:
            return None
        found.append((term, elements))
    return found


def _term_steps(term: Term, features: Features) -> int:
    """What matching a term costs if no test lets it stop early."""
    attributes = features.attributes.get(term.feature, {})
    instances = features.instances.get(term.feature, ())
    steps = 1
    for element, expression in term.expressions or ():
        steps += 1 + len(instances) // TESTS_PER_STEP
        if expression.program_size:
            steps += _search_steps(expression, [each.get(element, "") for each in (attributes, *instances)])
    if term.name:
        for names in (features.flags.get(term.feature, ()), attributes, *instances):
            steps += 1 + len(names) // TESTS_PER_STEP
            if term.name.program_size:
                steps += _search_steps(term.name, names)
    return steps


def _search_steps(expression: Expression, texts: Collection[str]) -> int:
    operations = expression.program_size * sum(map(len, texts))
    return len(expression.values) * len(texts) // TESTS_PER_STEP + operations // _REGEXP_OPERATIONS_PER_STEP


def match_term(term: Term, features: Features) -> list[Element] | None:
    """The elements that matched, which may be none; or None when the term fails. Raises ValueError."""
    flags = features.flags.get(term.feature)
    attributes = features.attributes.get(term.feature)
    instances = features.instances.get(term.feature)
    if flags is None and attributes is None and instances is None:
        return None
    element = ""
    try:
        found: list[Element] | None = []
        if term.expressions is not None:
            found = None
            if flags is not None or attributes is not None:
                found = []
                for element, expression in term.expressions:
                    if not (named := match_element(element, expression, flags, attributes)):
                        found = None
                        break
                    found += named
            if instances:
                left = instances
                for element, expression in term.expressions:
                    left = filter_instances(element, expression, left)
                if left:
                    found = found + left if found else left
        if found is None or term.name is None:
            return found
        element = "names"
        named = _match_names(term.name, flags, attributes, instances)
        return found + named if named else None
    except KnownFault:
        raise
    except ValueError as exc:
        raise ValueError(f"{term.path}: {term.feature} {element}: {exc}") from None


def match_element(
    name: str, expression: Expression, flags: frozenset[str] | None, attributes: Element | None
) -> list[Element]:
    """Test one element, and return an entry for each kind of feature in which it passes."""
    found = []
    absence = expression.op == "DoesNotExist"
    if flags is not None:
        # A flag has no value, so only its presence can be asked for.
        if expression.op in ("Exists", "DoesNotExist", "") and (
            expression.holds("" if name in flags else None) or not expression.op
        ):
            found.append({"Name": name})
        elif absence:
            return []
    if attributes is not None:
        value = attributes.get(name)
        if expression.holds(value) or not expression.op:
            found.append({"Name": name, "Value": value or ""})
        elif absence:
            return []
    return found


def filter_instances(name: str, expression: Expression, instances: list[Element]) -> list[Element]:
    if (allowed := expression.allowed) is not None:
        return [instance for instance in instances if instance.get(name) in allowed]
    if not expression.op:
        return instances
    return [instance for instance in instances if expression.holds(instance.get(name))]


def _match_names(
    expression: Expression,
    flags: frozenset[str] | None,
    attributes: Element | None,
    instances: list[Element] | None,
) -> list[Element]:
    test = expression.test
    found = [{"Name": name} for name in sorted(filter(test, flags or ()))]
    if attributes:
        found += [{"Name": name, "Value": attributes[name]} for name in sorted(filter(test, attributes))]
    return found + [instance for instance in instances or () if any(map(test, instance))]


def _template_data(found: list[tuple[Term, list[Element]]]) -> dict[str, Any]:
    by_feature: dict[str, list[Element]] = {}
    for term, elements in found:
        by_feature.setdefault(term.feature, []).extend(elements)
    data: dict[str, Any] = {}
    for term, _ in found:
        for spelling in (term.feature, term.spelling):
            source, _dot, name = spelling.partition(".")
            data.setdefault(source, {})[name] = by_feature[term.feature]
    return data


def _expand(field: str, render: Render | None, runs: list[dict[str, Any]], budget: Budget) -> dict[str, str]:
    pairs: dict[str, str] = {}
    if render is None:
        return pairs
    try:
        for data in runs:
            for line in filter(None, map(str.strip, render(data, budget.spend).split("\n"))):
                key, equals, value = line.partition("=")
                budget.spend(1 if key in pairs else STEPS_PER_OUTPUT)
                if not equals:
                    raise ValueError(f"the output line {line[:80]!r} is not key=value")
                pairs[key] = value
    except (KnownFault, OverBudget):
        raise
    except ValueError as exc:
        raise ValueError(f"{field}: {exc}") from None
    return pairs
