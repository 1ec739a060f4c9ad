"""GBS files, and a simulated card that answers the programming ioctl."""

import gzip
import json
import shutil
import struct
import tempfile
from pathlib import Path

from tests.cluster.tools import output, unavailable
from tests.devices.support import ARRIA10
from tests.support import PROGRAM


def gbs(afu_id, interface_id=ARRIA10, raw=None, metadata=None):
    image = {"interface-uuid": interface_id, "accelerator-clusters": [{"accelerator-type-uuid": afu_id}]}
    text = json.dumps({"version": 1, "afu-image": image}).encode() if metadata is None else metadata
    magic = bytes.fromhex("58656f6e46504741b747425376303031")
    return magic + struct.pack("<I", len(text)) + text + (afu_id.encode() if raw is None else raw)


def elf(sections):
    """An ELF file with these sections, as binutils writes one."""
    if not shutil.which("objcopy"):
        unavailable("objcopy not found: install binutils")
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in (sections | {"file": b"-"}).items():
            Path(scratch, name).write_bytes(data)
        added = [f"--add-section={name}={name}" for name in sections]
        output(["objcopy", "-I", "binary", "-O", "elf32-little", *added, "file"], cwd=scratch)
        return Path(scratch, "file").read_bytes()


def aocx(build_hash, inside, pack=gzip.compress):
    return elf({".acl.rand_hash": build_hash.encode(), ".acl.fpga.bin": elf({".acl.gbs.gz": pack(inside)})})


def gbs_path(afu_id):
    return f"/srv/intel.com/fpga/{ARRIA10}/{afu_id}.gbs"


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def compile_c(source, target, *flags):
    if not shutil.which("cc") or not Path("/usr/include/linux/fpga-dfl.h").exists():
        unavailable("this needs a C compiler and the kernel's headers: install gcc and libc6-dev")
    output(["cc", *flags, "-o", target, source])
    return target


def compile_card(folder):
    return compile_c(Path(__file__).with_name("card.c"), folder / "card.so", "-shared", "-fPIC")


class Card:
    """Start `program` with `environment`, and it is the hook on a machine whose FMEs answer."""

    def __init__(self, folder, library):
        folder.mkdir()
        self._folder = folder
        self.environment = {"LD_PRELOAD": str(library), "CARD": str(folder)}
        self.program = folder / "intel-fpga-crihook"
        self.program.symlink_to(PROGRAM)
        (folder / "requests").touch()

    def connect(self, fme, number, afu_id_file):
        (self._folder / f"{fme}.{number}").symlink_to(afu_id_file)

    def take_requests(self):
        requests = (self._folder / "requests").read_text().splitlines()
        (self._folder / "requests").write_text("")
        return requests
