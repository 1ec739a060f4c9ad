"""The functions that are loaded in an FPGA's ports, or the regions that can be programmed."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from intel_k8s.base.settings import Ignored, Refused
from intel_k8s.devices.bus import pci
from intel_k8s.devices.bus.drivers import how_to_load
from intel_k8s.devices.bus.pci import Hardware
from intel_k8s.devices.families.fpga.hook import HOOK_DIR, HOOK_NAME, install_hook
from intel_k8s.devices.families.fpga.names import DOMAIN, af_resource, legacy_af_resource, region_resource
from intel_k8s.devices.families.fpga.ports import (
    ALLOCATED_VARIABLE,
    HOOK_PATH,
    Port,
    UnreadableError,
    afu_id,
    find_ports,
    interface_id,
)
from intel_k8s.devices.family import DoctorChecks, Family, NodeOverride
from intel_k8s.devices.model.device import Access, CdiDevice, Device, DeviceNode, Inventory
from intel_k8s.devices.model.health import unhealthy
from intel_k8s.devices.model.labels import pci_label
from intel_k8s.devices.model.options import InSpec, Options
from intel_k8s.devices.model.problems import Problem, UnusableError, unusable
from intel_k8s.devices.model.resource import HostFolder, InitContainer, PluginResource, PodContext, PodNeeds
from intel_k8s.devices.views.shares import Share
from intel_k8s.host.machine import Host

MODE_ANNOTATION = f"{DOMAIN}/device-plugin-mode"
DEAD_ID = "f" * 32  # what a card that no longer answers reads as
# The Arria 10 card, the D5005 and the FPGAs in Xeon packages, each with its virtual function.
HARDWARE = Hardware(
    ("dfl-pci", "intel-fpga-pci"), devices=("09c4", "09c5", "0b2b", "0b2c", "bcbd", "bcbf", "bcc0", "bcc1")
)
_CRIO_HOOK_TRIGGER = ("com.intel.fpga.mode", f"{DOMAIN}/region")
_DEAD = unhealthy("its ID reads as all ones", "power-cycle the card")


class FpgaOptions(Options):
    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {
        "master": Refused("put the API server's address in the kubeconfig", "")
    }

    mode: Annotated[Literal["af", "region", "regiondevel"], InSpec(unset="af")] = Field(
        "af",
        description="offer loaded functions, regions that are programmed for each container, or regions "
        f"with their management device; the Node's annotation {MODE_ANNOTATION} wins",
    )
    legacy_names: Annotated[bool, InSpec(ours=True)] = Field(
        False, description="name functions af-<AFU ID>, as the webhook's preprogrammed mode expects"
    )
    fpga_hook_dir: Annotated[str, InSpec(absent=True)] = Field(
        HOOK_DIR, pattern="^/", description="the host's folder that has the hook which programs regions"
    )
    fpga_hook_source: Annotated[str, InSpec(absent=True)] = Field(
        "", description="our single binary, to copy there once a card is offered in region mode"
    )


def prepare(host: Host, options: FpgaOptions) -> list[Problem]:
    if options.fpga_hook_source and options.mode == "region" and not options.dra and find_ports(host):
        return install_hook(host, options.fpga_hook_source, options.fpga_hook_dir)
    return []


def scan(host: Host, options: FpgaOptions) -> Inventory:
    found, ports = Inventory(), find_ports(host)
    members: dict[str, list[Port]] = {}
    for port in ports:
        try:
            _check_node(host, port.node)
            members.setdefault(port.name if options.mode == "af" else port.fme, []).append(port)
        except UnusableError as error:
            found.obstacles.append(error.problem.about(port.name))
    for kernel_name, its_ports in members.items():
        first = its_ports[0]
        location = pci.locate(host, f"{first.card_directory}/device")
        if options.mode == "af":
            number = [port for port in ports if port.card_directory == first.card_directory].index(first)
            name = f"{location.address}-port{number}" if location.address else kernel_name
        else:
            name = location.parent or location.address or kernel_name
        access = Access(tuple(DeviceNode.at(port.node) for port in its_ports))
        device = Device(name, kernel_name, access, location=location, model=pci.model(host, location.address))
        try:
            found.devices.append(
                _function(host, device, first, options)
                if options.mode == "af"
                else _region(host, device, first)
            )
        except UnusableError as error:
            found.obstacles.append(error.problem.about(kernel_name))
            if isinstance(error, UnreadableError):
                found.unsure.add(name)
    seen = {pci.address_of(host, port.card_directory) for port in ports}
    seen |= {host.link_name(f"{port.card_directory}/device/physfn") for port in ports}
    if not seen.issuperset(pci.functions(host, HARDWARE)):
        if_bound = Problem("driver-missing", "it has no port", how_to_load(host, ["dfl-afu", "dfl-fme"]))
        found.obstacles += pci.explain_missing(host, HARDWARE, seen, if_bound)
    return found


def _check_node(host: Host, node: str) -> None:
    if not host.is_device(node):
        fix = "check that /dev is mounted from the host, and see dmesg"
        raise unusable("device-node-missing", f"{node} is missing", fix)


def _function(host: Host, device: Device, port: Port, options: FpgaOptions) -> Device:
    traits = {"afuId": afu_id(host, port)}
    if not options.legacy_names:
        traits["interfaceId"] = interface_id(host, port)
        try:
            af_resource(traits["interfaceId"], traits["afuId"])
        except ValueError as error:
            raise unusable("device-unusable", str(error), "power-cycle the card") from error
    return device._replace(
        admin_access=_with_management(device, port),
        traits=traits,
        fault=_DEAD.about(port.name) if traits["afuId"] == DEAD_ID else None,
    )


def _region(host: Host, device: Device, port: Port) -> Device:
    interface = interface_id(host, port)
    _check_node(host, f"/dev/{port.fme}")
    return device._replace(
        admin_access=_with_management(device, port),
        traits={"interfaceId": interface},
        fault=_DEAD.about(port.fme) if interface == DEAD_ID else None,
    )


def _with_management(device: Device, port: Port) -> Access:
    management = [DeviceNode.at(f"/dev/{port.fme}")] if port.fme_directory else []
    return Access((*device.access.nodes, *management))


def shares(options: FpgaOptions, devices: Sequence[Device]) -> Iterator[Share]:
    for device in devices:
        ids = device.traits
        if options.mode != "af":
            resource = region_resource(ids["interfaceId"])
        elif options.legacy_names or "interfaceId" not in ids:  # the latter, if found under those names
            resource = legacy_af_resource(ids["afuId"])
        else:
            resource = af_resource(ids["interfaceId"], ids["afuId"])
        access = {
            "af": device.access,
            "region": _with_hook(device, options.fpga_hook_dir),
            "regiondevel": device.admin_access,
        }
        yield Share(resource, device.kernel_name, access[options.mode], device)


def _with_hook(region: Device, folder: str) -> Access:
    """Have the runtime call our hook, which programs the region before the container starts."""
    ports = ",".join(posixpath.basename(node.host_path) for node in region.access.nodes)
    hook = {
        "hookName": "createRuntime",
        "path": f"{folder}/{HOOK_NAME}",
        "env": [f"{ALLOCATED_VARIABLE}={ports}"],
    }
    cdi = CdiDevice("intel.cdi.k8s.io/fpga", region.kernel_name, {"hooks": [hook]})
    return region.access._replace(annotations=(_CRIO_HOOK_TRIGGER,), cdi=cdi)


def pod_needs(pod: PodContext) -> PodNeeds:
    """Return what it takes to program regions: the DRA driver does that itself, and the plugin by a hook."""
    if pod.is_dra:
        if pod.spec.get("mode") == "af":
            return PodNeeds()
        # Only a privileged container may open a management device that it was not given.
        # AOCX files are unpacked in the scratch folder.
        return PodNeeds([HostFolder("host-srv", "/srv")], privileged=True, scratch=True)
    if pod.spec.get("initImage"):  # that installs the hook
        return PodNeeds()
    # In every mode, since a Node's annotation can switch the plugin to `region`.
    folder = pod.paths.get("fpgaHook", HOOK_DIR)
    options = {"fpga_hook_source": pod.binary, "fpga_hook_dir": folder}
    return PodNeeds([HostFolder("fpga-hook", folder, writable=True)], options)


FAMILY = Family(
    name="fpga",
    options=FpgaOptions,
    override=NodeOverride(MODE_ANNOTATION, "mode"),
    scan=scan,
    hardware=(HARDWARE,),
    directories=("/dev",),
    subsystems=("fpga", "fpga_region", "dfl-port", "dfl-fme", "pci"),
    changes_silently=True,
    snapshot_options=({"mode": "regiondevel"}, {"legacy_names": True}),
    prepare=prepare,
    doctor=DoctorChecks(
        device_files=("/dev/dfl-", "/dev/intel-fpga"),
        other_resource_fix="ask for a function that is loaded, "
        "or match the plugin's mode (`install --fpga-mode`)",
    ),
    shares=shares,
    dra_defaults={"mode": "region"},
    label=pci_label("fpga-arria10", HARDWARE),  # Intel's pools select every FPGA node by this one name
    resource=PluginResource(
        sample={"mode": "af"},
        init=InitContainer(
            "intel-fpga-initcontainer",
            folders={"intel-fpga-sw": HOOK_DIR},
            installs=HOOK_PATH,
        ),
        dra_fields=("extendedResource",),
        has_hook=True,
        reads_node=True,
        pod_needs=pod_needs,
        paths={"fpgaHook": HOOK_DIR},
    ),
    webhook_paths=("/pods",),
)
