"""From a fresh node to a pod with a queue: the image on real kubelets, with modelled drivers."""

import json

import pytest

from intel_k8s.kube.objects import condition
from tests.provisioning.drivers import Idxd
from tests.provisioning.machine import Machine
from tests.provisioning.mounting import put_in_node
from tests.provisioning.support import DSA, in_intels_style, queue, template
from tests.support import eventually, run

DEDICATED, SHARED = "dsa.intel.com/wq-user-dedicated", "dsa.intel.com/wq-user-shared"
RESOURCES = "/apis/deviceplugin.intel.com/v1/dsadeviceplugins"
PATIENCE = 300


def on(name):
    return {"kubernetes.io/hostname": name}


@pytest.fixture(scope="module")
def machines(image, cluster, tmp_path_factory):
    machines = {name: Machine() for name in ("pooled", "configured")}
    cluster.load_image(image)
    cluster.add_nodes(dict.fromkeys(machines, ""))
    for name, machine in machines.items():
        Idxd(machine, DSA, "dsa0")
        put_in_node(machine, cluster.nodes[name])
    pool = {"nodeSelector": on("pooled"), "provisioning": {"dedicatedQueues": 2}}
    values = {"devices": [], "plugins": {"dsa": {"storage": pool}}, "controller": {"replicas": 1}}
    file = tmp_path_factory.mktemp("values") / "values.json"
    file.write_text(json.dumps(values))
    flags = "--values", file, "--image", image.name, "--kubeconfig", cluster.kubeconfig, "--timeout=8m"
    installed = run("install", "agent", *flags)
    assert installed.returncode == 0, installed.stderr
    return machines


def comes_to(cluster, name, reason):
    """Wait for the resource's condition Provisioned to have this reason, and return its message."""

    def message():
        resource = cluster.client.get(f"{RESOURCES}/{name}")
        found = condition(resource, "Provisioned")
        assert (found.get("reason"), found.get("observedGeneration")) == (
            reason,
            resource["metadata"]["generation"],
        )
        return found["message"]

    return eventually(message, PATIENCE, 0.2)


def comes_to_offer(node, resource, count):
    eventually(lambda: node.get()["status"]["allocatable"].get(resource) == str(count), PATIENCE, 0.2)


def test_a_pool_takes_a_fresh_node_to_a_pod_and_a_change_waits_for_that_pod(machines, cluster):
    machine, node = machines["pooled"], cluster.nodes["pooled"]
    assert comes_to(cluster, "storage", "Provisioned") == "1 of 1 nodes are provisioned"
    pod = cluster.run_pod("mover", limits={DEDICATED: "1"})
    assert cluster.exec(pod, "ls /dev/dsa").split() in (["wq0.0"], ["wq0.1"])
    assert not machines["configured"].writes

    machine.writes.clear()
    change = {"dedicatedQueues": None, "sharedQueues": 1}
    cluster.client.patch(f"{RESOURCES}/storage", {"spec": {"provisioning": change}})
    eventually(lambda: "the pod default/mover holds it" in comes_to(cluster, "storage", "Waiting"))
    comes_to_offer(node, DEDICATED, 0)
    assert (
        "provisioning-waiting"
        in run("doctor", "node", "pooled", "-o=json", "--kubeconfig", cluster.kubeconfig).stdout
    )
    node.restart_kubelet()
    assert not machine.writes

    cluster.client.delete(pod, gracePeriodSeconds=1)
    comes_to(cluster, "storage", "Provisioned")
    comes_to_offer(node, SHARED, 1)
    assert not machine.harm
    events = cluster.client.list("/api/v1/events", fieldSelector="involvedObject.name=storage")
    assert {"Provisioned", "ProvisioningWaiting"} <= {event["reason"] for event in events}


def test_intels_config_map_works_with_no_init_container(machines, cluster):
    data = {"dsa.conf": template(queue(0)), "dsa-configured.conf": in_intels_style("dsa")}
    metadata = {"name": "intel-dsa-config", "namespace": "intel-k8s"}
    cluster.client.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})
    spec = {"nodeSelector": on("configured"), "provisioningConfig": metadata["name"]}
    resource = {"apiVersion": "deviceplugin.intel.com/v1", "kind": "DsaDevicePlugin", "spec": spec}
    cluster.client.create(resource | {"metadata": {"name": "intels"}})
    comes_to(cluster, "intels", "Provisioned")
    comes_to_offer(cluster.nodes["configured"], DEDICATED, 4)
