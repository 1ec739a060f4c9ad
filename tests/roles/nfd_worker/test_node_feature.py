import asyncio
import datetime
import shutil

import pytest

from intel_k8s import __version__
from intel_k8s.manifests import rbac
from intel_k8s.nfd.api import NODE_NAME_LABEL
from intel_k8s.roles.nfd_worker import config_file
from tests.nfd.features.support import F, pci
from tests.nfd.features.test_discovery import spoil
from tests.roles.nfd_worker.rig import NFD_RIGHTS, put, sample
from tests.support import lay_out, run_json, soon

GPU = F + "pci-0300_8086.present"


@pytest.fixture
def short_intervals(monkeypatch):
    monkeypatch.setattr(config_file, "SHORTEST_INTERVAL", 0.01)
    return "--sleep-interval=50ms"


async def test_the_object_holds_what_scan_prints(rig):
    await rig.worker("--oneshot")
    stored, scanned = rig.stored(), run_json("scan", "--host-root", rig.root, "--node-name", rig.node)
    assert stored["spec"]["features"] == scanned["features"]
    assert stored["spec"]["labels"] == {key: v for key, v in scanned["labels"].items() if key.startswith(F)}
    assert stored["metadata"]["labels"] == {NODE_NAME_LABEL: rig.node}
    assert stored["metadata"]["annotations"] == {"nfd.node.kubernetes.io/worker.version": __version__}
    assert stored["metadata"]["ownerReferences"] == [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "name": rig.node,
            "uid": rig.node_uid,
            "blockOwnerDeletion": False,
        }
    ]
    assert "managedFields" not in stored["metadata"]


async def test_changes_are_published_without_waiting_for_the_clock(rig):
    await rig.worker("--sleep-interval=0")
    for value in "123":  # the folder does not exist at first
        put(rig.files / "mine", f"mine={value}")
        await soon(lambda value=value: rig.labels().get("mine") == value)
    lay_out(rig.root, pci("0000:01:00.0", "0b40"))
    (rig.root / "boot/config-6.8.0-simulated").write_text("CONFIG_PREEMPT=y\n")
    (rig.files / "mine").unlink()
    await soon(lambda: {F + "pci-0b40_8086.present", F + "kernel-config.PREEMPT"} <= rig.labels().keys())
    await soon(lambda: "mine" not in rig.labels())
    assert "managedFields" not in rig.stored()["metadata"]


async def test_a_label_goes_when_it_expires(rig):
    expiry = datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=2)
    put(rig.files / "mine", f"lasting\n# +expiry-time={expiry.isoformat()}\nfleeting")
    await rig.worker("--sleep-interval=0")
    await soon(lambda: "fleeting" not in rig.labels())
    assert "lasting" in rig.labels()


async def test_nothing_is_written_when_nothing_changed_even_by_a_new_pod(rig, monkeypatch, short_intervals):
    monkeypatch.setenv("POD_UID", "first")
    await rig.worker("--oneshot")
    version, mark = rig.stored()["metadata"]["resourceVersion"], rig.api.mark()
    monkeypatch.setenv("POD_UID", "second")
    await rig.worker(short_intervals)
    await soon(lambda: len(rig.requests(mark, ["watch"])) == 2)
    await rig.passes(2)
    watching = rig.api.mark()
    await rig.passes(5)
    assert not rig.requests(mark)
    assert not rig.requests(watching, verbs=None)
    assert rig.stored()["metadata"]["resourceVersion"] == version


async def test_a_failing_source_loses_nothing_through_a_restart_and_is_logged_once(rig, caplog):
    await rig.worker("--oneshot")
    spoil(rig.root / "sys/bus/pci/devices")
    mark, failures = rig.api.mark(), sample("intel_k8s_source_failures_total", source="pci")
    await rig.worker()
    await rig.passes(2)
    assert not rig.requests(mark)
    assert caplog.text.count("pci: the source failed") == 1
    assert sample("intel_k8s_source_failures_total", source="pci") >= failures + 3
    put(rig.files / "mine", "mine")
    await soon(lambda: "mine" in rig.labels())
    assert GPU in rig.labels()
    shutil.rmtree(rig.root / "sys/bus/pci")
    await soon(lambda: GPU not in rig.labels())


async def test_a_deleted_or_edited_object_is_put_right(rig):
    rig.limit_to(rbac.worker_account(rig.namespace))
    await rig.worker("--sleep-interval=0")
    for _ in range(2):
        rig.client.delete(rig.path)
        await soon(lambda: GPU in rig.labels())
    rig.client.patch(rig.path, {"metadata": {"labels": {"theirs": "1"}}, "spec": {"labels": {GPU: None}}})
    await soon(lambda: GPU in rig.labels())
    assert rig.stored()["metadata"]["labels"]["theirs"] == "1"


