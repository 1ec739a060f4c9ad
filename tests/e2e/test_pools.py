"""Pools from one values file, with real Helm, kubelets and the image. The tests share a cluster."""

import json

import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.kube.objects import condition
from tests.manifests.helm import CHART, helm
from tests.support import PROGRAM, eventually, run

NODES, PODS = "/api/v1/nodes", "/api/v1/namespaces/intel-k8s/pods"
GPU_PLUGINS = "/apis/deviceplugin.intel.com/v1/gpudeviceplugins"
GPU, ENCLAVE = "gpu.intel.com/i915", "sgx.intel.com/enclave"
FEATURE_FILE = "/etc/kubernetes/node-feature-discovery/features.d/site = example.com/use=vms"
CAPACITY = {"media": {GPU: "16"}, "training": {GPU: "4"}, "vms": {}, "enclaves": {ENCLAVE: "20"}}
BOTH_READY = [("media", True), ("training", True)]


def pools(**gpu):
    enclaves = {"enclaveLimit": 20, "nodeSelector": {"pool": "enclaves"}}
    return {
        "gpu": {
            "media": {"sharedDevNum": 8, "nodeSelector": {"pool": "media"}},
            "training": {"sharedDevNum": 2, "nodeSelector": {"pool": "training"}},
            "passthrough": {"disabled": True, "nodeSelector": {"example.com/use": "vms"}},  # from NFD
            **gpu,
        },
        "sgx": {"enclaves": enclaves | {"tolerations": [{"key": "enclaves", "operator": "Exists"}]}},
        "npu": {"absent": {"nodeSelector": {"pool": "none"}}},
    }


@pytest.fixture(scope="module")
def nodes(image, cluster):
    cluster.load_image(image)
    cluster.add_nodes({name: load_sample("sgx-server" if name == "enclaves" else "gpu") for name in CAPACITY})
    for name, node in cluster.nodes.items():
        cluster.client.patch(node.get(), {"metadata": {"labels": {"pool": name}}})
    cluster.nodes["vms"].add(FEATURE_FILE)
    cluster.kubectl("taint", "node", "enclaves", "enclaves=true:NoSchedule")
    return cluster.nodes


@pytest.fixture
def release(nodes, cluster, image):
    def release(**values):
        words = ["upgrade", "--install", "hardware", CHART, "--wait", "--timeout=4m"]
        usual = {"part": "agent", "image": image.name, "devices": ["gpu"], "controller": {"replicas": 1}}
        helm(*words, f"--kubeconfig={cluster.kubeconfig}", values=usual | {"plugins": pools()} | values)

    return release


def offered(node):
    allocatable = node["status"]["allocatable"]
    return {name: allocatable[name] for name in (GPU, ENCLAVE) if allocatable.get(name, "0") != "0"}


def wait_for_capacity(cluster, **changed):
    def check():
        found = {node["metadata"]["name"]: offered(node) for node in cluster.client.list(NODES)}
        assert found == CAPACITY | changed
        return True

    eventually(check, timeout=180)
    # A kubelet keeps the name of every resource that it has ever been offered.
    assert GPU not in cluster.nodes["vms"].get()["status"]["capacity"]


def running(cluster, path=PODS, **query):
    """Each pod's node, with what would show a restart."""
    return sorted(
        (pod["spec"]["nodeName"], pod["metadata"]["uid"], status.get("containerID", ""), status["ready"])
        for pod in cluster.client.list(path, **query)
        for status in pod["status"].get("containerStatuses", ())
    )


def of_component(cluster, component):
    return running(cluster, labelSelector=f"app.kubernetes.io/component={component}")


