"""A loopback HTTPS proxy in front of the real API server, for faults that depend on what a request is.

It passes bearer tokens on, so the server's own authentication and RBAC decide. Client certificates stop here.
"""

import asyncio
import collections
import contextlib
import socket
import ssl
import threading
import time
from dataclasses import dataclass
from typing import NamedTuple

import aiohttp
from aiohttp import web

_PASSED_ON = ("Authorization", "Accept", "Content-Type", "User-Agent", "Retry-After")


class Request(NamedTuple):
    client: str
    method: str
    path: str
    body: bytes


class Refuse(NamedTuple):
    status: int
    done_anyway: bool = False  # the API server gets the request, and only its answer is lost


HANG_UP = object()
SWALLOW = object()  # no answer, for as long as the client waits


@dataclass(eq=False)
class _Watch:
    request: Request
    transport: asyncio.Transport
    silent: bool = False


class HttpProxy:
    """Use as `with HttpProxy(api) as proxy`, and point each client's kubeconfig at `proxy.url_for(name)`."""

    def __init__(self, api):
        self.meddlers = []  # each takes a Request, and returns a Refuse, HANG_UP, SWALLOW or None
        self.answers = collections.Counter()  # by status; a watch that ends in 410 counts too
        self.given_up = []  # (Request, seconds) for each silence that its client has ended
        self._api = api
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._tls.load_cert_chain(*api.authority.issue("proxy", hosts=["127.0.0.1"]))
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._cleanup = contextlib.AsyncExitStack()
        self._watches = []
        self._passing = asyncio.Event()
        self._passing.set()

    def __enter__(self):
        self._thread.start()
        self._run(self._connect())
        return self

    def __exit__(self, *_):
        self._run(self._cleanup.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def url_for(self, client):
        return self._run(self._listen(client))

    @contextlib.contextmanager
    def meddling(self, meddler):
        self.meddlers = [*self.meddlers, meddler]
        try:
            yield
        finally:
            self.meddlers = [each for each in self.meddlers if each is not meddler]

    @contextlib.contextmanager
    def holding(self):
        """New requests wait until the block ends, so that clients do not see the API server go away."""
        self._loop.call_soon_threadsafe(self._passing.clear)
        try:
            yield
        finally:
            self._loop.call_soon_threadsafe(self._passing.set)

    def silence_watch(self, client, choose):
        """One of the client's watches stays open and carries nothing more. Gives its Request, or None."""

        async def silence():
            watches = {each.request: each for each in self._watches if each.request.client == client}
            if not watches:
                return None
            watch = watches[choose(sorted(watches))]
            watch.silent = True
            return watch.request

        return self._run(silence())

    def cut_watches(self):
        """Silent ones are out of reach."""
        for watch in list(self._watches):
            if not watch.silent:
                self._loop.call_soon_threadsafe(watch.transport.abort)

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _connect(self):
        connector = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=self._api.ca_file), limit=0)
        session = aiohttp.ClientSession(self._api.url, connector=connector, timeout=aiohttp.ClientTimeout())
        self._session = await self._cleanup.enter_async_context(session)

    async def _listen(self, client):
        async def handle(incoming):
            return await self._handle(incoming, client)

        runner = web.ServerRunner(web.Server(handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        self._cleanup.push_async_callback(runner.cleanup)
        listener = socket.create_server(("127.0.0.1", 0))
        await web.SockSite(runner, listener, ssl_context=self._tls).start()
        return f"https://127.0.0.1:{listener.getsockname()[1]}"

    async def _handle(self, incoming, client):
        transport = incoming.transport
        # When the API server is away, the client must see no answer either.
        with contextlib.suppress(aiohttp.ClientError, OSError):
            request = Request(client, incoming.method, incoming.path, await incoming.read())
            await self._passing.wait()
            fault = next(filter(None, (meddler(request) for meddler in self.meddlers)), None)
            if fault is None:
                return await self._forward(incoming, request)
            if fault is SWALLOW:
                await self._say_nothing(request, time.monotonic())
            if isinstance(fault, Refuse):
                return await self._refuse(incoming, request, fault)
        if transport:
            transport.abort()
        return web.Response()

    def _send(self, incoming, request):
        headers = _passed_on(incoming.headers)
        return self._session.request(request.method, incoming.rel_url, headers=headers, data=request.body)

    async def _refuse(self, incoming, request, fault):
        if fault.done_anyway and request.method != "GET":
            async with self._send(incoming, request) as answer:
                await answer.read()
        self.answers[fault.status] += 1
        status = {"kind": "Status", "status": "Failure", "code": fault.status, "message": "an injected fault"}
        headers = {"Retry-After": "1"} if fault.status == 429 else {}
        return web.json_response(status, status=fault.status, headers=headers)

    async def _forward(self, incoming, request):
        async with self._send(incoming, request) as answer:
            self.answers[answer.status] += 1
            head = {"status": answer.status, "headers": _passed_on(answer.headers)}
            if answer.status != 200 or "watch" not in incoming.query:
                return web.Response(body=await answer.read(), **head)
            response = web.StreamResponse(**head)
            await response.prepare(incoming)
            await self._carry(_Watch(request, incoming.transport), answer, response)
            return response

    async def _carry(self, watch, answer, response):
        self._watches.append(watch)
        heard_at = time.monotonic()
        try:
            async for chunk in answer.content.iter_any():
                if watch.silent:
                    break
                self.answers[410] += chunk.startswith(b'{"type":"ERROR"') and b'"code":410' in chunk
                await response.write(chunk)
                heard_at = time.monotonic()
        except aiohttp.ClientError:
            if not watch.silent:
                raise
        except asyncio.CancelledError:
            if watch.silent:
                self.given_up.append((watch.request, time.monotonic() - heard_at))
            raise
        finally:
            self._watches.remove(watch)
        if watch.silent:
            await self._say_nothing(watch.request, heard_at)

    async def _say_nothing(self, request, since):
        """A client that hangs up cancels this."""
        try:
            await asyncio.Event().wait()
        finally:
            self.given_up.append((request, time.monotonic() - since))


def _passed_on(headers):
    return {name: headers[name] for name in _PASSED_ON if name in headers}
