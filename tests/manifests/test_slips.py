"""Values files as people type them: each slip is read as it was meant, or refused with its place."""

import json

import pytest

from intel_k8s.base.documents import parse_documents
from intel_k8s.base.errors import UsageError
from intel_k8s.cli.main import dispatch
from intel_k8s.nfd.config import build_config
from intel_k8s.nfd.features.config import Config
from tests.manifests.helm import CHART, by_identity, helm

IMAGE = "image: registry.example.com/intel-k8s:1\n"


@pytest.fixture
def file(tmp_path):
    def file(text):
        (path := tmp_path / "values.yaml").write_text(f"{text}\n{IMAGE}")
        return f"--values={path}"

    return file


@pytest.fixture
def by_command(file, capsys):
    def by_command(text):
        assert dispatch("intel-k8s", ["manifests", file(text)]) == 0
        return by_identity(parse_documents(capsys.readouterr().out, "manifests"))

    return by_command


@pytest.fixture
def by_helm(file):
    words = ["template", "release", CHART, "--kube-version=1.30.0", "--namespace=intel-k8s", "--no-hooks"]
    return lambda text: by_identity(parse_documents(helm(*words, file(text)), "helm"))


# The file, what the command says, and what Helm says if it can see the slip.
REFUSED = [
    (
        "plugins:\n  gpu:\n    vm:\n      disabled: true\n      nodeSelector:\n        example.com/vm-host:",
        "line 6: plugins.gpu.vm.nodeSelector.example.com/vm-host has no value",
        "plugins.gpu.vm.nodeSelector.example.com/vm-host has no value",
    ),
    ("node: {nodeSelector: {worker: }}", *["node.nodeSelector.worker has no value"] * 2),
    ("plugins:\n  gpu: {media: {}}\n  gpu: {training: {}}", "line 2: plugins.gpu is given twice", None),
    (
        "plugins: {gpu: {a: {nodeSelector: {pool: 'a, b'}}}}",
        "plugins.gpu.a: nodeSelector.pool: ",
        "plugins.gpu.a.nodeSelector.pool: no label can have the value",
    ),
    ("node: {}\nnode: {}", "node is given twice", None),
    ("tolerations: [{key: a, key: b}]", "tolerations[0].key is given twice", None),
    (
        'plugins: {qat: {crypto: {provisioning: {devices: {"6b:00.0": dc}}}}}',
        "plugins.qat.crypto: provisioning.devices: expected a whole PCI address",
        "plugins.qat.crypto.provisioning.devices.6b:00.0: expected a whole PCI address",
    ),
    (
        "resources: {node: {limits: {memory: 512m}}}",
        *["node.limits.memory: 512m is less than a megabyte"] * 2,
    ),
    ("plugins: {gpu: {a: {resources: {requests: {memory: 256}}}}}", *["memory: 256 is less than"] * 2),
    ("resources: {node: {requests: {cpu: 100M}}}", *["cpu: 100M is thousands of cores"] * 2),
    (
        "masterConfig: {restrictions: {disableLables: true}}",
        "'restrictions.disableLables' is ignored; did you mean 'disableLabels'?",
        "masterConfig.restrictions.disableLables is an unknown key",
    ),
    ("workerConfig: {sleepInterval: 5m}", "unknown key 'sleepInterval'", "sleepInterval is an unknown key"),
    ("workerConfig: 'core: {sleepIntervall: 5m}'", "did you mean 'sleepInterval'?", None),
    ("workerConfig: {core: {sleepInterval: 5 min}}", "invalid core.sleepInterval", None),
    (
        "node: {extraArgs: [--nfd-worker.sleep-intervall=5m]}",
        *["extraArgs: unknown flag --nfd-worker.sleep-intervall"] * 2,
    ),
    ("node: {extraArgs: [--nfd-master.enable-taints]}", *["unknown flag --nfd-master.enable-taints"] * 2),
    ("controller: {extraArgs: [--enable-taints]}", *["unknown flag --enable-taints"] * 2),
    ("node: {extraArgs: [--nfd-worker.sleep-interval=soon]}", "invalid value 'soon'", None),
]


@pytest.mark.parametrize(("text", "of_command", "of_helm"), REFUSED, ids=range(len(REFUSED)))
def test_a_slip_is_refused_with_its_place(by_command, by_helm, text, of_command, of_helm):
    with pytest.raises(UsageError) as caught:
        by_command(text)
    assert of_command in caught.value.cause
    if of_helm:
        with pytest.raises(RuntimeError) as caught:
            by_helm(text)
        assert of_helm in str(caught.value)


def test_ids_in_the_workers_config_keep_their_spelling_and_helm_asks_for_quotes(by_command, by_helm):
    rule = "{name: a, matchFeatures: [{feature: kernel.config, matchExpressions: {KVM: [y]}}]}"
    pci = "{deviceClassWhitelist: [0380, 0300, 12, 15e3]}"
    text = f"workerConfig: {{sources: {{pci: {pci}, custom: [{rule}]}}}}"

    stored = by_command(text)["ConfigMap", "intel-k8s", "nfd-worker-conf"]["data"]["nfd-worker.conf"]

    config, _ = build_config(Config, "conf", parse_documents(stored, "conf", keep_spelling=True), "")
    assert config.sources.pci.device_class_whitelist == ("0380", "0300", "12", "15e3")
    assert json.loads(stored)["sources"]["custom"][0]["matchFeatures"][0]["matchExpressions"] == {
        "KVM": ["y"]
    }
    with pytest.raises(
        RuntimeError, match=r"deviceClassWhitelist\[0\] has no quotes, so Helm reads it as 192"
    ):
        by_helm("workerConfig: {sources: {pci: {deviceClassWhitelist: [0300]}}}")


@pytest.mark.parametrize(
    "text",
    [
        """
node:
  nodeSelector: {node-role.kubernetes.io/worker: ""}
  extraArgs: [-v, "2", --nfd-worker.sleep_interval, 5m, --nfd-topology-updater.sleep-interval=10s]
controller: {extraArgs: [--nfd-master.enable-taints, --webhook.v=2, --operator.leader-elect]}
topologyUpdater: {enabled: true}
resources: {node: {limits: {memory: 1181116006400m, cpu: 1500m}, requests: {memory: 0}}}
plugins: {qat: {a: {provisioning: {devices: {"0000:6B:00.0": dc}}}}}
masterConfig: {enabletaints: true, klog: {anything: 1}}
workerConfig: "sources: {storage: {}}"
global: {nodeSelector: {a: null}}
""",
        "part: nfd\nnode: {extraArgs: [-sleep-interval=5m]}",
        "part: epc-register\nnode: {extraArgs: [--epc-hook.v=1]}\ncontroller: {extraArgs: [--webhook.v=1]}",
    ],
    ids=range(3),
)
def test_what_only_looks_like_a_slip_passes(by_command, by_helm, text):
    found = by_helm(text)

    assert found
    assert found.items() <= by_command(text).items()
