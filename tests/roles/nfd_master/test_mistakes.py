"""A mistake in a rule costs a node nothing, and the rule says what is wrong."""

import asyncio

import pytest
import yaml

from intel_k8s.kube.kinds import CRD, NODE
from intel_k8s.kube.watch import Informer
from intel_k8s.manifests.crds import nfd_crds
from intel_k8s.nfd.api import (
    NODE_FEATURE_GROUP,
    NODE_FEATURE_RULE,
    NODE_FEATURE_RULE_CRD,
    WORKER_VERSION_ANNOTATION,
)
from tests.cluster.apiserver import WRITES
from tests.roles.nfd_master.environment import CASES, HISTORY, RECORD, F, Losses, manifest, rule, term
from tests.support import soon

SITE = (CASES / "broken-edits.yaml").read_text()
EDITS = [
    ("type: version", "type: Version"),
    ("NoSchedule", "Noschedule"),
    ("4Gi", "4GB"),
    (".Name", ".Nmae"),
    ("{{ end }}", ""),
]
KERNEL = {"kernel.version": {"full": "6.8.0", "major": "6"}}
FROM_SITE = {
    ("example.com/recent", "true"),
    ("example.com/kernel-major", "6"),
    ("example.com/reserved", "NoSchedule"),
    ("example.com/scratch", "4Gi"),
}
RULES_CRD = next(each for each in nfd_crds() if each["metadata"]["name"] == NODE_FEATURE_RULE_CRD)


def site(env, *edit):
    return env.client.apply(yaml.safe_load(SITE.replace(*edit) if edit else SITE))


async def labelled_by_site(env):
    env.add_node("a")
    env.report("a", attributes=KERNEL)
    stored = site(env)
    await env.master("-enable-taints")
    await soon(lambda: env.outputs("a") == FROM_SITE)
    return stored


async def judged(env, stored):
    """The object's status, once every node has been through this generation."""
    await soon(lambda: env.status(stored).get("observedGeneration") == stored["metadata"]["generation"])
    return env.status(stored)


async def test_each_broken_edit_keeps_all_across_a_restart_and_says_why(env):
    await labelled_by_site(env)
    for number, edit in enumerate(EDITS):
        other = env.rules("other", rule("r", labels={"passing": "1"}))
        await soon(lambda: f"{F}passing" in env.labels("a"))
        if number % 2:
            await env.stop_masters()
        stored = site(env, *edit)
        env.rules("other", rule("r", term("no.such"), labels={"passing": "1"}))
        if number % 2:
            await env.master("-enable-taints")
        status = await judged(env, stored)
        await soon(lambda: f"{F}passing" not in env.labels("a"))
        assert (status["errors"], env.outputs("a")) == (1, FROM_SITE), edit
        assert status["message"].startswith(("recent kernel: ", "version parts: "))
        assert (await judged(env, site(env)))["errors"] == 0
    env.client.delete(other)
    site(env, '"5.4"', '"7.0"')
    await soon(lambda: env.outputs("a") == {("example.com/kernel-major", "6")})


async def test_what_a_broken_rule_gave_is_put_back_when_it_is_wiped(env):
    await labelled_by_site(env)
    await judged(env, site(env, "type: version", "type: Version"))
    zero = {"status": {"capacity": {"example.com/scratch": "0"}}}
    env.client.patch(NODE.path(name="a"), zero, subresource="status")
    await soon(lambda: env.outputs("a") == FROM_SITE)
    env.client.delete(NODE.path(name="a"))
    env.add_node("a")
    await soon(lambda: env.outputs("a") == FROM_SITE)


@pytest.mark.parametrize("edit", EDITS)
async def test_a_node_with_no_history_loses_nothing_to_a_broken_rule(env, edit):
    await labelled_by_site(env)
    await env.stop_masters()
    env.client.patch(NODE.path(name="a"), {"metadata": {"annotations": {HISTORY: None}}})
    stored = site(env, *edit)
    await env.master("-enable-taints")
    await judged(env, stored)
    assert env.outputs("a") == FROM_SITE
    env.rules("site")
    await soon(lambda: not env.outputs("a") and not env.annotations("a"))


async def test_a_rule_that_is_deleted_and_created_again_loses_nothing(env):
    env.timing.rule_grace = 600
    stored = await labelled_by_site(env)
    env.client.delete(stored)
    await judged(env, env.rules("other", rule("r", term("no.such"))))
    await env.stop_masters()
    await env.master("-enable-taints")
    await env.settle()
    assert env.outputs("a") == FROM_SITE
    site(env, '"5.4"', '"7.0"')
    await soon(lambda: env.outputs("a") == {("example.com/kernel-major", "6")})


