import pytest

from intel_k8s.cli.main import dispatch
from intel_k8s.install.inventory import KINDS
from intel_k8s.kube.kinds import LEASE, NODE, POD, SECRET, Kind
from intel_k8s.nfd.api import NODE_FEATURE
from tests.install.support import IMAGE

_BUILT_IN = ("default", "kube-system", "kube-public", "kube-node-lease")
_VALIDATING = Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", namespaced=False)


@pytest.fixture
def server(module_api):
    """The module's API server, emptied after the test of all but CRDs. That is quicker than a new one."""
    yield module_api
    client = module_api.client
    for kind in (_VALIDATING, *KINDS, POD, SECRET, LEASE, NODE_FEATURE, NODE):
        for found in (client.get(kind.path()) or {}).get("items", ()):
            name, namespace = found["metadata"]["name"], found["metadata"].get("namespace", "")
            built_in = "kubernetes.io/bootstrapping" in found["metadata"].get("labels", {})
            if namespace not in _BUILT_IN and not built_in:
                client.delete(kind.path(namespace, name), gracePeriodSeconds=0)
    for namespace in client.list("/api/v1/namespaces"):
        if (name := namespace["metadata"]["name"]) not in _BUILT_IN:
            client.delete(path := f"/api/v1/namespaces/{name}")
            client.request("PUT", f"{path}/finalize", client.get(path) | {"spec": {}})


@pytest.fixture
def command(server, capsys):
    """Runs a command in this process, and returns what it printed. Failures are raised."""

    def command(*words, code=0):
        capsys.readouterr()
        assert dispatch("intel-k8s", [*map(str, words), "--kubeconfig", str(server.kubeconfig)]) == code
        return capsys.readouterr().out

    return command


@pytest.fixture
def install(command):
    """No pod starts on a bare API server, so this does not wait for any."""
    return lambda *words: command("install", "--image", IMAGE, "--wait=false", *words)
