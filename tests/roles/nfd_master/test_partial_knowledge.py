"""What stays and what goes when something is missing: a NodeFeature, a node, a right or a CRD."""

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import Forbidden, Gone, NotFound
from intel_k8s.kube.kinds import NODE
from tests.roles.nfd_master.environment import NFD, NFD_RIGHTS, RECORD, F, Losses, right, rule, sample, term
from tests.support import soon

SLOTS = rule("slots", term("vendor.card"), labels={"card": "1"}, extendedResources={"slots": "2"})
CARD = {"vendor.card": {"model": "x1"}}
NFD_LABELLED = {"labels": {f"{F}old": "1"}, "annotations": {f"{RECORD}feature-labels": "old"}}


async def test_what_was_deleted_while_we_were_down_goes_after_the_list(env):
    env.add_node("a")
    report = env.report("a", {"x": "1"})
    await env.master()
    await soon(lambda: env.labels("a"))
    await env.stop_masters()
    env.client.delete(report)
    await env.master()
    await soon(lambda: not env.labels("a") and not env.annotations("a"))


async def test_a_node_taken_over_from_nfd_keeps_all_until_its_worker_reports(env):
    env.add_node("a", manager="nfd-master", **NFD_LABELLED)
    env.report("a", {"extra": "1", "old": "2"}, name="from-a-vendor")
    env.rules("r", rule("always", taints=[{"key": f"{F}t", "effect": "NoExecute"}]))
    env.timing.report_grace = 0  # the shorter wait, which must not apply
    await env.master("-enable-taints")
    await env.settle()
    assert env.labels("a") == {f"{F}old": "1", f"{F}extra": "1"}
    assert env.taints("a") == []
    env.report("a", {"new": "1"})
    await soon(lambda: env.labels("a") == {f"{F}old": "2", f"{F}extra": "1", f"{F}new": "1"})
    assert env.taints("a")


async def test_a_node_whose_worker_never_comes_is_cleaned_in_the_end(env):
    env.timing.worker_grace = 0.3
    env.add_node("a", manager="nfd-master", **NFD_LABELLED)
    await env.master()
    await soon(lambda: not env.labels("a"))


async def test_a_node_feature_that_goes_with_its_pod_is_waited_for(env):
    pod = {"apiVersion": "v1", "kind": "Pod", "name": "nfd-worker-1", "uid": "1"}
    for name in "ab":
        env.add_node(name)
    reports = env.report("a", {"x": "1"}, CARD, ownerReferences=[pod]), env.report("b", {"x": "1"}, CARD)
    env.rules("r", SLOTS)
    await env.master()
    await env.settle()
    for report in reports:
        env.client.delete(report)
    await soon(lambda: not env.labels("b"))
    assert env.labels("a").keys() == {f"{F}x", f"{F}card"}
    env.report("a", {"y": "1"}, namespace=env.api.namespace())
    await soon(lambda: env.labels("a") == {f"{F}y": "1"})


@pytest.mark.parametrize("plural", ["nodefeatures", "nodefeaturerules"])
@pytest.mark.parametrize(("error", "page"), [(Gone, 2), (Forbidden, 1), (NotFound, 1), (Forbidden, 2)])
async def test_a_list_that_fails_for_a_moment_removes_nothing(env, monkeypatch, plural, error, page):
    for name in "abc":
        env.add_node(name)
        env.report(name, {"x": "1"}, CARD)
        env.rules(name, rule("r", term("vendor.card"), labels={name: "1"}))
    await env.master()
    await env.settle()
    await env.stop_masters()

    real, failures = Client.request, [error("for a moment", fix="wait")] * 2

    async def request(cluster, method, path, *body, **options):
        is_later_page = bool(options.get("params", {}).get("continue"))
        if path.endswith(plural) and failures and is_later_page == (page > 1):
            raise failures.pop()
        return await real(cluster, method, path, *body, **options)

    monkeypatch.setattr(Client, "request", request)
    mark = env.api.mark()
    await env.master("-informer-page-size=1")
    await env.settle()
    assert not failures
    assert env.written_nodes(mark) == []


