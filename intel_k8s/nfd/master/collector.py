"""Deleting the NodeFeatures of nodes that have left, which NFD leaves to a program of its own."""

import asyncio
import logging
from collections.abc import Callable

from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Forbidden
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.nfd.api import NODE_FEATURE
from intel_k8s.nfd.master import metrics
from intel_k8s.nfd.master.inventory import Inventory
from intel_k8s.nfd.master.nodes import NodeCache

log = logging.getLogger(__name__)

RETURN_SECONDS = 10.0  # a Node may be re-created at once
ARRIVAL_SECONDS = 60.0  # a worker may be quicker than its kubelet


class Collector:
    def __init__(
        self,
        client: Client,
        nodes: NodeCache,
        inventory: Inventory,
        interval: float,
        may_delete: Callable[[], bool],
        on_found: Callable[[str], None],
    ) -> None:
        self._client = client
        self._nodes = nodes
        self._inventory = inventory
        self._interval = interval
        self._may_delete = may_delete
        self._on_found = on_found
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._queue = WorkQueue("departed node", self._collect)
        self._problems = ProblemLog(log)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._queue.run())
            while self._interval:
                for node in self._inventory.nodes():
                    if node not in self._timers and not self._nodes.get(node):
                        self.suspect(node, RETURN_SECONDS)
                await asyncio.sleep(self._interval)

    def suspect(self, node: str, seconds: float) -> None:
        """Collect the node's reports if it is still missing after that time."""

        def due() -> None:
            del self._timers[node]
            self._queue.add(node)

        if node not in self._timers:
            delay = min(seconds, self._interval or seconds)
            self._timers[node] = asyncio.get_running_loop().call_later(delay, due)

    def close(self) -> None:
        while self._timers:
            self._timers.popitem()[1].cancel()

    async def _collect(self, node: str) -> None:
        if node not in self._inventory.nodes() or self._nodes.get(node):
            return
        if await self._nodes.fetch(node):  # our copy of the nodes was behind
            self._on_found(node)
            return
        self._inventory.forget_call(node)
        if not (self._interval and self._may_delete()):
            return
        for report in self._inventory.objects(node):
            options = {"preconditions": {"uid": report.uid}}
            try:
                deleted = await self._client.delete(NODE_FEATURE, report.name, report.namespace, options)
            except ApiError as error:
                metrics.DELETE_FAILURES.labels(NODE_FEATURE.name).inc()
                if not isinstance(error, Forbidden):
                    raise
                self._problems.report(["may not delete nodefeatures, so those of departed nodes stay"])
            else:
                if deleted:
                    metrics.DELETED.labels(NODE_FEATURE.name).inc()
                    log.info("deleted %s: there is no node %s", report, node)
