"""A real systemd, booted in a Debian root that has no Python."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from tests.cluster.debian import debian_root
from tests.cluster.processes import Daemon, child_of, kill_child_of, run_to_end, wait_for
from tests.cluster.tools import cached, require_root, unavailable


class Machine:
    def __init__(self, pid):
        self._pid = pid
        self.root = Path(f"/proc/{pid}/root")

    def run(self, *argv, check=True):
        return run_to_end(["nsenter", f"--target={self._pid}", "--all", *map(str, argv)], check).stdout

    def show(self, unit, name):
        return self.run("systemctl", "show", "--value", f"--property={name}", unit).strip()


@contextlib.contextmanager
def booted(state, in_network, shared):
    """`in_network` wraps a command to choose its network; `shared` maps our folders to the machine's."""
    require_root("mmdebstrap")
    root = cached(
        "systemd-root", lambda folder: debian_root(folder, "--variant=essential", "--include=systemd")
    )
    (state / "files").mkdir()
    with _own_cgroup() as cgroup:
        argv = [
            *("sh", "-c", f'echo $$ > {cgroup}/cgroup.procs && exec "$@"', "sh"),
            *("unshare", "--mount", "--pid", "--uts", "--ipc", "--cgroup", "--kill-child"),
            *(Path(__file__).parent / "boot-systemd", root, state),
            *(f"{source}:{target}" for source, target in shared.items()),
        ]
        init = Daemon(in_network(argv), state / "systemd.log")
        try:
            machine = Machine(wait_for(lambda: init.check() or child_of(init.process), "process 1"))
            wait_for(lambda: init.check() or _is_up(machine), "systemd")
            yield machine
        finally:
            kill_child_of(init.process)


def _is_up(machine):
    # Until the root has moved, systemctl would be this machine's own.
    moved = (machine.root / ".old").exists()
    return moved and machine.run("systemctl", "is-active", "basic.target", check=False) == "active\n"


@contextlib.contextmanager
def _own_cgroup():
    mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
    hierarchies = [place for _, place, kind, options, *_ in mounts if kind == "cgroup2" and "rw" in options]
    if not hierarchies:
        unavailable("systemd needs a writable cgroup2 hierarchy: mount one")
    ours = Path("/proc/self/cgroup").read_text().rpartition("0::")[2].strip()
    cgroup = Path(tempfile.mkdtemp(prefix="systemd-test-", dir=hierarchies[0] + ours))
    try:
        yield cgroup
    finally:
        subprocess.run(["find", cgroup, "-depth", "-type", "d", "-delete"], check=True)
