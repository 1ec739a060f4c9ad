import pytest

from intel_k8s.cli.main import dispatch
from tests.install.support import IMAGE, empty


@pytest.fixture
def server(module_api):
    """The module's API server, emptied after the test of all but CRDs. That is quicker than a new one."""
    yield module_api
    empty(module_api)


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


@pytest.fixture
def crds(install):
    install("crds")
