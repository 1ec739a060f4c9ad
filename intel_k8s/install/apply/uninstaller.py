"""`uninstall`: remove what we made, in an order that leaves the nodes as they are."""

from collections.abc import AsyncIterator, Awaitable, Callable

import msgspec

from intel_k8s.base.errors import SetupError
from intel_k8s.cluster import inventory, predecessors
from intel_k8s.cluster.components import component_of, installed_namespace
from intel_k8s.cluster.inventory import of_kind
from intel_k8s.devices import FAMILY_NAMES
from intel_k8s.devices.families.table import NODE_RESOURCES
from intel_k8s.devices.family import NodeResource
from intel_k8s.devices.views.pools import RECORD, pool_label
from intel_k8s.devices.views.records import CORDONS, OUR_CONDITIONS, REPORT_PREFIX
from intel_k8s.install import record
from intel_k8s.install.apply import claims, lock
from intel_k8s.install.changes import Changes, in_batches, title
from intel_k8s.install.takeover import handover
from intel_k8s.kube.client import JSON, METADATA_ONLY, Client, list_if_served
from intel_k8s.kube.errors import NotFound, Unavailable
from intel_k8s.kube.kinds import (
    CONFIG_MAP,
    CRD,
    DAEMON_SET,
    DEPLOYMENT,
    LEASE,
    NAMESPACE,
    SECRET,
    Kind,
)
from intel_k8s.kube.nodes import Node, list_nodes, metadata_patch, patch_node, resources_patch
from intel_k8s.kube.objects import (
    Resource,
)
from intel_k8s.manifests import dra, webhook
from intel_k8s.manifests.parts import identity
from intel_k8s.manifests.rbac.operator import OPERATOR_LEASE
from intel_k8s.manifests.workloads.pods import OURS
from intel_k8s.nfd.api import MASTER_LEASE, NODE_FEATURE
from intel_k8s.nfd.ownership import Ownership
from intel_k8s.operator.conditions import condition_changes, patch_conditions

# What Kubernetes puts in every namespace, or derives from our objects.
_DERIVED_KINDS = ("Event", "Endpoints", "EndpointSlice")
_DERIVED = {("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt")}


async def uninstall(
    changes: Changes,
    *,
    only_kata: bool = False,
    namespace: str = "",
    prune_nodes: Callable[[Client], Awaitable[None]] | None = None,
) -> None:
    """Remove our install. `prune_nodes` takes the master's labels off the nodes; the CRDs then go too."""

    async def work() -> None:
        await _remove(changes, await _find(changes.client, only_kata, namespace), only_kata)
        if not (only_kata or changes.dry_run):
            await _remove_conditions(changes.client)
        if prune_nodes:
            foreign = await predecessors.foreign_programs(changes.client)
            await _prune(changes, {each.job for each in foreign}, prune_nodes)

    await _find(changes.client, only_kata, namespace)  # so that a refusal writes nothing, not even the Lease
    await lock.alone(changes, work)


async def _find(client: Client, only_kata: bool, namespace: str) -> list[Resource]:
    ours = [
        each for each in await inventory.our_objects(client) if not only_kata or component_of(each) == "kata"
    ]
    inventory.refuse_helm_release(ours)
    present = installed_namespace(of_kind(ours, DEPLOYMENT.name, DAEMON_SET.name))
    if namespace and present not in ("", namespace):
        raise SetupError(
            f"intel-k8s is installed in the namespace {present}, not {namespace}",
            fix="leave --namespace out to remove that install",
        )
    if not only_kata and of_kind(ours, DEPLOYMENT.name, DAEMON_SET.name):
        await claims.refuse_to_strand_pods(client, FAMILY_NAMES)
    return ours


async def _remove(changes: Changes, ours: list[Resource], only_kata: bool) -> None:
    """Delete in such an order that, wherever it stops, what is left still leads to the rest."""
    client = changes.client
    namespaces = await client.list(NAMESPACE, labels=OURS)
    if not only_kata:
        await claims.lift_guard(changes, ours)
    for kind in inventory.KINDS:
        if kind in (DEPLOYMENT, DAEMON_SET):
            # The operator may have made another since we looked.
            live = await client.list(kind, labels=OURS)
            await changes.stop(each for each in live if not only_kata or component_of(each) == "kata")
        else:
            for found in of_kind(ours, kind.name):
                await changes.delete(found)
        if kind == DAEMON_SET and not only_kata:
            await changes.stop_pods(
                OURS
            )  # an interrupted uninstall may have left some without their workload
            homes = {each["metadata"]["name"] for each in namespaces}
            homes |= {each["metadata"]["namespace"] for each in of_kind(ours, "ServiceAccount")}
            await _empty(changes, homes)
    for found in namespaces:
        await _remove_namespace(changes, found)


async def _empty(changes: Changes, homes: set[str]) -> None:
    """Remove what is in our namespaces and in no manifest."""
    foreign = await predecessors.foreign_programs(changes.client)
    for home in sorted(homes):
        await _remove_what_roles_made(changes, home, {each.job for each in foreign if each.namespace == home})
    for found in await record.stored_records(changes.client):
        await changes.delete(found)


