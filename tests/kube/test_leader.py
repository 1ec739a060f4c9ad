import asyncio
import time
import weakref

import pytest

from intel_k8s.kube.errors import Unavailable
from intel_k8s.kube.kinds import CONFIG_MAP, LEASE
from intel_k8s.kube.leader import LeaseTiming, lead
from tests.cluster.proxy import TcpProxy
from tests.kube.support import config_map, connect, running
from tests.support import soon


def candidate(cluster, name, history, timing):
    async def work():
        history.append(f"{name} leads")
        try:
            await asyncio.Event().wait()
        finally:
            history.append(f"{name} stops")

    return running(lead(cluster, "lease", work, timing))


async def test_a_leader_that_is_cut_off_stops_before_the_next_begins_and_may_return(api, tmp_path):
    namespace, history, timing = api.namespace(), [], LeaseTiming(4, 3, 0.1)
    with TcpProxy(api.port) as proxy:
        through_proxy = api.write_kubeconfig(tmp_path / "config", api.admin, proxy.url)
        async with (
            connect(str(through_proxy), namespace) as far,
            connect(str(api.kubeconfig), namespace) as near,
            candidate(far, "a", history, timing),
        ):
            await soon(lambda: history)
            async with candidate(near, "b", history, timing):
                proxy.accepting = False
                proxy.silence()
                await soon(lambda: "b leads" in history)
                proxy.accepting = True
            await soon(lambda: len(history) >= 5)
            assert history[:5] == ["a leads", "a stops", "b leads", "b stops", "a leads"]


async def test_leaving_hands_the_lease_over_at_once(api):
    history, timing = [], LeaseTiming(3600, 1800, 0.05)
    async with connect(str(api.kubeconfig), api.namespace()) as cluster:
        for name in "ab":
            async with candidate(cluster, name, history, timing):
                await soon(lambda name=name: f"{name} leads" in history)
    assert history == ["a leads", "a stops", "b leads", "b stops"]


async def test_a_leader_that_was_paused_for_too_long_cannot_write(api):
    namespace, timing = api.namespace(), LeaseTiming(4, 3, 0.1)

    async def work():
        time.sleep(timing.renew_deadline)  # noqa: ASYNC251 (nothing runs in a paused process)
        with pytest.raises(Unavailable, match="lease"):
            await cluster.create(config_map(namespace, "stale"))

    async with connect(str(api.kubeconfig), namespace) as cluster, asyncio.timeout(60):
        await lead(cluster, "lease", work, timing)
    assert not api.client.list(CONFIG_MAP.path(namespace))


async def test_a_stand_by_keeps_nothing_from_its_term(api):
    namespace, caches = api.namespace(), weakref.WeakSet()

    async def work():
        cache = asyncio.Event()
        cache.owner = cache  # controllers and their watches refer to each other
        caches.add(cache)
        await cache.wait()

    async with (
        connect(str(api.kubeconfig), namespace) as cluster,
        running(lead(cluster, "lease", work, LeaseTiming(3600, 1800, 0.05))),
    ):
        await soon(lambda: caches)
        await cluster.patch(LEASE, "lease", {"spec": {"holderIdentity": "another"}}, namespace)
        await soon(lambda: not caches)
