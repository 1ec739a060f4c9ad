import asyncio

import msgspec
from prometheus_client import REGISTRY

from intel_k8s.kube.client import ApiTiming
from intel_k8s.kube.errors import Forbidden, NotFound
from intel_k8s.kube.kinds import CONFIG_MAP, Kind
from intel_k8s.kube.watch import Informer, whole_object
from tests.cluster.http_proxy import HttpProxy, Refuse
from tests.cluster.proxy import TcpProxy
from tests.kube.support import account_that_may, config_map, connect, running
from tests.support import soon


def value(raw):
    return int(msgspec.json.decode(raw)["data"]["value"])


def values(mirror):
    return {key.name: item for key, item in mirror.items.items()}


async def test_lists_in_pages_then_follows_changes_that_matter(api):
    namespace, changes = api.namespace(), []
    api.client.apply(config_map(namespace, name, value="1") for name in "abc")
    async with connect(str(api.kubeconfig)) as cluster:

        def on_change(key, old, new):
            changes.append((key.name, old, new))

        mirror = Informer(cluster, CONFIG_MAP, value, on_change, namespace=namespace, page_size=2)
        async with running(mirror.run()):
            await mirror.synced.wait()
            assert values(mirror) == {"a": 1, "b": 1, "c": 1}
            changes.clear()
            api.client.apply(
                config_map(namespace, "a", value="1", unread="no change to us"),
                config_map(namespace, "a", value="not a number"),
                config_map(namespace, "b", value="2", bulk="x" * 900_000),
            )
            api.client.delete(config_map(namespace, "c"))
            await soon(lambda: len(changes) == 2)
    assert changes == [("b", 1, 2), ("c", 1, None)]
    assert values(mirror) == {"a": 1, "b": 2}


async def test_a_silent_connection_is_given_up(api, tmp_path):
    namespace = api.namespace()
    with TcpProxy(api.port) as proxy:
        async with connect(str(api.write_kubeconfig(tmp_path / "config", api.admin, proxy.url))) as cluster:
            mirror = Informer(cluster, CONFIG_MAP, value, namespace=namespace, silence_seconds=1)
            async with running(mirror.run()):
                await mirror.synced.wait()
                api.client.apply(config_map(namespace, "a", value="1"))
                await soon(lambda: values(mirror) == {"a": 1})
                proxy.silence()
                api.client.apply(config_map(namespace, "a", value="2"))
                await soon(lambda: values(mirror) == {"a": 2})


async def test_a_quiet_cluster_is_not_a_failure(api, caplog):
    def requests(code):
        return REGISTRY.get_sample_value("intel_k8s_api_requests_total", {"method": "GET", "code": code}) or 0

    async with connect(str(api.kubeconfig)) as cluster:
        # The limit is also the time that a busy server has to begin its answer.
        mirror = Informer(cluster, CONFIG_MAP, value, namespace=api.namespace(), silence_seconds=10)
        answered, unanswered = requests("200"), requests("none")
        async with running(mirror.run()):
            await soon(lambda: requests("200") >= answered + 3)  # a list, a watch, and the watch again
    assert requests("none") == unanswered
    assert "cannot follow" not in caplog.text


async def test_an_expired_watch_lists_again_and_removes_only_what_is_gone(fresh_api, tmp_path):
    api, removed = fresh_api, []
    api.client.apply(config_map("default", name, value="1") for name in "abc")
    with TcpProxy(api.port) as proxy:
        async with connect(str(api.write_kubeconfig(tmp_path / "config", api.admin, proxy.url))) as cluster:

            def on_change(key, old, new):
                removed.extend([key.name] if new is None else [])

            mirror = Informer(cluster, CONFIG_MAP, value, on_change, namespace="default", page_size=1)
            async with running(mirror.run()):
                await mirror.synced.wait()
                proxy.accepting = False
                proxy.cut()
                api.client.delete(config_map("default", "b"))
                api.client.apply(config_map("default", "d", value="1"))
                await asyncio.to_thread(api.compact)
                assert values(mirror).keys() == set("abc")
                proxy.accepting = True
                await soon(lambda: values(mirror).keys() == set("acd"))
    assert removed == ["b"]


