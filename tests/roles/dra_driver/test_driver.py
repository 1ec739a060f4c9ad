"""The role against a real API server: its slices, Prepare, restarts and changes of owner."""

import json
import shutil
import socket
import uuid

import grpc
import pytest

from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, RECORD, Assignment, encode_record
from intel_k8s.host.samples import load_sample
from intel_k8s.kube.kinds import RESOURCE_SLICE
from intel_k8s.kubelet.protocols import drahealth_pb2, registration_pb2
from tests.cluster.apiserver import ApiServer
from tests.devices.support import NLB0, NLB3, pci_path
from tests.kubelet.pod_resources import serve_pod_resources
from tests.provisioning.drivers import Idxd
from tests.provisioning.machine import Machine
from tests.provisioning.mounting import mounted
from tests.provisioning.support import DSA, queue, template
from tests.roles.device_plugin.kubelet import Kubelet
from tests.roles.dra_driver.support import CARD0, CARD1, GATES, GPU, SimulatedNode, listed_pod, report_of
from tests.support import assert_explained, eventually, lay_out, run, run_json

pytestmark = pytest.mark.slow

I915 = "gpu.intel.com/i915"
GPUS = "--sample=gpu", "--devices=gpu"


@pytest.fixture(scope="module")
def gated_api():
    with ApiServer(flags=["--feature-gates=" + ",".join(f"{gate}=true" for gate in GATES)]) as server:
        yield server


def simulated_node(server, folder):
    if not server.client.get("/apis/resource.k8s.io/v1"):
        pytest.skip("DRA needs Kubernetes 1.34")
    with serve_pod_resources() as answers:
        yield SimulatedNode(server, folder, answers)


@pytest.fixture
def node(api, short_dir):
    yield from simulated_node(api, short_dir)


@pytest.fixture
def gated(gated_api, short_dir):
    yield from simulated_node(gated_api, short_dir)


def test_every_family_is_published_as_scan_shows_it_and_prepared(node, start):
    driver = start("dra-driver", "--sample=everything", *node.flags)
    shown = run_json("scan", "--sample=everything", f"--node-name={node.name}")["resourceSlices"]
    for name in {each["spec"]["driver"] for each in shown}:
        parts = [each["spec"]["devices"] for each in shown if each["spec"]["driver"] == name]
        node.wait_for_entries(*(each["name"] for part in parts for each in part), driver=name)
    assert node.slices()[0]["metadata"]["ownerReferences"][0]["uid"] == node.uid

    by_path = "/dev/dri/by-path/pci-0000:9a:00.0"
    for family, device, files in [
        ("gpu", CARD1, f"{by_path}-card {by_path}-render /dev/dri/card1 /dev/dri/renderD129"),
        ("qat", "qatvf-0000-6b-00-2", "/dev/vfio/32 /dev/vfio/vfio"),
        ("npu", "0000-00-0b-0-0x7d1d", "/dev/accel/accel0"),
        ("fpga", "0000-5e-00-0", "/dev/dfl-port.1"),
        ("sgx", "sgx-enclave-7", "/dev/sgx/enclave /dev/sgx_enclave"),
        ("sgx", "sgx-provision", "/dev/sgx/provision /dev/sgx_provision"),
    ]:
        name = f"{family}.intel.com"
        answer = node.prepare(node.claim(device, driver=name), driver=name)
        assert node.files(answer) == files.split()
        assert [(each.pool_name, each.device_name) for each in answer.devices] == [(node.name, device)]

    queue = node.claim("0000-6a-01-0-wq0", driver="dsa.intel.com")
    [edits] = node.edits(node.prepare(queue, driver="dsa.intel.com"))
    assert [each["hostPath"] for each in edits["deviceNodes"]] == ["/dev/dsa/wq0.0"] * 2  # one is a link
    both = node.claim("qatvf-0000-70-00-1", "qatvf-0000-70-00-2", driver="qat.intel.com")
    variables = [each["env"] for each in node.edits(node.prepare(both, driver="qat.intel.com"))]
    assert variables == [["QAT0=0000:70:00.1"], ["QAT1=0000:70:00.2"]]

    with node.channel() as channel:
        raw = channel.unary_unary("/pluginregistration.Registration/GetInfo")(b"")
    info = registration_pb2.PluginInfo.FromString(raw)
    assert (info.type, info.name, info.supported_versions[0]) == ("DRAPlugin", GPU, "v1.DRAPlugin")
    assert info.supported_versions[1:] == ["v1.DRAResourceHealth", "v1alpha1.DRAResourceHealth"]
    assert driver.stop() == 0
    assert not list(node.folder.glob("registry/*"))


