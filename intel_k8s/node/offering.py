"""Offers a node's devices to the kubelet, for as long as the process runs."""

import asyncio
import contextlib
from collections.abc import Sequence

from intel_k8s.base.readiness import Readiness
from intel_k8s.host.events import Changes
from intel_k8s.kubelet.family_plugin import FamilyPlugin
from intel_k8s.node.cordons import Cordons
from intel_k8s.node.health import HistoryMemo
from intel_k8s.node.holders import Holders
from intel_k8s.node.own_node import OwnNode
from intel_k8s.node.scanner import Scanner, keep_scanning
from intel_k8s.node.settings import OfferSettings
from intel_k8s.node.telemetry import serve_usage

HOLDERS_SECONDS = 2  # between questions to the kubelet, while pods hold IDs of earlier settings
SOCKETS_SECONDS = 30  # between looks at the kubelet's directory, in case an event was lost


async def offer_devices(settings: OfferSettings, readiness: Readiness) -> None:
    host = settings.open_host()
    with Changes(lambda: [settings.plugin_dir]) as sockets:
        async with asyncio.TaskGroup() as tasks:
            own_node = OwnNode(settings, tasks)
            cordons, history = Cordons(own_node, settings.plugin_dir), HistoryMemo(host, settings.plugin_dir)
            scanners = [
                Scanner(host, family, options, settings, cordons) for family, options in settings.families()
            ]
            for scanner in scanners:
                scanner.listeners.append(history.save)
            serve_usage(host, scanners, settings)
            tasks.create_task(_report(own_node, scanners, settings))
            plugins = [_attach_plugin(scanner, settings, tasks) for scanner in scanners]
            tasks.create_task(keep_scanning(host, scanners))
            tasks.create_task(_check_sockets(sockets, plugins))
            if settings.follow_pools:
                from intel_k8s.node.following import Follower

                await Follower(scanners, own_node, settings).start()
            for scanner in scanners:
                await scanner.scanned.wait()
            readiness.ready()  # with or without a kubelet, which may start after us


def _attach_plugin(scanner: Scanner, settings: OfferSettings, tasks: asyncio.TaskGroup) -> FamilyPlugin:
    plugin = FamilyPlugin(scanner.family, settings.plugin_dir, settings.cdi_dir, tasks)
    scanned = asyncio.Event()

    async def keep_current() -> None:
        holders = Holders(scanner.family, settings.podresources_socket)
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HOLDERS_SECONDS if holders.ask_again else None):
                    await scanned.wait()
            scanned.clear()
            options, devices = scanner.options, scanner.inventory.devices
            await holders.refresh(options, devices)
            if not scanner.enabled:
                plugin.withdraw()
            elif options == scanner.options:
                plugin.offer(options, devices, holders.held)

    scanner.listeners.append(scanned.set)
    tasks.create_task(keep_current())
    return plugin


async def _report(own_node: OwnNode, scanners: Sequence[Scanner], settings: OfferSettings) -> None:
    """Start reporting to the cluster once there is something to tell, and a way to tell it."""

    def start_if_needed() -> None:
        if any(scanner.inventory.devices or scanner.inventory.obstacles for scanner in scanners):
            own_node.start()

    for scanner in scanners:
        scanner.listeners.append(start_if_needed)
    client = await own_node.client
    from intel_k8s.node.reporter import Reporter

    await Reporter(client, own_node, scanners, settings.podresources_socket).run()


async def _check_sockets(changes: Changes, plugins: Sequence[FamilyPlugin]) -> None:
    while True:
        await changes.wait(SOCKETS_SECONDS)
        for plugin in plugins:
            plugin.check_sockets()