async def test_an_outage_is_not_reported_for_a_copy_that_nobody_keeps(api, tmp_path):
    def failing():
        return REGISTRY.get_sample_value("intel_k8s_watch_failing", {"kind": "Uninstalled"})

    with TcpProxy(api.port) as proxy:
        async with connect(str(api.write_kubeconfig(tmp_path / "config", api.admin, proxy.url))) as cluster:
            proxy.accepting = False
            mirror = Informer(cluster, Kind("absent.example/v1", "Uninstalled"), whole_object)
            async with running(mirror.run()):
                await soon(lambda: failing() == 1)
            assert failing() == 0
            async with running(mirror.run()):
                await soon(lambda: failing() == 1)
                proxy.accepting = True
                await soon(lambda: failing() == 0)


async def test_without_the_right_to_watch_it_polls_and_says_so_once(api, caplog):
    namespace = api.namespace()
    async with connect(str(account_that_may(api, ["list"], ["configmaps"]))) as cluster:
        mirror = Informer(cluster, CONFIG_MAP, value, namespace=namespace, poll_seconds=0.05)
        async with running(mirror.run()):
            for number in range(3):
                api.client.apply(config_map(namespace, "a", value=str(number)))
                await soon(lambda number=number: values(mirror) == {"a": number})
    assert caplog.text.count("may not watch") == 1


async def test_a_refused_list_is_an_answer_but_no_knowledge(api):
    for kubeconfig, kind, refusal in (
        (api.kubeconfig_for("default", "powerless"), CONFIG_MAP, Forbidden),
        (api.kubeconfig, Kind("absent.example/v1", "Thing"), NotFound),
    ):
        async with connect(str(kubeconfig)) as cluster:
            mirror = Informer(cluster, kind, whole_object)
            async with running(mirror.run()):
                await mirror.answered.wait()
        assert isinstance(mirror.refused, refusal)
        assert not mirror.synced.is_set()


async def test_metadata_alone_can_be_mirrored(api):
    namespace = api.namespace()
    api.client.apply(config_map(namespace, "listed", value="1"))
    async with connect(str(api.kubeconfig)) as cluster:
        mirror = Informer(cluster, CONFIG_MAP, whole_object, namespace=namespace, metadata_only=True)
        async with running(mirror.run()):
            await mirror.synced.wait()
            api.client.apply(config_map(namespace, "watched", value="1"))
            await soon(lambda: len(mirror.items) == 2)
    assert not any("data" in item for item in mirror.items.values())


async def test_a_refusal_counts_only_if_it_lasts_and_is_asked_again(api, tmp_path, caplog):
    refusals, account = (
        [Refuse(403)] * 2,
        account_that_may(api, ["list", "watch"], ["configmaps"], token_file=True),
    )
    user = {"token": account.with_suffix(".token").read_text()}
    with HttpProxy(api) as proxy, proxy.meddling(lambda request: refusals.pop() if refusals else None):
        async with connect(
            api.write_kubeconfig(tmp_path / "config", user, proxy.url_for("a")), timing=ApiTiming(refusal=0.1)
        ) as cluster:
            brief = Informer(cluster, CONFIG_MAP, whole_object)
            async with running(brief.run()):
                await brief.answered.wait()
                assert (brief.refused, brief.synced.is_set(), "cannot list" in caplog.text) == (
                    None,
                    True,
                    False,
                )

            refusals += [Refuse(403)] * 6
            lasting = Informer(cluster, CONFIG_MAP, whole_object)
            async with running(lasting.run()):
                await lasting.answered.wait()
                assert isinstance(lasting.refused, Forbidden)
                await lasting.synced.wait()
    assert (lasting.refused, caplog.text.count("cannot list")) == (None, 1)
