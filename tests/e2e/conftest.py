import pytest

from tests.manifests.helm import helm as run_helm
from tests.support import run


@pytest.fixture
def command(machines):
    """Runs a command that must succeed. Each module has its own `machines`."""

    def command(*words):
        result = run(*words, "--kubeconfig", machines.kubeconfig)
        print(result.stdout)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return command


@pytest.fixture
def install(command, image):
    return lambda *words: command("install", "--image", image.name, "--timeout=4m", *words)


@pytest.fixture
def helm(machines):
    return lambda *words, **options: run_helm("--kubeconfig", machines.kubeconfig, *words, **options)
