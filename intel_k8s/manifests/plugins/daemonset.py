"""A pool's DaemonSet. It starts the original program, so Intel's images and ours both run."""

import copy
import json
import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from pydantic import ValidationError

from intel_k8s.base.errors import SetupError
from intel_k8s.base.names import shortened
from intel_k8s.base.prose import why_invalid
from intel_k8s.base.settings import Refused, variable_prefix
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.options import SpecField
from intel_k8s.devices.model.resource import PodNeeds
from intel_k8s.devices.views.pools import dra_options, pool_label
from intel_k8s.kube.kinds import DAEMON_SET, Object
from intel_k8s.kube.objects import Workload
from intel_k8s.manifests import dra
from intel_k8s.manifests.plugins import provisioning as plugins_provisioning
from intel_k8s.manifests.plugins.init import init_container
from intel_k8s.manifests.plugins.kinds import PluginKind, host_mounts
from intel_k8s.manifests.workloads import paths, pod_names, pods, usage_by_pod

INSTANCE = "app.kubernetes.io/instance"  # keeps the pods of two pools of one kind apart

ANY_NODE = {"kubernetes.io/arch": "amd64"}
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_PRIVILEGED = {"privileged": True, "allowPrivilegeEscalation": True}
_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"


class OperatorConfig(NamedTuple):
    """What the operator, and not the pool, decides."""

    namespace: str
    image: str  # ours
    pull_secret: str = ""
    agent_devices: tuple[str, ...] = ()  # the families that an agent on each node can serve
    agent_provisions: bool = False  # it may write to sysfs
    agent_programs: bool = False  # it may program FPGAs
    no_dra: str = ""  # why the cluster cannot run a DRA driver
    usage_by_pod: bool = False
    pod_names: bool = False
    node_reader: str = ""  # a service account in `namespace` with the rights of a plugin
    pinned: Mapping[str, str] = MappingProxyType({})  # images to use instead, by `image_name`
    settings: Mapping[str, Any] = MappingProxyType({})  # of all its pods: see `values.model.PluginPods`

    def elsewhere(self) -> "OperatorConfig":
        """Return it for a DaemonSet in another namespace, which lacks our accounts, quota and Secrets."""
        local = ("serviceAccountName", "priorityClassName", "imagePullSecrets")
        settings = {name: value for name, value in self.settings.items() if name not in local}
        return self._replace(node_reader="", settings=settings)

    def possible(self, spec: Object) -> Object:
        """Return a pool's spec as it takes effect: without DRA, the plugin stays."""
        return {field: value for field, value in spec.items() if field != "allocation" or not self.no_dra}

    def image_for(self, written: str | None) -> str:
        return self.pinned.get(image_name(written), written) if written else self.image

    def is_ours(self, image: str) -> bool:
        return image_name(image) == image_name(self.image)


def image_name(image: str) -> str:
    """Return an image's name without registry, path, tag and digest."""
    return re.split("[:@]", image.rpartition("/")[2])[0]


def daemon_set_name(plugin: PluginKind, resource_name: str) -> str:
    return shortened(f"{plugin.app}-{resource_name}", 200)


def instance_name(resource_name: str) -> str:
    """Return a pool's name as a label's value."""
    return shortened(resource_name, 63)


def selects_by_label(plugin: PluginKind, live: Workload) -> bool:
    affinity = live["spec"]["template"]["spec"].get("affinity", {}).get("nodeAffinity", {})
    terms = affinity.get(_REQUIRED, {}).get("nodeSelectorTerms", ())
    keys = (each["key"] for term in terms for each in term.get("matchExpressions", ()))
    return pool_label(plugin.family) in keys


def on_its_own_nodes(built: Object, plugin: PluginKind, resource_name: str) -> Object:
    """Return a DaemonSet that keeps to the nodes that the operator has labelled as its pool's.

    It names no other pool, so a new one changes no pod template and restarts no pod on other nodes.
    """
    narrowed = copy.deepcopy(built)
    own = {"key": pool_label(plugin.family), "operator": "In", "values": [instance_name(resource_name)]}
    affinity = narrowed["spec"]["template"]["spec"].setdefault("affinity", {}).setdefault("nodeAffinity", {})
    for term in affinity.setdefault(_REQUIRED, {}).setdefault("nodeSelectorTerms", [{}]):
        term.setdefault("matchExpressions", []).append(own)
    return narrowed


