"""For each node, why a pod does not fit there."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import msgspec

from intel_k8s.base.prose import counted, listed
from intel_k8s.base.quantity import format_binary
from intel_k8s.cluster.cordons import devices_of
from intel_k8s.cluster.naming import full_name
from intel_k8s.cluster.pods import ACTIVE, Requests, requests_of
from intel_k8s.cluster.reader import Reader
from intel_k8s.cluster.scheduling import CORDON, Placement, node_state_fix, toleration_for
from intel_k8s.devices.families.table import FAMILIES, NODE_RESOURCES
from intel_k8s.doctor.findings import Finding, Line, Note, finding, grouped, skipped
from intel_k8s.kube.kinds import POD
from intel_k8s.kube.nodes import Node
from intel_k8s.manifests.plugins.kinds import PLUGINS

_STARTUP_TAINTS = ("startup-taint.cluster-autoscaler.kubernetes.io/", "readiness.k8s.io/")
# The nearer a node came to taking the pod, the earlier it is shown.
_ORDER = ("fit-in-use", "fit-too-large", "fit-taint", "fit-no-resource", "fit-selector")
_MOST_NODES_IN_USE = 10  # each has its own holders, so they do not group


class Holder(NamedTuple):
    name: str
    node: str
    requests: Requests


async def read_holders(reader: Reader) -> list[Holder] | None:
    """List the pods that hold resources now; None if that is forbidden."""

    def decode(raw: msgspec.Raw) -> Holder:
        pod = msgspec.json.decode(raw)
        return Holder(full_name(pod), pod["spec"].get("nodeName", ""), {**requests_of(pod), "pods": 1})

    return await reader.read_all("which pods hold the devices", POD, decode, fields=ACTIVE)


def amount(resource: str, value: int | Fraction) -> str:
    """Write an amount of a resource as a manifest would."""
    if resource == "cpu":
        return str(value) if isinstance(value, int) else f"{math.ceil(value * 1000)}m"
    in_bytes = resource in (*NODE_RESOURCES, "memory", "ephemeral-storage") or resource.startswith(
        "hugepages-"
    )
    return format_binary(int(value)) if in_bytes else str(value)


def misfits_by_node(
    placement: Placement, requests: Requests, nodes: Sequence[Node], holders: Sequence[Holder]
) -> dict[str, Finding | None]:
    by_node: dict[str, list[Holder]] = {}
    for holder in holders:
        by_node.setdefault(holder.node, []).append(holder)
    return {node.name: _misfit(placement, requests, node, by_node.get(node.name, [])) for node in nodes}


def check_fit(reasons: Mapping[str, Finding | None], knows_holders: bool, has_claims: bool) -> Iterator[Line]:
    """Say where the pod fits. While one node does, the others' reasons are not faults."""
    misfits = sorted(grouped(filter(None, reasons.values())), key=lambda each: _ORDER.index(each.code))
    in_use = [each for each in misfits if each.code == "fit-in-use"]
    if rest := in_use[_MOST_NODES_IN_USE:]:
        cause = "there too, other pods hold what the pod asks for"
        misfits[_MOST_NODES_IN_USE : len(in_use)] = grouped(each._replace(cause=cause) for each in rest)

    if fitting := [name for name, reason in reasons.items() if reason is None]:
        doubt = "" if knows_holders else ", unless other pods hold the devices"
        doubt += ", leaving its claims aside" if has_claims else ""
        yield Note(f"it fits on {counted(len(fitting), 'node')}{doubt}: {listed(fitting)}")
        yield from (skipped(f"not on {listed(each.subjects)}: {each.cause}") for each in misfits)
    elif misfits:
        yield from misfits
    else:
        yield finding("fit-no-resource", "nodes", "the cluster has no nodes", "add a node")


def _misfit(
    placement: Placement, requests: Requests, node: Node, holders: Sequence[Holder]
) -> Finding | None:
    subject = f"node/{node.name}"
    if unmet := placement.unmet(node):
        fix = f"change the pod's selector; if the node should match, run `intel-k8s doctor node {node.name}`"
        return finding("fit-selector", subject, f"the pod is only for nodes with {unmet}", fix)
    # The pod's own devices come first, since they are why the doctor was called.
    wanted = sorted(
        (name for name in requests if requests[name] > 0), key=lambda name: ("/" not in name, name)
    )
    if lacking := [name for name in wanted if "/" in name and not node.allocatable(name)]:
        fix = f"if it has the hardware, run `intel-k8s doctor node {node.name}`"
        cause, domain = f"the node offers no {listed(lacking)}", lacking[0].partition("/")[0] + "/"
        if related := [
            name for name in node.status.allocatable if name.startswith(domain) and node.allocatable(name)
        ]:
            cause += f", only {listed(related)}"
            fix = f"if one of those will do, ask for it; otherwise run `intel-k8s doctor node {node.name}`"
        return finding("fit-no-resource", subject, cause, fix)
    if taints := placement.untolerated(node):
        cause = f"the pod does not tolerate the taint {listed(list(map(str, taints)))}"
        if all(taint.key.startswith(_STARTUP_TAINTS) for taint in taints):
            fix = "wait until the node has started; `kubectl describe node` shows what it waits for"
            return finding("fit-taint", subject, cause, fix)
        fix = (
            node_state_fix(node, taints)
            or f"give the pod `tolerations: {json.dumps(list(map(toleration_for, taints)))}`"
        )
        return finding("fit-taint", subject, "the node is cordoned" if CORDON in taints else cause, fix)
    for name in [*wanted, "pods"]:
        counts = name in node.status.allocatable or name.startswith("hugepages-")
        if counts and (shortage := _shortage(name, requests.get(name, 1), node, holders)):
            return shortage
    return None


def _on_withdrawn_devices(node: Node, resource: str) -> set[str]:
    """Name the pods that hold a resource on a device which is cordoned or unhealthy."""
    return {pod for each in devices_of(node) if resource in each.resources for pod in each.pods or ()}


def _shortage(name: str, wanted: int | Fraction, node: Node, holders: Sequence[Holder]) -> Finding | None:
    subject, total = f"node/{node.name}", node.allocatable(name)
    asked = f"the pod needs {amount(name, wanted)} of {name}"
    if wanted > total:
        cause = f"{asked}, and the node has only {amount(name, total)} in all"
        return finding("fit-too-large", subject, cause, f"ask for at most {amount(name, total)}")
    held = sorted(
        ((each.requests[name], each.name) for each in holders if each.requests.get(name)), reverse=True
    )
    free = max(total - sum(share for share, _ in held), 0)
    if wanted <= free:
        return None
    pods = listed([f"{pod} ({amount(name, share)})" for share, pod in held])
    cause = f"{asked}, and {amount(name, free)} of {amount(name, total)} is free; the rest is held by {pods}"
    if unseen := _on_withdrawn_devices(node, name).intersection(pod for _, pod in held):
        cause += (
            f". The device of {listed(sorted(unseen))} is out of service, and Kubernetes counts what is held "
            "there against the node's other devices"
        )
    smaller = f"ask for at most {amount(name, free)}, or " if free else ""
    fix = f"{smaller}wait for one of those pods to end, or delete it"
    family = FAMILIES.get(name.partition(".intel.com/")[0])
    if family and family.is_shareable(name.partition("/")[2]):
        kind = PLUGINS[family.name].kind.name
        fix += f"; or let pods share a device, with a higher sharedDevNum in the node's {kind}"
    return finding("fit-in-use", subject, cause, fix)
