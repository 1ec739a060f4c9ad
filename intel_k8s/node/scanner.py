"""Keeps each family's inventory current, by scanning whenever the machine may have changed."""

import asyncio
import contextlib
import itertools
import logging
import time
from collections.abc import Callable, Sequence
from typing import Any

from prometheus_client import Counter, Gauge

from intel_k8s.base.logs import ProblemLog
from intel_k8s.base.prose import explained
from intel_k8s.devices.family import Family
from intel_k8s.devices.model import Inventory
from intel_k8s.devices.options import Options
from intel_k8s.devices.sysfs import forget
from intel_k8s.host.deadline import in_one_thread
from intel_k8s.host.events import Changes
from intel_k8s.host.machine import Host
from intel_k8s.node.override import overridden
from intel_k8s.node.settings import OfferSettings

log = logging.getLogger(__name__)

POLL_SECONDS = 5  # for what no event announces, such as a device's health
FULL_POLL_EVERY = 12  # polls; the others are only for what may change with no event
FACTS_SECONDS = 300  # between readings of what changes only with an event, such as the list of PCI devices
TURN_SECONDS = 0.05  # how long a family's scan may keep the next one's from starting

SCAN_FAILURES = Counter("intel_k8s_device_scan_failures_total", "Scans that failed as a whole.", ("family",))
PROBLEMS = Gauge(
    "intel_k8s_device_problems", "Reasons why hardware is not offered; see the log.", ("family",)
)


class Scanner:
    """One family's scans. Each family has its own task and thread, so a slow one holds no other up."""

    def __init__(self, host: Host, family: Family[Any], options: Options, settings: OfferSettings) -> None:
        self.family = family
        self.options = options
        self.inventory = Inventory()
        self.listeners: list[Callable[[], object]] = []  # called after each scan that succeeds
        self.scanned = asyncio.Event()
        self._host = host
        self._settings = settings
        self._override = family.override  # until it has been looked up
        self._look_again = asyncio.Event()
        self._turn_ended = asyncio.Event()
        self._failed = False
        self._problems = ProblemLog(log)
        self._notes = ProblemLog(log, logging.INFO)

    @property
    def needs_each_poll(self) -> bool:
        has_hardware = bool(self.inventory.devices or self.inventory.obstacles)
        return self._failed or (self.family.changes_silently and has_hardware)

    async def run(self) -> None:
        while True:
            self._look_again.clear()
            await self._refresh()
            self.scanned.set()
            self._turn_ended.set()
            await self._look_again.wait()

    async def take_turn(self) -> None:
        """Scan again. Threads that scan at once spend twice the time, in handing each other the GIL."""
        self._turn_ended.clear()
        self._look_again.set()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(TURN_SECONDS):
                await self._turn_ended.wait()

    async def _refresh(self) -> None:
        name = self.family.name
        try:
            self.inventory = (await self._scan()).after(self.inventory)
        except Exception as error:  # it tells nothing about the devices, so the last list stands
            self._failed = True
            SCAN_FAILURES.labels(name).inc()
            self._problems.report(
                [f"{name}: the scan failed, so its devices stay as they were: {explained(error)}"]
            )
            return
        self._failed, problems = False, self.inventory.problems
        PROBLEMS.labels(name).set(len(problems))
        self._problems.report(f"{name}: {problem}" for problem in problems)
        self._notes.report([] if self.inventory.devices else [f"{name}: no devices; watching for them"])
        for listener in self.listeners:
            listener()

    async def _scan(self) -> Inventory:
        found = await asyncio.to_thread(in_one_thread, self._prepare_and_scan)
        if self._override and (found.devices or found.obstacles):  # most nodes never load the API client
            override, self._override = self._override, None
            self.options = await overridden(self.options, override, self._settings)
            return await self._scan()
        return found

    def _prepare_and_scan(self) -> Inventory:
        prepare = None if self._host.recorded else self.family.prepare
        failures = prepare(self._host, self.options) if prepare else []
        found = self.family.take_inventory(self._host, self.options)
        found.obstacles += failures
        return found


async def keep_scanning(host: Host, scanners: Sequence[Scanner]) -> None:
    """Run the scanners, and prompt them on the kernel's events and at each poll."""
    directories = {directory for scanner in scanners for directory in scanner.family.directories}
    subsystems = () if host.recorded else {name for scanner in scanners for name in scanner.family.subsystems}
    with Changes(lambda: host.watched_directories(directories), subsystems) as changes:
        async with asyncio.TaskGroup() as tasks:
            for scanner in scanners:
                if host.recorded:  # a folder is watched wherever a scan has looked, which is known only then
                    scanner.listeners.append(changes.refresh)
                tasks.create_task(scanner.run())
            await _prompt_scans(changes, host, scanners)


async def _prompt_scans(changes: Changes, host: Host, scanners: Sequence[Scanner]) -> None:
    forget_at = time.monotonic() + POLL_SECONDS
    for number in itertools.count(1):
        changed = await changes.wait(POLL_SECONDS)
        if afresh := changed or time.monotonic() >= forget_at:
            forget(host)
            # An event may come before sysfs is complete, so the next poll starts afresh too.
            forget_at = time.monotonic() + (0 if changed else FACTS_SECONDS)
        everyone = afresh or number % FULL_POLL_EVERY == 0
        for scanner in scanners:
            if everyone or scanner.needs_each_poll:
                await scanner.take_turn()
