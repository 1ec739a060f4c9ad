"""Scans each family whenever the machine changes, and keeps an endpoint for each resource found."""

import asyncio
import contextlib
import itertools
import logging
import os
import time
from collections.abc import Callable, Sequence
from typing import Any

from prometheus_client import Counter, Gauge
from pydantic import Field, field_validator

from intel_k8s.base.logs import ProblemLog
from intel_k8s.base.prose import explained
from intel_k8s.base.readiness import Readiness
from intel_k8s.devices.families import DeviceSettings
from intel_k8s.devices.model import KUBELET_PLUGIN_DIR, Family, Inventory, Options
from intel_k8s.devices.sysfs import forget
from intel_k8s.host.events import Changes
from intel_k8s.host.machine import Host
from intel_k8s.kubelet.device_plugin import Resource
from intel_k8s.kubelet.endpoint import KUBELET_SOCKET, MAX_SOCKET_PATH, Endpoint
from intel_k8s.roles.device_plugin.override import LookUpSettings, overridden
from intel_k8s.roles.settings import RoleSettings

log = logging.getLogger(__name__)

POLL_SECONDS = 5  # for what no event announces, such as a device's health
FULL_POLL_EVERY = 12  # polls; the others are only for what may change with no event
FACTS_SECONDS = 300  # between readings of what changes only with an event, such as the list of PCI devices
SOCKETS_SECONDS = 30  # between looks at the kubelet's directory, in case an event was lost
TURN_SECONDS = 0.05  # how long a family's scan may keep the next one's from starting

SCAN_FAILURES = Counter("intel_k8s_device_scan_failures_total", "Scans that failed as a whole.", ("family",))
PROBLEMS = Gauge(
    "intel_k8s_device_problems", "Reasons why hardware is not offered; see the log.", ("family",)
)


class Settings(DeviceSettings, LookUpSettings, RoleSettings):
    plugin_dir: str = Field(KUBELET_PLUGIN_DIR, description="the kubelet's directory for plugins")
    cdi_dir: str = Field("/var/run/cdi", description="where the container runtime reads CDI files")

    @field_validator("plugin_dir")
    @classmethod
    def _fits_a_socket(cls, directory: str) -> str:
        directory = os.path.abspath(directory)
        if len(os.fsencode(os.path.join(directory, KUBELET_SOCKET))) > MAX_SOCKET_PATH:
            raise ValueError(f"it is too long: a socket's path may have {MAX_SOCKET_PATH} bytes")
        return directory


