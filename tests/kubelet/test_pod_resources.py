import os

import pytest

from intel_k8s.kubelet.pod_resources import DEFAULT_SOCKET, PodLister, get_allocatable, list_pods
from intel_k8s.kubelet.pods import ClaimedDevice, DeviceId, KubeletUnavailableError, Memory, Resources
from tests.kubelet.pod_resources import on_numa, serve_pod_resources
from tests.support import soon

GPU = "gpu.intel.com/xe"


def test_devices_come_once_each_and_in_order_however_the_kubelet_groups_them():
    with serve_pod_resources() as kubelet:
        kubelet.allocatable = {
            "devices": [
                {"resource_name": GPU, "device_ids": ["card1-0", "card0-0"], **on_numa(1)},
                {"resource_name": GPU, "device_ids": ["card0-0"], **on_numa(0)},
                {"resource_name": GPU, "device_ids": ["card2-0"]},
            ],
            "cpu_ids": [3, 1],
            "memory": [{"memory_type": "memory", "size": 4096, **on_numa(0)}],
        }
        assert get_allocatable(kubelet.socket) == Resources(
            (DeviceId(GPU, "card0-0", (0, 1)), DeviceId(GPU, "card1-0", (1,)), DeviceId(GPU, "card2-0")),
            (1, 3),
            (Memory("memory", 4096, (0,)),),
        )


def test_a_pods_claims_name_their_devices():
    device = {"driver_name": "gpu.intel.com", "pool_name": "node-1", "device_name": "card"}
    claim = {"claim_name": "mine", "claim_namespace": "media", "claim_resources": [device]}
    with serve_pod_resources() as kubelet:
        kubelet.pods = [
            {
                "name": "b",
                "namespace": "media",
                "containers": [{"name": "main", "dynamic_resources": [claim]}],
            },
            {"name": "a", "namespace": "media"},
        ]
        idle, holder = list_pods(kubelet.socket)
    assert idle == ("media", "a", {})
    assert holder.containers["main"].claimed == (ClaimedDevice("media", "mine", "gpu.intel.com", "card"),)


def test_a_kubelet_that_is_away_is_an_error_and_no_empty_list(tmp_path):
    with pytest.raises(KubeletUnavailableError, match="there is no such socket"):
        list_pods(str(tmp_path / "absent"))


async def test_a_burst_waits_out_the_kubelets_rate_limit(cluster):
    socket = str(cluster.add_node("a").path(DEFAULT_SOCKET))
    await soon(lambda: os.path.exists(socket))
    lister = PodLister(socket)

    assert [list_pods(socket) for _ in range(110)] == [[]] * 110
    assert [await lister.pods() for _ in range(110)] == [[]] * 110
