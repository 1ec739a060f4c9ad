"""Trying again: the back-off that everything uses, and the loop for a single attempt.

Work that is due again and again goes through `kube.queue.WorkQueue`, which backs off by name.
"""

import asyncio
import logging
import math
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog

log = logging.getLogger(__name__)

T = TypeVar("T")


def delays(first: float, longest: float) -> Iterator[float]:
    """Yield pauses that double, with jitter so that a thousand nodes do not come back at the same moment."""
    delay = first
    while True:
        yield delay * random.uniform(0.5, 1)
        delay = min(delay * 2, longest)


async def retry(attempt: Callable[[], Awaitable[T]], *, patience: float = math.inf) -> T:
    """Repeat an attempt while its error is transient. After `patience` seconds, raise that error too."""
    deadline, pauses, problems = time.monotonic() + patience, delays(0.2, 5), ProblemLog(log)
    while True:
        try:
            return await attempt()
        except SetupError as error:
            if not error.transient or time.monotonic() > deadline:
                raise
            problems.report([f"{error.cause}; retrying"])
        await asyncio.sleep(next(pauses))
