"""Asking the kubelet which pods hold which devices, CPUs and memory, and what it has to give.

There is no watch. The functions block, and `PodLister` is for an event loop. Importing this module loads
neither gRPC nor protobuf; the first call does.
"""

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from pydantic import Field

from intel_k8s.base.settings import Settings
from intel_k8s.kubelet import POD_RESOURCES_DIR
from intel_k8s.kubelet.pods import (
    NO_PODS_YET,
    ClaimedDevice,
    DeviceId,
    KubeletUnavailableError,
    Memory,
    PodResources,
    Resources,
)
from intel_k8s.kubelet.sockets import Identity, identity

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


class PodLister:
    """Asks the kubelet from an event loop, over a channel that stays open. Raises KubeletUnavailableError."""

    def __init__(self, socket: str) -> None:
        self._socket = socket
        self._channel: tuple[Identity, grpc.aio.Channel] | None = None

    async def pods(self) -> list[PodResources]:
        """List all the pods. A kubelet that has just started has none yet, which shows if ours is missing."""
        pods = _pods(await self._call("List"))
        if (own := os.environ.get("POD_NAME")) and all(pod.name != own for pod in pods):
            raise KubeletUnavailableError(NO_PODS_YET.cause, fix=NO_PODS_YET.fix)
        return pods

    async def allocatable(self) -> tuple[DeviceId, ...]:
        return _allocatable(await self._call("GetAllocatableResources")).devices

    async def _call(self, method: str) -> bytes:
        if not (socket := identity(self._socket)):
            raise _unavailable(self._socket, None)
        import grpc

        # A channel that has failed waits out a back-off, and the kubelet makes its socket anew at each start.
        if self._channel and self._channel[0] != socket:
            await self._close()
        self._channel = self._channel or (
            socket,
            grpc.aio.insecure_channel(f"unix:{os.path.abspath(self._socket)}", _CHANNEL_OPTIONS),
        )
        call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
        call = self._channel[1].unary_unary(f"/v1.PodResourcesLister/{method}")
        try:
            return await call(b"", timeout=CALL_SECONDS)
        except grpc.aio.AioRpcError as error:
            await self._close()
            raise _unavailable(self._socket, error.details()) from error

    async def _close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            await channel[1].close(grace=CALL_SECONDS + 1)  # other calls on it end by themselves


def get_allocatable(socket: str) -> Resources:
    """Return all that the kubelet can give, whether it is held or not. Raises KubeletUnavailableError."""
    return _allocatable(_call(socket, "GetAllocatableResources"))


def _allocatable(reply: bytes) -> Resources:
    from intel_k8s.kubelet.protocols.podresources_pb2 import AllocatableResourcesResponse

    return _resources(AllocatableResourcesResponse.FromString(reply), ())


def _call(socket: str, method: str) -> bytes:
    import grpc

    try:
        with grpc.insecure_channel(f"unix:{os.path.abspath(socket)}", _CHANNEL_OPTIONS) as channel:
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes]
            call = channel.unary_unary(f"/v1.PodResourcesLister/{method}")
            return call(b"", timeout=CALL_SECONDS)
    except grpc.RpcError as error:
        raise _unavailable(socket, error.details()) from error


def _unavailable(socket: str, details: str | None) -> KubeletUnavailableError:
    reason = details if os.path.exists(socket) else "there is no such socket, or we may not see it"
    return KubeletUnavailableError(
        f"cannot ask the kubelet at {socket} for its pods' resources: {reason}",
        fix="run as root while the kubelet runs, and point --podresources-socket at its "
        "pod-resources/kubelet.sock; in a pod, mount that folder",
    )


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
            ClaimedDevice(claim.claim_namespace, claim.claim_name, each.driver_name, each.device_name)
            for claim in claims
            for each in claim.claim_resources
        ),
    )


def _numa_nodes(topology: "api.TopologyInfo") -> tuple[int, ...]:
    return tuple(node.ID for node in topology.nodes)
