"""Serves a modelled machine through FUSE, so that the real program's writes meet the models' refusals."""

import contextlib
import ctypes.util
import errno
import os
import stat
import subprocess
import tempfile
import threading

from tests.cluster.processes import spawn
from tests.cluster.tools import output, require_root, unavailable
from tests.provisioning.machine import refuse

# A device file shows as a plain one, which the program takes for the same.
_MODES = {"directory": stat.S_IFDIR | 0o755, "link": stat.S_IFLNK | 0o777}


class _Files:
    use_ns = True

    def __init__(self, machine):
        self._machine = machine

    def _entry(self, path):
        with self._machine.lock:
            refuse(errno.ENOENT, unless=(entry := self._machine.raw_entry(path)))
        return entry

    def getattr(self, path, handle=None):
        return {"st_mode": _MODES.get(self._entry(path).kind, stat.S_IFREG | 0o644), "st_nlink": 1}

    def readdir(self, path, handle):
        with self._machine.lock:
            return list(self._machine.raw_list(path))

    def readlink(self, path):
        return self._entry(path).target

    def read(self, path, size, offset, handle):
        return self._entry(path).data[offset : offset + size]

    def truncate(self, path, length, handle=None):
        return 0

    def write(self, path, data, offset, handle):
        self._machine.write(path, data.decode())
        return len(data)


def serve(machine, enter, folder):
    """Mount the machine on `folder` in the namespace that the command `enter` enters, until that ends."""
    require_root()
    if not (os.path.exists("/dev/fuse") and ctypes.util.find_library("fuse3")):
        unavailable("this needs /dev/fuse and libfuse3: install the Debian packages listed in .ci/run")
    import mfusepy

    device = os.open("/dev/fuse", os.O_RDWR)
    options = f"fd={device},rootmode=40000,user_id=0,group_id=0,allow_other"
    output([*enter, "mount", "-i", "-t", "fuse", "-o", options, "drivers", folder], pass_fds=[device])
    uncached = {"direct_io": True, "entry_timeout": 0, "attr_timeout": 0, "foreground": True}
    arguments = _Files(machine), f"/dev/fd/{device}"
    threading.Thread(target=mfusepy.FUSE, args=arguments, kwargs=uncached, daemon=True).start()


@contextlib.contextmanager
def mounted(machine):
    """Give the path for --host-prefix. The mount is in a namespace of its own, so none is left behind."""
    require_root()
    with (
        tempfile.TemporaryDirectory() as folder,
        spawn(
            ["unshare", "--mount", "sh", "-c", "echo; exec sleep infinity"], stdout=subprocess.PIPE
        ) as holder,
    ):
        try:
            holder.stdout.readline()
            serve(machine, ["nsenter", f"--target={holder.pid}", "--mount"], folder)
            yield f"/proc/{holder.pid}/root{folder}/"
        finally:
            holder.kill()


def put_in_node(machine, node):
    """Make the machine a cluster node's hardware. Its device files become real ones, which a pod can open."""
    folder, write, files = "/run/drivers", machine.write, set()

    def write_and_update_dev(path, value):
        write(path, value)
        with machine.lock:
            now = {name: entry for name, entry in machine.tree.items() if name.startswith("/dev/")}
            node.remove(*(name for name in files if name not in now))
            node.add({name: entry for name, entry in now.items() if name not in files})
            files.clear()
            files.update(now)

    machine.write = write_and_update_dev
    node.path(folder).mkdir()
    serve(machine, node.enter(), folder)
    for path in ("/sys/bus", "/sys/devices/pci0000:00"):
        node.path(path).mkdir(exist_ok=True)
        output([*node.enter(), "mount", "--bind", folder + path, path])
