"""How long the commands that people type take, from start to exit. Times are medians."""

import statistics
import sys
import time

from tests.benchmarks.harness import Result
from tests.support import PROGRAM, run

ROUNDS = 21
# As pip installs them, without the image's -OO.
COMMANDS = {
    "python -c pass": ((sys.executable, "-c", "pass"), None),
    "intel-k8s --help": ((PROGRAM, "--help"), 150),
    "intel-k8s scan, of this machine": ((PROGRAM, "scan"), 400),
    "intel-k8s scan --sample everything": ((PROGRAM, "scan", "--sample=everything"), None),
}


def measure():
    # In turns, so that a busy moment costs each command the same.
    rounds = [[milliseconds(*argv) for argv, _ in COMMANDS.values()] for _ in range(ROUNDS)]
    for (work, (_, target)), times in zip(COMMANDS.items(), zip(*rounds, strict=True), strict=True):
        yield Result(work, statistics.median(times), "ms", target)


def milliseconds(program, *words):
    began = time.perf_counter()
    run(*words, program=program).check_returncode()
    return (time.perf_counter() - began) * 1000
