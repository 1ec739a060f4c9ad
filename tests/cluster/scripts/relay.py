"""Carries connections into the cluster's network namespace, and keeps that namespace alive.

It runs inside the namespace. Its arguments are listening sockets that were opened outside, and stay there.
"""

import asyncio
import contextlib
import socket
import sys


async def copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()


async def carry(outer_reader, outer_writer):
    with contextlib.closing(outer_writer), contextlib.suppress(OSError):
        inner_reader, inner_writer = await asyncio.open_connection(*outer_writer.get_extra_info("sockname"))
        await asyncio.gather(copy(outer_reader, inner_writer), copy(inner_reader, outer_writer))


async def main():
    servers = [await asyncio.start_server(carry, sock=socket.socket(fileno=int(fd))) for fd in sys.argv[1:]]
    print("relaying", flush=True)
    await asyncio.gather(*(server.serve_forever() for server in servers))


if __name__ == "__main__":
    asyncio.run(main())
