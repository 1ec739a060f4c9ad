"""Knowing when an object has to be read again: from a watch where we may have one, else by the clock."""

import asyncio
import logging
from collections.abc import Callable

import msgspec

from intel_k8s.formats.kinds import Kind
from intel_k8s.kube.client import Cluster, patiently
from intel_k8s.kube.errors import ApiError, Forbidden
from intel_k8s.kube.watch import Mirror, whole_object
from intel_k8s.logs import Standing

log = logging.getLogger(__name__)

ASK_AGAIN_SECONDS = 600  # rights may be granted later


class Followed:
    """One field of one object's metadata."""

    def __init__(
        self, cluster: Cluster, kind: Kind, name: str, field: str, on_change: Callable[[], None]
    ) -> None:
        def decode(raw: msgspec.Raw) -> str:
            return str(whole_object(raw)["metadata"][field])

        self.known: str | None = None  # as we last read or wrote it; None for no object
        self._on_change = on_change
        self._mirror = Mirror(
            cluster,
            kind,
            decode,
            lambda *_: on_change(),
            namespace=cluster.namespace,
            fields=f"metadata.name={name}",
            metadata_only=True,
        )

    def outdated(self, periodic: bool) -> bool:
        mirror = self._mirror
        if mirror.synced.is_set() and not mirror.refused:
            return next(iter(mirror.items.values()), None) != self.known
        return periodic

    async def run(self) -> None:
        # A mirror that is refused asks again every few seconds, which is too often for a pod on every node.
        refusal = Standing(log, logging.INFO)
        while not await self._may_list():
            refusal.report(
                [f"may not list or watch {self._mirror.kind.plural}, so asking at each pass instead"]
            )
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._mirror.run())
            await self._mirror.synced.wait()
            self._on_change()  # a deletion before the first list is no change to the mirror

    async def _may_list(self) -> bool:
        mirror = self._mirror
        try:
            await patiently(lambda: mirror.cluster.list(mirror.kind, mirror.namespace, fields=mirror.fields))
        except ApiError as error:
            return not isinstance(error, Forbidden)
        return True
