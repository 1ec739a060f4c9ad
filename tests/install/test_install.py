"""`install`, `status` and `uninstall` against a real API server. tests/e2e has what needs pods to run."""

import base64
import json
import re

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.cluster.inventory import KINDS, check_version_numbers
from intel_k8s.kube.kinds import CONFIG_MAP, CRD, DAEMON_SET, DEPLOYMENT, MUTATING_WEBHOOK
from intel_k8s.manifests import webhook
from intel_k8s.manifests.parts import build, identity
from intel_k8s.manifests.plugins.daemonset import OperatorConfig, daemon_set
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac.claims_guard import claims_guard
from intel_k8s.manifests.values.flags import PARTS, Choices
from intel_k8s.nfd.api import NODE_FEATURE_RULE
from intel_k8s.operator.claims import held_claims
from tests.install import originals
from tests.install.originals import thing
from tests.install.support import (
    IMAGE,
    add_claim,
    add_node,
    controllers_resources,
    deletions,
    everything_of_ours,
    is_guarded,
    names,
    versions,
    writes,
)
from tests.support import assert_explained, eventually, run

NAMESPACE = "/api/v1/namespaces/intel-k8s"
REGISTRATION = MUTATING_WEBHOOK.path(name=webhook.REGISTRATION)
WORKER_CONFIG = CONFIG_MAP.path("intel-k8s", "nfd-worker-conf")
SGX, FPGA, GPU = (PLUGINS[family].kind for family in ("sgx", "fpga", "gpu"))
LABEL = {"feature.node.kubernetes.io/cpu-cpuid.AVX": "true"}


def spec(api, kind):
    return api.client.get(kind.path(name="intel-k8s"))["spec"]


def assert_holds_exactly(api, *parts, besides=(), **choices):
    def lasting(objects):
        return {identity(each) for each in objects if each["kind"] != CRD.name}

    assert lasting(everything_of_ours(api)) == lasting(
        [*build(Choices(parts=parts, **choices).to_values()), *besides]
    )


def test_a_dry_run_on_an_empty_cluster_lists_everything_and_writes_nothing(server, install):
    since = server.mark()

    said = install("default", "kata", "--dry-run")

    assert not writes(server, since)
    assert "created  Deployment intel-k8s/intel-k8s-controller (dry run)" in said
    assert "created  FpgaDevicePlugin intel-k8s (dry run)" in said