def test_slices_are_put_back_and_a_restart_writes_none(gated, start):
    words = "dra-driver", "--sample=everything", "--devices=gpu,sgx", "--gpu-shared-dev-num=3", *gated.flags
    gated.cordon("0000:9a:00.0")
    first = start(*words, "--consumable-capacity")
    gated.wait_for_entries("sgx-enclave", "sgx-provision", driver="sgx.intel.com")
    gated.wait_for_entries(CARD0, CARD1)
    assert gated.entries()[CARD0]["allowMultipleAllocations"]
    eventually(lambda: (report := report_of(gated, "sgx")) and report.counted_in_slices)
    deletion = gated.api.mark()
    gated.api.client.delete(RESOURCE_SLICE.path(), fieldSelector=f"spec.nodeName={gated.name}")
    gated.wait_for_entries("sgx-enclave", "sgx-provision", driver="sgx.intel.com")
    gated.wait_for_entries(CARD0, CARD1)
    eventually(lambda: len(gated.slice_writes(deletion)) >= 2)  # a write shows before it is logged
    first.kill()

    mark = gated.api.mark()
    second = start(*words, "--consumable-capacity")
    assert not gated.prepare(gated.claim(CARD0, shareID=str(uuid.uuid4()))).error
    for_nothing = gated.claim(CARD0, shareID=str(uuid.uuid4()), consumedCapacity={"shares": "0"})
    assert "only a monitor" in gated.prepare(for_nothing).error
    gated.cordon()  # a change, whose one write comes after any that the start would make
    eventually(lambda: "taints" not in gated.entries()[CARD1])
    assert second.stop() == 0
    assert [each["verb"] for each in gated.slice_writes(mark)] == ["update"]


def test_an_unwell_device_is_tainted_and_shows_in_the_health_stream(gated, start):
    root = lay_out(gated.folder / "root", load_sample("gpu"))
    start("dra-driver", f"--host-root={root}", "--devices=gpu", "--shared-dev-num=2", *gated.flags)
    gated.wait_for_entries(CARD0, CARD1, f"{CARD0}-1", f"{CARD1}-1")  # 1.34, so only if asked for
    lay_out(root, f"{pci_path('0000:29:00.0')}/gpu_health = critical")
    [taint] = eventually(lambda: gated.entries()[CARD0].get("taints"))
    assert (taint["key"], taint["effect"]) == ("intel-k8s/unhealthy", "NoSchedule")
    assert gated.entries()[CARD0]["attributes"]["health"] == {"string": "Unhealthy"}
    with gated.channel() as channel:
        for version in ("v1", "v1alpha1"):
            raw = next(channel.unary_stream(f"/{version}.DRAResourceHealth/NodeWatchResources")(b""))
            devices = drahealth_pb2.NodeWatchResourcesResponse.FromString(raw).devices
            unwell = {each.device.device_name for each in devices if each.health == drahealth_pb2.UNHEALTHY}
            assert unwell == {CARD0, f"{CARD0}-1"}


