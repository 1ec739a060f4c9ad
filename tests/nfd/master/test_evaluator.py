"""What stands in for a broken rule, and what the evaluator's caches may hold."""

import gc
import tracemalloc

import msgspec
import pytest

from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.master import history
from intel_k8s.nfd.master.evaluator import Evaluator
from intel_k8s.nfd.master.reports import report_of_call
from intel_k8s.nfd.master.rules import read_node_feature_rule
from intel_k8s.nfd.rules.model import Origin
from intel_k8s.nfd.rules.outputs import PREVIEW, Given, Policy
from tests.roles.nfd_master.environment import F, rule, term

CARD = term("vendor.card", model="x1")
BROKEN = term("vendor.card", model=("InRegexp", "("))


class Node:
    """One node through a series of edits, with a master that restarts before each unless told otherwise."""

    def __init__(self):
        self.record, self.evaluator, self.generation = "", None, 0

    def labels(self, *rules, card=None, policy=PREVIEW, restart=True):
        self.generation += 1
        stored = {"metadata": {"name": "r", "generation": self.generation}, "spec": {"rules": rules}}
        found = read_node_feature_rule(msgspec.Raw(msgspec.json.encode(stored)))
        self.evaluator = Evaluator([found], policy, None if restart else self.evaluator)
        features = Features(attributes={"vendor.card": {"model": "x1"} if card is None else card})
        contents = [report_of_call("a", "", {}, features).content]
        result = self.evaluator.result(contents, self.record, dict, lambda name: True, has_worker=False)
        self.record = result.record
        return {key.removeprefix(F): value for key, value in result.outputs.labels.items()}


def test_rules_that_depend_on_a_broken_one_see_what_it_last_gave():
    node = Node()
    later = (
        rule("with", term("rule.matched", v="1"), CARD, labels={"with": "@rule.matched.v"}),
        rule("without", term("rule.matched", v=("DoesNotExist",)), labels={"without": "1"}),
    )
    assert node.labels(rule("first", CARD, vars={"v": "1"}), *later) == {"with": "1"}
    assert node.labels(rule("first", BROKEN, vars={"v": "1"}), *later) == {"with": "1"}
    assert node.labels(rule("first", BROKEN, vars={"v": "1"}), *later, card={"model": "x2"}) == {}


def test_a_broken_rule_keeps_its_place_in_the_order():
    node = Node()
    before, after = rule("before", labels={"x": "0", "y": "0"}), rule("after", labels={"y": "2"})
    assert node.labels(before, rule("r", CARD, labels={"x": "1", "y": "1"}), after) == {"x": "1", "y": "2"}
    assert node.labels(before, rule("r", BROKEN), after) == {"x": "1", "y": "2"}
    assert node.labels(before, rule("r", BROKEN)) == {"x": "1", "y": "1"}
    assert node.labels(before) == {"x": "0", "y": "0"}


@pytest.mark.parametrize("restart", [True, False])
def test_one_edit_may_rename_a_rule_and_break_it(restart):
    node = Node()
    node.labels(rule("old", CARD, labels={"x": "1"}))
    for _ in range(2):
        assert node.labels(rule("new", BROKEN), restart=restart) == {"x": "1"}


def test_a_rule_that_is_deleted_beside_a_broken_one_loses_its_outputs():
    node = Node()
    node.labels(rule("broken", BROKEN), rule("r", labels={"x": "1"}))
    assert node.labels(rule("broken", BROKEN), restart=False) == {}


def test_a_misspelt_reference_keeps_the_value_and_a_vanished_attribute_does_not():
    node = Node()
    node.labels(rule("r", labels={"x": "@vendor.card.model"}))
    for _ in range(2):
        assert node.labels(rule("r", labels={"x": "@vendor.card.modle"})) == {"x": "x1"}
    node.labels(rule("r", labels={"x": "@vendor.card.model"}))
    assert node.labels(rule("r", labels={"x": "@vendor.card.model"}), card={}) == {}


def test_a_misspelt_name_keeps_the_old_one_and_a_lasting_invalid_one_keeps_nothing():
    node = Node()
    node.labels(rule("r", labels={"x": "1", "y": "1", "no good": "1"}))
    assert node.labels(rule("r", labels={"x": "1", "no good": "1"})) == {"x": "1"}
    for _ in range(2):
        assert node.labels(rule("r", labels={"x!": "1", "no good": "1"})) == {"x": "1"}


def test_the_policy_applies_to_what_is_kept():
    node = Node()
    node.labels(rule("r", CARD, labels={"x": "1", "example.com/x": "1"}))
    assert node.labels(rule("r", BROKEN), policy=Policy(denied_label_namespaces=frozenset("*"))) == {"x": "1"}


def test_a_record_of_version_1_can_be_read():
    given = Given({("label", "a/b"): "1", ("taint", "a/t:NoSchedule"): ""}, frozenset({"@x.y.z"}), {"v": "1"})
    record = (
        "v1:eJwtjLsOgkAQRf/l1gRDO5VfYGNpLGZx4oOVJeOwqGT/HQes7sl9zUjhIa29QPMfnXSM4nrlvGrkINGBdwGEBqW"
        "C8b23zTM6pGN7k8s6A8ovHjRl6UEn7N/1p/7iXOHJ5i0f5e2meHVK2omCTEcpC64RL8A="
    )
    assert history.decode(record) == history.History({Origin("object", "rule"): given}, has_worker=True)


@pytest.mark.parametrize("text", ["", "v2:e30=", "v1:", "v1:\u00e9", "v1:AAAA", "v1:eJyLjgUAARUAuQ=="])
def test_a_damaged_or_later_record_counts_as_none(text):
    assert history.decode(text) is None


def test_edits_of_a_large_node_feature_do_not_fill_the_caches():
    template = "{{ range .vendor.card }}x={{ len .Value }}{{ end }}"
    rules = [
        rule(
            "r",
            term("vendor.card", blob=("InRegexp", "a")),
            labelsTemplate=template,
            labels={"y": "@vendor.card.blob"},
        )
    ]
    stored = msgspec.json.encode({"metadata": {"name": "r"}, "spec": {"rules": rules}})
    evaluator = Evaluator([read_node_feature_rule(msgspec.Raw(stored))], PREVIEW)
    tracemalloc.start()
    try:
        for number in range(60):
            features = Features(attributes={"vendor.card": {"blob": f"{number}{'a' * 1_000_000}"}})
            assert evaluator.outputs([report_of_call("a", "", {}, features).content]).labels
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 20_000_000
    finally:
        tracemalloc.stop()