async def test_rules_that_we_may_not_list_lose_no_label(env, caplog):
    env.add_node("a", **NFD_LABELLED)
    env.report("a", {"x": "1"})
    env.limit_to([NFD_RIGHTS[0], right(NFD, "nodefeatures", "list watch")])
    await env.master()
    await soon(lambda: env.labels("a") == {f"{F}old": "1", f"{F}x": "1"})
    assert "cannot see the rules" in caplog.text
    env.limit_to(NFD_RIGHTS)
    await soon(lambda: env.labels("a") == {f"{F}x": "1"})


async def test_nfds_own_rights_are_enough(env, caplog):
    env.limit_to(NFD_RIGHTS)
    env.rules("r", SLOTS, rule("broken", term("x.y", z=("InRegexp", "("))))
    env.rules("s", rule("broken", term("x.y", z=("InRegexp", "["))))
    orphans = env.report("departed"), env.report("departed-too")
    await env.master("-enable-leader-election")
    env.add_node("a")
    env.report("a", {"x": "1"}, CARD)
    await soon(lambda: env.capacity("a").get(f"{F}slots") == "2")
    env.client.patch(NODE.path(name="a"), {"status": {"capacity": {f"{F}slots": "0"}}}, subresource="status")
    await soon(lambda: env.capacity("a").get(f"{F}slots") == "2")
    env.client.delete(NODE.path(name="a"))
    env.add_node("a")
    await soon(lambda: env.labels("a") and "may not delete" in caplog.text)
    assert all(map(env.client.get, orphans))
    assert caplog.text.count("may not watch nodes") == caplog.text.count("may not delete") == 1


async def test_a_resource_that_we_may_not_remove_keeps_its_record(env, caplog):
    records = {f"{RECORD}extended-resources": "slots"}
    for name in "ab":
        env.add_node(name, capacity={f"{F}slots": "2"}, annotations=records)
        env.report(name, {"x": "1"})
    env.limit_to([right("", "nodes", "get list watch patch"), NFD_RIGHTS[2]])
    await env.master()
    await env.settle()
    assert env.annotations("a") == records | {f"{RECORD}feature-labels": "x"}
    assert caplog.text.count("may not patch nodes/status") == 1
    env.limit_to(NFD_RIGHTS)
    await soon(lambda: env.capacity("a") == env.capacity("b") == {"cpu": "4"})
    await soon(lambda: env.annotations("a") == {f"{RECORD}feature-labels": "x"})


async def test_a_taint_that_another_adds_between_our_read_and_write_stays(env):
    env.timing.poll = 600  # our copy of the node stays stale
    env.add_node("a")
    env.limit_to(NFD_RIGHTS)
    await env.master("-enable-taints")
    theirs, ours = {"key": "theirs", "effect": "NoSchedule"}, {"key": f"{F}ours", "effect": "NoSchedule"}
    env.client.patch(NODE.path(name="a"), {"spec": {"taints": [theirs]}})
    env.rules("r", rule("always", taints=[ours]))
    await soon(lambda: ours in env.taints("a"))
    assert env.taints("a") == [theirs, ours]


async def test_a_recreated_node_is_labelled_from_the_same_node_feature(env):
    env.timing.node_grace = 600
    env.add_node("a")
    env.report("a", {"x": "1"})
    await env.master()
    await soon(lambda: env.labels("a"))
    env.client.delete(NODE.path(name="a"))
    await env.settle()
    env.add_node("a")
    await soon(lambda: env.labels("a") == {f"{F}x": "1"})


async def test_a_new_machine_under_a_departed_ones_name_inherits_nothing(env):
    pod = {"apiVersion": "v1", "kind": "Pod", "name": "nfd-worker-1", "uid": "1"}
    env.add_node("a")
    report = env.report("a", {"x": "1"}, ownerReferences=[pod])
    await env.master()
    await soon(lambda: env.labels("a"))
    env.client.delete(NODE.path(name="a"))
    await soon(lambda: not env.client.get(report))
    await env.settle()
    env.add_node("a")
    await env.settle()
    assert not env.labels("a")


