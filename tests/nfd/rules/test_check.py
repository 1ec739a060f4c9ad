import pytest

from intel_k8s.nfd.rules.check import check, unconditional
from intel_k8s.nfd.rules.outputs import PREVIEW
from tests.nfd.rules.support import messages, rules, worker_rules


def findings(fields):
    return tuple(map(messages, check(rules(f"[{{name: r, {fields}}}]"), PREVIEW)))


@pytest.mark.parametrize(
    ("feature", "meant"),
    [
        ("cpu.cpuidd", "cpu.cpuid"),
        ("cpu.cupid", "cpu.cpuid"),
        ("cpuid", "cpu.cpuid"),
        ("kernal.version", "kernel.version"),
        ("kernel.module", "kernel.loadedmodule"),
        ("pci.devices", "pci.device"),
        ("pic.device", "pci.device"),
        ("pci-device", "pci.device"),
        ("system.os_release", "system.osrelease"),
    ],
)
def test_a_misspelt_feature_is_an_error_with_a_suggestion(feature, meant):
    assert f"did you mean {meant!r}?" in findings(f"matchFeatures: [{{feature: {feature}}}]")[0]


@pytest.mark.parametrize(
    "feature",
    ["gpu.device", "gpu.model", "nic.device", "vendor.config", "cpu.acme", "cpu.sgx", "kubernetes.label"],
)
def test_another_partys_feature_is_only_a_warning(feature):
    errors, warnings = findings(f"matchAny: [{{matchFeatures: [{{feature: {feature}}}]}}]")
    assert not errors
    assert feature in warnings


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("labels: {a: true}", 'quote it: "true"'),
        ("labels: {a: b c}", "label 'a': the value 'b c'"),
        ("labels: {kubernetes.io/a: '@cpu.model.id'}", "belongs to Kubernetes"),
        ("labels: {a: '@cpu.modle.id'}", "did you mean 'cpu.model'?"),
        ("extendedResources: {a: '@cpu'}", "@source.feature.element"),
        ("extendedResources: {a: lots}", "not a quantity"),
        ("taints: [{key: a, effect: NoSchedule}]", "needs a prefix"),
        ("labelsTemplate: '{{ if . }}'", "labelsTemplate: line 1: {{ end }} is missing"),
        ("matchFeatures: [{feature: cpu.cpuid, matchName: {op: InRegexp, value: ['[']}}]", "bad regexp"),
    ],
)
def test_errors(fields, message):
    assert message in findings(fields)[0]


@pytest.mark.parametrize(
    ("feature", "expressions", "message"),
    [
        ("cpu.security", "sgx.enable: {op: IsTrue}", "did you mean 'sgx.enabled'?"),
        ("kernel.config", "CONFIG_KVM: {op: Exists}", "did you mean 'KVM'?"),
        ("cpu.cpuid", "AVX2: {op: IsTrue}", "use Exists"),
        ("pci.device", "vendor: {op: In, value: ['0x8086']}", "no 0x"),
        ("usb.device", "class: {op: In, value: [EF]}", "2 lower-case"),
        ("cpu.cpuid", "SGX: {op: Exists}, SGX: {op: Exists}", "more than once"),
    ],
)
def test_a_term_that_is_unlikely_to_match_is_a_warning(feature, expressions, message):
    errors, warnings = findings(
        f"matchFeatures: [{{feature: {feature}, matchExpressions: {{{expressions}}}}}]"
    )
    assert not errors
    assert message in warnings


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("labelsTemplate: a=b", "never runs"),
        ("labelsTemplate: 'a={{ .cpu.sst }}', matchFeatures: [{feature: cpu.rdt}]", "reads .cpu.sst"),
        ("labelsTemplate: 'a=@{{ . }}', matchFeatures: [{feature: cpu.rdt}]", "spell out"),
    ],
)
def test_a_template_that_is_unlikely_to_work_is_a_warning(fields, message):
    errors, warnings = findings(fields)
    assert not errors
    assert message in warnings


def test_a_worker_cannot_resolve_dynamic_values():
    errors, _ = check(worker_rules("[{name: r, labels: {a: '@cpu.model.id'}}]"), PREVIEW, in_worker=True)
    assert "only a NodeFeatureRule" in messages(errors)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (
            "matchFeatures: [{feature: usb.device, matchExpressions: {class: {op: In, value: ['00']}}}]",
            "its interfaces' classes",
        ),
        ("matchFeatures: []", "matches every node"),
        ("labels: {a: b}", "matches every node"),
        ("matchAny: [{matchFeatures: []}, {matchFeatures: [{feature: cpu.cpuid}]}]", "matches every node"),
    ],
)
def test_a_rule_that_never_or_always_matches_gets_a_warning(fields, message):
    errors, warnings = findings(fields)
    assert not errors
    assert message in warnings + messages(list(unconditional(rules(f"[{{name: r, {fields}}}]"))))