def tool(cluster, *words):
    result = run(*words, "--kubeconfig", cluster.kubeconfig)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_each_node_gets_its_pools_capacity_from_one_pod(release, cluster):
    def follow_their_pools():
        status = json.loads(tool(cluster, "status", "--wait", "-o", "json"))
        assert {node["name"]: node.get("follows") for node in status["nodes"]} == {
            "media": {"gpu": "media"},
            "training": {"gpu": "training"},
            "vms": {"gpu": "passthrough"},
            "enclaves": {"sgx": "enclaves"},
        }
        return True

    release()
    eventually(follow_their_pools, timeout=180, interval=1)  # no capacity shows that `vms` has its pool
    wait_for_capacity(cluster)

    assert [node for node, *_ in of_component(cluster, "agent")] == sorted(CAPACITY)
    assert len(cluster.client.list("/apis/apps/v1/daemonsets")) == 1
    assert "gpu/passthrough (disabled)" in tool(cluster, "status")
    assert "it follows GpuDevicePlugin media" in tool(cluster, "doctor", "node", "media")
    assert "keeps the plugin off" in tool(cluster, "doctor", "node", "vms")


def card_of(cluster, pod):
    (card,) = (name for name in cluster.exec(pod, "ls /dev/dri").split() if name.startswith("card"))
    return card


def test_a_changed_pool_restarts_no_pod_and_gives_no_held_card_away(release, cluster):
    release(plugins=pools(media={"sharedDevNum": 64, "nodeSelector": {"pool": "media"}}))
    wait_for_capacity(cluster, media={GPU: "128"})
    first = cluster.run_pod(node="media", limits={GPU: "1"})
    before = [(*each[:3], True) for each in running(cluster, "/api/v1/pods")]

    release(plugins=pools(media={"sharedDevNum": 1, "nodeSelector": {"pool": "media"}}))
    wait_for_capacity(cluster, media={GPU: "2"})

    eventually(lambda: running(cluster, "/api/v1/pods") == before)  # readiness may lag; new IDs would stay
    second = cluster.run_pod(node="media", limits={GPU: "1"})
    assert {card_of(cluster, first), card_of(cluster, second)} == {"card0", "card1"}
    for pod in (first, second):
        cluster.client.delete(pod)


def test_in_pods_of_their_own_the_winner_serves_and_a_new_pool_restarts_no_other_pod(release, cluster):
    own_pod = {"resources": {"limits": {"memory": "192Mi"}}}
    plugins = pools()
    plugins["gpu"] = {name: spec | own_pod for name, spec in (plugins["gpu"] | {"intel-k8s": {}}).items()}
    training = plugins["gpu"].pop("training")
    release(plugins=plugins)
    eventually(lambda: [each[::3] for each in of_component(cluster, "gpu-plugin")] == BOTH_READY, timeout=180)
    wait_for_capacity(cluster, training={GPU: "2"})
    untouched = of_component(cluster, "gpu-plugin")[0][:3]  # readiness may lag; a restart shows in the IDs

    def overridden():
        return condition(cluster.client.get(f"{GPU_PLUGINS}/intel-k8s"), "Overridden").get("message", "")

    eventually(lambda: overridden().endswith("media wins 1 node, passthrough wins 1 node"))

    plugins["gpu"]["training"] = training
    release(plugins=plugins)
    wait_for_capacity(cluster)
    assert of_component(cluster, "gpu-plugin")[0][:3] == untouched


def test_the_agent_serves_its_pools_beside_another_nfd(release, nodes, cluster):
    release(nfd={"enabled": False}, devices=[])
    home = cluster.namespace()
    cluster.start([PROGRAM, "nfd-master", f"--namespace={home}"])
    nodes["training"].start([PROGRAM, "nfd-worker", f"--namespace={home}"])
    eventually(lambda: len(cluster.client.list(PODS)) == len(CAPACITY) + 1, timeout=180)
    wait_for_capacity(cluster)
    for pod in cluster.client.list(PODS):
        assert "nfd" not in pod["spec"]["containers"][0]["args"][0]

    cluster.client.patch(nodes["training"].get(), {"metadata": {"labels": {"pool": None}}})
    wait_for_capacity(cluster, training={})
    flex = {"sharedDevNum": 3, "nodeSelector": {"example.com/row": "7"}}
    release(nfd={"enabled": False}, devices=[], plugins=pools(row=flex))
    nodes["training"].add("/etc/kubernetes/node-feature-discovery/features.d/row = example.com/row=7")
    wait_for_capacity(cluster, training={GPU: "6"})
