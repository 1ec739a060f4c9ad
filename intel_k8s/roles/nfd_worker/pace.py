"""Slowing down a reaction to something that keeps happening."""

import asyncio
import math
import time

_FIRST_PAUSE = 0.05


class Pace:
    """No pause after a quiet spell. While reactions follow one another, it doubles up to `longest`."""

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._pause = 0.0
        self._free_at = -math.inf

    def reacted(self) -> None:
        now = time.monotonic()
        quiet = now - self._free_at > self._longest
        self._pause = 0 if quiet else min(max(2 * self._pause, _FIRST_PAUSE), self._longest)
        self._free_at = now + self._pause

    async def wait(self) -> None:
        await asyncio.sleep(max(0, self._free_at - time.monotonic()))
