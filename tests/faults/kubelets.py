"""A real kubelet restarts again and again, under a plugin, a worker, a master and a running pod."""

import time

from intel_k8s.host.samples import load_sample
from intel_k8s.kube.kinds import NODE
from tests.cluster.cluster import Cluster
from tests.faults.model import EPC, FLAGS, PASSING_RULES, SGX_BY_RULE, facts_of
from tests.faults.testbed import ENCLAVE, install_manifests
from tests.faults.watcher import STORE_JSON, Watcher
from tests.faults.world import NAMESPACE, World
from tests.support import PROGRAM

_NAME = "real"
_PLUGINS_COUNTS = {ENCLAVE: "110", "sgx.intel.com/provision": "110"}
_REGISTERED = f"{ENCLAVE}: registered with the kubelet"


def survive_kubelets(run, restarts, rounds=1):
    """`restarts` is for each round. Before the first, the Node is re-created and the plugin is killed."""
    cluster = run.enter_context(Cluster(audit=False, flags=[STORE_JSON]))
    world = World(cluster.client)
    run.watcher = run.enter_context(Watcher(cluster, world.model))
    node = _set_up(run, cluster, world)
    moments = run.dice("moments")

    def choose_change(dice):
        if dice.random() < 0.2:
            return world.change_rules, dice.choice(sorted(PASSING_RULES))
        return world.change_features, _NAME, dice.choice(FLAGS), dice.randint(1, 4)

    def converge():
        def has_converged():
            assert not (lags := run.watcher.lags()), "\n".join(lags)
            return EPC in node.get()["status"]["allocatable"]

        run.wait(has_converged, "the Node to converge")

    def run_sgx_pod():
        converge()
        tolerant = {"tolerations": [{"operator": "Exists"}]}
        pod = cluster.run_pod(limits={ENCLAVE: "1", EPC: "1Mi"}, spec=tolerant)
        cluster.exec(pod, "test -c /dev/sgx_enclave")
        return pod

    def restart_kubelet():
        plugin = run.roles["plugin"]
        before = plugin.said().count(_REGISTERED)
        node.restart_kubelet()
        run.wait(lambda: plugin.said().count(_REGISTERED) > before, "the plugin to register")
        run.occurred["restart of a real kubelet"] += 1
        time.sleep(moments.uniform(0, 2))  # some kubelets get to write the Node's status, and some do not

    def recreate_node():
        """Kubernetes then deletes the NodeFeature, which the Node owns."""
        node.stop_kubelet()
        cluster.client.delete(NODE.path(name=_NAME))
        node.start_kubelet()
        run.wait(node.get, "the kubelet to register")
        run.occurred["Node re-created by its kubelet"] += 1

    def kill_plugin():
        run.roles["plugin"].kill_and_start()
        run.wait(lambda: _REGISTERED in run.roles["plugin"].said(), "the plugin to register")
        run.occurred["SIGKILL of device-plugin"] += 1

    converge()
    run.do(recreate_node)
    first = run_sgx_pod()
    run.do(kill_plugin)
    with run.alongside(run.keep_changing(run.dice("changes"), choose_change)):
        for _ in range(rounds):
            with run.alongside(run.measure):
                for _ in range(restarts):
                    run.do(restart_kubelet)
    run_sgx_pod()
    [container] = cluster.client.get(first)["status"]["containerStatuses"]
    assert (container["restartCount"], [*container["state"]]) == (0, ["running"]), container
    run.finish()


def _set_up(run, cluster, world):
    needed = ("CustomResourceDefinition", "Namespace", "NodeFeatureRule")
    cluster.client.apply(each for each in install_manifests("--devices=sgx") if each["kind"] in needed)
    node = cluster.add_node(_NAME, load_sample("sgx-server"))
    counts = {("capacity", name): count for name, count in _PLUGINS_COUNTS.items()}
    fixed = facts_of(node.get()) | SGX_BY_RULE | counts
    world.change_rules("cards")
    world.add_machine(_NAME, fixed, node.path("/"), may_be_zero=tuple(_PLUGINS_COUNTS))

    common = ("--metrics-bind-address=0", "--namespace", NAMESPACE)
    run.start("plugin", node.command([PROGRAM, "device-plugin", "--devices=sgx"]))
    run.start("worker", node.command([PROGRAM, "nfd-worker", "--label-sources=local", *common]))
    master = ("nfd-master", "--config=", "--enable-taints", "--kubeconfig", cluster.kubeconfig)
    run.start("master", [PROGRAM, *master, *common])
    return node