def daemon_set(plugin: PluginKind, resource: Object, config: OperatorConfig) -> Object:
    metadata = resource["metadata"]
    selector = {"app": plugin.app, INSTANCE: instance_name(metadata["name"])}
    labels = pods.labels(f"{plugin.family}-plugin") | selector
    # Intel's QAT image cannot rebind functions under AppArmor's default profile; this is how users lift it.
    profile = {
        key: value for key, value in metadata.get("annotations", {}).items() if key == _APPARMOR + plugin.app
    }
    owner = {
        "apiVersion": plugin.kind.api_version,
        "kind": plugin.kind.name,
        "name": metadata["name"],
        "uid": metadata["uid"],
        "controller": True,
    }
    template = {
        "metadata": {"labels": labels, "annotations": profile},
        "spec": _pod(plugin, config.possible(resource.get("spec") or {}), config),
    }
    return {
        "apiVersion": DAEMON_SET.api_version,
        "kind": DAEMON_SET.name,
        "metadata": {
            "name": daemon_set_name(plugin, metadata["name"]),
            "namespace": config.namespace,
            "labels": labels,
            "ownerReferences": [owner],
        },
        "spec": {
            "selector": {"matchLabels": selector},
            "updateStrategy": config.settings.get("updateStrategy") or pods.one_at_a_time(),
            "template": pods.with_settings(template, config.settings),
        },
    }


def arguments(plugin: PluginKind, spec: Object) -> list[str]:
    found = ["-v", str(spec.get("logLevel") or 0)]
    for option, text in _flags(plugin, spec):
        if option.type is bool:
            found.append(option.flag)
        else:
            found += [option.flag + text] if option.flag.endswith("=") else [option.flag, text]
    return found


def _flags(plugin: PluginKind, spec: Object) -> Iterator[tuple[SpecField, str]]:
    for option in plugin.options:
        value = spec.get(option.field) or option.unset
        if option.flag and value and (not option.needs or spec.get(option.needs)):
            yield option, ",".join(value) if isinstance(value, list) else str(value)


def _own_options(plugin: PluginKind, spec: Object) -> Iterator[tuple[SpecField, Any]]:
    """Yield the options that Intel's program lacks, where a pool gives one other than its default."""
    fields = FAMILIES[plugin.family].options.model_fields
    for option in plugin.options:
        if option.variable and spec.get(option.field) not in (None, [], fields[option.setting].default):
            yield option, spec[option.field]


def check_flags(plugin: PluginKind, spec: Object) -> None:
    """Raise a SetupError if our plugin would refuse the flags that a pool gives it.

    The CRDs admit all that Intel's do, and a pod that cannot start must not replace one that runs.
    """
    options = FAMILIES[plugin.family].options
    fix = "correct the pool, or name Intel's image in it"
    for option, value in (*_flags(plugin, spec), *_own_options(plugin, spec)):
        if isinstance(refused := options.unsupported.get(option.flag.strip("-=")), Refused):
            raise SetupError(f"spec.{option.field} is not supported: {refused.reason}", fix=fix)
        try:
            options.model_validate({option.setting: value})
        except ValidationError as error:
            raise SetupError(f"spec.{option.field}: {why_invalid(error.errors()[0])}", fix=fix) from error


