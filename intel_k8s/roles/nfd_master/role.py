"""The master's life: its config file, the lease, the Labeler, and a controller for each term as leader."""

import asyncio
import contextlib
import logging
import os

from intel_k8s.base import logs
from intel_k8s.base.errors import SetupError
from intel_k8s.base.readiness import Readiness
from intel_k8s.host.events import Changes
from intel_k8s.kube.client import Client, connect
from intel_k8s.kube.leader import Timing, lead
from intel_k8s.nfd.api import MASTER_LEASE
from intel_k8s.nfd.master import metrics
from intel_k8s.nfd.master.config import Config
from intel_k8s.nfd.master.controller import Controller
from intel_k8s.nfd.master.updater import prune
from intel_k8s.roles.nfd_master.settings import Settings

__all__ = ["Settings", "run"]

log = logging.getLogger(__name__)

CONFIG_POLL_SECONDS = 60  # behind the file events
CONFIG_SETTLE_SECONDS = 0.2  # a file that is written in place is empty for a moment, which would be valid


async def run(settings: Settings, readiness: Readiness) -> None:
    master = _Master(settings, readiness)
    async with connect(settings.kubeconfig, settings.namespace) as client:
        if not settings.prune:
            await master.serve(client)
        elif master.config.no_publish:
            log.info("nothing is pruned, because noPublish is set")
        else:
            await prune(client, settings.instance, master.config.nfd_api_parallelism)


class _Master:
    def __init__(self, settings: Settings, readiness: Readiness) -> None:
        self._settings = settings
        self._readiness = readiness
        self._problems = logs.ProblemLog(log)
        self._controller: Controller | None = None
        self.config = self._read_config()
        if verbosity := settings.verbosity(self.config):
            logs.set_verbosity(verbosity)

    async def serve(self, client: Client) -> None:
        async with contextlib.AsyncExitStack() as stack:
            changes = stack.enter_context(Changes(self._config_directories))
            if self._settings.labeler_port:
                from intel_k8s.roles.nfd_master.labeler import serve_labeler  # gRPC is large

                await stack.enter_async_context(serve_labeler(self._settings, lambda: self._controller))
                log.info("serving the gRPC Labeler on port %d", self._settings.labeler_port)
            while True:
                async with asyncio.TaskGroup() as group:
                    working = group.create_task(self._work(client))
                    await self._follow_config(changes)
                    working.cancel()

    async def _work(self, client: Client) -> None:
        async def control() -> None:
            self._controller = Controller(client, self._settings.controller_options(), self.config)
            try:
                await self._controller.run(self._readiness.ready)
            finally:
                self._controller = None

        if self._settings.enable_leader_election:
            # A stand-by is ready, and becoming leader must not take the pod's other roles out of service.
            self._readiness.ready()
            await lead(client, MASTER_LEASE, control, Timing(**self.config.leader_election.model_dump()))
        else:
            self._readiness.waiting("a complete list of nodes, features and rules")
            await control()

    async def _follow_config(self, changes: Changes) -> None:
        """Returns when a change needs a fresh start."""
        while True:
            await changes.wait(CONFIG_POLL_SECONDS)
            await asyncio.sleep(CONFIG_SETTLE_SECONDS)
            if os.path.exists(path := self._settings.config) and not os.path.isfile(path):
                continue  # a pipe can be read only once
            try:
                new = self._read_config()
            except SetupError as error:
                self._problems.report([f"keeping the last good config: {error.cause}; {error.fix}"])
                metrics.CONFIG_STALE.set(1)
                continue
            metrics.CONFIG_STALE.set(0)
            old, self.config = self.config, new
            if new == old:
                continue
            log.info("reloaded %s", self._settings.config)
            if new.klog != old.klog:
                logs.set_verbosity(self._settings.verbosity(new))
            if new.needs_restart_from(old):
                return
            if self._controller:
                self._controller.reconfigure(new)

    def _read_config(self) -> Config:
        config, warnings = self._settings.read_config()
        self._problems.report(warnings)
        return config

    def _config_directories(self) -> set[str]:
        path = self._settings.config
        return (
            {os.path.dirname(os.path.abspath(path)), os.path.dirname(os.path.realpath(path))}
            if path
            else set()
        )
