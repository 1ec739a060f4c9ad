"""Works out what the cluster's rules give a node, with what they last gave in place of the broken ones.

Everything here may take long, so the master calls it in the background.
"""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache

from intel_k8s.nfd.master import history, metrics
from intel_k8s.nfd.master.history import UNKNOWN, History
from intel_k8s.nfd.master.reports import Content, merged_features
from intel_k8s.nfd.master.rules import RuleObject
from intel_k8s.nfd.rules.budget import OVER_NODE_BUDGET
from intel_k8s.nfd.rules.model import Origin, Rule, RuleSet, run_order
from intel_k8s.nfd.rules.outputs import (
    Given,
    Key,
    Outputs,
    Policy,
    lost_to_invalid_items,
    node_outputs,
    prefixed,
)

_CACHE_BYTES = 16 * 1024 * 1024  # a fleet has far fewer kinds of node than nodes
_BYTES_PER_ITEM = 250  # what Python adds to an item's text
_CHANCES = 3  # budget overruns after which an object that has never finished is stopped


@dataclass
class _Entry:
    outputs: Outputs
    size: int
    _records: dict[bool, str] = field(default_factory=dict)

    def record(self, has_worker: bool) -> str:
        if has_worker not in self._records:
            self._records[has_worker] = sys.intern(history.encode(History(self.outputs.given, has_worker)))
        return self._records[has_worker]


class Result(NamedTuple):
    outputs: Outputs  # shared between nodes, so not to be changed
    record: str  # the node's new history
    awaited: Collection[str] = ()  # the missing objects whose outputs it keeps


