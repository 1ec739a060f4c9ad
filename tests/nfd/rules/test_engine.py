import pytest

from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.compiler import compile_group, compile_objects
from intel_k8s.nfd.rules.engine import evaluate
from tests.nfd.rules.support import messages, node, read, rule_object, rules


def any_matches(rules, features):
    return bool(evaluate(rules, features).matches)


def outcome(term, features):
    result = evaluate(rules(f"[{{name: r, matchFeatures: [{term}]}}]"), features)
    return bool(result.matches) or messages(result.errors) or False


def check(found, expected):
    assert expected in found if isinstance(expected, str) else found is expected


@pytest.mark.parametrize(
    ("expression", "value", "expected"),
    [
        ("op: Exists", "", True),
        ("op: Exists", None, False),
        ("op: DoesNotExist", None, True),
        ("op: DoesNotExist", "", False),
        ("op: In, value: [a, b]", "b", True),
        ("op: In, value: [a, b]", "B", False),
        ("op: NotIn, value: [a]", "b", True),
        ("op: NotIn, value: [a]", "a", False),
        ("op: NotIn, value: [a]", None, False),
        ("op: InRegexp, value: [^x, (?i)B]", "abc", True),
        ("op: InRegexp, value: [^b]", "abc", False),
        ("op: InRegexp, value: [(a+)+$]", "a" * 100 + "!", False),
        ("op: Gt, value: [9]", "10", True),
        ("op: Gt, value: [10]", "10", False),
        ("op: Ge, value: [10]", "+010", True),
        ("op: Lt, value: [0]", "-1", True),
        ("op: Le, value: [-2]", "-1", False),
        ("op: GtLt, value: [1, 3]", "2", True),
        ("op: GtLt, value: [1, 3]", "3", False),
        ("op: GeLe, value: [1, 3]", "3", True),
        ("op: IsTrue", "true", True),
        ("op: IsTrue", "True", False),
        ("op: IsFalse", "false", True),
        ("op: IsFalse", None, False),
        ("op: Gt, type: version, value: [5.9]", "5.15.0-91-generic", True),
        ("op: Lt, type: version, value: [v5.15]", "5.15.0-rc1", False),
        ("op: GeLe, type: version, value: [5.10, 5.10]", "5.10.0+build", True),
        ("op: Gt, type: version, value: [5]", "5.14.0-284.el9.x86_64", "is not a version"),
        ("op: Gt, value: [1]", "1_0", "a.b e: '1_0' is not an integer"),
        ("op: Gt, value: [1]", " 2", "is not an integer"),
        ("op: Gt, value: [1]", str(2**63), "is not an integer"),
        ("op: Gt, value: [5.4]", "6", "`type: version`"),
        ("op: Gt, value: [1, 2]", "3", "takes one value"),
        ("op: GeLe, value: [1, 1]", "1", "must be less"),
        ("op: In", "a", "at least one value"),
        ("op: DoesNotExist, value: [a]", None, "takes no value"),
        ("op: InRegexp, value: ['(?=a)']", "a", "bad regexp"),
    ],
)
@pytest.mark.parametrize("kind", ["attribute", "instance"])
def test_operators(kind, expression, value, expected):
    values = {} if value is None else {"e": value}
    features = (
        Features(attributes={"a.b": values}) if kind == "attribute" else Features(instances={"a.b": [values]})
    )
    check(outcome(f"{{feature: a.b, matchExpressions: {{e: {{{expression}}}}}}}", features), expected)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("feature: CPU.cpuID, matchExpressions: {SGX: {op: Exists}}", True),
        ("feature: cpu.cpuid, matchExpressions: {SGX: {op: IsTrue}}", False),
        (
            "feature: cpu.cpuid, matchExpressions: {SGX: {op: Exists}, AVX10_VERSION: {op: Ge, value: [1]}}",
            True,
        ),
        ("feature: cpu.cpuid, matchExpressions: {SGX: {op: DoesNotExist}}", False),
        ("feature: cpu.cpuid, matchExpressions: {AVX10_VERSION: {op: DoesNotExist}}", False),
        ("feature: cpu.cpuid, matchExpressions: {VMX: {op: DoesNotExist}}", True),
        ("feature: kubernetes.label, matchExpressions: {x: {op: DoesNotExist}}", False),
        ("feature: pci.device, matchExpressions: {vendor: [15b3], class: [0200]}", True),
        ("feature: pci.device, matchExpressions: {vendor: [15b3], class: [0300]}", False),
        ("feature: cpu.sst, matchExpressions: {}", True),
        ("feature: pci.device, matchExpressions: {}", True),
        ("feature: usb.device, matchExpressions: {}", False),
        ("feature: usb.device", True),
        ("feature: cpu.cpuid, matchName: {op: InRegexp, value: [^AVX]}", True),
        ("feature: cpu.sst, matchName: {op: Exists}", False),
        ("feature: pci.device, matchName: {op: In, value: [sriov_totalvfs]}", True),
        ("feature: cpu.cpuid, matchName: {op: Exists}, matchExpressions: {VMX: {op: Exists}}", False),
        ("feature: cpu.cpuid, matchName: {op: Gt, value: [1]}", "is not an integer"),
    ],
)
def test_terms(term, expected):
    check(outcome(f"{{{term}}}", node()), expected)


