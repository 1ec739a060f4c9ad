"""Background programs that log to a file and never outlive the test process."""

import concurrent.futures
import socket
import subprocess
import time

PATIENCE = 120  # seconds; generous, because a wait ends as soon as its condition holds

# The kernel sends the parent-death signal when the starting *thread* ends, so one lasting thread starts all.
_starter = concurrent.futures.ThreadPoolExecutor(max_workers=1, thread_name_prefix="starter")


def spawn(argv, **options):
    """`subprocess.Popen` for a child that is killed when this process ends, however it ends."""
    argv = ["setpriv", "--pdeathsig", "KILL", "--", *map(str, argv)]
    return _starter.submit(subprocess.Popen, argv, **options).result()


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
    return "\n".join(log.read_text(errors="replace").splitlines()[-lines:])


def wait_for(condition, what, timeout=PATIENCE):
    """Poll until `condition()` gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what}")
        time.sleep(0.1)
    return result


def reserve_port():
    """A socket that holds a loopback port: our server can listen there, but nobody else is given it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder
