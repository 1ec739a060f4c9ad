"""Publishing by a call to the master's gRPC Labeler, as NFD did up to v0.16."""

import contextlib
import logging
from collections.abc import AsyncIterator, Callable

import grpc

from intel_k8s import __version__
from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.nfd.features.config import Core
from intel_k8s.nfd.features.discovery import Findings
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.protocol import labeler_pb2 as api
from intel_k8s.nfd.protocol.labeler import SET_LABELS, encode_features
from intel_k8s.nfd.rules.outputs import FEATURE_NAMESPACE, full_name
from intel_k8s.roles.nfd_worker.metrics import PUBLICATIONS
from intel_k8s.roles.nfd_worker.settings import WorkerSettings

log = logging.getLogger(__name__)

CALL_SECONDS = 10
_UNREADABLE = (grpc.StatusCode.INTERNAL, grpc.StatusCode.RESOURCE_EXHAUSTED)
_UNANSWERED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)


class Unanswered(SetupError):
    transient = True


class LabelerPublisher:
    def __init__(self, settings: WorkerSettings, node: str) -> None:
        self._settings = settings
        self._node = node
        self._problems = ProblemLog(log)
        self._sent: tuple[Features, dict[str, str]] | None = None

    async def earlier(self) -> Findings:
        """The protocol has no way to ask."""
        return Findings()

    async def follow(self, wake: Callable[[], None]) -> None:
        """Nor does a master ever call back."""

    async def publish(self, found: Findings, core: Core, periodic: bool) -> None:
        # A master keeps nothing over a restart, and NFD's runs its rules only when called, so every
        # periodic pass calls, changed or not.
        wanted = found.features, found.labels
        changed = wanted != self._sent
        if not (changed or periodic):
            return
        self._sent, server = None, self._settings.grpc_server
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
            labels=found.labels if self._settings.gate("DisableAutoPrefix") else _bare(found.labels),
            features=encode_features(found.features),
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
        """One for each call, so renewed certificates count at once and an idle node holds no connection."""
        settings = self._settings
        options: list[tuple[str, int | str]] = [("grpc.enable_http_proxy", 0)]
        if not settings.uses_tls:
            return grpc.aio.insecure_channel(settings.grpc_server, options)
        if settings.server_name_override:
            options.append(("grpc.ssl_target_name_override", settings.server_name_override))
        files = settings.read_tls_files()
        credentials = grpc.ssl_channel_credentials(files.ca, files.key, files.certificate)
        return grpc.aio.secure_channel(settings.grpc_server, credentials, options)


def _bare(labels: dict[str, str]) -> dict[str, str]:
    """Every master adds the default namespace, and the oldest refuse a key that has it already."""
    return {
        key.removeprefix(f"{FEATURE_NAMESPACE}/"): labels.get(full_name(key), value)
        for key, value in labels.items()
    }


@contextlib.asynccontextmanager
async def open_publisher(settings: WorkerSettings, node: str) -> AsyncIterator[LabelerPublisher]:
    if settings.uses_tls:
        settings.check_tls_files()
    yield LabelerPublisher(settings, node)
