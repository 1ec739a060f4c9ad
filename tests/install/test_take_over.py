"""Taking over from objects that are shaped like NFD's and Intel's."""

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.install.carried_config import carried_flags
from intel_k8s.install.predecessors import Program
from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, DEPLOYMENT, MUTATING_WEBHOOK, POD
from intel_k8s.manifests import webhook
from intel_k8s.manifests.plugins import PLUGINS
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE
from tests.install import originals
from tests.install.originals import INTEL, NFD, thing
from tests.install.support import add_node, deletions, names, writes
from tests.support import eventually, run_json

NFD_IMAGE = "registry.example.com/nfd/node-feature-discovery:v0.17.3"
AVX, ODD = "feature.node.kubernetes.io/cpu-cpuid.AVX", "feature.node.kubernetes.io/odd"
TRACKED = {AVX: "true", ODD: "true", "example.com/ruled": "true"}
FEATURES = {"attributes": {"kernel.version": {"elements": {"major": "6"}}}}


@pytest.fixture
def crds(install):
    install("crds")


def add_nfd(server, namespace=NFD, **flags):
    """With one node that it has labelled."""
    server.client.apply(
        originals.nfd(NFD_IMAGE, namespace=namespace, **flags), originals.rule("theirs", "example.com/ruled")
    )
    feature = originals.node_feature(
        "n1", "n1", namespace, features=FEATURES, labels={AVX: "true", ODD: "true"}
    )
    feature["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Pod", "name": "w", "uid": "1"}]
    feature["metadata"]["annotations"] = {"nfd.node.kubernetes.io/worker.version": "v0.17.3"}
    server.client.create(feature)
    return add_node(server, "n1", TRACKED)


def add_intel(server):
    resource = server.client.create(originals.sgx_resource())
    server.client.apply(originals.operator(), originals.plugin_daemon_set(resource))


def data(server, name):
    return server.client.get(CONFIG_MAP.path("intel-k8s", name))["data"]


def test_install_stops_at_nfd_and_intels_operator_and_offers_to_take_over(server, crds, install):
    add_nfd(server)
    add_intel(server)
    since = server.mark()

    with pytest.raises(SetupError, match="Intel's operator or plugins and NFD: Deployment") as refusal:
        install()
    said = install("--take-over", "--dry-run")

    assert "--take-over" in refusal.value.fix
    assert f"removed  DaemonSet {NFD}/nfd-worker (dry run)" in said
    assert not writes(server, since)


def test_a_take_over_stops_their_programs_and_keeps_their_objects_and_config(server, crds, install):
    add_nfd(server, master_flags=["-enable-taints", "-port=8080"])
    add_intel(server)
    server.client.create(originals.node_feature("vendor-extra", "n1", labels={"example.com/extra": "1"}))
    since = server.mark()

    install("--take-over")

    assert names(server, DEPLOYMENT) == {"intel-k8s-controller"}
    assert names(server, DAEMON_SET) == {"intel-k8s-worker", "intel-sgx-plugin-theirs"}  # to be adopted
    assert names(server, MUTATING_WEBHOOK) == {webhook.REGISTRATION}
    order = deletions(server, since)
    assert order[:2] == ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"]
    assert order[2:] == ["deployments", "deployments", "daemonsets", "nodefeatures"]
    assert "theirs" in names(server, NODE_FEATURE_RULE)
    assert names(server, PLUGINS["sgx"].kind) == {"theirs"}
    assert server.client.get(NODE_FEATURE.path(NFD, "vendor-extra"))

    install()  # an upgrade keeps what was carried over
    assert data(server, "nfd-worker-conf") == {"nfd-worker.conf": originals.WORKER_CONFIG}
    assert data(server, "intel-k8s-settings") == {"INTEL_K8S_NFD_MASTER__ENABLE_TAINTS": "true"}


