"""The image, the manifests and `install` together, on real kubelets and under the generated RBAC.

The tests share one cluster. Each installs what it needs, and their order keeps that work small.
"""

import json

import pytest

from intel_k8s.devices.families.fpga.family import MODE_ANNOTATION
from intel_k8s.host.samples import load_sample
from intel_k8s.nfd.api import NODE_NAME_LABEL
from tests.cluster.client import ApiError
from tests.cluster.debian import containerd_programs
from tests.devices.support import ARRIA10
from tests.e2e.machines import (
    MACHINES,
    SGX_NODES,
    SGX_PODS,
    add_machines,
    all_marks,
    no_label_lost,
    run_samples,
    sample_pod,
)
from tests.install import originals
from tests.install.support import controllers_resources, everything_of_ours, versions
from tests.roles.fpga_hook.support import gbs, gbs_path, put
from tests.support import assert_explained, eventually, run

PODS = "/api/v1/namespaces/intel-k8s/pods"
FEATURES = f"/apis/{originals.NFD_API}/namespaces/intel-k8s/nodefeatures"
BLANK = "0" * 32
CPU_LABEL = "feature.node.kubernetes.io/cpu-model.vendor_id"


@pytest.fixture(scope="module")
def machines(image, cluster):
    add_machines(cluster, image)
    return cluster


@pytest.fixture
def installed(machines, install):
    """Installs, unless an earlier test has left an install there."""
    if not machines.client.get("/apis/apps/v1/namespaces/intel-k8s/daemonsets/intel-k8s-agent"):
        install()


def assert_sgx_pods_get_their_devices(cluster):
    for (_, node), devices in run_samples(cluster, SGX_PODS).items():
        assert SGX_NODES[node] in devices


def assert_no_right_was_lacking(cluster, since):
    refused = [
        (event["user"]["username"], event["verb"], event["requestURI"])
        for event in cluster.requests(user_agent="intel-k8s", since=since)
        if event["responseStatus"]["code"] == 403
    ]
    assert not refused


def nodes_of(cluster, component):
    pods = cluster.client.list(PODS, labelSelector=f"app.kubernetes.io/component={component}")
    return {pod["spec"].get("nodeName") for pod in pods}  # None for a pod that is not scheduled yet


def test_one_install_leads_to_sgx_pods_on_both_kinds_of_sgx_node(machines, install, command):
    since = machines.mark()
    install()

    assert_sgx_pods_get_their_devices(machines)
    assert nodes_of(machines, "agent") == set(MACHINES)
    assert not nodes_of(machines, "sgx-plugin") | nodes_of(machines, "fpga-plugin")
    assert_no_right_was_lacking(machines, since)
    status = json.loads(command("status", "-o", "json"))
    offered = {node["name"]: node["resources"] for node in status["nodes"]}
    assert offered["isgx"]["sgx.intel.com/enclave"] == "110"
    assert offered["plain"] == {}
    restarts = [
        each["restartCount"]
        for pod in machines.client.list(PODS)
        for each in pod["status"]["containerStatuses"]
    ]
    assert not any(restarts)


def test_a_second_install_changes_nothing(machines, installed, install):
    before = versions(machines)

    said = install()

    assert versions(machines) == before
    assert "created" not in said
    assert "updated" not in said


def test_one_nodes_token_cannot_write_anothers_node_feature(machines, installed):
    (pod,) = machines.client.list(
        PODS, labelSelector="app.kubernetes.io/component=agent", fieldSelector="spec.nodeName=plain"
    )
    worker = machines.client_for(
        machines.exec(pod, "cat /var/run/secrets/kubernetes.io/serviceaccount/token")
    )

    worker.replace(worker.get(f"{FEATURES}/plain"), dryRun="All")
    others = worker.get(f"{FEATURES}/isgx")
    others["metadata"]["labels"][NODE_NAME_LABEL] = "plain"
    with pytest.raises(ApiError, match="names its own node"):
        worker.replace(others)


