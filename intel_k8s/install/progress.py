"""What `install`, `status` and `uninstall` say as they work: a spinner on a terminal, else plain lines."""

import asyncio
import contextlib
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import TextIO

from intel_k8s.base.logs import printable
from intel_k8s.base.prose import listed
from intel_k8s.kube.errors import Unavailable

POLL_SECONDS = 0.5
_PLAIN_SECONDS = 3  # between lines, where each one stays in a log


class Progress:
    """Prints a command's lines, and does its waiting. All its waits share the one `timeout`."""

    def __init__(self, timeout: float, stream: TextIO | None = None) -> None:
        self._deadline = time.monotonic() + timeout
        self._stream = stream or sys.stdout

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def say(self, line: str = "") -> None:
        print(printable(line), file=self._stream, flush=True)

    async def wait(self, missing: Callable[[], Awaitable[list[str]]], steady: float = 0) -> bool:
        """Wait until nothing has been `missing` for `steady` seconds. False if time ran out."""
        complete_since = None
        with self._display() as show:
            while True:
                began = time.monotonic()
                try:
                    names = await missing()
                except Unavailable:
                    if time.monotonic() > self._deadline:
                        raise
                    names = ["the API server"]
                now = time.monotonic()
                complete_since = None if names else complete_since or now
                if names:
                    show(printable(f"waiting for {listed(names)}"))
                if now > self._deadline or (complete_since and now - complete_since >= steady):
                    return not names
                await asyncio.sleep(max(POLL_SECONDS, now - began))  # a large cluster is asked less often

    @contextlib.contextmanager
    def _display(self) -> Iterator[Callable[[str], None]]:
        if self._stream.isatty():
            from rich.console import Console
            from rich.text import Text

            with Console(file=self._stream).status("") as spinner:
                yield lambda line: spinner.update(Text(line))
            return
        last, last_at = "", float("-inf")

        def show(line: str) -> None:
            nonlocal last, last_at
            if line != last and time.monotonic() - last_at > _PLAIN_SECONDS:
                last, last_at = line, time.monotonic()
                self.say(line)

        yield show
