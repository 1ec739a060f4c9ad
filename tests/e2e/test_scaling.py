"""A node's life on a real kubelet, with the image: it joins tainted, reboots, and has a card drained."""

import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.kube.kinds import DAEMON_SET, EVENT, NODE, POD
from intel_k8s.kube.objects import condition
from intel_k8s.operator.readiness import READY
from tests.cluster.busybox import BUSYBOX
from tests.cluster.debian import containerd_programs
from tests.support import PROGRAM, eventually

NAME, GPU, TAINT = "cards", "gpu.intel.com/i915", "startup-taint.cluster-autoscaler.kubernetes.io/intel"
AGENT = DAEMON_SET.path("intel-k8s", "intel-k8s-agent")
VALUES = f"{{devices: [gpu], controller: {{replicas: 1}}, startupTaints: [{TAINT}], cleanUpFailedPods: true}}"
PATIENCE = 180


@pytest.fixture(scope="module")
def machines(image, cluster):
    cluster.load_image(image)
    cluster.add_node(NAME, load_sample("gpu"))
    return cluster


def pods(cluster):
    found = cluster.client.list(POD.path("default"))
    return {
        each["metadata"]["name"]: each["status"].get("reason") or each["status"]["phase"] for each in found
    }


def test_a_node_joins_reboots_and_has_a_card_drained(machines, install, command, start, tmp_path):
    (values := tmp_path / "values.yaml").write_text(VALUES)
    joins(machines, lambda: install("--values", values))
    reboots(machines)
    drains(machines, command, start)


def joins(cluster, install):
    node, client = cluster.nodes[NAME], cluster.client
    node.stop_kubelet()
    client.delete(NODE.path(name=NAME))
    node.start_kubelet(f"--register-with-taints={TAINT}=true:NoSchedule,example.com/other=1:PreferNoSchedule")
    first = eventually(node.get)
    assert TAINT in str(first["spec"]["taints"])
    install()
    versions = client.watch(NODE.path(), timeout=120, resourceVersion=first["metadata"]["resourceVersion"])
    found = next(each["object"] for each in versions if TAINT not in str(each["object"]["spec"]))
    assert found["status"]["allocatable"][GPU] == "2"
    assert found["metadata"]["labels"]["intel.feature.node.kubernetes.io/gpu"] == "true"
    assert condition(found, READY)["status"] == "True"
    assert [each["key"] for each in found["spec"]["taints"]] == ["example.com/other"]


def reboots(cluster):
    node, client = cluster.nodes[NAME], cluster.client
    labels = {"app": "player"}
    container = {"name": "main", "image": BUSYBOX, "resources": {"limits": {GPU: "1"}}}
    template = {
        "metadata": {"labels": labels},
        "spec": {"containers": [container], "terminationGracePeriodSeconds": 0},
    }
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    metadata = {"name": "player", "namespace": "default"}
    client.create({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec})
    eventually(lambda: list(pods(cluster).values()) == ["Running"] * 2, PATIENCE)
    before = pods(cluster).keys()

    def agent_runs(runs):
        selector = {"nodeSelector": {"example.com/late": None if runs else "true"}}
        client.patch(AGENT, {"spec": {"template": {"spec": selector}}})

    agent_runs(False)
    eventually(lambda: len(client.list(POD.path("intel-k8s"))) == 1, PATIENCE)
    node.stop_kubelet()
    ctr = f"{containerd_programs()}/ctr --namespace=k8s.io tasks"
    node.run(["sh", "-c", f"{ctr} list --quiet | xargs -n1 {ctr} kill --signal=KILL"], check=False)
    eventually(lambda: "RUNNING" not in node.run(["sh", "-c", f"{ctr} list"]).stdout)
    node.start_kubelet()
    eventually(lambda: [pods(cluster)[name] for name in before] == ["UnexpectedAdmissionError"] * 2, PATIENCE)

    agent_runs(True)
    eventually(lambda: list(pods(cluster).values()) == ["Running"] * 2, PATIENCE)

    def announced():
        events = client.list(EVENT.path("default"), fieldSelector="reason=FailedPodDeleted")
        return {each["involvedObject"]["name"] for each in events}

    eventually(lambda: announced() >= before)


def drains(cluster, command, start):
    cards = {name: cluster.kubectl("exec", name, "--", "ls", "/dev/dri").split() for name in pods(cluster)}
    leaving, staying = sorted(cards, key=lambda name: "card0" not in cards[name])

    def dry_run():
        return cluster.run([PROGRAM, "drain", NAME, "card0", "--dry-run"], check=False).stdout

    eventually(lambda: dry_run().splitlines()[1:] == [f"Would evict default/{leaving}"], interval=1)

    cluster.kubectl("create", "poddisruptionbudget", "player", "--selector=app=player", "--min-available=2")
    eventually(
        lambda: cluster.kubectl("get", "pdb/player", "-o=jsonpath={.status.observedGeneration}") == "1"
    )
    drain = start("drain", NAME, "card0", "--kubeconfig", cluster.kubeconfig)
    eventually(lambda: f"default/{leaving} to be allowed to go" in drain.output)
    assert "disruption budget" in drain.output
    assert pods(cluster)[leaving] == "Running"

    cluster.kubectl("delete", "poddisruptionbudget", "player")
    assert drain.popen.wait(PATIENCE) == 0
    assert f"Evicting default/{leaving}" in drain.output
    assert leaving not in pods(cluster)
    assert pods(cluster)[staying] == "Running"
    assert "Evicting" not in command("drain", NAME, "card0", "--timeout=1m")
