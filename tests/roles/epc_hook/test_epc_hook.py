import uuid

import pytest

from tests.cluster.apiserver import WRITES
from tests.cluster.proxy import TcpProxy
from tests.kube.support import account_that_may
from tests.support import assert_explained, eventually, run

EPC = "sgx.intel.com/epc"
LABEL = "sgx.intel.com/capable"


@pytest.fixture
def node(api):
    manifest = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"sgx-{uuid.uuid4().hex[:8]}"}}
    api.client.create(manifest)
    yield manifest
    api.client.delete(manifest)


def flags(kubeconfig, node, sample="sgx-legacy"):
    return [
        "epc-hook",
        "--sample",
        sample,
        "--kubeconfig",
        kubeconfig,
        "--node-name",
        node["metadata"]["name"],
    ]


def published(api, node):
    live = api.client.get(node)
    return live["status"].get("capacity", {}).get(EPC), live["metadata"].get("labels", {}).get(LABEL)


@pytest.mark.parametrize(("sample", "size"), [("sgx-server", 8 << 30), ("sgx-disabled", 0)])
def test_prints_the_line_for_nfd_without_credentials(sample, size):
    result = run("epc-hook", "--sample", sample, *([] if size else ["-node-label"]))
    assert (result.returncode, result.stdout) == (0, f"{EPC}={size}")


def test_affirm_fails_before_any_output():
    result = run("epc-hook", "--sample=sgx-disabled", "-affirm")
    assert_explained(result, "SGX EPC is not available")
    assert result.stdout == ""


def test_registers_in_one_write_and_then_in_none(api, node):
    kubeconfig = account_that_may(api, ["get", "list", "patch"], ["nodes", "nodes/status"])
    since = api.mark()
    for _ in range(2):
        result = run(*flags(kubeconfig, node, "sgx-server"), "-register", "-node-label")
        assert (result.returncode, result.stdout) == (0, "")
    assert published(api, node) == ("8589934592", "true")
    assert len(api.requests(user_agent="intel-k8s", verbs=WRITES, since=since)) == 1


def test_without_epc_it_registers_zero_and_no_label(api, node):
    assert run(*flags(api.kubeconfig, node, "sgx-disabled"), "-register", "-node-label").returncode == 0
    assert published(api, node) == ("0", None)


def test_the_label_alone_leaves_the_line_on_stdout(api, node):
    assert run(*flags(api.kubeconfig, node), "-node-label").stdout == f"{EPC}=98041856"
    assert published(api, node) == (None, "true")


def test_the_daemon_waits_for_the_server_and_puts_back_what_is_wiped(api, node, start, tmp_path):
    with TcpProxy(api.port) as proxy:
        proxy.accepting = False
        kubeconfig = api.write_kubeconfig(tmp_path / "config", api.admin, proxy.url)
        process = start(*flags(kubeconfig, node), "-register", "-node-label", "-daemon")
        process.wait_for_log("retrying")
        proxy.accepting = True

        for wipe in (
            lambda: None,
            lambda: api.client.patch(node, {"status": {"capacity": {EPC: "0"}}}, subresource="status"),
            lambda: api.client.patch(node, {"metadata": {"labels": {LABEL: None}}}),
            lambda: (api.client.delete(node), api.client.create(node)),
        ):
            wipe()
            eventually(lambda: published(api, node) == ("98041856", "true"))
        assert process.stop() == 0


def test_refusals_are_explained(api, node):
    powerless = api.kubeconfig_for("default", "powerless")
    assert_explained(run(*flags(powerless, node), "-register"), "403")
    assert_explained(
        run(*flags(api.kubeconfig, {"metadata": {"name": "nope"}}), "-register"), "no node named 'nope'"
    )
    assert_explained(run(*flags("/nonexistent", node), "-register"), "no kubeconfig")
    assert_explained(run("epc-hook", "--sample=sgx-server", "-register"), "explicit node name", 2)
