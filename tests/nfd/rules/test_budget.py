"""An object's budgets for compiling and for one node."""

import json

import pytest

from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.budget import OVER_COMPILE_BUDGET, OVER_NODE_BUDGET
from intel_k8s.nfd.rules.compiler import compile_object
from intel_k8s.nfd.rules.engine import evaluate
from tests.doctor.support import printed
from tests.nfd.rules.support import node
from tests.roles.nfd_master.environment import CASES, rule, term

LOOP = "{{ range until 100 }}{{ range until 300 }}{{ $x := add 1 2 }}{{ end }}{{ end }}x=1"
ANY_NAME = term("system.name", nodename=("Exists",))


def compiled(name, *rules):
    return compile_object({"metadata": {"name": name}, "spec": {"rules": list(rules)}})


def regexps(*patterns):
    return [
        rule(f"r{number}", term("system.name", nodename=("InRegexp", each)))
        for number, each in enumerate(patterns)
    ]


@pytest.mark.parametrize(
    "rules",
    [
        regexps(*(f"\\pL{{100}}{number}" for number in range(200))),
        regexps(*(f"\\pL{{1000}}{number}" for number in range(200))),
        [rule(f"r{number}", ANY_NAME, labelsTemplate="x" * 60_000) for number in range(10)],
    ],
    ids=["large regexps", "regexps that fail", "templates"],
)
def test_an_object_that_is_costly_to_compile_is_stopped_whole(rules):
    found = compiled("costly", rule("cheap", labels={"x": "1"}), *rules)
    assert str(found.errors[-1]) == f"costly: {OVER_COMPILE_BUDGET}"
    assert evaluate(found, node()).labels == {}


def test_a_regexp_with_too_many_unicode_classes_is_not_compiled():
    assert "more than 256 Unicode classes" in compiled("r", *regexps("\\pL" * 5000)).errors[0].message


@pytest.mark.parametrize(
    "rules",
    [
        [rule("loop", ANY_NAME, labelsTemplate=LOOP)] * 3,
        [rule("devices", term("many.things", id="none"))] * 600,
        [rule("labels", ANY_NAME, labelsTemplate="{{ range until 16000 }}x{{ . }}=1\n{{ end }}")] * 2,
    ],
    ids=["loops", "matching", "outputs"],
)
def test_an_object_that_is_costly_to_run_is_stopped_whole_and_alone_every_time(rules):
    features = node()
    features.merge(Features(instances={"many.things": [{"id": "1"}] * 10_000}))
    both = compiled("costly", rule("cheap", labels={"x": "1"}), *rules) + compiled(
        "next", rule("r", labels={"y": "1"})
    )
    for _ in range(2):  # the second time, the templates' results are remembered
        evaluation = evaluate(both, features)
        assert list(map(str, evaluation.errors)) == [f"costly: {OVER_NODE_BUDGET}"]
        assert evaluation.labels == {"y": "1"}


def test_rules_check_reports_an_object_over_its_budget_and_one_near_it(tmp_path):
    exit_code, output = printed("rules check", CASES / "costly-rule.yaml")
    assert exit_code == 1
    assert f"costly: error: where all of them match, {OVER_NODE_BUDGET}" in output

    head = {"apiVersion": "nfd.k8s-sigs.io/v1alpha1", "kind": "NodeFeatureRule", "metadata": {"name": "near"}}
    (path := tmp_path / "near.json").write_text(
        json.dumps(head | {"spec": {"rules": [rule("r", ANY_NAME, labelsTemplate=LOOP)]}})
    )
    exit_code, output = printed("rules check", path)
    assert exit_code == 0
    assert "steps, of a budget of 300,000" in output
