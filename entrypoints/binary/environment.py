"""Lays out Python and the pinned libraries, from which both the image and the binary are made.

    environment.py amd64|arm64 FOLDER

Python is conda-forge's, which runs on old releases of glibc, in the minor version that runs this script.
Nothing that is fetched is run, so any machine can build for either architecture.
"""

import asyncio
import compileall
import py_compile
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler
from packaging.requirements import Requirement

REQUIREMENTS = Path(__file__).resolve().parents[2] / "requirements.txt"
PREFIX = "/opt/intel-k8s"  # where the image has the folder
GLIBC_MINOR = 28
VERSION = "{}.{}".format(*sys.version_info)
STDLIB = f"lib/python{VERSION}"
MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
CONDA_PLATFORMS = {"amd64": "linux-64", "arm64": "linux-aarch64"}

# What conda-forge's Python comes with for terminals, windows, databases and compilers.
UNUSED_PACKAGES = (
    *("ncurses", "readline", "tk", "libnsl", "libsqlite", "icu"),
    *("ld_impl", "zstd", "libgomp", "_openmp"),
)
UNUSED_MODULES = [
    *("tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "curses", "_curses", "_curses_panel"),
    *("readline", "sqlite3", "_sqlite3", "dbm", "nis", "ossaudiodev", "test", "lib2to3", "pydoc_data"),
    *("ensurepip", "venv", "distutils"),
]
UNUSED_FILES = [
    *("include", "share", "*compiler_compat", "lib/pkgconfig", "lib/*.a", "**/__pycache__"),
    *(f"{STDLIB}/config-*", f"{STDLIB}/lib-dynload/_*test*"),
    *(f"{STDLIB}/{form.format(name)}" for name in UNUSED_MODULES for form in ("{}", "{}.py", "*/{}.*.so")),
]


async def install_python(architecture: str, folder: Path) -> None:
    platform = CONDA_PLATFORMS[architecture]
    oldest_host = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in (("__glibc", f"2.{GLIBC_MINOR}"), ("__unix", "0"))
    ]
    packages = await rattler.solve(
        ["conda-forge"],
        [f"python={VERSION}", "libstdcxx"],
        platforms=[platform, "noarch"],
        virtual_packages=oldest_host,
    )
    with tempfile.TemporaryDirectory() as cache:  # files are linked from it, and we change them
        await rattler.install(
            [package for package in packages if not package.name.normalized.startswith(UNUSED_PACKAGES)],
            folder,
            cache_dir=Path(cache),
            platform=rattler.Subdir(platform),
            alternative_target_prefix=PREFIX,
            show_progress=False,
        )


def install_wheels(architecture: str, requirements: list[str], folder: Path) -> None:
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(GLIBC_MINOR, 16, -1))]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--upgrade"]
    platforms = [f"--platform={tag}_{MACHINES[architecture]}" for tag in tags]
    subprocess.run([*pip, "--only-binary=:all:", *platforms, f"--target={folder}", *requirements], check=True)


def pinned(architecture: str) -> list[str]:
    """The pins for that architecture. pip would judge their markers by this machine."""
    pins = [Requirement(line) for line in REQUIREMENTS.read_text().splitlines() if not line.startswith("#")]
    machine = {"platform_machine": MACHINES[architecture]}
    return [f"{pin.name}{pin.specifier}" for pin in pins if not pin.marker or pin.marker.evaluate(machine)]


def trim(folder: Path) -> None:
    for path in [path for pattern in UNUSED_FILES for path in folder.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    programs = [folder / f"bin/python{VERSION}", *folder.glob("lib/*.so*"), *folder.glob(f"{STDLIB}/*/*.so")]
    subprocess.run(["strip", "--strip-unneeded", *filter(is_elf, programs)], check=True)


def is_elf(path: Path) -> bool:
    return not path.is_symlink() and path.read_bytes().startswith(b"\x7fELF")


def compile_all(folder: Path, **options: str) -> None:
    """Compile for `python -OO`, the way that we run. Copying does not keep the files' times."""
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        folder, quiet=1, workers=0, optimize=2, invalidation_mode=unchecked, **options
    ):
        sys.exit(f"{folder} does not compile")


def lay_out(architecture: str, folder: Path) -> None:
    asyncio.run(install_python(architecture, folder))
    trim(folder)
    install_wheels(architecture, pinned(architecture), folder / STDLIB / "site-packages")
    compile_all(folder / STDLIB, ddir=f"{PREFIX}/{STDLIB}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [architecture, folder] if architecture in MACHINES:
            lay_out(architecture, Path(folder).resolve())
        case _:
            sys.exit(__doc__)
