"""Builds the project's image from the Containerfile with buildah, on a base that needs no image registry.

This needs only the standard library, so that CI can run it while it installs the rest.
"""

import contextlib
import hashlib
import json
import os
import shutil
import ssl
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests import REPOSITORY
from tests.cluster import layers
from tests.cluster.debian import debian_root
from tests.cluster.tools import CACHE, cached, locked, output, require_root, urgent

BINARY_IN_IMAGE = "/usr/local/lib/intel-k8s/intel-k8s"
BASE = "localhost/base:bookworm"
_AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
_SLOW_INPUTS = ("Containerfile", "requirements.txt", "entrypoints/binary")
_KEEP_UNUSED = 1800  # seconds; another test process may still need an older build

# buildah gets a /run, /var/lib and /etc of its own, as it leaves files in each.
_ISOLATE = """
    mount -t tmpfs run /run && mount -t tmpfs lib /var/lib && mkdir /run/etc /run/work &&
    mount -t overlay -o lowerdir=/etc,upperdir=/run/etc,workdir=/run/work overlay /etc && exec "$@"
"""


class Image(NamedTuple):
    name: str
    archive: Path


def build_image():
    """The image of the working tree as it is now. Only what has changed since the last build is redone."""
    require_root("buildah", "mmdebstrap")
    with tempfile.TemporaryDirectory() as scratch:
        context = _copy_context(Path(scratch))
        key = _digest(context)
        name = f"localhost/intel-k8s:{key}"
        folder = cached(f"image-{key}", lambda folder: _build(context, name, folder))
        layers.keep_unpacked(_digest(context, _SLOW_INPUTS), folder / "image.tar")
    _forget_unused("image-*")
    return Image(name, folder / "image.tar")


def copy_binary(image, target):
    """Take the self-contained binary out of the image's top layer."""
    with tarfile.open(image.archive) as archive:
        top = json.load(archive.extractfile("manifest.json"))[0]["Layers"][-1]
        with tarfile.open(fileobj=archive.extractfile(top)) as layer:
            target.write_bytes(layer.extractfile(BINARY_IN_IMAGE.lstrip("/")).read())
    target.chmod(0o755)
    return target


def _copy_context(context):
    """What .dockerignore lets through, copied so that it cannot change between hashing and building."""
    lines = (REPOSITORY / ".dockerignore").read_text().splitlines()
    for name in ["Containerfile", ".dockerignore", *(line[1:] for line in lines if line.startswith("!"))]:
        source, copy = REPOSITORY / name, context / name
        if source.is_dir():
            shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
    return context


def _digest(context, names=(".",)):
    digest = hashlib.sha256()
    for name in names:
        for path in [context / name, *sorted((context / name).rglob("*"))]:
            if path.is_file():
                digest.update(f"{path.relative_to(context)} {path.stat().st_size}\n".encode())
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _build(context, name, folder):
    folder.mkdir()
    stages = [
        f"--build-context={stage}=container-image://{tag}" for stage, tag in _slow_stages(context).items()
    ]
    with locked("buildah"):
        _bud(context, "--layers=false", *stages, f"--tag={name}")
        buildah("push", name, f"docker-archive:{folder}/image.tar:{name}")
        buildah("rmi", name)


def _slow_stages(context):
    """Images of the stages that do not depend on our code, by stage name."""
    key = _digest(context, _SLOW_INPUTS)
    stages = {stage: f"localhost/{stage}:{key}" for stage in ("tools", "libraries")}

    def build(folder):
        cached("buildah-base", _build_base)
        with locked("buildah"):
            for stage, name in stages.items():
                _bud(context, "--layers", f"--target={stage}", f"--tag={name}")
        folder.mkdir()

    cached(f"buildah-stages-{key}", build)
    return stages


def _build_base(folder):
    folder.mkdir()
    debian_root(folder / "root.tar", "--variant=apt")
    with locked("buildah"):
        container = buildah("from", "scratch").strip()
        buildah("add", container, folder / "root.tar", "/")
        buildah("commit", "--rm", container, BASE)
    (folder / "root.tar").unlink()


def _bud(context, *options):
    with build_options() as reach:
        buildah("bud", *reach, f"--build-arg=BASE_IMAGE={BASE}", *options, context)


@contextlib.contextmanager
def build_options():
    """Options for a build that pulls no image, and reaches the packages that this machine reaches."""
    settings = {"index-url": os.environ.get("PIP_INDEX_URL"), "no-cache-dir": "1"}
    authorities = os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile or _AUTHORITIES
    with tempfile.NamedTemporaryFile("w") as pip_conf:
        lines = [f"{name} = {value}" for name, value in settings.items() if value]
        print("[global]", f"cert = {_AUTHORITIES}", *lines, sep="\n", file=pip_conf, flush=True)
        yield [
            *("--isolation=chroot", "--pull-never", f"--volume={pip_conf.name}:/etc/pip.conf:ro"),
            f"--volume={authorities}:/usr/local/share/ca-certificates/builder.crt:ro",
        ]


def buildah_command():
    isolated = ["unshare", "--mount", "--pid", "--kill-child", "--mount-proc", "sh", "-c", _ISOLATE, "sh"]
    storage = [f"--root={CACHE}/buildah", "--runroot=/run/buildah", "--storage-driver=overlay"]
    return urgent(["setpriv", "--pdeathsig=KILL", *isolated, "buildah", *storage])


def buildah(*args):
    return output([*buildah_command(), *args])


def _forget_unused(pattern):
    for marker in CACHE.glob(f"{pattern}/.complete"):
        with locked(marker.parent.name):
            if marker.exists() and marker.stat().st_mtime < time.time() - _KEEP_UNUSED:
                shutil.rmtree(marker.parent)


if __name__ == "__main__":
    build_image()
