"""A gRPC server on a TCP port. Each answers gRPC's health protocol, which some of NFD's manifests probe."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

import grpc

from intel_k8s.base.errors import SetupError
from intel_k8s.base.rpc import health_pb2 as api

_OPTIONS = (("grpc.so_reuseport", 0),)  # otherwise a second server would silently take half of the calls


def unary_handler(service: str, method: str, function: Any, request: Any) -> grpc.GenericRpcHandler:
    handler: grpc.RpcMethodHandler[Any, Any] = grpc.unary_unary_rpc_method_handler(
        function, request.FromString, lambda reply: reply.SerializeToString()
    )
    return grpc.method_handlers_generic_handler(service, {method: handler})


async def _check(request: api.HealthCheckRequest, context: object) -> api.HealthCheckResponse:
    return api.HealthCheckResponse(status=api.HealthCheckResponse.SERVING)


@contextlib.asynccontextmanager
async def serve_grpc(
    port: int,
    handlers: Sequence[grpc.GenericRpcHandler] = (),
    credentials: grpc.ServerCredentials | None = None,
    options: Sequence[tuple[str, int]] = (),
) -> AsyncIterator[None]:
    health = unary_handler("grpc.health.v1.Health", "Check", _check, api.HealthCheckRequest)
    server = grpc.aio.server(handlers=[health, *handlers], options=[*_OPTIONS, *options])
    try:
        if credentials:
            server.add_secure_port(f"[::]:{port}", credentials)
        else:
            server.add_insecure_port(f"[::]:{port}")
    except RuntimeError as error:
        raise SetupError(
            f"cannot serve gRPC on port {port}",
            fix="choose a free port, which is not that of /healthz and /metrics either",
        ) from error
    await server.start()
    try:
        yield
    finally:
        await server.stop(grace=1)
