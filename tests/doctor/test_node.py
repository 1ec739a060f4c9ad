"""Faults along a node's chain, with the real master and operator at work."""

import contextlib
import shlex
import signal

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.devices.views.pools import pool_label
from intel_k8s.host.samples import load_sample
from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, NODE, manifest
from intel_k8s.manifests.plugins import kinds as plugins
from intel_k8s.nfd.api import NODE_FEATURE_RULE
from tests.cluster.apiserver import WRITES
from tests.doctor.cluster_state import HOME, term
from tests.doctor.support import HEALTHY
from tests.support import Process, eventually

WORKER, PLUGIN = "intel-k8s-agent", "intel-sgx-plugin-intel-k8s"
LABEL, VENDOR = "intel.feature.node.kubernetes.io/sgx", "feature.node.kubernetes.io/cpu-model.vendor_id"
ENCLAVE, EPC = "sgx.intel.com/enclave", "sgx.intel.com/epc"
NO_IMAGE = {"name": "main", "image": "x", "imageID": "", "ready": False, "restartCount": 0}
STUCK = {
    "containerStatuses": [
        NO_IMAGE | {"state": {"waiting": {"reason": "ImagePullBackOff", "message": "\x1b[2J"}}}
    ]
}


@pytest.fixture(scope="module")
def controller(ward_api):
    common = "--kubeconfig", ward_api.kubeconfig, "--namespace", HOME, "--metrics-bind-address=0"
    with Process("--role=nfd-master,operator", *common, "--operator.image=localhost/intel-k8s:1") as process:
        yield process


@contextlib.contextmanager
def paused(process):
    process.popen.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.popen.send_signal(signal.SIGCONT)


@pytest.fixture
def site(state, controller):
    state.install()
    return state


def add_plugin(state, family="sgx", **spec):
    state.client.apply(plugins.sample(family, **spec))
    eventually(lambda: state.client.get(DAEMON_SET.path(HOME, f"intel-{family}-plugin-intel-k8s")))


def add_machine(state, name="a", machine="sgx-server", label=LABEL, **options):
    """A node that the worker has reported and the master has labelled."""
    state.add_node(name, **options)
    state.daemon_pod(WORKER, name)
    state.report(name, machine)
    wanted = label or "feature.node.kubernetes.io/kernel-version.major"
    eventually(lambda: wanted in state.node(name)["metadata"]["labels"])


def add_healthy(state, name="a"):
    add_plugin(state)
    add_machine(state, name)
    state.daemon_pod(PLUGIN, name)
    state.offer(name, {ENCLAVE: "110", EPC: "8Gi"})


def test_a_healthy_cluster_gets_no_finding(site, controller):
    add_healthy(site)
    add_machine(site, "quickassist", "qat", "intel.feature.node.kubernetes.io/qat")  # QAT is opt-in
    site.add_node("control", taints=["node-role.kubernetes.io/control-plane:NoSchedule"])
    site.add_node("windows", {"kubernetes.io/os": "windows"})
    with paused(controller):
        for name in ("", "a", "node/a", "quickassist", "control", "windows"):
            assert site.ask("node", name) == HEALTHY
    assert f"ok  {ENCLAVE}: 110 allocatable" in site.text("node", "a", "--all-checks")
    assert f"{ENCLAVE}: 110 allocatable" in (short := site.text("node", "a"))
    assert len(short.splitlines()) <= 6
    assert "--toleration node-role.kubernetes.io/control-plane:NoSchedule" in site.text("node", "control")


def test_a_node_that_is_not_ready(site):
    add_machine(site)
    site.set_status(
        NODE.path(name="a"), conditions=[{"type": "Ready", "status": "Unknown", "message": "silent"}]
    )
    site.ask("node", "a").only("node-not-ready", "silent")


def test_nothing_is_installed(state):
    state.add_node("a")
    state.ask("node", "a").only("worker-missing", "intel-k8s install --image")


def test_the_advice_for_a_taint_keeps_the_tolerations_that_there_are(site):
    site.add_node("a", taints=["b:NoSchedule"])
    for each in site.client.list(DAEMON_SET.path(HOME)):
        tolerating = {"spec": {"template": {"spec": {"tolerations": [{"key": "a", "operator": "Exists"}]}}}}
        site.client.patch(DAEMON_SET.path(HOME, each["metadata"]["name"]), tolerating)
    site.ask("node", "a").only("worker-not-scheduled", '[{"key": "a", "operator": "Exists"}, {"key": "b"')


def test_a_taint_keeps_the_worker_off(site):
    site.add_node("a", taints=["dedicated:NoSchedule"])
    site.ask("node", "a").only("worker-not-scheduled", "--toleration dedicated:NoSchedule")
    site.ask("node").only("worker-not-scheduled", severity="warning")
    site.add_node("b", taints=["node.kubernetes.io/network-unavailable:NoSchedule"])
    site.ask("node", "b").only("worker-not-scheduled", "mend the node")