def test_an_upgrade_to_a_new_image_loses_no_label(machines, installed, install, image):
    newer = f"{image.name}-newer"
    for node in machines.nodes.values():
        node.run([containerd_programs() / "ctr", "--namespace=k8s.io", "images", "tag", image.name, newer])

    with no_label_lost(machines):
        install("--image", newer)
        pods = [pod for pod in machines.client.list(PODS) if "deletionTimestamp" not in pod["metadata"]]
        assert {each["image"] for pod in pods for each in pod["spec"]["containers"]} == {newer}


def test_uninstall_and_a_later_install_keep_the_labels(machines, installed, install, command):
    with no_label_lost(machines):
        command("uninstall")
        assert {each["kind"] for each in everything_of_ours(machines)} <= {
            "CustomResourceDefinition",
            "Namespace",
        }
        machines.client.create(sample_pod("sgx", "isgx"), dryRun="All")  # no dead webhook refuses it
        since = machines.mark()
        install("agent")
    assert_no_right_was_lacking(machines, since)


def test_prune_leaves_nothing_of_ours(machines, installed, command):

    command("uninstall", "--prune")

    eventually(lambda: not everything_of_ours(machines))
    assert not machines.client.list("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
    assert not any(all_marks(machines).values())
    for node in machines.client.list("/api/v1/nodes"):
        assert not [key for key in node["metadata"]["annotations"] if "nfd" in key]


@pytest.mark.long
def test_epc_register_needs_no_nfd_and_no_operator(machines, install, command):
    command("uninstall", "--prune")
    since = machines.mark()
    install("epc-register")

    assert_sgx_pods_get_their_devices(machines)
    assert_no_right_was_lacking(machines, since)
    capable = {name for name, marks in all_marks(machines).items() if "sgx.intel.com/capable" in marks}
    assert capable == set(SGX_NODES)
    command("uninstall", "--prune")
    assert not any(all_marks(machines).values())


@pytest.mark.long
def test_nfd_labels_the_nodes_over_both_transports(machines, install, command):
    command("uninstall", "--prune")
    since = machines.mark()
    install("nfd", "--transport=grpc", "--wait=false")
    # This cluster has no DNS.
    address = machines.client.get("/api/v1/namespaces/intel-k8s/services/nfd-master")["spec"]["clusterIP"]
    aliases = {
        "spec": {"template": {"spec": {"hostAliases": [{"ip": address, "hostnames": ["nfd-master"]}]}}}
    }
    machines.client.patch("/apis/apps/v1/namespaces/intel-k8s/daemonsets/nfd-worker", aliases)
    command("status", "--wait")
    eventually(lambda: all(CPU_LABEL in marks for marks in all_marks(machines).values()))
    assert not machines.client.list(FEATURES)
    assert_no_right_was_lacking(machines, since)

    machines.nodes["plain"].add("/etc/kubernetes/node-feature-discovery/features.d/site = example.com/row=7")
    eventually(lambda: all_marks(machines)["plain"].get("example.com/row") == "7")
    with no_label_lost(machines):
        install("nfd")
    machines.nodes["plain"].remove("/etc/kubernetes/node-feature-discovery/features.d/site")
    eventually(lambda: "example.com/row" not in all_marks(machines)["plain"])
    assert len(machines.client.list(FEATURES)) == len(MACHINES)


def test_a_take_over_loses_no_label(machines, install, command, image):
    command("uninstall", "--prune")
    eventually(lambda: not everything_of_ours(machines))
    command("install", "crds")
    # Our own roles stand in for NFD's programs. With -legacy they give labels that ours will not.
    flags = ["-owner-refs=pod,ds", "-legacy"]
    resource = machines.client.create(originals.sgx_resource())
    machines.client.apply(
        originals.nfd(image.name, worker_flags=flags),
        originals.rule("theirs", "example.com/ruled"),
        originals.operator(),
        originals.plugin_daemon_set(resource),
    )
    old_label = "feature.node.kubernetes.io/cpu-sgx.enabled"
    expected = {"example.com/ruled", "example.com/site", old_label}
    eventually(
        lambda: expected <= all_marks(machines)["isgx"].keys() and all(all_marks(machines).values()), 180
    )

    with no_label_lost(machines):
        said = install("--take-over")
        assert_sgx_pods_get_their_devices(machines)

    assert f"nothing gives now: {old_label}" in said
    assert not machines.client.list(f"/api/v1/namespaces/{originals.NFD}/pods")
    assert not machines.client.list(f"/apis/apps/v1/namespaces/{originals.INTEL}/daemonsets")
    machines.kubectl(
        "-n", "intel-k8s", "delete", "nodefeatures", "-l", "app.kubernetes.io/component=kept-labels"
    )
    eventually(lambda: old_label not in all_marks(machines)["isgx"])
    assert expected - {old_label} <= all_marks(machines)["isgx"].keys()


def test_each_familys_sample_pod_runs_and_the_fpga_pod_goes_through_the_webhook(machines, install):
    machines.nodes["plain"].add(load_sample("everything"))
    # Simulated hardware sends no event, so the worker would notice only at its next pass.
    worker = {"labelSelector": "app.kubernetes.io/component=agent", "fieldSelector": "spec.nodeName=plain"}
    machines.client.delete(PODS, **worker)
    since = machines.mark()

    install("--devices=all", "--fpga-mode=preprogrammed")

    eventually(lambda: nodes_of(machines, "fpga-plugin") == {"plain"})
    assert "fpgaregions" not in controllers_resources(machines)
    expected = {
        "fpga": "dfl-port.0",
        "gpu": "renderD",
        "qat": "QAT0=",
        "dsa": "wq0",
        "iaa": "wq1",
        "npu": "accel0",
    }
    outputs = run_samples(machines, [(family, "plain") for family in expected])
    for (family, _), words in outputs.items():
        assert any(word.startswith(expected[family]) for word in words), (family, words)
    assert_the_runtime_calls_the_installed_hook(machines, machines.nodes["plain"])
    assert_no_right_was_lacking(machines, since)


def assert_the_runtime_calls_the_installed_hook(cluster, node):
    """The binary that the plugin has put on the node gets as far as the card, which is not real."""
    cluster.client.patch(node.get(), {"metadata": {"annotations": {MODE_ANNOTATION: "region"}}})
    cluster.client.delete(PODS, labelSelector="app.kubernetes.io/component=fpga-plugin")
    put(node.path(gbs_path(BLANK)), gbs(BLANK))
    wishes = [{"name": "FPGA_REGION", "value": ARRIA10}, {"name": "FPGA_AFU", "value": BLANK}]
    limits = {f"fpga.intel.com/region-{ARRIA10}": "1"}
    pod = cluster.create_pod(limits=limits, env=wishes, spec={"restartPolicy": "Never"})
    eventually(lambda: f"{BLANK}.gbs through /dev/dfl-fme." in str(cluster.client.get(pod)["status"]), 180)


def test_a_time_out_names_the_image_that_cannot_be_pulled(machines):
    kata = ["install", "kata", "--kata-image=localhost/absent:3.20.0", "--kubeconfig", machines.kubeconfig]
    assert run(*kata, "--wait=false").returncode == 0
    get_pods = "-n", "intel-k8s", "get", "pods", "-l", "name=kata-deploy"
    eventually(lambda: machines.kubectl(*get_pods).count("ImagePull") == len(MACHINES), 120)

    result = run(*kata, "--timeout=1s")

    assert_explained(result, "DaemonSet kata-deploy (0/3): pod kata-deploy-")
    assert "localhost/absent:3.20.0" in result.stderr
