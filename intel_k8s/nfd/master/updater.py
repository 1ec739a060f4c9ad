"""Brings Nodes to their desired state, also where we may not write their status."""

import asyncio
import logging
import time
from functools import partial

from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Conflict, Forbidden, Unavailable
from intel_k8s.nfd.master import metrics
from intel_k8s.nfd.master.nodes import CachedNode, NodeCache
from intel_k8s.nfd.ownership import Desired, Ownership

log = logging.getLogger(__name__)

STATUS_RETRY_SECONDS = 10.0


class Updater:
    def __init__(self, nodes: NodeCache, ownership: Ownership) -> None:
        self.lacking_resources: set[str] = set()  # nodes to come back to
        self._nodes = nodes
        self._ownership = ownership
        self._refused_at = float("-inf")
        self._problems = ProblemLog(log)

    async def update(self, cached: CachedNode, desired: Desired) -> None:
        name = cached.content.name
        everything = partial(self._ownership.next_patch, desired=desired)
        all_but_resources = partial(everything, with_resources=False)
        if time.monotonic() - self._refused_at < STATUS_RETRY_SECONDS and self._needs_status(cached, desired):
            self.lacking_resources.add(name)
            everything = all_but_resources
        try:
            sent = await self._nodes.converge(cached, everything)
        except (Conflict, Unavailable):
            raise
        except ApiError as error:
            # Resources that are refused must not hold back the labels. Their record stays as it is.
            cached = self._nodes.get(name) or cached
            if everything is all_but_resources or not self._needs_status(cached, desired):
                raise
            sent = await self._nodes.converge(cached, all_but_resources)
            if not isinstance(error, Forbidden):
                raise
            self._refused_at = time.monotonic()
            self.lacking_resources.add(name)
            self._problems.report(["may not patch nodes/status, so extended resources are not published"])
        if sent:
            metrics.UPDATES.inc()
            log.debug("updated node %s", name)

    def _needs_status(self, cached: CachedNode, desired: Desired) -> bool:
        patch = self._ownership.next_patch(cached.read(), desired)
        return bool(patch and patch.subresource)


async def prune(client: Client, instance: str = "", parallelism: int = 10) -> None:
    """Take everything of ours off every Node. One that fails does not stop the others. Raises SetupError."""
    nodes = NodeCache(client)
    await nodes.informer.list_once()
    waiting = nodes.names()
    pruned: list[str] = []
    failures: dict[str, ApiError] = {}

    async def work() -> None:
        while waiting:
            cached = nodes.get(name := waiting.pop())
            try:
                if cached and await nodes.converge(cached, Ownership(instance).next_pruning_patch):
                    pruned.append(name)
            except ApiError as error:
                failures[name] = error

    await asyncio.gather(*(work() for _ in range(parallelism)))
    log.info("pruned %d of %d nodes", len(pruned), len(nodes.names()))
    if failures:
        name = min(failures)
        raise SetupError(
            f"could not prune {len(failures)} of {len(nodes.names())} nodes; {name}: {failures[name].cause}",
            fix=failures[name].fix,
        )
