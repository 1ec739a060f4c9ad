"""Unpacks the image's base and libraries once, so that loading it onto a node costs only the top layer."""

import shutil

from tests.cluster.debian import containerd_programs
from tests.cluster.tools import CACHE, cached, output

_IMPORT = """
    mount -t tmpfs run /run
    echo 'version = 2
    disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]' > /run/config.toml
    containerd --config /run/config.toml --root "$1" &
    until [ -S /run/containerd/containerd.sock ]; do kill -0 $!; sleep 0.1; done
    ctr --namespace k8s.io images import "$2"
    kill $! && wait
"""
_NEVER_CHANGED = ("snapshots", "sha256")  # the folders of unpacked layers and of blobs


def keep_unpacked(key, archive):
    """Keep a containerd root that holds `archive`, unless there is one for this key already."""
    cached(f"layers-{key}", lambda folder: import_image(folder, archive))


def import_image(containerd_root, archive):
    isolated = ["unshare", "--mount", "--net", "--pid", "--kill-child", "--mount-proc"]
    path = {"PATH": f"{containerd_programs()}:/usr/sbin:/usr/bin"}
    output([*isolated, "sh", "-ec", _IMPORT, "sh", containerd_root, archive], env=path)


def seed(containerd_root):
    """Start a node's containerd root from the one used last: its databases copied, its layers linked."""
    if markers := sorted(CACHE.glob("layers-*/.complete"), key=lambda marker: marker.stat().st_mtime):
        _mirror(markers[-1].parent, containerd_root)


def _mirror(source, target):
    target.mkdir()
    for entry in source.iterdir():
        if source.name in _NEVER_CHANGED:
            (target / entry.name).symlink_to(entry)
        elif entry.is_dir():
            _mirror(entry, target / entry.name)
        else:
            shutil.copy(entry, target)
