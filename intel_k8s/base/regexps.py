"""Regexps in Go's dialect, which run in linear time."""

from functools import lru_cache
from typing import Any

import re2

MAX_LENGTH = 16 * 1024

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.max_mem = 2 * 1024 * 1024


@lru_cache(maxsize=128)
def compile_regexp(pattern: str) -> Any:
    """An object like `re.Pattern`. Raises ValueError."""
    if len(pattern) > MAX_LENGTH:
        raise ValueError(f"the regexp is longer than {MAX_LENGTH} characters")
    try:
        return re2.compile(pattern, _OPTIONS)
    except re2.error as exc:
        reason = exc.args[0].decode(errors="replace") if isinstance(exc.args[0], bytes) else exc.args[0]
        raise ValueError(f"bad regexp {pattern[:80]!r}: {reason[:120]}") from None
