"""A cluster that a release installed and ran in, and what the program makes of it after an upgrade."""

import base64
import contextlib
import gzip
import http.client
import json
import re
import ssl
import tempfile

import yaml
from prometheus_client.parser import text_string_to_metric_families

from intel_k8s.kube.kinds import manifest
from intel_k8s.manifests.dra import HELD_CLAIMS
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac.accounts import POLICY_BINDING
from tests.install.support import add_claim
from tests.released import INPUTS
from tests.released.outputs import IMAGE, TREE, answer, command, identity
from tests.support import Process, eventually, free_port, http_get

NODE = "/api/v1/nodes/a"
SECRET = "/api/v1/namespaces/intel-k8s/secrets/intel-k8s-webhook-tls"
RULES = "/apis/nfd.k8s-sigs.io/v1alpha1/nodefeaturerules"
DAEMON_SETS = "/apis/apps/v1/namespaces/intel-k8s/daemonsets"
REGISTRATION = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zzzz-intel-k8s"
WEBHOOK_PATHS = ("/mutate--v1-pod", "/pods-sgx", "/pods")
_ROLES = "device-plugin,epc-hook,nfd-worker,nfd-master,webhook,operator"


def store(api, release):
    """For the recording: install, run every role, and keep what the API server then holds."""
    before = {each["metadata"]["uid"] for each in _everything(api)}
    api.client.create({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}})
    _install(api)
    api.kubectl("apply", f"--filename={INPUTS}/rules.yaml")
    api.client.create(manifest(PLUGINS["gpu"].kind, "shared", spec={"sharedDevNum": 3}))
    api.client.create(manifest(PLUGINS["npu"].kind, "claims", spec={"allocation": "dra"}))
    add_claim(api, "default", "npu", "a")
    with _roles(api, release):
        eventually(lambda: len(_from_rules(api)) == 8 and len(api.client.list(DAEMON_SETS)) == 5)
        eventually(lambda: api.client.get(POLICY_BINDING.path(name=HELD_CLAIMS)))
        assert command("cordon", "a", "card0", "--reason=fan", f"--kubeconfig={api.kubeconfig}")[0] == 0
    objects = [each for each in _everything(api) if each["metadata"]["uid"] not in before]
    (release / "cluster.json.gz").write_bytes(gzip.compress(json.dumps(objects).encode(), mtime=0))


def upgrade(api, release):
    """Bring back the release's cluster, upgrade it, and describe the result."""
    stored = _restore(api, json.loads(gzip.decompress((release / "cluster.json.gz").read_bytes())))
    api.client.delete(f"{RULES}/passing")  # only the Node's records now say that its outputs are ours
    _install(api)
    with _roles(api, release) as (health, webhook):
        eventually(lambda: not any("passing" in key for key in _from_rules(api)))
        eventually(lambda: 'intel_k8s_operator_pods{kind="Gpu' in http_get(health, "/metrics")[1])
        routes = {path: http_get(health, path)[0] for path in ("/healthz", "/readyz", "/metrics")}
        routes |= {path: _review(api, webhook, path) for path in WEBHOOK_PATHS}
        metrics = _metrics(http_get(health, "/metrics")[1])
    live = {each["metadata"]["uid"]: each for each in _everything(api)}
    node, flag = api.client.get(NODE), f"--kubeconfig={api.kubeconfig}"
    return {
        "objects that are kept": sorted(name for uid, name in stored["names"].items() if uid in live),
        "custom resources": {
            identity(each): each["spec"]
            for each in live.values()
            if each["kind"].endswith("DevicePlugin") or each["metadata"]["name"] == "lasting"
        },
        "the Secret is unchanged": api.client.get(SECRET)["data"] == stored["secret"],
        "node": {
            "labels": node["metadata"]["labels"],
            "records": {
                key: value.split(",")
                for key, value in node["metadata"]["annotations"].items()
                if not key.endswith("version")
            },
            "taints": node["spec"]["taints"],
            "capacity": node["status"]["capacity"],
        },
        "routes": routes,
        "metrics": metrics,
        "status": answer("status", flag),
        "top node": answer("top", "node", flag),
        "top pod": answer("top", "pod", flag),
        "values": yaml.safe_load(command("values", flag)[1]),
        "doctor cluster": answer("doctor", "cluster", flag),
        "doctor node": answer("doctor", "node", "a", flag),
        "doctor pod": answer("doctor", "pod", "-f", "pod.yaml", flag),
    }


def _install(api):
    assert (
        command(
            "install", f"--image={IMAGE}", "--devices=all", "--wait=false", f"--kubeconfig={api.kubeconfig}"
        )[0]
        == 0
    )


