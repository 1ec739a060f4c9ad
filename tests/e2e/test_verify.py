"""`verify` on a real kubelet. Device files are /dev/null there, so at best they open and do not answer."""

import json
import signal
import time

import pytest

from intel_k8s.base.documents import dump_documents
from intel_k8s.host.samples import load_sample
from intel_k8s.kube.kinds import MUTATING_WEBHOOK
from intel_k8s.manifests.webhook import REGISTRATION
from intel_k8s.verify.pod import LABEL
from intel_k8s.verify.trial import _GRACE_SECONDS
from tests.cluster.client import ApiError
from tests.cluster.tools import KUBERNETES_VERSION
from tests.e2e.machines import offered
from tests.manifests.helm import CHART
from tests.support import eventually, run

NODE = "worker"
GPU, NPU, EPC = "gpu.intel.com/i915", "npu.intel.com/accel", "sgx.intel.com/epc"
RESOURCES = GPU, NPU, EPC, "sgx.intel.com/enclave", "sgx.intel.com/provision"
SILENT = ("opened", "driver-silent")
DEVICES = ["gpu", "npu", "sgx"]


@pytest.fixture(scope="module")
def machines(image, cluster):
    cluster.load_image(image)
    cluster.add_node(NODE, load_sample("everything"))
    return cluster


@pytest.fixture
def install_with(machines, install, tmp_path):
    def install_with(**values):
        (tmp_path / "values.yaml").write_text(dump_documents([{"devices": DEVICES, **values}]))
        install("--values", tmp_path / "values.yaml")
        eventually(lambda: set(RESOURCES) <= offered(machines)[NODE].keys())

    return install_with


@pytest.fixture
def installed(machines, install_with):
    if not machines.client.get("/apis/apps/v1/namespaces/intel-k8s/daemonsets/intel-k8s-agent"):
        install_with()


def left_behind(cluster):
    kinds = "/api/v1/pods", "/apis/batch/v1/jobs"
    return [each for kind in kinds for each in cluster.client.list(kind, labelSelector=LABEL)]


@pytest.fixture
def verify(machines):
    """Runs it, and returns the step and the problem's code by resource. `verify.said` is the whole output."""

    def verify(*words):
        result = run("verify", *words, "-o", "json", "--kubeconfig", machines.kubeconfig)
        print(result.stdout, result.stderr)
        verify.said, results = result.stdout, json.loads(result.stdout)["results"]
        assert result.returncode == any(each["reached"] != "skipped" for each in results)
        assert not left_behind(machines)
        return {each["resource"]: (each["reached"], each["problem"]["code"]) for each in reversed(results)}

    return verify


def test_a_file_that_opens_and_does_not_answer_is_a_failure(installed, verify):
    assert verify() == dict.fromkeys(RESOURCES, SILENT)


def test_what_is_full_is_skipped_and_not_even_the_lowest_workload_is_preempted(installed, machines, verify):
    lowly = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "lowly"}}
    machines.client.create(lowly | {"value": -2_000_000})

    def create():
        try:
            return machines.create_pod(limits={NPU: "1"}, spec={"priorityClassName": "lowly"})
        except ApiError as error:  # the API server learns of the class by a watch
            raise AssertionError(error) from None

    pod = eventually(create)
    machines.wait_for_pod(pod)
    assert verify("--devices=npu") == {NPU: ("skipped", "full")}
    assert "deletionTimestamp" not in machines.client.get(pod)["metadata"]
    machines.client.delete(pod)


@pytest.mark.parametrize("how", [signal.SIGTERM, pytest.param(signal.SIGKILL, marks=pytest.mark.long)])
def test_it_leaves_nothing_behind_when_it_is_ended(installed, machines, start, how):
    process = start("verify", "--devices=sgx", "--timeout=5s", f"--kubeconfig={machines.kubeconfig}")
    eventually(lambda: len(left_behind(machines)) == 2)
    signalled = time.monotonic()
    process.popen.send_signal(how)
    assert process.popen.wait() == (-how if how == signal.SIGKILL else 128 + how)
    left = left_behind(machines)
    if time.monotonic() - signalled > _GRACE_SECONDS:  # it waits no longer for a slow kubelet
        left = [each for each in left if "deletionTimestamp" not in each["metadata"]]
    assert bool(left) == (how == signal.SIGKILL)
    eventually(lambda: not left_behind(machines), 120)


def test_a_missing_webhook_is_named(installed, machines, verify):
    machines.client.delete(MUTATING_WEBHOOK.path(name=REGISTRATION))
    pod = {"containers": [{"name": "main", "image": "any", "resources": {"limits": {EPC: "1Mi"}}}]}

    def is_left_alone():
        made = machines.client.create(
            {"metadata": {"name": "a"}, "spec": pod}, "/api/v1/namespaces/default/pods", dryRun="All"
        )
        return list(made["spec"]["containers"][0]["resources"]["limits"]) == [EPC]

    eventually(is_left_alone)  # the API server learns of the deletion by a watch
    assert verify("--devices=sgx")[EPC] == ("created", "webhook-missing")


def test_a_wrong_cdi_folder_and_a_file_that_cannot_be_opened_are_told_apart(machines, install_with, verify):
    machines.nodes[NODE].path("/dev/accel/accel0").chmod(0o660)
    install_with(paths={"cdi": "/var/lib/unread"}, plugins={"npu": {"intel-k8s": {"cdi": False}}})
    for stale in machines.nodes[NODE].path("/run/cdi").glob("*"):
        stale.unlink()
    wanted = {GPU: ("scheduled", "cdi-unresolvable"), NPU: ("present", "file-unopenable")}
    eventually(lambda: verify("--devices=gpu,npu") == wanted)
    assert "`cdi: false`" in verify.said
    group = machines.nodes[NODE].path("/dev/accel/accel0").stat().st_gid
    assert f"--groups {group}" in verify.said
    assert verify("--devices=npu", f"--groups={group}") == {NPU: SILENT}


@pytest.mark.long
@pytest.mark.skipif(KUBERNETES_VERSION < "1.34", reason="DRA needs Kubernetes 1.34")
def test_helm_test_tries_a_device_class_with_its_own_rights(machines, installed, command, helm, image):
    command("uninstall", "--prune")
    eventually(lambda: not machines.client.get("/api/v1/namespaces/intel-k8s"), 120)
    values = {
        "image": image.name,
        "devices": ["gpu"],
        "plugins": {"gpu": {"intel-k8s": {"allocation": "dra"}}},
    }
    helm("install", "ours", CHART, values=values)
    eventually(lambda: machines.client.list("/apis/resource.k8s.io/v1/resourceslices"), 240)
    with pytest.raises(RuntimeError, match="intel-k8s-verify"):
        helm("test", "ours")
    said = machines.kubectl("logs", "--namespace=intel-k8s", "intel-k8s-verify")
    print(said)
    assert f"failed driver-silent  deviceclass/gpu.intel.com on {NODE}" in said
    assert "skipped not-harmless  deviceclass/gpu-vfio.intel.com" in said
    assert not left_behind(machines) + machines.client.list("/apis/resource.k8s.io/v1/resourceclaims")
    assert not machines.client.get(
        "/apis/rbac.authorization.k8s.io/v1/namespaces/intel-k8s/rolebindings/intel-k8s-verify"
    )
