"""Which hypervisor a machine runs under.

CPUID leaf 0x40000000 says so, but only a dump has it: the library that asks a live processor cannot reach
that leaf. The kernel has read it, though, and shows the answer in its choice of clocks.
"""

import re

from intel_k8s.host.cpuid import Cpuid
from intel_k8s.host.machine import Host
from intel_k8s.nfd.features import x86

_SIGNATURES = {
    "KVMKVMKVM": "kvm",
    "Linux KVM Hv": "kvm",
    "TCGTCGTCGTCG": "qemu",
    "Microsoft Hv": "msvm",
    "VMwareVMware": "vmware",
    "XenVMMXenVMM": "xenhvm",
    "bhyve bhyve ": "bhyve",
    "ACRNACRNACRN": "acrn",
}
_CLOCKS = {"kvm-clock": "kvm", "hyperv": "msvm", "xen": "xenhvm"}
# For hypervisors without a clock of their own, and for confidential guests, which do not trust it.
_MAKERS = {
    "VMware": "vmware",
    "BHYVE": "bhyve",
    "ACRN": "acrn",
    "Microsoft": "msvm",
    "Xen": "xenhvm",
    "KVM": "kvm",
    "Amazon EC2": "kvm",
    "Google": "kvm",
    "QEMU": "qemu",
}


def hypervisor(host: Host, cpu: Cpuid) -> str:
    if "HYPERVISOR" not in x86.flags(cpu):
        return "none"
    if signature := x86.spelt(*cpu.leaf(0x40000000)[1:]):
        cleaned = re.sub(r"[^A-Za-z0-9._-]+", "_", signature).strip("-_.")
        return _SIGNATURES.get(signature) or cleaned or "unknown"
    clocks = host.read("/sys/devices/system/clocksource/clocksource0/available_clocksource") or ""
    if name := _first_mentioned(_CLOCKS, clocks):
        return name
    maker = host.attrs("/sys/devices/virtual/dmi/id", ("sys_vendor", "product_name"))
    return _first_mentioned(_MAKERS, " ".join(maker.values())) or "unknown"


def _first_mentioned(names: dict[str, str], text: str) -> str | None:
    return next((name for sign, name in names.items() if sign in text), None)
