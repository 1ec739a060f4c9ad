"""The real process under orders of events that once gave a card twice, deadlocked it or hid a device."""

import asyncio
import contextlib
import dataclasses
import json
import shutil
import socket
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.views.pools import AGENT, RECORD, Assignment, encode_record
from intel_k8s.devices.views.records import REPORT_PREFIX, Health
from intel_k8s.host.machine import LiveHost
from intel_k8s.host.samples import load_sample
from intel_k8s.node.inputs.scanner import Scanner
from intel_k8s.node.settings import OfferSettings
from tests.devices.support import pci_path
from tests.kubelet.pod_resources import serve_pod_resources
from tests.provisioning.drivers import Idxd
from tests.provisioning.machine import Machine
from tests.provisioning.mounting import mounted
from tests.provisioning.support import DSA, IAA, queue, template
from tests.roles.device_plugin.kubelet import Kubelet
from tests.roles.dra_driver.support import CARD0, CARD1, SimulatedNode, listed_pod, report_of
from tests.support import PROGRAM, eventually, free_port, http_get, lay_out, soon

I915 = "gpu.intel.com/i915"
FIRST, SECOND = "0000:29:00.0", "0000:9a:00.0"
GPUS = "--sample=gpu", "--devices=gpu"
BOOT_ID = "/proc/sys/kernel/random/boot_id"


@pytest.fixture
def node(api, short_dir):
    with serve_pod_resources() as answers:
        yield SimulatedNode(api, short_dir, answers)


@pytest.fixture
def kubelet(node):
    with Kubelet(node.folder / "plugins") as running:
        yield running


def follow(node, family="gpu", **spec):
    node.annotate(RECORD, encode_record({family: Assignment("pool", AGENT, spec)}))


def comes_to_offer(kubelet, *wanted, resource=I915):
    def healthy():
        return [name for name, each in kubelet.plugin(resource).devices.items() if each.health == "Healthy"]

    eventually(lambda: healthy() == list(wanted))


def ever_healthy(kubelet):
    return {
        each.ID for _, sent in kubelet.plugin(I915).lists for each in sent.devices if each.health == "Healthy"
    }


@pytest.mark.parametrize("restarts", [False, True], ids=["running", "restarted"])
def test_less_sharing_while_the_kubelet_is_away_gives_no_card_twice(node, kubelet, start, restarts):
    follow(node, sharedDevNum=2)
    words = "device-plugin", "--follow-pools", *GPUS, *node.flags
    agent = start(*words)
    comes_to_offer(kubelet, "card0-0", "card0-1", "card1-0", "card1-1")
    node.kubelet.pods = [listed_pod("holder", ids={I915: ["card0-1"]})]
    node.kubelet.is_away = True
    if restarts:
        agent.kill()
        kubelet.restart()
    follow(node, sharedDevNum=1)
    agent = start(*words) if restarts else agent
    agent.wait_for_log("pods may hold it under other settings")
    comes_to_offer(kubelet)
    if restarts:  # if its Node is slow to answer, it rightly begins with the shares in its checkpoint
        assert ever_healthy(kubelet) in (set(), {"card0-0", "card0-1", "card1-0", "card1-1"})

    node.kubelet.is_away = False
    comes_to_offer(kubelet, "card0-1", "card1-0")


def test_the_same_settings_are_offered_at_once_while_the_kubelet_is_away(node, kubelet, start):
    agent = start("device-plugin", *GPUS, *node.flags)
    comes_to_offer(kubelet, "card0-0", "card1-0")
    agent.kill()
    kubelet.restart()
    node.kubelet.is_away = True
    node.cordon(SECOND)
    start("device-plugin", *GPUS, *node.flags)
    comes_to_offer(kubelet, "card0-0")
    [cordoned] = eventually(
        lambda: (report := report_of(node, "gpu")) and [each for each in report.devices if each.cordoned]
    )
    assert cordoned.pods is None  # which `cordon` tells apart from no pod