@contextlib.contextmanager
def _roles(api, release):
    health, webhook = free_port(), free_port()
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as scratch,
        Process(
            *(f"--role={_ROLES}", f"--kubeconfig={api.kubeconfig}", "--namespace=intel-k8s", "--node-name=a"),
            *(f"--host-root={release}/everything.tar.gz", f"--metrics-bind-address=127.0.0.1:{health}"),
            *(f"--device-plugin.plugin-dir={scratch}", f"--device-plugin.cdi-dir={scratch}"),
            *("--epc-hook.register", "--nfd-master.enable-taints", f"--operator.image={IMAGE}"),
            *("--webhook.self-signed", "--webhook.cert-lifetime=876000h", "--webhook.mode=crd"),
            *("--webhook.shared-mappings-namespace=intel-k8s", "--webhook.bind-address=127.0.0.1"),
            f"--webhook.port={webhook}",
        ) as process,
    ):
        try:
            eventually(lambda: http_get(health, "/readyz")[0] == 200 or not process.running)
            assert process.running
            yield health, webhook
        except Exception:
            print(process.log)
            raise


def _from_rules(api):
    """The keys of the Node's labels, annotations, taints and resources that inputs/rules.yaml gives."""
    node = api.client.get(NODE)
    keys = [*node["metadata"].get("labels", ()), *node["metadata"].get("annotations", ())]
    keys += [*node["status"].get("capacity", ()), *(each["key"] for each in node["spec"].get("taints", ()))]
    return [key for key in keys if key.startswith("example.com/")]


def _everything(api):
    kinds = api.kubectl("api-resources", "--verbs=list,create", "--output=name").split()
    wanted = ",".join(
        kind for kind in kinds if not kind.startswith(("events", "leases", "apiservices", "ipaddresses"))
    )
    return json.loads(api.kubectl("get", wanted, "-A", "--show-managed-fields", "--output=json"))["items"]


def _restore(api, objects):
    """Create the objects as they were, with their status, their owners and who set each field."""

    def turn(each):
        return each["kind"] not in ("CustomResourceDefinition", "Namespace"), "ownerReferences" in each[
            "metadata"
        ]

    uids, stored = {}, {"names": {}}
    for each in sorted(objects, key=turn):
        metadata = each["metadata"]
        old_uid, managers = metadata.pop("uid"), metadata.pop("managedFields", [{}])
        del metadata["resourceVersion"]
        for owner in metadata.get("ownerReferences", ()):
            owner["uid"] = uids[owner["uid"]]
        uids[old_uid] = api.client.apply(each)["metadata"]["uid"]
        if each.get("status") and each["kind"] not in ("CustomResourceDefinition", "Namespace"):
            api.client.patch(each, {"status": each["status"]}, subresource="status")
        api.client.patch(each, {"metadata": {"managedFields": managers}})
        stored["names"][uids[old_uid]] = identity(each)
    return stored | {"secret": api.client.get(SECRET)["data"]}


def _review(api, port, path):
    """Ask the webhook as the API server would, with the registration's authority and name."""
    config = api.client.get(REGISTRATION)["webhooks"][0]["clientConfig"]
    trust = ssl.create_default_context(cadata=base64.b64decode(config["caBundle"]).decode())
    pods = {"group": "", "version": "v1", "resource": "pods"}
    request = {"uid": "7", "resource": pods, "namespace": "default", "operation": "CREATE"}
    request["object"] = yaml.safe_load((INPUTS / "pod.yaml").read_text())
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.connect()
        name = "{name}.{namespace}.svc".format(**config["service"])
        connection.sock = trust.wrap_socket(connection.sock, server_hostname=name)
        connection.request("POST", path, json.dumps(review), {"Content-Type": "application/json"})
        response = json.load(connection.getresponse())["response"]
    return response | {"patch": json.loads(base64.b64decode(response["patch"]))}


def _metrics(text):
    """Each metric's type and labels. One with no sample yet shows no labels, so the manual's are added."""
    found = {
        name: {"type": kind, "labels": set()} for name, kind in re.findall(r"(?m)^# TYPE (\w+) (\w+)", text)
    }
    for sample in (each for family in text_string_to_metric_families(text) for each in family.samples):
        if entry := found.get(sample.name) or found.get(sample.name.removesuffix("_count")):
            entry["labels"] |= sample.labels.keys()
    manual = "".join(page.read_text() for page in TREE.glob("docs/**/*.md"))
    for names, labels in re.findall(r"(?m)^\| (`(?:intel_k8s|nfd)_.*?)\|(.*?)\|", manual):
        for name in found.keys() & re.findall(r"\w+", names):
            found[name]["labels"] = found[name]["labels"] or set(re.findall(r"\w+", labels))
    return {name: entry | {"labels": sorted(entry["labels"])} for name, entry in sorted(found.items())}