def test_without_gates_a_cordoned_device_is_withdrawn_and_sharing_is_by_copies(node, start):
    driver = start("dra-driver", *GPUS, "--shared-dev-num=2", "--consumable-capacity", *node.flags)
    node.wait_for_entries(CARD0, CARD1, f"{CARD0}-1", f"{CARD1}-1")
    driver.wait_for_log("DRAConsumableCapacity is off")
    first, second, again = node.prepare(node.claim(CARD0), node.claim(f"{CARD0}-1"), node.claim(CARD0))
    assert node.files(first) == node.files(second)
    assert "holds" in again.error
    node.cordon("0000:29:00.0")
    node.wait_for_entries(CARD1, f"{CARD1}-1")


def test_prepare_works_every_time_and_its_files_are_all_the_state(node, start):
    driver = start("dra-driver", *GPUS, *node.flags)
    holder, rival, other = node.claim(CARD0), node.claim(CARD0), node.claim(CARD1)
    files = node.files(node.prepare(holder))
    shutil.rmtree(node.folder / "cdi")  # as a reboot does
    assert node.files(node.prepare(holder)) == files
    driver.kill()

    [path] = node.folder.glob("cdi/*")
    spec = json.loads(path.read_text())
    newer = json.loads(spec["annotations"]["intel-k8s/claim"]) | {"version": 9, "more": True}
    path.write_text(json.dumps(spec | {"annotations": {"intel-k8s/claim": json.dumps(newer)}}))
    (node.folder / f"cdi/{GPU}-claim-damaged.json").write_text('{"cdiVersion": ')
    start("dra-driver", *GPUS, *node.flags)
    refused, granted = node.prepare(rival, other)
    assert f"the claim default/{holder['metadata']['name']} holds {CARD0}" in refused.error
    assert not granted.error
    (node.folder / f"cdi/{GPU}-claim-damaged.json").unlink()

    node.api.client.delete(holder)
    assert "deleted or replaced" in node.prepare(holder).error
    assert [each.error for each in node.unprepare(holder, rival)] == ["", ""]
    assert node.files(node.prepare(rival)) == files


def test_a_monitor_gets_devices_in_use_and_takes_none_away(node, start):
    start("dra-driver", *GPUS, *node.flags)
    watching = node.api.namespace()
    label = {"metadata": {"labels": {"resource.kubernetes.io/admin-access": "true"}}}
    node.api.client.patch(f"/api/v1/namespaces/{watching}", label)
    assert not node.prepare(node.claim(CARD0)).error
    monitor = node.claim(CARD0, CARD1, namespace=watching, adminAccess=True)
    assert {"/dev/mei0", "/dev/mei1", "/dev/dri/card0"} <= set(node.files(node.prepare(monitor)))
    node.unprepare(monitor)
    node.kubelet.pods = [listed_pod("monitor", claim=monitor, device=CARD1)]  # as if Intel's had prepared it
    assert not node.prepare(node.claim(CARD1)).error


def test_bad_parameters_fail_their_claim_alone(node, start):
    start("dra-driver", "--sample=fpga", "--devices=fpga", *node.flags)
    cases = [
        ({"afu": NLB0}, 'has no parameter "afu"; it takes afuId'),
        ({"afuId": "../../etc"}, "not 8 to 40 hexadecimal digits"),
        ({"afuId": [NLB0]}, "not 8 to 40 hexadecimal digits"),
        (
            {"afuId": NLB3},
            f"cannot read the bitstream /srv/intel.com/fpga/ce48969398f05f33946d560708be108a/{NLB3}",
        ),
        ({"apiVersion": "intel-k8s/v1", "kind": "Function", "afuId": NLB0.upper()}, ""),
    ]
    name = "fpga.intel.com"
    claims = [node.claim("0000-3b-00-0", driver=name, parameters=parameters) for parameters, _ in cases]
    answers = node.prepare(*claims, driver=name)
    for (_, cause), answer in zip(cases, answers, strict=True):
        assert cause.replace('"', "") in answer.error.replace('"', "").replace("'", "")
    assert node.edits(answers[-1])[0].keys() == {"deviceNodes"}  # and no hook


