"""What the benchmarks share: a result, and ways to start and weigh the program as the image runs it."""

import re
import time
from pathlib import Path
from typing import NamedTuple

from tests.support import Process

# The image runs `python -OO` on bytecode that was compiled when it was built.
AS_IN_THE_IMAGE = {"PYTHONOPTIMIZE": "2"}


class Result(NamedTuple):
    work: str
    value: float
    unit: str
    target: float | None = None  # at most this; None for a baseline or a figure that has none

    @property
    def met(self):
        return self.target is None or self.value <= self.target


def start(*words, env=None, **options):
    return Process(*words, env=AS_IN_THE_IMAGE | (env or {}), **options)


def resident_mib(pid, peak=False):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+) kB", status)[1]) / 1024


def cpu_seconds(pid):
    """User and system time of all threads, from a clock that is finer than the ticks in /proc."""
    return time.clock_gettime(~pid << 3 | 2)  # the kernel's encoding, as in clock_getcpuclockid(3)
