"""Follows nodes, features and rules, and updates the nodes that a change touches. One lives for each term."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Forbidden
from intel_k8s.kube.kinds import NAMESPACE
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.nfd.api import NODE_FEATURE_RULE
from intel_k8s.nfd.master import collector, inventory, metrics, updater
from intel_k8s.nfd.master.config import Config
from intel_k8s.nfd.master.evaluator import Evaluator, read_rule_object
from intel_k8s.nfd.master.groups import Groups, NodeFacts
from intel_k8s.nfd.master.nodes import CachedNode, NodeCache
from intel_k8s.nfd.master.recorder import Recorder
from intel_k8s.nfd.master.reports import Report, disagreements
from intel_k8s.nfd.ownership import Desired, Ownership
from intel_k8s.nfd.rules.compiler import compile_object

log = logging.getLogger(__name__)

BURST_SECONDS = 0.3  # rules that arrive this close together get one pass over the nodes
LONGEST_BURST_SECONDS = 3.0
REPAIR_SECONDS = 1.0  # between our writes to a node, if someone keeps undoing them
POLL_SECONDS = 10.0  # between lists of the nodes, if we may not watch them; longer in a large cluster
_POLLED_NODES_PER_SECOND = 50


class Options(NamedTuple):
    instance: str
    gc_interval: float
    rules: bool  # this and the rest say which inputs are in use
    node_features: bool
    grpc: bool
    groups: bool


class Controller:
    def __init__(self, client: Client, options: Options, config: Config) -> None:
        self._client = client
        self._options = options
        self._config = config
        self._working = asyncio.Event()  # we know all that we can
        self._stale = asyncio.Event()  # something has changed that bears on every node
        self._queue = WorkQueue("node", self._update)
        self._callers: dict[str, list[asyncio.Future[ApiError | None]]] = {}
        self._problems = ProblemLog(log)

        size = config.informer_page_size
        self._nodes = NodeCache(client, self._node_changed, size)
        self._nodes.informer.poll_seconds = POLL_SECONDS
        self._inventory = inventory.Inventory(client, self._reports_changed, size)
        read_rules = partial(read_rule_object, NODE_FEATURE_RULE, compile_object)
        self._rules = Informer(client, NODE_FEATURE_RULE, read_rules, self._all_changed, page_size=size)
        selector = str(config.restrictions.node_feature_namespace_selector)
        self._namespaces = Informer(
            client, NAMESPACE, lambda raw: True, self._all_changed, labels=selector, metadata_only=True
        )
        self._evaluator = Evaluator((), config.policy)
        self._rules_known = False
        self._ownership = Ownership(options.instance)
        self._updater = updater.Updater(self._nodes, self._ownership)
        self._recorder = Recorder(client)
        self._groups = Groups(client, self._recorder, self._facts)
        self._collector = collector.Collector(
            client,
            self._nodes,
            self._inventory,
            options.gc_interval,
            may_delete=lambda: not self._config.no_publish,
            on_found=self._touch,
        )

    async def run(self, on_working: Callable[[], None]) -> None:
        needed: list[Informer[Any]] = [self._nodes.informer]
        needed += [self._namespaces] if self._namespaces.labels else []
        optional: list[Informer[Any]] = [self._rules] if self._options.rules else []
        optional += [self._inventory.informer] if self._options.node_features else []
        metrics.PENDING.set_function(self._queue.__len__)
        try:
            async with asyncio.TaskGroup() as group:
                for informer in needed + optional:
                    group.create_task(informer.run())
                for informer in needed:
                    await informer.synced.wait()
                await asyncio.gather(*(informer.answered.wait() for informer in optional))
                for informer in optional:
                    if not informer.synced.is_set():
                        group.create_task(self._start_over_when_listed(informer))
                self._await_missing_workers()
                self._working.set()
                self._start_over()
                log.info(
                    "following %d nodes and %d rule objects", len(self._nodes.names()), len(self._rules.items)
                )
                on_working()
                group.create_task(self._queue.run(self._config.nfd_api_parallelism))
                for job in (self._follow_changes, self._keep_time, self._recorder.run, self._collector.run):
                    group.create_task(job())
                if self._options.groups:
                    group.create_task(self._groups.run())
        finally:
            metrics.PENDING.set_function(lambda: 0)
            metrics.BROKEN_RULES.set(0)
            self._inventory.close()
            self._collector.close()

    def reconfigure(self, config: Config) -> None:
        self._config = config
        self._stale.set()

    async def accept_call(self, report: Report) -> bool:
        """Update a node from a gRPC call. False if there is no such node. Raises ApiError."""
        await self._working.wait()
        if not (self._nodes.get(report.node) or await self._nodes.fetch(report.node)):
            return False
        self._inventory.add_call(report)
        updated = asyncio.get_running_loop().create_future()
        self._callers.setdefault(report.node, []).append(updated)
        self._touch(report.node)
        if failure := await updated:
            raise failure
        return True

    async def _start_over_when_listed(self, informer: Informer[Any]) -> None:
        await informer.synced.wait()
        self._stale.set()

    def _await_missing_workers(self) -> None:
        """Give the workers of nodes that have labels but no NodeFeature time to report."""
        for name in self._nodes.names():
            cached = self._nodes.get(name)
            reported = any(report.is_workers for report in self._inventory.reports(name))
            if cached and not reported and self._ownership.has_records(cached.read()):
                seconds = inventory.ROLLOUT_SECONDS if cached.inherited else inventory.PUT_BACK_SECONDS
                self._inventory.await_worker(name, seconds)

    def _start_over(self) -> None:
        self._stale.clear()
        listed = self._rules.synced.is_set()
        # Without its CRD there can be no rule. Without the right to list them there may be any.
        self._rules_known = listed or not isinstance(self._rules.refused, Forbidden)
        self._evaluator = Evaluator(self._rules.items.values() if listed else (), self._config.policy)
        for holder in self._evaluator.objects.values():
            self._recorder.about_object(holder)
        blind = "cannot see the rules, so nothing is removed from nodes; --crd-controller=false does without"
        self._problems.report([] if self._rules_known else [blind])
        for name in self._nodes.names():
            self._queue.add(name)
        self._groups.nodes_changed()

    async def _follow_changes(self) -> None:
        while True:
            await self._stale.wait()
            deadline = time.monotonic() + LONGEST_BURST_SECONDS
            while self._stale.is_set() and time.monotonic() < deadline:
                self._stale.clear()
                await asyncio.sleep(BURST_SECONDS)
            self._start_over()

    async def _keep_time(self) -> None:
        resynced_at = time.monotonic()
        while True:
            period = max(self._config.resync_period, 1) if self._config.resync_period > 0 else float("inf")
            poll = max(POLL_SECONDS, len(self._nodes.informer.items) / _POLLED_NODES_PER_SECOND)
            self._nodes.informer.poll_seconds = min(poll, period)
            await asyncio.sleep(min(updater.STATUS_RETRY_SECONDS, period))
            while self._updater.lacking_resources:
                self._queue.add(self._updater.lacking_resources.pop())
            if time.monotonic() - resynced_at >= period:
                resynced_at = time.monotonic()
                self._stale.set()

    def _all_changed(self, *_: object) -> None:
        self._stale.set()

    def _touch(self, name: str) -> None:
        self._queue.add(name)
        self._groups.nodes_changed()

    def _node_changed(self, key: Key, old: CachedNode | None, new: CachedNode | None) -> None:
        if not self._working.is_set():
            return
        if not new:
            self._problems.report([], key.name)
            self._inventory.stop_waiting(key.name)
            self._collector.suspect(key.name, collector.RETURN_SECONDS)
            self._groups.nodes_changed()
        elif not old:
            self._touch(key.name)
        elif key.name not in self._nodes.being_written:  # the writer goes on from the newest copy anyway
            pause = max(0, new.answered_at + REPAIR_SECONDS - time.monotonic())
            asyncio.get_running_loop().call_later(pause, self._queue.add, key.name)

    def _reports_changed(self, name: str) -> None:
        if not self._working.is_set():
            return
        if self._nodes.get(name):
            self._touch(name)
            return
        self._inventory.stop_waiting(name)  # or the next machine of that name would get these features
        if name in self._inventory.nodes():
            self._collector.suspect(name, collector.ARRIVAL_SECONDS)
            if self._nodes.informer.polling:  # the node may be newer than our last list
                self._touch(name)

    def _reports(self, name: str) -> list[Report]:
        """The node's reports that the restrictions let in."""
        reports = self._inventory.reports(name)
        if self._namespaces.labels:
            selected = self._namespaces.items
            reports = [each for each in reports if not each.name or Key("", each.namespace) in selected]
        if self._config.restrictions.deny_node_feature_labels:
            reports = [each.with_trusted_labels(self._client.namespace) for each in reports]
        return reports

    def _lacks_report(self, cached: CachedNode, reports: list[Report]) -> bool:
        """Whether the worker's report is yet to come, as a gRPC call is after our restart."""
        if self._inventory.is_awaited(cached.content.name):
            return True
        serving = self._options.grpc
        if any(each.worker_version is not None if serving else each.is_workers for each in reports):
            return False
        return self._ownership.came_by_grpc(cached.read())

    def _facts(self) -> Iterator[NodeFacts]:
        for name in self._nodes.names():
            if cached := self._nodes.get(name):
                reports = self._reports(name)
                yield NodeFacts(name, [each.content for each in reports], self._lacks_report(cached, reports))

    async def _update(self, name: str) -> None:
        metrics.UPDATE_REQUESTS.inc()
        callers = self._callers.pop(name, [])
        failure: ApiError | None = ApiError("the update was interrupted", fix="call again")
        try:
            cached = self._nodes.get(name)
            if cached is None and self._nodes.informer.polling:
                cached = await self._nodes.fetch(name)
            if cached:
                desired = self._desired(cached)
                if not self._config.no_publish:
                    await self._updater.update(cached, desired)
            failure = None
        except ApiError as error:
            metrics.UPDATE_FAILURES.inc()
            failure = error
            raise
        finally:
            for caller in callers:
                if not caller.done():
                    caller.set_result(failure)

    def _desired(self, cached: CachedNode) -> Desired:
        name = cached.content.name
        reports = self._reports(name)
        self._problems.report(disagreements(reports) if len(reports) > 1 else (), name)
        outputs = self._evaluator.outputs([report.content for report in reports])
        self._recorder.about_node(name, outputs, self._evaluator.objects)
        return Desired(
            outputs,
            frozen=self._evaluator.frozen,
            partial=not self._rules_known or self._lacks_report(cached, reports),
            overwrite=self._config.restrictions.allow_overwrite,
            grpc_version=next((report.worker_version for report in reports if not report.name), None),
        )
