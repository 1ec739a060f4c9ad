"""From NodeFeatures and rules to a Node."""

from intel_k8s.kube.kinds import NODE
from intel_k8s.nfd.api import NODE_FEATURE_GROUP
from intel_k8s.nfd.rules.intel import rule_objects
from intel_k8s.roles.nfd_master import controller
from tests.roles.nfd_master.stage import NFD_RIGHTS, RECORD, F, manifest, rule, sample, term
from tests.support import soon

TAINT = {"key": f"{F}special", "value": "yes", "effect": "NoSchedule"}
FOREIGN_TAINT = {"key": "example.com/theirs", "effect": "NoExecute"}
EVERYTHING = rule(
    "everything",
    term("vendor.card", model="x1"),
    labels={"card": "@vendor.card.model", "example.com/empty": ""},
    annotations={"note": "free text, with a comma"},
    extendedResources={"example.com/memory": "1024Mi", "slots": "@vendor.card.slots"},
    taints=[TAINT],
)
CARD = {"vendor.card": {"model": "x1", "slots": "2"}}


async def test_a_node_gets_every_kind_of_output_and_loses_only_those(stage):
    theirs = {"labels": {f"{F}theirs": "1"}, "annotations": {"example.com/theirs": "1"}}
    stage.add_node("a", [FOREIGN_TAINT], {"example.com/theirs": "1"}, **theirs)
    before = stage.node("a")
    report = stage.report("a", {"plain": "true"}, CARD)
    rules = stage.rules("all", EVERYTHING)
    await stage.master("-enable-taints")

    await soon(lambda: stage.taints("a") == [FOREIGN_TAINT, TAINT])
    assert stage.labels("a") == {
        f"{F}theirs": "1",
        f"{F}plain": "true",
        f"{F}card": "x1",
        "example.com/empty": "",
    }
    assert stage.capacity("a") == {
        "cpu": "4",
        "example.com/theirs": "1",
        "example.com/memory": "1Gi",
        f"{F}slots": "2",
    }
    assert stage.annotations("a") == {
        "example.com/theirs": "1",
        f"{F}note": "free text, with a comma",
        f"{RECORD}feature-labels": "card,example.com/empty,plain",
        f"{RECORD}feature-annotations": "note",
        f"{RECORD}extended-resources": "example.com/memory,slots",
        f"{RECORD}taints": f"{F}special=yes:NoSchedule",
    }

    stage.client.delete(rules)
    stage.client.delete(report)
    await soon(lambda: (stage.labels("a"), stage.annotations("a")) == tuple(theirs.values()))
    assert (stage.node("a")["spec"], stage.node("a")["status"]) == (before["spec"], before["status"])


async def test_an_sgx_node_takes_one_write_and_gets_back_what_is_wiped(stage):
    stage.add_node("a")
    stage.report("a", attributes={"cpu.security": {"sgx.enabled": "true", "sgx.epc": "98566144"}})
    stage.client.apply(rule_objects())
    mark = stage.api.mark()
    await stage.master()
    await stage.settle()
    assert stage.labels("a") == {"intel.feature.node.kubernetes.io/sgx": "true"}
    assert stage.capacity("a")["sgx.intel.com/epc"] == "98566144"
    assert stage.written_nodes(mark) == ["a"]

    zero = {"sgx.intel.com/epc": "0"}
    stage.client.patch(
        NODE.path(name="a"), {"status": {"capacity": zero, "allocatable": zero}}, subresource="status"
    )
    await soon(lambda: stage.node("a")["status"]["allocatable"]["sgx.intel.com/epc"] == "98566144")
    stage.client.patch(NODE.path(name="a"), {"metadata": {"labels": None, "annotations": None}})
    await soon(lambda: stage.labels("a") and f"{RECORD}extended-resources" in stage.annotations("a"))


async def test_a_node_that_nfd_labelled_is_not_written_to(stage):
    stage.add_node(
        "a",
        [TAINT],
        {"example.com/memory": "1Gi", f"{F}slots": "2"},
        manager="nfd-master",
        labels={f"{F}card": "x1", "example.com/empty": ""},
        annotations={
            f"{F}note": "free text, with a comma",
            f"{RECORD}feature-labels": "example.com/empty,card",
            f"{RECORD}feature-annotations": "note",
            f"{RECORD}extended-resources": "example.com/memory,slots",
            f"{RECORD}taints": f"{F}special=yes:NoSchedule",
        },
    )
    stage.report("a", attributes=CARD)
    stage.rules("all", EVERYTHING)
    mark = stage.api.mark()
    await stage.master("-enable-taints")
    await stage.settle()
    assert stage.written_nodes(mark) == []
    assert stage.requests(mark, verbs=["get"]) == []


async def test_heartbeats_and_our_own_writes_cause_no_work(stage):
    stage.add_node("a")
    stage.report("a", attributes=CARD)
    stage.rules("all", EVERYTHING)
    mark = stage.api.mark()
    await stage.master("-enable-taints")
    await soon(lambda: stage.taints("a"))
    looks = sample("nfd_master_node_update_requests_total")
    for second in range(20):
        beat = {"type": "Ready", "status": "True", "lastHeartbeatTime": f"2026-01-01T00:00:{second:02}Z"}
        stage.client.patch(NODE.path(name="a"), {"status": {"conditions": [beat]}}, subresource="status")
    await stage.settle()
    assert sample("nfd_master_node_update_requests_total") - looks <= 3  # the marker's
    assert stage.written_nodes(mark) == ["a", "a"]


