"""`make image PLATFORMS=...` as a user runs it. No emulator is registered with the kernel."""

import json
import shlex
import shutil
import tarfile

import pytest

from tests import REPOSITORY
from tests.cluster.debian import debian_programs, debian_root, unpack
from tests.cluster.image import BASE, BINARY_IN_IMAGE, build_options, buildah, buildah_command
from tests.cluster.tools import cached, locked, output
from tests.packaging.elf import assert_needs_only_old_glibc

pytestmark = [pytest.mark.release, pytest.mark.timeout(2400)]

BASES = "localhost/bases:bookworm"
BUILT = "localhost/intel-k8s:platforms"
SCAN = ("scan", "--sample=everything", "--node-name=a", "-o", "json")
_PYTHON = (
    "/opt/intel-k8s/bin/python",
    "-IOO",
)  # the kernel would not know what to do with the launcher's own


def _list_bases(folder):
    """The usual base and one for arm64 under one name, as a registry has them."""
    folder.mkdir()
    packages = "--include=base-files,dash,libc6,zlib1g"
    debian_root(folder / "root.tar", "--variant=extract", "--architectures=arm64", packages)
    with locked("buildah"):
        container = buildah("from", "--arch=arm64", "scratch").strip()
        buildah("add", container, folder / "root.tar", "/")
        buildah("config", "--arch=arm64", container)
        buildah("commit", "--rm", container, f"{BASE}-arm64")
        buildah("manifest", "create", BASES, BASE, f"{BASE}-arm64")
    (folder / "root.tar").unlink()


@pytest.fixture(scope="module")
def roots(image, tmp_path_factory):
    """Each architecture's image, unpacked."""
    cached("buildah-bases", _list_bases)
    folder = tmp_path_factory.mktemp("platforms")
    builder = folder / "buildah"
    builder.write_text(f'#!/bin/sh\nexec {shlex.join(buildah_command())} "$@"\n')
    builder.chmod(0o755)
    choices = [f"BUILDER={builder}", f"BASE_IMAGE={BASES}", f"IMAGE={BUILT}"]
    with build_options() as options, locked("buildah"):
        choices.append(f"ARGS=--layers {shlex.join(options)}")
        output(["make", "image", "PLATFORMS=linux/amd64,linux/arm64", *choices], cwd=REPOSITORY)
        buildah("manifest", "push", "--all", "--rm", BUILT, f"oci:{folder}/layout")
    return dict(_extract(folder / "layout", folder))


def _extract(layout, folder):
    def blob(descriptor):
        return layout / "blobs" / descriptor["digest"].replace(":", "/")

    (listed,) = json.loads((layout / "index.json").read_text())["manifests"]
    for entry in json.loads(blob(listed).read_text())["manifests"]:
        root = folder / entry["platform"]["architecture"]
        for layer in json.loads(blob(entry).read_text())["layers"]:
            with tarfile.open(blob(layer)) as archive:
                archive.extractall(root, filter="fully_trusted")
        yield root.name, root


def on_arm(roots, *argv):
    shutil.copy(debian_programs("qemu-user") / "qemu-aarch64", roots["arm64"])
    return output(["chroot", roots["arm64"], "/qemu-aarch64", *argv])


def test_the_arm64_image_gives_the_same_scan_as_amd64(roots):
    assert roots.keys() == {"amd64", "arm64"}
    assert on_arm(roots, *_PYTHON, "-c", "import platform; print(platform.machine())") == "aarch64\n"
    native = json.loads(output(["chroot", roots["amd64"], "/usr/local/bin/intel-k8s", *SCAN]))
    assert json.loads(on_arm(roots, *_PYTHON, "/usr/local/bin/intel-k8s", *SCAN)) == native
    assert native["resources"]["sgx.intel.com/enclave"] == "110"


def test_every_role_loads_on_arm64(roots):
    roles = "--role=device-plugin,nfd-worker,nfd-master,webhook,operator"
    assert "Usage:" in on_arm(roots, *_PYTHON, "/usr/local/bin/intel-k8s", roles, "--help")


def test_the_arm64_binary_does_too(roots):
    """It starts itself a second time, and PRoot hands each new program to QEMU."""
    fetched = cached(
        "proot", lambda folder: unpack(folder, ["bookworm"], ["download", "libtalloc2", "proot"])
    )
    (libraries,) = fetched.glob("usr/lib/*")
    proot = [fetched / "usr/bin/proot", "-q", debian_programs("qemu-user") / "qemu-aarch64"]
    argv = [*proot, "-r", roots["arm64"], "-b", "/proc", "-b", "/dev", "-w", "/", BINARY_IN_IMAGE, *SCAN]
    scan = output(argv, env={"LD_LIBRARY_PATH": str(libraries)})
    assert json.loads(scan) == json.loads(
        output(["chroot", roots["amd64"], "/usr/local/bin/intel-k8s", *SCAN])
    )


def test_arm64_needs_no_symbol_newer_than_glibc_2_28(roots):
    folder = roots["arm64"] / "opt/intel-k8s"
    libraries = [path for path in folder.rglob("*.so*") if path.read_bytes().startswith(b"\x7fELF")]
    programs = [folder / "bin/python", roots["arm64"] / BINARY_IN_IMAGE.lstrip("/")]
    assert_needs_only_old_glibc(programs + libraries, "EM_AARCH64")
