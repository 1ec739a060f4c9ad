"""The image on real kubelets: what our pods weigh on each node, and what a user waits for."""

import json
import os
import time
from statistics import median
from typing import NamedTuple

from intel_k8s.host.samples import load_sample
from tests.benchmarks.harness import Result
from tests.cluster.cluster import Cluster
from tests.cluster.image import build_image
from tests.cluster.tools import output, require_root
from tests.support import eventually, run

# Each node's samples. The Go programs' figures are in docs/performance.md.
MACHINES = {"plain": (), "gpu": ("gpu",), "sgx-qat-dsa": ("sgx-server", "qat", "dsa")}
FAMILIES = ["sgx", "gpu", "qat", "dsa"]
LAUNCHER, MODULES = "/opt/intel-k8s/bin/python", "/proc/modules"
SERVED = "example.com/served"  # the label that lets the agent onto a node
TURNS = 5


class Running(NamedTuple):
    pid: int
    mib: float
    command: str


def measure():
    require_root("ps")
    image = build_image()
    with Cluster() as cluster:
        cluster.load_image(image)
        cluster.add_nodes({name: machine(samples) for name, samples in MACHINES.items()})
        values = cluster.folder / "values.yaml"
        only_served = {"nodeSelector": {SERVED: "true"}}
        values.write_text(json.dumps({"image": image.name, "devices": FAMILIES, "node": only_served}))
        cluster.kubectl("label", "nodes", "--all", f"{SERVED}=true")
        run("install", "--values", values, f"--kubeconfig={cluster.kubeconfig}", check=True)
        for name, samples in MACHINES.items():
            wait_for_families(cluster.nodes[name], len(samples))
        yield from memory(cluster)
        starts = [start_to_allocatable(cluster, "sgx-qat-dsa") for _ in range(TURNS)]
        yield Result("the agent's start to allocatable SGX, QAT and DSA", median(starts), "s")
        yield Result("the slowest of those starts", max(starts), "s")
        yield from verify_three_nodes(cluster)


def memory(cluster):
    controllers = []
    for name, node in cluster.nodes.items():
        controllers += [each.mib for each in processes(node) if "operator" in each.command]
        yield Result(f"the node {name}", sum(each.mib for each in agents(node)), "MiB")
    yield Result(f"the controller's {len(controllers)} pods", sum(controllers), "MiB")


def start_to_allocatable(cluster, name):
    node = cluster.nodes[name]
    cluster.kubectl("label", "node", name, f"{SERVED}-")
    eventually(lambda: not families(node) and not agents(node), 180)
    cluster.kubectl("label", "node", name, f"{SERVED}=true")
    wait_for_families(node, len(MACHINES[name]))
    ended, [agent] = time.clock_gettime(time.CLOCK_BOOTTIME), agents(node)
    ticks = in_node(node, "cat", f"/proc/{agent.pid}/stat").rpartition(")")[2].split()[19]
    return ended - int(ticks) / os.sysconf("SC_CLK_TCK")


def verify_three_nodes(cluster):
    """Each pod opens its device files. They are /dev/null here, so no driver answers."""
    third = cluster.add_node("gpu-2", machine(MACHINES["gpu"]))
    cluster.kubectl("label", "node", "gpu-2", f"{SERVED}=true")
    wait_for_families(third, 1)
    began = time.monotonic()
    said = run("verify", "--all", "-o", "json", f"--kubeconfig={cluster.kubeconfig}").stdout
    seconds, results = time.monotonic() - began, json.loads(said)["results"]
    assert {each["reached"] for each in results} == {"opened"}, said
    assert len({each["node"] for each in results}) == 3, said
    yield Result(f"verify of three nodes, with {len(results)} pods", seconds, "s")


def machine(samples):
    tree = {path: entry for sample in samples for path, entry in load_sample(sample).items()}
    if samples:  # a family's labels depend on its driver's module
        modules = b"".join(load_sample(sample)[MODULES].data for sample in samples)
        tree[MODULES] = tree[MODULES]._replace(data=modules)
    return tree


def wait_for_families(node, count):
    eventually(lambda: len(families(node)) == count, 180)


def families(node):
    allocatable = node.get()["status"]["allocatable"]
    offered = (name for name, amount in allocatable.items() if amount != "0" and not name.endswith("/epc"))
    return {name.partition(".")[0] for name in offered if ".intel.com/" in name}


def agents(node):
    return [each for each in processes(node) if "operator" not in each.command]


def processes(node):
    for line in in_node(node, "ps", "-ww", "-eo", "pid=,rss=,args=").splitlines():
        pid, kib, command = line.split(maxsplit=2)
        if command.startswith(LAUNCHER):
            yield Running(int(pid), int(kib) / 1024, command)


def in_node(node, *words):
    """With a /proc of its own, since a node's may be simulated."""
    return output([*node.enter(), "unshare", "--mount-proc", *words])
