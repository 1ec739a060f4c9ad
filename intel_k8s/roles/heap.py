"""Keeps the resident memory of a long-running process near what it uses."""

import asyncio

_TRIM_SECONDS = 30


async def return_free_pages() -> None:
    """glibc keeps the free pages in the middle of its heap, and each TLS connection leaves 256 KiB of them.

    Without this, a process that often reconnects looks as if it leaked.
    """
    await asyncio.sleep(_TRIM_SECONDS)
    try:
        import ctypes  # not at the start, which it would slow

        trim = ctypes.CDLL(None).malloc_trim
    except (ImportError, AttributeError):  # a Python without ctypes, or another C library
        return
    while True:
        trim(ctypes.c_size_t(0))
        await asyncio.sleep(_TRIM_SECONDS)
