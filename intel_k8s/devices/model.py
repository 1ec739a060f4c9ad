"""What a device family tells the plugin. Families know nothing of sockets or gRPC."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from intel_k8s.base.settings import Ignored, Refused
from intel_k8s.host.machine import Host

# The kubelet lists every ID in one message and keeps it in its checkpoint, so a count has to be sane.
MAX_DEVICES = 65536
KUBELET_PLUGIN_DIR = "/var/lib/kubelet/device-plugins"

Count = Annotated[int, Field(ge=1, le=MAX_DEVICES)]


class DeviceNode(NamedTuple):
    host_path: str
    container_path: str

    @classmethod
    def at(cls, path: str) -> "DeviceNode":
        return cls(path, path)


class Mount(NamedTuple):
    host_path: str
    container_path: str
    read_only: bool = True


class CdiDevice(NamedTuple):
    """What the runtime should do to a container, beyond what the kubelet's API can say."""

    kind: str  # such as intel.cdi.k8s.io/sgx
    name: str
    edits: Mapping[str, Any]  # the specification's `containerEdits`


class Device(NamedTuple):
    id: str  # the kubelet stores it, so it has to be the one that Intel's plugin gives
    nodes: tuple[DeviceNode, ...] = ()
    mounts: tuple[Mount, ...] = ()
    annotations: tuple[tuple[str, str], ...] = ()
    cdi: CdiDevice | None = None
    numa_nodes: tuple[int, ...] = ()
    healthy: bool = True


@dataclass
class Inventory:
    """All that a family found in one scan."""

    resources: dict[str, list[Device]] = field(default_factory=dict)  # by full name; none is empty
    problems: list[str] = field(default_factory=list)  # why hardware is not offered, or is unhealthy
    unsure: set[str] = field(default_factory=set)  # IDs of devices that could not be read in full just now

    def add(self, resource: str, device: Device) -> None:
        self.resources.setdefault(resource, []).append(device)

    def after(self, earlier: "Inventory") -> "Inventory":
        """This scan, but a device that it is unsure of stays in the resource that it was in.

        Otherwise a pod that is starting would be refused, or the device could go to a second pod under
        another name.
        """
        if not self.unsure:
            return self
        kept = {
            device.id: (resource, device)
            for resource, devices in earlier.resources.items()
            for device in devices
            if device.id in self.unsure
        }
        steady = Inventory(problems=self.problems)
        for resource, devices in self.resources.items():
            for device in devices:
                steady.add(kept.pop(device.id)[0] if device.id in kept else resource, device)
        for resource, device in kept.values():
            steady.add(resource, device)
        return steady


class Hardware(NamedTuple):
    """Which of Intel's PCI functions are a family's, and what has to drive them."""

    drivers: tuple[str, ...]  # as sysfs names them; one is enough. The module has `_` for `-`
    devices: tuple[str, ...] = ()  # device IDs, such as 0b25
    classes: tuple[str, ...] = ()  # or any device of these classes, such as 0300


class NodeLabel(NamedTuple):
    """Our rules give this label to a node that has the hardware, with one of its drivers as a module."""

    name: str
    hardware: Hardware
    other_modules: tuple[str, ...] = ()  # each of which is needed as well


class NodeOverride(NamedTuple):
    """An annotation by which a Node overrides one option."""

    annotation: str
    option: str


class Options(BaseModel):
    """A family's flags, under the names that Intel's plugin gives them."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {}


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Family(Generic[OptionsT]):
    name: str
    options: type[OptionsT]
    scan: Callable[[Host, OptionsT], Inventory]
    # Where a change means that it is time to scan again: directories, and the kernel's uevent subsystems.
    directories: tuple[str, ...] = ()
    subsystems: tuple[str, ...] = ()
    changes_silently: bool = False  # with no such event, as health does; it is then polled more often
    # Choose a number of IDs among those available, given those that are chosen already.
    prefer: Callable[[OptionsT, Sequence[str], Sequence[str], int], list[str]] | None = None
    # The variables for a container that gets these devices of one resource.
    variables: Callable[[str, Sequence[Device]], dict[str, str]] | None = None
    # Options under which a scan reads other files than by default, so that a snapshot holds those too.
    snapshot_options: tuple[Mapping[str, Any], ...] = ()
    hardware: tuple[Hardware, ...] = ()
    label: NodeLabel | None = None
    # Changes the machine and returns what went wrong. Only the plugin calls it, before it scans a live one.
    prepare: Callable[[Host, OptionsT], list[str]] | None = None
    override: NodeOverride | None = None
