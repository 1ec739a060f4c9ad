"""The condition IntelDevicesHealthy, and what it costs."""

import pytest

from intel_k8s.devices.views.records import DeviceRecord, ProblemRecord, Report, encode_report
from intel_k8s.kube.kinds import NODE
from intel_k8s.kube.nodes import Node, NodeCondition, NodeStatus
from intel_k8s.kube.objects import ObjectMeta
from intel_k8s.operator.conditions import condition_changes
from intel_k8s.operator.health import HEALTHY, healthy_condition
from intel_k8s.operator.readiness import READY, WAITING
from tests.support import eventually

GPU = "gpu.intel.com/i915"
CARD = DeviceRecord("0000:03:00.0", resources={GPU: 1})


def node(*conditions, allocatable="1"):
    return Node(ObjectMeta(name="a"), status=NodeStatus({}, {GPU: allocatable}, conditions=list(conditions)))


def report(*codes):
    return Report(1, [CARD], [ProblemRecord(code, f"card0: {code}", "mend it") for code in codes])


@pytest.mark.parametrize(
    ("found", "codes", "pods_ready", "status", "reason"),
    [
        (node(), [], True, "True", "NoFault"),
        (node(), ["provisioning-waiting", "from-a-later-release"], True, "True", "NoFault"),
        (node(), ["not-checked", "device-unhealthy"], True, "False", "DeviceUnhealthy"),
        (node(), ["not-checked"], True, "Unknown", "NotChecked"),
        (node(), [], False, "Unknown", "NotReporting"),
        (node(NodeCondition("Ready", "Unknown")), [], True, "Unknown", "NotReporting"),
        (node(allocatable="0"), [], None, "Unknown", "NotReporting"),
        (node(), [], None, "True", "NoFault"),  # a service of the node's offers the card
    ],
)
def test_the_condition_follows_the_gravest_finding(found, codes, pods_ready, status, reason):
    condition = healthy_condition(found, {"gpu": report(*codes)}, pods_ready)
    assert (condition.status, condition.reason) == (status, reason)


def test_only_another_status_is_a_transition():
    old = node(NodeCondition(HEALTHY, "False", "one", "Why", "then"))

    def since(status, message):
        changes = condition_changes(old, {HEALTHY: NodeCondition(HEALTHY, status, message, "Why")}, "now")
        return [each["lastTransitionTime"] for each in changes]

    assert (since("False", "one"), since("False", "two"), since("True", "one")) == ([], ["then"], ["now"])


def test_a_condition_is_written_once_for_each_change_and_not_for_a_restart(bench):
    def path(name):
        return NODE.path(name=name, subresource="status")

    def reports(name, found, family="gpu"):
        annotations = {f"intel-k8s/devices.{family}": found and encode_report(found)}
        bench.client.patch(path(name), {"metadata": {"annotations": annotations}})

    def conditions(name):
        return {each["type"]: each["status"] for each in bench.client.get(path(name))["status"]["conditions"]}

    status = {"capacity": {GPU: "1"}, "conditions": [{"type": "Ready", "status": "True"}]}
    for name in "abc":
        bench.client.create(
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}
        )
    # The operator would add this condition after a minute, which would be one more write.
    waiting = {"type": READY, "status": "False", "reason": WAITING}
    waiting["message"] = "waiting for NFD to label the node"
    for name in "ab":
        reports(name, report())
        bench.client.patch(path(name), {"status": {"conditions": [*status["conditions"], waiting]}})
    mark = bench.server.mark()
    operator = bench.operator()
    healthy = {"Ready": "True", READY: "False", HEALTHY: "True"}
    eventually(lambda: conditions("a") == conditions("b") == healthy)
    for name in "ab":
        reports(name, Report(1, [DeviceRecord("accel0")]), "npu")
    reports("a", report("device-unhealthy"))
    eventually(lambda: conditions("a")[HEALTHY] == "False")

    operator.stop()
    reports("a", None)
    reports("a", None, "npu")
    bench.operator()
    eventually(lambda: conditions("a") == {"Ready": "True"})
    eventually(lambda: sorted(uri.split("/")[4] for uri in bench.writes(mark)) == [*"aaab"])
