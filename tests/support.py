"""Running our program, waiting for conditions, and laying simulated machines out on disk."""

import asyncio
import contextlib
import itertools
import json
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from intel_k8s.host.machine import MemoryHost
from intel_k8s.host.tree import parse_tree

PROGRAM = Path(sys.executable).with_name("intel-k8s")
WORKLOAD_KINDS = "DaemonSet", "Deployment"
# Below those that the kernel hands out, and different ones for each of pytest's workers.
_PORTS = range(14000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) % 8, 30000, 8)
_port_numbers = itertools.count(random.randrange(len(_PORTS)))


def eventually(condition, timeout=60, interval=0.02):
    """Wait until `condition()` is truthy and return that value. An AssertionError counts as not yet."""
    deadline = time.monotonic() + timeout
    while not (value := _attempt(condition, deadline)):
        time.sleep(interval)
    return value


async def soon(condition, timeout=60, interval=0.01):
    """`eventually` for a test that shares its event loop with the code under test."""
    deadline = time.monotonic() + timeout
    while not (value := _attempt(condition, deadline)):  # noqa: ASYNC110
        await asyncio.sleep(interval)
    return value


def _attempt(condition, deadline):
    late = time.monotonic() > deadline
    try:
        value = condition()
    except AssertionError:
        if late:
            raise
        return None
    assert value or not late, f"the condition never held; its last value was {value!r}"
    return value


def without_workloads(objects):
    """An install for a test that runs processes in place of its pods."""
    return [each for each in objects if each["kind"] not in WORKLOAD_KINDS]


def free_port():
    """A port that stays free until the test's program listens there."""
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("", _PORTS[next(_port_numbers) % len(_PORTS)]))
            return probe.getsockname()[1]


def http_get(port, path):
    """(status, text) from a local port; (None, "") while nothing listens."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=30) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as reply:
        return reply.code, reply.read().decode()
    except OSError:
        return None, ""


def metric(port, name, **labels):
    """The sum of a metric's samples that have these labels."""
    families = text_string_to_metric_families(http_get(port, "/metrics")[1])
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def environment(extra=None):
    """Ours, but with nothing that could point the program at a developer's own cluster or node."""
    foreign = ("INTEL_K8S_", "KUBE", "NODE_NAME", "POD", "NOTIFY_SOCKET", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return (
        inherited | {"KUBECONFIG": "/nonexistent/kubeconfig"} | {k: str(v) for k, v in (extra or {}).items()}
    )


def run(*words, env=None, program=PROGRAM, **options):
    """Run the real command to its end."""
    argv = [str(word) for word in (program, *words)]
    return subprocess.run(argv, env=environment(env), capture_output=True, text=True, timeout=300, **options)


def run_json(*words, **options):
    result = run(*words, "-o", "json", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def assert_explained(result, cause, code=1):
    """An expected failure ends in two lines, cause and fix, and never shows a traceback."""
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == code, result.stderr
    error, fix = result.stderr.splitlines()[-2:]
    assert error.startswith("error: ")
    assert cause in error
    assert fix.startswith("fix: ")


class Process:
    """The real command, running in the background. A context manager that always ends it."""

    def __init__(self, *words, env=None, program=PROGRAM):
        self._stdout, self._stderr = (tempfile.TemporaryFile() for _ in range(2))  # noqa: SIM115
        argv = [str(word) for word in (program, *words)]
        self.popen = subprocess.Popen(
            argv, env=environment(env), stdin=subprocess.DEVNULL, stdout=self._stdout, stderr=self._stderr
        )
        self.pid = self.popen.pid

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        self._stdout.close()
        self._stderr.close()

    @property
    def output(self):
        return os.pread(self._stdout.fileno(), 1 << 26, 0).decode()

    @property
    def log(self):
        return os.pread(self._stderr.fileno(), 1 << 26, 0).decode()

    @property
    def running(self):
        return self.popen.poll() is None

    def wait_for_log(self, text, count=1):
        eventually(lambda: self.log.count(text) >= count or not self.running)
        assert self.log.count(text) >= count, self.log

    def stop(self):
        """SIGTERM; returns the exit code."""
        self.popen.send_signal(signal.SIGTERM)
        return self.popen.wait(60)

    def kill(self):
        self.popen.kill()
        self.popen.wait()


def memory_host(text):
    """A machine from the text form of `intel_k8s.host.tree`."""
    return MemoryHost(parse_tree(text))


def lay_out(root, tree):
    """Write a tree, or its text form, as real files. Device nodes become plain files."""
    root = Path(root)
    for name, entry in (parse_tree(tree) if isinstance(tree, str) else tree).items():
        path = root / name.lstrip("/")
        if entry.kind == "directory":
            path.mkdir(parents=True, exist_ok=True)
        elif entry.kind == "link":
            path.unlink(missing_ok=True)
            path.symlink_to(entry.target)
        else:
            path.write_bytes(entry.data)
            path.chmod(entry.mode)
    return root
