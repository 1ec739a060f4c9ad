"""`make soak`: the faults for longer, and whether memory and file descriptors level off."""

import argparse
import random
import sys
import time
import unittest

from tests.faults.faults import survive
from tests.faults.kubelets import survive_kubelets
from tests.faults.run import Run

MOST_MIB = 3  # by which the last round may exceed the highest of the first half
MOST_DESCRIPTORS = 6  # likewise; a plugin's count wanders by up to 24 between rounds
FEWEST_ROUNDS = 4  # one with kills, two in which the heap and the caches fill, and one to compare


def growth(footprints):
    """Lines of a table, and the roles that grew.

    A heap keeps its free pages, so the first half of the rounds sets the level that the last is held to.
    Connections come and go, so a round counts with its fewest descriptors, and with its most memory.
    """
    lines, grown = [], []
    for role in footprints[0]:
        memory = [max(mib for mib, _ in each[role]) for each in footprints]
        descriptors = [min(count for _, count in each[role]) for each in footprints]
        if rise(memory) > MOST_MIB or rise(descriptors) > MOST_DESCRIPTORS:
            grown.append(role)
        lines.append(
            f"{role:14} MiB {' '.join(f'{mib:5.1f}' for mib in memory)}   "
            f"descriptors {' '.join(f'{count:2}' for count in descriptors)}   "
            f"{'GREW' if role in grown else 'level'}"
        )
    return lines, grown


def rise(rounds):
    return rounds[-1] - max(rounds[: (len(rounds) + 1) // 2])


def main():
    parser = argparse.ArgumentParser(prog="make soak ARGS=", description=__doc__)
    parser.add_argument("--minutes", type=float, default=40, help="roughly; four rounds are always run")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one")
    options = parser.parse_args()
    deadline = time.monotonic() + 60 * options.minutes

    ends = []

    def more_rounds(done):
        print(f"round {done} has converged", flush=True)
        ends.append(time.monotonic())
        return done < FEWEST_ROUNDS or ends[-1] + (ends[-1] - ends[-2]) < deadline

    parts = {
        "50 restarts of a real kubelet": lambda run: survive_kubelets(run, restarts=10, rounds=5),
        "every fault": lambda run: survive(run, more_rounds),
    }
    grown, completed = [], 0
    for title, part in parts.items():
        print(f"\n== {title}, with the seed {options.seed}", flush=True)
        try:
            with Run(options.seed) as run:
                part(run)
        except unittest.SkipTest as reason:
            print(f"left out: {reason}")
            continue
        lines, more = growth(run.footprints)
        print(run.summary(), "Round by round:", *lines, sep="\n", flush=True)
        grown, completed = grown + more, completed + 1
    if grown:
        return f"these grew by more than {MOST_MIB} MiB or {MOST_DESCRIPTORS} descriptors: {', '.join(grown)}"
    return None if completed else "nothing could be run"


if __name__ == "__main__":
    sys.exit(main())
