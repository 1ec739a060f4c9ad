"""Upgrades from each release's own chart, which is kept in charts/, on real kubelets.

The old objects run today's image: a release's image cannot be built without its source.
"""

import contextlib
from pathlib import Path

import pytest

from intel_k8s.base.documents import parse_documents
from intel_k8s.host.samples import load_sample
from intel_k8s.manifests.plugins.kinds import PLUGINS
from tests.e2e.machines import fully_offered, no_label_lost, offered
from tests.install.support import everything_of_ours
from tests.manifests.helm import CHART
from tests.support import eventually

OLDEST, NEWEST = sorted((Path(__file__).parent / "charts").glob("*.tgz"))
CARD, MONITORING = "gpu.intel.com/i915", "gpu.intel.com/monitoring"
SECRET = "/api/v1/namespaces/intel-k8s/secrets/intel-k8s-webhook-tls"
GPU = PLUGINS["gpu"].kind.path(name="intel-k8s")
TOLERATIONS = [{"key": "hardware", "operator": "Exists"}]
SGX_RESOURCES = {"sgx.intel.com/enclave", "sgx.intel.com/provision", "sgx.intel.com/epc"}


@pytest.fixture(scope="module")
def machines(image, cluster):
    cluster.load_image(image)
    cluster.add_nodes({"sgx": load_sample("sgx-server"), "gpu": load_sample("gpu")})
    cluster.kubectl("taint", "node", "gpu", "hardware=gpu:NoSchedule")
    return cluster


@pytest.fixture
def upgrading(machines, command):
    """Checks that a block turns an install of the old `default` into the agent, and loses nothing."""

    @contextlib.contextmanager
    def upgrading():
        machines.client.patch(GPU, {"spec": {"sharedDevNum": 3}}, fieldManager="kubectl-edit")
        command("status", "--wait")
        eventually(lambda: offered(machines)["gpu"].get(CARD) == "6", 180)
        before = fully_offered(machines, {"sgx": SGX_RESOURCES, "gpu": {CARD, MONITORING}}, 180)
        del before["gpu"][MONITORING]
        secret = machines.client.get(SECRET)["data"]
        pod = machines.run_pod(limits={"sgx.intel.com/epc": "1Mi"})
        with no_label_lost(machines):
            yield
            command("status", "--wait")
            eventually(lambda: components(machines) == ["agent", "agent", "controller", "controller"], 120)
            eventually(lambda: offered(machines) == before, 120)
        assert machines.client.get(GPU)["spec"]["sharedDevNum"] == 3
        assert machines.client.get(SECRET)["data"] == secret
        assert "sgx_enclave" in machines.exec(pod, "ls /dev")
        machines.run_pod(limits={CARD: "1"}, spec={"tolerations": TOLERATIONS})  # the agent answers, too
        machines.client.delete("/api/v1/namespaces/default/pods", gracePeriodSeconds=0)

    yield upgrading
    command("uninstall", "--prune")
    eventually(lambda: not everything_of_ours(machines), 120)


def components(cluster):
    pods = cluster.client.list("/api/v1/namespaces/intel-k8s/pods")
    return sorted(pod["metadata"]["labels"]["app.kubernetes.io/component"] for pod in pods)


def values_for(image):
    return {"image": image.name, "devices": ["sgx", "gpu"], "tolerations": TOLERATIONS}


@pytest.mark.parametrize(
    "chart", [OLDEST, pytest.param(NEWEST, marks=pytest.mark.long)], ids=lambda path: path.stem
)
def test_an_install_by_command_upgrades_with_nothing_lost(machines, command, helm, upgrading, image, chart):
    # A release's chart and its command make the same objects.
    for objects in (
        helm("show", "crds", chart),
        helm("template", chart, "--namespace=default", values=values_for(image)),
    ):
        machines.client.apply(parse_documents(objects, "helm"), fieldManager="intel-k8s")

    with upgrading():
        assert "dropping" not in command("install", "--reuse-values")


@pytest.mark.parametrize(
    "chart", [pytest.param(OLDEST, marks=pytest.mark.long), NEWEST], ids=lambda path: path.stem
)
def test_a_helm_release_upgrades_with_nothing_lost(machines, command, helm, upgrading, image, chart):
    helm("install", "intel-k8s", chart, "--namespace=default", values=values_for(image))

    with upgrading():
        command("install", "crds")
        upgrade, values = ("upgrade", "intel-k8s", CHART, "--namespace=default", "--wait"), values_for(image)
        with pytest.raises(RuntimeError, match='"sharedDevNum":3'):
            helm(*upgrade, values=values)
        helm(*upgrade, values=values | {"plugins": {"gpu": {"intel-k8s": {"sharedDevNum": 3}}}})

    helm("uninstall", "intel-k8s", "--namespace=default", "--wait")
