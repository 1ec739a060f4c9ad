"""Builds the one-file executable in two steps, so that a change to our code repeats only the quick one.

    build.py runtime RUNTIME                 freeze Python and the pinned libraries (a minute)
    build.py append RUNTIME PACKAGE BINARY   add our package, whole (a second)

The first step never sees our code, so it takes the standard library and each library whole, less UNWANTED.
"""

import compileall
import importlib.metadata
import importlib.util
import inspect
import py_compile
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
UNWANTED = [
    *("tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "curses", "_curses", "_curses_panel"),
    *("readline", "sqlite3", "_sqlite3", "dbm", "_dbm", "_gdbm", "nis", "ossaudiodev", "antigravity", "this"),
    *("test", "lib2to3", "pydoc_data", "ensurepip", "venv", "distutils", "setuptools", "pkg_resources"),
    *("intel_k8s", "pydantic.v1", "pydantic.mypy"),
]


def is_wanted(module: str) -> bool:
    is_test = re.search(r"(\.|_)(tests?|testing|__main__)(\.|$)|\.test_", module)
    return not is_test and not any(f"{module}.".startswith(f"{name}.") for name in UNWANTED)


def library_packages() -> set[str]:
    pinned = re.findall(r"^([\w.-]+)==", (HERE.parents[1] / "requirements.txt").read_text(), re.MULTILINE)
    return {
        package
        for package, distributions in importlib.metadata.packages_distributions().items()
        if package.isidentifier() and any(name.lower().replace("_", "-") in pinned for name in distributions)
    }


def with_submodules(package: str) -> Iterator[str]:
    """Found by their files: PyInstaller's own search imports each package, which takes far longer."""
    if not is_wanted(package) or not (spec := importlib.util.find_spec(package)):
        return
    yield package
    for folder in spec.submodule_search_locations or ():
        for path in Path(folder).rglob("*"):
            if name := inspect.getmodulename(path):
                parts = (package, *path.parent.relative_to(folder).parts, name)
                if "__pycache__" not in parts and name != "__init__":
                    yield ".".join(parts)


def freeze_runtime(runtime: Path) -> None:
    from PyInstaller.__main__ import run

    packages = sys.stdlib_module_names | library_packages()
    modules = sorted(
        module for package in packages for module in with_submodules(package) if is_wanted(module)
    )
    with tempfile.TemporaryDirectory() as scratch:
        run(
            [
                *("--onefile", "--optimize=2", "--log-level=WARN", "--noupx"),
                *(f"--name={runtime.name}", f"--distpath={runtime.parent}"),
                *(f"--workpath={scratch}", f"--specpath={scratch}"),
                *(f"--hidden-import={module}" for module in modules),
                *(f"--exclude-module={module}" for module in UNWANTED),
                str(HERE / "launcher.py"),
            ]
        )


def append_package(runtime: Path, package: Path, binary: Path) -> None:
    binary.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(runtime, binary)
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(binary, "a", zipfile.ZIP_DEFLATED) as archive,
    ):
        copy = Path(scratch, package.name)
        shutil.copytree(package, copy, ignore=shutil.ignore_patterns("__pycache__"))
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # unpacking does not keep the files' times
        if not compileall.compile_dir(copy, quiet=1, optimize=2, invalidation_mode=unchecked):
            sys.exit(f"{package} does not compile")
        for path in sorted(copy.rglob("*")):
            archive.write(path, path.relative_to(scratch))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["runtime", runtime]:
            freeze_runtime(Path(runtime))
        case ["append", runtime, package, binary]:
            append_package(Path(runtime), Path(package), Path(binary))
        case _:
            sys.exit(__doc__)
