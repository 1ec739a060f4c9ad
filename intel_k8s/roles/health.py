"""/healthz, /readyz and /metrics, for all the roles of a process."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Mapping

import prometheus_client
from aiohttp import web

from intel_k8s import __version__
from intel_k8s.base.errors import SetupError
from intel_k8s.base.pages import PAGES
from intel_k8s.base.readiness import Readiness
from intel_k8s.base.settings import split_address

log = logging.getLogger(__name__)

BUILD_INFO = prometheus_client.Gauge(
    "intel_k8s_build_info", "The roles of this process.", ["role", "version"]
)
READY = prometheus_client.Gauge("intel_k8s_role_ready", "Whether a role is doing its job.", ["role"])

# These would add series to every node's scrape, and tell nobody anything.
prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
prometheus_client.REGISTRY.unregister(prometheus_client.GC_COLLECTOR)
prometheus_client.REGISTRY.unregister(prometheus_client.PLATFORM_COLLECTOR)


def health_app(roles: Mapping[str, Readiness]) -> web.Application:
    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        waiting = [
            f"{name}: waiting for {role.waiting_for}\n" for name, role in roles.items() if role.waiting_for
        ]
        return web.Response(text="".join(waiting) or "ok\n", status=503 if waiting else 200)

    async def metrics(_: web.Request) -> web.Response:
        for name, role in roles.items():
            BUILD_INFO.labels(name, __version__).set(1)
            READY.labels(name).set(role.waiting_for is None)
        headers = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
        return web.Response(body=await asyncio.to_thread(prometheus_client.generate_latest), headers=headers)

    async def page(request: web.Request) -> web.Response:
        if not (make := PAGES.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return web.Response(body=await asyncio.to_thread(make), content_type="application/json")

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)])
    app.add_routes([web.get("/{name}", page)])
    return app


@contextlib.asynccontextmanager
async def serve_health(addresses: Mapping[str, bool], roles: Mapping[str, Readiness]) -> AsyncIterator[None]:
    """Serve on each address. One that is taken is fatal only if the user asked for it."""
    runner = web.AppRunner(health_app(roles), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        for address, asked_for in addresses.items():
            await _listen(runner, address, asked_for)
        yield
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, address: str, asked_for: bool) -> None:
    try:
        await web.TCPSite(runner, *split_address(address)).start()
    except OSError as error:
        problem = SetupError(
            f"cannot serve health and metrics on {address}: {error.strerror}",
            fix="check that this user and SELinux type may listen there"
            if isinstance(error, PermissionError)
            else "choose a free address with --metrics-bind-address, or 0 for none",
        )
        if asked_for:
            raise problem from error
        log.warning("%s; %s", problem.cause, problem.fix)
    else:
        log.debug("serving /healthz, /readyz and /metrics on %s", address)
