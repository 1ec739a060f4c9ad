"""Saying why a pod is stuck, and showing progress."""

import io

import pytest

from intel_k8s.cluster.components import is_owned, rollout, stated_reason
from intel_k8s.cluster.installation import Installation
from intel_k8s.cluster.programs import our_programs
from intel_k8s.install.progress import Progress
from intel_k8s.manifests.parts import build
from intel_k8s.manifests.values import parse
from intel_k8s.manifests.workloads.pods import labels


def pod(node="n1", **status):
    return {"metadata": {}, "spec": {"nodeName": node}, "status": status}


def container(**state):
    return [{"name": "main", **state}]


LOOPING = {"waiting": {"reason": "CrashLoopBackOff"}}
ERROR = {"terminated": {"exitCode": 2, "message": "noise\nerror: unknown flag\nfix: see --help\n"}}
REASONS = {
    "it is not scheduled: 3 tainted": pod(
        None, conditions=[{"type": "PodScheduled", "message": "3 tainted"}]
    ),
    "it failed: Evicted": pod(phase="Failed", reason="Evicted"),
    "ErrImagePull: denied": pod(
        initContainerStatuses=container(state={"waiting": {"reason": "ErrImagePull", "message": "denied"}})
    ),
    "container main exited with 2: error: unknown flag fix: see --help": pod(
        containerStatuses=container(state=LOOPING, lastState=ERROR)
    ),
    "container main was killed at its memory limit (OOMKilled)": pod(
        containerStatuses=container(state=LOOPING, lastState={"terminated": {"reason": "OOMKilled"}})
    ),
    "": pod(containerStatuses=container(state={"waiting": {"reason": "ContainerCreating"}})),
}


@pytest.mark.parametrize(("reason", "stuck"), REASONS.items())
def test_a_pods_status_gives_the_reason(reason, stuck):
    assert stated_reason(stuck) == reason


@pytest.mark.parametrize(
    ("status", "healthy"),
    [
        ({}, True),
        ({"observedGeneration": 1}, False),
        ({"updatedReplicas": 1}, False),
        ({"replicas": 3}, False),  # an old pod is still there
    ],
)
def test_a_deployment_is_healthy_only_when_its_rollout_is_over(status, healthy):
    done = {"observedGeneration": 2, "replicas": 2, "updatedReplicas": 2, "availableReplicas": 2}
    metadata = {"name": "d", "namespace": "n", "generation": 2}
    deployment = {
        "kind": "Deployment",
        "metadata": metadata,
        "spec": {"replicas": 2},
        "status": done | status,
    }
    assert rollout(deployment).healthy == healthy


def test_no_pods_are_enough_for_a_daemon_set_but_not_for_a_deployment():
    idle = {"metadata": {"name": "d", "namespace": "n"}, "spec": {"replicas": 0}}
    assert rollout(idle | {"kind": "DaemonSet"}).healthy
    assert not rollout(idle | {"kind": "Deployment"}).healthy


@pytest.mark.parametrize("terminal", [False, True])
async def test_progress_is_plain_unless_it_goes_to_a_terminal(terminal, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    stream, answers = io.StringIO(), [[], ["[red]x"], ["[red]x"]]
    stream.isatty = lambda: terminal

    async def missing():
        return answers.pop()

    assert await Progress(60, stream).wait(missing)
    assert "waiting for [red]x" in stream.getvalue()
    assert (stream.getvalue() == "waiting for [red]x\n") != terminal


@pytest.mark.parametrize(
    "state",
    [
        {"terminated": {"exitCode": 255, "message": "exec /usr/local/bin/intel-k8s: exec format error"}},
        {"waiting": {"reason": "ErrImagePull", "message": "no match for platform in manifest: not found"}},
        {"waiting": {"reason": "ErrImagePull", "message": "no image found in image index for architecture"}},
    ],
)
@pytest.mark.parametrize(
    ("component", "node", "advice"),
    [
        ("agent", "arm64", "`kubernetes.io/arch: amd64` to the value node.nodeSelector"),
        ("controller", "amd64", "`kubernetes.io/arch: arm64` to the value controller.nodeSelector"),
        ("gpu-plugin", "", "`kubernetes.io/arch: amd64` to its pool's nodeSelector"),
    ],
)
def test_an_image_of_the_wrong_architecture_comes_with_the_selector(state, component, node, advice):
    status = {"containerStatuses": [{"name": "main", "state": state}]}
    stuck = {"metadata": {"labels": labels(component)}, "spec": {"nodeName": "n1"}, "status": status}

    reason = stated_reason(stuck, node)

    assert reason.startswith("its image is not built for the node's architecture")
    assert reason.endswith(advice)


def test_advice_to_add_a_family_does_not_spread_one_that_only_pools_have():
    objects = build(parse({"devices": ["gpu"], "plugins": {"qat": {"crypto": {"nodeSelector": {"a": "b"}}}}}))
    [agent] = (each for each in objects if each["kind"] == "DaemonSet")
    assert "--devices sgx,gpu`" in Installation("intel-k8s", ours=our_programs(agent)).how_to_add("sgx")


@pytest.mark.parametrize(("kind", "name"), [("Deployment", "web"), ("ReplicaSet", "web-5c6f8d94b7")])
def test_a_pod_belongs_to_its_replica_set_and_to_that_ones_deployment(kind, name):
    pod = {"metadata": {"ownerReferences": [{"kind": "ReplicaSet", "name": "web-5c6f8d94b7"}]}}
    assert is_owned(pod, {"kind": kind, "metadata": {"name": name}})
    assert not is_owned(pod, {"kind": kind, "metadata": {"name": "other"}})
