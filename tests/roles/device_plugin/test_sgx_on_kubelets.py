"""From a bare host to a running pod, on real kubelets whose nodes have different SGX drivers."""

from intel_k8s.host.samples import load_sample
from tests.support import PROGRAM, eventually

LIMITS = {"sgx.intel.com/enclave": "1", "sgx.intel.com/epc": "1Mi"}
LIST_DEVICES = (
    "for node in /dev/isgx /dev/sgx_* /dev/sgx/*; do [ -c $node ] && cat $node && echo $node; done; true"
)
MACHINES = {
    "in-kernel": ("sgx-server", {"8Gi", "8589934592"}, ["/dev/sgx_enclave", "/dev/sgx/enclave"]),
    "legacy": ("sgx-legacy", {"98041856"}, ["/dev/isgx"]),
}


def test_a_pod_gets_its_own_nodes_device_also_after_a_kubelet_restart(cluster):
    nodes = cluster.add_nodes({name: load_sample(sample) for name, (sample, _, _) in MACHINES.items()})
    for node in nodes:
        node.start([PROGRAM, "--role", "device-plugin,epc-hook", "--epc-hook.register", "--epc-hook.daemon"])

    def offers_sgx(node):
        allocatable = node.get()["status"]["allocatable"]
        assert allocatable.get("sgx.intel.com/enclave") == "110"
        return allocatable.get("sgx.intel.com/epc") in MACHINES[node.name][1]

    def run_sgx_pods():
        eventually(lambda: all(map(offers_sgx, nodes)), timeout=180)
        pods = [cluster.create_pod(node=node, limits=LIMITS) for node in nodes]
        for node, pod in zip(nodes, pods, strict=True):
            assert cluster.exec(cluster.wait_for_pod(pod), LIST_DEVICES).split() == MACHINES[node.name][2]
        return pods

    bystanders = [cluster.create_pod(node=node) for node in nodes]
    first = run_sgx_pods()
    assert [cluster.exec(cluster.wait_for_pod(pod), LIST_DEVICES) for pod in bystanders] == ["", ""]

    for node in nodes:
        node.restart_kubelet()
    for node in nodes:
        eventually(node.path("/var/lib/kubelet/device-plugins/sgx.intel.com-enclave.sock").exists)
    run_sgx_pods()
    assert [cluster.client.get(pod)["status"]["phase"] for pod in first] == ["Running", "Running"]