def test_the_worker_cannot_start_and_the_clusters_text_stays_text(site):
    site.add_node("a")
    site.daemon_pod(WORKER, "a", STUCK)
    site.ask("node", "a").only("worker-not-ready", "ImagePullBackOff", f"-n {HOME} pod/{WORKER}-a")
    assert r"ImagePullBackOff: \x1b[2J" in site.text("node")


def test_the_worker_publishes_nothing(site):
    site.add_node("a")
    site.daemon_pod(WORKER, "a")
    site.ask("node", "a").only("nodefeature-missing", "kubectl logs")


def test_sgx_is_off_in_firmware(site):
    add_plugin(site)
    add_machine(site, machine="sgx-disabled", label=None)
    site.ask("node", "a").only("sgx-disabled", "rule 'intel.sgx'", "sgx.epc", "BIOS")


def test_the_term_that_fails_for_want_of_a_driver(site):
    add_plugin(site, "gpu")
    gpu = load_sample("gpu")
    add_machine(site, machine=gpu | {"/proc/modules": gpu["/proc/modules"]._replace(data=b"")}, label=None)
    site.ask("node", "a").only("rule-not-matched", "rule 'intel.gpu'", "matchAny[0].matchFeatures[0]", "i915")


def test_a_users_rule_that_does_not_match_is_explained_and_is_no_fault(site):
    add_healthy(site)
    site.rule("new-kernel", term("kernel.version", "major", "Gt", "6"), labels={"new": "true"})
    site.ask("node", "a").only("rule-not-matched", "kernel.version major", "saw '6'", severity="info")
    assert site.ask("node") == HEALTHY


def test_a_rule_that_fails_on_this_nodes_values(site):
    add_healthy(site)
    site.rule("odd", term("kernel.version", "full", "Gt", "6"), labels={"new": "true"})
    site.ask("node", "a").only("rule-broken", "6.8.0-simulated", "kubectl edit nodefeaturerule odd")


def test_our_rule_was_deleted(site):
    add_plugin(site)
    add_machine(site)
    site.client.delete(NODE_FEATURE_RULE.path())
    eventually(lambda: LABEL not in site.node("a")["metadata"]["labels"])
    site.ask("node", "a").only("rule-missing", LABEL)


def test_the_master_is_down(site, controller):
    add_healthy(site)
    site.set_ready(site.client.get(f"/apis/apps/v1/namespaces/{HOME}/deployments/intel-k8s-controller"), 0)
    with paused(controller):
        site.client.patch(NODE.path(name="a"), {"metadata": {"labels": {VENDOR: None}}})
        site.ask("node", "a").only("label-missing", VENDOR, "intel-k8s-controller is ready")
        site.client.patch(NODE.path(name="a"), {"metadata": {"labels": {LABEL: None}}})
        site.ask("node", "a").only("label-missing", LABEL)


def test_many_missing_labels_are_one_fault(site, controller):
    add_plugin(site, "gpu")
    with paused(controller):
        site.add_node("a")
        site.daemon_pod(WORKER, "a")
        site.report("a", "everything")
        site.ask("node", "a").only("label-missing")


def test_the_masters_config_refuses_the_label(site, controller):
    add_plugin(site)
    site.client.apply(
        manifest(CONFIG_MAP, "nfd-master-conf", HOME, data={"nfd-master.conf": "labelWhiteList: ^$"})
    )
    with paused(controller):
        site.add_node("a")
        site.daemon_pod(WORKER, "a")
        site.report("a", "sgx-server")
        site.ask("node", "a").only("label-refused", LABEL, "whitelist")


def test_no_plugin_resource(site):
    add_machine(site, machine="fpga", label="intel.feature.node.kubernetes.io/fpga-arria10")
    site.ask("node", "a").only("plugin-not-installed", "FpgaDevicePlugin")


def test_the_operator_refuses_the_plugin_resource(site):
    resource = site.client.apply(plugins.sample("gpu", resourceManager=True))
    eventually(lambda: site.client.get(resource).get("status"))
    add_machine(site, machine="gpu", label="intel.feature.node.kubernetes.io/gpu")
    site.ask("node", "a").only("plugin-resource-failed", "spec.resourceManager")


def test_the_plugin_selects_another_label(site):
    add_plugin(site, nodeSelector={"sgx": "yes"})
    add_machine(site)
    site.ask("node", "a").only("plugin-not-selected", "sgx=yes", "kubectl edit sgxdeviceplugin/intel-k8s")


def test_a_taint_keeps_the_plugin_off_and_the_fix_can_be_pasted(site):
    add_plugin(site)
    add_machine(site, taints=["dedicated:NoSchedule"])
    eventually(lambda: pool_label("sgx") in site.node("a")["metadata"]["labels"])  # it follows the master's
    fix = site.ask("node", "a").only("plugin-not-tolerated", "dedicated:NoSchedule")["fix"]
    site.api.kubectl(*shlex.split(fix.split("`")[1])[1:])
    eventually(lambda: site.ask("node", "a").codes == ["plugin-not-ready"])