YES, NO = "{feature: cpu.cpuid, matchExpressions: [SGX]}", "{feature: cpu.cpuid, matchExpressions: [VMX]}"


@pytest.mark.parametrize(
    ("all_of", "any_of", "expected"),
    [
        ([], [], True),
        ([YES, NO], [], False),
        ([], [NO, YES], True),
        ([YES], [NO], False),
        ([NO], [YES], False),
    ],
)
def test_a_rule_needs_all_of_its_terms_and_one_alternative(all_of, any_of, expected):
    alternatives = ", ".join(f"{{matchFeatures: [{term}]}}" for term in any_of)
    text = f"[{{name: r, matchFeatures: [{', '.join(all_of)}], matchAny: [{alternatives}]}}]"
    assert any_matches(rules(text), node()) is expected


def test_a_broken_rule_is_reported_once_and_the_rest_run():
    result = evaluate(
        rules("""
        - {name: first, labels: {a: "1"}}
        - {name: shape, labels: [b]}
        - {name: regexp, matchFeatures: [{feature: system.name, matchName: {op: InRegexp, value: ["("]}}]}
        - name: value
          matchFeatures: [{feature: kernel.config, matchExpressions: {KVM: {op: Gt, value: [1]}}}]
        - {name: last, labels: {z: "1"}}
        """),
        node(),
    )
    assert result.labels == {"a": "1", "z": "1"}
    assert [(e.origin.source, e.origin.rule) for e in result.errors] == [
        ("test", "shape"),
        ("test", "regexp"),
        ("test", "value"),
    ]


def test_a_faulty_expression_that_is_not_reached_is_reported_but_costs_no_label():
    faulty = "{feature: kernel.config, matchExpressions: {ABSENT: {op: Gt, value: [x]}}}"
    alternatives = f"{{matchFeatures: [{faulty}]}}, {{matchFeatures: [{YES}]}}"
    text = f"[{{name: r, labels: {{a: b}}, matchAny: [{alternatives}]}}]"
    result = evaluate(rules(text), node())
    assert (result.labels, len(result.errors)) == ({"a": "b"}, 1)


def test_back_references_follow_object_names_and_leave_the_input_alone():
    reader = (
        "[{name: r, labels: {seen: x}, matchFeatures: [{feature: rule.matched, matchExpressions: [a=2, b]}]}]"
    )
    writer = "[{name: w, labels: {a: 1, b: 1}, vars: {a: 2}}]"
    features = node()
    features.attributes["rule.matched"] = {"given": "1"}
    result = evaluate(compile_objects([rule_object(reader, "b"), rule_object(writer, "a")]), features)
    assert (result.labels, result.vars) == ({"a": "1", "b": "1", "seen": "x"}, {"a": "2"})
    assert features.attributes == node().attributes | {"rule.matched": {"given": "1"}}
    result = evaluate(compile_objects([rule_object(reader, "a"), rule_object(writer, "b")]), node())
    assert "seen" not in result.labels


