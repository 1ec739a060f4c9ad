"""Runs the benchmarks, prints a table, and writes the same as JSON."""

import argparse
import importlib
import json
import os
import platform
import sys
import sysconfig
import traceback
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn
from rich.table import Table

from tests import REPOSITORY
from tests.benchmarks.harness import AS_IN_THE_IMAGE
from tests.support import run

NAMES = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--json", type=Path, default=REPOSITORY / "build/bench.json", metavar="FILE")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(NAMES)}")

    results, broken = [], []
    columns = SpinnerColumn(), "{task.description}", MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("compiling bytecode", total=len(options.names or NAMES))
        compile_bytecode()
        for name in options.names or NAMES:
            progress.update(task, description=name)
            try:
                for result in importlib.import_module(f"tests.benchmarks.bench_{name}").measure():
                    progress.console.print(f"{result.work}: {result.value:.4g} {result.unit}", style="dim")
                    results.append((name, result))
            except Exception:
                progress.console.print(traceback.format_exc(), markup=False)
                broken.append(name)
            progress.advance(task)

    print_table(results)
    write_json(results, broken, options.json)
    print(f"Written to {options.json}" + (f". These did not finish: {', '.join(broken)}" if broken else ""))
    return 0 if not broken and all(result.met for _, result in results) else 1


def compile_bytecode():
    folders = [REPOSITORY / "intel_k8s", sysconfig.get_path("purelib")]
    run("-m", "compileall", "-qq", "-j0", *folders, program=sys.executable, env=AS_IN_THE_IMAGE)


def print_table(results):
    table = Table("Work", "Measured", "At most", "", box=None)
    for _, result in results:
        verdict = "" if result.target is None else "[green]met" if result.met else "[red]MISSED"
        target = "" if result.target is None else f"{result.target:g}"
        table.add_row(result.work, f"{result.value:.4g} {result.unit}", target, verdict)
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def write_json(results, broken, path):
    report = {
        "machine": {
            "cores": os.cpu_count(),
            "kernel": platform.release(),
            "python": platform.python_version(),
        },
        "results": [{"benchmark": name, **result._asdict(), "met": result.met} for name, result in results],
        "unfinished": broken,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(report, indent=2) + "\n")


sys.exit(main())
