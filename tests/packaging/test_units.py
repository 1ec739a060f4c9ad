"""A bare node: the binary and our units under a real systemd, beside a real kubelet."""

import shutil

import pytest
import yaml

from intel_k8s.host.samples import load_sample
from tests import REPOSITORY
from tests.cluster import hardware
from tests.packaging.systemd import booted
from tests.support import eventually, run

UNITS = REPOSITORY / "entrypoints/systemd"
ROLES = ("device-plugin", "epc-hook", "nfd-worker")
EPC = 8 << 30


@pytest.fixture(scope="module")
def node(cluster):
    cluster.client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "intel-k8s"}})
    cluster.client.apply(yaml.safe_load_all(run("manifests", "crds").stdout))
    for line in (REPOSITORY / "docs/bare-nodes.md").read_text().splitlines():
        if line.startswith("kubectl create") and " token " not in line:  # that one needs a node's name
            cluster.kubectl(*line.split()[1:])
    return cluster.add_node("bare")


@pytest.fixture(scope="module")
def installed(binary, cluster, node, tmp_path_factory):
    """Set up as docs/bare-nodes.md says."""
    shared = {cluster.folder / node.name / "var/lib": "/var/lib"}
    with booted(tmp_path_factory.mktemp("systemd"), cluster.command, shared) as machine:
        sample = load_sample("sgx-server")
        hardware.add(
            machine.root, {path: sample[path] for path in sample if path.startswith(("/cpuid", "/dev/"))}
        )
        shutil.copy(binary, machine.root / "usr/local/bin")
        for unit in UNITS.glob("*.service"):
            shutil.copy(unit, machine.root / "etc/systemd/system")
        settings = machine.root / "etc/intel-k8s"
        settings.mkdir()
        shutil.copy(UNITS / "intel-k8s.env", settings)
        kubeconfig = cluster.kubeconfig_for("intel-k8s", "bare-node")
        (settings / "kubeconfig").write_text(
            cluster.kubectl(f"--kubeconfig={kubeconfig}", "config", "view", "--flatten")
        )
        machine.run("hostname", node.name)
        machine.run("systemctl", "daemon-reload")
        yield machine


@pytest.fixture
def machine(installed):
    yield installed
    print(installed.run("journalctl", "--lines=60"))
    installed.run("systemctl", "stop", "intel-k8s*")


def capacity(node, resource):
    return node.get()["status"]["capacity"].get(f"sgx.intel.com/{resource}")


def test_the_two_units_differ_only_in_how_roles_are_chosen():
    together, alone = ((UNITS / name).read_text() for name in ("intel-k8s.service", "intel-k8s@.service"))
    differing = set(together.splitlines()) ^ set(alone.splitlines())
    assert {line.partition("=")[0] for line in differing} == {"Description", "ExecStart"}


@pytest.mark.parametrize("unit", ["intel-k8s.service", "intel-k8s@device-plugin.service"])
def test_systemd_finds_the_unit_sound_and_confined(machine, unit):
    assert machine.run("systemd-analyze", "verify", "--recursive-errors=no", unit) == ""
    assert " OK " in machine.run("systemd-analyze", "security", "--offline=true", "--threshold=25", unit)


def test_each_role_runs_alone_with_no_python(machine, cluster, node):
    assert not list(machine.root.glob("usr/*/python*"))
    units = [f"intel-k8s@{role}" for role in ROLES]
    machine.run("systemctl", "start", *units)  # returns once each has reported ready
    eventually(lambda: (capacity(node, "enclave"), capacity(node, "epc")) == ("110", str(EPC)))
    (features,) = cluster.client.list({"apiVersion": "nfd.k8s-sigs.io/v1alpha1", "kind": "NodeFeature"})
    assert features["spec"]["features"]["attributes"]["cpu.security"]["elements"]["sgx.epc"] == str(EPC)

    machine.run("systemctl", "stop", *units)
    assert [machine.show(unit, "Result") for unit in units] == ["success"] * len(units)
    eventually(lambda: node.get()["status"]["allocatable"]["sgx.intel.com/enclave"] == "0")


def test_the_plugin_outlasts_a_kubelet_whose_folder_is_deleted(machine, node):
    unit = "intel-k8s@device-plugin"

    def registrations():
        invocation = f"_SYSTEMD_INVOCATION_ID={machine.show(unit, 'InvocationID')}"
        return machine.run("journalctl", invocation).count("enclave: registered with the kubelet")

    machine.run("systemctl", "start", unit)
    eventually(lambda: registrations() == 1, interval=0.2)
    node.stop_kubelet()
    machine.run("rm", "-r", "/var/lib/kubelet")
    node.start_kubelet()
    eventually(lambda: registrations() >= 2, interval=0.2)
    eventually(lambda: node.get()["status"]["allocatable"]["sgx.intel.com/enclave"] == "110")

    sandbox = ["nsenter", "--mount", f"--target={machine.show(unit, 'MainPID')}"]
    assert "Read-only" in machine.run(*sandbox, "sh", "-c", "touch /var/lib/containerd/x 2>&1", check=False)


def test_roles_run_together_and_a_frozen_process_is_replaced(machine, node):
    with open(machine.root / "etc/intel-k8s/intel-k8s.env", "a") as settings:
        print(
            f"INTEL_K8S_ROLE={','.join(ROLES)}",
            "INTEL_K8S_DEVICE_PLUGIN__ENCLAVE_LIMIT=7",
            sep="\n",
            file=settings,
        )
    hurry = machine.root / "etc/systemd/system/intel-k8s.service.d/hurry.conf"
    hurry.parent.mkdir()
    hurry.write_text("[Service]\nWatchdogSec=20\nRestartSec=0\nTimeoutAbortSec=1\n")
    machine.run("systemctl", "daemon-reload")
    machine.run("systemctl", "start", "intel-k8s")
    eventually(lambda: node.get()["status"]["allocatable"].get("sgx.intel.com/enclave") == "7")

    fed = machine.show("intel-k8s", "WatchdogTimestampMonotonic")
    eventually(lambda: machine.show("intel-k8s", "WatchdogTimestampMonotonic") != fed, interval=0.2)
    assert machine.show("intel-k8s", "NRestarts") == "0"

    machine.run("systemctl", "kill", "--signal=STOP", "intel-k8s")
    eventually(lambda: machine.show("intel-k8s", "NRestarts") == "1", interval=0.2)
    eventually(lambda: machine.show("intel-k8s", "ActiveState") == "active", interval=0.2)
    machine.run("systemctl", "stop", "intel-k8s")
    assert machine.show("intel-k8s", "Result") == "success"


def test_the_binary_is_a_hook_of_its_own_worker(machine):
    hook = "/etc/kubernetes/node-feature-discovery/source.d/intel-sgx-epchook"
    machine.run("install", "-D", "/usr/local/bin/intel-k8s", hook)
    log = machine.run("sh", "-c", "intel-k8s nfd-worker --oneshot --no-publish --legacy --sources=local 2>&1")
    assert f"sgx.intel.com/epc={EPC}" in log
