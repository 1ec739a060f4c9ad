"""What stays and what goes when something is missing: a NodeFeature, a node, a right or a CRD."""

import asyncio

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import Forbidden, Gone, NotFound
from intel_k8s.kube.kinds import NODE
from intel_k8s.roles.nfd_master import collector, controller, inventory
from tests.roles.nfd_master.stage import NFD, NFD_RIGHTS, RECORD, F, Losses, right, rule, sample, term
from tests.support import soon

SLOTS = rule("slots", term("vendor.card"), labels={"card": "1"}, extendedResources={"slots": "2"})
CARD = {"vendor.card": {"model": "x1"}}
NFD_LABELLED = {"labels": {f"{F}old": "1"}, "annotations": {f"{RECORD}feature-labels": "old"}}


async def test_what_was_deleted_while_we_were_down_goes_after_the_list(stage):
    stage.add_node("a")
    report = stage.report("a", {"x": "1"})
    await stage.master()
    await soon(lambda: stage.labels("a"))
    await stage.stop_masters()
    stage.client.delete(report)
    await stage.master()
    await soon(lambda: not stage.labels("a") and not stage.annotations("a"))


async def test_a_node_taken_over_from_nfd_keeps_all_until_its_worker_reports(stage):
    stage.add_node("a", manager="nfd-master", **NFD_LABELLED)
    stage.report("a", {"extra": "1", "old": "2"}, name="from-a-vendor")
    stage.rules("r", rule("always", taints=[{"key": f"{F}t", "effect": "NoExecute"}]))
    await stage.master("-enable-taints")
    await asyncio.sleep(2 * inventory.PUT_BACK_SECONDS)  # the shorter wait must not apply
    await stage.settle()
    assert stage.labels("a") == {f"{F}old": "1", f"{F}extra": "1"}
    assert stage.taints("a") == []
    stage.report("a", {"new": "1"})
    await soon(lambda: stage.labels("a") == {f"{F}old": "2", f"{F}extra": "1", f"{F}new": "1"})
    assert stage.taints("a")


async def test_a_node_whose_worker_never_comes_is_cleaned_in_the_end(stage, monkeypatch):
    monkeypatch.setattr(inventory, "ROLLOUT_SECONDS", 0.3)
    stage.add_node("a", manager="nfd-master", **NFD_LABELLED)
    await stage.master()
    await soon(lambda: not stage.labels("a"))


async def test_a_node_feature_that_goes_with_its_pod_is_waited_for(stage):
    pod = {"apiVersion": "v1", "kind": "Pod", "name": "nfd-worker-1", "uid": "1"}
    for name in "ab":
        stage.add_node(name)
    reports = stage.report("a", {"x": "1"}, CARD, ownerReferences=[pod]), stage.report("b", {"x": "1"}, CARD)
    stage.rules("r", SLOTS)
    await stage.master()
    await stage.settle()
    for report in reports:
        stage.client.delete(report)
    await soon(lambda: not stage.labels("b"))
    assert stage.labels("a").keys() == {f"{F}x", f"{F}card"}
    stage.report("a", {"y": "1"}, namespace=stage.api.namespace())
    await soon(lambda: stage.labels("a") == {f"{F}y": "1"})


@pytest.mark.parametrize("plural", ["nodefeatures", "nodefeaturerules"])
@pytest.mark.parametrize(("error", "page"), [(Gone, 2), (Forbidden, 1), (NotFound, 1), (Forbidden, 2)])
async def test_a_list_that_fails_for_a_moment_removes_nothing(stage, monkeypatch, plural, error, page):
    for name in "abc":
        stage.add_node(name)
        stage.report(name, {"x": "1"}, CARD)
        stage.rules(name, rule("r", term("vendor.card"), labels={name: "1"}))
    await stage.master()
    await stage.settle()
    await stage.stop_masters()

    real, failures = Client.request, [error("for a moment", fix="wait")] * 2

    async def request(cluster, method, path, *body, **options):
        is_later_page = bool(options.get("params", {}).get("continue"))
        if path.endswith(plural) and failures and is_later_page == (page > 1):
            raise failures.pop()
        return await real(cluster, method, path, *body, **options)

    monkeypatch.setattr(Client, "request", request)
    mark = stage.api.mark()
    await stage.master("-informer-page-size=1")
    await stage.settle()
    assert not failures
    assert stage.written_nodes(mark) == []


