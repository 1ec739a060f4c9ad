"""The doctor's reads of a cluster. One that is forbidden becomes a finding, and the rest go on."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec

from intel_k8s.doctor.findings import Finding, Section, finding
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import Forbidden, NotFound
from intel_k8s.kube.kinds import Kind

T = TypeVar("T")


class Reader:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._gaps: dict[str, Finding] = {}

    async def attempt(self, check: str, read: Awaitable[T]) -> T | None:
        """Await a read, or give None if it is forbidden. `check` completes the words "could not check"."""
        try:
            return await read
        except Forbidden as error:
            gap = finding("not-checked", "rights", f"could not check {check}: {error.message}", error.fix)
            self._gaps.setdefault(check, gap)
            return None

    async def each(
        self, check: str, kind: Kind, decode: Callable[[msgspec.Raw], T], labels: str = "", fields: str = ""
    ) -> list[T] | None:
        """A list of which only what `decode` returns is kept. A kind that has no CRD has no objects."""

        async def read() -> list[T]:
            pages = self.client.pages(kind.path(), {"labelSelector": labels, "fieldSelector": fields})
            try:
                return [decode(item) async for page in pages for item in page.items or ()]
            except NotFound:
                return []

        return await self.attempt(check, read())

    def gaps(self) -> list[Section]:
        return [Section("rights", [*self._gaps.values()])] if self._gaps else []
