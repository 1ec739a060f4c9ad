"""Faults of the install as a whole, and the bundle for a bug report."""

import base64
import json
import tarfile
import time

import pytest

from intel_k8s.admission.certificates import Stored, issue, secret_data
from intel_k8s.base.errors import SetupError
from intel_k8s.doctor.cluster.components import _lacking, _schema
from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, DEPLOYMENT, NODE, SECRET, manifest
from intel_k8s.manifests import webhook
from intel_k8s.manifests.addons import objects as addons
from intel_k8s.manifests.crds import nfd_crds
from intel_k8s.manifests.plugins import kinds as plugins
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE
from tests.cluster.apiserver import WRITES
from tests.doctor.cluster_state import HOME, pod, term
from tests.doctor.support import HEALTHY
from tests.roles.operator.pods import create_failed_pod

DAY = 24 * 3600
CONTROLLER = DEPLOYMENT.path(HOME, "intel-k8s-controller")
WORKER = DAEMON_SET.path(HOME, "intel-k8s-agent")
REGISTRATION = webhook.registration(HOME)


def certify(state, age=0, served=True, trusted=True):
    """Store a certificate of a year's lifetime as the webhook does."""
    certificate = issue(["webhook"], time.time() - age, 365 * DAY)
    if served:
        data = secret_data(Stored(certificate, (certificate.authority,)))
        state.client.apply(manifest(SECRET, webhook.SECRET, HOME, data=data))
    if trusted:
        set_bundle(state, certificate.authority)


def set_bundle(state, authority):
    config = {"caBundle": base64.b64encode(authority).decode()}
    hooks = [{"name": hook["name"], "clientConfig": config} for hook in REGISTRATION["webhooks"]]
    state.client.patch(REGISTRATION, {"webhooks": hooks}, kind="strategic")


def run_elsewhere(state, program, *arguments):
    labels = {"app": "theirs"}
    container = {"name": "main", "image": "theirs", "command": [program], "args": list(arguments)}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    state.client.apply(manifest(DEPLOYMENT, "theirs", "default", spec=spec))


def scale_to_zero(state):
    state.set_ready(state.client.patch(CONTROLLER, {"spec": {"replicas": 0}}), 0)


@pytest.fixture
def site(state):
    state.install(failure_policy="Ignore")
    certify(state)
    state.add_node("a")
    state.daemon_pod("intel-k8s-agent", "a")
    state.report("a", "sgx-server")
    state.label("a", "sgx-server")
    return state


