"""Provisioning in the real `device-plugin`, whose writes meet the modelled drivers through FUSE."""

import errno
import threading

import grpc
import pytest

from tests.kubelet.pod_resources import serve_pod_resources
from tests.provisioning.drivers import Gpu, Idxd, Qat
from tests.provisioning.machine import Machine, refuse
from tests.provisioning.mounting import mounted
from tests.provisioning.support import DSA, GPU, QAT, SECOND_QAT, holding, provisioned, queue, template
from tests.roles.device_plugin.kubelet import Kubelet
from tests.support import eventually, free_port, metric

DEDICATED, SHARED = "dsa.intel.com/wq-user-dedicated", "dsa.intel.com/wq-user-shared"


@pytest.fixture
def machine():
    machine = Machine()
    yield machine
    assert not machine.harm


@pytest.fixture
def kubelet(short_dir):
    with Kubelet(short_dir) as running, serve_pod_resources() as running.resources:
        yield running


@pytest.fixture
def plugin(machine, kubelet, start, tmp_path):
    def plugin(*flags, **options):
        port = free_port()
        process = start(
            *("device-plugin", f"--host-prefix={prefix}", f"--plugin-dir={kubelet.directory}", *flags),
            *(f"--podresources-socket={kubelet.resources.socket}", f"--cdi-dir={tmp_path}/cdi"),
            *(f"--metrics-bind-address=127.0.0.1:{port}", "--node-name=node1", "--devices=gpu,qat,dsa"),
            **options,
        )
        process.metric = lambda name, **labels: metric(port, f"intel_k8s_provisioning_{name}", **labels)
        return process

    with mounted(machine) as prefix:
        yield plugin


def offers(kubelet, resource, healthy, unhealthy=0):
    def states():
        return sorted(device.health for device in kubelet.plugin(resource).devices.values())

    eventually(lambda: states() == ["Healthy"] * healthy + ["Unhealthy"] * unhealthy)


def test_a_fresh_machine_gets_its_devices_and_a_restart_changes_nothing(machine, kubelet, plugin):
    Qat(machine, QAT), Gpu(machine, GPU), Idxd(machine, DSA, "dsa0")
    flags = "--qat-services=dc", "--gpu-vfs=2", "--dsa-dedicated-queues=3"
    process = plugin(*flags)
    for resource, count in {"qat.intel.com/dc": 4, DEDICATED: 3, "gpu.intel.com/xe": 2}.items():
        offers(kubelet, resource, count)
    process.wait_for_log("dsa0: changed to 3 work queues")
    assert process.metric("writes_total") == len(machine.writes)
    assert "no work queue is enabled" not in process.log
    assert process.stop() == 0

    machine.writes.clear()
    kubelet.restart()
    plugin(*flags)
    for resource in "qat.intel.com/dc", DEDICATED, "gpu.intel.com/xe":
        (_, first), *_ = kubelet.plugin(resource).lists
        assert {device.health for device in first.devices} == {"Healthy"}
    assert not machine.writes


def test_a_change_waits_for_the_pod_and_then_for_the_kernel(machine, kubelet, plugin, tmp_path):
    device = Idxd(machine, DSA, "dsa0")
    (tmp_path / "dsa.conf").write_text(template(queue(0), queue(1)))
    process = plugin(f"--dsa-config={tmp_path}")
    offers(kubelet, DEDICATED, 2)
    kubelet.resources.pods = [holding("mover", DEDICATED, "wq-user-dedicated-wq0.1-0")]
    machine.writes.clear()

    (tmp_path / "dsa-node1.conf").write_text(template(queue(0, mode="shared", threshold=8)))
    process.wait_for_log("dsa0: the change to 1 work queue waits, because the pod default/mover holds it")
    offers(kubelet, DEDICATED, 0, unhealthy=2)
    with pytest.raises(grpc.RpcError, match="unhealthy"):
        kubelet.plugin(DEDICATED).allocate(["wq-user-dedicated-wq0.0-0"])
    assert process.metric("problems", state="waiting") == 1

    device.open_queue(1)
    kubelet.resources.pods = []
    process.wait_for_log("because a process has wq0.1 open")
    assert not machine.writes
    device.open_queue(1, 0)
    offers(kubelet, SHARED, 1)
    offers(kubelet, DEDICATED, 0)
    eventually(lambda: process.metric("problems") == 0)


def test_a_kubelet_that_has_not_heard_of_its_pods_frees_nothing(machine, kubelet, plugin):
    Gpu(machine, GPU)
    process = plugin("--gpu-vfs=3", env={"POD_NAME": "plugin"})
    process.wait_for_log("the kubelet lists no pods yet")
    assert not machine.writes
    kubelet.resources.pods = [{"name": "plugin", "namespace": "intel-k8s"}]
    offers(kubelet, "gpu.intel.com/xe", 3)


def test_a_bad_template_leaves_the_last_good_one_for_a_device_that_comes_later(
    machine, kubelet, plugin, tmp_path
):
    Idxd(machine, DSA, "dsa0")
    (tmp_path / "dsa.conf").write_text(template(queue(0)))
    process = plugin(f"--dsa-config={tmp_path}/dsa.conf")
    offers(kubelet, DEDICATED, 1)
    (tmp_path / "dsa.conf").write_text(template(queue(0), queue(1, size=500)))
    process.wait_for_log("dsa.conf, line 21: dsa0 has a max_work_queues_size of 128")
    assert process.metric("problems", state="refused") == 1

    with machine.lock:
        Idxd(machine, "0000:e7:01.0", "dsa2")
    (tmp_path / "dsa.conf").write_text("[{")
    offers(kubelet, DEDICATED, 2)


def test_a_change_that_fails_gives_the_device_back(machine, kubelet, plugin):
    Qat(machine, QAT, lacks=["dc"])
    provisioned(machine, "qat", qat_provision=True)
    process = plugin("--qat-services=dc")
    process.wait_for_log("qat/cfg_services: Invalid argument")
    offers(kubelet, "qat.intel.com/cy", 4)
    assert process.metric("problems", state="failed") == 1
    assert process.metric("changes_total", result="failed") == 1


def test_a_fresh_device_is_tried_again(machine, kubelet, plugin):
    Qat(machine, QAT)
    machine.before_write = lambda path, value: refuse(errno.EIO)
    plugin("--qat-provision").wait_for_log("Input/output error")
    machine.before_write = lambda path, value: None
    offers(kubelet, "qat.intel.com/cy", 4)


def test_a_write_that_blocks_holds_up_no_other_device(machine, kubelet, plugin):
    def block(path, value):
        if QAT in path:
            blocked.set()
            released.wait()

    blocked, released = threading.Event(), threading.Event()
    Qat(machine, QAT), Qat(machine, SECOND_QAT, services="dc")
    machine.before_write = block
    try:
        plugin("--qat-provision")
        eventually(blocked.is_set)
        offers(kubelet, "qat.intel.com/dc", 4)
        assert not machine.functions[QAT].virtual
    finally:
        released.set()
    offers(kubelet, "qat.intel.com/cy", 4)
