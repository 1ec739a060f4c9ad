from dataclasses import replace

import pytest

from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.model import RuleSet, Taint
from intel_k8s.nfd.rules.outputs import PREVIEW, Policy, node_outputs
from tests.nfd.rules.support import F, messages, node, rules


def outputs(text, labels=None, **policy):
    return node_outputs(node(), labels or {}, rules(text), replace(PREVIEW, **policy))


def test_the_winner_among_twins_is_always_the_same():
    assert outputs(f"[{{name: r, labels: {{{F}a: full, a: bare}}}}]").labels == {F + "a": "full"}
    assert outputs(f"[{{name: r, labels: {{a: bare, {F}a: full}}}}]").labels == {F + "a": "full"}
    assert outputs("[{name: r, labels: {a: rule}}]", {F + "a": "node"}).labels == {F + "a": "rule"}
    later = f"[{{name: r, labels: {{{F}a: first}}}}, {{name: s, labels: {{a: second}}}}]"
    assert outputs(later).labels == {F + "a": "second"}


EVERYTHING = (
    "[{name: r, labels: {l: ''}, annotations: {a: '@x y'}, extendedResources: {r: 1Gi}, vars: {v: x}}]"
)


@pytest.mark.parametrize(("auto_prefix", "prefix"), [(True, F), (False, "")])
def test_prefixes(auto_prefix, prefix):
    found = outputs(EVERYTHING, auto_prefix=auto_prefix)
    assert found.labels == {prefix + "l": ""}
    assert found.annotations == {prefix + "a": "@x y"}
    assert found.resources == {prefix + "r": "1Gi"}
    assert (found.vars, found.rejected) == ({"v": "x"}, [])


@pytest.mark.parametrize("kind", ["label", "annotation", "resource"])
def test_a_restriction_stops_one_kind(kind):
    found = outputs(EVERYTHING, **{f"disable_{kind}s": True})
    assert getattr(found, f"{kind}s") == {}
    assert [(item.kind, item.by_policy) for item in found.rejected] == [(kind, True)]


def deny(*namespaces, extra=()):
    return Policy(denied_label_namespaces=frozenset(namespaces), extra_label_namespaces=frozenset(extra))


@pytest.mark.parametrize(
    ("key", "policy", "accepted"),
    [
        ("example.com/a", Policy(), True),
        ("notkubernetes.io/a", Policy(), True),
        ("kubernetes.io/a", Policy(), False),
        ("node-role.kubernetes.io/a", Policy(), False),
        ("xfeature.node.kubernetes.io/a", Policy(), False),
        ("node-role.kubernetes.io/a", deny(extra=["node-role.kubernetes.io"]), True),
        ("example.com/a", deny("example.com"), False),
        ("sub.example.com/a", deny("example.com"), True),
        ("sub.example.com/a", deny("*.example.com"), False),
        ("example.com/a", deny("*"), False),
        ("example.com/a", deny("*", extra=["example.com"]), True),
        (f"intel.{F}a", deny("*"), True),
        ("profile.node.kubernetes.io/a", deny("*"), True),
        ("example.com/cpu-x", Policy(label_whitelist="^cpu"), True),
        ("cpu.example.com/x", Policy(label_whitelist="cpu"), False),
    ],
)
def test_label_namespaces(key, policy, accepted):
    found = node_outputs(Features(), {key: "v"}, RuleSet(), policy)
    assert (key in found.labels, len(found.rejected)) == (accepted, 0 if accepted else 1)


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("labels: {example.com/a: 7 (Core)}", "may hold only"),
        ("labels: {a b: c}", "the name has a part after '/'"),
        ("labels: {a: '@cpu.security.none'}", "no attribute 'none' in 'cpu.security'"),
        ("labels: {a: '@cpu.cpuid.SGX'}", "no attribute 'SGX'"),
        ("labels: {a: '@cpu'}", "@source.feature.element"),
        ("annotations: {profile.node.kubernetes.io/a: b}", "belongs to Kubernetes"),
        (f"annotations: {{a: {'é' * 513}}}", "longer than 1024 bytes"),
        ("extendedResources: {kubernetes.io/a: 1}", "belongs to Kubernetes"),
        ("extendedResources: {a: many}", "not a quantity"),
        ("extendedResources: {a: -1}", "negative"),
        ("extendedResources: {example.com/a: 500m}", "whole number"),
        ("taints: [{key: bare, effect: NoSchedule}]", "needs a prefix"),
        ("taints: [{key: node.kubernetes.io/a, effect: NoSchedule}]", "belongs to Kubernetes"),
        ("taints: [{key: example.com/a, effect: Never}]", "the effect must be"),
        ("taints: [{key: example.com/a, value: a b, effect: NoSchedule}]", "the value 'a b'"),
    ],
)
def test_a_bad_item_is_left_out_alone(output, reason):
    text = f"[{{name: bad, {output}}}, {{name: good, labels: {{ok: yes}}}}]"
    found = outputs(text, extra_label_namespaces=frozenset(["example.com"]))
    [rejected] = found.rejected
    assert (rejected.origin.rule, rejected.by_policy) == ("bad", False)
    assert reason in str(rejected)
    assert (found.labels, found.annotations, found.resources, found.taints) == ({F + "ok": "yes"}, {}, {}, [])


