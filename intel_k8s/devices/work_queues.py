"""The work queues of the idxd driver, which DSA and IAA share."""

import posixpath
from typing import NamedTuple

from intel_k8s.base.names import qualified_name_problem
from intel_k8s.devices import pci
from intel_k8s.devices.model import Device, DeviceNode, Hardware, Inventory
from intel_k8s.devices.numa import numa_nodes
from intel_k8s.devices.sysfs import entries, remembered
from intel_k8s.host.machine import Host

BUS = "/sys/bus/dsa/devices"
DRIVER = "idxd"


class Accelerator(NamedTuple):
    domain: str
    prefix: str  # of its devices on the bus, and its directory in /dev
    hardware: Hardware


def scan(host: Host, kind: Accelerator, shares: int) -> Inventory:
    found, seen = Inventory(), set()
    reasons = []
    for name in entries(host, BUS, f"{kind.prefix}[0-9]+"):
        directory = f"{BUS}/{name}"
        seen.add(pci.address_of(host, directory))
        states = {queue: host.read(f"{directory}/{queue}/state") for queue in _queues(host, directory)}
        if "enabled" not in states.values():
            reasons.append((name, "no work queue is enabled; set some up with accel-config"))
        for queue, state in states.items():
            try:
                if state == "enabled":
                    _add_queue(found, host, kind, f"{directory}/{queue}", shares)
                elif state is None:
                    raise _unreadable(found, queue, shares)
            except pci.UnusableError as error:
                reasons.append((queue, str(error)))
    found.problems += pci.grouped(reasons)
    found.problems += pci.unseen(host, kind.hardware, seen, f"not in {BUS}; see dmesg for idxd's errors")
    return found


def _queues(host: Host, directory: str) -> list[str]:
    return entries(host, directory, r"wq[0-9]+\.[0-9]+")


def _unreadable(found: Inventory, queue: str, shares: int) -> pci.UnusableError:
    found.unsure.update(f"wq-user-shared-{queue}-{share}" for share in range(shares))
    found.unsure.add(f"wq-user-dedicated-{queue}-0")
    return pci.UnusableError("cannot read its state, type and mode; check it with `accel-config list`")


def _add_queue(found: Inventory, host: Host, kind: Accelerator, path: str, shares: int) -> None:
    directory, queue = posixpath.split(path)
    queue_type, mode = host.read(f"{path}/type"), host.read(f"{path}/mode")
    name = f"wq-{queue_type}-{mode}"
    if not queue_type or not mode or qualified_name_problem(name):
        raise _unreadable(found, queue, shares)
    nodes = _nodes(host, f"/dev/{kind.prefix}/{queue}") if queue_type == "user" else ()
    near = numa_nodes(host, directory)
    for share in range(shares if mode == "shared" else 1):
        found.add(f"{kind.domain}/{name}", Device(f"{name}-{queue}-{share}", nodes, numa_nodes=near))


@remembered
def _nodes(host: Host, node: str) -> tuple[DeviceNode, ...]:
    """The queue's node, and its name in /dev/char, by which libaccel-config finds it."""
    entry = host.stat(node)
    if entry is None or entry.kind == "directory":
        raise pci.UnusableError(
            f"it has no node in {posixpath.dirname(node)}; enable it with accel-config's driver name `user`"
        )
    by_number = "/dev/char/{}:{}".format(*entry.number) if entry.number else None
    if by_number and _target(host, by_number) == node:
        return DeviceNode.at(node), DeviceNode.at(by_number)
    if alias := _links(host, "/dev/char").get(node):  # a simulated node's number is absent or not its own
        return DeviceNode.at(node), DeviceNode.at(alias)
    if by_number or host.exists("/dev/char"):
        raise pci.UnusableError("it has no link in /dev/char; run `udevadm trigger`, and mount /dev/char")
    return (DeviceNode.at(node),)  # a plain file on a simulated machine


def _target(host: Host, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), host.link(link) or ""))


@remembered
def _links(host: Host, directory: str) -> dict[str, str]:
    return {_target(host, link): link for link in host.glob(f"{directory}/*")}