class Evaluator:
    """Runs one state of the rules, once for each distinct set of features. `previous` ran the last state."""

    def __init__(
        self, objects: Iterable[RuleObject], policy: Policy, previous: "Evaluator | None" = None
    ) -> None:
        self.objects = {found.name: found for found in objects}
        self.rules = sum(
            (self.objects[name].rules for name in sorted(self.objects, key=run_order)), RuleSet()
        )
        self._policy = policy
        self._origins = {rule.origin for rule in self.rules.rules}
        self._cache: LRUCache[object, _Entry] = LRUCache(_CACHE_BYTES, lambda entry: entry.size)
        self._new = set(self._origins)  # the rules that the latest edit of their object brought
        self._finished: set[str] = set()
        self._overruns: Counter[str] = Counter()
        self.running = self.rules  # the same, but for objects that are stopped for their cost
        if previous:
            same = {name for name, found in self.objects.items() if previous.objects.get(name) == found}
            self._new -= previous._origins - {each for each in previous._new if each.source in same}
            self._finished = previous._finished & same
            self._note_overruns(name for name in previous._overruns.elements() if name in same)

    def outputs(self, contents: Sequence[Content]) -> Outputs:
        """What the rules give a node that has no history."""
        return self._evaluate(contents, {}).outputs

    def result(
        self,
        contents: Sequence[Content],
        record: str,
        owned: Callable[[], Mapping[Key, str]],
        is_gone: Callable[[str], bool],
        has_worker: bool,
    ) -> Result:
        """Return what the rules give a node with this history. With none, any `owned` key may be a rule's."""
        entry = self._evaluate(contents, {})
        if record == entry.record(has_worker):
            return Result(entry.outputs, entry.record(has_worker))
        before = history.decode(record) or History({UNKNOWN: Given(owned())})
        last = self._without_deleted(before.given, entry.outputs, is_gone)
        troubled = _troubled(entry.outputs)
        if any(origin in troubled or origin not in self._origins for origin in last):
            entry = self._evaluate(contents, last)
        awaited = {origin.source for origin in last if origin != UNKNOWN} - self.objects.keys()
        return Result(entry.outputs, entry.record(has_worker), awaited)

    def _without_deleted(
        self, given: Mapping[Origin, Given], outputs: Outputs, is_gone: Callable[[str], bool]
    ) -> dict[Origin, Given]:
        """Return a node's history without the rules that were deleted on purpose."""
        last: dict[Origin, Given] = {}
        unreadable = {error.origin.source for error in self.rules.errors if not error.origin.rule}
        # One edit may both rename a rule and break it.
        renamed = sorted((_troubled(outputs) & self._new) - given.keys(), key=lambda origin: origin.rule)
        successors = {origin.source: origin for origin in renamed}
        for origin, items in given.items():
            if origin == UNKNOWN:
                if unexplained := _unexplained(items, outputs, bool(outputs.failed or unreadable)):
                    last[origin] = Given(unexplained)
            elif origin in self._origins or origin.source in unreadable:
                last[origin] = items
            elif origin.source not in self.objects:
                if not is_gone(origin.source):
                    last[origin] = items
            elif successor := successors.get(origin.source):
                other = last.get(successor, Given({}))
                last[successor] = Given(
                    {**other.items, **items.items}, matched={**other.matched, **items.matched}
                )
        return last

    def _evaluate(self, contents: Sequence[Content], last: Mapping[Origin, Given]) -> _Entry:
        read = self.rules.features_read.union(*(content.references for content in contents))
        contents = tuple(content.only(read) for content in contents)
        record = history.encode(History(last)) if last else ""
        if entry := self._cache.get((contents, record)):
            return entry
        rules = self.running
        if absent := [Rule(origin, fault="it is missing") for origin in last if origin not in self._origins]:
            in_order = sorted([*absent, *rules.rules], key=lambda rule: run_order(rule.origin.source))
            rules = RuleSet(tuple(in_order), rules.errors)
        with metrics.RULE_SECONDS.time():
            labels: dict[str, str] = {}
            for content in contents:  # with their prefixes, so that the later wins however each is spelt
                labels |= (
                    prefixed(content.read_labels()) if self._policy.auto_prefix else content.read_labels()
                )
            outputs = node_outputs(merged_features(contents), labels, rules, self._policy, last)
        stopped = {error.origin.source for error in outputs.errors if error.message == OVER_NODE_BUDGET}
        self._finished |= {origin.source for origin in outputs.matched}
        self._note_overruns(stopped if not last else ())
        entry = _Entry(outputs, len(record) + sum(map(Content.stored_size, contents)) + _bytes_of(outputs))
        if entry.size <= _CACHE_BYTES:
            self._cache[contents, record] = entry
        return entry

    def _note_overruns(self, names: Iterable[str]) -> None:
        """Count objects that went over their budget, and stop one that has never fitted on any node."""
        for name in names:
            if name not in self._finished and self._overruns[name] < _CHANCES:
                self._overruns[name] += 1
                if self._overruns[name] == _CHANCES:
                    self.running = self.running.stopping(name, OVER_NODE_BUDGET)


def _troubled(outputs: Outputs) -> set[Origin]:
    """Return the rules that failed, or gave something invalid."""
    return outputs.failed | {item.origin for item in outputs.rejected if item.origin and not item.by_policy}


def _unexplained(owned: Given, outputs: Outputs, some_rule_failed: bool) -> dict[Key, str]:
    """Return those of a node's keys without a history that a broken rule may have given."""
    items = (
        owned.items
        if some_rule_failed
        else lost_to_invalid_items(owned, [each for each in outputs.rejected if each.origin])
    )
    given = {kind: outputs.of_kind(kind) for kind in {kind for kind, _ in items}}
    return {(kind, key): value for (kind, key), value in items.items() if key not in given[kind]}


def _bytes_of(outputs: Outputs) -> int:
    texts = [
        *(key + value for items in (outputs.labels, outputs.vars) for key, value in items.items()),
        *(key + value for given in outputs.given.values() for (_, key), value in given.items.items()),
        *(item.key + item.reason + item.reference for item in outputs.rejected),
        *(error.message for error in outputs.errors),
    ]
    return sum(map(len, texts)) + _BYTES_PER_ITEM * (
        len(texts) + len(outputs.matched) + len(outputs.failed) + 10
    )