async def test_rules_that_go_with_their_crd_are_waited_for_until_it_is_back(env):
    async def outlast_the_usual_wait():
        """The master looks for the CRD each time that wait runs out."""
        mark = env.api.mark()
        await soon(lambda: len(env.requests(mark, verbs=["get"], resource=CRD.plural)) >= 3)

    await labelled_by_site(env)
    try:
        with Losses(env.api) as losses:
            env.client.delete(CRD.path(name=NODE_FEATURE_RULE_CRD))
            await soon(lambda: not env.client.get(CRD.path(name=NODE_FEATURE_RULE_CRD)))
            await outlast_the_usual_wait()
            await env.stop_masters()
            await env.master("-enable-taints")
            await outlast_the_usual_wait()
            await env.settle()
        assert (losses.seen, env.outputs("a")) == ([], FROM_SITE)
    finally:
        env.client.apply(RULES_CRD)
    await soon(lambda: not env.outputs("a"))


async def test_the_status_spells_out_control_characters(env):
    env.add_node("a")
    env.report("a", attributes={"vendor.card": {"slots\x1b[2J": "many"}})
    stored = env.rules("r", rule("big\x1b]0;x\x07", term("vendor.card", **{"slots\x1b[2J": ("Gt", "2")})))
    await env.master()

    status = await judged(env, stored)

    (only,) = status["rules"]
    assert only["name"] == r"big\x1b]0;x\x07"
    assert r"slots\x1b[2J" in only["errors"][0]
    assert status["message"].isprintable()


async def test_the_status_counts_nodes_and_is_written_only_when_it_changes(env):
    for name, slots in {"a": "1", "b": "3", "c": "many"}.items():
        env.add_node(name)
        env.report(name, attributes={"vendor.card": {"slots": slots}})
    stored = env.rules(
        "r", rule("any", term("vendor.card")), rule("big", term("vendor.card", slots=("Gt", "2")))
    )
    await env.master()
    error = "matchFeatures[0]: vendor.card slots: 'many' is not an integer"
    assert await judged(env, stored) == {
        "observedGeneration": 1,
        "matchedNodes": 3,
        "errors": 1,
        "message": f"big: {error}",
        "rules": [
            {"name": "any", "matchedNodes": 3},
            {"name": "big", "matchedNodes": 1, "failedNodes": 1, "errors": [error]},
        ],
    }
    head, row = env.api.kubectl("get", "nodefeaturerules").splitlines()
    assert (head.split()[:3], row.split()[:3]) == (["NAME", "NODES", "ERRORS"], ["r", "3", "1"])

    await env.stop_masters()
    mark = env.api.mark()
    await env.master()
    await env.settle()
    env.client.delete(NODE.path(name="c"))
    await soon(lambda: env.status(stored)["errors"] == 0)
    assert "message" not in env.status(stored)
    assert len(await soon(lambda: env.requests(mark, verbs=WRITES, resource=NODE_FEATURE_RULE.plural))) == 1


async def test_under_nfds_own_crd_rules_work_without_a_status(env, caplog):
    version = {key: value for key, value in RULES_CRD["spec"]["versions"][0].items() if key != "subresources"}
    env.client.apply(RULES_CRD | {"spec": RULES_CRD["spec"] | {"versions": [version]}})
    await soon(
        lambda: "nodefeaturerules/status" not in str(env.client.get(f"/apis/{NODE_FEATURE_RULE.api_version}"))
    )
    mark = env.api.mark()
    stored = await labelled_by_site(env)
    await soon(lambda: env.requests(mark, verbs=WRITES, resource=NODE_FEATURE_RULE.plural))
    await env.settle()
    assert len(env.requests(mark, verbs=WRITES, resource=NODE_FEATURE_RULE.plural)) == 1
    assert not env.status(stored)
    assert "WARNING" not in caplog.text


async def test_costly_and_malformed_objects_are_named_and_the_rest_go_on(env):
    stored = [
        env.client.apply(yaml.safe_load((CASES / f"{name}.yaml").read_text()))
        for name in ("costly-rule", "one-line-template")
    ]
    for name in "abcde":
        env.add_node(name)
        env.report(name, attributes=KERNEL | {"system.name": {"nodename": name}})
    site(env)
    await env.master("-enable-taints")
    costly, malformed = [await judged(env, each) for each in stored]
    assert "the budget of 300,000 steps" in costly["message"]
    assert malformed["message"].startswith("one line: labelsTemplate")
    assert all(env.outputs(name) == FROM_SITE for name in "abcde")
    await soon(lambda: [len(env.events(each)) for each in stored] == [1, 1])