@pytest.mark.parametrize("namespace", ["intel-k8s", NFD])
def test_no_label_goes_though_their_node_features_belong_to_their_pods(
    server, crds, install, start, namespace
):
    node = add_nfd(server)

    assert "our worker has not reported: n1" in install("nfd", "--take-over", "--namespace", namespace)

    path = NODE_FEATURE.path(namespace, "n1")
    copy = server.client.get(path)
    assert [owner["uid"] for owner in copy["metadata"]["ownerReferences"]] == [node["metadata"]["uid"]]
    assert copy["spec"]["features"] == FEATURES
    assert len(server.client.list(NODE_FEATURE.path())) == 2

    # Our worker reports. It does not know the odd label.
    report = {"metadata": {"annotations": {"nfd.node.kubernetes.io/worker.version": "0.1.0"}}}
    server.client.patch(path, report | {"spec": {"labels": {ODD: None, "example.com/new": "1"}}})
    said = install("nfd")
    assert f"nothing gives now: {ODD}\n" in said
    kubeconfig = server.kubeconfig_for(namespace, "intel-k8s-controller")
    start("nfd-master", "--kubeconfig", kubeconfig, "--metrics-bind-address=0")
    eventually(lambda: "example.com/new" in server.client.get(node)["metadata"]["labels"])
    assert server.client.get(node)["metadata"]["labels"] == TRACKED | {"example.com/new": "1"}


def test_under_agent_intels_plugins_stop_too_but_not_their_neighbours(server, crds, install):
    add_intel(server)
    labels = {"control-plane": "controller-manager"}
    for name in ("intel-deviceplugins-controller-manager", "another-operator"):
        pod = thing("v1", "Pod", name, INTEL, spec={"containers": [{"name": "manager", "image": name}]})
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"{name}-5d4f", "uid": name}
        pod["metadata"] |= {"labels": labels, "ownerReferences": [owner]}
        server.client.create(pod)

    install("agent", "--take-over")

    assert names(server, DAEMON_SET) == {"intel-k8s-agent"}
    assert names(server, POD) == {"another-operator"}


def test_a_plugin_without_an_operator_is_in_the_way_only_of_its_own_family(server, install):
    server.client.apply(thing("v1", "Namespace", INTEL), originals.plugin_daemon_set())

    install("--devices=gpu")
    with pytest.raises(SetupError, match=f"DaemonSet {INTEL}/intel-sgx-plugin-theirs"):
        install()


def add_plugin(server, family, flags, name="", **pod):
    container = {"name": f"intel-{family}-plugin", "args": flags.split()}
    daemon_set = originals.workload("DaemonSet", name or f"their-{family}", INTEL, container, **pod)
    server.client.apply(thing("v1", "Namespace", INTEL), daemon_set)


def plugin_spec(server, family):
    return server.client.get(PLUGINS[family].kind.path(name="intel-k8s"))["spec"]


def test_the_flags_of_plugins_without_an_operator_go_into_our_resources(server, install):
    tolerations = [{"key": "gpu", "operator": "Exists"}]
    flags = "-v 2 -shared-dev-num=8 -allocation-policy packed -deny-ids 0x56c0,0x56c1 -health-management"
    add_plugin(server, "gpu", flags, tolerations=tolerations)
    add_plugin(server, "sgx", "-enclave-limit 7")
    add_plugin(server, "qat", "-kernel-vf-drivers c6xxvf,4xxxvf")
    for family in ("dsa", "fpga"):
        add_plugin(server, family, "")

    assert "now has the flags of" in install("--take-over", "--devices=all", "--dry-run")
    said = install("--take-over", "--devices=all")
    install("--devices=all")  # an upgrade keeps them

    assert f"dropped  of DaemonSet {INTEL}/their-gpu: -health-management, because" in said
    expected = {
        "gpu": {
            "sharedDevNum": 8,
            "preferredAllocationPolicy": "packed",
            "denyIDs": "0x56c0,0x56c1",
            "enableMonitoring": False,
            "tolerations": tolerations,
        },
        "sgx": {"enclaveLimit": 7, "provisionLimit": 110},
        "qat": {"kernelVfDrivers": ["c6xxvf", "4xxxvf"]},
        "dsa": {"sharedDevNum": 1},
        "fpga": {"mode": "af"},
        "iaa": {"sharedDevNum": 10},
    }
    for family, fields in expected.items():
        assert {name: plugin_spec(server, family)[name] for name in fields} == fields


def test_flags_that_cannot_be_carried_are_named_and_the_take_over_goes_on(server, install):
    add_plugin(server, "gpu", "-allocation-policy balanced")
    add_plugin(server, "npu", "-shared-dev-num 2")
    add_plugin(server, "npu", "-shared-dev-num 3", name="their-second-npu")
    add_plugin(server, "fpga", "-mode regiondevel")

    said = install("--take-over", "--fpga-mode=orchestrated")

    assert "policies need a sharedDevNum above 1" in said
    assert "their-second-npu: its flags" in said
    assert "-mode, which --fpga-mode decides" in said
    assert (plugin_spec(server, "npu")["sharedDevNum"], plugin_spec(server, "fpga")["mode"]) == (2, "region")
    assert names(server, DAEMON_SET) == {"intel-k8s-worker"}


