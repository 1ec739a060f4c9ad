"""Logging to stderr, and a way to say a lasting problem once."""

import json
import logging
import sys
import time
from collections.abc import Iterable

from intel_k8s.base.rate_limit import RateLimiter


def printable(text: str) -> str:
    """Spell out control characters, so that others' text cannot forge a line or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        moment = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(record.created)) + f".{record.msecs:03.0f}Z"
        level = record.levelname.lower()
        source = record.name.removeprefix("intel_k8s.").removeprefix("roles.")
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            entry = {"time": moment, "level": level, "logger": source, "message": record.getMessage()}
            return json.dumps(entry | ({"traceback": trace} if trace else {}))
        return f"{moment} {level:<7} {source}: {printable(record.getMessage())}\n{trace}".rstrip()


def configure(log_format: str, verbosity: int) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(as_json=log_format == "json"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    set_verbosity(verbosity)


def set_verbosity(verbosity: int) -> None:
    """Set how much we log, on klog's scale: from 2 on, say what each pass does."""
    logging.getLogger("intel_k8s").setLevel(logging.DEBUG if verbosity >= 2 else logging.INFO)


class ProblemLog:
    """Logs each problem when it appears, and again only after it has gone away.

    The same line at every pass buries the one that matters, and so does one that comes and goes. A subject
    gets 20 reports at once and then one a minute; all together get 1,000 lines and then one a second.
    """

    def __init__(self, log: logging.Logger, level: int = logging.WARNING) -> None:
        self._log = log
        self._level = level
        self._logged: dict[object, frozenset[str]] = {}
        self._reports, self._lines, self._notices = (
            RateLimiter(20, 60),
            RateLimiter(1000, 1),
            RateLimiter(1, 600),
        )

    def report(self, problems: Iterable[str], about: object = None) -> list[str]:
        """State all of a subject's problems as of now, and return those that this call logged.

        One that is over the limit is logged by a later call, if it lasts.
        """
        now = dict.fromkeys(problems)
        known = self._logged.pop(about, frozenset()).intersection(now)
        new = [problem for problem in now if problem not in known]
        logged = (
            [problem for problem in new if self._lines.allow()] if new and self._reports.allow(about) else []
        )
        if known or logged:
            self._logged[about] = known.union(logged)
        for problem in logged:
            self._log.log(self._level, "%s", problem)
        if logged != new and self._notices.allow():
            self._log.log(self._level, "problems are changing too fast to log each one, so some are left out")
        return logged
