"""Files that do not answer, as those of sysfs do while a driver holds its lock.

`python -m tests.host.blocking SUFFIX COMMAND...` runs the program with such files.
"""

import contextlib
import os
import sys
import threading
from unittest import mock

from intel_k8s.cli.main import main
from intel_k8s.host import deadline


@contextlib.contextmanager
def blocked(suffix, seconds=1):
    """Hold whoever opens a path with this ending, until the block ends. Yields the threads that are held."""
    released, held, real_open = threading.Event(), [], os.open

    def held_open(path, *arguments, **keywords):
        if str(path).endswith(suffix):
            held.append(threading.current_thread())
            released.wait()
        return real_open(path, *arguments, **keywords)

    with mock.patch("os.open", held_open), mock.patch.object(deadline, "DEADLINE_SECONDS", seconds):
        try:
            yield held
        finally:
            released.set()
    for thread in held:
        thread.join()


if __name__ == "__main__":
    for_ever = blocked(sys.argv.pop(1))
    for_ever.__enter__()
    raise SystemExit(main())
