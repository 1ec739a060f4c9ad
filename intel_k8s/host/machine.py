"""The one object through which a machine is read. Paths are as the machine itself knows them."""

import contextlib
import errno
import fnmatch
import io
import os
import posixpath
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import IO

from intel_k8s.base.errors import SetupError
from intel_k8s.host.cpuid import MAX_DUMP_BYTES, Cpuid, parse_dump, this_processor
from intel_k8s.host.deadline import with_deadline
from intel_k8s.host.tree import DIRECTORY, Entry, Tree

CPUID_FILE = "/cpuid.txt"
MAX_FILE_BYTES = 16 << 20
_MAX_LINKS = 40


def _failure(code: int, path: str) -> OSError:
    return OSError(code, os.strerror(code), path)


class Host(ABC):
    """A machine to read: live, recorded or simulated.

    It may be partial, so only `read_bytes` and `list_directory` raise for what is missing.
    Every read raises BlockedError if the file does not answer in time.
    """

    recorded = True  # nothing is run on or written to a recorded machine
    description = ""

    # A kind of machine supplies these three, for paths that lead through no link.

    @abstractmethod
    def raw_entry(self, path: str) -> Entry | None: ...

    @abstractmethod
    def raw_list(self, path: str) -> list[str]: ...

    @abstractmethod
    def raw_read(self, path: str, limit: int) -> bytes: ...

    @property
    def unprefixed(self) -> "Host":
        """The same machine, for paths that a pod sees without `--host-prefix`, such as /proc/modules."""
        return self

    def local_path(self, path: str) -> str | None:
        """Return where this process finds `path`, to watch or run it. None if the machine is not on disk."""
        return None

    def watched_directories(self, paths: Iterable[str]) -> set[str]:
        """Return the local directories to watch in order to notice changes in the directories `paths`."""
        return {local for path in paths if (local := self.local_path(path))}

    def cpuid(self) -> Cpuid | None:
        """Return the processor's CPUID answers, or None if it is not x86 or was not recorded."""
        source = self.local_path(CPUID_FILE) or f"cpuid.txt in {self.description}"
        try:
            return parse_dump(self.read_bytes(CPUID_FILE, MAX_DUMP_BYTES), source)
        except FileNotFoundError:
            return None if self.recorded else this_processor()
        except OSError as error:
            raise SetupError(
                f"cannot read {source}: {error.strerror}",
                fix=f"make it a readable file of at most {MAX_DUMP_BYTES >> 20} MiB, or remove it",
            ) from error

    def resolve(self, path: str) -> str | None:
        """Return a path with its links followed inside the machine's root. None if nothing is there."""
        here, links = "", 0
        pending = path.split("/")[::-1]
        while pending:
            name = pending.pop()
            if name == "..":
                here = here.rpartition("/")[0]
            elif name not in ("", "."):
                entry = self.raw_entry(f"{here}/{name}")
                if entry is None or links > _MAX_LINKS:
                    return None
                if entry.kind == "link":
                    links += 1
                    here = "" if entry.target.startswith("/") else here
                    pending += entry.target.split("/")[::-1]
                elif pending and entry.kind != "directory":
                    return None
                else:
                    here = f"{here}/{name}"
        return here or "/"

    def _locate(self, path: str) -> str:
        if (resolved := self.resolve(path)) is None:
            raise _failure(errno.ENOENT, path)
        return resolved

    def read_bytes(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """Read a whole file. Raises OSError; a file longer than `limit` gives EFBIG."""
        return self.raw_read(self._locate(path), limit)

    def open(self, path: str, limit: int) -> IO[bytes]:
        """Open a file that may be too large to hold in memory. Raises as `read_bytes` does."""
        return io.BytesIO(self.read_bytes(path, limit))

    def read(self, path: str) -> str | None:
        """Read a file as trimmed text. None if it cannot be read."""
        try:
            return self.read_bytes(path).decode(errors="replace").strip()
        except OSError:
            return None

    def attrs(self, directory: str, names: Iterable[str]) -> dict[str, str]:
        """Read these files of a directory, by name. Those that cannot be read are left out."""
        return {name: text for name in names if (text := self.read(f"{directory}/{name}")) is not None}

    def list_directory(self, path: str) -> list[str]:
        """List the names in a directory, sorted so that output is stable. Raises OSError."""
        return sorted(self.raw_list(self._locate(path)))

    def names(self, directory: str, pattern: str = "*") -> list[str]:
        """List the sorted names that match a shell pattern; none if the directory cannot be listed."""
        try:
            return fnmatch.filter(self.list_directory(directory), pattern)
        except OSError:
            return []

    def glob(self, pattern: str) -> list[str]:
        paths = [""]
        for part in pattern.strip("/").split("/"):
            if "*" in part or "[" in part:
                paths = [f"{path}/{name}" for path in paths for name in self.names(path or "/", part)]
            else:
                paths = [f"{path}/{part}" for path in paths]
        return [path for path in paths if self.exists(path)]

    def stat(self, path: str) -> Entry | None:
        """Return the entry at a path, following links. None if nothing is there."""
        resolved = self.resolve(path)
        return None if resolved is None else self.raw_entry(resolved)

    def exists(self, path: str) -> bool:
        return self.stat(path) is not None

    def is_dir(self, path: str) -> bool:
        return (entry := self.stat(path)) is not None and entry.kind == "directory"

    def is_device(self, path: str) -> bool:
        """Whether a device file is there. A plain file counts too, so that it can stand for one."""
        return (entry := self.stat(path)) is not None and entry.kind != "directory"

    def link(self, path: str) -> str | None:
        """Return a link's target as written. It may dangle, as it often does in a partial capture."""
        directory, name = posixpath.split(path)
        try:
            entry = self.raw_entry(posixpath.join(self._locate(directory), name))
        except OSError:
            return None
        return entry.target if entry and entry.kind == "link" else None

    def links(self, directory: str) -> dict[str, str]:
        """Return the target of each link in a directory; none if it cannot be listed."""
        return {
            name: target for name in self.names(directory) if (target := self.link(f"{directory}/{name}"))
        }

    def link_name(self, path: str) -> str | None:
        """Return the last part of a link's target, which is how sysfs names a driver or an IOMMU group."""
        return posixpath.basename(target.rstrip("/")) if (target := self.link(path)) else None

    def count_virtual_functions(self, device: str) -> int:
        """Count a PCI device's virtual functions by their links.

        A read of sriov_numvfs blocks while anyone changes it, so that serves only for a recorded machine that
        has no links.
        """
        if (links := self.names(device, "virtfn[0-9]*")) or not self.recorded:
            return len(links)
        stated = self.read(f"{device}/sriov_numvfs") or ""
        return int(stated[:9]) if stated.isdecimal() else 0


class MemoryHost(Host):
    """A machine whose files are in memory: a snapshot or a sample."""

    def __init__(self, tree: Tree, description: str = "a simulated machine") -> None:
        self.description = description
        self._tree = tree
        self._children: dict[str, list[str]] = {path: [] for path in tree if tree[path].kind == "directory"}
        for directory, name in map(posixpath.split, tree):
            if name and directory in self._children:
                self._children[directory].append(name)

    def raw_entry(self, path: str) -> Entry | None:
        return self._tree.get(path)

    def raw_list(self, path: str) -> list[str]:
        if path not in self._children:
            raise _failure(errno.ENOTDIR, path)
        return self._children[path]

    def raw_read(self, path: str, limit: int) -> bytes:
        entry = self._tree[path]
        if entry.kind != "file" or not entry.mode:
            raise _failure(errno.EISDIR if entry.kind == "directory" else errno.EACCES, path)
        if len(entry.data) > limit:
            raise _failure(errno.EFBIG, path)
        return entry.data


class _DiskHost(Host):
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def local_path(self, path: str) -> str:
        return self._prefix + path[1:]

    def raw_entry(self, path: str) -> Entry | None:
        if path == "/":
            return DIRECTORY
        local = self.local_path(path)
        try:
            status = os.lstat(local)
            if stat.S_ISLNK(status.st_mode):
                return Entry("link", 0o777, target=os.readlink(local))
        except (OSError, ValueError):
            return None
        mode, group = stat.S_IMODE(status.st_mode), status.st_gid
        if stat.S_ISDIR(status.st_mode):
            return Entry("directory", mode, group)
        if stat.S_ISREG(status.st_mode):
            return Entry("file", mode, group)
        number = (os.major(status.st_rdev), os.minor(status.st_rdev)) if status.st_rdev else None
        return Entry("device", mode, group, number=number)

    def raw_list(self, path: str) -> list[str]:
        return os.listdir(self.local_path(path))

    def links(self, directory: str) -> dict[str, str]:
        targets = {}
        with contextlib.suppress(OSError):
            local = self.local_path(self._locate(directory))
            for name in os.listdir(local):
                with contextlib.suppress(OSError):  # it is no link, or it has just gone
                    targets[name] = os.readlink(f"{local}/{name}")
        return targets

    def raw_read(self, path: str, limit: int) -> bytes:
        local = self.local_path(path)
        return with_deadline(local, lambda: self._read_file(local, path, limit))

    def _read_file(self, local: str, path: str, limit: int) -> bytes:
        # Without O_NONBLOCK, a pipe where a file belongs would hold us for ever.
        descriptor = os.open(local, os.O_RDONLY | os.O_NONBLOCK)
        try:
            data = bytearray()
            while chunk := os.read(descriptor, 65536):
                data += chunk
                if len(data) > limit:
                    raise _failure(errno.EFBIG, path)
            return bytes(data)
        finally:
            os.close(descriptor)


class FolderHost(_DiskHost):
    """A recorded machine in a folder that is laid out like `/`."""

    def __init__(self, root: str) -> None:
        super().__init__(os.path.realpath(root).rstrip("/") + "/")
        self.description = f"the folder {root}"
        self._visited: set[str] = set()

    def watched_directories(self, paths: Iterable[str]) -> set[str]:
        # No kernel announces changes to a folder's sysfs, so watch every place that has been looked at.
        return super().watched_directories(self._visited | {"/"})

    def raw_entry(self, path: str) -> Entry | None:
        self._visited.add(posixpath.dirname(path))
        return super().raw_entry(path)

    def raw_list(self, path: str) -> list[str]:
        self._visited.add(path)
        return super().raw_list(path)

    def raw_read(self, path: str, limit: int) -> bytes:
        entry = self.raw_entry(path)
        if entry and (entry.kind == "device" or not entry.mode):  # as in the snapshot that it may come from
            raise _failure(errno.EACCES, path)
        return super().raw_read(path, limit)


class LiveHost(_DiskHost):
    """The machine that we run on. With the prefix `/host-`, its /sys is found at /host-sys."""

    recorded = False
    description = "this machine"

    def __init__(self, prefix: str = "/") -> None:
        super().__init__(prefix)

    @property
    def unprefixed(self) -> Host:
        return self if self._prefix == "/" else LiveHost()

    def _kernel_resolves(self, path: str) -> bool:
        # Links in sysfs stay in sysfs, and we follow none in /proc. Others, such as /etc/os-release, could
        # lead out of the prefix.
        return self._prefix == "/" or path.startswith(("/sys/", "/proc/"))

    def _locate(self, path: str) -> str:
        return path if self._kernel_resolves(path) else super()._locate(path)

    def open(self, path: str, limit: int) -> IO[bytes]:
        local = self.local_path(self._locate(path))
        if with_deadline(local, lambda: os.stat(local)).st_size > limit:
            raise _failure(errno.EFBIG, path)
        return open(local, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))

    def exists(self, path: str) -> bool:
        if self._kernel_resolves(path):
            return os.access(self.local_path(path), os.F_OK)
        return super().exists(path)
