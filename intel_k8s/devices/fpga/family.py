"""FPGA: the functions that are loaded in ports, or the regions that can be programmed."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

from pydantic import Field

from intel_k8s.base.settings import Ignored, Refused
from intel_k8s.devices import pci
from intel_k8s.devices.fpga.names import DOMAIN, af_resource, legacy_af_resource, region_resource
from intel_k8s.devices.fpga.ports import (
    ALLOCATED_VARIABLE,
    HOOK_PATH,
    Port,
    UnreadableError,
    afu_id,
    find_ports,
    interface_id,
)
from intel_k8s.devices.model import (
    CdiDevice,
    Device,
    DeviceNode,
    Family,
    Hardware,
    Inventory,
    NodeLabel,
    NodeOverride,
    Options,
)
from intel_k8s.devices.numa import numa_nodes
from intel_k8s.host.machine import Host

MODE_ANNOTATION = f"{DOMAIN}/device-plugin-mode"
DEAD_ID = "f" * 32  # what a card that no longer answers reads as
# The Arria 10 card, the D5005 and the FPGAs in Xeon packages, each with its virtual function.
HARDWARE = Hardware(
    ("dfl-pci", "intel-fpga-pci"), devices=("09c4", "09c5", "0b2b", "0b2c", "bcbd", "bcbf", "bcc0", "bcc1")
)

_CRIO_HOOK_TRIGGER = ("com.intel.fpga.mode", f"{DOMAIN}/region")


class FpgaOptions(Options):
    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {
        "master": Refused("put the API server's address in the kubeconfig", "")
    }

    mode: Literal["af", "region", "regiondevel"] = Field(
        "af",
        description="offer loaded functions, regions that are programmed for each container, or regions "
        f"with their management device; the Node's annotation {MODE_ANNOTATION} wins",
    )
    legacy_names: bool = Field(False, description="name functions af-<AFU ID>, as the 2018 webhook does")


def scan(host: Host, options: FpgaOptions) -> Inventory:
    found, reasons = Inventory(), []
    ports = find_ports(host)
    devices: dict[str, list[Port]] = {}
    for port in ports:
        try:
            _check_node(host, port.node)
            devices.setdefault(port.name if options.mode == "af" else port.fme, []).append(port)
        except pci.UnusableError as error:
            reasons.append((port.name, str(error)))
    for name, members in devices.items():
        try:
            if options.mode == "af":
                found.add(*_function(host, members[0], options.legacy_names))
            else:
                found.add(*_region(host, members, options.mode))
        except pci.UnusableError as error:
            reasons.append((name, str(error)))
            if isinstance(error, UnreadableError):
                found.unsure.add(name)
    dead = (device.id for devices in found.resources.values() for device in devices if not device.healthy)
    reasons += [(name, "unhealthy, because its ID reads as all ones; power-cycle the card") for name in dead]
    seen = {pci.address_of(host, port.card_directory) for port in ports}
    seen |= {host.link_name(f"{port.card_directory}/device/physfn") for port in ports}
    found.problems = pci.grouped(reasons)
    found.problems += pci.unseen(host, HARDWARE, seen, "it has no port; run `modprobe -a dfl-afu dfl-fme`")
    return found


def _check_node(host: Host, node: str) -> None:
    if not host.is_device(node):
        raise pci.UnusableError(f"{node} is missing; check that /dev is mounted from the host, and see dmesg")


def _function(host: Host, port: Port, legacy_names: bool) -> tuple[str, Device]:
    function = afu_id(host, port)
    try:
        name = (
            legacy_af_resource(function) if legacy_names else af_resource(interface_id(host, port), function)
        )
    except ValueError as error:
        raise pci.UnusableError(f"{error}; power-cycle the card") from error
    near = numa_nodes(host, f"{port.card_directory}/device")
    return name, Device(port.name, (DeviceNode.at(port.node),), numa_nodes=near, healthy=function != DEAD_ID)


def _region(host: Host, ports: Sequence[Port], mode: str) -> tuple[str, Device]:
    fme, interface = ports[0].fme, interface_id(host, ports[0])
    _check_node(host, f"/dev/{fme}")
    paths = [port.node for port in ports] + ([f"/dev/{fme}"] if mode == "regiondevel" else [])
    hook = {
        "hookName": "createRuntime",
        "path": HOOK_PATH,
        "env": [f"{ALLOCATED_VARIABLE}={','.join(port.name for port in ports)}"],
    }
    return region_resource(interface), Device(
        fme,
        tuple(map(DeviceNode.at, paths)),
        annotations=(_CRIO_HOOK_TRIGGER,) if mode == "region" else (),
        cdi=CdiDevice("intel.cdi.k8s.io/fpga", fme, {"hooks": [hook]}) if mode == "region" else None,
        numa_nodes=numa_nodes(host, f"{ports[0].card_directory}/device"),
        healthy=interface != DEAD_ID,
    )


FAMILY = Family(
    "fpga",
    FpgaOptions,
    scan,
    directories=("/dev",),
    subsystems=("fpga", "fpga_region", "dfl-port", "dfl-fme", "pci"),
    changes_silently=True,
    snapshot_options=({"mode": "regiondevel"}, {"legacy_names": True}),
    hardware=(HARDWARE,),
    label=NodeLabel("fpga-arria10", HARDWARE),  # Intel's resources select every FPGA node by this one name
    override=NodeOverride(MODE_ANNOTATION, "mode"),
)
