"""Making, following, repairing and adopting DaemonSets."""

from intel_k8s.manifests.plugins.kinds import PLUGINS, sample
from intel_k8s.operator import drift
from tests.roles.operator.conftest import DAEMON_SETS, IMAGE, container_of, pod_of
from tests.support import eventually, free_port, metric


def test_every_kind_gets_a_daemon_set_and_a_restart_writes_nothing(bench):
    resources = [bench.client.create(sample(family)) for family in PLUGINS]
    rewritten_by_the_server = bench.resource(
        "qat",
        image="intel/intel-qat-plugin:0.20.0",
        initImage="intel/intel-qat-initcontainer@sha256:" + "a" * 64,
        tolerations=[{"key": "", "operator": "Exists", "value": "", "effect": ""}],
        resources={"requests": {"cpu": "0.5", "memory": "1024Mi"}, "limits": {"cpu": 1}},
    )
    resources += [rewritten_by_the_server, bench.resource("gpu", name="long." * 50 + "end")]
    first = bench.operator()
    for resource in resources:
        bench.condition(resource, "NoMatchingNodes")
        live = bench.daemon_set(resource)
        assert live["metadata"]["namespace"] == bench.namespace
        assert live["metadata"]["generation"] == 1
        assert live["metadata"]["ownerReferences"][0]["uid"] == resource["metadata"]["uid"]
        assert container_of(live)["image"] == resource["spec"].get("image", IMAGE)
        assert bench.client.get(resource)["spec"] == resource["spec"]
    assert first.stop() == 0

    mark, port = bench.server.mark(), free_port()
    bench.operator(f"--metrics-bind-address=127.0.0.1:{port}")
    eventually(lambda: metric(port, "intel_k8s_operator_passes_total") >= len(resources))
    last = bench.resource(name="last")
    bench.condition(last)
    assert [each for each in bench.writes(mark) if "last" not in each and "/events" not in each] == []
    assert metric(port, "intel_k8s_operator_writes_total") == 1


def test_the_daemon_set_follows_its_resource(bench):
    bench.operator()
    resource = bench.resource("dsa", image="intel/intel-dsa-plugin:0.36.0")
    original = pod_of(bench.daemon_set(resource))

    def config_maps():
        volumes = pod_of(bench.daemon_set(resource))["volumes"]
        return [each["configMap"]["name"] for each in volumes if "configMap" in each]

    bench.edit(resource, initImage="init:1", tolerations=[{"operator": "Exists"}], nodeSelector={"a": "b"})
    pod = pod_of(bench.daemon_set(resource))
    assert pod["initContainers"][0]["image"] == "init:1"
    assert (pod["tolerations"], pod["nodeSelector"]) == ([{"operator": "Exists"}], {"a": "b"})
    for name in ("first", "renamed"):
        bench.edit(resource, provisioningConfig=name)
        assert config_maps() == [name]

    bench.edit(resource, initImage=None, tolerations=None, nodeSelector=None, provisioningConfig=None)
    assert pod_of(bench.daemon_set(resource)) == original
    assert set(bench.events(resource)) == {"Created", "Updated", "NoMatchingNodes"}


def test_changes_by_others_are_undone(bench):
    bench.operator()
    resource = bench.resource()
    live = bench.daemon_set(resource)
    original = pod_of(live)
    pod, container = "/spec/template/spec", "/spec/template/spec/containers/0"
    for operation, path, value in [
        ("replace", f"{container}/image", "other:1"),
        ("remove", f"{container}/args", None),
        ("remove", f"{container}/securityContext/capabilities", None),
        ("add", f"{container}/env/0", {"name": "ADDED", "value": "1"}),
        ("add", f"{container}/resources/limits/cpu", "1"),
        ("add", f"{pod}/containers/0", {"name": "sidecar", "image": "other:1"}),
        ("add", f"{pod}/hostNetwork", True),
        ("add", f"{pod}/nodeSelector/extra", "true"),
        ("add", f"{pod}/tolerations", [{"operator": "Exists"}]),
        ("add", f"{pod}/serviceAccountName", "admin"),
        ("replace", f"{pod}/dnsPolicy", "Default"),
    ]:
        changed = bench.client.patch(live, [{"op": operation, "path": path, "value": value}], kind="json")
        assert pod_of(changed) != original
        eventually(lambda: pod_of(bench.client.get(live)) == original)
        assert bench.client.get(live)["metadata"]["generation"] == changed["metadata"]["generation"] + 1
    assert "Repaired" in bench.events(resource)

    bench.client.delete(live)
    assert pod_of(eventually(lambda: bench.client.get(live))) == original


