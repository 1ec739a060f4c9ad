"""Knowing when an object has to be read again: from a watch where we may have one, else by the clock."""

import asyncio
import logging
from collections.abc import Callable

import msgspec

from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.client import Client, retry
from intel_k8s.kube.errors import ApiError, Forbidden
from intel_k8s.kube.kinds import Kind
from intel_k8s.kube.watch import Informer, whole_object

log = logging.getLogger(__name__)

ASK_AGAIN_SECONDS = 600  # rights may be granted later


class Followed:
    """One field of one object's metadata."""

    def __init__(
        self, client: Client, kind: Kind, name: str, field: str, on_change: Callable[[], None]
    ) -> None:
        def decode(raw: msgspec.Raw) -> str:
            return str(whole_object(raw)["metadata"][field])

        self.known: str | None = None  # as we last read or wrote it; None for no object
        self._on_change = on_change
        self._informer = Informer(
            client,
            kind,
            decode,
            lambda *_: on_change(),
            namespace=client.namespace,
            fields=f"metadata.name={name}",
            metadata_only=True,
        )

    def outdated(self, periodic: bool) -> bool:
        informer = self._informer
        if informer.synced.is_set() and not informer.refused:
            return next(iter(informer.items.values()), None) != self.known
        return periodic

    async def run(self) -> None:
        # A mirror that is refused asks again every few seconds, which is too often for a pod on every node.
        refusal = ProblemLog(log, logging.INFO)
        while not await self._may_list():
            refusal.report(
                [f"may not list or watch {self._informer.kind.plural}, so asking at each pass instead"]
            )
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._informer.run())
            await self._informer.synced.wait()
            self._on_change()  # a deletion before the first list is no change to the mirror

    async def _may_list(self) -> bool:
        informer = self._informer
        try:
            await retry(
                lambda: informer.client.list(informer.kind, informer.namespace, fields=informer.fields)
            )
        except ApiError as error:
            return not isinstance(error, Forbidden)
        return True