def test_a_bare_resource_cannot_replace_the_kubelets():
    assert outputs("[{name: r, extendedResources: {cpu: 1}}]", auto_prefix=False).resources == {}


def test_dynamic_values_are_resolved_after_all_rules():
    found = outputs(
        "[{name: r, labels: {late: '@rule.matched.v'}, extendedResources: {epc: '@cpu.security.sgx.epc'}},"
        " {name: s, vars: {v: x}}]",
        {"os": "@system.osrelease.ID"},
    )
    assert (found.labels, found.resources) == ({F + "os": "ubuntu", F + "late": "x"}, {F + "epc": "1048576"})


def test_taints_need_the_flag_and_stay_unique():
    text = """
    - {name: r, taints: [{key: a.io/x, value: "1", effect: NoSchedule}, {key: a.io/x, effect: NoExecute}]}
    - {name: s, taints: [{key: a.io/x, value: "2", effect: NoSchedule}]}
    """
    assert outputs(text).taints == [Taint("a.io/x", "2", "NoSchedule"), Taint("a.io/x", "", "NoExecute")]
    off = outputs(text, enable_taints=False)
    assert off.taints == []
    assert "--enable-taints" in messages(off.rejected)


def test_a_listed_label_with_an_integer_becomes_a_resource_instead():
    labels = {"slots": "4", "example.com/name": "four"}
    found = outputs("[]", labels, resource_labels=frozenset([*labels, "absent"]))
    assert (found.resources, found.labels) == ({F + "slots": "4"}, {"example.com/name": "four"})
    assert "'four' is not an integer" in messages(found.rejected)


def test_rules_run_on_a_node_without_features():
    text = "[{name: r, labels: {a: b}}, {name: s, labels: {c: d}, matchFeatures: [{feature: cpu.cpuid}]}]"
    assert node_outputs(Features(), {}, rules(text), Policy()).labels == {F + "a": "b"}


def test_what_rules_read_is_enough_to_run_them():
    compiled = rules("""
    - name: by-element
      labels: {a: "@system.name.nodename"}
      matchFeatures:
        - {feature: kernel.config, matchExpressions: {HZ: {op: Exists}, NONE: {op: DoesNotExist}}}
        - {feature: kernel.loadedmodule, matchName: {op: In, value: [kvm]}}
        - {feature: cpu.sst, matchExpressions: {}}
    - name: by-template
      labelsTemplate: "b={{ (first .pci.device).device }}\\nc=@kernel.version.{{ `major` }}"
      matchFeatures:
        - {feature: pci.device, matchExpressions: {vendor: [15b3]}}
        - {feature: cpu.cpuid, matchName: {op: InRegexp, value: [AVX]}}
    """)
    read, whole = compiled.features_read, node()
    assert read == {
        *("kernel.config", "kernel.loadedmodule", "cpu.sst", "pci.device", "cpu.cpuid"),
        *("kernel.version", "system.name"),
    }
    kinds = whole.flags, whole.attributes, whole.instances
    narrowed = Features(*({name: kind[name] for name in read & kind.keys()} for kind in kinds))
    found = node_outputs(narrowed, {}, compiled, PREVIEW)
    assert found == node_outputs(whole, {}, compiled, PREVIEW)
    assert found.labels == {F + "a": "worker-7", F + "b": "1e10", F + "c": "5"}
