"""A machine's chain, from the processor or PCI device to the kubelet. The families' own scans do the work."""

import re
from collections.abc import Iterator
from typing import Any

from intel_k8s.base.prose import counted, listed
from intel_k8s.base.quantity import format_binary
from intel_k8s.devices import pci, qat
from intel_k8s.devices.families import DeviceSettings
from intel_k8s.devices.model import Family, Inventory, Options
from intel_k8s.devices.sgx.processor import sgx_support
from intel_k8s.doctor.findings import Finding, Line, Note, Section, finding, skipped
from intel_k8s.doctor.kubelet import PluginDirectory, check_kubelet
from intel_k8s.host.machine import Host

FIRMWARE_FIX = (
    "set Intel SGX to Enabled (not Software Controlled) in the firmware (BIOS) settings and reboot; "
    "on a Xeon, switch on Total Memory Encryption first"
)

# A scan states a problem as `devices: cause; fix`. The first pattern that is found in it gives the code.
_CODES = {
    "left out, because|is not selected|beyond the first": "device-left-out",
    "no driver is bound|it has no port|no management device|no interface ID": "driver-missing",
    "^unhealthy": "device-unhealthy",
    "^bound to": "driver-wrong",
    "no IOMMU group": "iommu-off",
    "no virtual functions": "no-virtual-functions",
    "no work queue": "no-work-queues",
    r"/dev/\S+ is missing|no (node|link) in /dev": "device-node-missing",
}
_SGX_DRIVER = "/sys/class/misc/sgx_enclave"
_BRIDGE_CLASS = "0x06"


def check_machine(host: Host, settings: DeviceSettings, plugins: PluginDirectory) -> list[Section]:
    sections, absent = [], []
    resources: list[str] = []
    for family, options in settings.families():
        try:
            lines, found = _check_family(host, family, options)
        except Exception as error:  # as in the plugin, one family's failure is its own
            fix = "run the doctor as root; if that does not help, report this with a snapshot"
            gap = finding("not-checked", family.name, f"could not check {family.name}: {error}", fix)
            lines, found = [gap], Inventory()
        resources += found.resources
        if lines:
            sections.append(Section(family.name, lines))
        else:
            absent.append(family.name)
    if absent:
        sections.append(Section(", ".join(absent), [skipped("no such hardware was found")]))
    if resources:
        sections.append(Section("kubelet", list(check_kubelet(plugins, resources))))
    return sections


def _check_family(host: Host, family: Family[Any], options: Options) -> tuple[list[Line], Inventory]:
    found = family.scan(host, options)
    chain = _sgx_chain(host, found) if family.name == "sgx" else _pci_chain(host, family, options, found)
    return [*chain, *_offered(found), *_permissions(host, family.name, found)], found


def _sgx_chain(host: Host, found: Inventory) -> Iterator[Line]:
    cpu = host.cpuid()
    support = sgx_support(cpu)
    if cpu is None:
        yield skipped("could not check the processor: it is not x86, or it was not recorded")
    elif not support.present:
        yield finding(
            "sgx-unsupported",
            "sgx",
            "this processor has no SGX (CPUID leaf 7 does not list it)",
            "none is needed; if the model should have SGX, the firmware or the hypervisor hides it",
        )
        return
    elif not support.epc_bytes:
        cause = "the processor has SGX, but it is switched off in firmware (CPUID lists no EPC section)"
        yield finding("sgx-disabled", "sgx", cause, FIRMWARE_FIX)
        return
    else:
        yield Note(f"the processor has SGX switched on, with {format_binary(support.epc_bytes)} of EPC")

    driver_runs = host.link(_SGX_DRIVER) is not None or host.exists(_SGX_DRIVER)
    if not found.problems:
        return
    cause, _, fix = found.problems[0].partition("; ")
    if "is missing" in cause:
        remedy = "run `sudo udevadm trigger --subsystem-match=misc`; in a container, mount the host's /dev"
        yield finding("sgx-node-missing", "sgx", cause, remedy)
    elif driver_runs and not host.exists("/dev"):
        yield skipped("could not check the device nodes: /dev was not recorded or mounted")
    elif driver_runs:
        cause = f"the driver runs ({_SGX_DRIVER}), but /dev has neither of its nodes"
        yield finding("sgx-node-missing", "sgx", cause, "mount the host's /dev, which is a devtmpfs")
    elif not support.launch_control:
        remedy = "install Intel's legacy driver (linux-sgx-driver), then run `sudo modprobe isgx`"
        yield finding("sgx-no-launch-control", "sgx", cause, remedy)
    else:
        kernel = host.unprefixed.read("/proc/sys/kernel/osrelease")
        cause = f"no driver has started: {cause}" + (f" (the kernel is {kernel})" if kernel else "")
        yield finding("sgx-no-driver", "sgx", cause, f"{fix}; `sudo dmesg | grep -i sgx` tells which")