def test_a_second_install_changes_nothing_and_the_ca_bundle_stays(server, install):
    install("default", "kata")
    bundle = base64.b64encode(server.ca_file.read_bytes()).decode()
    filled = [{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": bundle}]
    server.client.patch(REGISTRATION, filled, kind="json", fieldManager="intel-k8s")
    before = versions(server)

    said = install("default", "kata")

    assert versions(server) == before
    assert said.splitlines()[1] == f"{len(build(Choices(parts=('default', 'kata')).to_values()))} unchanged."

    said = install("--image", f"{IMAGE}.1", "--failure-policy=Ignore", "--dry-run")
    assert versions(server) == before
    assert [line.split()[1] for line in said.splitlines() if line.startswith("updated")] == [
        "ConfigMap",
        "MutatingWebhookConfiguration",
        "Deployment",
        "DaemonSet",
    ]

    install("--image", f"{IMAGE}.1", "--failure-policy=Ignore")
    assert server.client.get(REGISTRATION)["webhooks"][0]["clientConfig"]["caBundle"] == bundle


def test_switching_parts_removes_what_the_new_one_lacks_and_leaves_kata(server, install):
    install("default", "kata", "--devices=all")
    resource = server.client.get(FPGA.path(name="intel-k8s"))
    server.client.apply(daemon_set(PLUGINS["fpga"], resource, OperatorConfig("intel-k8s", IMAGE)))
    install("--devices=sgx", "--fpga-mode=preprogrammed")
    assert_holds_exactly(server, "default", "kata", devices=("sgx",), fpga_mode="preprogrammed")

    install("agent")
    assert_holds_exactly(server, "agent", "kata")

    rules = [each for each in everything_of_ours(server) if each["kind"] == NODE_FEATURE_RULE.name]
    since = server.mark()
    assert "nodes would lose their device labels" in install("nfd", "--transport=grpc")
    assert_holds_exactly(server, "nfd", "kata", transport="grpc", besides=rules)
    assert deletions(server, since)[:2] == ["mutatingwebhookconfigurations", "deployments"]

    since = server.mark()
    install("epc-register")
    assert_holds_exactly(server, "epc-register", "kata")
    order = deletions(server, since)
    assert order.index("deployments") < order.index("nodefeaturerules")


def test_old_pods_keep_their_rights_while_an_upgrade_is_stuck(server, install):
    install()

    with pytest.raises(SetupError, match="timed out"):
        install("--fpga-mode=preprogrammed", "--wait", "--timeout=1s")
    assert "fpgaregions" in controllers_resources(server)

    install("--fpga-mode=preprogrammed")
    assert "fpgaregions" not in controllers_resources(server)


def test_an_operator_that_is_to_go_cannot_put_back_its_plugins(server, install):
    install()
    assert "daemonsets" in controllers_resources(server)

    with pytest.raises(SetupError, match="timed out"):
        install("epc-register", "--wait", "--timeout=1s")

    assert "daemonsets" not in controllers_resources(server)


@pytest.fixture
def with_resources(tmp_path):
    """The flag that gives SGX and GPUs a resource of ours."""
    (tmp_path / "values.yaml").write_text("plugins: {sgx: {intel-k8s: {}}, gpu: {intel-k8s: {}}}")
    return f"--values={tmp_path}/values.yaml"


def test_edits_survive_an_upgrade_and_changed_flags_still_arrive(server, install, with_resources):
    install("--toleration=old", with_resources)
    server.client.patch(FPGA.path(name="intel-k8s"), {"spec": {"logLevel": 4, "nodeSelector": None}})
    server.client.patch(GPU.path(name="intel-k8s"), {"spec": {"sharedDevNum": 5}})
    server.client.patch(WORKER_CONFIG, {"data": {"nfd-worker.conf": "core: {}"}})

    said = install("--fpga-mode=preprogrammed", "--devices=sgx,fpga")

    assert spec(server, FPGA) == {"mode": "af", "legacyNames": True, "logLevel": 4}
    assert not names(server, SGX)
    assert spec(server, GPU)["sharedDevNum"] == 5
    assert "kept     GpuDevicePlugin intel-k8s: it has your edits" in said
    assert server.client.get(WORKER_CONFIG)["data"] == {"nfd-worker.conf": "core: {}"}


def test_install_goes_on_from_what_kubectl_applied(server, install):
    install("crds")
    server.kubectl("apply", "-f", "-", input=run("manifests").stdout)
    server.client.patch(FPGA.path(name="intel-k8s"), {"spec": {"logLevel": 3}})

    install("--toleration=*")

    assert spec(server, FPGA)["logLevel"] == 3
    assert spec(server, FPGA)["tolerations"] == [{"operator": "Exists"}]


def test_an_upgrade_stays_in_its_namespace_and_a_users_namespace_is_left_alone(server, install, command):
    namespace = server.namespace()
    install("nfd", "--namespace", namespace)
    install("nfd", "kata")
    assert {each["metadata"]["namespace"] for each in server.client.list(DAEMON_SET.path())} == {namespace}
    with pytest.raises(SetupError, match="installed outside the namespace other"):
        install("--namespace=other")
    with pytest.raises(SetupError, match=f"installed in the namespace {namespace}, not other"):
        command("uninstall", "--namespace=other")

    command("uninstall")

    metadata = server.client.get(f"/api/v1/namespaces/{namespace}")["metadata"]
    assert "deletionTimestamp" not in metadata
    assert list(metadata["labels"]) == ["kubernetes.io/metadata.name"]


def test_a_namespace_that_forbids_host_mounts_is_refused_before_any_write(server, install):
    strict = thing("v1", "Namespace", "strict")
    strict["metadata"]["labels"] = {"pod-security.kubernetes.io/enforce": "baseline"}
    server.client.create(strict)
    since = server.mark()

    with pytest.raises(SetupError, match="enforces the baseline"):
        install("--namespace=strict")
    assert not writes(server, since)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("node: {affinity: {nodeAffinity: {required: {}}}}", "DaemonSet intel-k8s/intel-k8s-agent"),
        ("controller: {podSecurityContext: {runAsUser: -1}}", "Deployment intel-k8s/intel-k8s-controller"),
        ("monitoring: {podMonitor: {enabled: true}}", "does not serve monitoring.coreos.com/v1"),
        ("plugins: {dsa: {a: {provisioning: {config: '{}%s'}}}}" % (" " * 33000), "provisioning.config"),
    ],
    ids=range(4),
)
def test_what_the_server_would_refuse_stops_an_install_before_its_first_write(
    server, crds, install, tmp_path, text, cause
):
    (path := tmp_path / "values.yaml").write_text(text)

    def assert_refused(*flags):
        since = server.mark()
        with pytest.raises(SetupError, match=cause):
            install("--values", path, *flags)
        assert not writes(server, since)

    assert_refused("--dry-run")  # with no namespace yet
    install()
    assert_refused()


