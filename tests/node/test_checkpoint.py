"""What is left of a checkpoint after mishaps, and what one process leaves of another's part."""

import dataclasses
import errno
from unittest import mock

import pytest
from msgspec.structs import replace

from intel_k8s.base.errors import SetupError
from intel_k8s.devices.model.device import Inventory
from intel_k8s.devices.views.records import CORDONS, Cordon, write_cordons
from intel_k8s.node import checkpoint
from intel_k8s.node.checkpoint import FamilyRecord, Offered, ProvisioningSetting
from intel_k8s.node.inputs.instructions import Instructions
from intel_k8s.node.ledger import Reply
from intel_k8s.node.plan import plan
from intel_k8s.node.settings import OfferSettings
from intel_k8s.node.state import NEVER, Mode, Plan, Pool
from tests.node.simulation import Node

SETTINGS = FamilyRecord(provisioning=(ProvisioningSetting({"gpu_vfs": 2}),))


def cut_the_power(folder):
    (folder / checkpoint.FOLDER / checkpoint.FILE).write_text("")


def fill_the_disk(folder):
    with mock.patch.object(checkpoint, "write_whole", side_effect=OSError(errno.ENOSPC, "full")):
        assert not checkpoint.update_checkpoint(folder, lambda stored: stored.with_family("gpu", SETTINGS))


@pytest.mark.parametrize("mishap", [cut_the_power, fill_the_disk])
def test_settings_outlast_a_mishap_and_promises_do_not(tmp_path, mishap):
    record = replace(SETTINGS, offered={"card": Offered(False, ("x1",))})
    checkpoint.update_checkpoint(tmp_path, lambda stored: replace(stored, cordons={"card": Cordon()}))
    checkpoint.update_checkpoint(tmp_path, lambda stored: stored.with_family("gpu", record))
    mishap(tmp_path)
    found = checkpoint.read_checkpoint(tmp_path)
    assert (found.cordons, found.family("gpu")) == ({"card": Cordon()}, SETTINGS)


def test_a_cordon_that_came_while_the_disk_was_full_is_written_later(tmp_path):
    own_node = mock.Mock()
    own_node.node.metadata.annotations = {CORDONS: write_cordons({"card": Cordon("fan")})}
    settings = OfferSettings(plugin_dir=str(tmp_path))
    instructions = Instructions(settings, own_node, checkpoint.read_checkpoint(tmp_path), lambda: None)
    with mock.patch.object(checkpoint, "write_whole", side_effect=OSError(errno.ENOSPC, "full")):
        instructions.refresh()
    assert not checkpoint.read_checkpoint(tmp_path).cordons

    instructions.write_checkpoint()

    assert checkpoint.read_checkpoint(tmp_path).cordons == {"card": Cordon("fan")}


@pytest.fixture
def node():
    """A node whose plugin has given a card to a pod."""
    made = Node(0)
    made.wait_for(made.offers_everything, "it does not start")
    made.allocate()
    made.wait_for(made.knows_its_holders, "it does not see the pod")
    return made


def test_another_pods_record_is_written_only_in_handing_over(node):
    observed = dataclasses.replace(node.observe(), pool=Pool(Mode.ELSEWHERE))
    assert observed.record.offered
    assert observed.record.holds
    assert plan(observed).record == replace(observed.record, offered={}, holds=())
    assert plan(dataclasses.replace(observed, previous=Plan())).record == observed.record


@pytest.mark.parametrize("is_out_of_reach", [False, True])
def test_only_a_kubelet_that_can_come_back_is_waited_for(node, is_out_of_reach):
    failure = SetupError("cannot ask", fix="")
    node.answer = lambda: Reply(node.now, error=failure, is_out_of_reach=is_out_of_reach)
    node.change(sharing=2)
    node.wait_for(lambda: len(node.process.plan.shares) == 6, "the change is not followed")
    assert len(node.healthy_ids()) == (6 if is_out_of_reach else 0)


def test_a_first_scan_that_fails_does_not_say_that_pods_have_lost_their_devices(node):
    observed = node.observe()
    empty = observed.scan._replace(inventory=Inventory())

    def pods_without_device(scan):
        first = plan(dataclasses.replace(observed, scan=scan))
        answered = observed.holders._replace(reply=observed.holders.reply._replace(asked_at=node.now))
        return plan(
            dataclasses.replace(observed, scan=scan, previous=first, holders=answered)
        ).report.pods_without_device

    assert pods_without_device(empty)
    assert not pods_without_device(empty._replace(error="it is stuck"))


def test_a_change_that_waits_is_dropped_with_the_pool(node):
    node.change(asked=2)
    node.wait_for(lambda: "holds it" in str(node.process.plan.problems), "nothing waits")
    node.change(mode=Mode.OFF)
    node.wait_for(lambda: node.process.plan.ask_at == NEVER, "the kubelet is still polled")
    assert not node.process.plan.provisioning.pending
