"""Three simulated machines, and the means to watch what an install does to them."""

import contextlib
import uuid
from concurrent.futures import ThreadPoolExecutor

from intel_k8s.base.documents import read_documents
from intel_k8s.host.samples import load_sample
from tests import REPOSITORY
from tests.cluster.busybox import BUSYBOX
from tests.support import eventually

# By node: its sample, and the enclave device that a pod gets there.
MACHINES = {
    "in-kernel": ("sgx-server", "sgx_enclave"),
    "isgx": ("sgx-legacy", "isgx"),
    "plain": ("sgx-disabled", None),
}
SGX_NODES = {name: device for name, (_, device) in MACHINES.items() if device}
SGX_PODS = [("sgx", node) for node in SGX_NODES]

_NODES = "/api/v1/nodes"


def add_machines(cluster, image):
    cluster.load_image(image)
    cluster.add_nodes({name: load_sample(sample) for name, (sample, _) in MACHINES.items()})


def sample_pod(name, node):
    """One of deploy/samples/pods, with the image that the nodes have."""
    (pod,) = read_documents(REPOSITORY / f"deploy/samples/pods/{name}.yaml")
    pod["metadata"] = {"generateName": f"{name}-on-{node}-", "namespace": "default"}
    pod["spec"]["containers"][0]["image"] = BUSYBOX
    pod["spec"]["nodeSelector"] = {"kubernetes.io/hostname": node}
    return pod


def run_samples(cluster, wanted):
    """The words that each pod prints, by its pair of sample and node."""
    pods = {pair: cluster.client.create(sample_pod(*pair)) for pair in wanted}
    outputs = {}
    for pair, pod in pods.items():
        cluster.wait_for_pod(pod, timeout=180)
        outputs[pair] = cluster.kubectl("logs", "--follow", pod["metadata"]["name"]).split()
        cluster.client.delete(pod)
    return outputs


def marks(node):
    """A node's labels and EPC, without those that Kubernetes itself sets."""
    labels = node["metadata"]["labels"].items()
    own = {key: value for key, value in labels if not key.startswith(("kubernetes.io/", "beta."))}
    epc = node["status"]["capacity"].get("sgx.intel.com/epc")
    return own | ({"sgx.intel.com/epc": epc} if epc else {})


def all_marks(cluster):
    return {node["metadata"]["name"]: marks(node) for node in cluster.client.list(_NODES)}


@contextlib.contextmanager
def no_label_lost(cluster):
    """Every version that a node goes through within the block keeps the labels and EPC that it had."""
    start = cluster.client.get(_NODES)
    before = {node["metadata"]["name"]: marks(node) for node in start["items"]}
    assert any(before.values())
    # Read as they come: after a minute or so, the API server can no longer replay them.
    events = cluster.client.watch(_NODES, timeout=1800, resourceVersion=start["metadata"]["resourceVersion"])
    end = uuid.uuid4().hex

    def until_the_end():
        seen = []
        for event in events:
            seen.append(event)
            if event["object"]["metadata"].get("annotations", {}).get("watched-until") == end:
                return seen
        raise AssertionError(f"the watch ended early, with {seen[-1:]}")

    with ThreadPoolExecutor() as pool:
        watched = pool.submit(until_the_end)
        try:
            yield
        finally:
            cluster.client.patch(
                f"{_NODES}/{min(before)}", {"metadata": {"annotations": {"watched-until": end}}}
            )
    for event in watched.result():
        assert event["type"] == "MODIFIED", event
        name = event["object"]["metadata"]["name"]
        lost = before[name].items() - marks(event["object"]).items()
        assert not lost, f"node {name} lost {sorted(lost)}"


def offered(cluster):
    """Each node's Intel resources that pods can have."""
    return {
        node["metadata"]["name"]: {
            name: amount
            for name, amount in node["status"]["allocatable"].items()
            if ".intel.com/" in name and amount != "0"
        }
        for node in cluster.client.list(_NODES)
    }


def fully_offered(cluster, expected, timeout):
    """`offered`, once each node has exactly its expected resources. They reach a Node one by one."""

    def complete():
        found = offered(cluster)
        assert {node: set(resources) for node, resources in found.items()} == expected, found
        return found

    return eventually(complete, timeout)