def test_under_agent_the_flags_become_variables_that_outlast_their_family(server, install):
    add_plugin(server, "gpu", "-shared-dev-num 4 -enable-monitoring -bypath single")

    install("agent", "--take-over")

    variables = data(server, "intel-k8s-settings")
    assert variables == {
        "INTEL_K8S_DEVICE_PLUGIN__GPU_SHARED_DEV_NUM": "4",
        "INTEL_K8S_DEVICE_PLUGIN__ENABLE_MONITORING": "true",
    }
    for_scan = {name.replace("DEVICE_PLUGIN", "SCAN"): value for name, value in variables.items()}
    offered = run_json("scan", "--sample=everything", env=for_scan)["resources"]
    assert (offered["gpu.intel.com/i915"], offered["gpu.intel.com/monitoring"]) == ("8", "1")
    assert run_json("scan", "--sample=everything", "--devices=sgx", env=for_scan)["devices"]


def test_the_labels_of_an_nfd_with_an_instance_become_ours_to_remove(server, crds, install):
    node = add_nfd(server, master_flags=["-instance=gpu"])
    records = node["metadata"]["annotations"]
    moved = dict.fromkeys(records) | {f"gpu.{key}": value for key, value in records.items()}
    server.client.patch(node, {"metadata": {"annotations": moved}})

    install("nfd", "--take-over")

    assert server.client.get(node)["metadata"]["annotations"] == records
    kept = server.client.get(NODE_FEATURE.path("intel-k8s", "0-kept.n1"))
    assert kept["spec"]["labels"] == TRACKED


def test_an_nfd_with_an_instance_stops_a_first_install_but_no_upgrade(server, crds, install):
    install("nfd")
    server.client.apply(originals.nfd(NFD_IMAGE, master_flags=["-instance=gpu"]))

    install("nfd")

    assert server.client.get(DAEMON_SET.path(NFD, "nfd-worker"))
    server.client.delete(DEPLOYMENT.path("intel-k8s", "nfd-master"))
    with pytest.raises(SetupError, match="already has NFD"):
        install("nfd")


def test_katas_installer_is_never_stopped_or_doubled(server, install):
    theirs = originals.workload(
        "DaemonSet", "kata-deploy", "kata", {"name": "kube-kata"}, {"name": "kata-deploy"}
    )
    server.client.apply(thing("v1", "Namespace", "kata"), theirs)
    uid = server.client.get(theirs)["metadata"]["uid"]

    with pytest.raises(SetupError, match="already has Kata's installer"):
        install("kata", "--take-over")
    install("kata", "--take-over", "--namespace=kata")

    assert server.client.get(theirs)["metadata"]["uid"] == uid


@pytest.mark.parametrize(
    ("job", "tag", "flags", "expected"),
    [
        ("nfd-worker", "v0.10.0", ["-server=nfd-master:8080"], {"legacy": "true"}),
        ("nfd-worker", "v0.16.1", ["--label-sources", "all,-usb"], {"label_sources": "all,-usb"}),
        ("nfd-worker", "latest", ["-feature-gates=NodeFeatureAPI=false"], {}),
        (
            "nfd-master",
            "v0.17.0",
            ["-feature-gates=NodeFeatureGroupAPI=true", "-feature-gates=NodeFeatureAPI=true"],
            {"feature_gates": "NodeFeatureGroupAPI=true"},
        ),
        (
            "nfd-master",
            "v0.10.0",
            [
                "--extra-label-ns=sgx.intel.com",
                "-enable-taints=false",
                "--resource-labels",
                "sgx.intel.com/epc",
            ],
            {
                "extra_label_ns": "sgx.intel.com",
                "enable_taints": "false",
                "resource_labels": "sgx.intel.com/epc",
            },
        ),
    ],
)
def test_flags_that_decide_labels_are_carried_over(job, tag, flags, expected):
    container = {"image": f"localhost:5000/nfd:{tag}", "command": [job], "args": flags}
    assert carried_flags(Program(job, {}, container)) == expected