async def test_rules_that_we_may_not_list_lose_no_label(stage, caplog):
    stage.add_node("a", **NFD_LABELLED)
    stage.report("a", {"x": "1"})
    stage.limit_to([NFD_RIGHTS[0], right(NFD, "nodefeatures", "list watch")])
    await stage.master()
    await soon(lambda: stage.labels("a") == {f"{F}old": "1", f"{F}x": "1"})
    assert "cannot see the rules" in caplog.text
    stage.limit_to(NFD_RIGHTS)
    await soon(lambda: stage.labels("a") == {f"{F}x": "1"})


async def test_nfds_own_rights_are_enough(stage, caplog):
    stage.limit_to(NFD_RIGHTS)
    stage.rules("r", SLOTS, rule("broken", term("x.y", z=("InRegexp", "("))))
    stage.rules("s", rule("broken", term("x.y", z=("InRegexp", "["))))
    orphans = stage.report("departed"), stage.report("departed-too")
    await stage.master("-enable-leader-election")
    stage.add_node("a")
    stage.report("a", {"x": "1"}, CARD)
    await soon(lambda: stage.capacity("a").get(f"{F}slots") == "2")
    stage.client.patch(
        NODE.path(name="a"), {"status": {"capacity": {f"{F}slots": "0"}}}, subresource="status"
    )
    await soon(lambda: stage.capacity("a").get(f"{F}slots") == "2")
    stage.client.delete(NODE.path(name="a"))
    stage.add_node("a")
    await soon(lambda: stage.labels("a") and "may not delete" in caplog.text)
    assert all(map(stage.client.get, orphans))
    assert caplog.text.count("may not watch nodes") == caplog.text.count("may not delete") == 1


async def test_a_resource_that_we_may_not_remove_keeps_its_record(stage, caplog):
    records = {f"{RECORD}extended-resources": "slots"}
    for name in "ab":
        stage.add_node(name, capacity={f"{F}slots": "2"}, annotations=records)
        stage.report(name, {"x": "1"})
    stage.limit_to([right("", "nodes", "get list watch patch"), NFD_RIGHTS[2]])
    await stage.master()
    await stage.settle()
    assert stage.annotations("a") == records | {f"{RECORD}feature-labels": "x"}
    assert caplog.text.count("may not patch nodes/status") == 1
    stage.limit_to(NFD_RIGHTS)
    await soon(lambda: stage.capacity("a") == stage.capacity("b") == {"cpu": "4"})
    assert stage.annotations("a") == {f"{RECORD}feature-labels": "x"}


async def test_a_taint_that_another_adds_between_our_read_and_write_stays(stage, monkeypatch):
    monkeypatch.setattr(controller, "POLL_SECONDS", 600)  # our copy of the node stays stale
    stage.add_node("a")
    stage.limit_to(NFD_RIGHTS)
    await stage.master("-enable-taints")
    theirs, ours = {"key": "theirs", "effect": "NoSchedule"}, {"key": f"{F}ours", "effect": "NoSchedule"}
    stage.client.patch(NODE.path(name="a"), {"spec": {"taints": [theirs]}})
    stage.rules("r", rule("always", taints=[ours]))
    await soon(lambda: ours in stage.taints("a"))
    assert stage.taints("a") == [theirs, ours]


async def test_a_recreated_node_is_labelled_from_the_same_node_feature(stage, monkeypatch):
    monkeypatch.setattr(collector, "RETURN_SECONDS", 600)
    stage.add_node("a")
    stage.report("a", {"x": "1"})
    await stage.master()
    await soon(lambda: stage.labels("a"))
    stage.client.delete(NODE.path(name="a"))
    await stage.settle()
    stage.add_node("a")
    await soon(lambda: stage.labels("a") == {f"{F}x": "1"})


async def test_a_new_machine_under_a_departed_ones_name_inherits_nothing(stage):
    pod = {"apiVersion": "v1", "kind": "Pod", "name": "nfd-worker-1", "uid": "1"}
    stage.add_node("a")
    report = stage.report("a", {"x": "1"}, ownerReferences=[pod])
    await stage.master()
    await soon(lambda: stage.labels("a"))
    stage.client.delete(NODE.path(name="a"))
    await soon(lambda: not stage.client.get(report))
    await stage.settle()
    stage.add_node("a")
    await stage.settle()
    assert not stage.labels("a")


