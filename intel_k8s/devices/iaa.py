"""IAA, the In-Memory Analytics Accelerator: its work queues."""

from pydantic import Field

from intel_k8s.devices import work_queues
from intel_k8s.devices.model import Count, Family, Hardware, Inventory, NodeLabel, Options
from intel_k8s.host.machine import Host

DOMAIN = "iaa.intel.com"
HARDWARE = Hardware((work_queues.DRIVER,), devices=("0cfe", "1216"))


class IaaOptions(Options):
    shared_dev_num: Count = Field(1, description="containers that may use one shared work queue")


def scan(host: Host, options: IaaOptions) -> Inventory:
    return work_queues.scan(host, work_queues.Accelerator(DOMAIN, "iax", HARDWARE), options.shared_dev_num)


FAMILY = Family(
    "iaa",
    IaaOptions,
    scan,
    directories=("/dev/iax", "/dev/char"),
    subsystems=("dsa", "pci"),
    hardware=(HARDWARE,),
    label=NodeLabel("iaa", HARDWARE),
)
