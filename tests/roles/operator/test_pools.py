"""Which resource a node follows, and what the operator writes to say so."""

import random

import pytest

from intel_k8s.cluster.scheduling import placement_of
from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, NOBODY, Assignment, pool_label, recorded
from intel_k8s.kube.nodes import list_nodes
from intel_k8s.kube.objects import condition
from intel_k8s.manifests.plugins.daemonset import OperatorConfig
from intel_k8s.manifests.rbac.operator import operator_cluster_rules, operator_namespace_rules
from intel_k8s.manifests.workloads import pods
from intel_k8s.operator.pools import ranked, read_pool, selecting, served_by, wait_for_labels
from tests.kube.support import connect
from tests.roles.operator.conftest import DAEMON_SETS, pod_of
from tests.roles.operator.test_daemon_sets import made_by_intel
from tests.support import eventually

GPU = {"intel.feature.node.kubernetes.io/gpu": "true"}
NFD_RECORD = {"nfd.node.kubernetes.io/feature-labels": "cpu-model.id"}
SITE = OperatorConfig("any", "intel-k8s:1", agent_devices=("gpu",))


def pool(name, selector, **spec):
    return read_pool("gpu", name, {"nodeSelector": selector, **spec}, SITE)


def test_anyones_wins_over_ours_then_the_longer_selector_then_the_first_name():
    labels = {"a": "1", "b": "2", "c": "3"}
    order = [pool("z", {"a": "1", "b": "2"}), pool("m", {"c": "3"}), pool("n", {"a": "1"}), pool("a", {})]
    order.append(pool("intel-k8s", labels))
    others = [pool("b", labels | {"c": "4"}), pool("c", {"d": ""})]
    for seed in range(5):
        shuffled = random.Random(seed).sample(order + others, len(order + others))
        assert selecting(ranked(shuffled), labels) == order
    assert not selecting([pool("a", {})], {"kubernetes.io/arch": "arm64"})


@pytest.mark.parametrize(
    ("family", "spec", "server"),
    [
        ("gpu", {"sharedDevNum": 2, "tolerations": [{}], "image": "", "resources": {}}, AGENT),
        ("gpu", {"image": "a"}, DAEMON_SET),
        ("gpu", {"initImage": "a"}, DAEMON_SET),
        ("gpu", {"resources": {"limits": {"cpu": 1}}}, DAEMON_SET),
        ("gpu", {"image": "a", "disabled": True}, NOBODY),
        ("qat", {}, DAEMON_SET),
    ],
)
def test_who_serves_a_resource(family, spec, server):
    assert served_by(family, spec, OperatorConfig("ours", "ours:1", agent_devices=("gpu",))) == server


@pytest.mark.parametrize(
    ("selector", "spec", "labels", "nfd_is_due", "waits"),
    [
        ({"gpu.intel.com/product": "Flex_170"}, {}, {}, True, True),
        ({"gpu.intel.com/product": "Flex_170"}, {}, {}, False, False),
        ({"example.com/row": "7"}, {}, {"example.com/row": "8"}, True, False),
        ({"pool": "vms", **GPU}, {"disabled": True}, {}, True, False),
        ({"topology.kubernetes.io/zone": "a"}, {}, {}, True, False),
        ({"pool": "vms", **GPU}, {"disabled": True}, {"pool": "vms"}, False, True),
        ({"pool": "vms", **GPU}, {"sharedDevNum": 2}, {"pool": "vms"}, False, False),
        (GPU, {"disabled": True}, GPU, True, False),
    ],
)
def test_the_agent_waits_only_for_labels_that_may_come(selector, spec, labels, nfd_is_due, waits):
    assert bool(wait_for_labels("gpu", [pool("a", selector, **spec)], labels, nfd_is_due=nfd_is_due)) == waits


def add_node(bench, name, **labels):
    metadata = {"name": name, "labels": labels | {"kubernetes.io/arch": "amd64"}}
    return bench.client.create({"apiVersion": "v1", "kind": "Node", "metadata": metadata})


def follows(bench, node, *assignment, **fields):
    def check():
        record = recorded(bench.client.get(node)["metadata"].get("annotations", {}))
        assert record is not None
        assert record.get("gpu") == (Assignment(*assignment, **fields) if assignment else None)
        return True

    eventually(check)


def node_writes(bench, since):
    return sorted(uri.split("/")[4].split("?")[0] for uri in bench.writes(since) if "/v1/nodes/" in uri)


def mark_after_writes(bench, resource, *nodes):
    """Mark the audit log once it has the writes to these nodes, and the operator has seen them come back."""
    eventually(lambda: "writing the new settings" not in bench.condition(resource)["message"])
    eventually(lambda: set(nodes) <= set(node_writes(bench, 0)))
    return bench.server.mark()


def overridden(bench, resource):
    return condition(bench.client.get(resource), "Overridden").get("message")


