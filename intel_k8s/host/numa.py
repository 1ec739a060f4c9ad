"""A machine's NUMA nodes: their CPUs, their memory and the distances between them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from intel_k8s.base.quantity import format_binary
from intel_k8s.host.machine import Host

_NODES = "/sys/devices/system/node"
_ONLINE_CPUS = "/sys/devices/system/cpu/online"


class NumaNode(NamedTuple):
    cpus: frozenset[int] = frozenset()
    memory: Mapping[str, int] = {}  # bytes, by Kubernetes' names: `memory`, `hugepages-2Mi`
    distances: Mapping[int, int] = {}  # by NUMA node


def read_numa_nodes(host: Host) -> dict[int, NumaNode]:
    """Return the NUMA nodes by their numbers, which may have gaps. A kernel without NUMA has only node 0."""
    names = host.names(_NODES, "node*")
    numbers = sorted(int(name[4:]) for name in names if re.fullmatch("node[0-9]{1,6}", name))
    found = {number: _read_node(host, f"{_NODES}/node{number}", numbers) for number in numbers}
    return found or {0: NumaNode(parse_cpu_list(host.read(_ONLINE_CPUS) or ""))}


def parse_cpu_list(text: str) -> frozenset[int]:
    """Read the kernel's notation, such as `0-3,8`."""
    spans = re.findall(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", text)
    return frozenset(cpu for first, last in spans for cpu in range(int(first), int(last or first) + 1))


def _read_node(host: Host, folder: str, numbers: list[int]) -> NumaNode:
    memory = {}
    if total := re.search(r"MemTotal: +([0-9]{1,18}) kB", host.read(f"{folder}/meminfo") or ""):
        memory["memory"] = int(total[1]) * 1024
    for name in host.names(f"{folder}/hugepages"):
        size = re.fullmatch("hugepages-([0-9]{1,12})kB", name)
        count = host.read(f"{folder}/hugepages/{name}/nr_hugepages") or ""
        if size and re.fullmatch("[0-9]{1,12}", count):
            page_bytes = int(size[1]) * 1024
            memory[f"hugepages-{format_binary(page_bytes)}"] = int(count) * page_bytes
    # The file has a column for each node that is there, so a column's position is not a node's number.
    distances = map(int, re.findall("[0-9]{1,6}", host.read(f"{folder}/distance") or ""))
    cpus = parse_cpu_list(host.read(f"{folder}/cpulist") or "")
    return NumaNode(cpus, memory, dict(zip(numbers, distances, strict=False)))
