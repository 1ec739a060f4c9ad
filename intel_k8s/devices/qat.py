"""QAT, QuickAssist Technology: virtual functions, named after the services that their device runs."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import Field, field_validator

from intel_k8s.base.names import qualified_name_problem
from intel_k8s.base.settings import CommaList
from intel_k8s.devices import pci
from intel_k8s.devices.model import (
    MAX_DEVICES,
    Device,
    DeviceNode,
    Family,
    Hardware,
    Inventory,
    Mount,
    NodeLabel,
    Options,
)
from intel_k8s.devices.numa import numa_nodes
from intel_k8s.devices.sysfs import entries, remembered
from intel_k8s.host import writes
from intel_k8s.host.machine import Host

DOMAIN = "qat.intel.com"
GENERIC = "generic"


class Generation(NamedTuple):
    driver: str  # the physical function's; its module is qat_<driver>
    physical_ids: tuple[str, ...]
    virtual_ids: tuple[str, ...]
    named_by_service: bool = False


GENERATIONS = {  # by the kernel's driver for the virtual functions
    "dh895xccvf": Generation("dh895xcc", ("0434", "0435"), ("0442", "0443")),
    "c3xxxvf": Generation("c3xxx", ("19e2",), ("19e3",)),
    "c6xxvf": Generation("c6xx", ("37c8",), ("37c9",)),
    "d15xxvf": Generation("d15xx", ("6f54",), ("6f55",)),
    "c4xxxvf": Generation("c4xxx", ("18a0",), ("18a1",)),
    "4xxxvf": Generation("4xxx", ("4940", "4942", "4944"), ("4941", "4943", "4945"), True),
    "420xxvf": Generation("420xx", ("4946",), ("4947",), True),
    "6xxxvf": Generation("6xxx", ("4948",), ("4949",), True),
}
PHYSICAL = Hardware(
    tuple(each.driver for each in GENERATIONS.values()),
    devices=tuple(device for each in GENERATIONS.values() for device in each.physical_ids),
)
VIRTUAL = Hardware(
    (pci.VFIO, "igb_uio"),
    devices=tuple(device for each in GENERATIONS.values() for device in each.virtual_ids),
)
# As in Intel's own rule, the older generations earn no label.
_LABELLED = Hardware(("intel_qat",), devices=("37c8", "4940", "4942", "4944", "4946", "4948"))
_ALL = Hardware((), devices=PHYSICAL.devices + VIRTUAL.devices)
_VF_DRIVER_OF = {
    f"0x{device}": name
    for name, each in GENERATIONS.items()
    for device in each.physical_ids + each.virtual_ids
}


class QatOptions(Options):
    dpdk_driver: Literal["vfio-pci", "igb_uio"] = Field(
        "vfio-pci", description="the driver through which containers use a virtual function"
    )
    kernel_vf_drivers: CommaList = Field(
        ("4xxxvf", "420xxvf"), description="the generations to offer, by their virtual functions' driver"
    )
    max_num_devices: int = Field(64, ge=0, description="the most virtual functions to offer")
    allocation_policy: Literal["balanced", "packed"] | None = Field(
        None, description="spread a container's functions over the devices, or take them from one"
    )
    qat_rebind: bool = Field(False, description="take virtual functions from other drivers for --dpdk-driver")
    mode: str = "dpdk"

    @field_validator("kernel_vf_drivers")
    @classmethod
    def _known_drivers(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names or not GENERATIONS.keys() >= set(names):
            raise ValueError(f"choose from {', '.join(GENERATIONS)}")
        return tuple(dict.fromkeys(names))

    @field_validator("mode")
    @classmethod
    def _no_kernel_mode(cls, mode: str) -> str:
        if mode != "dpdk":
            raise ValueError("only QAT's dpdk mode is supported; remove the flag")
        return mode


class Group(NamedTuple):
    """The virtual functions of one device. In a virtual machine, the device itself is out of sight."""

    generation: Generation
    physical: str | None
    virtual: list[str]


def _groups(host: Host, options: QatOptions) -> list[Group]:
    groups = []
    for generation in (GENERATIONS[name] for name in options.kernel_vf_drivers):
        for address in entries(host, f"{pci.DRIVERS}/{generation.driver}", pci.ADDRESS):
            groups.append(Group(generation, address, _virtual_functions(host, address)))
    if groups:
        return groups
    for address in pci.functions(host, VIRTUAL):
        if (name := _vf_driver(host, address)) in options.kernel_vf_drivers:
            groups.append(
                Group(GENERATIONS[name], host.link_name(f"{pci.DEVICES}/{address}/physfn"), [address])
            )
    return groups


@remembered
def _virtual_functions(host: Host, physical: str) -> list[str]:
    device = f"{pci.DEVICES}/{physical}"
    links = (host.link_name(f"{device}/{name}") for name in entries(host, device, "virtfn[0-9]+"))
    return [link for link in links if link]


def _vf_driver(host: Host, address: str) -> str:
    return _VF_DRIVER_OF.get(host.read(f"{pci.DEVICES}/{address}/device") or "", "")


def prepare(host: Host, options: QatOptions) -> list[str]:
    if not options.qat_rebind:
        return []
    reasons = []
    addresses = [address for group in _groups(host, options) for address in group.virtual]
    for address in addresses[: options.max_num_devices]:
        if pci.driver(host, address) == options.dpdk_driver:
            continue
        try:
            _check_can_bind(host, address, options.dpdk_driver)
            writes.rebind(host, address, options.dpdk_driver)
        except pci.UnusableError as error:
            reasons.append((address, f"not rebound: {error}"))
        except OSError as error:
            fix = "run as root with /sys/bus/pci mounted writable, and see dmesg"
            reasons.append((address, f"cannot write {error.filename} ({error.strerror}); {fix}"))
    return pci.grouped(reasons)


def _check_can_bind(host: Host, address: str, driver: str) -> None:
    """Before a function is taken from the driver that has it."""
    if not host.is_dir(f"{pci.DRIVERS}/{driver}"):
        raise pci.UnusableError(f"{driver} is not loaded; run `modprobe {driver}`")
    if driver == pci.VFIO and host.read("/sys/module/vfio/parameters/enable_unsafe_noiommu_mode") != "Y":
        pci.iommu_group(host, address)


def scan(host: Host, options: QatOptions) -> Inventory:
    found, reasons = Inventory(), []
    groups = _groups(host, options)
    room = options.max_num_devices
    for group in groups:
        name, healthy = _service(host, group), _is_alive(host, group)
        if name is None:
            found.unsure.update(group.virtual)
        if group.physical and not healthy:
            reasons.append(
                (group.physical, "unhealthy, because its heartbeat fails; see dmesg, and reset it")
            )
        if group.physical and not group.virtual:
            reasons.append((group.physical, "no virtual functions; copy its sriov_totalvfs to sriov_numvfs"))
        for address in group.virtual:
            try:
                if not room:
                    raise pci.UnusableError(
                        f"beyond the first {options.max_num_devices}; raise --max-num-devices"
                    )
                found.add(f"{DOMAIN}/{name or GENERIC}", _device(host, address, healthy, options))
                room -= 1
            except pci.UnusableError as error:
                found.unsure.discard(address)
                reasons.append((address, str(error)))
    found.problems = pci.grouped([*reasons, *_left_out(host, groups, options)])
    return found


def _device(host: Host, address: str, healthy: bool, options: QatOptions) -> Device:
    directory, wanted = f"{pci.DEVICES}/{address}", options.dpdk_driver
    if (bound := pci.driver(host, address)) != wanted:
        fix = f"bind it to {wanted}, or let the plugin do so with --qat-rebind"
        raise pci.UnusableError(
            f"bound to {bound or 'no driver'}; "
            + (f"the plugin offers it once it has rebound it to {wanted}" if options.qat_rebind else fix)
        )
    near = numa_nodes(host, directory)
    if wanted == pci.VFIO:
        return Device(address, pci.vfio_nodes(host, address), numa_nodes=near, healthy=healthy)
    if not (names := host.names(f"{directory}/uio")):
        raise pci.UnusableError("igb_uio made no device for it; see dmesg")
    node, sysfs = DeviceNode.at(f"/dev/{names[0]}"), f"/sys/class/uio/{names[0]}/device"
    return Device(address, (node,), (Mount(sysfs, sysfs, read_only=False),), numa_nodes=near, healthy=healthy)


def _debug_directory(group: Group) -> str:
    return f"/sys/kernel/debug/qat_{group.generation.driver}_{group.physical}"


def _service(host: Host, group: Group) -> str | None:
    """The resource's name, or None if the device's settings cannot be read."""
    if not group.generation.named_by_service or not group.physical:
        return GENERIC
    settings = f"{pci.DEVICES}/{group.physical}/qat"
    services = host.read(f"{settings}/cfg_services") if host.read(f"{settings}/state") == "up" else None
    if services is None:
        config = host.read(f"{_debug_directory(group)}/dev_cfg") or ""
        match = re.search(r"(?m)^\[GENERAL\]\s*\n(?:(?!\[).*\n)*?[ \t]*ServicesEnabled[ \t]*=(.*)", config)
        if match is None:
            return None
        services = match[1].strip()
    name = "cy" if services in ("sym;asym", "asym;sym") else services.replace(";", "-")
    return GENERIC if qualified_name_problem(f"{DOMAIN}/{name}") else name


def _is_alive(host: Host, group: Group) -> bool:
    status = host.read(f"{_debug_directory(group)}/heartbeat/status") if group.physical else None
    return (status or "").partition("\n")[0].strip() != "-1"


def _left_out(host: Host, groups: Sequence[Group], options: QatOptions) -> Iterator[tuple[str, str]]:
    seen = {address for group in groups for address in (group.physical, *group.virtual)}
    for address in pci.functions(host, _ALL):
        if address in seen or host.link(f"{pci.DEVICES}/{address}/physfn"):
            continue
        if not (name := _vf_driver(host, address)):
            continue
        driver = GENERATIONS[name].driver
        if name not in options.kernel_vf_drivers:
            yield address, f"its generation is not selected; add {name} to --kernel-vf-drivers"
        elif bound := pci.driver(host, address):
            yield address, f"bound to {bound}, and not a virtual function of a device that {driver} drives"
        else:
            yield (
                address,
                f"no driver is bound; run `modprobe qat_{driver}`, and see dmesg for missing firmware",
            )


def prefer(options: QatOptions, available: Sequence[str], chosen: Sequence[str], count: int) -> list[str]:
    if options.allocation_policy == "balanced":  # each device has a bus of its own, so take the buses in turn
        return sorted(available, key=lambda address: address.split(":")[::-1])[:count]
    return (sorted(available) if options.allocation_policy == "packed" else list(available))[:count]


def variables(resource: str, devices: Sequence[Device]) -> dict[str, str]:
    return {f"QAT{index}": device.id for index, device in enumerate(devices)}


FAMILY = Family(
    "qat",
    QatOptions,
    scan,
    directories=("/dev/vfio",),
    subsystems=("pci", "vfio", "uio"),
    changes_silently=True,
    prefer=prefer,
    variables=variables,
    # Each generation alone, since one's physical functions hide another's lone virtual ones.
    snapshot_options=tuple(
        {"kernel_vf_drivers": (name,), "dpdk_driver": driver, "max_num_devices": MAX_DEVICES}
        for name in GENERATIONS
        for driver in VIRTUAL.drivers
    ),
    hardware=(PHYSICAL, VIRTUAL),
    label=NodeLabel("qat", _LABELLED, other_modules=("vfio_pci",)),
    prepare=prepare,
)
