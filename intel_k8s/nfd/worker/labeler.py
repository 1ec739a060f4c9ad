"""Publishing by a call to the master's gRPC Labeler, as NFD did up to v0.16."""

import logging
from collections.abc import Callable

import grpc

from intel_k8s import __version__
from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.nfd.features.config import Core
from intel_k8s.nfd.features.discovery import Findings
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.protocol import TlsFiles
from intel_k8s.nfd.protocol import labeler_pb2 as api
from intel_k8s.nfd.protocol.labeler import SET_LABELS, encode_features
from intel_k8s.nfd.rules.outputs import FEATURE_NAMESPACE, full_name
from intel_k8s.nfd.worker.metrics import PUBLICATIONS

log = logging.getLogger(__name__)

CALL_SECONDS = 10
_UNREADABLE = (grpc.StatusCode.INTERNAL, grpc.StatusCode.RESOURCE_EXHAUSTED)
_UNANSWERED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)


class Unanswered(SetupError):
    transient = True


class LabelerPublisher:
    def __init__(
        self, node: str, server: str, tls: Callable[[], TlsFiles] | None, server_name: str, auto_prefix: bool
    ) -> None:
        self._node = node
        self._server = server
        self._tls = tls
        self._server_name = server_name
        self._auto_prefix = auto_prefix
        self._problems = ProblemLog(log)
        self._sent: tuple[Features, dict[str, str], set[str]] | None = None

    async def earlier(self) -> Findings:
        """Return nothing: the protocol has no way to ask. A call names the sources that it lacks instead."""
        return Findings()

    async def follow(self, wake: Callable[[], None]) -> None:
        """Do nothing: a master never calls back."""

    async def publish(self, found: Findings, core: Core, periodic: bool) -> None:
        # A master keeps nothing over a restart, and NFD's runs its rules only when called, so every
        # periodic pass calls, changed or not.
        wanted = found.features, found.labels, found.unknown
        changed = wanted != self._sent
        if not (changed or periodic):
            return
        self._sent, server = None, self._server
        try:
            await self._send(found)
        except grpc.aio.AioRpcError as error:
            if error.code() in _UNANSWERED:
                raise Unanswered(
                    f"no answer from the master at {server}: {error.details()}",
                    fix="check --server, the master's --grpc-port, and that both use TLS under one authority",
                ) from error
            raise SetupError(
                f"the master at {server} refused the labels: {error.details()}", fix="see the master's log"
            ) from error
        self._sent = wanted
        PUBLICATIONS.inc()
        log.log(logging.INFO if changed else logging.DEBUG, "sent the labels to the master at %s", server)

    async def _send(self, found: Findings) -> None:
        request = api.SetLabelsRequest(
            nfd_version=__version__,
            node_name=self._node,
            labels=_bare(found.labels) if self._auto_prefix else found.labels,
            features=encode_features(found.features),
            unknown_sources=sorted(found.unknown),
        )
        problems = []
        async with self._channel() as channel:
            call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(SET_LABELS)
            try:
                await call(request.SerializeToString(), timeout=CALL_SECONDS)
            except grpc.aio.AioRpcError as error:
                if error.code() not in _UNREADABLE:
                    raise
                request.ClearField("features")
                await call(request.SerializeToString(), timeout=CALL_SECONDS)
                problems.append(
                    f"the master cannot take our features ({error.details()}), so it gets the labels alone "
                    "and its rules match nothing on this node; upgrade the master"
                )
        self._problems.report(problems)

    def _channel(self) -> grpc.aio.Channel:
        """Open a channel for one call, so that renewed certificates count at once."""
        options: list[tuple[str, int | str]] = [("grpc.enable_http_proxy", 0)]
        if not self._tls:
            return grpc.aio.insecure_channel(self._server, options)
        if self._server_name:
            options.append(("grpc.ssl_target_name_override", self._server_name))
        files = self._tls()
        credentials = grpc.ssl_channel_credentials(files.ca, files.key, files.certificate)
        return grpc.aio.secure_channel(self._server, credentials, options)


def _bare(labels: dict[str, str]) -> dict[str, str]:
    """Strip the default namespace. Every master adds it, and the oldest refuse a key that has it."""
    return {
        key.removeprefix(f"{FEATURE_NAMESPACE}/"): labels.get(full_name(key), value)
        for key, value in labels.items()
    }