def test_no_command_takes_the_driver_from_a_claim_even_one_that_outlasts_its_pool(
    server, install, command, tmp_path
):
    if not server.client.get("/apis/resource.k8s.io/v1"):
        pytest.skip("DRA needs Kubernetes 1.34")
    (path := tmp_path / "values.yaml").write_text("plugins: {gpu: {training: {allocation: dra}}}")
    install("--values", path)
    claim = add_claim(server, "intel-k8s", "gpu", "n1")

    def assert_refused(attempt, *words):
        since = server.mark()
        with pytest.raises(SetupError, match="through ResourceClaim intel-k8s/gpu-n1"):
            attempt(*words)
        assert not writes(server, since)

    assert_refused(install)
    path.write_text("plugins: {gpu: {training: {allocation: plugin}}}")
    install("--values", path)  # the agent ends the claims that it has
    assert_refused(install, "nfd")
    assert_refused(command, "uninstall")
    server.client.delete(claim)
    command("uninstall")


@pytest.mark.parametrize("words", [["uninstall"], ["install", "nfd", "--image", IMAGE, "--wait=false"]])
def test_the_guard_of_claims_keeps_what_runs_the_driver_until_a_command_finds_none(
    server, install, command, words
):
    install()
    client = server.client
    guard = [*claims_guard("intel-k8s"), held_claims(frozenset({("gpu", "n1")}), "intel-k8s")]
    client.apply(guard)
    others = client.create(thing("v1", "ServiceAccount", "intel-k8s-node", server.namespace()))
    eventually(lambda: is_guarded(client, NAMESPACE))

    of_the_driver = {"Namespace", "Deployment", "DaemonSet", "ServiceAccount"}
    for each in everything_of_ours(server):
        is_needed = each["kind"] in of_the_driver or each["kind"].startswith("ClusterRole")
        is_needed |= "Role" in each["kind"] and each["metadata"]["name"] == "intel-k8s-controller"
        is_needed |= each["metadata"]["name"].endswith(".deviceplugin.intel.com")
        assert is_guarded(client, each) == is_needed, client.path(each)
    assert not is_guarded(client, others)

    command(*words)  # as when the controller has died before the last claim ended

    assert "intel-k8s-controller" not in names(server, DEPLOYMENT)
    assert not any(map(client.get, guard))


def test_a_helm_release_is_left_to_helm(server, install, command):
    install("nfd")
    marked = {"metadata": {"annotations": {"meta.helm.sh/release-name": "hardware"}}}
    server.client.patch(DEPLOYMENT.path("intel-k8s", "nfd-master"), marked)

    for attempt in (install, lambda: command("uninstall")):
        with pytest.raises(SetupError, match="Helm release hardware"):
            attempt()


def test_a_master_does_not_start_before_the_workers_of_labelled_nodes(server, install):
    add_node(server, "labelled", LABEL)

    with pytest.raises(SetupError, match="DaemonSet intel-k8s-agent"):
        install("--timeout=1s")

    assert not names(server, DEPLOYMENT)


