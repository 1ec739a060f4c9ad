"""Delays between tries."""

import random
from collections.abc import Iterator


def delays(first: float, longest: float) -> Iterator[float]:
    """Doubling, with jitter so that a thousand nodes do not come back at the same moment."""
    delay = first
    while True:
        yield delay * random.uniform(0.5, 1)
        delay = min(delay * 2, longest)
