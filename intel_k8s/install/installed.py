"""The values of the install that a cluster has: from our record, from Helm's, or else from its objects."""

import base64
import gzip
import itertools
from collections.abc import Iterator
from typing import Any, Literal, get_args

import msgspec

from intel_k8s.base.documents import merged
from intel_k8s.base.errors import SetupError, UsageError
from intel_k8s.cluster.components import component_of
from intel_k8s.cluster.inventory import PLUGIN_KINDS, RELEASE_NAME, RELEASE_NAMESPACE, of_kind
from intel_k8s.cluster.programs import Program, main_program
from intel_k8s.install.apply import editable
from intel_k8s.install.changes import title
from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import (
    CONFIG_MAP,
    DAEMON_SET,
    DEPLOYMENT,
    MUTATING_WEBHOOK,
    RUNTIME_CLASS,
    SECRET,
    Object,
)
from intel_k8s.kube.objects import Workload, data_of
from intel_k8s.manifests.addons import kata
from intel_k8s.manifests.plugins.kinds import PLUGINS, SAMPLE_NAME
from intel_k8s.manifests.values import parse, stored
from intel_k8s.manifests.values.types import image_parts
from intel_k8s.manifests.workloads import pods
from intel_k8s.manifests.workloads import shapes as workloads
from intel_k8s.nfd.api import NODE_FEATURE_RULE
from intel_k8s.nfd.rules.model import is_shipped

CONFIGS = {  # by value: its ConfigMap, and the key there
    "workerConfig": (workloads.WORKER_CONFIG, workloads.WORKER_CONFIG_KEY),
    "masterConfig": (workloads.MASTER_CONFIG, workloads.MASTER_CONFIG_KEY),
}
# By the component of the DaemonSet. Up to 0.2.0, `default` had a worker in place of the agent.
_PARTS = {"agent": "agent", "sgx": "epc-register", "nfd-worker": "nfd", "worker": "default"}
_NODE_VALUES = ("nodeSelector", "affinity", "tolerations", "podAnnotations", "extraEnv", "securityContext")


class _Stored(msgspec.Struct):
    version: Literal[1]
    values: Object
    rules: list[str]


async def helm_values(client: Client, ours: list[Any]) -> Object | None:
    """Return the values that the user gave the Helm release which owns us, if one does."""
    for workload in of_kind(ours, DEPLOYMENT.name):
        annotations = workload["metadata"].get("annotations", {})
        if RELEASE_NAME not in annotations:
            continue
        labels = f"owner=helm,name={annotations[RELEASE_NAME]}"
        revisions = await client.list(SECRET, annotations.get(RELEASE_NAMESPACE, ""), labels=labels)
        if latest := max(
            revisions, key=lambda each: int(each["metadata"]["labels"]["version"]), default=None
        ):
            packed = base64.b64decode(base64.b64decode(data_of(latest)["release"]))
            release = msgspec.json.decode(gzip.decompress(packed))
            if release["chart"]["metadata"]["name"] == "intel-k8s":  # and not a parent chart
                return dict(release.get("config") or {})
    return None


def values_in_objects(ours: list[Any]) -> Object:
    """Work out the values of an install that has no record: one by 0.1.0, kubectl or a GitOps tool."""
    programs = {
        component_of(each): main_program(each) for each in of_kind(ours, DEPLOYMENT.name, DAEMON_SET.name)
    }
    controller = programs.get("controller") or programs.get("nfd-master")
    if not controller:
        return {}
    component = next((each for each in _PARTS if each in programs), "")
    node = programs.get(component)
    configs = {
        each["metadata"]["name"]: each
        for each in of_kind(ours, CONFIG_MAP.name)
        if each["metadata"]["namespace"] == controller.namespace
    }
    rules = {each["metadata"]["name"]: each for each in of_kind(ours, NODE_FEATURE_RULE.name)}
    if stored.NAME in configs:
        found, rule_names = _stored_values(configs[stored.NAME])
    elif node:
        found = {"part": _PARTS[component]} | _values_of_0_2(ours, controller, node)
        rule_names = [name for name in rules if not is_shipped(name)]
    else:
        return {}
    found |= {"namespace": controller.namespace, "image": _image(controller)}
    found["rules"] = {name: rules[name]["spec"]["rules"] for name in rule_names if name in rules}
    for size, program in (("controller", controller), ("node", node)):
        if program:
            found = merged(found, {"resources": {size: _resources(program, pods.resources(size))}})
    for value, (name, key) in CONFIGS.items():
        if name in configs and editable.is_as_installed(configs[name]):
            found[value] = data_of(configs[name]).get(key, "")
    return {"part": found.get("part", "default")} | stored.without(parse({}).model_dump(by_alias=True), found)


def _stored_values(config_map: Any) -> tuple[Object, list[str]]:
    """Return the values that an install carries, and the names of the user's rules."""
    try:
        found = msgspec.json.decode(data_of(config_map).get(stored.KEY, ""), type=_Stored)
    except msgspec.DecodeError as error:
        fix = "use the release that wrote it, or delete it and give all your values again"
        raise SetupError(f"cannot read the values in {title(config_map)}: {error}", fix=fix) from error
    return found.values, found.rules


def _resources(program: Program, defaults: Object) -> Object:
    """Return a container's requests and limits as values, with a null for each default that it lacks."""
    stated: Object = dict(program.container.get("resources", {}))
    return {
        name: dict.fromkeys(amounts) | stated[name] if name in stated else None
        for name, amounts in defaults.items()
    }