def test_back_references_exist_once_a_rule_has_run_without_error():
    probe = (
        "{name: probe, matchFeatures: [{feature: rule.matched, matchExpressions: {x: {op: DoesNotExist}}}]}"
    )
    assert not any_matches(rules(f"[{{name: broken, labels: 1}}, {probe}]"), node())
    assert any_matches(rules(f"[{{name: unmatched, matchFeatures: [{NO}]}}, {probe}]"), node())


def test_a_group_takes_a_node_that_any_rule_matches():
    def group(*terms):
        listed = read(f"[{', '.join(f'{{name: r, matchFeatures: [{term}]}}' for term in terms)}]")
        return compile_group({"metadata": {"name": "g"}, "spec": {"featureGroupRules": listed}})

    assert any_matches(group(NO, YES), node())
    assert not any_matches(group(NO), node())
    assert not any_matches(group(YES), Features())


def templated(template, matchers):
    result = evaluate(rules(f"[{{name: r, labelsTemplate: '{template}', {matchers}}}]"), node())
    return messages(result.errors) or result.labels


INTEL = "{feature: pci.device, matchExpressions: {vendor: [8086]}}"
OTHER = "{feature: pci.device, matchExpressions: {vendor: [15b3]}}"
IDS = "ids={{ range .pci.device }}{{ .device }}.{{ end }}"


def test_a_template_sees_the_matches_of_both_terms_in_order():
    assert templated(IDS, f"matchFeatures: [{OTHER}, {INTEL}]") == {"ids": "1e10.56a0.4940."}


def test_a_template_runs_for_every_matching_alternative_and_then_for_the_terms():
    alternatives = (
        f"matchAny: [{{matchFeatures: [{INTEL}]}}, {{matchFeatures: [{NO}]}}, {{matchFeatures: [{OTHER}]}}]"
    )
    assert templated("n{{ len .pci.device }}=x", alternatives) == {"n2": "x", "n1": "x"}
    assert templated(IDS, alternatives) == {"ids": "1e10."}
    assert templated(IDS, f"{alternatives}, matchFeatures: [{INTEL}]") == {"ids": "56a0.4940."}


def test_elements_come_sorted_and_expressions_before_names():
    term = "{feature: cpu.cpuid, matchExpressions: [SGX, AVX2], matchName: {op: InRegexp, value: [AVX10]}}"
    assert templated("a={{ .cpu.cpuid }}", f"matchFeatures: [{term}]") == {
        "a": "[map[Name:AVX2] map[Name:SGX] map[Name:AVX10] map[Name:AVX10_VERSION Value:1]]"
    }


def test_empty_expressions_hand_the_template_no_elements():
    assert templated(
        "n={{ len .cpu.cpuid }}", "matchFeatures: [{feature: cpu.cpuid, matchExpressions: {}}]"
    ) == {"n": "0"}


def test_a_template_may_spell_a_feature_either_way():
    template = "a={{ (first .system.osrelease).Value }}-{{ (first .system.osRelease).Name }}"
    matchers = "matchFeatures: [{feature: system.osRelease, matchExpressions: [ID]}]"
    assert templated(template, matchers) == {"a": "ubuntu-ID"}


def test_static_labels_win_and_a_template_needs_a_matcher():
    assert templated(" a=b=c ", f"matchFeatures: [{YES}]") == {"a": "b=c"}
    assert templated("a=template", f"labels: {{a: static}}, matchFeatures: [{YES}]") == {"a": "static"}
    assert templated("a=template", "labels: {b: static}") == {"b": "static"}


@pytest.mark.parametrize(
    ("template", "message"),
    [("bare", "'bare' is not key=value"), ("a={{ .cpu.model }}", "no .model"), ("{{ env 1 }}", "'env'")],
)
def test_a_failing_template_takes_its_whole_rule(template, message):
    text = f"[{{name: r, labels: {{a: b}}, varsTemplate: '{template}', matchFeatures: [{YES}]}}]"
    result = evaluate(rules(text), node())
    [error] = result.errors
    assert error.message.startswith("varsTemplate: ")
    assert message in error.message
    assert result.labels == {}