@pytest.fixture
def boot(node, start, tmp_path):
    @contextlib.contextmanager
    def boot(machine, *flags):
        """Run an agent in a new boot of a machine, with the node's disk as it was."""
        shutil.rmtree(node.folder / "cdi", ignore_errors=True)
        (boot_id := tmp_path / "boot_id").write_text(str(uuid.uuid4()))
        in_that_boot = "--mount", "sh", "-c", f'mount --bind {boot_id} {BOOT_ID} && exec "$@"', "sh"
        with mounted(machine) as prefix:
            words = "device-plugin", "--follow-pools", f"--host-prefix={prefix}", *flags, *node.flags
            agent = start(*in_that_boot, PROGRAM, *words, program="unshare")
            try:
                yield
            finally:
                agent.kill()

    return boot


def test_after_a_reboot_provisioning_comes_first_and_then_the_claim(node, boot):
    iaa = "iaa.intel.com"
    follow(node, "iaa", allocation="dra", provisioning={"takeKernelQueues": True, "dedicatedQueues": 2})
    entry = "0000-6a-02-0-wq0"
    claim = node.claim(entry, driver=iaa)
    for _ in range(2):
        machine = Machine()
        Idxd(machine, IAA, "iax1").give_to_the_kernel(enabled=True)
        with boot(machine, "--devices=iaa"):
            assert node.files(node.prepare(claim, driver=iaa))[-1] == "/dev/iax/wq1.0"
            node.kubelet.pods = [listed_pod("squeezer", claim=claim, device=entry, driver=iaa)]
        assert machine.writes
        assert not machine.harm


@pytest.mark.parametrize("by_file", [False, True], ids=["in the pool", "in a file"])
def test_a_refused_setting_leaves_the_last_good_one_after_a_reboot(node, kubelet, boot, tmp_path, by_file):
    def ask_for(count):
        if by_file:
            (tmp_path / "dsa.conf").write_text(template(*(queue(number, size=8) for number in range(count))))
        follow(node, "dsa", **{} if by_file else {"provisioning": {"dedicatedQueues": count}})

    resource = "dsa.intel.com/wq-user-dedicated"
    ask_for(2)
    for is_rebooted in (False, True):
        machine = Machine()
        Idxd(machine, DSA, "dsa0")
        kubelet.restart()
        node.annotate(f"{REPORT_PREFIX}dsa", None)
        with boot(machine, "--devices=dsa", *[f"--dsa-config={tmp_path}"] * by_file):
            comes_to_offer(kubelet, *(f"wq-user-dedicated-wq0.{n}-0" for n in (0, 1)), resource=resource)
            if not is_rebooted:
                ask_for(9)
            eventually(lambda: (report := report_of(node, "dsa")) and "refused" in str(report.problems))


def test_requests_for_figures_share_readings_and_delay_nothing(node, kubelet, start):
    root, port = lay_out(node.folder / "root", load_sample("gpu")), free_port()
    lay_out(root, f"{pci_path(FIRST)}/drm/card0/gt/gt0/rc6_residency_ms = 1")  # so a reading takes a second
    flags = f"--host-root={root}", "--devices=gpu", f"--metrics-bind-address=127.0.0.1:{port}"
    start("device-plugin", *flags, *node.flags)
    comes_to_offer(kubelet, "card0-0", "card1-0")
    for _ in range(100):
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.sendall(b"GET /devices HTTP/1.1\r\nHost: node\r\n\r\n")
    lay_out(root, f"{pci_path(FIRST)}/gpu_health = critical")
    comes_to_offer(kubelet, "card1-0")
    with ThreadPoolExecutor(10) as threads:
        pages = list(threads.map(lambda _: http_get(port, "/devices")[1], range(10)))
    assert all(len(json.loads(page)["devices"]) == 2 for page in pages)
    assert node.kubelet.lists < 30  # each reading makes one


