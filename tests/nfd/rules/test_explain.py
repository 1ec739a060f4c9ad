import pytest

from intel_k8s.nfd.rules.explain import explain
from tests.nfd.rules.support import node, rules


@pytest.mark.parametrize(
    ("term", "element", "seen", "message"),
    [
        (
            "feature: kernel.version, matchExpressions: {major: [6]}",
            "major",
            ("5",),
            "wanted In [6], saw '5'",
        ),
        ("feature: kernel.verison", None, (), "no feature kernel.verison; did you mean 'kernel.version'?"),
        ("feature: cpu.cpuid, matchExpressions: [avx2]", "avx2", (), "no such element; did you mean 'AVX2'?"),
        ("feature: cpu.cpuid, matchExpressions: {SGX: {op: IsTrue}}", "SGX", (), "has no value; use Exists"),
        ("feature: cpu.cpuid, matchExpressions: {SGX: {op: DoesNotExist}}", "SGX", (), "saw the flag"),
        ("feature: kernel.loadedmodule, matchName: [xe]", None, ("i915", "kvm"), "wanted a name In [xe]"),
        ("feature: usb.device, matchExpressions: {}", None, (), "no usb.device at all"),
        (
            "feature: pci.device, matchExpressions: {class: [1200], vendor: [8086]}",
            "class",
            ("0300", "0b40"),
            "saw '0300', '0b40' (of 2 with vendor In [8086])",
        ),
        ("feature: pci.device, matchExpressions: {vendr: [8086]}", "vendr", (), "did you mean 'vendor'?"),
    ],
)
def test_a_miss_says_what_it_saw(term, element, seen, message):
    [found] = explain(rules(f"[{{name: r, matchFeatures: [{{feature: cpu.sst}}, {{{term}}}]}}]"), node())
    [miss] = found.misses
    assert (found.matched, miss.term, miss.element, miss.seen) == (False, "matchFeatures[1]", element, seen)
    assert message in miss.message


def test_each_rule_is_explained_as_it_ran():
    found = explain(
        rules("""
        - {name: early, matchFeatures: [{feature: rule.matched, matchExpressions: [v]}]}
        - {name: matches, vars: {v: x}}
        - {name: fails, matchFeatures: [{feature: rule.matched, matchExpressions: {v: {op: Gt, value: [1]}}}]}
        - name: no alternative
          matchAny: [{matchFeatures: [{feature: a.b}]}, {matchFeatures: [{feature: c.d}]}]
        - name: one alternative
          matchFeatures: [{feature: a.b}, {feature: system.name, matchName: {op: Gt, value: [1]}}]
          matchAny: [{matchFeatures: [{feature: c.d}]}, {matchFeatures: [{feature: cpu.sst}]}]
        """),
        node(),
    )
    assert [(each.matched, bool(each.error), [miss.term for miss in each.misses]) for each in found] == [
        (False, False, ["matchFeatures[0]"]),
        (True, False, []),
        (False, True, []),
        (False, False, ["matchAny[0].matchFeatures[0]", "matchAny[1].matchFeatures[0]"]),
        (False, False, ["matchFeatures[0]", "matchFeatures[1]"]),
    ]
