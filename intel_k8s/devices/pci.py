"""Intel's PCI functions: finding a family's, and saying why one is of no use."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from intel_k8s.base.prose import listed
from intel_k8s.devices.model import DeviceNode, Hardware
from intel_k8s.devices.sysfs import entries, remembered
from intel_k8s.host.machine import Host

DEVICES = "/sys/bus/pci/devices"
DRIVERS = "/sys/bus/pci/drivers"
INTEL = "0x8086"
ADDRESS = r"[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]"
VFIO = "vfio-pci"


class Function(NamedTuple):
    address: str
    device: str  # such as 0b25
    pci_class: str  # such as 0880


class UnusableError(Exception):
    """Why a device cannot be offered, and the fix. It reads on from the device's name."""


@remembered
def functions(host: Host, hardware: Hardware) -> tuple[str, ...]:
    """The addresses of the functions that are this hardware, whatever drives them."""
    return tuple(
        function.address
        for function in _functions_by(host, INTEL)
        if function.device in hardware.devices or function.pci_class in hardware.classes
    )


@remembered
def _functions_by(host: Host, vendor: str) -> list[Function]:
    def read(address: str, name: str) -> str:
        return (host.read(f"{DEVICES}/{address}/{name}") or "").removeprefix("0x")[:4]

    return [
        Function(address, read(address, "device"), read(address, "class"))
        for address in entries(host, DEVICES, ADDRESS)
        if host.read(f"{DEVICES}/{address}/vendor") == vendor
    ]


def driver(host: Host, address: str) -> str | None:
    return host.link_name(f"{DEVICES}/{address}/driver")


@remembered
def address_of(host: Host, class_entry: str) -> str | None:
    """The function behind an entry such as /sys/class/drm/card0."""
    path = host.link(f"{class_entry}/device") or ""
    addresses = re.findall(ADDRESS, host.link(class_entry) or "") or re.findall(ADDRESS, path)
    return addresses[-1] if addresses else None


def grouped(reasons: Iterable[tuple[str, str]]) -> list[str]:
    """One line for each reason, from pairs of a device's name and its reason."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons:
        names.setdefault(reason, []).append(name)
    return [f"{listed(affected)}: {reason}" for reason, affected in names.items()]


def wrong_driver(bound: str | None, wanted: Sequence[str]) -> str:
    if bound:
        return f"bound to {bound}; bind it to {' or '.join(wanted)}"
    modules = " or ".join(f"`modprobe {name.replace('-', '_')}`" for name in wanted)
    return f"no driver is bound; run {modules}, and see dmesg if that does not bind it"


def unseen(host: Host, hardware: Hardware, seen: Collection[str | None], if_bound: str) -> list[str]:
    """Why a scan did not come across some of the family's functions."""
    drivers = {address: driver(host, address) for address in functions(host, hardware) if address not in seen}
    return grouped(
        (address, if_bound if bound in hardware.drivers else wrong_driver(bound, hardware.drivers))
        for address, bound in drivers.items()
    )


def iommu_group(host: Host, address: str) -> str:
    """Raises UnusableError."""
    if group := host.link_name(f"{DEVICES}/{address}/iommu_group"):
        return group
    raise UnusableError("in no IOMMU group; enable VT-d in the firmware and boot with intel_iommu=on")


@remembered
def vfio_nodes(host: Host, address: str) -> tuple[DeviceNode, ...]:
    """For a function that is bound to vfio-pci. Raises UnusableError."""
    is_pretended = host.read(f"{DEVICES}/{address}/iommu_group/name") == "vfio-noiommu"
    node = f"/dev/vfio/{'noiommu-' if is_pretended else ''}{iommu_group(host, address)}"
    # Intel's DaemonSet for DSA does not mount /dev/vfio, so its absence says nothing.
    if not host.exists(node) and host.exists("/dev/vfio"):
        raise UnusableError("its group has no node in /dev/vfio; bind it to vfio-pci again")
    return DeviceNode.at(node), DeviceNode.at("/dev/vfio/vfio")
