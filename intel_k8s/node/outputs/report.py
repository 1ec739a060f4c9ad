"""Keeps each family's report on the Node, and records an Event for each change of a device's health."""

import asyncio
import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

from intel_k8s.base.logs import ProblemLog
from intel_k8s.devices.views.records import FORMAT, REPORT_PREFIX, Health, Report, encode_report, read_reports
from intel_k8s.kube.errors import Forbidden, NotFound
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.node.inputs.own_node import OwnNode

if TYPE_CHECKING:
    from intel_k8s.kube.nodes import Node

log = logging.getLogger(__name__)

PACE_SECONDS = 1  # a family writes its Node at most this often
REPAIR_SECONDS = 60  # after a refusal, or a change by another writer, with whom we must not fight


class Reporter:
    def __init__(self, own_node: OwnNode) -> None:
        self._own_node = own_node
        self._queue: WorkQueue[str] = WorkQueue("report of the family", self._publish)
        self._wanted: dict[str, Report] = {}
        self._texts: dict[str, str | None] = {}
        self._announced: dict[str, Report] = {}
        self._is_refused = False
        self._problems = ProblemLog(log)

    def apply(self, family: str, report: Report) -> None:
        node, is_new = self._own_node.node, report != self._wanted.get(family)
        if is_new:
            self._wanted[family] = report
            self._texts[family] = encode_report(report) if report != Report(FORMAT) else None
        stored = node.metadata.annotations.get(REPORT_PREFIX + family) if node else None
        # With no report of our own, one that comes later is another pod's.
        if is_new or (self._texts[family] and not stored and not self._is_refused):
            self._queue.add(family)
        elif self._texts[family] not in (None, stored):
            self._queue.add_after(family, REPAIR_SECONDS)

    async def run(self, families: int) -> None:
        await self._own_node.client()
        await self._queue.run(workers=families)

    async def _publish(self, family: str) -> None:
        from intel_k8s.kube.nodes import metadata_patch, patch_node

        if not (node := self._own_node.node):
            return
        report, text = self._wanted[family], self._texts[family]
        await self._announce(node, family, report)
        if patch := metadata_patch(node, {}, {REPORT_PREFIX + family: text}):
            try:  # through the status, which a kubelet's kubeconfig may write too
                await patch_node(await self._own_node.client(), node, patch, "status")
            except (Forbidden, NotFound) as error:
                self._is_refused = isinstance(error, Forbidden)
                self._queue.add_after(family, REPAIR_SECONDS)
                self._problems.report([f"`cordon`, `top` and `doctor` cannot see our devices: {error.cause}"])
            else:
                self._is_refused = False
                self._problems.report([])
            await asyncio.sleep(PACE_SECONDS)

    async def _announce(self, node: "Node", family: str, report: Report) -> None:
        from intel_k8s.kube.events import record_event

        # What the last process reported, it also announced.
        before = self._announced.get(family) or read_reports(node.metadata.annotations).get(family)
        self._announced[family] = report
        metadata = {"name": node.metadata.name, "uid": node.metadata.uid}
        for reason, text in health_changes(before or Report(FORMAT), report):
            await record_event(
                await self._own_node.client(),
                {"apiVersion": "v1", "kind": "Node", "metadata": metadata},
                reason,
                f"{family} {text}",
                component="intel-k8s",
                warning=reason in ("DeviceUnhealthy", "DeviceVanished"),
                once=False,
            )


def health_changes(before: Report, now: Report) -> Iterator[tuple[str, str]]:
    """Yield the reason and the message of an Event for each change of a device's health or presence."""
    for subject, cause in now.unhealthy.items():
        if before.unhealthy.get(subject) != cause:
            yield "DeviceUnhealthy", f"{subject}: {cause}"
    present = {name for device in now.devices if device.health != Health.MISSING for name in device.names}
    for subject in sorted((before.unhealthy.keys() - now.unhealthy.keys()) & present):
        yield "DeviceHealthy", f"{subject}: healthy again"
    missed = {device.name for device in before.devices if device.health == Health.MISSING}
    for device in now.devices:
        if device.health == Health.MISSING and not (device.name in missed or device.cordoned):
            yield "DeviceVanished", device.fault
    for name in sorted(missed & present):
        yield "DeviceReturned", f"{name}: back on the PCI bus"
