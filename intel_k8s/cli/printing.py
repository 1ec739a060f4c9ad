"""Results on stdout."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from intel_k8s.base.logs import printable


def print_json(result: Any) -> None:
    sys.stdout.write(json.dumps(result, indent=2) + "\n")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns as kubectl prints them: never cut or wrapped, so that grep and copying work."""
    cells = [list(columns), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
