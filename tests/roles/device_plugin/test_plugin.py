"""The real process against the kubelet's protocol: sockets, registration, lists and allocation."""

import json
import sys
import threading

import grpc
import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.kubelet import MAX_SOCKET_PATH
from intel_k8s.kubelet.sockets import socket_path
from tests.roles.device_plugin.kubelet import Kubelet, Plugin
from tests.support import PROGRAM, eventually, free_port, http_get, lay_out, metric

ENCLAVE = "sgx.intel.com/enclave"
PROVISION = "sgx.intel.com/provision"


@pytest.fixture
def root(tmp_path):
    return lay_out(tmp_path / "root", load_sample("sgx-server"))


@pytest.fixture
def plugin_dir(short_dir):
    return short_dir / "plugins"


@pytest.fixture
def kubelet(plugin_dir):
    with Kubelet(plugin_dir) as running:
        yield running


@pytest.fixture
def flags(root, plugin_dir, tmp_path):
    return ["--devices=sgx", f"--host-root={root}", f"--plugin-dir={plugin_dir}", f"--cdi-dir={tmp_path}/cdi"]


def test_registers_lists_allocates_and_leaves_cleanly(start, kubelet, flags):
    port = free_port()
    process = start(
        "device-plugin", *flags, "-enclave-limit", "3", f"--metrics-bind-address=127.0.0.1:{port}"
    )
    enclave = kubelet.plugin(ENCLAVE)

    assert len(kubelet.plugin(PROVISION).devices) == 110
    assert {(each.version, each.endpoint) for _, each in kubelet.registrations} == {
        ("v1beta1", "sgx.intel.com-enclave.sock"),
        ("v1beta1", "sgx.intel.com-provision.sock"),
    }
    assert list(enclave.devices) == ["sgx-enclave-0", "sgx-enclave-1", "sgx-enclave-2"]
    assert all(
        each.health == "Healthy" and not each.HasField("topology") for each in enclave.devices.values()
    )
    assert not enclave.options.get_preferred_allocation_available

    two, one = enclave.allocate(["sgx-enclave-0", "sgx-enclave-1"], ["sgx-enclave-2"])
    assert two == one
    assert [(node.host_path, node.container_path, node.permissions) for node in two.devices] == [
        ("/dev/sgx_enclave", "/dev/sgx_enclave", "rw"),
        ("/dev/sgx_enclave", "/dev/sgx/enclave", "rw"),
    ]
    with pytest.raises(grpc.RpcError, match="non-existing device sgx-enclave-3"):
        enclave.allocate(["sgx-enclave-3"])
    with pytest.raises(grpc.RpcError, match="UNIMPLEMENTED"):
        enclave.prefer(["sgx-enclave-0"], 1)

    eventually(lambda: http_get(port, "/readyz") == (200, "ok\n"))
    assert metric(port, "intel_k8s_devices", resource=ENCLAVE, health="healthy") == 3
    assert metric(port, "intel_k8s_allocations_total", result="refused") == 1
    assert process.stop() == 0
    assert [path.name for path in kubelet.directory.iterdir()] == ["kubelet.sock"]


def test_waits_for_a_kubelet_and_follows_its_restarts(start, plugin_dir, flags):
    process = start("device-plugin", *flags)
    process.wait_for_log("waiting for the kubelet")
    with Kubelet(plugin_dir) as kubelet:
        for _ in range(5):
            assert (
                len(kubelet.plugin(ENCLAVE).lists[0][1].devices) == 110
            )  # the first message is the full list
            kubelet.plugin(PROVISION)
            kubelet.restart()
        assert kubelet.plugin(ENCLAVE).allocate(["sgx-enclave-0"])[0].devices


def test_survives_a_refusal_and_a_restart_in_mid_registration(start, kubelet, flags):
    calls, interrupted = [], threading.Event()

    def refuse_then_hang(request, context):
        calls.append(request)
        if len(calls) > 1:
            interrupted.wait(60)
        context.abort(grpc.StatusCode.UNKNOWN, "not now")

    kubelet.before_answering = refuse_then_hang
    process = start("device-plugin", *flags, "-provision-limit=0")
    eventually(lambda: len(calls) >= 2)
    kubelet.before_answering = lambda request, context: None
    kubelet.restart()
    interrupted.set()

    assert len(kubelet.plugin(ENCLAVE).devices) == 110
    assert process.log.count("not now") == 1
    assert PROVISION not in kubelet.plugins


