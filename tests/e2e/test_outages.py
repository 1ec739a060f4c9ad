"""Five outages, none of which may look healthy: the image on real kubelets. The tests share a cluster."""

import json
import tarfile

import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.kube.kinds import DAEMON_SET, POD
from intel_k8s.kube.objects import condition
from tests.doctor.cluster_state import HOME, ClusterState
from tests.doctor.support import HEALTHY, printed
from tests.support import eventually, run

GPU, NODE = "gpu.intel.com/i915", "media"
POOL = "/apis/deviceplugin.intel.com/v1/gpudeviceplugins/media"
CARDS = {"0000:29:00.0": "card0", "0000:9a:00.0": "card1"}
FIRST = next(iter(CARDS))


@pytest.fixture(scope="module")
def site(image, cluster, tmp_path_factory):
    cluster.load_image(image)
    cluster.add_nodes({NODE: load_sample("gpu"), "control": ""})
    for name, role in (NODE, "media"), ("control", "control"):
        cluster.kubectl("label", "node", name, f"pool={role}")
    values = {
        "devices": ["gpu"],
        "plugins": {"gpu": {"media": {"nodeSelector": {"pool": "media"}}}},
        "controller": {"replicas": 1, "nodeSelector": {"pool": "control"}},
    }
    file = tmp_path_factory.mktemp("values") / "values.json"
    file.write_text(json.dumps(values))
    flags = "--values", file, "--image", image.name, "--kubeconfig", cluster.kubeconfig, "--timeout=8m"
    installed = run("install", *flags)
    assert installed.returncode == 0, installed.stderr
    return ClusterState(cluster)


@pytest.fixture(autouse=True)
def healthy_before(site):
    def is_healthy():
        assert node_condition(site) == "True"
        assert site.ask("cluster") == HEALTHY
        return status(site) == (0, "healthy", [])

    soon(is_healthy)


def soon(check):
    return eventually(check, timeout=180, interval=0.5)


def tool(site, command, *words):
    return printed(command, *words, "--kubeconfig", site.kubeconfig)


def status(site):
    """The exit code, the word for the node's devices, and the findings' codes."""
    code, text = tool(site, "status", "-o", "json")
    found = json.loads(text)
    [node] = (each for each in found["nodes"] if each["name"] == NODE)
    return code, node.get("health"), [each["code"] for each in found["findings"]]


def top(site):
    [node] = json.loads(tool(site, "top node", NODE, "-o", "json")[1])["nodes"]
    return node


def healths(site):
    return {each["name"]: each["health"] for each in top(site)["devices"]}


def node_condition(site):
    return condition(site.node(NODE), "IntelDevicesHealthy").get("status")


def agent(cluster):
    selectors = {
        "labelSelector": "app.kubernetes.io/component=agent",
        "fieldSelector": f"spec.nodeName={NODE}",
    }
    return next(iter(cluster.client.list(POD.path(HOME), **selectors)), None)


def in_agent(cluster, *words):
    return cluster.kubectl("exec", "-n", HOME, agent(cluster)["metadata"]["name"], "--", "intel-k8s", *words)


def test_both_cards_of_a_pool_in_survivability_mode(site, cluster, tmp_path):
    files = [f"/sys/devices/pci{address[:7]}/{address}/survivability_mode" for address in CARDS]
    cluster.nodes[NODE].add("\n".join(f"{each} = Runtime" for each in files))

    soon(lambda: status(site) == (0, "2 unhealthy", ["device-unhealthy"]))
    answer = site.ask("cluster", "--bundle", tmp_path / "report.tar.gz")
    answer.first("device-unhealthy", "survivability mode")
    with tarfile.open(tmp_path / "report.tar.gz") as archive:
        [name] = (each for each in archive.getnames() if each.endswith("findings.json"))
        assert json.load(archive.extractfile(name))["findings"] == answer.findings
    soon(lambda: healths(site) == dict.fromkeys(CARDS, "Unhealthy") and node_condition(site) == "False")
    cluster.nodes[NODE].remove(*files)


def test_a_card_that_falls_off_the_bus(site, cluster):
    node = cluster.nodes[NODE]
    node.remove(f"/sys/bus/pci/devices/{FIRST}", "/sys/class/drm/card0", "/dev/dri/card0")

    soon(lambda: status(site) == (0, "1 missing", ["device-vanished"]))
    site.ask("cluster").first("device-vanished", FIRST)
    soon(lambda: healths(site)[FIRST] == "Missing" and node_condition(site) == "False")
    soon(lambda: FIRST in cluster.kubectl("get", "events", "--field-selector=reason=DeviceVanished"))
    assert "gone from the PCI bus" in in_agent(cluster, "top")
    link = f"../../../devices/pci0000:29/{FIRST}"
    node.add(f"/sys/bus/pci/devices/{FIRST} -> {link}\n/sys/class/drm/card0 -> {link[3:]}/drm/card0")
    node.add("/dev/dri/card0 c 226:0")


def test_a_dev_that_cannot_be_read(site, cluster):
    assert f"{GPU}: 2 to offer" in (unaided := in_agent(cluster, "doctor"))
    assert unaided.splitlines()[-1] == "Nothing is broken."

    # The pod's own /dev has none of the machine's files.
    blind = in_agent(cluster, "doctor", "--host-prefix=/")
    assert "could not check the device files" in blind
    assert "Nothing is broken" not in blind


def test_what_was_asked_for_and_is_not_done(site, cluster):
    ours = cluster.client.get(DAEMON_SET.path(HOME, "intel-k8s-agent"))
    template = ours["spec"]["template"]
    template["metadata"]["labels"]["app.kubernetes.io/component"] = "worker"
    labels = template["metadata"]["labels"]
    template["spec"]["nodeSelector"] = {"pool": "control"}
    metadata = {"name": "intel-k8s-worker", "namespace": HOME, "labels": labels}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    left_behind = cluster.client.create(ours | {"metadata": metadata, "spec": spec})
    assert status(site) == (1, "healthy", ["install-duplicated"])
    site.ask("cluster").first("install-duplicated")
    cluster.client.delete(left_behind)

    cluster.kubectl("taint", "node", NODE, "team=video:NoExecute")
    soon(lambda: not agent(cluster) and status(site)[:2] == (1, "unknown"))
    assert "plugin-not-tolerated" in status(site)[2]
    assert "--toleration team=video:NoExecute" in site.text("cluster")
    cluster.kubectl("taint", "node", NODE, "team-")

    cluster.client.patch(POOL, {"spec": {"provisioning": {"virtualFunctions": 32}}})
    soon(lambda: status(site) == (1, "faulty", ["provisioning-refused"]))
    assert "provisioning-refused" in site.ask("cluster").codes
    cluster.client.patch(POOL, {"spec": {"provisioning": None}})


def test_a_dead_node(site, cluster):
    soon(lambda: top(site)["resources"].get(GPU, {}).get("free") == 2)
    cluster.nodes[NODE].stop_kubelet()

    soon(lambda: condition(site.node(NODE), "Ready")["status"] == "Unknown")
    assert status(site)[1:] == ("unknown", ["not-checked"])
    assert healths(site) == dict.fromkeys(CARDS, "Unknown")
    assert top(site)["resources"][GPU]["free"] == 0
    text = tool(site, "top node", NODE)[1]
    assert ("the node is not Ready" in text, "right" in text) == (True, False)
    assert "node-not-ready" in site.ask("cluster").codes
    soon(lambda: node_condition(site) == "Unknown")
