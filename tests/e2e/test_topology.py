"""The topology updater as installed: in the agent's pod, with its mounts, rights and policy."""

import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.nfd.api import NODE_RESOURCE_TOPOLOGY
from tests.nfd.topology.test_zones import amounts
from tests.support import eventually

GPU = "gpu.intel.com/i915"


@pytest.fixture(scope="module")
def machines(image, cluster):
    cluster.load_image(image)
    cluster.add_node("gpu", load_sample("gpu"))
    return cluster


def test_one_value_publishes_the_zones_and_the_kubelets_policy(machines, install, tmp_path):
    values = tmp_path / "values.yaml"
    values.write_text(
        "{part: agent, devices: [gpu], controller: {replicas: 1}, topologyUpdater: {enabled: true}}"
    )
    install(f"--values={values}")

    def stored():
        return machines.client.get(NODE_RESOURCE_TOPOLOGY.path(name="gpu"))

    def gpus():
        return amounts(stored()["zones"]).get(("node-0", GPU))

    eventually(lambda: gpus() == (2, 2, 2))
    assert stored()["topologyPolicies"] == ["None"]
    assert [each["name"] for each in stored()["metadata"]["ownerReferences"]] == ["intel-k8s"]
    machines.run_pod(limits={GPU: "1"})
    eventually(lambda: gpus() == (2, 2, 1))
