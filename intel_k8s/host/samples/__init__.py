"""Simulated machines, for `--sample`. None of them is a capture of real hardware.

Each is a text file here, in the form that `host.tree` describes. Its first line says what it is, and a line
`include NAME` brings in another file. Names that start with an underscore are only for including.
"""

import re
from pathlib import Path

from intel_k8s.base.errors import UsageError
from intel_k8s.host.tree import Tree, parse_tree

_FOLDER = Path(__file__).parent


def sample_names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("[!_]*.txt"))


def load_sample(name: str) -> Tree:
    if name not in sample_names():
        raise UsageError(
            f"there is no sample named {name!r}", fix=f"choose one of {', '.join(sample_names())}"
        )
    return parse_tree(_text(name))


def _text(name: str) -> str:
    text = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    return re.sub(r"(?m)^include (\S+)$", lambda line: _text(line[1]), text)
