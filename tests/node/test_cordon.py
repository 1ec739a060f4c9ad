"""A bare plugin with a kubeconfig: cordons, its report on the Node, and its Events."""

import json
import uuid

import pytest

from intel_k8s.devices.views.records import CORDONS, REPORT_PREFIX, read_reports
from intel_k8s.host.samples import load_sample
from intel_k8s.node.outputs.report import REPAIR_SECONDS
from tests.devices.test_health import ADDRESS, CARD
from tests.devices.test_qat import CY, DC
from tests.roles.device_plugin.kubelet import Kubelet
from tests.support import assert_explained, eventually, free_port, lay_out, run

GPU = "gpu.intel.com/i915"


class Machine:
    def __init__(self, api, start, kubelet, folder):
        self.api, self.kubelet, self.name, self._start = api, kubelet, uuid.uuid4().hex, start
        self.root = lay_out(folder / "root", load_sample("everything"))
        self.create_node()

    def create_node(self):
        self.node = self.api.client.create(
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": self.name}}
        )

    def start(self, kubeconfig=None):
        self.kubelet.restart()
        self.process = self._start(
            *("device-plugin", "--devices=gpu,qat", f"--host-root={self.root}", f"--node-name={self.name}"),
            *(f"--plugin-dir={self.kubelet.directory}", f"--cdi-dir={self.root.parent}/cdi"),
            f"--kubeconfig={kubeconfig or self.api.kubeconfig}",
        )

    def reports(self):
        return read_reports(self.api.client.get(self.node)["metadata"].get("annotations", {}))

    def tool(self, command, *words):
        return run(command, self.name, *words, f"--kubeconfig={self.api.kubeconfig}")

    def withheld(self, resource):
        return {
            name for name, each in self.kubelet.plugin(resource).devices.items() if each.health != "Healthy"
        }

    def events(self):
        events = self.api.client.list("/api/v1/namespaces/default/events")
        return sorted(
            (each["reason"], each["message"])
            for each in events
            if each["involvedObject"]["name"] == self.name
        )


@pytest.fixture
def machine(api, start, short_dir, tmp_path):
    with Kubelet(short_dir) as kubelet:
        made = Machine(api, start, kubelet, tmp_path)
        made.start()
        eventually(lambda: made.reports().keys() == {"gpu", "qat"})
        yield made
    api.client.delete(made.node)


def test_a_cordon_outlasts_a_restart_without_the_api_server(machine, tmp_path):
    result = machine.tool("cordon", "Card0", "--reason", 'fan "2" rattles')
    assert result.stdout.startswith(f"{ADDRESS} on {machine.name} is cordoned.\n"), result.stderr
    eventually(lambda: machine.withheld(GPU) == {"card0-0"})
    stored = json.loads(machine.api.client.get(machine.node)["metadata"]["annotations"][CORDONS])
    assert stored == {"format": 1, "devices": {ADDRESS: {"reason": 'fan "2" rattles'}}}

    machine.process.stop()
    away = f"https://127.0.0.1:{free_port()}"
    machine.start(machine.api.write_kubeconfig(tmp_path / "away", {"token": "any"}, url=away))
    assert machine.withheld(GPU) == {"card0-0"}

    machine.process.stop()
    assert "has not confirmed" in machine.tool("uncordon", "29:00.0", "--timeout=0").stdout
    machine.start()
    eventually(lambda: not machine.withheld(GPU))
    assert machine.events() == []


def test_a_physical_function_stands_for_its_parts_and_a_wrong_name_lists_the_right_ones(machine):
    assert_explained(result := machine.tool("cordon", "card7"), "has no device 'card7'")
    assert f"{ADDRESS} (card0)" in result.stderr
    assert DC[0] in result.stderr

    assert machine.tool("cordon", "0000:6b:00.0").returncode == 0
    eventually(lambda: machine.withheld("qat.intel.com/cy") == set(CY))
    assert_explained(machine.tool("uncordon", CY[0]), "is cordoned as a part of 0000:6b:00.0")

    machine.api.client.patch(machine.node, {"metadata": {"annotations": {CORDONS: '{"format": 2}'}}})
    machine.process.wait_for_log("the cordons stay as they were")
    lay_out(machine.root, f"{CARD}/gpu_health = critical")  # what it offers then is from a later pass
    eventually(lambda: machine.withheld(GPU))
    assert machine.withheld("qat.intel.com/cy") == set(CY)
    assert_explained(machine.tool("cordon", "card0"), "has format 2")


def test_each_change_of_health_is_one_event_and_a_new_node_gets_the_reports_again(machine):
    lay_out(machine.root, f"{CARD}/gpu_health = critical")
    eventually(lambda: machine.reports()["gpu"].devices[0].fault)
    machine.process.stop()
    machine.start()
    assert machine.withheld(GPU) == {"card0-0"}

    lay_out(machine.root, f"{CARD}/gpu_health = ok")
    eventually(lambda: not machine.reports()["gpu"].problems)
    assert machine.events() == [
        ("DeviceHealthy", "gpu card0: healthy again"),
        ("DeviceUnhealthy", "gpu card0: unhealthy, because its firmware reports its health as critical"),
    ]

    machine.api.client.delete(machine.node)
    machine.create_node()
    eventually(lambda: machine.reports().keys() == {"gpu", "qat"})


def test_a_removed_report_comes_back_at_once_though_an_earlier_one_was_refused(api, machine):
    namespace, rights = api.namespace(), "/apis/rbac.authorization.k8s.io/v1"
    account = {"kind": "ServiceAccount", "name": "node", "namespace": namespace}
    client = api.client_for(api.token(namespace, "node"))

    def allow(resource, *verbs):
        metadata, rule = (
            {"generateName": "node-"},
            {"apiGroups": [""], "resources": [resource], "verbs": verbs},
        )
        role = api.client.create({"metadata": metadata, "rules": [rule]}, f"{rights}/clusterroles")
        reference = {"kind": "ClusterRole", "name": role["metadata"]["name"]}
        binding = {"metadata": metadata, "roleRef": reference, "subjects": [account]}
        api.client.create(binding, f"{rights}/clusterrolebindings")
        asked = dict(zip(("resource", "subresource"), resource.split("/"), strict=False), verb=verbs[0])
        reviews = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
        eventually(
            lambda: client.create({"spec": {"resourceAttributes": asked}}, reviews)["status"]["allowed"]
        )

    allow("nodes", "get", "list", "watch")
    machine.process.stop()
    lay_out(machine.root, f"{CARD}/gpu_health = critical")
    machine.start(api.kubeconfig_for(namespace, "node"))
    machine.process.wait_for_log("cannot see our devices")

    allow("nodes/status", "patch")
    assert machine.tool("cordon", "card0", "--timeout=0").stdout
    eventually(lambda: machine.reports()["gpu"].devices[0].cordoned)
    api.client.patch(machine.node, {"metadata": {"annotations": {f"{REPORT_PREFIX}gpu": None}}})
    eventually(lambda: "gpu" in machine.reports(), REPAIR_SECONDS / 2)
