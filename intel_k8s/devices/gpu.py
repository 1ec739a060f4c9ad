"""GPU: the cards of the i915 and xe drivers."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from intel_k8s.base.settings import CommaList, Ignored, Refused
from intel_k8s.devices import pci
from intel_k8s.devices.model import (
    CdiDevice,
    Count,
    Device,
    DeviceNode,
    Family,
    Hardware,
    Inventory,
    Mount,
    NodeLabel,
    Options,
)
from intel_k8s.devices.numa import numa_nodes
from intel_k8s.devices.sysfs import entries, remembered
from intel_k8s.host.machine import Host

DOMAIN = "gpu.intel.com"
CLASS = "/sys/class/drm"
BY_PATH = "/dev/dri/by-path"
HARDWARE = Hardware(("i915", "xe"), classes=("0300", "0380"))

_NO_SIDECAR = "GPU health from the Level Zero or xpumd sidecar needs Intel's GPU plugin"


class GpuOptions(Options):
    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {
        "health-management": Refused(_NO_SIDECAR),
        "xpumd-endpoint": Refused(_NO_SIDECAR, ""),
        **dict.fromkeys(("temp-limit", "gpu-temp-limit", "memory-temp-limit"), Refused(_NO_SIDECAR, "100")),
        "wsl": Refused("GPUs under WSL need Intel's GPU plugin"),
        "resource-manager": Refused("fractional GPUs need GPU Aware Scheduling; share with --shared-dev-num"),
    }

    shared_dev_num: Count = Field(1, description="containers that may share one card")
    allocation_policy: Literal["none", "balanced", "packed"] = Field(
        "none", description="spread containers over shared cards, or fill one card first"
    )
    enable_monitoring: bool = Field(False, description="also offer a resource that gives every card")
    monitoring_mode: Literal["single", "split"] = Field(
        "single", description="one monitoring resource, or one for each driver"
    )
    allow_ids: CommaList = Field((), description="offer only cards with these PCI device IDs, such as 0x56c0")
    deny_ids: CommaList = Field((), description="leave out cards with these PCI device IDs")
    bypath: Literal["single", "all", "none"] = Field(
        "single", description=f"which links of {BY_PATH} a container gets"
    )

    @field_validator("allow_ids", "deny_ids")
    @classmethod
    def _device_ids(cls, ids: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch("0x[0-9a-f]{4}", each) for each in ids):
            raise ValueError("an ID is 0x and four lower-case hex digits, such as 0x56c0")
        return ids

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        if self.allow_ids and self.deny_ids:
            raise ValueError("--allow-ids and --deny-ids exclude each other")
        return self


class Card(NamedTuple):
    name: str
    driver: str
    nodes: tuple[DeviceNode, ...]


def scan(host: Host, options: GpuOptions) -> Inventory:
    found, seen = Inventory(), set()
    cards, reasons = [], []
    for name in entries(host, CLASS, "card[0-9]+"):
        device = f"{CLASS}/{name}/device"
        vendor = host.read(f"{device}/vendor")
        ids = [f"{name}-{share}" for share in range(options.shared_dev_num)]
        if vendor is None and host.exists(f"{device}/vendor"):  # a card that is not on PCI has no such file
            found.unsure.update(ids)
        if vendor != pci.INTEL:
            continue
        seen.add(address := pci.address_of(host, f"{CLASS}/{name}"))
        if host.read(f"{device}/sriov_numvfs") not in (None, "0"):
            continue  # its virtual functions are cards of their own
        try:
            _check_lists(host.read(f"{device}/device"), options)
            nodes = _nodes(host, device)
        except pci.UnusableError as error:
            reasons.append((name, str(error)))
            continue
        except OSError as error:
            found.unsure.update(ids)
            reasons.append((name, f"cannot list its nodes in sysfs ({error.strerror}); see dmesg"))
            continue
        if (driver := host.link_name(f"{device}/driver")) is None:
            found.unsure.update(ids)
        cards.append(card := Card(name, driver or "i915", nodes))
        mounts = _by_path_mounts(host, address, options)
        cdi, near = _cdi_device(card, mounts), numa_nodes(host, device)
        for each in ids:
            found.add(f"{DOMAIN}/{card.driver}", Device(each, nodes, mounts, cdi=cdi, numa_nodes=near))
    if options.enable_monitoring:
        _add_monitoring(found, host, cards, options)
    found.problems += pci.grouped(reasons)
    found.problems += pci.unseen(host, HARDWARE, seen, f"no card in {CLASS}; see dmesg for missing firmware")
    return found


def _check_lists(model: str | None, options: GpuOptions) -> None:
    if model is None and (options.allow_ids or options.deny_ids):
        raise pci.UnusableError("its device ID cannot be read; drop --allow-ids or --deny-ids to offer it")
    if options.allow_ids and model not in options.allow_ids:
        raise pci.UnusableError(f"left out, because --allow-ids does not list {model}")
    if model in options.deny_ids:
        raise pci.UnusableError(f"left out, because --deny-ids lists {model}")


def _nodes(host: Host, device: str) -> tuple[DeviceNode, ...]:
    paths = [f"/dev/dri/{name}" for name in entries(host, f"{device}/drm", "(?!controlD[0-9]).+")]
    if nodes := tuple(DeviceNode.at(path) for path in paths if host.is_device(path)):
        return nodes
    raise pci.UnusableError("no node in /dev/dri; check that /dev/dri is mounted from the host")


def _by_path_mounts(host: Host, address: str | None, options: GpuOptions) -> tuple[Mount, ...]:
    paths = []
    if options.bypath == "all" and host.is_dir(BY_PATH):
        paths = [BY_PATH]
    elif options.bypath == "single" and address:
        paths = _by_path_links(host, address)
    return tuple(Mount(path, path) for path in paths)


@remembered
def _by_path_links(host: Host, address: str) -> list[str]:
    return host.glob(f"{BY_PATH}/pci-{address}*")  # without those that dangle, which would stop the container


def _cdi_device(card: Card, mounts: Sequence[Mount]) -> CdiDevice:
    nodes = [
        {"path": node.container_path, "hostPath": node.host_path, "permissions": "rw"} for node in card.nodes
    ]
    binds = [
        {"hostPath": source, "containerPath": target, "type": "none", "options": ["bind", "ro"]}
        for source, target, _ in mounts
    ]
    edits = {"deviceNodes": nodes, "mounts": binds} if binds else {"deviceNodes": nodes}
    return CdiDevice("intel.cdi.k8s.io/gpu", card.name, edits)


def _add_monitoring(found: Inventory, host: Host, cards: Sequence[Card], options: GpuOptions) -> None:
    resources: dict[str, list[DeviceNode]] = {}
    for card in cards:
        # These nodes are outside /dev/dri, which is all of /dev that Intel's DaemonSet shows us.
        management = host.glob(f"{CLASS}/{card.name}/device/*.mei-*/mei/*")
        nodes = [*card.nodes, *(DeviceNode.at(f"/dev/{posixpath.basename(path)}") for path in management)]
        name = "monitoring" if options.monitoring_mode == "single" else f"{card.driver}_monitoring"
        resources.setdefault(name, []).extend(nodes)
    for name, nodes in resources.items():
        found.add(f"{DOMAIN}/{name}", Device("all", tuple(nodes)))


def _card(device_id: str) -> str:
    return device_id.partition("-")[0]


def prefer(options: GpuOptions, available: Sequence[str], chosen: Sequence[str], count: int) -> list[str]:
    if options.allocation_policy == "packed":
        return sorted(available)[:count]
    if options.allocation_policy == "balanced":
        # Each pick is from the card with the most left, so an ID's turn depends on how many it leaves.
        free = Counter(map(_card, available))
        turns = {}
        for each in sorted(available):
            turns[each] = -free[_card(each)], _card(each)
            free[_card(each)] -= 1
        return sorted(available, key=turns.__getitem__)[:count]
    held = set(map(_card, chosen))
    on_new_cards = []
    for each in available:
        if _card(each) not in held:
            held.add(_card(each))
            on_new_cards.append(each)
    return list(dict.fromkeys([*on_new_cards, *available]))[:count]


FAMILY = Family(
    "gpu",
    GpuOptions,
    scan,
    directories=("/dev/dri", BY_PATH),
    subsystems=("drm", "pci"),
    prefer=prefer,
    snapshot_options=({"enable_monitoring": True, "bypath": "all"},),
    hardware=(HARDWARE,),
    label=NodeLabel("gpu", HARDWARE),
)
