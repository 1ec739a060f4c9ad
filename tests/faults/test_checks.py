"""The suite's checks can fail: here things really are removed, and the test plays the master's part."""

import uuid

import pytest

from intel_k8s.kube.kinds import NODE
from tests.cluster.apiserver import ApiServer
from tests.faults.model import EPC, FEATURE, SERIALS, SGX_BY_RULE
from tests.faults.run import Run
from tests.faults.soak import growth
from tests.faults.watcher import STORE_JSON, Watcher
from tests.faults.world import World, insist, node_with
from tests.support import eventually


@pytest.fixture(scope="module")
def server():
    with ApiServer(audit=False, flags=[STORE_JSON]) as started:
        yield started


class LabelledNode:
    """A Node that is right, and whose features have changed once."""

    def __init__(self, server, world, watcher, root):
        self.name = f"node-{uuid.uuid4().hex[:8]}"
        self.client, self.world, self.watcher = server.client, world, watcher
        world.model.rules.append(frozenset())
        world.add_machine(self.name, SGX_BY_RULE, root)
        world.register(self.name)
        world.change_features(self.name, "fast", 1)
        self.put_right()

    def put_right(self):
        model = self.world.model
        node = node_with(self.name, model.expected(self.name, model.newest(self.name)))
        self.patch({"status": node.pop("status")})
        self.patch(node)
        eventually(lambda: not self.watcher.lags())

    def patch(self, patch):
        subresource = "status" if "status" in patch else None
        insist(lambda: self.client.patch(NODE.path(name=self.name), patch, subresource=subresource))


@pytest.fixture
def labelled(server, tmp_path):
    world = World(server.client)
    with Watcher(server, world.model) as watcher:
        yield LabelledNode(server, world, watcher, tmp_path)


def labels(**changes):
    return {
        "metadata": {"labels": {FEATURE + name.replace("_", "-"): value for name, value in changes.items()}}
    }


DAMAGE = {
    f"label {FEATURE}fast is missing": labels(fast=None),
    f"label {FEATURE}set-by-hand is missing": labels(set_by_hand=None),
    f"label {FEATURE}cards is 9 and should be 1": labels(cards="9"),
    f"label {SERIALS.features} is 0": labels(serial="0", fast=None),
    f"annotation {FEATURE}steady is missing": {"metadata": {"annotations": {FEATURE + "steady": None}}},
    "taint example.org/dedicated:NoSchedule is missing": {"spec": {"taints": None}},
    "capacity example.com/steady is missing": {"status": {"capacity": {"example.com/steady": None}}},
    f"capacity {EPC} is 0": {"status": {"capacity": {EPC: "0"}}},
}


@pytest.mark.parametrize(("problem", "damage"), DAMAGE.items(), ids=range(len(DAMAGE)))
def test_damage_is_seen_however_soon_it_is_mended(labelled, problem, damage):
    labelled.patch(damage)
    labelled.put_right()
    assert problem in eventually(lambda: labelled.watcher.problems)[0]


def test_the_watcher_outlasts_a_restart_and_a_compaction(labelled, server):
    server.compact()
    labelled.patch(labels(fast=None))
    assert "fast is missing" in eventually(lambda: labelled.watcher.problems)[0]


def test_what_the_inputs_explain_is_no_damage_but_lags_until_it_is_done(labelled):
    labelled.world.change_features(labelled.name, "reserved", 1)
    labelled.world.wipe_epc(labelled.name)
    labelled.world.write_as_another(labelled.name, 2)
    assert "example.com/seat is missing" in labelled.watcher.lags()[0]
    labelled.put_right()
    assert labelled.watcher.judged >= 4
    assert not labelled.watcher.problems


def test_a_failed_run_shows_its_seed_and_schedule(labelled):
    def fail():
        with Run(42) as run:
            run.watcher = labelled.watcher
            run.do(labelled.patch, labels(fast=None))
            run.wait(lambda: False, "ever")

    with pytest.raises(AssertionError, match=r"(?s)fast is missing.* patch \{'metadata.*the seed was 42"):
        fail()


def test_growth_is_told_from_passing_peaks():
    first = {"calm": [(50, 12), (51, 20)], "hoarder": [(50, 12)], "opener": [(50, 12)]}
    last = {"calm": [(52, 30), (52, 12)], "hoarder": [(55, 12)], "opener": [(50, 20)]}
    assert growth([first, last])[1] == ["hoarder", "opener"]


def test_memory_that_levels_off_is_told_from_a_leak():
    rounds = [
        {"warming": [(warming, 12)], "leaking": [(50 + 4 * number, 12)]}
        for number, warming in enumerate((50, 58, 59))
    ]
    assert growth(rounds)[1] == ["leaking"]