def _image(program: Program) -> object:
    name, policy = program.container["image"], program.container.get("imagePullPolicy", "IfNotPresent")
    return name if policy == "IfNotPresent" else {**image_parts(name), "pullPolicy": policy}


def _values_of_0_2(ours: list[Any], controller: Program, node: Program) -> Object:
    """Read the main values from the objects of 0.1.0 or 0.2.0, which did not carry them."""
    operator, plugin = controller.flags("operator"), node.flags("device-plugin")
    # The controller has the tolerations for all pods, and the operator is told of those for the nodes' own.
    settings = msgspec.json.decode(operator.get("pod_settings", "{}"))
    on_nodes = node.pod.get("tolerations", [])
    shared = [each for each in controller.pod.get("tolerations", ()) if each in on_nodes]
    found: Object = _pull_secrets(node) | {"tolerations": shared, "paths": settings.get("paths", {})}
    found["node"] = {name: settings[name] for name in _NODE_VALUES if name in settings}
    if not settings:
        found["node"]["tolerations"] = [each for each in on_nodes if each not in shared]
    added = [*shared, *found["node"].get("tolerations", ())]
    families, pools = set(plugin.get("devices", "").split(",")), Object()
    for resource in of_kind(ours, *PLUGIN_KINDS):
        family, name = PLUGIN_KINDS[resource["kind"]].family, resource["metadata"]["name"]
        spec = dict(resource.get("spec") or {})
        if own := [each for each in spec.pop("tolerations", ()) if each not in added]:
            spec["tolerations"] = own
        if name == SAMPLE_NAME:
            families.add(family)
            if "resources" in spec and editable.is_as_installed(resource):
                found["resources"] = {"plugin": spec["resources"]}
        # Under `default`, the one that we shipped spelt out that release's defaults.
        if name != SAMPLE_NAME or node.job == "agent":
            pools = merged(pools, {family: {name: spec}})
    if _PARTS[node.job] in ("default", "agent"):
        families -= set(plugin.get("pools_only", "").split(","))
        found["devices"] = [family for family in PLUGINS if family in families]
        found |= {"plugins": pools, "fpgaMode": controller.flags("webhook").get("mode", "crd")}
    if "server" in node.flags("nfd-worker"):
        found["transport"] = "grpc"
    for registration in of_kind(ours, MUTATING_WEBHOOK.name):
        found["failurePolicy"] = registration["webhooks"][0]["failurePolicy"]
    return found


def kata_values(ours: list[Any]) -> Object:
    """Work out the values of an install of Kata alone; none if it is not there."""
    for installer in of_kind(ours, DAEMON_SET.name):
        if component_of(installer) == "kata":
            program = main_program(installer)
            section = {"enabled": True, "image": program.container["image"]} | _kata_variant(installer)
            handlers = [each["handler"] for each in of_kind(ours, RUNTIME_CLASS.name)]
            shims = [shim for shim in get_args(kata.Shim) if f"kata-{shim}" in handlers]
            if shims and tuple(shims) != kata.DEFAULT_SHIMS:
                section["shims"] = shims
            labels = installer["metadata"]["labels"].items()
            found = _pull_secrets(program) | {
                "namespace": program.namespace,
                "commonLabels": {key: text for key, text in labels if key not in pods.labels("kata")},
                "tolerations": program.pod.get("tolerations", []),
                "resources": {"kata": program.container.get("resources", {})},
            }
            return {"part": "none", "kata": section} | stored.without(
                parse({}).model_dump(by_alias=True), found
            )
    return {}


def _kata_variant(installer: Workload) -> Object:
    """Find the shape and distribution that give the installer's pod."""

    def outline(daemon_set: Any) -> object:
        pod = daemon_set["spec"]["template"]["spec"]
        paths = [each["hostPath"]["path"] for each in pod.get("volumes", ()) if "hostPath" in each]
        # Whether k0s's folder has this ending depends on Kata's version.
        return pod["containers"][0].get("command"), [path.removesuffix("containerd.d/") for path in paths]

    for shape, distribution in itertools.product(get_args(kata.Shape), get_args(kata.Distribution)):
        (built,) = of_kind(kata.kata(shape=shape, distribution=distribution), DAEMON_SET.name)
        if outline(built) == outline(installer):
            image = main_program(installer).container["image"]
            try:
                implied = kata.shape_of(image) == shape
            except UsageError:
                implied = False
            return {"distribution": distribution} | ({} if implied else {"shape": shape})
    return {}


def _pull_secrets(program: Program) -> Object:
    first, *others = program.pod.get("imagePullSecrets") or [{"name": ""}]
    return {"pullSecret": first["name"], "imagePullSecrets": others}


def lost_settings(before: Object, after: Object, stated: Object | None = None) -> Iterator[str]:
    """Name the values of `before` that differ in `after`, but for those that are `stated` anew."""
    stated = stated or {}
    for name, value in before.items():
        if isinstance(value, dict) and isinstance(after.get(name), dict):
            below = stated.get(name) if isinstance(stated.get(name), dict) else {}
            yield from (f"{name}.{each}" for each in lost_settings(value, after[name], below))
        elif name not in stated and value is not None and not _same(name, value, after.get(name)):
            yield name


def _same(name: str, one: Any, other: Any) -> bool:
    return bool(set(one) == set(other or ()) if name == "devices" else one == other)
