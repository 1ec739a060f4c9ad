"""What each release offered and stored, held against today's program.

A folder such as `0.1.0/` was written by that release, through `record.py`, and is never written again.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
INPUTS = FOLDER / "inputs"
RELEASES = sorted(path.parent for path in FOLDER.glob("*/flags.yaml"))
