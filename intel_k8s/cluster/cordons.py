"""Taking a node's device out of service, and putting it back."""

import asyncio
import contextlib
import shlex
from collections.abc import Callable, Mapping

from intel_k8s.base.errors import SetupError
from intel_k8s.base.names import suggestion
from intel_k8s.base.prose import listed
from intel_k8s.cluster.nodes import find_node
from intel_k8s.devices.views.records import (
    CORDONS,
    Cordon,
    DeviceRecord,
    read_cordons,
    read_reports,
    write_cordons,
)
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import Conflict
from intel_k8s.kube.kinds import NODE
from intel_k8s.kube.nodes import Node, decode_node, patch_node
from intel_k8s.kube.watch import Informer

_MOST_LISTED = 40


def devices_of(node: Node) -> list[DeviceRecord]:
    return [
        device for report in read_reports(node.metadata.annotations).values() for device in report.devices
    ]


async def set_cordon(client: Client, node_name: str, wanted: str, cordon: Cordon | None) -> str:
    """Cordon a device or, given None, uncordon it. Return its name that survives reboots."""
    while True:
        node = await find_node(client, node_name)
        before = _cordons(node)
        name = wanted if wanted in before else stable_name(node, wanted)
        after = before | {name: cordon} if cordon else _without(before, name, devices_of(node))
        if after == before:
            return name
        metadata = {
            "annotations": {CORDONS: write_cordons(after)},
            "resourceVersion": node.metadata.resource_version,
        }
        with contextlib.suppress(Conflict):
            await patch_node(client, node, {"metadata": metadata})
            return name


def _cordons(node: Node) -> dict[str, Cordon]:
    try:
        return read_cordons(node.metadata.annotations.get(CORDONS, ""))
    except ValueError as error:
        fix = f"upgrade intel-k8s, or start anew with `kubectl annotate node {node.metadata.name} {CORDONS}-`"
        raise SetupError(str(error), fix=fix) from error


def stable_name(node: Node, wanted: str) -> str:
    """Turn what the user typed into the device's name that survives reboots. Raises SetupError."""
    devices = devices_of(node)
    for device in devices:
        if device.kernel_name in (wanted, wanted.lower()):
            return device.name
        for name in (wanted.lower(), f"0000:{wanted.lower()}"):  # lspci leaves the domain out
            if name in device.names:
                return name
    if not devices:
        raise SetupError(
            f"the node {node.metadata.name} reports no devices",
            fix=f"see `intel-k8s doctor node {node.metadata.name}`; a bare plugin needs --kubeconfig",
        )
    names = [f"{each.name} ({each.kernel_name})" if each.kernel_name else each.name for each in devices]
    hint = suggestion(wanted, {name for each in devices for name in each.names}, 0.8)
    raise SetupError(
        f"the node {node.metadata.name} has no device {wanted[:80]!r}{hint}",
        fix=f"choose from {listed(names, _MOST_LISTED)}",
    )


def _without(cordons: Mapping[str, Cordon], name: str, devices: list[DeviceRecord]) -> dict[str, Cordon]:
    """Lift the cordon on a name, and those on its parts."""
    parts = [device for device in devices if name in device.names]
    lifted = {name, *(device.name for device in parts)}
    rest = {other: cordon for other, cordon in cordons.items() if other not in lifted}
    for whole in {other for device in parts for other in (device.address, device.parent)} & rest.keys():
        raise SetupError(
            f"{name} is cordoned as a part of {whole}", fix=f"uncordon {shlex.quote(whole)} instead"
        )
    return rest


async def wait_for_node(
    client: Client, node_name: str, is_done: Callable[[Node], bool], timeout: float
) -> Node | None:
    """Return the Node as soon as `is_done` holds for it, or None when the time is up."""
    done: asyncio.Future[Node] = asyncio.get_running_loop().create_future()

    def look(_key: object, _old: Node | None, node: Node | None) -> None:
        if node and is_done(node) and not done.done():
            done.set_result(node)

    watch = asyncio.create_task(
        Informer(client, NODE, decode_node, look, fields=f"metadata.name={node_name}").run()
    )
    try:
        return await asyncio.wait_for(done, timeout)
    except TimeoutError:
        return None
    finally:
        watch.cancel()
