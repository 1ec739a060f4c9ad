"""The client through which every request to the API server goes. It sends and returns plain JSON."""

import asyncio
import contextlib
import logging
import os
import socket
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

import aiohttp
import msgspec
from prometheus_client import Counter

from intel_k8s import __version__
from intel_k8s.base import progress
from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.base.prose import explained
from intel_k8s.kube.credentials import load_credentials
from intel_k8s.kube.errors import ApiError, Forbidden, NotFound, Unavailable, refusal
from intel_k8s.kube.kinds import Kind, Object, Shape
from intel_k8s.kube.objects import Manifest
from intel_k8s.kube.settings import ClusterSettings, Credentials, NamespaceSettings

log = logging.getLogger(__name__)

T = TypeVar("T")

JSON = "application/json"
MERGE_PATCH = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
STRATEGIC_PATCH = "application/strategic-merge-patch+json"
APPLY_PATCH = "application/apply-patch+yaml"
METADATA_ONLY = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1"
FIELD_MANAGER = "intel-k8s"

CONNECT_SECONDS = 10
SILENCE_SECONDS = 30  # a dead connection looks like a slow answer
_THROTTLED_TRIES = 4

# Set for a leader's tasks and checked before each write. A process that was paused past its lease
# resumes its work before any timer can cancel it.
LEASE_IS_HELD: ContextVar[Callable[[], bool]] = ContextVar("lease_is_held", default=lambda: True)

REQUESTS = Counter("intel_k8s_api_requests_total", "Requests to the API server.", ["method", "code"])


class ApiTiming(NamedTuple):
    """How long to allow for the API server's ways, in seconds."""

    credentials: float = 60  # between readings of our token and certificates, which are rotated while we run
    starting: float = 15  # after an outage, a 403 may only mean that the server has yet to read the roles
    refusal: float = 2  # at any time, a list's refusal has to last this long before a watch believes it


class _PageMetadata(msgspec.Struct):
    version: str = msgspec.field(default="", name="resourceVersion")
    following: str = msgspec.field(default="", name="continue")


class Page(msgspec.Struct):
    """Part of a list. Items are left undecoded, so that a caller pays only for the fields that it reads."""

    metadata: _PageMetadata
    items: list[msgspec.Raw] | None = None


