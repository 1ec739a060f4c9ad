"""The one watch that a node's process has of its own Node."""

import asyncio
import importlib
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from intel_k8s.kube.credentials import have_credentials
from intel_k8s.node.settings import OfferSettings

if TYPE_CHECKING:
    from intel_k8s.kube.nodes import Node

log = logging.getLogger(__name__)

ASK_AGAIN_SECONDS = 120  # when refused; there is a process on every node


class OwnNode:
    """Loads the API client and starts to watch only when somebody calls `listen`."""

    def __init__(self, settings: OfferSettings, tasks: asyncio.TaskGroup) -> None:
        self.node: Node | None = None  # as last seen, so it outlasts an outage and a deletion
        self.no_access = False  # we have no credentials, or may not read it
        self.answered = asyncio.Event()  # the API server has said something, or `no_access` holds
        self._settings = settings
        self._tasks = tasks
        self._listeners: list[Callable[[], object]] = []

    def listen(self, listener: Callable[[], object]) -> None:
        """Call `listener` at each change of the Node from now on."""
        if not self._listeners:
            self._tasks.create_task(self._watch())
        self._listeners.append(listener)

    async def _watch(self) -> None:
        if not have_credentials(self._settings):
            log.info("not reading this node's Node: no credentials for the API")
            self.no_access = True
            self.answered.set()
            return
        name = self._settings.node_to_publish()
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
                lambda key, old, new: self._changed(new),
                fields=f"metadata.name={name}",
                ask_again_seconds=ASK_AGAIN_SECONDS,
            )
            group.create_task(informer.run())
            await informer.answered.wait()
            self.no_access = informer.refused is not None
            if not (self.node or self.no_access):
                log.warning("the cluster has no node named %r; is --node-name or NODE_NAME right?", name)
            self.answered.set()

    def _changed(self, node: "Node | None") -> None:
        if node:
            self.node, self.no_access = node, False
            for listener in self._listeners:
                listener()
