"""The HTTPS server. Anything in the cluster can reach it, so every wait and every buffer has a limit."""

import asyncio
import contextlib
import logging
import socket
import ssl
from collections.abc import AsyncIterator, Mapping

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client import Counter

from intel_k8s.admission.review import Mutation, Outcome, answer
from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 512  # each API server uses a few; the usual limit on open files is 1024
MAX_BODY_BYTES = 8 << 20  # the API server takes objects of up to 3 MiB
MAX_BUFFERED_BYTES = 3 * MAX_BODY_BYTES  # of all the bodies that are still arriving
STALL_SECONDS = 10  # for a handshake, a first request or a body; the API server gives up as soon
IDLE_SECONDS = 120  # the API server drops an idle connection after 90, and should be the one that does
LINGER_SECONDS = 0.5  # on stopping, for requests that are already on their way

_JSON = "application/json"
_HEADERS = {"Content-Type": _JSON}


class NotReady(Exception):
    """Raised by a mutation that cannot decide yet. The registration's failure policy then decides."""


REVIEWS = Counter("intel_k8s_webhook_reviews_total", "Requests to the webhook.", ("path", "outcome"))


class ReviewServer:
    def __init__(self, routes: Mapping[str, Mutation], stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._routes = routes
        http_log = logging.getLogger(f"{__name__}.http")
        http_log.addFilter(_is_our_fault)
        self._http = web.Server(
            self.handle,
            logger=http_log,
            access_log=None,
            keepalive_timeout=IDLE_SECONDS,
            auto_decompress=False,
        )
        self._sockets: dict[web.RequestHandler, socket.socket] = {}  # the one longest unused comes first
        self._handshakes: set[asyncio.Task[None]] = set()
        self._problems = ProblemLog(log)
        self._silent: set[web.RequestHandler] = set()  # connections that have sent no request yet
        self._receiving = 0
        self._buffered = 0
        self.is_stopping = False  # each answer then closes its connection
        for path in routes:
            for outcome in Outcome:
                REVIEWS.labels(path, outcome)  # a rate needs the series to exist before its first count

    async def accept(self, listener: socket.socket, tls: ssl.SSLContext) -> None:
        """Take connections. asyncio's own server could neither count nor end those still in a handshake."""
        loop = asyncio.get_running_loop()

        async def shake_hands(connection: web.RequestHandler, accepted: socket.socket) -> None:
            with contextlib.suppress(OSError):
                await loop.connect_accepted_socket(lambda: connection, accepted, ssl=tls)

        while True:
            try:
                accepted, _ = await loop.sock_accept(listener)
            except OSError as error:
                self._problems.report([f"cannot accept a connection: {error.strerror}"])
                await asyncio.sleep(0.1)
                continue
            self._make_room()
            self._sockets[connection := self._http()] = accepted
            self._silent.add(connection)
            loop.call_later(self._stall_seconds, self._drop_if_silent, connection)
            self._handshakes.add(task := asyncio.create_task(shake_hands(connection, accepted)))
            task.add_done_callback(self._handshakes.discard)
            await asyncio.sleep(0)  # a flood of connections must not starve the reviews

    def _make_room(self) -> None:
        """At the limit of connections, close the one that is longest unused.

        Refusing new ones instead would let idle clients shut the API server out.
        """
        if len(self._sockets) >= MAX_CONNECTIONS:
            self._sockets = {key: each for key, each in self._sockets.items() if each.fileno() != -1}
        if len(self._sockets) >= MAX_CONNECTIONS:
            limit = f"{MAX_CONNECTIONS} connections are open, which is the limit"
            self._problems.report([f"{limit}, so each new one closes the one that is longest unused"])
            self._drop(next(iter(self._sockets)))
        elif len(self._sockets) < MAX_CONNECTIONS / 2:
            self._problems.report([])

    def _drop_if_silent(self, connection: web.RequestHandler) -> None:
        if connection in self._silent:
            self._drop(connection)

    def _drop(self, connection: web.RequestHandler) -> None:
        self._silent.discard(connection)
        with contextlib.suppress(KeyError, OSError):  # it has ended already
            self._sockets.pop(connection).shutdown(socket.SHUT_RDWR)

    async def drain(self) -> None:
        """Finish the requests in hand. aiohttp's own shutdown would lose a body that is half way here."""
        await asyncio.sleep(LINGER_SECONDS)
        while self._receiving:  # noqa: ASYNC110 (each ends within STALL_SECONDS)
            await asyncio.sleep(0.02)
        self._http.pre_shutdown()
        await self._http.shutdown(timeout=1)

    async def handle(self, request: web.BaseRequest) -> web.Response:
        self._silent.discard(request.protocol)
        if accepted := self._sockets.pop(request.protocol, None):
            self._sockets[request.protocol] = accepted
        path = request.path
        if (mutate := self._routes.get(path)) is None:
            return web.Response(status=404, text=f"the paths are {', '.join(self._routes)}\n")
        try:
            if request.headers.get("Content-Type") != _JSON and request.content_type != _JSON:
                raise _Rejected(400, f"the Content-Type must be {_JSON}")
            content = request.content
            # A review usually arrives in one piece, and then needs no timer.
            if not (body := content.read_nowait() if content.is_eof() else await self._receive(request)):
                raise _Rejected(400, "the body is empty; expected an AdmissionReview")
            reply, outcome, reason = answer(body, mutate)
        except _Rejected as rejected:
            return _reject(path, Outcome.MALFORMED, *rejected.args)
        except NotReady as error:
            return _reject(path, Outcome.UNAVAILABLE, 503, str(error))
        REVIEWS.labels(path, outcome).inc()
        if reason:
            log.log(
                logging.INFO if outcome == Outcome.REFUSED else logging.DEBUG, "%s refused: %s", path, reason
            )
        response = web.Response(body=reply, headers=_HEADERS)
        if self.is_stopping:
            response.force_close()
        return response

    async def _receive(self, request: web.BaseRequest) -> bytes:
        too_large = _Rejected(413, f"the body is larger than {MAX_BODY_BYTES >> 20} MiB")
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise too_large
        chunks, size = [], 0
        self._receiving += 1
        try:
            async with asyncio.timeout(self._stall_seconds):
                while chunk := await request.content.readany():
                    chunks.append(chunk)
                    size += len(chunk)
                    self._buffered += len(chunk)
                    if size > MAX_BODY_BYTES:
                        raise too_large
                    # Small bodies pass regardless, so that stalled large ones cannot shut pods out.
                    if self._buffered > MAX_BUFFERED_BYTES and size > MAX_BODY_BYTES // 64:
                        raise NotReady("too many large reviews are arriving at once")
        except TimeoutError:
            raise _Rejected(408, f"the body did not arrive within {self._stall_seconds} s") from None
        except (OSError, web.RequestPayloadError, HttpProcessingError):
            raise _Rejected(400, "the body was cut short") from None
        finally:
            self._receiving -= 1
            self._buffered -= size
        return b"".join(chunks)


class _Rejected(Exception):
    """Raised with an HTTP status and a reason, for a request that holds no review."""


def _reject(path: str, outcome: Outcome, status: int, reason: str) -> web.Response:
    REVIEWS.labels(path, outcome).inc()
    log.debug("%s answered %d: %s", path, status, reason)
    response = web.Response(status=status, text=f"{reason}\n")
    response.force_close()
    return response


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Filter out aiohttp's traceback for a request that is not HTTP: any client could flood the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


@contextlib.asynccontextmanager
async def serve(
    routes: Mapping[str, Mutation],
    address: str,
    port: int,
    tls: ssl.SSLContext,
    stall_seconds: float = STALL_SECONDS,
) -> AsyncIterator[None]:
    """Answer reviews at each route for as long as the block runs."""
    server = ReviewServer(routes, stall_seconds)
    both = not address and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family, backlog=1024, dualstack_ipv6=both)
    except OSError as error:
        raise SetupError(
            f"cannot listen on {address}:{port}: {str(error.strerror).partition(' (while')[0]}",
            fix="choose another with --port and --bind-address",
        ) from error
    listener.setblocking(False)
    log.info("serving %s on %s:%d", ", ".join(routes), address, listener.getsockname()[1])
    accepting = asyncio.create_task(server.accept(listener, tls))
    try:
        yield
    finally:
        server.is_stopping = True  # before any wait, since /readyz says so already
        accepting.cancel()
        await asyncio.wait([accepting])
        listener.close()
        await server.drain()
