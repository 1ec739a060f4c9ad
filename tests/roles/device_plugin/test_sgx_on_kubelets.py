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


def test_a_pod_gets_its_own_nodes_device_also_after_a_kubelet_restart(cluster, tmp_path):
    nodes = cluster.add_nodes({name: load_sample(sample) for name, (sample, _, _) in MACHINES.items()})
    command = [PROGRAM, "--role", "device-plugin,epc-hook", "--epc-hook.register", "--epc-hook.daemon"]
    for node in nodes:
        with (tmp_path / f"{node.name}.log").open("ab") as log:
            node.start(command, stderr=log)

    def registrations(node):
        return (tmp_path / f"{node.name}.log").read_text().count("enclave: registered with the kubelet")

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
        before = registrations(node)
        node.restart_kubelet()
        # The Node still shows the old kubelet's resources, and the new one fails a pod that comes too early.
        eventually(lambda node=node, before=before: registrations(node) > before)
    run_sgx_pods()
    assert [cluster.client.get(pod)["status"]["phase"] for pod in first] == ["Running", "Running"]
