"""NUMA nodes, non-volatile memory, swap and huge pages."""

import re

from intel_k8s.base.quantity import format_binary
from intel_k8s.nfd.features.model import (
    Labels,
    Probe,
    Source,
    boolean,
    content,
    entries,
    is_true,
    number,
    true_for,
)
from intel_k8s.nfd.featureset import Features

_NV = "/sys/bus/nd/devices"
_HUGE_PAGES = "/sys/kernel/mm/hugepages"


def _numa(probe: Probe) -> Features:
    if not (nodes := len(entries(probe.host, "/sys/bus/node/devices"))):
        return Features()
    return Features(attributes={"memory.numa": {"is_numa": boolean(nodes > 1), "node_count": str(nodes)}})


def _non_volatile(probe: Probe) -> Features:
    host = probe.host
    devices = [
        {"name": name, **host.attrs(f"{_NV}/{name}", ("devtype", "mode"))} for name in entries(host, _NV)
    ]
    return Features(instances={"memory.nv": devices})


def _swap(probe: Probe) -> Features:
    if (table := content(probe.host, "/proc/swaps")) is None:
        return Features()
    rows = [line for line in table.splitlines() if line.strip()]
    return Features(attributes={"memory.swap": {"enabled": boolean(rows[1:])}})  # the first is the heading


def _huge_pages(probe: Probe) -> Features:
    pages = {}
    for name in entries(probe.host, _HUGE_PAGES):
        size = re.fullmatch(r"hugepages-([0-9]+)kB", name)
        if size and (count := probe.host.read(f"{_HUGE_PAGES}/{name}/nr_hugepages")):
            pages[f"hugepages-{format_binary(int(size[1]) * 1024)}"] = count
    return Features(
        attributes={"memory.hugepages": {"enabled": boolean(any(map(number, pages.values()))), **pages}}
    )


def _labels(probe: Probe, found: Features) -> Labels:
    devices = found.instances.get("memory.nv", [])
    return true_for(
        {
            "numa": is_true(found, "memory.numa", "is_numa"),
            "swap": is_true(found, "memory.swap", "enabled"),
            "nv.present": devices,
            "nv.dax": any(device.get("devtype") == "nd_dax" for device in devices),
        }
    )


SOURCE = Source("memory", (_numa, _non_volatile, _swap, _huge_pages), _labels, subsystems=("nd", "node"))
