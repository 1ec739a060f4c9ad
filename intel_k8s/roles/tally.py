"""Metrics as plain numbers, which `health` exports.

They are for where prometheus_client costs too much: its import in the device plugin, which usually serves no
metrics, and its lock at every review in the webhook.
"""

from collections import defaultdict
from dataclasses import dataclass, field

TALLIES: list["Tally"] = []


@dataclass
class Tally:
    """A counter if its name ends in `_total`, and otherwise a gauge."""

    name: str
    description: str
    labels: tuple[str, ...]
    values: dict[tuple[str, ...], float] = field(default_factory=lambda: defaultdict(float))

    def __post_init__(self) -> None:
        TALLIES.append(self)

    def set(self, value: float, *labels: str) -> None:
        self.values[labels] = value

    def count(self, *labels: str) -> None:
        self.values[labels] += 1