async def test_only_the_node_features_of_departed_nodes_are_deleted(stage, caplog):
    stage.add_node("a")
    stage.add_node("b")
    kept = [stage.report("b"), stage.client.patch(stage.report("nameless"), {"metadata": {"labels": None}})]
    departed = [stage.report("gone-before"), stage.report("a"), stage.report("a", name="extra")]
    deleted = sample("nfd_gc_objects_deleted_total", kind="NodeFeature")
    await stage.master()
    await soon(lambda: not stage.client.get(departed[0]))
    kept.append(stage.report("early", {"x": "1"}))
    await stage.settle()
    stage.client.delete(NODE.path(name="a"))
    await soon(lambda: sample("nfd_gc_objects_deleted_total", kind="NodeFeature") - deleted == 3)
    assert not any(map(stage.client.get, departed))
    assert all(map(stage.client.get, kept))
    assert "nameless is ignored: it needs the label" in caplog.text
    stage.add_node("early")
    await soon(lambda: stage.labels("early") and not sample("intel_k8s_master_pending_nodes"))


@pytest.mark.parametrize("flag", ["-gc-interval=0", "-no-publish"])
async def test_collection_can_be_turned_off(stage, flag):
    stage.add_node("a")
    report = stage.report("a")
    await stage.master(flag)
    mark = stage.api.mark()
    stage.client.delete(NODE.path(name="a"))
    await soon(lambda: stage.requests(mark, verbs=["get"], resource="nodes"))
    await asyncio.sleep(collector.RETURN_SECONDS)  # a deletion would follow that request at once
    assert stage.client.get(report)


async def test_without_a_list_of_nodes_nothing_is_deleted_and_we_are_not_ready(stage, caplog):
    report = stage.report("a")
    stage.limit_to([right(NFD, "nodefeatures nodefeaturerules", "list watch delete")])
    mark = stage.api.mark()
    master = await stage.master(wait=False)
    await soon(lambda: len(stage.requests(mark, resource="nodes")) > 3)
    assert "cannot list nodes" in caplog.text
    assert master.readiness.waiting_for
    assert stage.client.get(report)


async def test_a_prune_that_is_refused_says_why(stage):
    stage.add_node("a", **NFD_LABELLED)
    stage.limit_to([right("", "nodes", "list")])
    with pytest.raises(SetupError, match=r"could not prune 1 of 1 nodes.*403"):
        await stage.master("-prune")


async def test_a_master_stands_by_until_it_has_the_lease_and_when_it_loses_it(stage, caplog):
    def give_lease_to(holder):
        spec = {"holderIdentity": holder, "leaseDurationSeconds": 3600}
        metadata = {"name": "nfd-master.nfd.kubernetes.io", "namespace": stage.namespace}
        stage.client.apply(
            {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata, "spec": spec}
        )

    async def assert_stands_by():
        mark = stage.api.mark()
        await soon(lambda: len(stage.requests(mark)) > 3)
        assert {event["objectRef"]["resource"] for event in stage.requests(mark)} == {"leases"}
        assert not master.readiness.waiting_for

    stage.add_node("a")
    stage.report("a", {"x": "1"})
    give_lease_to("another")
    master = await stage.master("-enable-leader-election", "-options=leaderElection: {retryPeriod: 50ms}")
    await assert_stands_by()
    assert not stage.labels("a")
    give_lease_to("")
    await soon(lambda: stage.labels("a"))
    with Losses(stage.api) as losses:
        give_lease_to("another")
        await soon(lambda: "standing by" in caplog.text)
        stage.report("a", {"x": "1", "y": "1"})
        await assert_stands_by()
        give_lease_to("")
        await soon(lambda: f"{F}y" in stage.labels("a"))
    assert losses.seen == []


async def test_a_node_deleted_before_the_answer_to_our_patch_arrives_stays_gone(stage, monkeypatch):
    request = Client.request

    async def answer_late(cluster, method, path, *arguments, **options):
        answer = await request(cluster, method, path, *arguments, **options)
        if (method, path) == ("PATCH", NODE.path(name="a")):
            stage.client.delete(path)
            stage.add_node("b")
            await soon(lambda: stage.labels("b"))  # so the master has heard of the deletion
        return answer

    monkeypatch.setattr(Client, "request", answer_late)
    monkeypatch.setattr(collector, "RETURN_SECONDS", 2)  # the answer comes sooner
    await stage.master()
    stage.report("b", {"x": "1"})
    stage.add_node("a")
    await stage.settle()
    report = stage.report("a", {"x": "1"})
    await soon(lambda: not stage.client.get(report))
