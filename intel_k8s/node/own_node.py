"""The one watch that a node's process has of its own Node."""

import asyncio
import importlib
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from intel_k8s.base.errors import SetupError
from intel_k8s.kube.credentials import have_credentials
from intel_k8s.node.settings import OfferSettings

if TYPE_CHECKING:
    from intel_k8s.kube.client import Client
    from intel_k8s.kube.nodes import Node

log = logging.getLogger(__name__)

ASK_AGAIN_SECONDS = 120  # when refused; there is a process on every node


class OwnNode:
    """Loads the API client and starts to watch only when somebody needs the Node."""

    def __init__(self, settings: OfferSettings, tasks: asyncio.TaskGroup) -> None:
        self.node: Node | None = None  # as last seen, so it outlasts an outage and a deletion
        self.no_access = False  # we have no credentials, or may not read it
        self.answered = asyncio.Event()  # the API server has said something, or `no_access` holds
        self.client: asyncio.Future[Client] = asyncio.Future()  # done once the Node has been seen
        self._task: asyncio.Task[None] | None = None
        self._settings = settings
        self._tasks = tasks
        self._listeners: list[Callable[[], object]] = []

    def listen(self, listener: Callable[[], object]) -> None:
        """Call `listener` at each change of the Node from now on."""
        self._listeners.append(listener)
        self.start()

    def start(self) -> None:
        self._task = self._task or self._tasks.create_task(self._watch_if_possible())

    async def _watch_if_possible(self) -> None:
        """Devices are offered with or without the API, so a bad kubeconfig is no reason to stop."""
        try:
            if have_credentials(self._settings):
                await self._watch(self._settings.node_to_publish())
            log.info("not reading this node's Node: no credentials for the API")
        except SetupError as error:
            log.warning("not reading this node's Node: %s; %s", error.cause, error.fix)
        self.no_access = True
        self.answered.set()

    async def _watch(self, name: str) -> None:
        # The client is a quarter of the plugin's size and slow to load, and devices may be being served.
        await asyncio.to_thread(importlib.import_module, "intel_k8s.kube.watch")
        from intel_k8s.kube.client import connect
        from intel_k8s.kube.kinds import NODE
        from intel_k8s.kube.nodes import decode_node
        from intel_k8s.kube.watch import Informer

        async with connect(self._settings) as client, asyncio.TaskGroup() as group:
            informer = Informer(
                client,
                NODE,
                decode_node,
                lambda key, old, new: self._changed(client, new),
                fields=f"metadata.name={name}",
                ask_again_seconds=ASK_AGAIN_SECONDS,
            )
            group.create_task(informer.run())
            await informer.answered.wait()
            self.no_access = informer.refused is not None
            if not (self.node or self.no_access):
                log.warning("the cluster has no node named %r; is --node-name or NODE_NAME right?", name)
            self.answered.set()

    def _changed(self, client: "Client", node: "Node | None") -> None:
        if node:
            self.node, self.no_access = node, False
            if not self.client.done():
                self.client.set_result(client)
            for listener in self._listeners:
                listener()