def test_under_dra_a_cordon_and_a_fault_are_published_while_the_kubelet_is_away(node, start):
    root = lay_out(node.folder / "root", load_sample("gpu"))
    start("dra-driver", f"--host-root={root}", "--devices=gpu", *node.flags)
    node.wait_for_entries(CARD0, CARD1)
    node.kubelet.is_away = True
    node.cordon(FIRST)
    node.wait_for_entries(CARD1)
    lay_out(root, f"{pci_path(SECOND)}/gpu_health = critical")
    node.wait_for_entries()


def test_a_card_that_does_not_answer_keeps_no_other_on_offer(node, kubelet, start):
    root = lay_out(node.folder / "root", load_sample("gpu"))
    lay_out(root, f"{pci_path(FIRST)}/aer_dev_fatal = TOTAL_ERR_FATAL 0")
    words = "device-plugin", f"--host-prefix={root}", "--devices=gpu", *node.flags
    start("-m", "tests.host.blocking", f"{FIRST}/aer_dev_fatal", *words, program=sys.executable)
    comes_to_offer(kubelet, "card0-0", "card1-0")
    [problem] = eventually(lambda: (report := report_of(node, "gpu")) and report.problems)
    assert (problem.code, "aer_dev_fatal does not answer" in problem.cause) == ("not-checked", True)
    lay_out(root, f"{pci_path(SECOND)}/gpu_health = critical")
    comes_to_offer(kubelet, "card0-0")
    node.cordon(FIRST)
    comes_to_offer(kubelet)


def test_a_claim_that_nobody_knows_holds_nothing(node, start):
    start("dra-driver", *GPUS, *node.flags)
    lost, other = node.claim(CARD0), node.claim(CARD1)
    assert [each.error for each in node.prepare(lost, other)] == ["", ""]
    node.api.client.delete(lost)
    node.api.client.delete(other)
    assert not node.prepare(node.claim(CARD0)).error
    node.cordon(FIRST)  # any change has the kubelet asked
    eventually(lambda: len(list(node.folder.glob("cdi/*"))) == 1)


def test_a_change_to_one_device_leaves_the_other_slices_alone(node, start):
    start("dra-driver", *GPUS, "--shared-dev-num=128", *node.flags)
    eventually(lambda: len(node.entries()) == 256)
    before = node.slices()
    node.cordon(FIRST)
    eventually(lambda: len(node.entries()) == 128)
    assert [old == new for old, new in zip(before, node.slices(), strict=True)] == [False, False, False, True]


def test_a_nodes_only_cards_are_missed_by_a_plugin_that_follows_no_pools(node, start):
    def health():
        return {each.health for each in report.devices} if (report := report_of(node, "gpu")) else set()

    first = start("device-plugin", *GPUS, *node.flags)
    eventually(lambda: health() == {Health.HEALTHY})
    first.stop()
    start("device-plugin", "--sample=npu", "--devices=gpu", *node.flags)
    eventually(lambda: health() == {Health.MISSING})


async def test_a_fault_shows_while_scans_fail(tmp_path):
    root, failures = lay_out(tmp_path, load_sample("gpu")), []

    def scan(host, options):
        if failures:
            raise failures[0]
        return gpu.scan(host, options)

    gpu = FAMILIES["gpu"]
    scanner = Scanner(
        LiveHost(f"{root}/"), dataclasses.replace(gpu, scan=scan), OfferSettings(), lambda: None
    )
    scanner.follow(gpu.options(), ())
    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(scanner.run(lambda: None))
        await soon(lambda: scanner.scan)
        failures.append(OSError("it is stuck"))
        lay_out(root, f"{pci_path(FIRST)}/gpu_health = critical")
        await scanner.take_turn(in_full=True)
        await soon(lambda: scanner.scan.error)
        assert [each.healthy for each in scanner.scan.inventory.devices] == [False, True]
        task.cancel()