async def test_the_loser_keeps_off_the_winners_nodes_with_no_new_pod_template(bench):
    async def nodes_of(resource):
        async with connect(bench.server.kubeconfig) as client:
            nodes = await list_nodes(client)
        placement = placement_of(pod_of(bench.daemon_set(resource)), daemon=True)
        return [node.name for node in nodes if not placement.unmet(node)]

    a, b = add_node(bench, "a", pool="media", **GPU), add_node(bench, "b", **GPU)
    add_node(bench, "plain")
    bench.operator()
    ours = bench.resource("gpu", "intel-k8s", nodeSelector=GPU)
    follows(bench, b, "intel-k8s", DAEMON_SET)
    follows(bench, a, "intel-k8s", DAEMON_SET)

    mark = mark_after_writes(bench, ours, "a", "b")
    media = bench.resource("gpu", "media", nodeSelector={"pool": "media"})
    follows(bench, a, "media", DAEMON_SET)
    eventually(lambda: overridden(bench, ours) == "of those that it selects, media wins 1 node")
    assert (await nodes_of(ours), await nodes_of(media)) == (["b"], ["a"])
    assert eventually(lambda: node_writes(bench, mark)) == ["a"]
    assert overridden(bench, media) is None

    bench.edit(media, disabled=True, nodeSelector={"pool": None})
    assert bench.condition(media, "Disabled")["status"] == "True"
    assert bench.condition(ours, "Overridden")["status"] == "True"
    follows(bench, b, "media", NOBODY)
    assert (await nodes_of(ours), len(bench.client.list(DAEMON_SETS))) == ([], 1)

    bench.client.delete(media)
    eventually(lambda: overridden(bench, ours) is None)
    follows(bench, a, "intel-k8s", DAEMON_SET)
    follows(bench, b, "intel-k8s", DAEMON_SET)
    assert bench.daemon_set(ours)["metadata"]["generation"] == 1


def test_a_pool_is_not_provisioned_before_it_has_a_node(bench):
    pool = bench.resource("gpu", "vms", nodeSelector={"pool": "vms"}, provisioning={"virtualFunctions": 2})
    bench.operator("--agent-devices=gpu")
    bench.condition(pool)
    assert not condition(bench.client.get(pool), "Provisioned")

    add_node(bench, "a", pool="vms")
    eventually(lambda: condition(bench.client.get(pool), "Provisioned").get("reason") == "InProgress")


def test_a_disabled_pool_that_is_deleted_and_created_again_keeps_its_nodes(bench):
    node = add_node(bench, "reserved", pool="vms")
    spec = {"disabled": True, "nodeSelector": {"pool": "vms"}}
    ours, vms = bench.resource("gpu", "intel-k8s"), bench.resource("gpu", "vms", **spec)
    operator = bench.operator("--agent-devices=gpu")
    follows(bench, node, "vms", NOBODY)

    mark = mark_after_writes(bench, vms, "reserved")
    bench.client.delete(vms)
    bench.edit(ours, sharedDevNum=2)  # once this is seen, so is the deletion
    vms = bench.resource("gpu", "vms", **spec)
    bench.condition(vms, "Disabled")
    operator.stop()
    bench.client.delete(vms)
    bench.operator("--agent-devices=gpu")
    assert bench.edit(ours, sharedDevNum=3)["reason"] == "Overridden"
    assert node_writes(bench, mark) == []


def test_a_resource_that_cannot_run_takes_no_node_and_loses_none(bench):
    node = add_node(bench, "a", **GPU)
    bench.operator()
    ours = bench.resource("gpu", "intel-k8s", nodeSelector=GPU)
    follows(bench, node, "intel-k8s", DAEMON_SET)
    mark = mark_after_writes(bench, ours, "a")
    bad_toleration = bench.resource("gpu", "a", tolerations=[{"operator": "Exists", "value": "x"}])
    bench.condition(bad_toleration, "ApplyFailed")
    bench.client.delete(bad_toleration)
    assert bench.edit(ours, nodeSelector={"not a label": "x"})["reason"] == "ApplyFailed"
    assert node_writes(bench, mark) == []


def test_nodes_are_labelled_before_an_older_daemon_set_asks_for_it(bench):
    for number in range(30):
        add_node(bench, f"node-{number}")
    resource = bench.resource()
    bench.client.create(made_by_intel(resource, bench.namespace))
    mark = bench.server.mark()
    bench.operator()
    eventually(lambda: "affinity" in pod_of(bench.daemon_set(resource)))
    writes = [uri for uri in bench.writes(mark) if "/nodes/" in uri or "/daemonsets/" in uri]
    assert ["/nodes/" in uri for uri in writes[:31]] == [True] * 30 + [False]


