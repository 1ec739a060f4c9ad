"""Fuzzes the targets one after another, each for a bounded time, and says what was found."""

import argparse
import re
import subprocess
import sys

from tests import REPOSITORY
from tests.fuzz.targets import TARGETS

FOLDER = REPOSITORY / "build/fuzz"
# An input that takes longer or more is a finding. Instrumented code is many times slower than the product's.
LIMITS = ("-timeout=30", "-rss_limit_mb=1024", "-max_len=16384")


def fuzz(name, seconds):
    """Whether nothing was found. The corpus stays, so that the next run goes on from this one."""
    corpus, log = FOLDER / name, FOLDER / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(TARGETS[name].seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    flags = [*LIMITS, f"-max_total_time={seconds}", f"-artifact_prefix={corpus}-", "-print_final_stats=1"]
    with log.open("w") as file:
        argv = ["nice", sys.executable, "-m", "tests.fuzz.engine", name, corpus, *flags]
        clean = subprocess.run(argv, stdout=file, stderr=file, cwd=REPOSITORY).returncode == 0
    runs = re.search(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    verdict = "nothing found" if clean else f"FAILED, see {log.relative_to(REPOSITORY)}"
    print(f"{name:<14}{int(runs[1]) if runs else 0:>12,} inputs   {verdict}", flush=True)
    return clean


def main():
    parser = argparse.ArgumentParser(prog="make fuzz ARGS=")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=60, help="for each target (default: 60)")
    options = parser.parse_args()
    if unknown := set(options.names) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}; choose from {', '.join(TARGETS)}")
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    outcomes = [fuzz(name, options.seconds) for name in options.names or TARGETS]
    return 0 if all(outcomes) else 1


sys.exit(main())
