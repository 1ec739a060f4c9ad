"""NPU: the neural accelerator in Core Ultra processors."""

from pydantic import Field

from intel_k8s.devices import pci
from intel_k8s.devices.model import Count, Device, DeviceNode, Family, Hardware, Inventory, NodeLabel, Options
from intel_k8s.devices.numa import numa_nodes
from intel_k8s.devices.sysfs import entries
from intel_k8s.host.machine import Host

RESOURCE = "npu.intel.com/accel"
CLASS = "/sys/class/accel"
HARDWARE = Hardware(("intel_vpu",), devices=("643e", "7d1d", "7e4c", "ad1d", "b03e", "d71d", "fd3e"))


class NpuOptions(Options):
    shared_dev_num: Count = Field(1, description="containers that may share one NPU")


def scan(host: Host, options: NpuOptions) -> Inventory:
    found, seen = Inventory(), set()
    for name in entries(host, CLASS, "accel[0-9]+"):
        entry, node = f"{CLASS}/{name}", f"/dev/accel/{name}"
        ids = [f"{name}-{share}" for share in range(options.shared_dev_num)]
        vendor, model = host.read(f"{entry}/device/vendor"), host.read(f"{entry}/device/device")
        if vendor not in (pci.INTEL, None):
            continue
        seen.add(pci.address_of(host, entry))
        if not host.is_device(node):
            found.problems.append(
                f"{name}: {node} is missing; check that /dev/accel is mounted from the host"
            )
        elif vendor is None or model is None:
            found.unsure.update(ids)
            found.problems.append(
                f"{name}: cannot read its IDs in {entry}/device; check that /sys is mounted"
            )
        elif model.removeprefix("0x") not in HARDWARE.devices:
            found.problems.append(f"{name}: {model} is not an NPU that this release knows; upgrade intel-k8s")
        else:
            near = numa_nodes(host, f"{entry}/device")
            for each in ids:
                found.add(RESOURCE, Device(each, (DeviceNode.at(node),), numa_nodes=near))
    found.problems += pci.unseen(host, HARDWARE, seen, f"not in {CLASS}; see dmesg for missing NPU firmware")
    return found


FAMILY = Family(
    "npu",
    NpuOptions,
    scan,
    directories=("/dev/accel",),
    subsystems=("accel", "pci"),
    hardware=(HARDWARE,),
    label=NodeLabel("npu", HARDWARE),
)
