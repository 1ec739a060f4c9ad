import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_k8s.nfd.rules.check import check
from intel_k8s.nfd.rules.compiler import compile_group, compile_object, compile_worker_rules
from intel_k8s.nfd.rules.engine import evaluate
from intel_k8s.nfd.rules.explain import explain
from intel_k8s.nfd.rules.outputs import PREVIEW, node_outputs
from tests.nfd.rules.support import messages, node, read, rules, worker_rules


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("text", "expected a mapping, found text"),
        ("{labels: {a: b}}", "rule '#1' of test: 'name' is missing"),
        ("{name: r, matchFeature: []}", "unknown field 'matchFeature'; did you mean 'matchFeatures'?"),
        ("{name: r, matchOn: []}", "unknown field 'matchOn'"),
        ("{name: r, labels: {a: [b]}}", "labels.a: expected text, found a list"),
        ("{name: r, matchFeatures: {feature: a.b}}", "matchFeatures: expected a list"),
        ("{name: r, matchAny: [{}]}", "matchAny[0]: 'matchFeatures' is missing"),
        ("{name: r, taints: [{key: a/b}]}", "taints[0]: 'effect' is missing"),
        ("{name: r, matchFeatures: [{feature: a.b, matchName: {op: exists}}]}", "did you mean 'Exists'?"),
        ("{name: r, matchFeatures: [{feature: a.b, matchName: {op: Gt, type: int}}]}", "unknown type 'int'"),
    ],
)
def test_a_rule_of_the_wrong_shape_never_matches(rule, message):
    compiled = rules(f"[{rule}]")
    assert message in messages(compiled.errors)
    assert evaluate(compiled, node()).matches == []


@pytest.mark.parametrize("spec", [None, "text", {}, {"rule": []}, {"rules": {}}])
def test_an_object_without_a_list_of_rules_is_one_error(spec):
    compiled = compile_object({"metadata": {"name": "o"}, "spec": spec})
    assert (compiled.rules, [error.origin.source for error in compiled.errors]) == ((), ["o"])


def test_a_group_gives_no_labels():
    compiled = compile_group({"spec": {"featureGroupRules": read("[{name: r, labels: {a: b}}]")}})
    assert "unknown field 'labels'" in messages(compiled.errors)


@pytest.mark.parametrize(
    ("feature", "expressions"),
    [
        ("pci.device", "{class: 0300, vendor: 8086}"),
        ("pci.device", "{device: [1e10], class: {op: In, value: 0200}}"),
        ("pci.device", "{class: [0b40], sriov_totalvfs: null}"),
        ("kernel.config", "[HZ, PREEMPT=y]"),
        ("kernel.config", "{PREEMPT: y}"),
        ("cpu.security", "{sgx.enabled: true}"),
    ],
)
def test_short_forms_and_unquoted_ids_run_but_cannot_be_stored(feature, expressions):
    term = f"{{feature: {feature}, matchExpressions: {expressions}}}"
    text = f"[{{name: r, labels: {{a: b}}, matchFeatures: [{term}]}}]"
    assert evaluate(worker_rules(text), node()).labels == evaluate(rules(text), node()).labels == {"a": "b"}
    assert worker_rules(text).unstorable == ()
    assert "the API server refuses" in messages(rules(text).unstorable)


def test_a_worker_ignores_letter_case_and_what_it_cannot_set():
    text = "[{Name: r, LABELS: {a: b}, taints: []}, {name: next, labels: {c: d}}]"
    lenient, strict = worker_rules(text), worker_rules(text, strict=True)
    assert evaluate(lenient, node()).labels == {"a": "b", "c": "d"}
    assert "'taints' is ignored" in messages(lenient.warnings)
    assert evaluate(strict, node()).labels == {"c": "d"}
    assert "rule 'r' of worker.conf: unknown field 'taints'" in messages(strict.errors)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("{op: Ge, value: 1}", "cannot use Ge"),
        ("{op: Gt, type: version, value: 5.4}", "'5.4' is not an integer"),
        ("{op: InRegexp, value: '('}", "bad regexp"),
        ("{value: 1}", "'op' is missing"),
    ],
)
def test_a_worker_judges_expressions_when_it_loads_them(expression, message):
    faulty = f"{{matchFeatures: [{{feature: a.b, matchExpressions: {{e: {expression}}}}}]}}"
    result = evaluate(worker_rules(f"[{{name: r, matchAny: [{{matchFeatures: []}}, {faulty}]}}]"), node())
    assert message in messages(result.errors)
    assert result.matches == []


@pytest.mark.parametrize(
    ("match_on", "expected"),
    [
        ("[]", True),
        ("[{pciId: {vendor: [8086], class: [0300, 0380], device: []}}]", True),
        ("[{pciId: {vendor: [15b3], class: [0300]}}]", False),
        ("[{usbId: {vendor: [8086]}}]", False),
        ("[{loadedKMod: [kvm, i915]}]", True),
        ("[{loadedKMod: [kvm, xe]}]", False),
        ("[{loadedKMod: [xe]}, {cpuId: [SGX]}]", True),
        ("[{loadedKMod: [xe], cpuId: [SGX]}]", False),
        ("[{kConfig: [PREEMPT, KVM=true, HZ=250]}]", True),
        ("[{kConfig: [HZ]}]", False),
        ("[{nodename: [^master, 'worker-[0-9]']}]", True),
        ("[{nodename: [^master]}]", False),
    ],
)
def test_legacy_rules(match_on, expected):
    result = evaluate(worker_rules(f"[{{name: old, matchOn: {match_on}}}]", strict=True), node())
    assert (result.labels, result.errors) == ({"custom-old": "true"} if expected else {}, [])


def test_legacy_rules_mix_with_new_ones():
    text = "[{name: example.com/old, value: 7, matchOn: []}, {name: new, labels: {new: 1}}]"
    assert evaluate(worker_rules(text), node()).labels == {"example.com/old": "7", "new": "1"}


KEYS = (
    "name labels labelsTemplate vars taints key effect extendedResources matchFeatures matchAny matchOn "
    "feature matchExpressions matchName op value type pciId kConfig nodename"
)
leaves = st.sampled_from(
    [None, True, 1, 1.5, "", "In", "Gt", "pci.device", "cpu.cpuid", "@a", "{{", "version"]
)
junk = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=10,
)


@given(st.sampled_from(KEYS.split()), junk)
def test_nothing_in_one_rule_takes_the_next_one_down(key, value):
    listed = [
        {"name": "r", key: value},
        {"name": "r", "matchFeatures": [{"feature": "pci.device", key: value}]},
        {"name": "r", "matchFeatures": [{"feature": "pci.device", "matchName": {"op": "In", key: value}}]},
        {"name": "r", "matchOn": [{key: value}]},
        {"name": "sound", "labels": {"example.com/a": "b"}},
    ]
    for compiled in (compile_object({"spec": {"rules": listed}}), compile_worker_rules(listed, "f")):
        assert node_outputs(node(), {}, compiled, PREVIEW).labels["example.com/a"] == "b"
        assert explain(compiled, node())[-1].matched
        assert all(error.origin.rule != "sound" for error in check(compiled, PREVIEW)[0])
