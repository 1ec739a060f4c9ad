"""Claims on a real kubelet with the image, with the default feature gates and with the optional ones."""

import json

import pytest

from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, RESOURCE_SLICE
from intel_k8s.manifests.dra import HELD_CLAIMS
from intel_k8s.manifests.plugins.daemonset import INSTANCE
from intel_k8s.manifests.plugins.kinds import PLUGINS
from tests.cluster.client import ApiError
from tests.cluster.tools import KUBERNETES_VERSION
from tests.devices.support import USER
from tests.e2e.claims import (
    NODE,
    PATIENCE,
    SAMPLES,
    FaultRun,
    change_pool,
    create_sample,
    delete_pods,
    installed,
    tool,
)
from tests.install.support import everything_of_ours, is_guarded
from tests.roles.dra_driver.support import CARD0, CARD1, GPU, entries_of
from tests.support import eventually, run

pytestmark = pytest.mark.skipif(KUBERNETES_VERSION < "1.34", reason="DRA needs Kubernetes 1.34")

EPC = "sgx.intel.com/epc"
LIST_AND_WAIT = [
    "sh",
    "-c",
    "echo $(for file in $(find /dev -type c | grep -E 'dri|vfio|accel|dsa|iax|dfl|sgx|mei'); "
    "do cat $file && echo $file; done); exec sleep 9999",
]
# What a sample's pod has of Intel's devices, where they are all free.
FILES = {
    "gpu": "dri/card0 dri/renderD128 dri/by-path/pci-0000:29:00.0-card dri/by-path/pci-0000:29:00.0-render",
    "qat": "vfio/41 vfio/vfio",
    "npu": "accel/accel0",
    "dsa": "dsa/wq0.0",
    "iaa": "iax/wq1.2",
    "fpga": "dfl-port.0",
    "sgx-provision": "sgx_provision sgx/provision",
}


@pytest.fixture(scope="module", params=[False, True], ids=["default-gates", "optional-gates"])
def gated(request):
    return request.param


@pytest.fixture(scope="module")
def site(image, gated):
    with installed(image, gated=gated) as cluster:
        yield cluster


@pytest.fixture
def machine(site):
    yield site
    delete_pods(site)


def printed(cluster, pod):
    """The words of a pod that runs LIST_AND_WAIT, which prints them all at once."""
    cluster.wait_for_pod(pod, PATIENCE)
    return eventually(lambda: cluster.pod_log(pod).split())


def printed_by_sample(cluster, name):
    pod = create_sample(cluster, name)
    eventually(lambda: cluster.client.get(pod)["status"]["phase"] == "Succeeded", PATIENCE)
    return set(cluster.pod_log(pod).split())


def start_in_turn(cluster, sample, count):
    """The scheduler may count a share twice while it stores it, and then refuse a pod that comes with it."""
    return [
        cluster.wait_for_pod(create_sample(cluster, sample, command=LIST_AND_WAIT), PATIENCE)
        for _ in range(count)
    ]


def unschedulable(cluster, pod):
    conditions = cluster.client.get(pod)["status"].get("conditions", ())
    return next((each["message"] for each in conditions if each.get("reason") == "Unschedulable"), "")


def test_every_sample_is_run():
    elsewhere = {"sgx", "sgx-capacity", "gpu-share", "gpu-and-qat", "gpu-monitor"}
    assert {path.stem for path in SAMPLES.iterdir()} == FILES.keys() | elsewhere


def test_an_ordinary_user_opens_each_familys_device_and_no_other(machine):
    pods = {name: create_sample(machine, name, command=LIST_AND_WAIT, securityContext=USER) for name in FILES}
    for name, pod in pods.items():
        assert set(printed(machine, pod)) == {f"/dev/{each}" for each in FILES[name].split()}

    machine.kubectl("label", "namespace", "default", "resource.kubernetes.io/admin-access=true")
    assert {"card0", "card1", "/dev/mei0"} <= printed_by_sample(machine, "gpu-monitor")
    [node] = json.loads(tool(machine, "top", "node", "-o", "json"))["nodes"]
    [card] = (each for each in node["devices"] if each["kernelName"] == "card0")
    assert pods["gpu"]["metadata"]["name"] in [each["name"] for each in card["pods"]]


def test_the_doctor_takes_claims_for_a_way_to_offer_devices(machine):
    assert "its DRA driver has 2 devices for claims" in tool(machine, "doctor", "node", NODE)


def test_one_claim_gets_a_gpu_and_qat_on_one_numa_node(machine):
    assert {"card0", "0000:70:00.1"} <= printed_by_sample(machine, "gpu-and-qat")


def test_two_of_three_enclaves_fit_and_the_third_follows(machine, gated):
    eventually(lambda: (EPC in machine.nodes[NODE].get()["status"]["allocatable"]) != gated, PATIENCE)
    sample = "sgx-capacity" if gated else "sgx"
    first, second = start_in_turn(machine, sample, 2)
    assert (
        sorted(printed(machine, first))
        == sorted(printed(machine, second))
        == ["/dev/sgx/enclave", "/dev/sgx_enclave"]
    )
    third = create_sample(machine, sample, command=LIST_AND_WAIT)
    eventually(lambda: unschedulable(machine, third), PATIENCE)
    machine.client.delete(first)
    machine.wait_for_pod(third, PATIENCE)


