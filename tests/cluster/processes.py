"""Background programs that log to a file and never outlive the test process."""

import concurrent.futures
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

from tests.support import eventually

PATIENCE = 120  # seconds; generous, because a wait ends as soon as its condition holds
# What a kubelet and containerd always say on a node with no disk and no cgroups of its own.
_NOISE = re.compile(
    "cannot find filesystem info|OOM monitor|oomparser|loading cgroup for|Failed to set rlimit"
)

# The kernel sends the parent-death signal when the starting *thread* ends, so one lasting thread starts all.
_starter = concurrent.futures.ThreadPoolExecutor(max_workers=1, thread_name_prefix="starter")


def spawn(argv, **options):
    """`subprocess.Popen` for a child that is killed when this process ends, however it ends."""
    argv = ["setpriv", "--pdeathsig", "KILL", "--", *map(str, argv)]
    return _starter.submit(subprocess.Popen, argv, **options).result()


def run_to_end(argv, check, **options):
    options = {"capture_output": True, "text": True, "timeout": 5 * PATIENCE} | options
    done = subprocess.run(["setpriv", "--pdeathsig=KILL", *argv], **options)
    if check and done.returncode != 0:
        raise RuntimeError(f"{' '.join(argv)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done


def child_of(process):
    """The id of the one child that `unshare` or `nsenter` has made in a pid namespace, or None."""
    if process.poll() is not None:
        return None
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return int(children[0]) if children else None


def kill_child_of(process):
    """Killing the child, not `process`, leaves it a parent that waits until it is quite gone."""
    if child := child_of(process):
        os.kill(child, signal.SIGKILL)
    else:
        process.kill()
    process.wait()


class Daemon:
    def __init__(self, argv, log, **options):
        self.log = log
        with open(log, "ab") as file:
            self.process = spawn(argv, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **options)

    def check(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.log.stem} exited with {self.process.returncode}:\n{tail(self.log)}")

    def kill(self):
        self.process.kill()
        self.process.wait()


def tail(log, lines=40):
    telling = [line for line in log.read_text(errors="replace").splitlines() if not _NOISE.search(line)]
    return "\n".join(telling[-lines:])


def wait_for(condition, what, timeout=PATIENCE):
    """`eventually`, with an error that says what was awaited."""
    try:
        return eventually(condition, timeout, interval=0.1)
    except AssertionError:
        raise TimeoutError(f"waited {timeout} s for {what}") from None


def reserve_port():
    """A socket that holds a loopback port: our server can listen there, but nobody else is given it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder
