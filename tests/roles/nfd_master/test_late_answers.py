"""The watch can bring news of a Node before the answer to our own, earlier patch."""

import pytest

from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import NODE
from intel_k8s.nfd.master.nodes import NodeCache
from tests.roles.nfd_master.environment import F
from tests.support import soon


def recreate(env):
    env.client.delete(NODE.path(name="a"))
    return env.add_node("a")


def wipe(env):
    return env.client.patch(NODE.path(name="a"), {"metadata": {"labels": None}})


@pytest.mark.parametrize("undo", [recreate, wipe])
async def test_a_late_answer_does_not_hide_that_the_labels_have_gone(env, monkeypatch, undo):
    request, converge, caches, undone = Client.request, NodeCache.converge, [], []

    async def note_the_cache(nodes, *arguments):
        caches.append(nodes)
        return await converge(nodes, *arguments)

    async def answer_late(client, method, path, *arguments, **options):
        answer = await request(client, method, path, *arguments, **options)
        if (method, path) == ("PATCH", NODE.path(name="a")) and env.labels("a") and not undone:
            undone.append(undo(env)["metadata"]["resourceVersion"])
            await soon(lambda: (cached := caches[0].get("a")) and cached.version == undone[0])
        return answer

    monkeypatch.setattr(NodeCache, "converge", note_the_cache)
    monkeypatch.setattr(Client, "request", answer_late)
    env.add_node("a")
    env.report("a", {"x": "1"})
    await env.master()
    await soon(lambda: undone and env.labels("a") == {f"{F}x": "1"}, 20)
