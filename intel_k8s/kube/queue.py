"""Names to reconcile. A handler gets a name and no event, so a lost or doubled event does no harm."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterator
from typing import Generic, TypeVar

from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.base.prose import explained
from intel_k8s.base.retry import delays
from intel_k8s.kube.errors import Conflict, Unavailable

log = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)


class WorkQueue(Generic[K]):
    """Hands names to a reconciler, each once at a time, and retries those that fail with back-off by name."""

    def __init__(self, what: str, handle: Callable[[K], Awaitable[None]]) -> None:
        self._what = what
        self._handle = handle
        self._line: asyncio.Queue[K] = asyncio.Queue()
        self._wanted: set[K] = set()
        self._active: set[K] = set()
        self._backoffs: dict[K, Iterator[float]] = {}
        self._timers: dict[K, asyncio.TimerHandle] = {}
        self._problems = ProblemLog(log)

    def __len__(self) -> int:
        return len(self._wanted | self._active | self._backoffs.keys())

    def add(self, name: K) -> None:
        if name not in self._wanted:
            self._wanted.add(name)
            if name not in self._active:
                self._line.put_nowait(name)

    def add_after(self, name: K, seconds: float) -> None:
        """Ask for a later pass. An earlier pass, or another call, cancels it."""
        self._cancel_timer(name)
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, self.add, name)

    def _cancel_timer(self, name: K) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()

    async def run(self, workers: int = 1) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(workers):
                    group.create_task(self._work())
        finally:
            for timer in self._timers.values():
                timer.cancel()

    async def _work(self) -> None:
        while True:
            name = await self._line.get()
            self._wanted.remove(name)
            self._active.add(name)
            try:
                await self._attempt(name)
            finally:
                self._active.remove(name)
                if name in self._wanted:
                    self._line.put_nowait(name)
            await asyncio.sleep(0)  # thousands of names with nothing to write must not starve the probes

    async def _attempt(self, name: K) -> None:
        self._cancel_timer(name)
        pauses = self._backoffs.pop(name, None)
        try:
            await self._handle(name)
        except Conflict:
            log.debug("%s %s changed under us; trying again", self._what, name)
        except Unavailable as error:  # one line for an outage, and not one for each name
            self._problems.report([f"cannot update any {self._what}, retrying: {error.message or error}"])
        except SetupError as error:
            self._problems.report([f"cannot update {self._what} {name}: {error.cause}; {error.fix}"], name)
        except Exception as error:  # our own bug; the other names still get their turn
            if self._problems.report([f"cannot update {self._what} {name}: {explained(error)}"], name):
                log.exception("this is a bug in intel-k8s")
        else:
            self._problems.report([])
            self._problems.report([], name)
            return
        self._backoffs[name] = pauses or delays(0.05, 15)
        self.add_after(name, next(self._backoffs[name]))
