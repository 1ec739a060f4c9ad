"""The image on a real kubelet, confined as our pods are."""

import json

import pytest

from intel_k8s import __version__
from intel_k8s.cli.commands import ORIGINAL_NAMES
from intel_k8s.host.samples import load_sample
from tests.cluster.image import BINARY_IN_IMAGE

CONFINED = {"readOnlyRootFilesystem": True, "capabilities": {"drop": ["ALL"]}}


@pytest.fixture(scope="module")
def pod(image, cluster):
    cluster.add_node("node", load_sample("sgx-server"))
    cluster.load_image(image)
    return cluster.run_pod(
        image=image.name,
        command=["sleep", "infinity"],
        securityContext=CONFINED | {"runAsUser": 54321},
        volumeMounts=[{"name": "scratch", "mountPath": "/tmp"}],
        spec={"volumes": [{"name": "scratch", "emptyDir": {}}]},
    )


@pytest.mark.usefixtures("pod")
@pytest.mark.parametrize("user", [0, 54321])
def test_arguments_choose_the_command_for_any_user(cluster, image, user):
    scan = cluster.run_pod(
        image=image.name,
        args=["scan", "--sample=sgx-server", "-o", "json"],
        securityContext=CONFINED | {"runAsUser": user},
        spec={"restartPolicy": "Never"},
    )
    log = cluster.kubectl("logs", "--follow", scan["metadata"]["name"])
    assert json.loads(log[log.index("{") :])["resources"]["sgx.intel.com/enclave"] == "110"


def test_every_original_name_is_on_the_path(cluster, pod):
    versions = cluster.exec(pod, " && ".join(f"{name} -version" for name in ORIGINAL_NAMES))
    assert versions.splitlines() == [f"{name} {__version__}" for name in ORIGINAL_NAMES]


def test_the_epc_hook_is_where_intels_image_has_it(cluster, pod):
    assert cluster.exec(pod, "/usr/local/bin/sgx-sw/intel-sgx-epchook") == f"sgx.intel.com/epc={8 << 30}"


def test_nothing_is_compiled_at_start(cluster, pod):
    interpreter = "$(head -n 1 /usr/local/bin/intel-k8s | cut -c 3-)"
    trace = cluster.exec(pod, f"{interpreter} -v /usr/local/bin/intel-k8s device-plugin --help 2>&1")
    loaded = [line.rstrip("'") for line in trace.splitlines() if line.startswith("# code object from")]
    assert any("/intel_k8s/" in line for line in loaded)
    assert [line for line in loaded if not line.endswith(".opt-2.pyc")] == []


def test_the_binary_can_be_copied_out_and_run(cluster, pod):
    script = f"cp {BINARY_IN_IMAGE} /tmp/.new && mv /tmp/.new /tmp/intel-k8s && /tmp/intel-k8s --version"
    assert cluster.exec(pod, script) == f"intel-k8s {__version__}\n"
