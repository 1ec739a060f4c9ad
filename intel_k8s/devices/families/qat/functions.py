"""Finding QAT's virtual functions, and the services and health of the devices behind them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from intel_k8s.devices.bus import pci, vfio
from intel_k8s.devices.bus.pci import Hardware
from intel_k8s.devices.bus.sysfs import cached_per_host, entries, sees_all_of_dev
from intel_k8s.devices.families.qat.generations import (
    GENERATIONS,
    PHYSICAL,
    VF_DRIVER_OF,
    VIRTUAL,
    Generation,
    support,
)
from intel_k8s.devices.families.qat.heartbeat import is_alive
from intel_k8s.devices.families.qat.options import QatOptions
from intel_k8s.devices.model.device import Access, DeviceNode, Inventory, Mount
from intel_k8s.devices.model.health import unhealthy
from intel_k8s.devices.model.problems import Problem, UnusableError, unusable
from intel_k8s.host.machine import Host

_ALL = Hardware((), devices=PHYSICAL.devices + VIRTUAL.devices)
_DEAD = unhealthy("its heartbeat fails", "see dmesg, and reset it")
_DOWN = unhealthy("its driver has stopped it", "see dmesg, and reset it")


class QatDevice(NamedTuple):
    """A physical device and its virtual functions. A virtual machine sees only the functions."""

    generation: Generation
    physical: str | None
    virtual: list[str]


def find_qat_devices(host: Host, options: QatOptions) -> list[QatDevice]:
    qat_devices = []
    for generation in (GENERATIONS[name] for name in options.kernel_vf_drivers):
        for address in entries(host, f"{pci.DRIVERS}/{generation.driver}", pci.ADDRESS):
            qat_devices.append(QatDevice(generation, address, _virtual_functions(host, address)))
    if qat_devices:
        return qat_devices
    for address in pci.functions(host, VIRTUAL):
        if (name := _vf_driver(host, address)) in options.kernel_vf_drivers:
            qat_devices.append(
                QatDevice(GENERATIONS[name], host.link_name(f"{pci.DEVICES}/{address}/physfn"), [address])
            )
    return qat_devices


@cached_per_host
def _virtual_functions(host: Host, physical: str) -> list[str]:
    device = f"{pci.DEVICES}/{physical}"
    links = (host.link_name(f"{device}/{name}") for name in entries(host, device, "virtfn[0-9]+"))
    return [link for link in links if link]


def _vf_driver(host: Host, address: str) -> str:
    return VF_DRIVER_OF.get(host.read(f"{pci.DEVICES}/{address}/device") or "", "")


def scan(host: Host, options: QatOptions) -> Inventory:
    found, qat_devices = Inventory(), find_qat_devices(host, options)
    for qat in qat_devices:
        services = _services(host, qat)
        fault = _fault(host, qat)
        problems = [_no_functions(qat.physical, options)] if qat.physical and not qat.virtual else []
        for address in qat.virtual:
            try:
                if len(found.devices) >= options.max_num_devices:
                    cause = f"beyond the first {options.max_num_devices}"
                    raise unusable("device-left-out", cause, "raise --max-num-devices")
                device = pci.device(host, address, _access(host, address, options), options.dpdk_driver)
            except UnusableError as error:
                problems.append(error.problem.about(address))
                continue
            location = device.location._replace(parent=qat.physical)
            found.devices.append(
                device._replace(location=location, traits={"services": services or ""}, fault=fault)
            )
            if services is None:
                found.unsure.add(address)
        found.obstacles += [fault, *problems] if fault else problems
    found.obstacles += _left_out(host, qat_devices, options)
    return found


def _fault(host: Host, qat: QatDevice) -> Problem | None:
    if not qat.physical:
        return None
    if not is_alive(host, _debug_directory(qat)):
        return _DEAD.about(qat.physical)
    # Going down on request removes the functions. They stay only during a reset, or after one that failed.
    if qat.virtual and host.read(f"{pci.DEVICES}/{qat.physical}/qat/state") == "down":
        return _DOWN.about(qat.physical)
    return None


def _no_functions(address: str, options: QatOptions) -> Problem:
    return Problem(
        "no-virtual-functions",
        "no virtual functions",
        "ask for provisioning, or copy its sriov_totalvfs to sriov_numvfs",
        (address,),
        steps="set `provisioning: {}` in the node's QatDevicePlugin, which lasts over reboots; or run "
        "`sudo intel-k8s provision --qat-provision`; or, by hand, "
        f"`cd {pci.DEVICES}/{address} && sudo tee sriov_numvfs < sriov_totalvfs`",
        needs_iommu=options.dpdk_driver == pci.VFIO,
    )


def _access(host: Host, address: str, options: QatOptions) -> Access:
    wanted = options.dpdk_driver
    if (bound := pci.driver(host, address)) != wanted:
        problem, or_let = (
            pci.wrong_driver(host, address, bound, [wanted]),
            ", or let the plugin do so with --qat-rebind",
        )
        pending = f"the plugin offers it once it has rebound it to {wanted}"
        fix = pending if options.qat_rebind else problem.fix + or_let
        raise UnusableError(problem._replace(fix=fix, steps=problem.steps + or_let))
    if wanted == pci.VFIO:
        return vfio.access(host, address)
    if not (names := host.names(f"{pci.DEVICES}/{address}/uio")):
        raise unusable("device-unusable", "igb_uio made no device for it", "see dmesg")
    node, sysfs = DeviceNode.at(f"/dev/{names[0]}"), f"/sys/class/uio/{names[0]}/device"
    can_see_dev = host.exists("/dev") if host.recorded else sees_all_of_dev(host)
    if can_see_dev and not host.is_device(node.host_path):
        raise unusable("device-node-missing", f"{node.host_path} is missing", "bind it to igb_uio again")
    return Access((node,), (Mount(sysfs, sysfs, read_only=False),))


def _debug_directory(qat: QatDevice) -> str:
    return f"/sys/kernel/debug/qat_{qat.generation.driver}_{qat.physical}"


def _services(host: Host, qat: QatDevice) -> str | None:
    """Return what the device runs, such as sym;asym. Empty if it does not say; None if it cannot be read."""
    if not qat.generation.named_by_service or not qat.physical:
        return ""
    settings = f"{pci.DEVICES}/{qat.physical}/qat"
    services = host.read(f"{settings}/cfg_services") if host.read(f"{settings}/state") == "up" else None
    if services is None:
        config = host.read(f"{_debug_directory(qat)}/dev_cfg") or ""
        match = re.search(r"(?m)^\[GENERAL\].*\n(?:(?!\[).*\n)*?[ \t]*ServicesEnabled[ \t]*=(.*)", config)
        if match is None:
            return None
        services = match[1].strip()
    return services


def _left_out(host: Host, qat_devices: Sequence[QatDevice], options: QatOptions) -> Iterator[Problem]:
    """Explain the QAT hardware that is not among these devices."""
    seen = {address for qat in qat_devices for address in (qat.physical, *qat.virtual)}
    for address in pci.functions(host, _ALL):
        if address in seen or host.link(f"{pci.DEVICES}/{address}/physfn"):
            continue
        if not (name := _vf_driver(host, address)):
            continue
        driver = GENERATIONS[name].driver
        if name not in options.kernel_vf_drivers:
            fix = f"add {name} to --kernel-vf-drivers"
            yield Problem("device-left-out", "its generation is not selected", fix, (address,))
        elif bound := pci.driver(host, address):
            cause = f"bound to {bound}, and not a virtual function of a device that {driver} drives"
            yield pci.wrong_driver(host, address, bound, [driver])._replace(cause=cause)
        else:
            yield pci.no_driver(host, address, support(GENERATIONS[name], pci.model(host, address) or ""))
