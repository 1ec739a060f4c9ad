"""Go's durations, such as `1m30s`."""

import re

MAX_SECONDS = 2**63 / 1e9  # Go counts nanoseconds in 64 bits

_UNITS = {"ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = rf"(?<![0-9])([0-9]+(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_UNITS)})"
_DURATION = re.compile(rf"[+-]?(?:0|(?:{_PART})+)")


def parse_duration(text: str) -> float:
    """Turn one of Go's durations into seconds. Raises ValueError."""
    if not _DURATION.fullmatch(text):
        raise ValueError(f"{text!r} is not a duration with a unit, such as 500ms, 60s or 1h30m")
    seconds = sum((float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text)), 0.0)
    if seconds > MAX_SECONDS:
        raise ValueError(f"the duration {text!r} is too long")
    return -seconds if text.startswith("-") else seconds


def format_duration(seconds: float) -> str:
    if seconds and seconds % 3600 == 0:
        return f"{seconds // 3600:.0f}h"
    return f"{seconds:f}".rstrip("0").rstrip(".") + "s"