def test_the_plugin_cannot_start(site):
    add_plugin(site)
    add_machine(site)
    site.daemon_pod(PLUGIN, "a", STUCK)
    site.ask("node", "a").only("plugin-not-ready", "ImagePullBackOff")


def test_the_plugin_offers_nothing_or_only_some(site):
    add_healthy(site)
    site.offer("a", {ENCLAVE: "0"})
    site.ask("node", "a").only("resource-missing", ENCLAVE, "intel-k8s doctor --devices sgx")
    site.offer("a", {ENCLAVE: "100"}, capacity={ENCLAVE: "110"})
    site.ask("node", "a").only("device-unhealthy", "10 of the 110")
    site.offer("a", {ENCLAVE: "110", "sgx.intel.com/qe": "0"}, capacity={"sgx.intel.com/qe": "1"})
    site.ask("node", "a").only("device-unhealthy", "just stopped offering", severity="warning")


def test_the_epc_was_wiped(site, controller):
    add_healthy(site)
    with paused(controller):
        site.offer("a", {EPC: "0"})
        site.ask("node", "a").only("epc-missing", "though a rule gives it")


def test_the_epc_hook_has_not_published(state):
    state.install("epc-register")
    state.add_node("hooked")  # not "a", which a master that was paused may still be labelling
    state.daemon_pod("intel-k8s-sgx", "hooked")
    state.ask("node", "hooked").only("epc-missing", "EPC hook")
    state.offer("hooked", {EPC: "0"})  # what it says of a machine without SGX
    assert state.ask("node", "hooked") == HEALTHY


def test_an_install_of_nfd_alone_owes_no_plugin(state, controller):
    state.install("nfd")
    state.add_node("a")
    state.daemon_pod("nfd-worker", "a")
    state.report("a", "everything")
    eventually(lambda: VENDOR in state.node("a")["metadata"]["labels"])
    assert state.ask("node", "a") == state.ask("cluster") == HEALTHY


def test_a_worker_that_uses_grpc_needs_no_node_feature(state, controller):
    state.install("nfd", transport="grpc")
    with paused(controller):
        node = state.add_node("a")
        state.daemon_pod("nfd-worker", "a")
        state.client.patch(
            node, {"metadata": {"annotations": {"nfd.node.kubernetes.io/worker.version": "1"}}}
        )
        assert state.ask("node", "a") == HEALTHY


def test_all_nodes_take_the_same_few_requests_and_equal_findings_are_one(site, controller):
    add_plugin(site)
    add_machine(site, "n0", "sgx-disabled", None)
    site.limit_to(("*", "*"))  # a user of its own, to tell the doctor's requests from the master's

    def requests():
        since = site.api.mark()
        answer = site.ask("node")
        events = site.api.requests(user_agent="intel-k8s", since=since)
        return answer, [each["verb"] for each in events if each["user"]["username"].endswith(":doctor")]

    eventually(lambda: site.ask("node").codes == ["sgx-disabled"])
    _, for_one = requests()
    for number in range(1, 12):
        site.add_node(f"n{number}")
        site.daemon_pod(WORKER, f"n{number}")
        site.report(f"n{number}", "sgx-disabled")
    eventually(lambda: site.ask("node").codes == ["sgx-disabled"])
    answer, for_twelve = requests()
    assert len(answer.findings[0]["subject"].split(", ")) == 12
    assert len(for_twelve) <= len(for_one) + 1  # the log may get the last request a moment after its answer
    assert set(for_twelve).isdisjoint(WRITES)
    assert "and 8 more" in site.text("node")


def test_without_a_right_the_rest_goes_on(site):
    add_healthy(site)
    site.offer("a", {ENCLAVE: "0"})
    site.limit_to(("", "nodes"))
    answer = site.ask("node", "a")
    answer.first("resource-missing")
    assert set(answer.codes[1:]) == {"not-checked"}
    assert any("could not check the NodeFeatures" in each["cause"] for each in answer.findings)


def test_a_misspelt_node(state):
    state.add_node("worker-1")
    with pytest.raises(SetupError, match="did you mean 'worker-1'"):
        state.ask("node", "worker1")


def test_the_resource_that_a_node_follows_is_named(site):
    add_healthy(site)
    assert "it follows SgxDevicePlugin intel-k8s" in eventually(
        lambda: "it follows" in (text := site.text("node", "a")) and text
    )
    site.client.apply(manifest(plugins.PLUGINS["sgx"].kind, "vms", spec={"disabled": True}))
    site.offer("a", {ENCLAVE: "0"})
    eventually(lambda: "vms, which overrides intel-k8s; that pool keeps" in site.text("node", "a"))
    assert site.ask("node", "a") == HEALTHY


def test_a_new_node_waits_for_the_operator(site, controller):
    add_plugin(site)
    with paused(controller):
        site.add_node("a", {LABEL: "true"}, {EPC: "8Gi"})
        site.daemon_pod(WORKER, "a")
        site.report("a", "sgx-server")
        assert "waits for the operator to give the node the label" in site.text("node", "a")
