"""A machine's chain, from the processor or PCI device to the kubelet. The families' own scans do the work."""

from collections.abc import Iterator, Sequence
from typing import Any

from intel_k8s.base.prose import counted, explained, listed
from intel_k8s.devices import pci, vfio
from intel_k8s.devices.families import DeviceSettings
from intel_k8s.devices.family import Family
from intel_k8s.devices.model import Device
from intel_k8s.devices.options import Options
from intel_k8s.devices.problems import Problem
from intel_k8s.doctor.findings import Finding, Line, Note, Section, finding, skipped
from intel_k8s.doctor.kubelet import PluginDirectory, check_kubelet
from intel_k8s.host.machine import Host

_BRIDGE_CLASS = "0x06"


def check_machine(host: Host, settings: DeviceSettings, plugins: PluginDirectory) -> list[Section]:
    sections, absent = [], []
    resources: list[str] = []
    for family, options in settings.families():
        try:
            lines, offered = _check_family(host, family, options)
        except Exception as error:  # as in the plugin, one family's failure is its own
            fix = "run the doctor as root; if that does not help, report this with a snapshot"
            gap = finding(
                "not-checked", family.name, f"could not check {family.name}: {explained(error)}", fix
            )
            lines, offered = [gap], []
        resources += offered
        if lines:
            sections.append(Section(family.name, lines))
        else:
            absent.append(family.name)
    if absent:
        sections.append(Section(", ".join(absent), [skipped("no such hardware was found")]))
    if resources:
        sections.append(Section("kubelet", list(check_kubelet(plugins, resources))))
    return sections


def _check_family(host: Host, family: Family[Any], options: Options) -> tuple[list[Line], list[str]]:
    """Return the family's part of the report, and the names of the resources that it offers."""
    found = family.take_inventory(host, options)
    resources = family.resources(options, found.devices)
    lines = list(dict.fromkeys(_chain(host, family, found.problems)))
    for resource, shares in sorted(resources.items()):
        if healthy := sum(share.healthy for share in shares):
            lines.append(Note(f"{resource}: {healthy} to offer"))
    return [*lines, *_permissions(host, family.name, found.devices)], list(resources)


def _chain(host: Host, family: Family[Any], problems: Sequence[Problem]) -> Iterator[Line]:
    if family.precondition:
        if isinstance(outcome := family.precondition(host), Problem):
            yield as_finding(family.name, outcome)
            return
        yield Note(outcome.text, skipped=not outcome.known)
    addresses = [address for hardware in family.hardware for address in pci.functions(host, hardware)]
    if addresses:
        yield Note(f"{counted(len(addresses), 'PCI function')}: {listed(addresses)}")
    # Read whatever the options are, so that a snapshot holds all that another run may ask for.
    lacks_iommu = _lacks_iommu(host, addresses)
    has_drivers, has_nodes = not addresses or _shows_drivers(host), host.exists("/dev")
    for problem in problems:
        names = listed(problem.subjects) or family.name
        if problem.code in ("driver-missing", "driver-wrong", "iommu-off") and not has_drivers:
            yield skipped(f"could not check {names}: the devices' drivers were not recorded")
        elif problem.code.endswith("node-missing") and not has_nodes:
            yield skipped(f"could not check the nodes of {names}: /dev was not recorded or mounted")
        elif problem.needs_iommu and lacks_iommu:
            yield as_finding(family.name, vfio.NO_IOMMU._replace(subjects=tuple(addresses)))
        else:
            yield as_finding(family.name, problem)


def as_finding(family: str, problem: Problem) -> Finding:
    return finding(problem.code, family, problem.statement, problem.steps or problem.fix)


def _lacks_iommu(host: Host, addresses: list[str]) -> bool:
    groups = [vfio.iommu_group(host, address) for address in addresses]
    # Every kernel has this directory, so without it the groups were just not recorded.
    return host.is_dir("/sys/kernel/iommu_groups") and not any(groups)


def _shows_drivers(host: Host) -> bool:
    """A capture of a whole PCI bus in which nothing at all has a driver left the links out."""
    everything = host.names(pci.DEVICES)
    classes = (host.read(f"{pci.DEVICES}/{address}/class") or "" for address in everything)
    whole_bus = any(each.startswith(_BRIDGE_CLASS) for each in classes)
    return not whole_bus or any(pci.driver(host, address) for address in everything)


def _permissions(host: Host, name: str, devices: Sequence[Device]) -> Iterator[Finding]:
    """Point out files that only root can open, the commonest reason why a pod cannot use its device."""
    files = (node.host_path for device in devices for node in device.access.nodes)
    paths = dict.fromkeys(path for path in files if not path.startswith("/dev/char/"))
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
