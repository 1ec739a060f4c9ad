"""How long the commands that people type take, from start to exit. Times are medians."""

import sys
import time

from tests.benchmarks.harness import Result, beside_release, medians, released
from tests.support import run

ROUNDS = 21


def measure():
    # In turns, so that a busy moment costs each command the same. As pip installs them, without -OO.
    python, helped, scanned, scanned_then = medians(
        (
            milliseconds("-c", "pass", program=sys.executable),
            milliseconds("--help"),
            milliseconds("scan"),
            milliseconds("scan", env=released()),
        )
        for _ in range(ROUNDS)
    )
    yield Result("python -c pass", python, "ms")
    yield Result("intel-k8s --help", helped, "ms", 150)
    yield from beside_release("intel-k8s scan, of this machine", scanned, scanned_then, "ms")


def milliseconds(*words, **options):
    began = time.perf_counter()
    run(*words, **options).check_returncode()
    return (time.perf_counter() - began) * 1000