async def test_two_workers_for_one_node_do_not_race_each_other(rig):
    await rig.worker("--sources=pci")
    await rig.worker("--sources=cpu")
    await asyncio.sleep(2)  # a rate needs a span of time
    assert len([each for each in rig.requests(0) if rig.node in each["requestURI"]]) < 30


async def test_nfds_own_rights_are_enough(rig, caplog, short_intervals):
    rig.limit_to_nfds_rights()
    mark = rig.api.mark()
    await rig.worker(short_intervals)
    rig.client.delete(rig.path)
    await soon(lambda: GPU in rig.labels())
    await rig.passes(3)
    assert not rig.owners()
    assert caplog.text.count("may not list or watch nodefeatures") == 1
    assert caplog.text.count("may not get nodes") == 1
    assert len(rig.requests(mark, ["list", "watch"])) == 1


@pytest.mark.parametrize("may_watch_nodes", [True, False])
async def test_a_re_created_node_becomes_the_owner(rig, short_intervals, may_watch_nodes):
    if not may_watch_nodes:
        get_nodes = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["get"]}
        rig.limit_to(rbac.account("worker", rig.namespace, everywhere=[get_nodes, *NFD_RIGHTS]))
    await rig.worker("--sleep-interval=0" if may_watch_nodes else short_intervals)
    rig.client.delete(rig.node_path)
    uid = rig.create_node()
    await soon(lambda: rig.owners() == {"Node": uid})


async def test_the_object_of_a_deleted_node_waits_for_the_node(rig, caplog):
    await rig.worker("--sleep-interval=0")
    rig.client.delete(rig.node_path)
    rig.client.delete(rig.path)  # as the garbage collector would
    await soon(lambda: "was deleted" in caplog.text)
    assert rig.stored() is None
    uid = rig.create_node()
    await soon(lambda: rig.owners() == {"Node": uid})


async def test_a_node_that_is_not_registered_yet_is_published_all_the_same(rig):
    rig.client.delete(rig.node_path)
    await rig.worker("--sleep-interval=0")
    assert GPU in rig.labels()
    uid = rig.create_node()
    await soon(lambda: rig.owners() == {"Node": uid})


async def test_other_owners(rig, monkeypatch):
    daemon_set = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "nfd-worker", "uid": "ds-uid"}
    pod = rig.client.create(
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": "worker", "namespace": rig.namespace, "ownerReferences": [daemon_set]},
            "spec": {"containers": [{"name": "worker", "image": "intel-k8s"}]},
        }
    )
    monkeypatch.setenv("POD_NAME", "worker")
    for words, expected in [
        (["-owner-refs", "pod,ds"], {"Pod": pod["metadata"]["uid"], "DaemonSet": "ds-uid"}),
        ([], {"Node": rig.node_uid}),
        (["-owner-refs=node", "-no-owner-refs"], {}),
        (["-options", "core: {ownerRefs: [ds]}"], {"DaemonSet": "ds-uid"}),
        (["-owner-refs="], {}),
    ]:
        await rig.worker("-oneshot", *words)
        assert rig.owners() == expected, words


async def test_the_config_is_reloaded_and_the_last_good_one_holds(rig, caplog):
    put(rig.config, "core: {noPublish: true}")
    await rig.worker("--sleep-interval=0")
    assert rig.stored() is None
    put(rig.config, "core: {labelSources: [pci]}")
    await soon(lambda: rig.labels() == {GPU: "true"})
    put(rig.config, "core:\n  labelSources: [cpu\n")
    await soon(lambda: sample("intel_k8s_worker_config_stale"))
    await rig.passes(2)
    assert rig.labels() == {GPU: "true"}
    assert caplog.text.count("keeping the last good config") == 1
    rig.config.unlink()
    await soon(lambda: len(rig.labels()) > 1)
    assert not sample("intel_k8s_worker_config_stale")


async def test_it_outlasts_the_api_server(rig):
    await rig.worker("--sleep-interval=0")
    failures = sample("intel_k8s_worker_publish_failures_total")
    rig.api.stop()
    try:
        put(rig.files / "mine", "mine")
        await soon(lambda: sample("intel_k8s_worker_publish_failures_total") > failures)
    finally:
        await asyncio.to_thread(rig.api.start)
    await soon(lambda: "mine" in rig.labels())
    rig.client.delete(rig.path)
    await soon(lambda: "mine" in rig.labels())