async def test_only_the_node_features_of_departed_nodes_are_deleted(env, caplog):
    env.add_node("a")
    env.add_node("b")
    kept = [env.report("b"), env.client.patch(env.report("nameless"), {"metadata": {"labels": None}})]
    departed = [env.report("gone-before"), env.report("a"), env.report("a", name="extra")]
    deleted = sample("nfd_gc_objects_deleted_total", kind="NodeFeature")
    await env.master()
    await soon(lambda: not env.client.get(departed[0]))
    kept.append(env.report("early", {"x": "1"}))
    await env.settle()
    env.client.delete(NODE.path(name="a"))
    await soon(lambda: sample("nfd_gc_objects_deleted_total", kind="NodeFeature") - deleted == 3)
    assert not any(map(env.client.get, departed))
    assert all(map(env.client.get, kept))
    assert "nameless is ignored: it needs the label" in caplog.text
    env.add_node("early")
    await soon(lambda: env.labels("early") and not sample("intel_k8s_master_pending_nodes"))


@pytest.mark.parametrize("flag", ["-gc-interval=0", "-no-publish"])
async def test_collection_can_be_turned_off(env, flag):
    for name in "ab":
        env.add_node(name)
    report, _ = env.report("a"), env.report("b")
    await env.master(flag)
    for name in "ab":  # it asks about one departed node at a time, and would delete before it goes on
        mark = env.api.mark()
        env.client.delete(NODE.path(name=name))
        await soon(lambda mark=mark, name=name: name in env.nodes_asked_for(mark))
    assert env.client.get(report)


async def test_without_a_list_of_nodes_nothing_is_deleted_and_we_are_not_ready(env, caplog):
    report = env.report("a")
    env.limit_to([right(NFD, "nodefeatures nodefeaturerules", "list watch delete")])
    mark = env.api.mark()
    master = await env.master(wait=False)
    await soon(lambda: len(env.requests(mark, resource="nodes")) > 3)
    assert "cannot list nodes" in caplog.text
    assert master.readiness.waiting_for
    assert env.client.get(report)


async def test_a_prune_that_is_refused_says_why(env):
    env.add_node("a", **NFD_LABELLED)
    env.limit_to([right("", "nodes", "list")])
    with pytest.raises(SetupError, match=r"could not prune 1 of 1 nodes.*403"):
        await env.master("-prune")


async def test_a_master_stands_by_until_it_has_the_lease_and_when_it_loses_it(env, caplog):
    def give_lease_to(holder):
        spec = {"holderIdentity": holder, "leaseDurationSeconds": 3600}
        metadata = {"name": "nfd-master.nfd.kubernetes.io", "namespace": env.namespace}
        env.client.apply(
            {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata, "spec": spec}
        )

    async def assert_stands_by():
        mark = env.api.mark()
        await soon(lambda: len(env.requests(mark)) > 3)
        assert {event["objectRef"]["resource"] for event in env.requests(mark)} == {"leases"}
        assert not master.readiness.waiting_for

    env.add_node("a")
    env.report("a", {"x": "1"})
    give_lease_to("another")
    master = await env.master("-enable-leader-election", "-options=leaderElection: {retryPeriod: 50ms}")
    await assert_stands_by()
    assert not env.labels("a")
    give_lease_to("")
    await soon(lambda: env.labels("a"))
    with Losses(env.api) as losses:
        give_lease_to("another")
        await soon(lambda: "standing by" in caplog.text)
        env.report("a", {"x": "1", "y": "1"})
        await assert_stands_by()
        give_lease_to("")
        await soon(lambda: f"{F}y" in env.labels("a"))
    assert losses.seen == []


async def test_a_node_deleted_before_the_answer_to_our_patch_arrives_stays_gone(env, monkeypatch):
    request = Client.request

    async def answer_late(cluster, method, path, *arguments, **options):
        answer = await request(cluster, method, path, *arguments, **options)
        if (method, path) == ("PATCH", NODE.path(name="a")):
            env.client.delete(path)
            env.add_node("b")
            await soon(lambda: env.labels("b"))  # so the master has heard of the deletion
        return answer

    monkeypatch.setattr(Client, "request", answer_late)
    env.timing.node_grace = 2  # the answer comes sooner
    await env.master()
    env.report("b", {"x": "1"})
    env.add_node("a")
    await env.settle()
    report = env.report("a", {"x": "1"})
    await soon(lambda: not env.client.get(report))
