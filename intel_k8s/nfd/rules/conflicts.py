"""Finds two rules that give one key different values.

Only rules of different objects count. Within one object the order is the author's own, and a general rule
that is followed by an exception is usual.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from intel_k8s.nfd.rules.expressions import Expression
from intel_k8s.nfd.rules.model import Origin, Rule, Term
from intel_k8s.nfd.rules.outputs import Key, Outputs, prefixed, stated

# These keep the work in proportion to the rules' size. What lies beyond them is not compared.
_MOST_EARLIER_RULES, _MOST_ALTERNATIVES, _MOST_VALUES = 20, 5, 100


class Conflict(NamedTuple):
    key: Key
    winner: Origin
    value: str
    loser: Origin
    lost_value: str

    @property
    def message(self) -> str:
        """What to say after the winner's name."""
        kind, name = self.key
        return (
            f"its {kind} {name[:330]!r} is {self.value[:80]!r}, "
            f"which overrides {self.lost_value[:80]!r} from {self.loser}"
        )


def conflicts_on_node(outputs: Outputs) -> Iterator[Conflict]:
    """Yield the conflicts among the rules that matched one node."""
    last: dict[Key, tuple[Origin, str]] = {}
    for origin, given in outputs.given.items():
        for key, value in given.items.items():
            other, other_value = last.get(key, (origin, value))
            if other.source != origin.source and other_value != value:
                yield Conflict(key, origin, value, other, other_value)
            last[key] = origin, value


def possible_conflicts(rules: Iterable[Rule]) -> Iterator[Conflict]:
    """Yield the conflicts that show without a node: in fixed values, of rules that can match together."""
    earlier: dict[Key, deque[tuple[Rule, str]]] = defaultdict(lambda: deque(maxlen=_MOST_EARLIER_RULES))
    for rule in rules:
        for key, value in _fixed_values(rule).items():
            for other, other_value in reversed(earlier[key]):
                apart = other.origin.source != rule.origin.source
                if apart and other_value != value and _can_both_match(rule, other):
                    yield Conflict(key, rule.origin, value, other.origin, other_value)
                    break
            earlier[key].append((rule, value))


def _fixed_values(rule: Rule) -> Mapping[Key, str]:
    return {
        (kind, key): value
        for kind, items in stated(rule).items()
        for key, value in prefixed(items).items()
        if not value.startswith("@")
    }


def _can_both_match(first: Rule, second: Rule) -> bool:
    """Whether one machine or device can meet both. Rules for two different models of card cannot."""
    return any(
        all(_can_both_hold(one[element], other[element]) for element in one.keys() & other.keys())
        for one, other in product(_alternatives(first), _alternatives(second))
    )


def _alternatives(rule: Rule) -> list[dict[tuple[str, str], Expression]]:
    """List the ways in which a rule can match, each as its tests by feature and element."""
    choices: tuple[tuple[Term, ...], ...] = rule.any_of[:_MOST_ALTERNATIVES] or ((),)
    return [
        {
            (term.feature, name): test
            for term in (*rule.all_of, *terms)
            for name, test in term.expressions or ()
        }
        for terms in choices
    ]


def _can_both_hold(first: Expression, second: Expression) -> bool:
    """Look for a value that passes both tests, among those that they name and their neighbours."""
    named = [*first.values[:_MOST_VALUES], *second.values[:_MOST_VALUES]]
    numbers = (int(each) for each in named if each.isdecimal() and len(each) < 19)
    neighbours = [str(number + step) for number in numbers for step in (-1, 1)]
    candidates = (None, "true", "false", *named, *neighbours)
    return first == second or any(_passes(first, each) and _passes(second, each) for each in candidates)


def _passes(test: Expression, value: str | None) -> bool:
    try:
        return test.holds(value)
    except ValueError:  # such as a word where the test compares numbers
        return False
