"""Telling whose socket is at a path."""

import os
import socket


def identity(path: str) -> tuple[int, int] | None:
    """Tells a socket from its successor, which may well get the same inode."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def is_served(path: str) -> bool:
    with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK) as probe:
        return probe.connect_ex(path) == 0
