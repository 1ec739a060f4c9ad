"""The files that a release kept on a node, and what today's agent makes of them."""

import json
import tarfile

import msgspec

from intel_k8s.devices.model.health import History
from intel_k8s.devices.views.pools import AGENT, RECORD, Assignment, encode_record
from intel_k8s.node.checkpoint import FamilyRecord, update_checkpoint
from tests.roles.device_plugin.kubelet import Kubelet
from tests.roles.dra_driver.support import CARD0
from tests.support import Process, eventually

FILES = "node-files.tar.gz"
POOLS = {
    "gpu": Assignment("claims", AGENT, {"allocation": "dra"}),
    "dsa": Assignment("storage", AGENT, {"sharedDevNum": 3}),
}
CORDONED = "0000:6b:00.0"
# As after a uevent, which no snapshot can send. A snapshot has no boot ID either.
WEDGED = FamilyRecord(
    health={"": msgspec.convert({"incidents": {"0000:00:0b.0": ["wedged", None]}}, History)}
)


def agent(node, release, *flags):
    machine = f"--host-root={release}/everything.tar.gz"
    return Process("device-plugin", "--follow-pools", machine, *node.flags, *flags)


def store(node, release):
    """For the recording: follow pools, a cordon and an override, prepare a claim, and keep the files."""
    node.annotate(RECORD, encode_record(POOLS))
    node.annotate("fpga.intel.com/device-plugin-mode", "region")
    node.cordon(CORDONED)
    (node.folder / "plugins").mkdir(exist_ok=True)
    assert update_checkpoint(node.folder / "plugins", lambda stored: stored.with_family("npu", WEDGED))
    with Kubelet(node.folder / "plugins") as kubelet, agent(node, release) as process:
        eventually(lambda: any("region" in resource for resource in list(kubelet.plugins)))
        assert not node.prepare(node.claim(CARD0)).error
        assert process.stop() == 0
    with tarfile.open(release / FILES, "w:gz") as archive:
        for folder in ("plugins/intel-k8s", "cdi"):
            archive.add(node.folder / folder, folder)


def restore(node, release):
    """Put the release's files on a node, and return the UID and name of the claim that it had prepared."""
    with tarfile.open(release / FILES) as archive:
        archive.extractall(node.folder, filter="data")
    [path] = node.folder.glob("cdi/gpu.intel.com-claim-*.json")
    [hold] = json.loads(json.loads(path.read_text())["annotations"]["intel-k8s/claim"])["holds"]
    return path.stem.partition("-claim-")[2], hold["claim"]
