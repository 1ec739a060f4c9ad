"""Where the real scheduler puts the controller. The nodes have no kubelets."""

import collections

import pytest

from intel_k8s.kube.kinds import DEPLOYMENT, NODE, POD
from intel_k8s.manifests.parts import build
from intel_k8s.manifests.values import parse
from tests.install.support import IMAGE, add_node
from tests.support import eventually

ROLE = "node-role.kubernetes.io/control-plane"


def add_ready_node(cluster, name, cpus, labels):
    node = add_node(cluster, name, **{"kubernetes.io/os": "linux", "kubernetes.io/hostname": name, **labels})
    amounts = {"cpu": str(cpus), "memory": f"{cpus}Gi", "pods": "110"}
    status = {
        "capacity": amounts,
        "allocatable": amounts,
        "conditions": [{"type": "Ready", "status": "True"}],
    }
    cluster.client.patch(node, {"status": status}, subresource="status")
    eventually(lambda: not cluster.client.get(node)["spec"].get("taints"))


@pytest.mark.parametrize(
    ("control_planes", "expected"), [(0, {"worker": 2}), (1, {"control": 1}), (3, {"control": 2})]
)
def test_replicas_prefer_the_control_plane_and_then_different_nodes(cluster, control_planes, expected):
    client, namespace = cluster.client, cluster.namespace()
    for number in range(3):
        add_ready_node(cluster, f"worker-{number}", 64, {})  # which have far more room
    for number in range(control_planes):
        add_ready_node(cluster, f"control-{number}", 2, {ROLE: ""})
    objects = build(parse({"image": IMAGE, "namespace": namespace}))
    client.apply([each for each in objects if each["kind"] in ("ServiceAccount", DEPLOYMENT.name)])

    def nodes():
        first, second = (pod["spec"].get("nodeName") for pod in client.list(POD.path(namespace)))
        return first and second and {first, second}

    eventually(lambda: len(client.list(POD.path(namespace))) == 2)
    assert collections.Counter(name.partition("-")[0] for name in eventually(nodes)) == expected

    client.delete(DEPLOYMENT.path(namespace))
    client.delete(NODE.path())
