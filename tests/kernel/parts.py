"""QEMU and Debian's kernel, unpacked in the tests' cache without being installed."""

import lzma
import re
import shutil
import zlib
from pathlib import Path

from tests.cluster.debian import unpack
from tests.cluster.tools import cached, output

_SUITE = "bookworm-backports"  # Debian 12's own QEMU has no card with SR-IOV
_INIT = Path(__file__).parent / "init"
_MODULES = (
    *("9p", "9pnet_virtio", "virtio_pci", "virtio_blk", "virtio_net", "crc32c_generic", "ext4", "overlay"),
    *("igb", "igbvf", "vfio-pci", "vfio_iommu_type1", "bochs", "aer_inject", "veth", "efivarfs"),
)


def qemu_command():
    request = ["install", "--download-only", "--yes", "--no-install-recommends", f"--target-release={_SUITE}"]
    root = cached("qemu", lambda folder: unpack(folder, ["bookworm", _SUITE], [*request, "qemu-system-x86"]))
    libraries = f"LD_LIBRARY_PATH={root}/usr/lib/x86_64-linux-gnu:{root}/lib/x86_64-linux-gnu"
    firmware = ["-L", root / "usr/share/qemu", "-L", root / "usr/share/seabios"]
    return ["env", libraries, root / "usr/bin/qemu-system-x86_64", *firmware]


def kernel_image():
    return _kernel() / "vmlinuz"


def kernel_headers():
    """The folder that has the kernel's include/ and arch/."""
    needed = "?reverse-depends(?reverse-depends(?exact-name(linux-headers-amd64)))"
    common = f"?and(?name(^linux-headers-.*-common$),{needed})"
    root = cached("kernel-headers", lambda folder: unpack(folder, [_SUITE], ["download", common]))
    return max(root.glob("usr/src/linux-headers-*"))


def uefi_flags(folder):
    """QEMU's flags for UEFI firmware, whose variables are kept in a new file in `folder`."""
    files = cached("ovmf", lambda to: unpack(to, ["bookworm"], ["download", "ovmf"])) / "usr/share/OVMF"
    variables = shutil.copy(files / "OVMF_VARS_4M.fd", folder)
    return [
        *("-drive", f"if=pflash,format=raw,readonly=on,file={files}/OVMF_CODE_4M.fd"),
        *("-drive", f"if=pflash,format=raw,file={variables}"),
    ]


def write_initramfs(target):
    """Static busybox, our `init` and the modules, which are numbered in the order for loading them."""
    root = target.with_suffix(".root")
    shutil.copytree(_kernel() / "modules", root / "modules")
    shutil.copy(shutil.which("busybox"), root)
    shutil.copy(_INIT, root)
    output(["sh", "-c", 'find . | busybox cpio -o -H newc > "$0"', target], cwd=root)
    return target


def _kernel():
    def fetch(folder):
        package = folder / "package"
        unpack(package, [_SUITE], ["download", "?reverse-depends(?exact-name(linux-image-amd64))"])
        image = max(package.glob("boot/vmlinuz-*"))
        files = {
            path.name.removesuffix(".ko.xz").replace("-", "_"): path
            for path in package.glob(f"**/modules/{image.name.removeprefix('vmlinuz-')}/**/*.ko.xz")
        }
        (folder / "modules").mkdir()
        for number, (name, code) in enumerate(_with_dependencies(_MODULES, files, {}).items()):
            (folder / f"modules/{number:02}-{name}.ko").write_bytes(code)
        image.rename(folder / "vmlinuz")
        shutil.rmtree(package)

    return cached(f"kernel-{zlib.crc32(str(sorted(_MODULES)).encode()):08x}", fetch)


def _with_dependencies(names, files, found):
    for name in (name.replace("-", "_") for name in names):
        if name in files and name not in found:  # any other is built in
            code = lzma.decompress(files[name].read_bytes())
            _with_dependencies(re.search(rb"\0depends=([^\0]*)", code)[1].decode().split(","), files, found)
            found[name] = code
    return found
