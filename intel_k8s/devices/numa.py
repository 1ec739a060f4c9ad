"""Which NUMA node a device is near."""

import posixpath

from intel_k8s.devices.sysfs import remembered
from intel_k8s.host.machine import Host


@remembered
def numa_nodes(host: Host, sysfs_path: str) -> tuple[int, ...]:
    """The node of the nearest directory, at or above a device's own, that states one.

    Empty when there is none, or when it has no CPUs: the kubelet could align no pod with such a node.
    """
    node: str | None = None
    directory = host.resolve(sysfs_path) or ""
    while directory.count("/") > 2:  # up to /sys/devices
        node = node or host.read(f"{directory}/numa_node")
        if node is not None and not (node.isascii() and node.isdecimal() and len(node) < 6):  # such as -1
            return ()
        if node is not None and host.read(f"{directory}/local_cpulist"):
            return (int(node),)
        directory = posixpath.dirname(directory)
    return ()