class Client:
    """Requests to the API server, with credentials that are kept current. Get one from `connect`."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        settings: ClusterSettings,
        credentials: Credentials,
        timing: ApiTiming,
    ):
        self.timing = timing
        chosen = settings.namespace if isinstance(settings, NamespaceSettings) else ""
        self.namespace = chosen or credentials.namespace
        self._session = session
        # `kubectl config use-context` in another window must not take a running tool to another cluster.
        self._settings = (
            settings if settings.is_role else settings.model_copy(update={"context": credentials.context})
        )
        self._credentials = credentials
        self._reloading = asyncio.Lock()
        self._loaded_at = time.monotonic()
        self._may_be_starting_until = 0.0

    async def get(self, kind: Kind[Shape], name: str, namespace: str = "") -> Shape | None:
        try:
            found: Shape = msgspec.json.decode(await self.request("GET", kind.path(namespace, name)))
        except NotFound:
            return None
        return found

    async def list(
        self,
        kind: Kind[Shape],
        namespace: str = "",
        *,
        labels: str = "",
        fields: str = "",
        metadata_only: bool = False,
    ) -> list[Shape]:
        """List a kind, in all namespaces if none is given. Items get their `apiVersion` and `kind`."""
        identity = {"apiVersion": kind.api_version, "kind": kind.name}
        selectors = {"labelSelector": labels, "fieldSelector": fields}
        accept = f"{METADATA_ONLY.format('List')},{JSON}" if metadata_only else JSON
        pages = self.pages(kind.path(namespace), selectors, accept=accept)
        return [msgspec.json.decode(item) | identity async for page in pages for item in page.items or ()]

    async def pages(
        self, path: str, params: Mapping[str, str], *, size: int = 200, accept: str = JSON
    ) -> AsyncIterator[Page]:
        """Yield a list's pages. The server builds the next one while the caller reads this one."""

        async def fetch(following: str) -> Page:
            query = {**params, "limit": str(size), "continue": following}
            return msgspec.json.decode(
                await self.request("GET", path, params=query, accept=accept), type=Page
            )

        page = await fetch("")
        while page.metadata.following:
            ahead = asyncio.create_task(fetch(page.metadata.following))
            try:
                yield page
                page = await ahead
            finally:
                if not ahead.cancel() and not ahead.cancelled():
                    ahead.exception()  # if the caller has left, nobody else will look at it
        yield page

    async def serves(self, api_version: str) -> bool:
        """Say whether the cluster has an API group in this version, such as `resource.k8s.io/v1`."""
        try:
            await self.request("GET", f"/apis/{api_version}")
        except NotFound:
            return False
        return True

    async def create(self, manifest: Manifest) -> Object:
        path = Kind.of(manifest).path(manifest["metadata"].get("namespace", ""))
        return _decode(await self.request("POST", path, manifest))

    async def try_create(self, kind: Kind, body: Manifest, namespace: str = "") -> Object:
        """Create an object in a dry run, and return it as it would be stored."""
        return _decode(await self.request("POST", kind.path(namespace), body, params={"dryRun": "All"}))

    async def replace(self, manifest: Manifest) -> Object:
        """Overwrite an object. Raises Conflict if it has changed since the manifest's `resourceVersion`."""
        return _decode(await self.request("PUT", _path_of(manifest), manifest))

    async def apply(self, manifest: Manifest, *, dry_run: bool = False) -> Object:
        """Server-side apply. We take over the fields that we state."""
        params = {"fieldManager": FIELD_MANAGER, "force": "true", "dryRun": "All" if dry_run else ""}
        path = _path_of(manifest)
        return _decode(await self.request("PATCH", path, manifest, params=params, content_type=APPLY_PATCH))

    async def patch(
        self, kind: Kind, name: str, patch: Any, namespace: str = "", subresource: str = ""
    ) -> Object:
        """Patch an object: a dict is a merge patch, and a list is a JSON patch."""
        path = kind.path(namespace, name, subresource)
        content_type = JSON_PATCH if isinstance(patch, list) else MERGE_PATCH
        return _decode(await self.request("PATCH", path, patch, content_type=content_type))

    async def delete(self, kind: Kind, name: str, namespace: str = "", options: Object | None = None) -> bool:
        """Delete an object; False if it was gone. `options` are DeleteOptions, such as `preconditions`."""
        try:
            await self.request("DELETE", kind.path(namespace, name), options)
        except NotFound:
            return False
        return True

    async def request(self, method: str, path: str, body: Any = None, **options: Any) -> bytes:
        """Make a request and return the answer's body. Takes the options of `stream`. Raises ApiError."""
        async with self.stream(method, path, body, **options) as response:
            return await response.read()

    @contextlib.asynccontextmanager
    async def stream(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        params: Mapping[str, str] | None = None,
        content_type: str = JSON,
        accept: str = JSON,
        silence: float = SILENCE_SECONDS,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Make a request and yield the successful response unread. Empty parameters are left out."""
        options = {
            "params": {name: value for name, value in (params or {}).items() if value},
            "data": None if body is None else msgspec.json.encode(body),
            "timeout": aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=silence),
        }
        headers = {"Accept": accept, "Content-Type": content_type}
        try:
            async with await self._send(method, path, headers, options) as response:
                yield response
        except aiohttp.ClientConnectorCertificateError as error:
            raise ApiError(
                f"cannot trust the API server at {self._credentials.server}: "
                + explained(error.certificate_error),
                fix="check that the kubeconfig's certificate authority and server belong to the same cluster",
            ) from error
        except (aiohttp.ClientError, OSError) as error:
            REQUESTS.labels(method, "none").inc()
            progress.excuse_all()
            self._may_be_starting_until = time.monotonic() + self.timing.starting
            raise Unavailable(
                f"no answer from the API server at {self._credentials.server}: {_why_no_answer(error)}",
                fix="check that the cluster is up and that this machine can reach it",
            ) from error

    async def _send(
        self, method: str, path: str, headers: dict[str, str], options: dict[str, Any]
    ) -> aiohttp.ClientResponse:
        if time.monotonic() - self._loaded_at > self.timing.credentials:
            await self._reload_credentials(self._credentials, refused=False)
        tries, reloaded = 0, False
        while True:
            tries += 1
            if method != "GET" and not LEASE_IS_HELD.get()():
                raise Unavailable(
                    "our lease has run out, so another replica may be leading",
                    fix="check whether this process was paused or starved of CPU",
                )
            used = self._credentials
            authorization = [("Authorization", used.authorization)] if used.authorization else []
            # The read timeout starts only when the body is sent, which a dead connection can hold up.
            async with asyncio.timeout(CONNECT_SECONDS + options["timeout"].sock_read):
                response = await self._session.request(
                    method,
                    used.server + path,
                    headers=[*headers.items(), *authorization, *used.impersonation],
                    ssl=used.tls,
                    server_hostname=used.server_name,
                    proxy=used.proxy,
                    allow_redirects=False,
                    **options,
                )
            REQUESTS.labels(method, response.status).inc()
            progress.advance()
            if response.status < 300:
                self._may_be_starting_until = 0.0
                return response
            async with response:
                error = refusal(response.status, await response.read(), f"{method} {path}")
            if error.transient:
                progress.excuse_all()
            if response.status == 429 and tries < _THROTTLED_TRIES:
                pause = response.headers.get("Retry-After", "")
                await asyncio.sleep(min(int(pause), 10) if pause.isdecimal() else 0.1 * tries)
            elif response.status == 401 and not reloaded:
                reloaded = True
                await self._reload_credentials(used, refused=True)
            elif response.status == 403 and time.monotonic() < self._may_be_starting_until:
                raise Unavailable(error.cause, fix="it may still be starting; try again") from error
            else:
                raise error

    async def _reload_credentials(self, used: Credentials, refused: bool) -> None:
        self._loaded_at = time.monotonic()
        try:
            async with self._reloading:  # requests that were refused together share one new login
                if self._credentials is used:
                    self._credentials = await load_credentials(self._settings, renew=refused)
        except SetupError as error:  # a file may be half written; what we have may still work
            log.debug("keeping the current credentials: %s", error.cause)


@contextlib.asynccontextmanager
async def connect(settings: ClusterSettings, timing: ApiTiming | None = None) -> AsyncIterator[Client]:
    """Open a client for the cluster that the flags choose. It makes no request, so the server may be away."""
    credentials = await load_credentials(settings)
    # The API server is near and our CPU is dearer than its bandwidth, so ask for no compression.
    headers = {"User-Agent": f"intel-k8s/{__version__}", "Accept-Encoding": "identity"}
    async with aiohttp.ClientSession(headers=headers, cookie_jar=aiohttp.DummyCookieJar()) as session:
        yield Client(session, settings, credentials, timing or ApiTiming())


async def unless_forbidden(request: Awaitable[T], problems: ProblemLog, consequence: str) -> T | None:
    """Make a request that the work can do without. A refusal gives None, and `consequence` is logged once."""
    try:
        answer = await request
    except Forbidden:
        problems.report([consequence], consequence)
        return None
    problems.report([], consequence)
    return answer


def _why_no_answer(error: Exception) -> str:
    """Describe a failed connection without its URL, so that all requests of an outage log the same line."""
    if isinstance(error, aiohttp.ClientConnectorError):
        error = error.os_error
        if error.errno and not isinstance(error, ssl.SSLError | socket.gaierror):
            return os.strerror(error.errno)
    return explained(error)


def _path_of(manifest: Manifest) -> str:
    return Kind.of(manifest).path(manifest["metadata"].get("namespace", ""), manifest["metadata"]["name"])


def _decode(body: bytes) -> Object:
    return msgspec.json.decode(body, type=Object)


async def list_if_served(
    client: Client, kind: Kind[Shape], namespace: str = "", labels: str = "", *, metadata_only: bool = False
) -> list[Shape]:
    """List a kind's objects. One whose CRD is not there has none."""
    try:
        return await client.list(kind, namespace, labels=labels, metadata_only=metadata_only)
    except NotFound:
        return []