def _pci_chain(host: Host, family: Family[Any], options: Options, found: Inventory) -> Iterator[Line]:
    addresses = [address for hardware in family.hardware for address in pci.functions(host, hardware)]
    if addresses:
        yield Note(f"{counted(len(addresses), 'PCI function')}: {listed(addresses)}")
    # Read whatever the options are, so that a snapshot holds all that another run may ask for.
    no_iommu = _lacks_iommu(host, addresses)
    has_drivers, has_nodes = not addresses or _shows_drivers(host), host.exists("/dev")
    wanted = getattr(options, "dpdk_driver", None) or getattr(options, "driver", None)
    lines: list[Line] = []
    for problem in found.problems:
        names, _, reason = problem.partition(": ")
        cause, _, fix = reason.partition("; ")
        code = next((code for text, code in _CODES.items() if re.search(text, cause)), "device-unusable")
        if code in ("driver-missing", "driver-wrong", "iommu-off") and not has_drivers:
            lines.append(skipped(f"could not check {names}: the devices' drivers were not recorded"))
        elif code == "device-node-missing" and not has_nodes:
            lines.append(skipped(f"could not check the nodes of {names}: /dev was not recorded or mounted"))
        elif code in ("driver-wrong", "no-virtual-functions") and wanted == pci.VFIO and no_iommu:
            lines.append(no_iommu._replace(subject=family.name))  # the other fix would fail without it
        else:
            fix = _command(code, family, wanted, names.split()[0].rstrip(",")) or fix or "see `sudo dmesg`"
            lines.append(finding(code, family.name, f"{names}: {cause}", fix))
    yield from dict.fromkeys(lines)


def _lacks_iommu(host: Host, addresses: list[str]) -> Finding | None:
    reasons = []
    for address in addresses:
        try:
            pci.iommu_group(host, address)
        except pci.UnusableError as error:
            reasons.append(str(error))
    # Every kernel has this directory, so without it the groups were just not recorded.
    if not host.is_dir("/sys/kernel/iommu_groups") or not reasons or len(reasons) < len(addresses):
        return None
    cause, _, fix = reasons[0].partition("; ")
    return finding("iommu-off", "", f"{listed(addresses)}: {cause}", fix)


def _shows_drivers(host: Host) -> bool:
    """A capture of a whole PCI bus in which nothing at all has a driver left the links out."""
    everything = host.names(pci.DEVICES)
    classes = (host.read(f"{pci.DEVICES}/{address}/class") or "" for address in everything)
    whole_bus = any(each.startswith(_BRIDGE_CLASS) for each in classes)
    return not whole_bus or any(pci.driver(host, address) for address in everything)


def _command(code: str, family: Family[Any], wanted: str | None, device: str) -> str:
    """A fix to paste, for the first of the devices; empty where the scan's own words are as good."""
    if code == "no-virtual-functions":
        return f"run `cd {pci.DEVICES}/{device} && sudo tee sriov_numvfs < sriov_totalvfs`"
    if code == "no-work-queues":
        queue = f"{device}/wq{device.lstrip('abcdefghijklmnopqrstuvwxyz')}.0"
        return (
            f"as root, run `accel-config config-engine {queue.replace('/wq', '/engine')} --group-id=0 && "
            f"accel-config config-wq {queue} --group-id=0 --mode=dedicated --type=user --name=k8s "
            f"--driver-name=user --priority=10 --wq-size=16 && "
            f"accel-config enable-device {device} && accel-config enable-wq {queue}`"
        )
    if code == "driver-wrong":
        driver = wanted or family.hardware[0].drivers[0]
        rebind = ", or let the plugin do so with --qat-rebind" if family is qat.FAMILY else ""
        return f"unless it is in use, run `sudo driverctl set-override {device} {driver}`{rebind}"
    return ""


def _offered(found: Inventory) -> Iterator[Note]:
    for resource, devices in sorted(found.resources.items()):
        if healthy := sum(device.healthy for device in devices):
            yield Note(f"{resource}: {healthy} to offer")


def _permissions(host: Host, name: str, found: Inventory) -> Iterator[Finding]:
    """Usual on a real machine, and the commonest reason why a pod cannot open its device."""
    paths = dict.fromkeys(
        node.host_path
        for resource, devices in found.resources.items()
        if not resource.endswith(("/provision", "/qe", "/registration", "monitoring"))  # meant for root
        for device in devices
        for node in device.nodes
        if not node.host_path.startswith("/dev/char/")
    )
    closed: dict[tuple[int, int], list[str]] = {}
    for path in paths:
        if entry := host.stat(path):
            needed = 0o006 if entry.number else 0o004  # a plain file that stands for a node is rarely 0666
            if entry.mode & needed != needed:
                closed.setdefault((entry.mode, entry.group), []).append(path)
    for (mode, group), nodes in closed.items():
        by_group = f"add {group} to its securityContext.supplementalGroups, or " if mode & 0o020 else ""
        yield finding(
            "device-permissions",
            name,
            f"{listed(nodes)}: mode {mode:04o} and group {group}, closed to a container that is not root",
            f"for such a pod, {by_group}set device_ownership_from_security_context = true in the runtime",
        )