def test_a_cordoned_card_gets_no_pod_and_a_shared_one_gets_several(machine, gated):
    change_pool(machine, "gpu", sharedDevNum=2)
    tool(machine, "cordon", NODE, "card1")

    def usable():
        return [name for name, each in entries_of(machine, NODE, GPU).items() if "taints" not in each]

    eventually(lambda: usable() == ([CARD0] if gated else [CARD0, f"{CARD0}-1"]), PATIENCE)
    eventually(
        lambda: not gated or "allowMultipleAllocations" in entries_of(machine, NODE, GPU).get(CARD0, {})
    )
    sample = "gpu-share" if gated else "gpu"
    for pod in start_in_turn(machine, sample, 2):
        assert "/dev/dri/card0" in printed(machine, pod)
    third = create_sample(machine, sample)
    eventually(lambda: unschedulable(machine, third), PATIENCE)
    machine.kubectl(
        "label", "--overwrite", "namespace", "default", "resource.kubernetes.io/admin-access=true"
    )
    assert "card0" in printed_by_sample(machine, "gpu-monitor")  # which has no share left
    delete_pods(machine)
    change_pool(machine, "gpu", sharedDevNum=None)
    tool(machine, "uncordon", NODE, "card1")
    eventually(lambda: usable() == [CARD0, CARD1], PATIENCE)
    if gated:
        assert "card0" in machine.exec(machine.run_pod(limits={"intel.com/gpu": "1"}), "ls /dev/dri")


def test_the_tools_say_who_holds_the_device_that_a_claim_waits_for(machine):
    holder = machine.wait_for_pod(create_sample(machine, "npu", command=LIST_AND_WAIT), PATIENCE)
    waiting = create_sample(machine, "npu")
    eventually(lambda: unschedulable(machine, waiting), PATIENCE)
    result = run(
        "doctor", "pod", waiting["metadata"]["name"], "--output=json", f"--kubeconfig={machine.kubeconfig}"
    )
    assert "claim-in-use" in result.stdout
    assert holder["metadata"]["name"] in result.stdout
    [pod] = json.loads(tool(machine, "top", "pod", holder["metadata"]["name"], "-o", "json"))["pods"]
    assert pod["claims"]


def test_a_missing_bitstream_shows_in_the_pods_events(machine):
    machine.wait_for_pod(create_sample(machine, "fpga", command=LIST_AND_WAIT), PATIENCE)
    other = create_sample(machine, "fpga")  # the second card has another function
    selector = f"involvedObject.name={other['metadata']['name']},reason=FailedPrepareDynamicResources"
    event, *_ = eventually(lambda: machine.client.list("/api/v1/events", fieldSelector=selector), PATIENCE)
    assert "cannot read the bitstream /srv/intel.com/fpga/" in event["message"]


def test_a_node_may_write_only_its_own_slices(machine):
    [agent] = machine.client.list("/api/v1/pods", labelSelector="app.kubernetes.io/component=agent")
    bound = {"apiVersion": "v1", "kind": "Pod", "name": agent["metadata"]["name"]}
    client = machine.client_for(machine.token("intel-k8s", "intel-k8s-node", boundObjectRef=bound))

    def create(driver, **place):
        spec = {"driver": driver, "pool": {"name": NODE, "resourceSliceCount": 1}, **place}
        metadata = {"name": f"{NODE}-{driver}-99"}
        client.create({"metadata": metadata, "spec": spec}, RESOURCE_SLICE.path(), dryRun="All")

    create(GPU, nodeName=NODE)
    for driver, place in (
        (GPU, {"nodeName": "other"}),
        (GPU, {"allNodes": True}),
        ("a.example", {"nodeName": NODE}),
    ):
        with pytest.raises(ApiError, match="on its own node"):
            create(driver, **place)


def test_no_card_is_in_two_pods_and_every_pod_ends_under_faults(machine, gated):
    if gated:
        pytest.skip("`make soak-dra ARGS=--gated` runs it with the optional gates")
    FaultRun(machine).run(seed=1, steps=8)


def test_pods_end_though_kubectl_has_deleted_their_pools_and_all_else_that_it_could(machine, gated):
    """It comes last, since it removes the install."""
    if gated:
        pytest.skip("the gates make no difference to this")
    families, held = ("fpga", "npu"), CONFIG_MAP.path("intel-k8s", HELD_CLAIMS)  # the agent has only the NPU
    for family in families:
        machine.wait_for_pod(create_sample(machine, family, command=LIST_AND_WAIT), PATIENCE)
    eventually(lambda: set(families) <= (machine.client.get(held) or {}).get("data", {}).keys(), PATIENCE)

    eventually(lambda: is_guarded(machine.client, "/api/v1/namespaces/intel-k8s"))

    everything = json.dumps({"apiVersion": "v1", "kind": "List", "items": everything_of_ours(machine)})
    delete_everything = "delete", "--wait=false", "--ignore-not-found", "--filename=-"
    with pytest.raises(RuntimeError, match="pods still hold devices"):
        machine.kubectl(*delete_everything, input=everything)
    for family in families:
        machine.client.delete(PLUGINS[family].kind.path(name="claims"))
    eventually(lambda: not machine.client.list("/api/v1/pods", labelSelector=f"{INSTANCE}=claims"), PATIENCE)
    delete_pods(machine)

    eventually(lambda: not machine.client.get(held), PATIENCE)
    assert not machine.client.get(DAEMON_SET.path("intel-k8s", "intel-k8s-fpga-claims"))
    machine.kubectl(*delete_everything, input=everything)
