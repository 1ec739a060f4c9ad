"""Lays simulated hardware out in a running node, whose root we reach through /proc/PID/root."""

import os
import shutil
import stat
from pathlib import PurePosixPath

from intel_k8s.host.tree import parse_tree

_NULL_DEVICE = os.makedev(1, 3)  # anyone can open it, and no real device is touched
_MAX_LINKS = 40


def locate(root, path, follow=True):
    """Where a node's `path` is from outside. Left to the kernel, an absolute link would lead to our root."""
    pending, done, links = list(PurePosixPath(path).parts[1:]), [], 0
    if pending[:1] == ["proc"]:
        done = ["run", "simulated"]
    while pending:
        part = pending.pop(0)
        place = root.joinpath(*done, part)
        if part == "/":
            done = []
        elif part == "..":
            done = done[:-1]
        elif place.is_symlink() and (pending or follow):
            if (links := links + 1) > _MAX_LINKS:
                raise OSError(f"{path} has a loop of links")
            pending[:0] = place.readlink().parts
        else:
            done.append(part)
    return root.joinpath(*done)


def add(root, tree):
    for path, entry in (parse_tree(tree) if isinstance(tree, str) else tree).items():
        place = locate(root, path, follow=False)
        place.parent.mkdir(parents=True, exist_ok=True)
        if entry.kind != "directory":
            _make(place, entry)
        elif not place.is_symlink():  # /lib and /var/run stay links
            place.mkdir(exist_ok=True)


def _make(place, entry):
    if entry.kind != "file" or place.is_symlink() or not place.is_file():
        place.unlink(missing_ok=True)
    if entry.kind == "link":
        place.symlink_to(entry.target)
        return
    if entry.kind == "device":
        os.mknod(place, stat.S_IFCHR, _NULL_DEVICE)
    else:
        # In place, for the pods that have it mounted, and never emptied first, for those that are reading.
        with open(os.open(place, os.O_WRONLY | os.O_CREAT), "wb") as file:
            file.write(entry.data)
            file.truncate()
    os.chown(place, 0, entry.group)
    place.chmod(entry.mode)


def remove(root, path):
    place = locate(root, path, follow=False)
    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place)
    else:
        place.unlink()
