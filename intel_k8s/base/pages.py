"""The JSON pages that roles add to the server for health and metrics."""

from collections.abc import Callable

# By name. Each is made in a thread when it is asked for, and may block.
PAGES: dict[str, Callable[[], bytes]] = {}