def _pod(plugin: PluginKind, spec: Object, config: OperatorConfig) -> Object:
    image, is_driver = config.image_for(spec.get("image")), dra_options(spec) is not None
    if is_driver:
        spec = {**FAMILIES[plugin.family].dra_defaults, **spec}
    size = "node" if plugin.resource.reads_node or is_driver else "plugin"
    resources = spec.get("resources") or config.settings.get("resources") or pods.resources(size)
    folders = config.settings.get("paths", {})
    mounts = host_mounts([plugin.family])
    variables = {"INTEL_K8S_HOST_PREFIX": pods.HOST_PREFIX}
    health: Object = {}
    is_ours = config.is_ours(image) or is_driver
    needs = plugin.pod_needs(spec, folders) if is_ours else PodNeeds()
    if is_driver and image_name(image) == plugin.app:
        raise SetupError("Intel's plugin is no DRA driver", fix="remove spec.image or spec.allocation")
    if image_name(image) == plugin.app:
        for option in (each for each, _ in _own_options(plugin, spec) if each.schema):
            raise SetupError(f"Intel's plugin has no {option.field}", fix="remove spec.image or that field")
    if is_ours:
        check_flags(plugin, spec)
        mounts += dra.MOUNTS
        variables["INTEL_K8S_METRICS_BIND_ADDRESS"] = f":{pods.HTTP_PORT}"
        health = {"ports": [{"name": "http", "containerPort": pods.HTTP_PORT}], **pods.probes()}
        mounts += _needed_mounts(needs)
        variables |= {
            variable_prefix("device-plugin") + key.upper(): text for key, text in needs.options.items()
        }
    else:  # it may be Intel's, or ours under another name, so it gets both views of the machine
        mounts += _unprefixed_mounts(plugin)
    if provisions := plugins_provisioning.flags(plugin.family, spec):
        if image_name(image) == plugin.app:
            cause = "Intel's plugin cannot provision devices"
            raise SetupError(cause, fix="remove spec.image, or name an initImage in place of provisioning")
        mounts = pods.unique([*mounts, *plugins_provisioning.mounts(plugin.family, spec)])
    mounts = pods.unique([*mounts, *(plugins_provisioning.WRITABLE_SYSFS if dra.rebinds(spec) else ())])
    variables |= {each.variable: json.dumps(value) for each, value in _own_options(plugin, spec)}
    env = [pods.node_name(), *pods.variables(variables)]
    if is_ours or provisions:
        env += [
            *dra.variables(folders.get("cdi", paths.USUAL["cdi"])),
            *pod_names.variables(config.pod_names),
        ]
    if spec.get("resourceManager"):  # it asks the node's kubelet for the pods
        env.append(pods.field_variable("HOST_IP", "status.hostIP"))
    container = {
        "name": plugin.app,
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": [f"/usr/local/bin/{plugin.program}"],
        "args": [*arguments(plugin, spec), *provisions],
        "env": env,
        **health,
        "resources": resources,
        "securityContext": pods.hardened(root=True) | (_PRIVILEGED if needs.privileged else {}),
        # The usual place is in /dev, where no file can be made once the host's is mounted read-only.
        "terminationMessagePath": "/tmp/termination-log",
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": pods.volume_mounts(mounts),
    }
    extras: Object = {"nodeSelector": spec.get("nodeSelector") or dict(ANY_NODE)}
    if init := init_container(plugin.family, spec, always=plugin.resource.has_hook and not is_ours):
        init_image = config.image_for(spec.get("initImage"))
        ours = config.is_ours(init_image) or init_image == image  # Intel has no image that does both jobs
        extras["initContainers"] = [init.container(init_image, ours=ours, resources=resources)]
        mounts += init.mounts
    account = config.node_reader if is_ours else ""  # for cordons, and to report its devices
    if plugin.resource.reads_node or is_driver:
        account = config.node_reader or "default"
    pod = pods.pod_spec(
        [container],
        mounts=paths.moved(mounts, folders),
        account=account,
        pull_secret=config.pull_secret,
        tolerations=spec.get("tolerations") or (),
    )
    if config.usage_by_pod and is_ours and FAMILIES[plugin.family].find_clients:
        pod = usage_by_pod.granted(pod)
    return (dra.as_driver(pod, plugin.family, spec) if is_driver else pod) | extras


def _needed_mounts(needs: PodNeeds) -> list[pods.Mount]:
    mounts = [pods.Mount("scratch-space", {"emptyDir": {}}, "/tmp", writable=True)] if needs.scratch else []
    for volume, path, writable in needs.folders:
        place, kind = pods.HOST_PREFIX + path.lstrip("/"), "DirectoryOrCreate" if writable else ""
        mounts.append(pods.host_mount(volume, path, at=place, writable=writable, kind=kind))
    return mounts


def _unprefixed_mounts(plugin: PluginKind) -> list[pods.Mount]:
    """Return the mounts for Intel's programs, which look at /dev and /sys with no prefix."""
    mounts = [pods.host_mount("devfs", "/dev")]
    # A container's own /sys shows the host's devices, but is read-only and has no debugfs.
    if plugin.resource.writes_sysfs:
        mounts.append(pods.host_mount("debugfsdir", "/sys/kernel/debug"))
        mounts.append(pods.host_mount("pcidir", "/sys/bus/pci", writable=True))
    return mounts
