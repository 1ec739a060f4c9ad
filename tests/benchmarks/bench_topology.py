"""The topology updater on a real kubelet: how soon a pod that takes a device shows in its zone."""

import statistics
import time

from intel_k8s.host.samples import load_sample
from intel_k8s.manifests.crds import topology_crd
from intel_k8s.nfd.api import NODE_RESOURCE_TOPOLOGY
from tests.benchmarks.harness import Result
from tests.cluster.cluster import Cluster
from tests.nfd.topology.test_zones import amounts
from tests.support import PROGRAM, eventually

GPU = "gpu.intel.com/i915"
PODS = 6


def measure():
    with Cluster() as cluster:
        cluster.client.apply([topology_crd()])
        node = cluster.add_node("gpu", load_sample("gpu"))
        roles = "--role=device-plugin,nfd-topology-updater"
        node.start(
            [PROGRAM, roles, "--device-plugin.devices=gpu", f"--device-plugin.gpu-shared-dev-num={PODS // 2}"]
        )

        def available():
            stored = cluster.client.get(NODE_RESOURCE_TOPOLOGY.path(name=node.name)) or {"zones": []}
            return amounts(stored["zones"]).get(("node-0", GPU), [None])[-1]

        eventually(lambda: node.get()["status"]["allocatable"].get(GPU) == str(PODS) and available() == PODS)
        seconds = []
        for left in reversed(range(PODS)):
            began = time.perf_counter()
            cluster.create_pod(node=node, limits={GPU: "1"})
            eventually(lambda left=left: available() == left)
            seconds.append(time.perf_counter() - began)
    yield Result(
        "from creating a pod to its zone's lower amount, median", statistics.median(seconds) * 1000, "ms"
    )
    yield Result(f"the same, slowest of {PODS}", max(seconds) * 1000, "ms", 2000)
