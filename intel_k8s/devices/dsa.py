"""DSA, the Data Streaming Accelerator: its work queues, or whole devices over vfio-pci."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from intel_k8s.devices import pci, work_queues
from intel_k8s.devices.model import Count, Device, Family, Hardware, Inventory, NodeLabel, Options
from intel_k8s.devices.numa import numa_nodes
from intel_k8s.host.machine import Host

DOMAIN = "dsa.intel.com"
VFIO_RESOURCE = f"{DOMAIN}/vfio"
HARDWARE = Hardware((work_queues.DRIVER,), devices=("0b25", "11fb", "1212"))


class DsaOptions(Options):
    shared_dev_num: Count = Field(1, description="containers that may use one shared work queue")
    driver: Literal["idxd", "vfio-pci"] = Field("idxd", description="offer work queues, or whole devices")


def scan(host: Host, options: DsaOptions) -> Inventory:
    if options.driver != pci.VFIO:
        return work_queues.scan(
            host, work_queues.Accelerator(DOMAIN, "dsa", HARDWARE), options.shared_dev_num
        )
    found, reasons = Inventory(), []
    for address in pci.functions(host, HARDWARE):
        try:
            if (bound := pci.driver(host, address)) != pci.VFIO:
                raise pci.UnusableError(
                    f"bound to {bound or 'no driver'}; run `driverctl set-override ADDRESS vfio-pci`"
                )
            near = numa_nodes(host, f"{pci.DEVICES}/{address}")
            found.add(VFIO_RESOURCE, Device(address, pci.vfio_nodes(host, address), numa_nodes=near))
        except pci.UnusableError as error:
            reasons.append((address, str(error)))
    found.problems = pci.grouped(reasons)
    return found


def variables(resource: str, devices: Sequence[Device]) -> dict[str, str]:
    if resource != VFIO_RESOURCE:
        return {}
    return {f"VFIO_BDF{index}": device.id for index, device in enumerate(devices)}


FAMILY = Family(
    "dsa",
    DsaOptions,
    scan,
    directories=("/dev/dsa", "/dev/char", "/dev/vfio"),
    subsystems=("dsa", "pci"),
    variables=variables,
    snapshot_options=({"driver": pci.VFIO},),
    hardware=(HARDWARE,),
    label=NodeLabel("dsa", HARDWARE),
)
