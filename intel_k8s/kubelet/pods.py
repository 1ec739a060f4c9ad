"""What the kubelet says that its pods hold. `pod_resources` asks it."""

from typing import NamedTuple

from intel_k8s.base.errors import SetupError


class KubeletUnavailableError(SetupError):
    """The kubelet did not answer, so nothing is known: this never means that a device is free."""

    transient = True


NO_PODS_YET = KubeletUnavailableError(
    "cannot tell who holds it: the kubelet lists no pods yet", fix="see its log"
)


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
    device: str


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
