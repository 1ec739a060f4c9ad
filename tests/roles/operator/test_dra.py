"""Pools with `allocation: dra`."""

import pytest

from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, recorded
from intel_k8s.kube.kinds import CONFIG_MAP, DEVICE_CLASS, NAMESPACE, NODE
from intel_k8s.kube.kinds import DAEMON_SET as DAEMON_SETS
from intel_k8s.manifests.crds import plugin_crds
from intel_k8s.manifests.dra import HELD_CLAIMS
from intel_k8s.manifests.plugins.daemonset import OperatorConfig, daemon_set
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.operator.pools import read_pool
from tests.cluster.apiserver import ApiServer
from tests.install.support import add_claim, is_guarded
from tests.roles.operator.conftest import IMAGE, Bench, container_of, pod_of
from tests.support import eventually, run


def dra_condition(bench, resource):
    return eventually(
        lambda: [each for each in bench.status(resource).get("conditions", ()) if each["type"] == "DRA"]
    )[0]


def test_a_pool_gets_a_driver_and_the_classes_that_are_missing(bench):
    if not bench.client.get("/apis/resource.k8s.io/v1"):
        pytest.skip("DRA needs Kubernetes 1.34")
    intels = bench.client.create({"metadata": {"name": "gpu.intel.com"}, "spec": {}}, DEVICE_CLASS.path())
    bench.operator()
    first, second = (
        bench.resource("gpu", name, allocation="dra", dra={"extendedResource": True}) for name in "ab"
    )
    assert dra_condition(bench, first)["status"] == dra_condition(bench, second)["status"] == "True"
    assert container_of(bench.daemon_set(first))["command"][1:] == ["dra-driver"]
    theirs, ours = (
        bench.client.get(DEVICE_CLASS.path(name=f"{name}.intel.com")) for name in ("gpu", "gpu-vfio")
    )
    assert theirs == intels
    assert sorted(each["name"] for each in ours["metadata"]["ownerReferences"]) == ["a", "b"]
    bench.edit(first, image="intel/intel-gpu-plugin:0.36.0")
    assert "no DRA driver" in bench.condition(first, "ApplyFailed")["message"]


@pytest.mark.slow
def test_without_dra_the_resource_says_why_and_the_plugin_stays(start):
    with ApiServer(
        flags=["--runtime-config=resource.k8s.io/v1=false", "--feature-gates=DynamicResourceAllocation=false"]
    ) as server:
        server.client.apply(plugin_crds())
        bench = Bench(server, start)
        server.client.create({"metadata": {"name": "n", "labels": {"pool": "a"}}}, NODE.path())
        by_agent, alone = (
            bench.resource(family, allocation="dra", nodeSelector={"pool": "a"}) for family in ("gpu", "sgx")
        )
        bench.operator("--agent-devices=gpu")
        condition = dra_condition(bench, by_agent)
        assert (condition["status"], condition["reason"]) == ("False", "Unavailable")
        assert "so the device plugin offers the devices" in condition["message"]
        assert "DraUnavailable" in bench.events(by_agent)
        assert container_of(bench.daemon_set(alone))["command"] == ["/usr/local/bin/intel_sgx_device_plugin"]
        record = eventually(
            lambda: recorded(server.client.get(NODE.path(name="n"))["metadata"].get("annotations", {}))
        )
        assert record["gpu"].spec == {}


@pytest.mark.parametrize(
    ("family", "spec", "right"),
    [("fpga", {}, "agent_programs"), ("gpu", {"dra": {"manageBinding": True}}, "agent_provisions")],
)
def test_a_pool_that_needs_more_rights_than_the_agent_has_gets_its_own_pods(family, spec, right):
    site, spec = OperatorConfig("ours", IMAGE, agent_devices=(family,)), spec | {"allocation": "dra"}
    assert read_pool(family, "a", spec, site).served_by == DAEMON_SET
    assert read_pool(family, "a", spec, site._replace(**{right: True})).served_by == AGENT


@pytest.mark.parametrize("family", PLUGINS)
def test_a_drivers_pod_has_flags_that_the_role_takes_and_only_an_fpgas_is_privileged(family):
    resource = {
        "metadata": {"name": "a", "uid": "1"},
        "spec": {"allocation": "dra", **PLUGINS[family].resource.sample},
    }
    resource["spec"].pop("mode", None)
    built = daemon_set(PLUGINS[family], resource, OperatorConfig("ours", IMAGE))
    container = container_of(built)
    assert container["securityContext"].get("privileged", False) == (family == "fpga")
    assert {"operator": "Exists", "effect": "NoExecute"} in pod_of(built)["tolerations"]
    assert "kubeconfig" in run("dra-driver", *container["args"]).stderr  # which it looks for after its flags


def test_a_node_keeps_a_driver_until_its_claims_end_though_its_pool_is_gone(bench):
    if not bench.client.get("/apis/resource.k8s.io/v1"):
        pytest.skip("DRA needs Kubernetes 1.34")
    client, held = bench.client, CONFIG_MAP.path(bench.namespace, HELD_CLAIMS)
    for node in ("ours", "intels"):
        client.create({"metadata": {"name": node, "labels": {"pool": node}}}, NODE.path())
    pool = bench.resource("fpga", allocation="dra", nodeSelector={"pool": "ours"})
    claims = [add_claim(bench.server, bench.namespace, "fpga", node) for node in ("ours", "intels")]
    bench.operator()
    assert eventually(lambda: client.get(held))["data"]["fpga"] == "ours\n"
    bench.process.kill()
    client.delete(pool)
    client.delete(ending := DAEMON_SETS.path(bench.namespace, "intel-k8s-fpga-claims"))

    bench.operator()

    affinity = pod_of(eventually(lambda: client.get(ending)))["affinity"]
    assert "'ours'" in str(affinity)
    assert "intels" not in str(affinity)
    home = NAMESPACE.path(name=bench.namespace)
    eventually(lambda: is_guarded(client, home))
    client.delete(claims[0])
    eventually(lambda: not client.get(held) and not client.get(ending))
    assert not is_guarded(client, home)
    client.delete(claims[1])
