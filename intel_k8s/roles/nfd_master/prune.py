"""Taking everything of ours off every Node."""

import asyncio
import logging

from intel_k8s.base.errors import SetupError
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError
from intel_k8s.nfd.ownership import Ownership
from intel_k8s.roles.nfd_master.nodes import Nodes

log = logging.getLogger(__name__)


async def prune(client: Client, instance: str = "", parallelism: int = 10) -> None:
    """A node that cannot be pruned does not stop the others. Raises SetupError."""
    nodes = Nodes(client)
    await nodes.informer.list_once()
    waiting = nodes.names()
    pruned: list[str] = []
    failures: dict[str, ApiError] = {}

    async def work() -> None:
        while waiting:
            copy = nodes.get(name := waiting.pop())
            try:
                if copy and await nodes.converge(copy, Ownership(instance).next_pruning_patch):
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