class _Scanner:
    """One family. Each has its own task and scans in a thread, so a slow or broken one holds no other up."""

    def __init__(self, host: Host, family: Family[Any], options: Options, settings: Settings) -> None:
        self.scanned = asyncio.Event()
        self.endpoints: dict[str, Endpoint] = {}
        self._look_again = asyncio.Event()
        self._turn_ended = asyncio.Event()
        self._host = host
        self._family = family
        self._options = options
        self._settings = settings
        self._override = family.override  # until it has been looked up
        self._found = Inventory()
        self._problems = ProblemLog(log)
        self._notes = ProblemLog(log, logging.INFO)

    @property
    def needs_each_poll(self) -> bool:
        return self._family.changes_silently and bool(self._found.resources or self._found.problems)

    async def run(self, group: asyncio.TaskGroup, after_scan: Callable[[], object]) -> None:
        name = self._family.name
        while True:
            self._look_again.clear()
            try:
                found = await self._scan()
            except Exception as error:  # it tells nothing about the devices, so the last list stands
                SCAN_FAILURES.labels(name).inc()
                self._problems.report(
                    [f"{name}: the scan failed, so its devices stay as they were: {explained(error)}"]
                )
            else:
                PROBLEMS.labels(name).set(len(found.problems))
                self._problems.report(f"{name}: {problem}" for problem in found.problems)
                self._notes.report([] if found.resources else [f"{name}: no devices; watching for them"])
                self._offer(found, group)
            self.scanned.set()
            after_scan()
            self._turn_ended.set()
            await self._look_again.wait()

    async def take_turn(self) -> None:
        """Scan again. Threads that scan at once spend twice the time, in handing each other the GIL."""
        self._turn_ended.clear()
        self._look_again.set()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(TURN_SECONDS):
                await self._turn_ended.wait()

    async def _scan(self) -> Inventory:
        found = await asyncio.to_thread(self._prepare_and_scan)
        if self._override and (found.resources or found.problems):  # most nodes never load the API client
            override, self._override = self._override, None
            self._options = await overridden(
                self._options, override, self._settings, self._settings.plugin_dir
            )
            found = await asyncio.to_thread(self._prepare_and_scan)
        self._found = found.after(self._found)
        return self._found

    def _prepare_and_scan(self) -> Inventory:
        prepare = None if self._host.recorded else self._family.prepare
        failures = prepare(self._host, self._options) if prepare else []
        found = self._family.scan(self._host, self._options)
        found.problems += failures
        return found

    def _offer(self, found: Inventory, group: asyncio.TaskGroup) -> None:
        for name in found.resources.keys() - self.endpoints.keys():
            resource = Resource(name, self._family, self._options, self._settings.cdi_dir)
            self.endpoints[name] = Endpoint(resource, self._settings.plugin_dir)
            group.create_task(self.endpoints[name].run())
        # A resource that is gone gets an empty list. Were its stream just closed, the kubelet would go on
        # counting its devices for five minutes.
        for name, endpoint in self.endpoints.items():
            returned = name in found.resources and not endpoint.resource.devices
            endpoint.resource.update(found.resources.get(name, ()))
            if returned:
                endpoint.look_again.set()


async def run(settings: Settings, readiness: Readiness) -> None:
    host = settings.open_host()
    families = settings.families()
    scanners = [_Scanner(host, family, options, settings) for family, options in families]
    directories = {directory for family, _ in families for directory in family.directories}
    subsystems = () if host.recorded else {name for family, _ in families for name in family.subsystems}
    with (
        Changes(lambda: host.watched_directories(directories), subsystems) as hardware,
        Changes(lambda: [settings.plugin_dir]) as sockets,
    ):
        async with asyncio.TaskGroup() as group:
            for scanner in scanners:
                # A recorded folder is watched wherever a scan has looked, which is known only afterwards.
                group.create_task(scanner.run(group, hardware.refresh if host.recorded else lambda: None))
            group.create_task(_prompt_scans(hardware, host, scanners))
            group.create_task(_prompt_endpoints(sockets, scanners))
            for scanner in scanners:
                await scanner.scanned.wait()
            readiness.ready()  # with or without a kubelet, which may start after us


async def _prompt_scans(changes: Changes, host: Host, scanners: Sequence[_Scanner]) -> None:
    forget_at = time.monotonic() + POLL_SECONDS
    for number in itertools.count(1):
        # Every file of a recorded folder is watched, so it needs no more than a look now and then.
        changed = await changes.wait(FACTS_SECONDS if host.recorded else POLL_SECONDS)
        if afresh := changed or time.monotonic() >= forget_at:
            forget(host)
            # An event may come before sysfs is complete, so the next poll starts afresh too.
            forget_at = time.monotonic() + (0 if changed else FACTS_SECONDS)
        everyone = afresh or host.recorded or number % FULL_POLL_EVERY == 0
        for scanner in scanners:
            if everyone or scanner.needs_each_poll:
                await scanner.take_turn()


async def _prompt_endpoints(changes: Changes, scanners: Sequence[_Scanner]) -> None:
    while True:
        await changes.wait(SOCKETS_SECONDS)
        for endpoint in (each for scanner in scanners for each in scanner.endpoints.values()):
            endpoint.look_again.set()
