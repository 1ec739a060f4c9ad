"""Upgrades of the objects that each release's chart makes. tests/e2e/test_upgrade.py has the pods."""

import json
import re

import pytest

from intel_k8s.base.documents import parse_documents
from intel_k8s.base.errors import SetupError
from intel_k8s.kube.kinds import DAEMON_SET, DEPLOYMENT
from intel_k8s.manifests.plugins.kinds import PLUGINS
from tests import REPOSITORY
from tests.install.originals import thing
from tests.install.support import IMAGE, add_node, names, writes
from tests.manifests.helm import CHART, helm

CHARTS = REPOSITORY / "tests/e2e/charts"
GPU, QAT, SGX = (PLUGINS[family].kind for family in ("gpu", "qat", "sgx"))
_MONITOR = {"name": "main", "image": "x", "resources": {"limits": {"gpu.intel.com/monitoring": "1"}}}
EXPORTER = thing("v1", "Pod", "exporter", "intel-k8s", spec={"containers": [_MONITOR]})


@pytest.fixture
def released(server, crds):
    def released(version, **values):
        text = helm("template", CHARTS / f"intel-k8s-{version}.tgz", "--kube-version=1.34.0", values=values)
        server.client.apply(parse_documents(text, "helm"), fieldManager="intel-k8s")

    return released


@pytest.fixture
def values_file(tmp_path):
    def values_file(text):
        (tmp_path / "values.yaml").write_text(text)
        return f"--values={tmp_path}/values.yaml"

    return values_file


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_default_becomes_the_agent_and_keeps_edits_but_not_monitoring(server, released, install, version):
    released(version)
    server.client.patch(GPU.path(name="intel-k8s"), {"spec": {"sharedDevNum": 3}})

    install("--reuse-values")

    assert names(server, DAEMON_SET) == {"intel-k8s-agent"}
    assert not names(server, SGX)
    spec = server.client.get(GPU.path(name="intel-k8s"))["spec"]
    assert spec == {"sharedDevNum": 3, "nodeSelector": PLUGINS["gpu"].node_selector}
    install("--reuse-values")
    assert server.client.get(PLUGINS["dsa"].kind.path(name="intel-k8s"))["spec"]["sharedDevNum"] == 10
    install("--devices=gpu")
    assert not names(server, PLUGINS["dsa"].kind)


def test_monitoring_that_a_pod_uses_stops_the_upgrade(server, released, install, values_file):
    released("0.2.0")
    server.client.create(EXPORTER)
    since = server.mark()

    with pytest.raises(SetupError, match="Pod intel-k8s/exporter") as refusal:
        install()
    assert "plugins.gpu.intel-k8s.enableMonitoring" in refusal.value.fix
    assert not writes(server, since)

    install(values_file("plugins: {gpu: {intel-k8s: {enableMonitoring: true}}}"))
    assert server.client.get(GPU.path(name="intel-k8s"))["spec"]["enableMonitoring"]


def test_a_dormant_resource_stops_the_upgrade_until_it_is_named(server, released, install, values_file):
    released("0.1.0", part="agent")
    server.client.create(thing(QAT.api_version, QAT.name, "left-over", spec={}))

    with pytest.raises(SetupError, match="QatDevicePlugin left-over"):
        install("agent")

    install(values_file("plugins: {qat: {left-over: {disabled: true}}}"))
    assert server.client.get(QAT.path(name="left-over"))["spec"]["disabled"]


def test_the_agent_does_not_take_a_node_that_a_selector_kept_out(server, released, install):
    released("0.2.0", devices=["qat", "sgx"])
    server.client.patch(QAT.path(name="intel-k8s"), {"spec": {"nodeSelector": {"crypto": "yes"}}})
    add_node(server, "spare", **PLUGINS["qat"].node_selector)

    with pytest.raises(SetupError, match="qat on spare"):
        install("--reuse-values")

    install("--devices=sgx")
    assert names(server, QAT) == {"intel-k8s"}


@pytest.fixture
def release(server, crds):
    def release(verb, chart, **values):
        flags = "--namespace=intel-k8s", "--skip-crds", f"--kubeconfig={server.kubeconfig}"
        helm(verb, "ours", chart, *flags, values=values | {"image": IMAGE})

    server.client.create(thing("v1", "Namespace", "intel-k8s"))
    return release


def test_helm_stops_at_a_dormant_pool(server, release):
    release("install", CHARTS / "intel-k8s-0.1.0.tgz", part="agent")
    server.client.create(thing(QAT.api_version, QAT.name, "left-over", spec={}))

    with pytest.raises(RuntimeError, match="QatDevicePlugin left-over does nothing now"):
        release("upgrade", CHART, part="agent")


def test_helm_stops_and_prints_the_values_that_keep_what_is_in_use(server, release):
    def path(family):
        return PLUGINS[family].kind.path(name="intel-k8s")

    release("install", CHARTS / "intel-k8s-0.2.0.tgz")
    server.client.patch(path("gpu"), {"spec": {"sharedDevNum": 3}}, fieldManager="kubectl-edit")
    on_one_node = {"status": {"desiredNumberScheduled": 1, "numberReady": 1}}
    server.client.patch(f"{path('dsa')}/status", on_one_node)  # while no node has an IAA
    server.client.create(EXPORTER)

    with pytest.raises(RuntimeError, match="add these to your values") as refusal:
        release("upgrade", CHART)
    values = json.loads(re.search(r"\{.*\}", str(refusal.value))[0])
    kept = {"gpu": {"sharedDevNum": 3, "enableMonitoring": True}, "dsa": {"sharedDevNum": 10}}
    assert values == {"plugins": {family: {"intel-k8s": spec} for family, spec in kept.items()}}

    release("upgrade", CHART, **values)
    for family, spec in kept.items():
        assert server.client.get(path(family))["spec"] == spec | {
            "nodeSelector": PLUGINS[family].node_selector
        }
    assert not names(server, SGX)


def test_helm_does_not_let_the_agent_take_a_node_that_a_selector_kept_out(server, release):
    pools = {"qat": {"intel-k8s": {"nodeSelector": {"crypto": "yes"}}}}
    release("install", CHARTS / "intel-k8s-0.2.0.tgz", devices=["qat"], plugins=pools)
    add_node(server, "plain")
    add_node(server, "chosen", crypto="yes", **PLUGINS["qat"].node_selector)
    add_node(server, "spare", **PLUGINS["qat"].node_selector)

    with pytest.raises(RuntimeError, match="qat on spare"):
        release("upgrade", CHART, devices=["qat"], plugins=pools)

    release("upgrade", CHART, devices=[], plugins=pools)


def test_one_node_gets_one_replica_unless_the_values_say_otherwise(server, install, values_file):
    def replicas(*words):
        install(*words)
        return server.client.get(DEPLOYMENT.path("intel-k8s", "intel-k8s-controller"))["spec"]["replicas"]

    add_node(server, "only")
    assert replicas() == 1
    add_node(server, "second")
    assert replicas("--reuse-values") == 2
    server.client.delete("/api/v1/nodes/second")
    assert replicas(values_file("controller: {replicas: 2}")) == 2
