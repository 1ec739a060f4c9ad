"""Asking the kubelet which pods hold which devices, CPUs and memory, and what it has to give.

There is no watch, and the functions block: from an event loop, make them with `asyncio.to_thread`.
Importing this module loads neither gRPC nor protobuf; the first call does.
"""

import asyncio
import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from pydantic import Field

from intel_k8s.base.errors import SetupError
from intel_k8s.base.settings import Settings
from intel_k8s.kubelet import POD_RESOURCES_DIR

if TYPE_CHECKING:
    import grpc

    from intel_k8s.kubelet.protocols import podresources_pb2 as api

DEFAULT_SOCKET = f"{POD_RESOURCES_DIR}/kubelet.sock"
CALL_SECONDS = 5

# The kubelet refuses calls beyond 100 a second, and a node that starts all its pods at once makes more.
_RETRY = {
    "retryableStatusCodes": ["RESOURCE_EXHAUSTED"],
    "maxAttempts": 5,
    "initialBackoff": "0.03s",
    "backoffMultiplier": 3,
    "maxBackoff": "1s",
}
_CHANNEL_OPTIONS = (
    ("grpc.service_config", json.dumps({"methodConfig": [{"name": [{}], "retryPolicy": _RETRY}]})),
    ("grpc.default_authority", "localhost"),  # otherwise the socket's path, which strict servers refuse
    ("grpc.use_local_subchannel_pool", 1),  # otherwise a new channel inherits the last one's back-off
    ("grpc.max_receive_message_length", 64 << 20),  # the kubelet sends an entry for each share of a device
)


class PodResourcesSettings(Settings):
    podresources_socket: str = Field(
        DEFAULT_SOCKET, description="the kubelet's socket that tells which pod holds which device"
    )


class KubeletUnavailableError(SetupError):
    """The kubelet did not answer, so nothing is known: this never means that a device is free."""

    transient = True


class DeviceId(NamedTuple):
    """One unit of a device plugin's resource, such as `card0-3` of `gpu.intel.com/xe`."""

    resource: str
    id: str
    numa_nodes: tuple[int, ...] = ()


class ClaimedDevice(NamedTuple):
    """A device that a container has through a DRA claim. Kubelets report these from 1.34."""

    claim_namespace: str
    claim_name: str
    driver: str
    pool: str
    device: str
    share_id: str = ""


class Memory(NamedTuple):
    resource: str  # `memory`, or huge pages such as `hugepages-2Mi`
    size: int
    numa_nodes: tuple[int, ...]


class Resources(NamedTuple):
    """What a container holds, or a node can give. CPUs and memory show only under the static managers."""

    devices: tuple[DeviceId, ...] = ()
    cpus: tuple[int, ...] = ()
    memory: tuple[Memory, ...] = ()
    claimed: tuple[ClaimedDevice, ...] = ()


class PodResources(NamedTuple):
    namespace: str
    name: str
    containers: dict[str, Resources]  # by name; sidecars are among them, other init containers are not


def list_pods(socket: str) -> list[PodResources]:
    """Return the node's pods, sorted; before 1.34, finished ones too. Raises KubeletUnavailableError."""
    return _pods(_call(socket, "List"))


def _pods(reply: bytes) -> list[PodResources]:
    from intel_k8s.kubelet.protocols.podresources_pb2 import ListPodResourcesResponse

    pods = [
        PodResources(
            pod.namespace,
            pod.name,
            {each.name: _resources(each, each.dynamic_resources) for each in pod.containers},
        )
        for pod in ListPodResourcesResponse.FromString(reply).pod_resources
    ]
    return sorted(pods, key=lambda pod: (pod.namespace, pod.name))


def list_all_pods(socket: str) -> list[PodResources]:
    """Like `list_pods`, for those who take a device that no pod has for free.

    A kubelet that has just started answers before it has heard of its pods, which shows if ours is missing.
    """
    return _complete(list_pods(socket))


def _complete(pods: list[PodResources]) -> list[PodResources]:
    if (own := os.environ.get("POD_NAME")) and all(pod.name != own for pod in pods):
        raise KubeletUnavailableError(
            "cannot tell who holds it: the kubelet lists no pods yet", fix="see its log"
        )
    return pods


class PodLister:
    """`list_all_pods` for an event loop, over a channel that it keeps, for callers whom a pod waits for."""

    def __init__(self, socket: str) -> None:
        self._socket = socket
        self._channel: grpc.aio.Channel | None = None

    async def list_all(self) -> list[PodResources]:
        import grpc

        channel = self._channel or grpc.aio.insecure_channel(
            f"unix:{os.path.abspath(self._socket)}", _CHANNEL_OPTIONS
        )
        self._channel = channel
        call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(
            "/v1.PodResourcesLister/List"
        )
        try:
            return _complete(_pods(await call(b"", timeout=CALL_SECONDS)))
        except grpc.RpcError:  # the channel may be waiting out a kubelet's restart
            self._channel = None
            await channel.close()
            return await asyncio.to_thread(list_all_pods, self._socket)


def get_allocatable(socket: str) -> Resources:
    """Return all that the kubelet can give, whether it is held or not. Raises KubeletUnavailableError."""
    from intel_k8s.kubelet.protocols.podresources_pb2 import AllocatableResourcesResponse

    return _resources(AllocatableResourcesResponse.FromString(_call(socket, "GetAllocatableResources")), ())


def _call(socket: str, method: str) -> bytes:
    """Send an empty request on a new channel, since the kubelet makes its socket anew at each start."""
    import grpc

    try:
        with grpc.insecure_channel(f"unix:{os.path.abspath(socket)}", _CHANNEL_OPTIONS) as channel:
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes]
            call = channel.unary_unary(f"/v1.PodResourcesLister/{method}")
            return call(b"", timeout=CALL_SECONDS)
    except grpc.RpcError as error:
        reason = (
            error.details() if os.path.exists(socket) else "there is no such socket, or we may not see it"
        )
        raise KubeletUnavailableError(
            f"cannot ask the kubelet at {socket} for its pods' resources: {reason}",
            fix="run as root while the kubelet runs, and point --podresources-socket at its "
            "pod-resources/kubelet.sock; in a pod, mount that folder",
        ) from error


def _resources(
    message: "api.ContainerResources | api.AllocatableResourcesResponse",
    claims: "Iterable[api.DynamicResource]",
) -> Resources:
    # The kubelet groups and orders IDs differently each time, and repeats one for each of its NUMA nodes.
    devices: dict[tuple[str, str], set[int]] = {}
    for group in message.devices:
        for name in group.device_ids:
            devices.setdefault((group.resource_name, name), set()).update(_numa_nodes(group.topology))
    return Resources(
        tuple(DeviceId(*key, tuple(sorted(nodes))) for key, nodes in sorted(devices.items())),
        tuple(sorted(message.cpu_ids)),
        tuple(Memory(each.memory_type, each.size, _numa_nodes(each.topology)) for each in message.memory),
        tuple(
            ClaimedDevice(
                claim.claim_namespace,
                claim.claim_name,
                each.driver_name,
                each.pool_name,
                each.device_name,
                each.share_id,
            )
            for claim in claims
            for each in claim.claim_resources
        ),
    )


def _numa_nodes(topology: "api.TopologyInfo") -> tuple[int, ...]:
    return tuple(node.ID for node in topology.nodes)