def test_intels_driver_is_waited_for_and_then_replaced_under_its_claims(node, start):
    pool = {"name": node.name, "generation": 4, "resourceSliceCount": 1}
    spec = {"driver": GPU, "nodeName": node.name, "pool": pool, "devices": [{"name": CARD0}, {"name": CARD1}]}
    theirs = node.api.client.create(
        {"metadata": {"generateName": "intel-"}, "spec": spec}, RESOURCE_SLICE.path()
    )
    running = node.claim(CARD0)
    node.kubelet.pods = [listed_pod("running", claim=running, device=CARD0)]
    with socket.socket(socket.AF_UNIX) as intel:
        intel.bind(str(node.socket()))
        intel.listen(1000)
        start("dra-driver", *GPUS, *node.flags).wait_for_log("another driver serves")
        eventually(lambda: (report := report_of(node, "gpu")) and report.problems)
        assert [each["metadata"]["name"] for each in node.slices()] == [theirs["metadata"]["name"]]
    eventually(lambda: [each["spec"]["pool"]["generation"] for each in node.slices()] == [5])
    assert list(node.entries()) == [CARD0, CARD1]
    assert "holds" in node.prepare(node.claim(CARD0)).error
    assert not node.unprepare(running).error


def follow(node, served_by=AGENT, **spec):
    node.annotate(RECORD, encode_record({"gpu": Assignment("pool", served_by, spec)}))


def healthy(kubelet):
    return [name for name, each in kubelet.plugin(I915).devices.items() if each.health == "Healthy"]


def test_a_change_of_owner_waits_for_the_old_ones_pods_in_both_directions(node, start):
    words = "device-plugin", "--follow-pools", *GPUS, *node.flags
    with Kubelet(node.folder / "plugins") as kubelet:
        follow(node)
        agent = start(*words)
        assert healthy(kubelet) == ["card0-0", "card1-0"]
        node.kubelet.pods = [listed_pod("old", ids={I915: ["card0-0"]})]
        follow(node, allocation="dra")
        node.wait_for_entries(CARD1)
        eventually(lambda: not healthy(kubelet))
        eventually(lambda: report_of(node, "gpu"))
        eventually(lambda: any("default/old" in each.cause for each in report_of(node, "gpu").problems))
        assert "from the device plugin: default/old" in node.prepare(node.claim(CARD0)).error
        node.kubelet.pods = []
        node.wait_for_entries(CARD0, CARD1)

        running, late = node.claim(CARD1), node.claim(CARD0)
        assert not node.prepare(running).error
        follow(node, allocation="plugin")
        node.wait_for_entries()
        eventually(lambda: healthy(kubelet) == ["card0-0"])
        assert not node.prepare(late).error  # it was scheduled just before the change
        with pytest.raises(grpc.RpcError, match="unhealthy"):
            kubelet.plugin(I915).allocate(["card0-0"])
        eventually(lambda: healthy(kubelet) == [])

        agent.kill()
        start(*words)
        assert [each.error for each in node.unprepare(running, late)] == ["", ""]
        eventually(lambda: healthy(kubelet) == ["card0-0", "card1-0"])
        follow(node, DAEMON_SET)
        eventually(lambda: not node.socket().exists())


def test_a_device_waits_while_a_plugin_offers_it_or_claims_share_it_under_earlier_settings(node, start):
    node.kubelet.allocatable = {"devices": [{"resource_name": I915, "device_ids": ["card1-0"]}]}
    follow(node, allocation="dra", sharedDevNum=2)
    start("device-plugin", "--follow-pools", *GPUS, *node.flags)
    node.wait_for_entries(CARD0, f"{CARD0}-1")
    share = node.claim(f"{CARD0}-1")
    assert not node.prepare(share).error
    node.kubelet.allocatable = {}
    follow(node, allocation="dra")
    node.wait_for_entries(CARD1)
    assert "holds" in node.prepare(node.claim(CARD0)).error
    node.unprepare(share)
    node.wait_for_entries(CARD0, CARD1)


