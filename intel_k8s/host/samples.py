"""Simulated machines, for `--sample`. None of them is a capture of real hardware.

Each is a text file in one of our `samples` folders, in the form that `host.tree` describes. Its first line
says what it is, and a line `include NAME` brings in another. Names with a leading `_` are only for including.
"""

import functools
import re
from pathlib import Path

from intel_k8s.base.errors import UsageError
from intel_k8s.host.tree import Tree, parse_tree


@functools.cache
def sample_files() -> dict[str, Path]:
    return {file.stem: file for file in Path(__file__).parents[1].glob("**/samples/*.txt")}


def sample_names() -> list[str]:
    return sorted(name for name in sample_files() if not name.startswith("_"))


def load_sample(name: str) -> Tree:
    if name not in sample_names():
        raise UsageError(
            f"there is no sample named {name!r}", fix=f"choose one of {', '.join(sample_names())}"
        )
    return parse_tree(_text(name))


def _text(name: str) -> str:
    text = sample_files()[name].read_text(encoding="utf-8")
    return re.sub(r"(?m)^include (\S+)$", lambda line: _text(line[1]), text)
