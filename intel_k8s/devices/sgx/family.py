"""SGX: the enclave and provision devices, under whichever driver this node has."""

import logging
import os
import re

from pydantic import Field

from intel_k8s.base.logs import ProblemLog
from intel_k8s.devices.model import MAX_DEVICES, CdiDevice, Device, DeviceNode, Family, Inventory, Options
from intel_k8s.devices.sgx.processor import DOMAIN, sgx_support
from intel_k8s.host.machine import Host

LEGACY_NODE = "/dev/isgx"
DEFAULT_POD_COUNT = 110  # the kubelet's

_EFIVARS = CdiDevice(
    "intel.cdi.k8s.io/sgx",
    "efivarfs",
    {
        "mounts": [
            {
                "hostPath": "efivarfs",
                "containerPath": "/run/efivars",
                "type": "efivarfs",
                "options": ["rw", "nosuid", "nodev", "noexec", "relatime"],
            }
        ]
    },
)
_environment = ProblemLog(logging.getLogger(__name__))


class SgxOptions(Options):
    enclave_limit: int | None = Field(
        None,
        ge=0,
        le=MAX_DEVICES,
        description="containers that may hold the enclave device (default: PODS_PER_CORE x CPUs, else 110)",
    )
    provision_limit: int | None = Field(
        None, ge=0, le=MAX_DEVICES, description="the same for the provision device, with the same default"
    )
    dcap_infra_resources: bool = Field(False, description="also offer sgx.intel.com/qe and /registration")


def scan(host: Host, options: SgxOptions) -> Inventory:
    enclave, provision = device_nodes(host, "enclave"), device_nodes(host, "provision")
    legacy = (DeviceNode.at(LEGACY_NODE),) if host.is_device(LEGACY_NODE) else ()
    if enclave and provision:
        enclave += legacy
    elif legacy:
        # That driver has one node for both jobs, and quote providers could not be scheduled without this.
        enclave, provision = enclave + legacy, provision or legacy
    else:
        return Inventory(problems=_why_missing(host, bool(enclave), bool(provision)))

    found = Inventory()
    for name, limit, nodes in (
        ("enclave", options.enclave_limit, enclave),
        ("provision", options.provision_limit, provision),
    ):
        for index in range(_pod_count(host) if limit is None else limit):
            found.add(f"{DOMAIN}/{name}", Device(f"sgx-{name}-{index}", nodes))
    if options.dcap_infra_resources:
        both = tuple(dict.fromkeys(enclave + provision))
        found.add(f"{DOMAIN}/qe", Device("qe-1", both))
        found.add(f"{DOMAIN}/registration", Device("registration-1", both, cdi=_EFIVARS))
    return found


def device_nodes(host: Host, name: str) -> tuple[DeviceNode, ...]:
    """The `enclave` or `provision` node under the in-kernel driver's path and the older /dev/sgx/ one."""
    in_kernel, old = f"/dev/sgx_{name}", f"/dev/sgx/{name}"
    if not host.is_device(in_kernel):
        return (DeviceNode.at(old),) if host.is_device(old) else ()
    # Older software opens the old path. udev often makes that a link, which not every runtime follows.
    is_own_node = host.is_device(old) and host.link(old) is None
    return DeviceNode.at(in_kernel), DeviceNode(old if is_own_node else in_kernel, old)


def _why_missing(host: Host, enclave: bool, provision: bool) -> list[str]:
    support = sgx_support(host.cpuid())
    if enclave or provision:
        absent = "provision" if enclave else "enclave"
        return [f"/dev/sgx_{absent} is missing, and SGX needs both of its device nodes; check the udev rules"]
    if not support.present:
        return []
    if not support.epc_bytes:
        return ["the processor has SGX, but it is switched off; enable it in the firmware (BIOS) settings"]
    if not support.launch_control:
        return ["the processor has no launch control, so SGX needs the out-of-tree driver for /dev/isgx"]
    return [
        "SGX is on, but there is no /dev/sgx_enclave; boot Linux 5.11 or later with CONFIG_X86_SGX, "
        "and check that the firmware leaves launch control unlocked"
    ]


def _pod_count(host: Host) -> int:
    per_core = os.environ.get("PODS_PER_CORE", "")
    if not per_core:
        return DEFAULT_POD_COUNT
    if re.fullmatch("[0-9]{1,9}", per_core) and (count := int(per_core) * _cpu_count(host)) <= MAX_DEVICES:
        return count
    _environment.report(
        [
            f"PODS_PER_CORE={per_core[:20]!r} is not a whole number that gives at most {MAX_DEVICES} pods; "
            f"using {DEFAULT_POD_COUNT} pods until it is corrected"
        ]
    )
    return DEFAULT_POD_COUNT


def _cpu_count(host: Host) -> int:
    """The machine's logical CPUs, as the kubelet counts them, however few this process may run on."""
    spans = re.findall(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", host.read("/sys/devices/system/cpu/online") or "")
    return sum(len(range(int(first), int(last or first) + 1)) for first, last in spans) or os.cpu_count() or 1


FAMILY = Family("sgx", SgxOptions, scan, directories=("/dev", "/dev/sgx"), subsystems=("misc",))