async def test_a_burst_of_rules_is_one_pass_that_writes_only_the_nodes_it_changes(stage, monkeypatch):
    monkeypatch.setattr(controller, "BURST_SECONDS", 1)
    for name, model in {"a": "x1", "b": "x2", "c": "x1"}.items():
        stage.add_node(name)
        stage.report(name, {"plain": "true"}, {"vendor.card": {"model": model}})
    await stage.master()
    await stage.settle()
    mark = stage.api.mark()
    for number in range(5):
        last = stage.rules(
            f"r{number}", rule("r", term("vendor.card", model="x1"), labels={f"l{number}": "1"})
        )
    await soon(lambda: f"{F}l4" in stage.labels("c"))
    await stage.settle()
    assert stage.written_nodes(mark) == ["a", "c"]

    passes = sample("nfd_master_node_update_requests_total")
    monkeypatch.setattr(controller, "BURST_SECONDS", 0)
    stage.client.patch(last, {"metadata": {"annotations": {"only": "metadata"}}})
    await stage.settle()
    assert sample("nfd_master_node_update_requests_total") - passes <= 3


async def test_rules_run_in_name_order_and_need_no_node_feature(stage):
    stage.add_node("a")
    stage.rules("2-second", rule("r", term("rule.matched", step="one"), labels={"order": "kept"}))
    stage.rules("1-first", rule("r", vars={"step": "one"}), rule("s", term("no.such"), labels={"never": "1"}))
    await stage.master()
    await soon(lambda: stage.labels("a") == {f"{F}order": "kept"})


async def test_node_features_merge_in_a_fixed_order_and_the_log_says_which_won(stage, caplog):
    old = stage.api.namespace("a-old")
    stage.add_node("a")
    stage.report("a", {"x": "leftover"}, {"vendor.card": {"model": "x0"}}, namespace=old)
    stage.report("a", {"x": "own", "y": "bare", f"{F}y": "spelt", "z": "@vendor.card.slots"}, CARD)
    await stage.master()
    await soon(lambda: stage.labels("a") == {f"{F}x": "leftover", f"{F}y": "spelt", f"{F}z": "2"})
    assert f"NodeFeature {old}/a overrides what NodeFeature {stage.namespace}/a says for x" in caplog.text


async def test_a_bad_item_is_dropped_alone_and_reported_once(stage, caplog):
    for name in "ab":
        stage.add_node(name)
        stage.report(name, {"good": "1", "bad": "no spaces"}, {"vendor.card": {"model": name}})
    rules = stage.rules(
        "mixed",
        rule("regexp", term("vendor.card", model=("InRegexp", "(")), labels={"never": "1"}),
        rule("number", term("vendor.card", model=("Gt", "1")), labels={"never": "1"}),
        rule("template", term("vendor.card"), labelsTemplate='never={{ env "HOME" }}'),
        rule("taint", labels={"fine": "1"}, taints=[{"key": "kubernetes.io/x", "effect": "NoSchedule"}]),
    )
    for run in (1, 2):
        mark = stage.api.mark()
        await stage.master("-enable-taints")
        await soon(lambda mark=mark: len(stage.requests(mark, resource="events")) == 4)
        await stage.settle()
        await stage.stop_masters()
        assert caplog.text.count("'no spaces'") == caplog.text.count("bad regexp") == run
    assert stage.labels("b") == {f"{F}good": "1", f"{F}fine": "1"}
    events = stage.events(rules)
    assert sorted(event["message"].split("'")[1] for event in events) == [
        "number",
        "regexp",
        "taint",
        "template",
    ]
    assert {event["type"] for event in events} == {"Warning"}


async def test_a_slip_in_a_rule_leaves_its_outputs_until_it_is_mended(stage):
    def version(pattern, template, other):
        match = term("vendor.card", model=("InRegexp", pattern))
        return (
            EVERYTHING | {"matchFeatures": [match]},
            rule("template", term("vendor.card", model="x1"), labelsTemplate=template),
            rule("other", labels={other: "1"}),
        )

    template = "{{ range .vendor.card }}card-{{ .Name }}={{ .Value }}\n{{ end }}"
    stage.add_node("a")
    stage.report("a", attributes=CARD)
    stage.rules("r", *version("^x", template, "before"))
    await stage.master("-enable-taints")
    await soon(lambda: stage.taints("a"))

    stage.rules("r", *version("^x(", template.removesuffix("{{ end }}"), "after"))
    await soon(lambda: f"{F}after" in stage.labels("a"))
    assert stage.labels("a").keys() == {f"{F}card", "example.com/empty", f"{F}card-model", f"{F}after"}
    assert stage.taints("a") == [TAINT]
    assert f"{F}slots" in stage.capacity("a")
    assert sample("intel_k8s_master_broken_rules") == 2

    stage.rules("r", *version("^y", "", "after"))
    await soon(lambda: stage.labels("a").keys() == {f"{F}after"} and not stage.taints("a"))