def test_a_device_that_comes_and_goes_is_followed_by_every_stream(start, kubelet, root, flags):
    (root / "dev/sgx_provision").unlink()
    process = start("device-plugin", *flags)
    process.wait_for_log("/dev/sgx_provision is missing")
    assert not kubelet.registrations

    (root / "dev/sgx_provision").touch()
    streams = [kubelet.plugin(ENCLAVE), Plugin(kubelet.directory / "sgx.intel.com-enclave.sock")]
    eventually(lambda: streams[1].devices)
    (root / "dev/sgx_enclave").unlink()
    eventually(lambda: all(stream.devices == {} for stream in streams))
    (root / "dev/isgx").touch()
    eventually(lambda: all(len(stream.devices) == 110 for stream in streams))

    assert [node.host_path for node in streams[0].allocate(["sgx-enclave-0"])[0].devices] == ["/dev/isgx"]
    assert len(streams[0].lists) == 3  # nothing is sent without a change
    streams[1].close()


def test_a_second_plugin_waits_for_the_first_to_leave(start, kubelet, flags):
    old = start("device-plugin", *flags, "-enclave-limit=1")
    kubelet.plugin(ENCLAVE)
    new = start("device-plugin", *flags, "-enclave-limit=2")
    new.wait_for_log("another plugin serves")
    assert len(kubelet.plugin(ENCLAVE).devices) == 1

    old.kill()  # which leaves its socket behind
    eventually(lambda: len(kubelet.plugin(ENCLAVE).devices) == 2)


@pytest.mark.slow
def test_registers_again_when_the_kubelet_drops_its_stream(start, kubelet, flags):
    start("device-plugin", *flags, "-provision-limit=0")
    kubelet.plugin(ENCLAVE)
    kubelet.plugins.pop(ENCLAVE).close()
    assert len(kubelet.plugin(ENCLAVE).devices) == 110


@pytest.mark.slow
def test_polls_when_inotify_is_exhausted(start, kubelet, root, flags):
    # The limit is one of a user namespace's own, so nobody else on the machine runs out.
    exhaust = 'echo 0 > /proc/sys/user/max_inotify_instances && exec "$@"'
    process = start("-Ur", "sh", "-c", exhaust, "sh", PROGRAM, "device-plugin", *flags, program="unshare")
    eventually(lambda: "polling instead" in process.log or not process.running)
    if process.log.startswith("unshare:"):
        pytest.skip(f"needs unprivileged user namespaces: {process.log}")
    kubelet.plugin(ENCLAVE)
    kubelet.restart()
    enclave = kubelet.plugin(ENCLAVE)
    (root / "dev/sgx_enclave").unlink()
    eventually(lambda: enclave.devices == {})


def test_cdi_file_is_refreshed_and_an_allocation_fails_without_it(start, kubelet, flags, tmp_path):
    spec = tmp_path / "cdi/intel.cdi.k8s.io-sgx-efivarfs.yaml"
    spec.parent.touch()  # a file where the directory belongs
    process = start("device-plugin", *flags, "-dcap-infra-resources")
    registration = kubelet.plugin("sgx.intel.com/registration")

    with pytest.raises(grpc.RpcError, match="cannot write a CDI file in"):
        registration.allocate(["registration-1"])
    process.wait_for_log("containers are refused")

    spec.parent.unlink()
    spec.parent.mkdir()
    spec.write_text("stale")
    [granted] = registration.allocate(["registration-1"])
    files = [f"sgx.intel.com/file=sgx{mark}{name}" for name in ("enclave", "provision") for mark in "_-"]
    assert [each.name for each in granted.cdi_devices] == ["intel.cdi.k8s.io/sgx=efivarfs", *files]
    [device] = json.loads(spec.read_text())["devices"]
    assert device["containerEdits"]["mounts"][0]["containerPath"] == "/run/efivars"
    assert spec.stat().st_mode & 0o777 == 0o644
    assert sorted(spec.parent.iterdir()) == [spec, spec.with_name("sgx.intel.com-files.yaml")]


def test_imports_neither_the_api_client_nor_a_web_server(start, kubelet, flags):
    process = start("-X", "importtime", "-m", "intel_k8s", "device-plugin", *flags, program=sys.executable)
    kubelet.plugin(ENCLAVE)
    imported = {line.rpartition("|")[2].strip() for line in process.log.splitlines()}
    assert "grpc" in imported
    assert not imported & {
        "aiohttp",
        "kubernetes_asyncio",
        "cryptography",
        "rich",
        "yaml",
    }


def test_a_socket_name_that_would_not_fit_is_shortened():
    resources = [f"fpga.intel.com/af-{letter * 51}" for letter in "ab"]
    assert socket_path("/var/lib/kubelet/device-plugins", resources[0]).endswith(f"-af-{'a' * 51}.sock")
    paths = {socket_path("/var/lib/k0s/kubelet/device-plugins", name) for name in resources}
    assert len(paths) == 2
    assert all(len(path) <= MAX_SOCKET_PATH for path in paths)