def test_a_time_out_names_the_pod_and_its_reason(server, install, command):
    install("nfd")
    workers = server.client.get(DAEMON_SET.path("intel-k8s", "nfd-worker"))
    owner = {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "name": "nfd-worker",
        "uid": workers["metadata"]["uid"],
    }
    pod = thing(
        "v1",
        "Pod",
        "nfd-worker-x",
        "intel-k8s",
        spec=workers["spec"]["template"]["spec"] | {"nodeName": "n1"},
    )
    pod["metadata"] |= {"labels": workers["spec"]["selector"]["matchLabels"], "ownerReferences": [owner]}
    waiting = {"reason": "ImagePullBackOff", "message": "no such image\x1b[2J"}
    state = {"name": "nfd-worker", "state": {"waiting": waiting}}
    server.client.patch(
        server.client.create(pod), {"status": {"containerStatuses": [state]}}, subresource="status"
    )

    result = run("install", "nfd", "--image", IMAGE, "--timeout=1s", "--kubeconfig", server.kubeconfig)

    assert_explained(result, "timed out waiting for Deployment nfd-master (0/1): the cluster has not acted")
    assert "waiting for Deployment nfd-master (0/1), DaemonSet nfd-worker" in result.stdout
    assert r"pod nfd-worker-x on node n1: ImagePullBackOff: no such image\x1b[2J" in result.stdout
    assert "\x1b" not in result.stdout + command("status", code=1)


def test_status_shows_components_and_nodes_by_resources(server, install, command):
    assert "not installed" in command("status", code=1)
    install("nfd")
    add_node(server, "bare")
    offered = {"sgx.intel.com/epc": "1Mi", "cpu": "2"}
    server.client.patch(add_node(server, "sgx"), {"status": {"allocatable": offered}}, subresource="status")
    counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas", "observedGeneration")
    master = DEPLOYMENT.path("intel-k8s", "nfd-master")
    server.client.patch(master, {"status": dict.fromkeys(counts, 1)}, subresource="status")
    assert not json.loads(command("status", "--wait", "--timeout=0", "-o", "json", code=1))["healthy"]
    workers = DAEMON_SET.path("intel-k8s", "nfd-worker")
    server.client.patch(workers, {"status": {"observedGeneration": 1}}, subresource="status")

    text, found = command("status", "--wait"), json.loads(command("status", "-o", "json"))

    assert [line.split() for line in text.splitlines()[-3:]] == [
        ["NODE", "sgx.intel.com/epc"],
        ["bare", "-"],
        ["sgx", "1Mi"],
    ]
    assert found["nodes"][1] == {"name": "sgx", "resources": {"sgx.intel.com/epc": "1Mi"}}
    assert [(each["name"], each["ready"]) for each in found["components"]] == [
        ("nfd-master", 1),
        ("nfd-worker", 0),
    ]
    server.client.delete(master)
    assert "Deployment nfd-master: it is missing" in command("status", code=1)


def test_status_tells_a_plugin_that_no_node_needs_from_one_that_a_taint_keeps_away(
    server, install, command, with_resources
):
    install("--devices=sgx,gpu", with_resources)
    node = add_node(server, "n1", **PLUGINS["sgx"].node_selector)
    server.client.patch(node, {"spec": {"taints": [{"key": "sgx", "effect": "NoSchedule"}]}})
    for family in ("sgx", "gpu"):
        resource = server.client.get(PLUGINS[family].kind.path(name="intel-k8s"))
        made = server.client.apply(daemon_set(PLUGINS[family], resource, OperatorConfig("intel-k8s", IMAGE)))
        server.client.patch(made, {"status": {"observedGeneration": 1}}, subresource="status")

    said = command("status", code=1)

    states = {line.split()[0]: line for line in said.splitlines() if line}
    assert states["intel-gpu-plugin-intel-k8s"].endswith("no node needs it")
    assert states["intel-sgx-plugin-intel-k8s"].endswith("kept away by a taint")
    assert re.search("sgx:NoSchedule.* keeps it off n1; add a toleration to SgxDevicePlugin intel-k8s", said)


