"""Running the programs in source.d, within limits of time and output."""

import contextlib
import os
import selectors
import signal
import subprocess
import time
from typing import NamedTuple

MAX_BYTES = 64 * 1024  # of a feature file, and of each of a hook's two streams
TIME_LIMIT_SECONDS = 10.0

_POLL_SECONDS = 0.02


def _environment() -> dict[str, str]:
    """Return a hook's variables. It may be this program, so of our settings it gets only the machine."""
    ours = ("INTEL_K8S_", "NOTIFY_SOCKET", "WATCHDOG_")
    return {
        name: value
        for name, value in os.environ.items()
        if name == "INTEL_K8S_HOST_PREFIX" or not name.startswith(ours)
    }


class Outcome(NamedTuple):
    output: bytes
    remarks: list[str]  # each reads on from "the hook NAME"


class Hooks:
    """Runs hooks, and keeps each one's outcome until `forget`, or until its file changes.

    Were hooks run at every event, one that writes a feature file would start itself again without end.
    """

    def __init__(self, time_limit: float = TIME_LIMIT_SECONDS) -> None:
        self._time_limit = time_limit
        self._outcomes: dict[tuple[str, int, int], Outcome] = {}
        self._stopped = False

    def forget(self) -> None:
        self._outcomes.clear()

    def stop(self) -> None:
        """From another thread: end the hook that is running, and start no more."""
        self._stopped = True

    def run(self, path: str) -> Outcome:
        try:
            status = os.stat(path)
            version = path, status.st_ino, status.st_ctime_ns
            if version not in self._outcomes:
                self._outcomes[version] = Outcome(b"", []) if self._stopped else self._execute(path)
            return self._outcomes[version]
        except OSError as error:
            advice = "it must be executable, and its interpreter must exist where the worker runs"
            return Outcome(b"", [f"cannot be run: {error.strerror}; {advice}"])

    def _execute(self, path: str) -> Outcome:
        pipe, output, errors = subprocess.PIPE, bytearray(), bytearray()
        with subprocess.Popen(
            [path],
            stdin=subprocess.DEVNULL,
            stdout=pipe,
            stderr=pipe,
            env=_environment(),
            start_new_session=True,
        ) as hook:
            try:
                failure = self._collect(hook, output, errors)
            finally:
                if hook.returncode is None:
                    with contextlib.suppress(OSError):
                        os.killpg(hook.pid, signal.SIGKILL)
        said = errors.decode(errors="replace").strip()
        remarks = [f"says: {said[:2000]}"] if said else []
        if failure:
            return Outcome(b"", [*remarks, f"{failure}, so its output is discarded"])
        return Outcome(bytes(output), remarks)

    def _collect(self, hook: subprocess.Popen[bytes], output: bytearray, errors: bytearray) -> str | None:
        """Read until the hook ends, which may be before its streams do. Returns what went wrong."""
        deadline = time.monotonic() + self._time_limit
        with selectors.DefaultSelector() as selector:
            for stream, collected in ((hook.stdout, output), (hook.stderr, errors)):
                if stream:
                    selector.register(stream, selectors.EVENT_READ, collected)
            while time.monotonic() < deadline and not self._stopped:
                code = hook.poll()
                ready = selector.select(_POLL_SECONDS if code is None else 0)
                if code is not None and not ready:
                    return f"ended with status {code}" if code else None
                for key, _ in ready:
                    if not (chunk := os.read(key.fd, MAX_BYTES)):
                        selector.unregister(key.fileobj)
                    key.data.extend(chunk)
                del errors[MAX_BYTES:]
                if len(output) > MAX_BYTES:
                    return f"printed more than {MAX_BYTES >> 10} KiB"
        return f"did not end within {self._time_limit:g} s"