ERRORS = {
    "controller deleted": (lambda state: state.client.delete(CONTROLLER), "component-not-ready", "missing"),
    "controller scaled to zero": (scale_to_zero, "component-not-ready", "--replicas=2"),
    "controller without pods": (
        lambda state: state.set_ready(state.client.get(CONTROLLER), 0),
        "component-not-ready",
        "(0/2)",
    ),
    "daemon set not acted on": (
        lambda state: state.set_status(WORKER, observedGeneration=0, desiredNumberScheduled=0),
        "component-not-ready",
        "kube-controller-manager",
    ),
    "operator idle": (
        lambda state: state.client.apply(plugins.sample("sgx")),
        "plugin-resource-failed",
        "not acted",
    ),
    "registration deleted": (lambda state: state.client.delete(REGISTRATION), "webhook-missing", "no device"),
    "caBundle wiped": (lambda state: set_bundle(state, b""), "ca-bundle-missing", "kubectl logs"),
    "cert-manager has not filled the caBundle": (
        lambda state: (
            set_bundle(state, b""),
            state.client.patch(
                REGISTRATION, {"metadata": {"annotations": {addons.INJECT_CA: "intel-k8s/a"}}}
            ),
        ),
        "ca-bundle-missing",
        "describe certificate",
    ),
    "caBundle of another CA": (lambda state: certify(state, served=False), "ca-bundle-mismatch", "signed"),
    "certificate expired": (lambda state: certify(state, 366 * DAY), "certificate-expired", "expired on"),
    "bad regexp": (
        lambda state: state.rule("odd", term("cpu.model", "id", "InRegexp", "("), labels={"a": "b"}),
        "rule-broken",
        "kubectl edit nodefeaturerule odd",
    ),
    "rule that fails on a node": (
        lambda state: state.rule("odd", term("kernel.version", "full", "Gt", "5"), labels={"a": "b"}),
        "rule-broken",
        "node/a",
    ),
    "second master": (lambda state: run_elsewhere(state, "nfd-master"), "second-nfd", "--take-over"),
    "second operator": (
        lambda state: run_elsewhere(state, "/usr/local/bin/intel_deviceplugin_operator"),
        "second-install",
        "default/theirs",
    ),
    "second registration": (
        lambda state: state.client.apply(REGISTRATION | {"metadata": {"name": "theirs"}}),
        "second-install",
        "mutatingwebhookconfiguration/theirs",
    ),
}
WARNINGS = {
    "certificate not renewed": (
        lambda state: certify(state, 350 * DAY),
        "certificate-expiring",
        "expires on",
    ),
    "rule that can never match": (
        lambda state: state.rule("odd", term("pci.device", "vendor", "In", "0x8086"), labels={"a": "b"}),
        "rule-suspect",
        "no 0x",
    ),
    "rules that disagree": (
        lambda state: (
            [state.rule(name, labels={"rack": name}) for name in ("east", "west")],
            state.client.patch(
                state.node("a"), {"metadata": {"labels": {"feature.node.kubernetes.io/rack": "west"}}}
            ),
        ),
        "rule-conflict",
        "is 'west', which overrides 'east' from rule 'east'",
    ),
    "taint that the master may not set": (
        lambda state: state.rule("odd", taints=[{"key": "example.com/odd", "effect": "NoSchedule"}]),
        "label-refused",
        "--enable-taints",
    ),
    "features of a departed node": (
        lambda state: state.report("gone", "gpu"),
        "nodefeature-stale",
        "does not exist",
    ),
    "features of an old worker": (
        lambda state: state.report("a", "sgx-legacy", "default"),
        "nodefeature-stale",
        "kubectl delete -n default nodefeature/a",
    ),
    "features of no node": (
        lambda state: state.client.apply(manifest(NODE_FEATURE, "extra", HOME, spec={})),
        "nodefeature-stale",
        "node-name",
    ),
}


@pytest.mark.parametrize(("make", "code", "evidence"), ERRORS.values(), ids=ERRORS)
def test_a_fault_is_the_first_finding(site, make, code, evidence):
    make(site)
    site.ask("cluster").first(code, evidence)


@pytest.mark.parametrize(("make", "code", "evidence"), WARNINGS.values(), ids=WARNINGS)
def test_what_does_no_harm_yet_is_a_warning(site, make, code, evidence):
    make(site)
    site.ask("cluster").only(code, evidence, severity="warning")


def test_a_rule_that_overrides_ours_is_named_for_information(site):
    site.rule("arc", labels={"intel.feature.node.kubernetes.io/sgx": "own"})

    for question in (["cluster"], ["node", "a"]):
        (found,) = (each for each in site.ask(*question).findings if each["code"] == "rule-conflict")
        assert found["severity"] == "info"
        assert "overrides 'true' from rule 'intel.sgx' of intel-k8s-devices" in found["cause"]


def test_a_sound_install_gets_no_finding_even_beside_an_nfd_that_keeps_apart(site):
    assert site.ask("cluster") == HEALTHY
    run_elsewhere(site, "nfd-master", "-instance", "other")
    assert site.ask("cluster") == HEALTHY


def test_the_dead_pods_of_a_reboot_bring_the_name_of_the_value_that_deletes_them(site):
    site.client.apply(
        {
            "apiVersion": "v1",
            "kind": "ServiceAccount",
            "metadata": {"name": "default", "namespace": "default"},
        }
    )
    for name in "replica", "bare":
        create_failed_pod(site.client, name, "default")
    found = site.ask("cluster").only("pod-admission-error", "cleanUpFailedPods: true", severity="warning")
    assert found["subject"] == "pod/default/replica"
    site.ask("pod", "replica").first("pod-admission-error", "cleanUpFailedPods: true")
    for name in "replica", "bare":
        site.client.delete(f"/api/v1/namespaces/default/pods/{name}")