def test_a_rollout_restart_is_left_alone(bench):
    bench.operator()
    resource = bench.resource()
    name = bench.daemon_set(resource)["metadata"]["name"]
    bench.server.kubectl("rollout", "restart", "-n", bench.namespace, f"daemonset/{name}")
    bench.edit(resource, logLevel=2)
    live = bench.daemon_set(resource)
    assert list(live["spec"]["template"]["metadata"]["annotations"]) == ["kubectl.kubernetes.io/restartedAt"]
    assert live["metadata"]["generation"] == 3


def made_by_intel(resource, namespace, name="one-x7k2p"):
    labels = {"app": "intel-sgx-plugin"}
    owner = {key: resource[key] for key in ("apiVersion", "kind")}
    owner |= {key: resource["metadata"][key] for key in ("name", "uid")}
    container = {
        "name": "intel-sgx-plugin",
        "image": "intel/intel-sgx-plugin:0.20.0",
        "resources": {"limits": {"cpu": "100m", "memory": "30Mi"}},
        "volumeMounts": [{"name": "sgx-enclave", "mountPath": "/dev/sgx_enclave"}],
    }
    pod = {
        "initContainers": [{"name": "intel-sgx-initcontainer", "image": "init:1"}],
        "containers": [container],
        "volumes": [{"name": "sgx-enclave", "hostPath": {"path": "/dev/sgx_enclave", "type": "CharDevice"}}],
    }
    return {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "ownerReferences": [owner | {"controller": True, "blockOwnerDeletion": True}],
        },
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {
                "metadata": {"labels": labels | {"old": "1"}, "annotations": {"old": "1"}},
                "spec": pod,
            },
        },
    }


def test_intels_daemon_set_is_adopted_where_it_is_and_rolls_once(bench):
    resource, fresh = bench.resource(), bench.resource(name="fresh")
    theirs = bench.client.create(made_by_intel(resource, bench.server.namespace()))
    bench.operator()

    adopted = bench.daemon_set(resource)
    assert adopted["metadata"]["uid"] == theirs["metadata"]["uid"]
    assert adopted["metadata"]["generation"] == 2
    assert adopted["spec"]["selector"] == theirs["spec"]["selector"]
    assert pod_of(adopted) | {"affinity": ""} == pod_of(bench.daemon_set(fresh)) | {"affinity": ""}
    assert "old" not in str(adopted["spec"]["template"]["metadata"])
    assert len(bench.client.list(DAEMON_SETS)) == 2
    assert "Adopted" in bench.events(resource)


def test_a_tenants_daemon_set_that_only_names_the_resource_is_not_adopted(bench):
    resource = bench.resource()
    claimed = made_by_intel(resource, bench.server.namespace())
    claimed["metadata"]["ownerReferences"][0]["uid"] = "guessed"
    tenants = bench.client.create(claimed)
    bench.operator()
    bench.condition(resource)
    assert bench.client.get(tenants) == tenants
    assert bench.namespace in {each["metadata"]["namespace"] for each in bench.client.list(DAEMON_SETS)}


def test_an_adoption_that_was_cut_short_is_finished(bench):
    resource = bench.resource()
    theirs = bench.client.create(made_by_intel(resource, bench.namespace))
    bench.client.patch(theirs, drift.takeover(theirs, resource["metadata"]["uid"]))
    bench.operator()
    assert "CharDevice" not in str(pod_of(bench.daemon_set(resource)))


def test_one_daemon_set_is_left_of_two(bench):
    resource = bench.resource()
    for name in ("a", "b"):
        bench.client.create(made_by_intel(resource, bench.namespace, name))
    bench.operator()
    bench.condition(resource)
    assert [each["metadata"]["name"] for each in bench.client.list(DAEMON_SETS)] == ["a"]


def test_a_resource_that_is_made_again_gets_its_daemon_set_back(bench):
    operator = bench.operator()
    resource = bench.resource()
    live = bench.daemon_set(resource)
    for orphaned in (False, True):
        bench.client.delete(resource)
        if orphaned:
            bench.client.patch(live, {"metadata": {"ownerReferences": None}})
        resource = bench.resource()
        again = bench.daemon_set(resource)["metadata"]
        assert (again["uid"], again["generation"]) == (live["metadata"]["uid"], 1)
        assert [each["uid"] for each in again["ownerReferences"]] == [resource["metadata"]["uid"]]
    assert "cannot" not in operator.log


def test_a_strangers_daemon_set_with_our_name_is_not_touched(bench):
    resource = bench.resource()
    stranger = made_by_intel(resource, bench.namespace, "intel-sgx-plugin-one")
    del stranger["metadata"]["ownerReferences"]
    stranger = bench.client.create(stranger)
    bench.operator()
    assert "does not belong to this pool" in bench.condition(resource, "ApplyFailed")["message"]
    assert bench.client.get(stranger) == stranger

    bench.client.delete(stranger)
    bench.condition(resource, "NoMatchingNodes")
