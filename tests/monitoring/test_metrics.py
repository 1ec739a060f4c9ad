"""The page and the alerts name the metrics that the roles really serve."""

import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from intel_k8s.kube.kinds import NODE
from intel_k8s.manifests.crds import topology_crd
from intel_k8s.manifests.parts import build
from intel_k8s.manifests.plugins import kinds as plugins
from intel_k8s.manifests.values.flags import Choices
from tests.kubelet.pod_resources import serve_pod_resources
from tests.monitoring.support import ALERTS_FILE, DOCUMENTED, PAGE, metrics_in
from tests.support import eventually, free_port, http_get, metric, without_workloads


@pytest.fixture
def pod_resources():
    with serve_pod_resources() as kubelet:
        yield kubelet


def test_the_page_has_exactly_what_a_process_with_every_role_serves(
    fresh_api, start, short_dir, pod_resources
):
    api, port = fresh_api, free_port()
    api.client.apply(without_workloads(build(Choices().to_values())))
    api.client.apply([topology_crd()])
    api.client.create({"metadata": {"name": "a"}}, NODE.path())
    refused = api.client.create(
        plugins.sample("sgx", nodeSelector={"not a key": ""}) | {"metadata": {"name": "bad"}}
    )
    process = start(
        "--role=device-plugin,epc-hook,nfd-worker,nfd-topology-updater,nfd-master,webhook,operator",
        *(f"--kubeconfig={api.kubeconfig}", "--namespace=intel-k8s", "--node-name=a", "--sample=sgx-server"),
        *(f"--metrics-bind-address=127.0.0.1:{port}", f"--device-plugin.plugin-dir={short_dir}"),
        f"--nfd-topology-updater.podresources-socket={pod_resources.socket}",
        *("--epc-hook.register", "--operator.leader-elect", "--operator.image=example.com/a:1"),
        *("--webhook.self-signed", "--webhook.bind-address=127.0.0.1", f"--webhook.port={free_port()}"),
    )
    eventually(lambda: http_get(port, "/readyz")[0] == 200)
    eventually(lambda: metric(port, "intel_k8s_operator_blocked", resource="bad") == 1)

    text = http_get(port, "/metrics")[1]
    assert set(re.findall(r"(?m)^# TYPE (?!process_)(\w+)", text)) == DOCUMENTED.keys()
    assert metrics_in(PAGE + ALERTS_FILE.read_text()) == DOCUMENTED.keys()
    for sample in (each for family in text_string_to_metric_families(text) for each in family.samples):
        if (name := sample.name.removesuffix("_count")) in DOCUMENTED:
            assert sample.labels.keys() == DOCUMENTED[name], name

    api.client.delete(refused)
    eventually(lambda: metric(port, "intel_k8s_operator_blocked") == 0)
    assert process.running  # no answer would count as 0 too
