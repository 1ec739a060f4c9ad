"""etcd is restored from a backup under a running master, and under watches that are cut off in other ways."""

import asyncio
import contextlib

from intel_k8s.kube.kinds import NODE
from intel_k8s.kube.nodes import decode_node
from intel_k8s.kube.watch import Informer, Key
from tests.cluster.proxy import TcpProxy
from tests.kube.support import connect, running
from tests.roles.nfd_master.environment import Environment, F, rule, sample
from tests.support import soon


class Paused(Informer):
    """Misses the outage, as a process does that is paused: its watch ends only when the server is back."""

    async def _watch(self):
        try:
            await super()._watch()
        finally:
            if not asyncio.current_task().cancelling():
                await self.resumed.wait()


async def test_after_a_restore_everyone_follows_the_restored_objects(fresh_api, tmp_path):
    api, env = fresh_api, Environment(fresh_api)
    env.add_node("a")
    env.report("a", {"x": "backed-up"})
    await env.master()
    await soon(lambda: env.labels("a"))
    backup = api.back_up()

    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(env.stop_masters)
        for number in range(100):  # more revisions than a starting API server makes
            env.client.patch(NODE.path(name="a"), {"metadata": {"annotations": {"count": str(number)}}})
        proxy = stack.enter_context(TcpProxy(api.port))
        direct = await stack.enter_async_context(connect(api.kubeconfig))
        proxied = api.write_kubeconfig(tmp_path / "config", api.admin, proxy.url)
        watches = [
            Paused(direct, NODE, decode_node),
            Paused(direct, NODE, decode_node, fields="metadata.name=a"),  # as an agent's
            Informer(await stack.enter_async_context(connect(proxied)), NODE, decode_node),
        ]
        resumed = watches[0].resumed = watches[1].resumed = asyncio.Event()
        for watch in watches:
            await stack.enter_async_context(running(watch.run()))
            await watch.synced.wait()

        def seen(watches):
            return {watch.items[Key("", "a")].metadata.labels[f"{F}x"] for watch in watches}

        env.report("a", {"x": "lost"})
        env.rules("lost", rule("always", labels={"lost": "1"}))
        await soon(lambda: seen(watches) == {"lost"} and f"{F}lost" in env.labels("a"))
        await soon(lambda: not sample("intel_k8s_master_pending_nodes"))  # its write is answered and logged

        proxy.accepting = False
        mark = api.mark()
        await asyncio.to_thread(api.restore, backup)
        resumed.set()
        await soon(lambda: seen(watches[:2]) == {"backed-up"})
        await env.settle()
        assert (env.labels("a"), env.written_nodes(mark)) == ({f"{F}x": "backed-up"}, [])

        for number in range(150):  # the revision passes the old one, so it no longer gives the restore away
            env.report("other", {"count": str(number)})
        proxy.accepting = True
        await soon(lambda: seen(watches) == {"backed-up"})
        env.report("a", {"x": "new"})
        await soon(lambda: seen(watches) == {"new"})