async def _remove_what_roles_made(changes: Changes, namespace: str, neighbours: set[str]) -> None:
    """Remove what our roles made as they ran, but not that of the originals in `neighbours`."""
    client = changes.client
    made: list[tuple[str, Kind, str]] = [
        ("webhook", SECRET, webhook.SECRET),
        ("nfd-master", LEASE, MASTER_LEASE),
        ("operator", LEASE, OPERATOR_LEASE),
        ("operator", CONFIG_MAP, dra.HELD_CLAIMS),
    ]
    for job, kind, name in made:
        if job not in neighbours and (found := await client.get(kind, name, namespace)):
            await changes.delete(found)
    features = await list_if_served(client, NODE_FEATURE, namespace, OURS, metadata_only=True)
    features += [] if "nfd-worker" in neighbours else await handover.worker_features(client, {namespace})
    await changes.delete_quietly(features)
    if features:
        changes.report("removed", f"{len(set(map(identity, features)))} NodeFeatures in {namespace}")


async def _remove_namespace(changes: Changes, namespace: Resource) -> None:
    name = namespace["metadata"]["name"]
    if "deletionTimestamp" not in namespace["metadata"]:
        async for found in _contents(changes.client, name):
            derived = (
                found["kind"] in _DERIVED_KINDS or (found["kind"], found["metadata"]["name"]) in _DERIVED
            )
            if not (derived or found["metadata"].get("ownerReferences") or _is_gone(changes, found)):
                changes.report("kept", f"{title(namespace)}: it holds {title(found)}")
                return
        await changes.delete(namespace)


async def _contents(client: Client, namespace: str) -> AsyncIterator[Resource]:
    """Yield the metadata of everything that deleting the namespace would delete."""
    groups = msgspec.json.decode(await client.request("GET", "/apis"))["groups"]
    for version in ("v1", *(group["preferredVersion"]["groupVersion"] for group in groups)):
        root = f"/{'apis' if '/' in version else 'api'}/{version}"
        try:
            served = msgspec.json.decode(await client.request("GET", root))["resources"]
        except (NotFound, Unavailable):  # an extension server that is away, such as that of metrics
            continue
        for resource in served:
            if resource["namespaced"] and {"list", "delete"} <= set(resource["verbs"]):
                path = f"{root}/namespaces/{namespace}/{resource['name']}"
                async for page in client.pages(path, {}, accept=f"{METADATA_ONLY.format('List')},{JSON}"):
                    for raw in page.items or ():
                        yield msgspec.json.decode(raw) | {"kind": resource["kind"]}


def _is_gone(changes: Changes, found: Resource) -> bool:
    return identity(found) in changes.gone or "deletionTimestamp" in found["metadata"]


async def _prune(
    changes: Changes, foreign: set[str], prune_nodes: Callable[[Client], Awaitable[None]]
) -> None:
    client = changes.client
    if "nfd-master" in foreign:
        changes.report("kept", "what a master has set on the nodes: NFD runs here, and it may be NFD's")
    else:
        if not changes.dry_run:
            await prune_nodes(client)
        changes.report("pruned", "our labels, annotations, taints and resources on every node")
    if not changes.dry_run:
        for resource in NODE_RESOURCES.values():
            if resource.publisher not in foreign:
                await _withdraw(client, resource)
        await _forget_devices(client)
    in_use = {NODE_FEATURE.group: "nfd-master", "deviceplugin.intel.com": "operator"}
    for crd in await client.list(CRD, labels=OURS):
        spec = crd["spec"]
        kind = Kind(f"{spec['group']}/{spec['versions'][0]['name']}", spec["names"]["kind"])
        others = [
            each
            for each in await list_if_served(client, kind, metadata_only=True)
            if not _is_gone(changes, each)
        ]
        if others:
            changes.report("kept", f"{title(crd)}: it holds {title(others[0])}")
        elif in_use.get(spec["group"]) in foreign:
            changes.report("kept", f"{title(crd)}: another {in_use[spec['group']]} uses it")
        else:
            await changes.delete(crd)


async def _remove_conditions(client: Client) -> None:
    """Take our conditions off the nodes. With nobody to keep them, they would stay True through any fault."""

    async def remove(node: Node) -> None:
        ours = [each.type for each in node.status.conditions if each.type.startswith(OUR_CONDITIONS)]
        if ours:
            await patch_conditions(client, node, condition_changes(node, dict.fromkeys(ours), ""))

    await in_batches(remove, await list_nodes(client))


async def _forget_devices(client: Client) -> None:
    """Take off the nodes their pools, their cordons and their reports about devices."""
    annotations = dict.fromkeys((RECORD, CORDONS, *(REPORT_PREFIX + family for family in FAMILY_NAMES)))
    labels = dict.fromkeys(map(pool_label, FAMILY_NAMES))

    async def forget(node: Node) -> None:
        await patch_node(client, node, metadata_patch(node, labels, annotations))

    await in_batches(forget, await list_nodes(client))


async def _withdraw(client: Client, resource: NodeResource) -> None:
    """Take a resource and its label off the nodes, but leave the resource where a master has published it."""
    for node in await list_nodes(client):
        recorded = Ownership().has_resource(node, resource.name)
        patch = {} if recorded else resources_patch(node, {resource.name: None})
        await patch_node(client, node, patch | metadata_patch(node, {resource.label: None}), "status")
