"""Discovery in process, on machines that are written as text."""

from intel_k8s.nfd.config import CONFIG_DIR
from intel_k8s.nfd.features.discovery import Discovery
from intel_k8s.nfd.features.settings import DiscoverySettings
from tests.support import memory_host

F = "feature.node.kubernetes.io/"
FILES = f"{CONFIG_DIR}/features.d"
HOOKS = f"{CONFIG_DIR}/source.d"
RULES = f"{CONFIG_DIR}/custom.d"


def config(options="", **flags):
    return DiscoverySettings(options=options, **flags).parse_config(None)[0]


def discover(host, options="", legacy=False, **flags):
    host = memory_host(host) if isinstance(host, str) else host
    return Discovery(host, "node-1", legacy=legacy).run(config(options, **flags))


def labels(found):
    """Without the default namespace."""
    return {key.removeprefix(F): value for key, value in found.labels.items()}


def pci(address, pci_class, vendor="8086", device="1234"):
    return f"""
        /sys/bus/pci/devices/{address}/
        class = 0x{pci_class}00
        vendor = 0x{vendor}
        device = 0x{device}
        subsystem_vendor = 0x1111
        subsystem_device = 0x2222
    """


def processor(*rows, vendor="GenuineIntel", last=0x24):
    """Rows are (leaf, subleaf, {register: value})."""
    ebx, edx, ecx = spelling(vendor)
    lines = ["/cpuid.txt ="]
    for leaf, subleaf, given in [(0, 0, {"eax": last, "ebx": ebx, "ecx": ecx, "edx": edx}), *rows]:
        registers = " ".join(f"{name}={given.get(name, 0):#x}" for name in ("eax", "ebx", "ecx", "edx"))
        lines.append(f"| {leaf:#x} {subleaf:#x}: {registers}")
    return "\n".join(lines) + "\n"


def spelling(text):
    return [int.from_bytes(text.encode()[at : at + 4], "little") for at in (0, 4, 8)]


def bits(*numbers):
    return sum(1 << number for number in numbers)
