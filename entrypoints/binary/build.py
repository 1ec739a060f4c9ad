"""Builds the one-file executable in two steps, so that a change to our code repeats only the quick one.

    build.py runtime amd64|arm64 FOLDER RUNTIME   pack the folder that environment.py has laid out
    build.py append RUNTIME PACKAGE BINARY        add our package

The file is PyInstaller's bootloader and archive. PyInstaller's own search for modules has to run them, so it
cannot build for another architecture. The folder holds only what we ship, and is packed whole instead.
"""

import importlib.util
import marshal
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

import PyInstaller
from elftools.elf.elffile import ELFFile
from environment import MACHINES, STDLIB, VERSION, compile_all, install_wheels
from PyInstaller.archive.writers import CArchiveWriter, ZlibArchiveWriter
from PyInstaller.compat import PY3_BASE_MODULES

LAUNCHER = Path(__file__).with_name("launcher.py")
LIBPYTHON = f"libpython{VERSION}.so.1.0"
LOADERS = ("pyimod01_archive", "pyimod02_importers", "pyimod03_ctypes")
NOT_NEEDED_TO_RUN = re.compile(
    r"^bin/|(^|/)(__pycache__|tests?)/|\.(py|pyi|typed|pyx|pxd|pxi|c|cc|cpp|h|hpp)$|\.dist-info/(?!METADATA)"
)


class Entry(NamedTuple):
    """A member of the archive: a (b)inary, data (x), a (m)odule, a (s)cript, an (o)ption or the PY(z)."""

    name: str
    source: Path | str
    compress: bool
    kind: str


def compiled(source: Path) -> Path:
    return Path(importlib.util.cache_from_source(source, optimization=2))


def modules_in(root: Path) -> dict[str, Path | None]:
    """Each module's source by its name, and None for a namespace package."""
    found: dict[str, Path | None] = {}
    for source in sorted(root.rglob("*.py")):
        parts = source.relative_to(root).with_suffix("").parts
        if parts[0] != "site-packages":
            for depth in range(1, len(parts)):
                found.setdefault(".".join(parts[:depth]), None)
            found[".".join(parts).removesuffix(".__init__")] = source
    return found


def pack_modules(stdlib: Path, scratch: Path) -> list[Entry]:
    """Python starts from a zip file of a few modules, and then reads the others from the PYZ, in place."""
    modules = modules_in(stdlib) | modules_in(stdlib / "site-packages")
    first, rest = scratch / "base_library.zip", scratch / "PYZ.pyz"
    with zipfile.ZipFile(first, "w") as archive:
        for name in [name for name in modules if name.partition(".")[0] in PY3_BASE_MODULES]:
            if source := modules.pop(name):
                archive.write(compiled(source), source.relative_to(stdlib).with_suffix(".pyc"))
    code = {name: marshal.loads(compiled(path).read_bytes()[16:]) for name, path in modules.items() if path}
    ZlibArchiveWriter(rest, [(name, path, "PYMODULE-2") for name, path in modules.items()], code)
    return [Entry(first.name, first, True, "x"), Entry(rest.name, rest, False, "z")]


def files_to_unpack(folder: Path) -> dict[str, Path]:
    """Extension modules, the libraries that they link to, and packages' data."""
    site = folder / STDLIB / "site-packages"
    files = {str(path.relative_to(site)): path for path in sorted(site.rglob("*")) if path.is_file()}
    files = {name: path for name, path in files.items() if not NOT_NEEDED_TO_RUN.search(name)}
    files |= {str(path.relative_to(folder / "lib")): path for path in folder.glob(f"{STDLIB}/*/*.so")}
    files[LIBPYTHON] = folder / "lib" / LIBPYTHON
    unread = [path for name, path in files.items() if is_binary(name)]
    while unread:
        for name in linked_to(unread.pop()):
            if name not in files and (library := folder / "lib" / name).exists():  # the others are glibc's
                files[name] = library
                unread.append(library)
    return files


def is_binary(name: str) -> bool:
    return ".so" in Path(name).suffixes


def linked_to(binary: Path) -> list[str]:
    with binary.open("rb") as file:
        return [tag.needed for tag in ELFFile(file).get_section_by_name(".dynamic").iter_tags("DT_NEEDED")]


def pack_runtime(architecture: str, folder: Path, runtime: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        install_wheels(architecture, [f"pyinstaller=={PyInstaller.__version__}"], scratch)
        (bootloader,) = scratch.glob("PyInstaller/bootloader/*/run")
        compile_all(loader := scratch / "PyInstaller/loader")
        entries = [
            *[Entry("O", "", False, "o")] * 2,
            Entry("struct", compiled(folder / STDLIB / "struct.py"), True, "m"),
            *(Entry(module, compiled(loader / f"{module}.py"), True, "m") for module in LOADERS),
            *(
                Entry(path.stem, str(path), True, "s2")
                for path in (loader / "pyiboot01_bootstrap.py", LAUNCHER)
            ),
            *pack_modules(folder / STDLIB, scratch),
            *(
                Entry(name, path, True, "b" if is_binary(name) else "x")
                for name, path in sorted(files_to_unpack(folder).items())
            ),
        ]
        CArchiveWriter(scratch / "archive", entries, LIBPYTHON)
        runtime.write_bytes(bootloader.read_bytes() + (scratch / "archive").read_bytes())
    runtime.chmod(0o755)


def append_package(runtime: Path, package: Path, binary: Path) -> None:
    binary.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(runtime, binary)
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(binary, "a", zipfile.ZIP_DEFLATED) as archive,
    ):
        copy = Path(scratch, package.name)
        shutil.copytree(package, copy, ignore=shutil.ignore_patterns("__pycache__"))
        compile_all(copy)
        for path in sorted(copy.rglob("*")):
            archive.write(path, path.relative_to(scratch))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["runtime", architecture, folder, runtime] if architecture in MACHINES:
            pack_runtime(architecture, Path(folder), Path(runtime))
        case ["append", runtime, package, binary]:
            append_package(Path(runtime), Path(package), Path(binary))
        case _:
            sys.exit(__doc__)