async def test_a_group_keeps_a_member_on_which_its_rule_fails(env):
    def group(*terms):
        spec = {"featureGroupRules": [rule("r", *terms)]}
        return env.client.apply(manifest(NODE_FEATURE_GROUP, "g", {"namespace": env.namespace}, spec=spec))

    env.add_node("a")
    env.report("a", attributes=KERNEL)
    stored = group(term("kernel.version", major=("Gt", "5")))
    await env.master("-feature-gates=NodeFeatureGroupAPI=true")
    await soon(lambda: env.status(stored))
    group(term("kernel.version", full=("Gt", "5")))
    await soon(lambda: env.events(stored))
    assert env.status(stored) == {"nodes": [{"name": "a"}]}


async def test_a_workers_node_feature_that_is_deleted_is_waited_for_across_a_restart(env):
    env.add_node("a")
    report = env.report("a", {"x": "1"}, annotations={WORKER_VERSION_ANNOTATION: "0.2.0"})
    env.timing.report_grace = 0  # the shorter wait, which must not apply
    await env.master()
    await soon(lambda: env.labels("a"))
    env.client.delete(report)
    for _ in range(2):
        await env.settle()
        assert env.labels("a") == {f"{F}x": "1"}
        await env.stop_masters()
        await env.master()


async def test_each_node_feature_gets_its_prefix_before_they_merge(env):
    env.add_node("n1")
    for found in yaml.safe_load_all((CASES / "two-nodefeatures.yaml").read_text()):
        env.client.apply(found | {"metadata": found["metadata"] | {"namespace": env.namespace}})
    await env.master()
    await soon(lambda: env.labels("n1") == {f"{F}tier": "second"})


@pytest.mark.parametrize(
    ("flag", "bare"),
    [
        ("-options=autoDefaultNs: false", {}),
        ("-feature-gates=DisableAutoPrefix=true", {"own": "1", "given": "1"}),
    ],
)
async def test_only_the_feature_gate_publishes_a_bare_key(env, caplog, flag, bare):
    env.add_node("a")
    env.report("a", {"own": "1", f"{F}full": "1"})
    env.rules("r", rule("r", labels={"given": "1"}))
    await env.master(flag)
    await soon(lambda: env.labels("a") == {f"{F}full": "1"} | bare)
    assert caplog.text.count("autoDefaultNs is false") == (0 if bare else 2)


@pytest.mark.parametrize("labels", [{}, {f"{F}gpu": "1"}])
async def test_the_taints_of_an_nfd_with_an_instance_stay(env, labels):
    theirs, ours = (
        {"key": "example.com/gpu", "effect": "NoSchedule"},
        {"key": f"{F}t", "effect": "NoSchedule"},
    )
    records = {f"{RECORD}taints": "example.com/gpu:NoSchedule"}
    records |= {f"gpu.{RECORD}feature-labels": "gpu"} if labels else {}
    env.add_node(
        "a", [theirs], manager="nfd-master", annotations=records, **({"labels": labels} if labels else {})
    )
    env.report("a", {"x": "1"})
    env.rules("r", rule("r", taints=[ours]))
    await env.master("-enable-taints")
    await soon(lambda: env.taints("a") == [theirs, ours])
    assert env.annotations("a").items() > records.items()
    await env.stop_masters()
    env.rules("r")
    await env.master("-enable-taints")
    await soon(lambda: env.taints("a") == [theirs])
    await env.stop_masters()
    await env.master("-prune")
    assert (env.taints("a"), env.annotations("a")) == ([theirs], records)


async def test_a_rule_that_is_back_while_our_watch_is_silent_loses_nothing(env, monkeypatch):
    stored = await labelled_by_site(env)
    await env.stop_masters()
    env.client.delete(stored)

    async def watch_nothing(informer):
        await (asyncio.Event().wait() if informer.kind == NODE_FEATURE_RULE else real_watch(informer))

    real_watch = Informer._watch
    monkeypatch.setattr(Informer, "_watch", watch_nothing)
    env.timing.rule_grace = 1
    await env.master("-enable-taints")
    site(env)
    mark = env.api.mark()
    await soon(lambda: len(env.requests(mark, verbs=["list"], resource=NODE_FEATURE_RULE.plural)) >= 2)
    assert env.outputs("a") == FROM_SITE
