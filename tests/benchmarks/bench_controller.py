"""What the controller's replicas weigh together in a cluster of 1, 10 and 1,000 nodes."""

import contextlib

from intel_k8s.devices.views.pools import RECORD
from intel_k8s.kube.kinds import NODE
from tests.benchmarks import fleet
from tests.benchmarks.bench_footprint import NAMESPACE, Site
from tests.benchmarks.bench_master import in_parallel
from tests.benchmarks.harness import Result, resident_mib
from tests.cluster.apiserver import ApiServer
from tests.support import eventually

REPLICAS = {1: 1, 10: 2, 1000: 2}  # by nodes, as `install` chooses


def measure():
    for nodes, replicas in REPLICAS.items():
        yield Result(f"nodes: {nodes:,}, replicas: {replicas}", memory(nodes, replicas), "MiB")


def memory(nodes, replicas):
    with ApiServer() as api, contextlib.ExitStack() as stack:
        site = Site(api, stack, in_cluster=False)

        def add(number):
            api.client.create(fleet.node(number), fieldManager="kubelet")
            api.client.create(fleet.node_feature(number, NAMESPACE), fieldManager="nfd-worker")

        def all_are_served():
            marks = (each["metadata"].get("annotations", {}) for each in api.client.list(NODE.path()))
            return all({RECORD, "nfd.node.kubernetes.io/feature-labels"} <= each.keys() for each in marks)

        in_parallel(add, range(nodes))
        for number in range(replicas):
            site.start_controller(f"replica {number}")
        eventually(all_are_served, timeout=600, interval=2)
        site.settle()
        return sum(resident_mib(process.pid) for process in site.processes.values())
