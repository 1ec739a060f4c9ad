"""Small pieces of the sentences that we print."""

from collections.abc import Mapping, Sequence
from typing import Any


def listed(names: Sequence[str], most: int = 4) -> str:
    """A server has dozens of like devices and a cluster thousands of nodes, which mostly share one fault."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def why_invalid(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as a clause that can follow a colon."""
    return str(error["msg"]).removeprefix("Value error, ").replace("Input should", "it should")