def test_a_field_that_an_older_crd_lacks_is_found_inside_lists_and_maps():
    (wanted,) = (_schema(crd) for crd in nfd_crds() if crd["spec"]["names"]["kind"] == NODE_FEATURE_RULE.name)
    older = json.loads(json.dumps(wanted))  # a deep copy would keep the parts that the schema shares
    assert list(_lacking(wanted, older)) == []

    rule = older["properties"]["spec"]["properties"]["rules"]["items"]
    expressions = rule["properties"]["matchFeatures"]["items"]["properties"]["matchExpressions"]
    del expressions["additionalProperties"]["properties"]["type"]

    assert list(_lacking(wanted, older)) == ["spec.rules.matchFeatures.matchExpressions.type"]


def test_nothing_of_ours_is_installed(state):
    run_elsewhere(state, "nfd-master")
    state.ask("cluster").only("not-installed", "others run nfd-master", "--take-over")


def test_roles_that_run_outside_the_cluster_are_not_called_broken(state):
    state.add_node("a")
    state.report("a", "gpu")
    state.label("a", "gpu")
    state.ask("cluster").only("not-installed", "outside", severity="warning")


def test_the_expiry_is_found_without_the_right_to_read_the_secret(site):
    certify(site, 366 * DAY)
    site.limit_to(("admissionregistration.k8s.io", "*"))
    answer = site.ask("cluster")
    answer.first("certificate-expired")
    assert set(answer.codes[1:]) == {"not-checked"}


def test_the_bundle_holds_no_secret_and_no_variables_value_and_nothing_is_written(site, tmp_path):
    variables = {"env": [{"name": "PASSWORD", "value": "hush-variable"}]}
    theirs = pod({"gpu.intel.com/i915": 1}, container=variables | {"args": ["--token=hush-argument"]})
    site.api.kubectl("apply", "-f", "-", input=json.dumps(theirs))  # this leaves a copy in an annotation
    site.client.create(pod({}, "bystander"))
    worker = site.client.get(WORKER)
    worker["spec"]["template"]["spec"]["containers"][0]["env"] += variables["env"]
    site.api.kubectl("apply", "-f", "-", input=json.dumps(worker))
    site.client.apply(manifest(CONFIG_MAP, "intel-k8s-settings", HOME, data={"SETTING": "hush-setting"}))
    secret = site.client.get(SECRET.path(HOME, webhook.SECRET))["data"]
    site.client.patch(NODE.path(name="a"), {"metadata": {"annotations": {"intel-k8s/note": "ours"}}})
    since = site.api.mark()

    site.ask("cluster", "--bundle", tmp_path / "report.tar.gz")
    site.ask("node", "a")
    site.ask("pod", "app")

    with tarfile.open(tmp_path / "report.tar.gz") as archive:
        files = {each.name.partition("/")[2]: archive.extractfile(each).read().decode() for each in archive}
    assert {"findings.json", "objects/nodes.json", "objects/nodefeatures.json"} <= files.keys()
    assert "intel-k8s/note" in files["objects/nodes.json"]
    assert "PASSWORD" in files["objects/workloads.json"]
    assert "gpu.intel.com/i915" in files["objects/pods.json"]
    for private in ("hush", "bystander", "managedFields", "last-applied", "PRIVATE KEY", secret["tls.key"]):
        assert not [name for name, text in files.items() if private in text], private
    assert (tmp_path / "report.tar.gz").stat().st_mode & 0o777 == 0o600
    assert site.api.requests(user_agent="intel-k8s", since=since)
    assert not site.api.requests(user_agent="intel-k8s", since=since, verbs=WRITES)


def test_a_bundle_that_cannot_be_written_is_explained(state, tmp_path):
    with pytest.raises(SetupError, match="cannot write"):
        state.ask("cluster", "--bundle", tmp_path / "absent/report.tar.gz")
