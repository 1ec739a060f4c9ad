"""The real worker and the real master, as processes."""

import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.nfd.api import NODE_FEATURE
from tests.cluster.apiserver import WRITES
from tests.roles.nfd_master.environment import NFD_RIGHTS, RECORD, Environment, F, Losses, rule, term
from tests.support import assert_explained, eventually, free_port, http_get, lay_out, metric, run

# The conditions under which Intel's own rule labels an SGX node.
INTEL_SGX = rule(
    "intel.sgx",
    term("cpu.cpuid", SGX=("Exists",), SGXLC=("Exists",)),
    term("cpu.security", **{"sgx.enabled": ("IsTrue",)}),
    term("kernel.config", X86_SGX="y"),
    labels={"intel.feature.node.kubernetes.io/sgx": "true"},
    extendedResources={"sgx.intel.com/epc": "@cpu.security.sgx.epc"},
)


def worker(env, *words):
    where = "--kubeconfig", env.api.kubeconfig, "--namespace", env.namespace
    return "nfd-worker", *where, "--node-name=a", "--metrics-bind-address=0", *words


@pytest.mark.parametrize("transport", ["NodeFeature", "gRPC"])
def test_this_machines_worker_labels_its_node(env, start, transport):
    master_flags = worker_flags = ()
    if transport == "gRPC":
        port, authority = free_port(), env.api.authority
        served, client = authority.issue("nfd-master", hosts=["nfd-master"]), authority.issue("a")
        master_flags = f"-port={port}", "-verify-node-name", f"-ca-file={authority.cert}"
        master_flags += f"-cert-file={served.cert}", f"-key-file={served.key}"
        worker_flags = f"-server=127.0.0.1:{port}", "-server-name-override=nfd-master", master_flags[2]
        worker_flags += f"-cert-file={client.cert}", f"-key-file={client.key}"
    env.add_node("a")
    env.rules("r", rule("kernel", labels={"major": "@kernel.version.major"}))
    env.limit_to(NFD_RIGHTS)
    master = start("nfd-master", *env.words(*master_flags))
    start(*worker(env, *worker_flags))
    eventually(lambda: f"{F}major" in env.labels("a"))
    assert env.labels("a")[f"{F}major"] == env.labels("a")[f"{F}kernel-version.major"]
    assert (f"{RECORD}worker.version" in env.annotations("a")) == (transport == "gRPC")
    assert bool(env.client.list(NODE_FEATURE.path())) == (transport == "NodeFeature")
    assert master.stop() == 0
    assert "Traceback" not in master.log


def test_an_sgx_node_loses_nothing_through_restarts_and_expired_watches(fresh_api, start, tmp_path):
    def passes_through(name):
        """Shows that both roles are at work again."""
        (features / name).write_text(name)
        eventually(lambda: f"{F}{name}" in env.labels("a"), timeout=120)

    env, port = Environment(fresh_api), free_port()
    root = lay_out(tmp_path, load_sample("sgx-server"))
    (features := root / "etc/kubernetes/node-feature-discovery/features.d").mkdir(parents=True)
    env.add_node("a", labels={"theirs": "1"})
    rules = env.rules("intel", INTEL_SGX)
    master_words = "nfd-master", *env.words(f"--metrics-bind-address=127.0.0.1:{port}")
    worker_words = worker(env, "--host-root", root)
    with Losses(fresh_api) as losses:
        master, first_worker = start(*master_words), start(*worker_words)
        eventually(lambda: env.labels("a").get("intel.feature.node.kubernetes.io/sgx") == "true")
        assert env.capacity("a")["sgx.intel.com/epc"] != "0"
        eventually(lambda: env.status(rules).get("matchedNodes"))
        first_worker.wait_for_log("published the NodeFeature")  # which takes two writes

        master.kill()
        mark = fresh_api.mark()
        master = start(*master_words)
        eventually(lambda: metric(port, "nfd_master_node_update_requests_total"))
        eventually(lambda: not metric(port, "intel_k8s_master_pending_nodes"))
        assert http_get(port, "/readyz")[0] == 200
        assert env.requests(mark, verbs=WRITES) == []
        assert "nfd_master_build_info{" in http_get(port, "/metrics")[1]

        first_worker.kill()
        start(*worker_words)
        passes_through("worker-restart")
        fresh_api.restart()
        passes_through("server-restart")
        fresh_api.compact()
        passes_through("expired-watch")
    assert losses.seen == []
    assert master.stop() == 0
    assert "Traceback" not in master.log


def test_a_config_that_does_not_parse_stops_the_start(tmp_path):
    (tmp_path / "master.conf").write_text("enableTaints: true\n  noPublish: true\n")
    result = run("nfd-master", "-port=0", "-config", tmp_path / "master.conf")
    assert_explained(result, "master.conf, line 2")