def test_uninstall_keeps_labels_and_crds_and_goes_in_a_safe_order(server, install, command):
    install("default", "kata")
    node = add_node(server, "labelled", LABEL)
    server.client.create(originals.node_feature("labelled", "labelled", "intel-k8s"))
    server.client.create(thing("v1", "Secret", webhook.SECRET, "intel-k8s"))
    crds = names(server, CRD)
    command("uninstall", "kata")
    assert_holds_exactly(server, "default")
    since = server.mark()
    assert "removed  Namespace intel-k8s (dry run)" in command("uninstall", "--prune", "--dry-run")
    assert not writes(server, since)

    command("uninstall")

    order = deletions(server, since)
    assert order[:2] == ["mutatingwebhookconfigurations", "deployments"]
    assert order.index("serviceaccounts") < order.index("validatingadmissionpolicybindings")
    assert order.index("daemonsets") < order.index("secrets") < order.index("nodefeatures")
    assert order[-1] == "namespaces"
    assert {each["kind"] for each in everything_of_ours(server)} == {"CustomResourceDefinition", "Namespace"}
    assert names(server, CRD) == crds
    assert server.client.get(node)["metadata"]["labels"] == LABEL
    with pytest.raises(SetupError, match="namespace intel-k8s is being deleted"):
        install("--timeout=0")


def test_prune_spares_what_holds_someone_elses_objects(server, install, command):
    install()
    node = add_node(server, "labelled", LABEL, rack="7")
    records = dict.fromkeys(("intel-k8s/cordons", "intel-k8s/devices.gpu", "intel-k8s/pools"), "{}")
    server.client.patch(node, {"metadata": {"annotations": records}})
    server.client.apply(
        originals.rule("mine", "example.com/mine"), thing("v1", "Secret", "mine", "intel-k8s")
    )

    said = command("uninstall", "--prune")

    assert server.client.get(node)["metadata"]["labels"] == {"rack": "7"}
    assert records.keys().isdisjoint(server.client.get(node)["metadata"].get("annotations", {}))
    eventually(lambda: names(server, CRD) == {"nodefeaturerules.nfd.k8s-sigs.io"})
    assert names(server, NODE_FEATURE_RULE) == {"mine"}
    assert "kept     Namespace intel-k8s: it holds Secret intel-k8s/mine" in said
    assert "deletionTimestamp" not in server.client.get(NAMESPACE)["metadata"]


def test_prune_leaves_the_labels_of_an_nfd_that_runs_beside_us(server, install, command):
    server.client.apply(originals.nfd("nfd:v0.19.0"))
    node = add_node(server, "labelled", LABEL, **{"sgx.intel.com/capable": "true"})
    record = {"annotations": {"nfd.node.kubernetes.io/extended-resources": "sgx.intel.com/epc"}}
    epc = {"capacity": {"sgx.intel.com/epc": "1"}}
    server.client.patch(node, {"metadata": record, "status": epc}, subresource="status")
    install("epc-register", "crds")

    command("uninstall", "--prune")

    assert server.client.get(node)["metadata"]["labels"] == LABEL
    assert server.client.get(node)["status"]["capacity"] == epc["capacity"]
    assert "nodefeatures.nfd.k8s-sigs.io" in names(server, CRD)


@pytest.mark.parametrize("part", PARTS)
def test_uninstall_knows_every_kind_that_a_part_has(part):
    transport = {"transport": "grpc"} if part == "nfd" else {}
    kinds = {each["kind"] for each in build(Choices(parts=(part,), **transport).to_values())}
    assert kinds <= {kind.name for kind in KINDS} | {"CustomResourceDefinition", "Namespace"}


def test_kubernetes_must_be_1_30_or_later():
    assert check_version_numbers({"major": "1", "minor": "30+", "gitVersion": "v1.30.2-eks"}) == "v1.30.2-eks"
    with pytest.raises(SetupError, match=r"runs Kubernetes v1\.29\.9"):
        check_version_numbers({"major": "1", "minor": "29", "gitVersion": "v1.29.9"})


def test_install_needs_an_image_and_a_cluster():
    assert_explained(run("install"), "--image is required", code=2)
    assert_explained(run("install", "crds"), "there is no kubeconfig")