def test_a_family_whose_devices_have_vanished_is_still_served(node, start):
    root = lay_out(node.folder / "root", load_sample("gpu"))
    start("dra-driver", f"--host-root={root}", "--devices=gpu", *node.flags)
    node.wait_for_entries(CARD0, CARD1)  # before that, having none says nothing
    claim = node.claim(CARD0)
    assert not node.prepare(claim).error
    shutil.rmtree(root / "dev/dri")
    node.wait_for_entries()
    assert "not on this node any more" in node.prepare(claim).error
    assert not node.unprepare(claim).error
    assert not list(node.folder.glob("cdi/*"))


def test_a_card_that_vfio_has_goes_whole_to_a_virtual_machine(node, start):
    root = lay_out(node.folder / "root", load_sample("gpu"))
    (root / "sys/class/drm/card0").unlink()
    bound = f"{pci_path('0000:29:00.0')}/driver -> ../../../bus/pci/drivers/vfio-pci"
    lay_out(root, f"{bound}\n/dev/vfio/20 c 243:0\n/dev/vfio/vfio c 10:196")
    flags = "--devices=gpu", "--shared-dev-num=2", "--manage-binding=false", "--host-cdi-dir=/cdi"
    start("dra-driver", f"--host-root={root}", *flags, *node.flags)
    node.wait_for_entries(CARD0, CARD1, f"{CARD0}-1", f"{CARD1}-1")
    assert node.entries()[CARD0]["attributes"]["driver"] == {"string": "vfio-pci"}
    assert "manageBinding" in node.prepare(node.claim(CARD0)).error

    claim = node.claim(CARD0, device_class="gpu-vfio.intel.com")
    answer = node.prepare(claim)
    assert node.files(answer) == ["/dev/vfio/20", "/dev/vfio/vfio"]
    node.wait_for_entries(CARD1, f"{CARD1}-1")
    [mount] = node.edits(answer)[0]["mounts"]
    assert mount["containerPath"].endswith(
        f"/resourceclaims/{claim['metadata']['name']}/it/{GPU}-metadata.json"
    )
    [request] = json.loads((node.folder / mount["hostPath"][1:]).read_text())["requests"]
    assert request["devices"][0]["attributes"] == {
        "resource.kubernetes.io/pciBusID": {"string": "0000:29:00.0"}
    }
    node.unprepare(claim)
    assert not list(node.folder.glob("cdi/*"))


def test_it_needs_the_api():
    assert_explained(run("dra-driver", "--sample=gpu", "--node-name=a"), "kubeconfig")


def test_provisioning_makes_the_queues_and_a_change_waits_for_their_claim(node, start, tmp_path):
    machine, dsa = Machine(), "dsa.intel.com"
    Idxd(machine, DSA, "dsa0")
    (tmp_path / "dsa.conf").write_text(template(queue(0), queue(1)))
    with mounted(machine) as prefix:
        flags = f"--host-prefix={prefix}", "--devices=dsa", f"--dsa-config={tmp_path}"
        driver = start("dra-driver", *flags, *node.flags)
        eventually(lambda: len(node.entries(dsa)) == 2)
        first, second = node.entries(dsa)
        claim = node.claim(second, driver=dsa)
        assert not node.prepare(claim, driver=dsa).error
        node.kubelet.pods = [listed_pod("mover", claim=claim, device=second, driver=dsa)]
        machine.writes.clear()

        (tmp_path / "dsa.conf").write_text(template(queue(0, mode="shared", threshold=8)))
        driver.wait_for_log("waits, because the pod default/mover holds it")
        node.wait_for_entries(driver=dsa)
        assert "being provisioned" in node.prepare(node.claim(first, driver=dsa), driver=dsa).error
        assert not machine.writes

        node.unprepare(claim, driver=dsa)
        node.kubelet.pods = []
        eventually(
            lambda: node.entries(dsa).get(first, {}).get("attributes", {}).get("mode") == {"string": "shared"}
        )
    assert not machine.harm
