"""The HTTPS server. Anything in the cluster can reach it, so every wait and every buffer has a limit."""

import asyncio
import contextlib
import logging
import ssl
from collections.abc import AsyncIterator, Mapping
from typing import get_args

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client import Counter

from intel_k8s.admission.review import Mutation, Outcome, answer
from intel_k8s.base.errors import SetupError

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 8 << 20  # the API server takes objects of up to 3 MiB
MAX_BUFFERED_BYTES = 3 * MAX_BODY_BYTES  # of all the bodies that are still arriving
STALL_SECONDS = 10  # for a handshake, a first request or a body; the API server gives up as soon
IDLE_SECONDS = 120  # the API server drops an idle connection after 90, and should be the one that does
LINGER_SECONDS = 0.5  # on stopping, for requests that are already on their way

_JSON = "application/json"
_HEADERS = {"Content-Type": _JSON}


class NotReady(Exception):
    """A mutation cannot decide yet. The registration's failure policy decides instead."""


REVIEWS = Counter("intel_k8s_webhook_reviews_total", "Requests to the webhook.", ("path", "outcome"))


class _Server:
    def __init__(self, routes: Mapping[str, Mutation]) -> None:
        self._routes = routes
        http_log = logging.getLogger(f"{__name__}.http")
        http_log.addFilter(_is_our_fault)
        self._http = web.Server(
            self._handle,
            logger=http_log,
            access_log=None,
            keepalive_timeout=IDLE_SECONDS,
            auto_decompress=False,
        )
        self._silent: set[web.RequestHandler] = set()  # connections that have sent no request yet
        self._receiving = 0
        self._buffered = 0
        self._stopping = False
        for path in routes:
            for outcome in get_args(Outcome):
                REVIEWS.labels(path, outcome)  # a rate needs the series to exist before its first count

    def connect(self) -> web.RequestHandler:
        def drop_if_silent() -> None:
            if connection in self._silent:
                self._silent.remove(connection)
                connection.force_close()

        connection = self._http()
        self._silent.add(connection)
        asyncio.get_running_loop().call_later(STALL_SECONDS, drop_if_silent)
        return connection

    async def drain(self) -> None:
        """aiohttp's own shutdown stops reading at once, which would lose a body that is half way here."""
        self._stopping = True
        await asyncio.sleep(LINGER_SECONDS)
        while self._receiving:  # noqa: ASYNC110 (each ends within STALL_SECONDS)
            await asyncio.sleep(0.02)
        self._http.pre_shutdown()
        await self._http.shutdown(timeout=1)

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        self._silent.discard(request.protocol)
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
            return _reject(path, "malformed", *rejected.args)
        except NotReady as error:
            return _reject(path, "unavailable", 503, str(error))
        REVIEWS.labels(path, outcome).inc()
        if reason:
            log.log(logging.INFO if outcome == "refused" else logging.DEBUG, "%s refused: %s", path, reason)
        response = web.Response(body=reply, headers=_HEADERS)
        if self._stopping:
            response.force_close()
        return response

    async def _receive(self, request: web.BaseRequest) -> bytes:
        too_large = _Rejected(413, f"the body is larger than {MAX_BODY_BYTES >> 20} MiB")
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise too_large
        chunks, size = [], 0
        self._receiving += 1
        try:
            async with asyncio.timeout(STALL_SECONDS):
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
            raise _Rejected(408, f"the body did not arrive within {STALL_SECONDS} s") from None
        except (OSError, web.RequestPayloadError, HttpProcessingError):
            raise _Rejected(400, "the body was cut short") from None
        finally:
            self._receiving -= 1
            self._buffered -= size
        return b"".join(chunks)


class _Rejected(Exception):
    """An HTTP status and its reason, for a request that holds no review."""


def _reject(path: str, outcome: str, status: int, reason: str) -> web.Response:
    REVIEWS.labels(path, outcome).inc()
    log.debug("%s answered %d: %s", path, status, reason)
    response = web.Response(status=status, text=f"{reason}\n")
    response.force_close()
    return response


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for each request that is not HTTP, so any client could flood the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


@contextlib.asynccontextmanager
async def serve(
    routes: Mapping[str, Mutation], address: str, port: int, tls: ssl.SSLContext
) -> AsyncIterator[None]:
    server = _Server(routes)
    try:
        listener = await asyncio.get_running_loop().create_server(
            server.connect, address or None, port, ssl=tls, ssl_handshake_timeout=STALL_SECONDS, backlog=1024
        )
    except OSError as error:
        raise SetupError(
            f"cannot listen on {address}:{port}: {error.strerror}",
            fix="choose another with --port and --bind-address",
        ) from error
    log.info("serving %s on %s:%d", ", ".join(routes), address, listener.sockets[0].getsockname()[1])
    try:
        yield
    finally:
        listener.close()
        await server.drain()