def test_without_the_right_to_label_nodes_daemon_sets_go_by_their_selectors(bench):
    rules = [
        rule | {"verbs": ["list", "watch"]} if rule["resources"] == ["nodes"] else rule
        for rule in operator_cluster_rules()
    ]
    bench.grant(rules, operator_namespace_rules())
    add_node(bench, "a")
    bench.operator()
    first, second = bench.resource(name="first"), bench.resource(name="second")
    eventually(lambda: "may not patch nodes" in (overridden(bench, second) or ""))
    eventually(lambda: "affinity" not in pod_of(bench.daemon_set(first)))


def run_agent(bench, node):
    bench.server.token(bench.namespace, "default")
    metadata = {"generateName": "agent-", "namespace": bench.namespace, "labels": pods.labels("agent")}
    spec = {"nodeName": node, "containers": [{"name": "agent", "image": "any"}]}
    pod = bench.client.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
    return bench.client.patch(pod, ready, subresource="status")


def test_under_the_agent_a_pool_is_a_record_on_its_own_nodes(bench):
    a, b = add_node(bench, "a", pool="media"), add_node(bench, "b")
    media = bench.resource("gpu", "media", sharedDevNum=8, nodeSelector={"pool": "media"})
    operator = bench.operator("--agent-devices=gpu")
    follows(bench, a, "media", AGENT, {"sharedDevNum": 8})
    follows(bench, b)
    assert bench.condition(media, "NoAgent")["status"] == "False"
    pod = run_agent(bench, "a")
    assert bench.condition(media, "PodsReady")["message"] == "1 of 1 agents are ready"
    assert bench.status(media)["nodeNames"] == ["a"]

    operator.stop()
    mark = bench.server.mark()
    bench.operator("--agent-devices=gpu")
    assert bench.edit(media, sharedDevNum=10**9)["reason"] == "ApplyFailed"
    bench.edit(media, sharedDevNum=2)
    follows(bench, a, "media", AGENT, {"sharedDevNum": 2})
    assert eventually(lambda: node_writes(bench, mark)) == ["a"]
    assert not bench.client.list(DAEMON_SETS)

    bench.edit(media, image="intel/intel-gpu-plugin:0.36.0")
    follows(bench, a, "media", DAEMON_SET)
    assert bench.daemon_set(media)
    assert bench.client.get(a)["metadata"]["labels"][pool_label("gpu")] == "media"
    bench.edit(media, image=None)
    follows(bench, a, "media", AGENT, {"sharedDevNum": 2})
    assert not bench.client.list(DAEMON_SETS)
    bench.client.patch(a, {"metadata": {"labels": {"pool": None}}})
    follows(bench, a)
    assert bench.condition(media, "NoMatchingNodes")["status"] == "True"
    bench.client.delete(pod, gracePeriodSeconds=0)


def test_a_new_node_waits_for_nfd_but_one_at_work_does_not_stop(bench):
    working = add_node(bench, "working")
    bench.operator("--agent-devices=gpu")
    follows(bench, working)
    bench.condition(bench.resource("gpu", "vms", disabled=True, nodeSelector={"example.com/vms": "true"}))

    excluded, other = add_node(bench, "excluded"), add_node(bench, "other")
    for node, labels in ((excluded, {"example.com/vms": "true"}), (other, {})):
        follows(bench, node, "vms", NOBODY, waits_for="NFD to label the node")
        bench.client.patch(node, {"metadata": {"labels": labels, "annotations": NFD_RECORD}})
    follows(bench, excluded, "vms", NOBODY)
    follows(bench, other)
    follows(bench, working)


def test_a_daemon_set_hands_over_only_to_a_ready_agent_and_never_runs_beside_it(bench):
    def add_pod(name, labels, **metadata):
        spec = {"nodeName": "a", "containers": [{"name": "main", "image": "x"}]}
        metadata |= {"name": name, "namespace": bench.namespace, "labels": labels}
        pod = bench.client.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
        return bench.client.patch(pod, ready, subresource="status")

    node = add_node(bench, "a", **GPU)
    bench.operator("--agent-devices=gpu")
    resource = bench.resource("gpu", image="own")
    made = bench.daemon_set(resource)
    owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "controller": True}
    owner |= {key: made["metadata"][key] for key in ("name", "uid")}
    plugin = add_pod("plugin", {"app": "intel-gpu-plugin"}, ownerReferences=[owner])
    eventually(lambda: bench.status(resource).get("nodeNames") == ["a"])

    bench.edit(resource, image=None)
    eventually(lambda: "stays until an agent is ready on a" in bench.condition(resource)["message"])
    assert bench.client.get(made)

    agent = add_pod("agent", pods.labels("agent"))
    eventually(lambda: not bench.client.get(made))
    follows(bench, node, "one", NOBODY, waits_for="the plugin's own pod to end")

    bench.client.delete(plugin, gracePeriodSeconds=0)
    follows(bench, node, "one", AGENT)
    bench.client.delete(agent, gracePeriodSeconds=0)
