"""A deadline for calls that the kernel may never answer, such as a read of sysfs while a driver is stuck.

Nothing can interrupt such a call. So another thread makes it, and the caller stops waiting for that thread.
"""

import threading
import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from intel_k8s.base.errors import SetupError

T = TypeVar("T")

DEADLINE_SECONDS = 3.0
_CHECK_SECONDS = 0.1

_lock = threading.Lock()
_overdue: list[str] = []  # the files of the calls that have passed their deadline and not returned


class BlockedError(SetupError):
    """The kernel has not answered in time. It is no OSError, so the file is not taken for a missing one."""

    transient = True

    def __init__(self, path: str) -> None:
        super().__init__(
            f"{path} does not answer",
            fix="its driver is busy or stuck; see dmesg, and look for processes in state D with `ps axl`",
        )


class _Abandoned(BaseException):
    """Ends a thread whose call returned too late, before it can act on what it knows."""


class _Call(NamedTuple):
    path: str
    deadline: float


class _Attempt(threading.Thread, Generic[T]):
    """A thread that runs some work once. It is a daemon, so a stuck one does not keep Python running."""

    def __init__(self, work: Callable[[], T], given_up: set[str]) -> None:
        super().__init__(name="host-io", daemon=True)
        self.result: T
        self.error: BaseException | None = None
        self._work = work
        self._given_up = given_up
        self._call: _Call | None = None
        self._abandoned = False

    def run(self) -> None:
        try:
            self.result = self._work()
        except BaseException as error:
            self.error = error

    def make_call(self, path: str, call: Callable[[], T], seconds: float) -> T:
        if path in _overdue or path in self._given_up:
            raise BlockedError(path)
        self._call = _Call(path, time.monotonic() + seconds)
        try:
            return call()
        finally:
            with _lock:
                self._call = None
                if self._abandoned:
                    _overdue.remove(path)
                    raise _Abandoned

    def finish(self) -> bool:
        """Run the work to its end, or return False as soon as one of its calls is overdue."""
        self.start()
        while True:
            self.join(_CHECK_SECONDS)
            if not self.is_alive():
                return True
            with _lock:
                if self._call and time.monotonic() > self._call.deadline:
                    self._abandoned = True
                    self._given_up.add(self._call.path)
                    _overdue.append(self._call.path)
                    return False


def with_deadline(path: str, call: Callable[[], T], seconds: float | None = None) -> T:
    """Make one call that uses the file `path`. Raises what it raises, or BlockedError.

    An overdue call goes on, and may still take effect. Until it ends, others for its path fail at once.
    """
    if isinstance(thread := threading.current_thread(), _Attempt):
        attempt: _Attempt[T] = thread
        return attempt.make_call(path, call, seconds or DEADLINE_SECONDS)
    return in_one_thread(lambda: with_deadline(path, call, seconds))


def in_one_thread(work: Callable[[], T]) -> T:
    """Do work that reads many files, without the cost of a thread for each read.

    If a read is overdue, the work starts again, and this time that read raises BlockedError. So the work must
    be safe to repeat, and must hold no lock while it reads.
    """
    given_up: set[str] = set()
    while not (attempt := _Attempt(work, given_up)).finish():
        pass
    if attempt.error:
        raise attempt.error
    return attempt.result
