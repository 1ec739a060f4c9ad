"""What we have made in a cluster, found by its labels."""

import asyncio
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import command
from intel_k8s.devices.families.table import mapping_kinds
from intel_k8s.kube.client import Client, list_if_served
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import (
    CONFIG_MAP,
    DAEMON_SET,
    DEPLOYMENT,
    DEVICE_CLASS,
    MUTATING_WEBHOOK,
    NAMESPACE,
    RUNTIME_CLASS,
    Kind,
    Object,
)
from intel_k8s.kube.objects import Manifest, Resource
from intel_k8s.manifests.addons import objects as addons
from intel_k8s.manifests.parts import POD_SECURITY
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac import accounts as rbac
from intel_k8s.manifests.values.model import DEFAULT_NAMESPACE
from intel_k8s.manifests.verify import PRIORITY_CLASS
from intel_k8s.manifests.workloads import shapes as workloads
from intel_k8s.manifests.workloads.pods import COMPONENT, OURS, PART_OF, PRODUCT
from intel_k8s.nfd.api import NODE_FEATURE_RULE

M = TypeVar("M", bound=Manifest)

PLUGIN_KINDS = {plugin.kind.name: plugin for plugin in PLUGINS.values()}

# Every kind that a part has, but for CRDs and the namespace, in the order of removal.
KINDS: tuple[Kind, ...] = (
    MUTATING_WEBHOOK,  # first: without its server it would refuse pods
    DEPLOYMENT,  # the master before its rules and the operator before its DaemonSets
    *(plugin.kind for plugin in PLUGINS.values()),
    DAEMON_SET,
    DEVICE_CLASS,
    PRIORITY_CLASS,
    NODE_FEATURE_RULE,
    *mapping_kinds(),
    RUNTIME_CLASS,
    workloads.SERVICE,
    workloads.DISRUPTION_BUDGET,
    workloads.NETWORK_POLICY,
    *addons.KINDS,
    CONFIG_MAP,
    rbac.ROLE_BINDING,  # after the pods, which need their rights to the end
    rbac.CLUSTER_ROLE_BINDING,
    rbac.ROLE,
    rbac.CLUSTER_ROLE,
    rbac.SERVICE_ACCOUNT,
    rbac.POLICY_BINDING,  # after the account that it holds in
    rbac.POLICY,
)

RELEASE_NAME, RELEASE_NAMESPACE = "meta.helm.sh/release-name", "meta.helm.sh/release-namespace"
OLDEST_KUBERNETES = (1, 30)


async def our_objects(client: Client) -> list[Any]:
    lists = await asyncio.gather(*(list_if_served(client, kind, labels=OURS) for kind in KINDS))
    return await without_look_alikes(client, [each for found in lists for each in found])


async def without_look_alikes(client: Client, found: list[M]) -> list[M]:
    """Leave out the workloads and ConfigMaps that have our labels but lie where we are not installed.

    Any tenant can make those. They would choose an install's namespace, image and values, or hold it up.
    """

    def place(each: Any) -> str:
        component = (each["metadata"].get("labels") or {}).get(COMPONENT, "")
        is_adopted = each["kind"] == DAEMON_SET.name and plugin_family(each) and component.endswith("-plugin")
        decides = each["kind"] in (DEPLOYMENT.name, DAEMON_SET.name, CONFIG_MAP.name) and not is_adopted
        return str(each["metadata"]["namespace"]) if decides else ""

    if set(map(place, found)) <= {"", DEFAULT_NAMESPACE}:
        return found
    try:
        homes = await _our_namespaces(client) or {DEFAULT_NAMESPACE}
    except Forbidden:  # such a user can only look
        return found
    return [each for each in found if place(each) in ("", *homes)]


async def _our_namespaces(client: Client) -> set[str]:
    """Name the namespaces of installs, by objects that only an administrator can make."""
    bindings = await client.list(rbac.CLUSTER_ROLE_BINDING, labels=OURS)
    privileged = await client.list(NAMESPACE, labels=f"{OURS},{POD_SECURITY}/enforce=privileged")
    return bound_namespaces(bindings) | {each["metadata"]["name"] for each in privileged}


def bound_namespaces(bindings: Iterable[Any]) -> set[str]:
    """Name the namespaces of the accounts to which these bindings give a role."""
    return {subject.get("namespace", "") for each in bindings for subject in each.get("subjects") or ()}


def is_ours(found: Manifest) -> bool:
    return (found["metadata"].get("labels") or {}).get(PART_OF) == PRODUCT


def of_kind(objects: Iterable[M], *names: str) -> list[M]:
    return [each for each in objects if each["kind"] in names]


def plugin_family(daemon_set: Resource) -> str:
    """Name the family of the pool that owns a DaemonSet; empty if none does."""
    kinds = (owner["kind"] for owner in daemon_set["metadata"].get("ownerReferences") or ())
    return next((PLUGIN_KINDS[kind].family for kind in kinds if kind in PLUGIN_KINDS), "")


def refuse_helm_release(ours: list[Resource]) -> None:
    for found in ours:
        annotations = found["metadata"].get("annotations") or {}
        if found["kind"] in (DEPLOYMENT.name, DAEMON_SET.name) and RELEASE_NAME in annotations:
            release = annotations[RELEASE_NAME]
            upgrade, uninstall = command("helm", "upgrade", release), command("helm", "uninstall", release)
            raise SetupError(
                f"intel-k8s is installed as the Helm release {release}, which would not know of our changes",
                fix=f"use {upgrade} or {uninstall}; nodes keep their labels",
            )


async def check_version(client: Client) -> str:
    found = msgspec.json.decode(await client.request("GET", "/version"))
    return check_version_numbers(found)


def check_version_numbers(found: Object) -> str:
    """Refuse a Kubernetes that is too old. Hosted clusters write their minor version as `30+`."""
    numbers = tuple(int("".join(filter(str.isdecimal, found[part])) or 0) for part in ("major", "minor"))
    if numbers < OLDEST_KUBERNETES and numbers != (0, 0):
        oldest = ".".join(map(str, OLDEST_KUBERNETES))
        raise SetupError(
            f"this cluster runs Kubernetes {found['gitVersion']}, and intel-k8s needs {oldest} or later",
            fix="upgrade the cluster; an older one cannot keep a node's pod from writing to other nodes",
        )
    return str(found["gitVersion"])