async def test_two_instances_keep_their_own_records_and_prune_only_their_own(stage):
    stage.add_node("a", [FOREIGN_TAINT], labels={"theirs": "1"}, annotations={f"{RECORD}other": "1"})
    stage.report("a", {"shared": "1", "first": "1"}, CARD)
    stage.rules("all", EVERYTHING)
    await stage.master("-label-whitelist=first|shared", "-crd-controller=false")
    await soon(lambda: f"{F}first" in stage.labels("a"))
    await stage.stop_masters()
    first = stage.node("a")
    await stage.master("-instance=gpu", "-label-whitelist=card|shared", "-enable-taints")
    await soon(lambda: f"gpu.{RECORD}taints" in stage.annotations("a"))
    assert stage.annotations("a")[f"gpu.{RECORD}feature-labels"] == "card,shared"
    await stage.stop_masters()

    await stage.master("-prune", "-no-publish", "-instance=gpu")
    assert f"{F}card" in stage.labels("a")
    await stage.master("-prune", "-instance=gpu")
    assert (stage.labels("a"), stage.annotations("a")) == (
        first["metadata"]["labels"],
        first["metadata"]["annotations"],
    )
    assert (stage.taints("a"), stage.capacity("a")) == ([FOREIGN_TAINT], {"cpu": "4"})
    await stage.master("-prune")
    assert (stage.labels("a"), stage.annotations("a")) == ({"theirs": "1"}, {})


async def test_restrictions_keep_out_other_namespaces_and_others_labels(stage):
    allowed, outside = stage.api.namespace(), stage.api.namespace()
    for namespace in (stage.namespace, allowed):
        stage.client.patch(f"/api/v1/namespaces/{namespace}", {"metadata": {"labels": {"nfd": "yes"}}})
    stage.add_node("a")
    stage.report("a", {"own": "1"})
    stage.report("a", {"third-party": "1"}, CARD, namespace=allowed)
    stage.report("a", attributes={"vendor.card": {"model": "outside"}}, name="z", namespace=outside)
    stage.rules("all", rule("r", labels={"card": "@vendor.card.model"}))
    selector = "{matchExpressions: [{key: nfd, operator: In, values: [yes]}]}"
    await stage.master(
        "-options", f"restrictions: {{denyNodeFeatureLabels: true, nodeFeatureNamespaceSelector: {selector}}}"
    )
    await soon(lambda: stage.labels("a") == {f"{F}own": "1", f"{F}card": "x1"})
    stage.client.patch(f"/api/v1/namespaces/{outside}", {"metadata": {"labels": {"nfd": "yes"}}})
    await soon(lambda: stage.labels("a")[f"{F}card"] == "outside")


async def test_a_changed_config_applies_and_a_broken_one_does_not(stage, tmp_path, caplog):
    config = tmp_path / "nfd-master.conf"
    stage.add_node("a")
    stage.report("a", {"one": "1", "example.com/two": "2"})
    mark, looks = stage.api.mark(), sample("nfd_master_node_update_requests_total")
    config.write_text("noPublish: true\n")
    await stage.master("-config", config)
    await soon(lambda: sample("nfd_master_node_update_requests_total") > looks)
    assert stage.written_nodes(mark) == []

    config.write_text("denyLabelNs: ['*']\n")
    await soon(lambda: stage.labels("a") == {f"{F}one": "1"})
    config.write_text("\ndenyLabelNs: [\n")
    await soon(lambda: f"keeping the last good config: {config}, line" in caplog.text)
    await stage.settle()
    assert stage.labels("a") == {f"{F}one": "1"}
    assert sample("intel_k8s_master_config_stale") == 1
    config.write_text("nfdApiParallelism: 2\n")
    await soon(lambda: "example.com/two" in stage.labels("a"))


async def test_a_group_lists_its_nodes_by_their_names(stage):
    def members():
        return [node["name"] for node in stage.client.get(group).get("status", {}).get("nodes", [])]

    for name, model in {"a": "x1", "b": "x2", "c": "y"}.items():
        stage.add_node(name)
        stage.report(name, attributes={"vendor.card": {"model": model}})
    rules = [rule("one", term("vendor.card", model="x1")), rule("two", term("vendor.card", model="x2"))]
    where = {"namespace": stage.namespace}
    group = stage.client.apply(manifest(NODE_FEATURE_GROUP, "x", where, spec={"featureGroupRules": rules}))
    stage.limit_to(NFD_RIGHTS)
    await stage.master("-feature-gates=NodeFeatureGroupAPI=true")
    await soon(lambda: members() == ["a", "b"])
    stage.report("c", attributes={"vendor.card": {"model": "x1"}})
    stage.client.delete(NODE.path(name="a"))
    await soon(lambda: members() == ["b", "c"])
    stage.client.patch(group, {"spec": {"featureGroupRules": [rule("none", term("no.such"))]}})
    await soon(lambda: members() == [])
