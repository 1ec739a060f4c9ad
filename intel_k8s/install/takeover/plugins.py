"""Turning Intel's plugins into pools, so that a take-over changes no node's capacity."""

import itertools
import posixpath
import re
from typing import Any

from pydantic import ValidationError

from intel_k8s.base.settings import KLOG_FLAGS, Refused
from intel_k8s.cluster.inventory import is_ours, plugin_family
from intel_k8s.cluster.programs import Program
from intel_k8s.devices.families.table import FAMILIES, settings_field
from intel_k8s.install.takeover.config import as_variables
from intel_k8s.install.takeover.dra import driver_specs
from intel_k8s.install.takeover.translation import Translation, own_variables, pod_values
from intel_k8s.kube.client import Client, list_if_served
from intel_k8s.kube.kinds import CONFIG_MAP, Object
from intel_k8s.kube.objects import Container, CustomResource
from intel_k8s.manifests.plugins.daemonset import image_name
from intel_k8s.manifests.plugins.kinds import PLUGINS, SAMPLE_NAME, PluginKind
from intel_k8s.manifests.values import Values
from intel_k8s.manifests.workloads.pods import non_empty

_ANY_NODE = {"kubernetes.io/os": "linux"}
_ANY_INTEL_NODE = _ANY_NODE | {"kubernetes.io/arch": "amd64"}
_PLUMBING = ("v", "host_prefix", "metrics_bind_address")
# Our plugin does their work.
_PROVISIONING_IMAGES = ("intel-qat-initcontainer", "intel-idxd-config-initcontainer")
# The default of -kernel-vf-drivers, by the minor version of Intel's plugin. Later ones have ours.
_QAT_DRIVERS = {28: "c6xxvf,4xxxvf", 29: "c6xxvf,4xxxvf", 30: "c6xxvf,4xxxvf,420xxvf"}
_FIRST_WITH_ONE_MONITORING_RESOURCE = 36  # earlier GPU plugins offer i915_monitoring and xe_monitoring
_MOST_SELECTORS = 20  # into which one node affinity may unfold


async def translate_plugins(
    client: Client, programs: list[Program], intent: Values, translation: Translation
) -> None:
    """Add the values that serve the same families as Intel's plugins, on the same nodes and as they do."""
    if intent.families and not intent.has_operator:
        for family in intent.families:
            _translate_to_one_pod(
                family, [each for each in programs if each.job == f"{family}-plugin"], translation
            )
        return
    has_operator = any(each.job == "operator" or plugin_family(each.workload) for each in programs)
    for family, plugin in PLUGINS.items():
        theirs = [each for each in programs if each.job == f"{family}-plugin"]
        drivers = [each for each in programs if each.job == f"{family}-dra"]
        pools: dict[str, Object] = {}
        for program in (each for each in (*theirs, *drivers) if not plugin_family(each.workload)):
            if program in drivers:
                specs = await driver_specs(client, family, program, translation)
            else:
                specs = [_spec(plugin, program, intent, translation)]
            for number, spec in enumerate(_placed(specs, program, translation), 1):
                name = program.workload["metadata"]["name"] + (f"-{number}" if number > 1 else "")
                pools[f"{name}.{program.namespace}" if name in pools else name] = spec
        resources = await users_resources(client, plugin) if has_operator else []
        for resource in resources:
            _translate_resource(plugin, resource, theirs, translation)
        if len(pools) == 1 and not resources and _is_everywhere(plugin, *pools.values()):
            translation.add_values(
                devices=[family], plugins={family: dict.fromkeys([SAMPLE_NAME], *pools.values())}
            )
        elif pools or resources:  # the nodes that no pool selects stay without
            if _must_disable_ours(family, intent, has_pools=bool(pools)):
                pools[SAMPLE_NAME] = {"disabled": True}
            translation.add_values(devices=[], **({"plugins": {family: pools}} if pools else {}))


async def users_resources(client: Client, plugin: PluginKind) -> list[CustomResource]:
    return [each for each in await list_if_served(client, plugin.kind) if not is_ours(each)]


def _must_disable_ours(family: str, intent: Values, has_pools: bool) -> bool:
    """Whether to disable the pool that we ship, which has the nodes that no other selects."""
    if "devices" in intent.model_fields_set and family in intent.devices:
        return True
    # The agent takes on a family only if the values name it.
    return not (PLUGINS[family].has_own_pod or has_pools or intent.plugins.get(family))


def _is_everywhere(plugin: PluginKind, spec: Object) -> bool:
    return bool(spec["nodeSelector"].items() <= (_ANY_INTEL_NODE | plugin.node_selector).items())


def _translate_resource(
    plugin: PluginKind, resource: CustomResource, programs: list[Program], translation: Translation
) -> None:
    """Add the patch that makes our plugin serve a pool of Intel's operator as Intel's plugin did."""
    spec = resource.get("spec", {})
    patch: Object = {}
    unsupported = FAMILIES[plugin.family].options.unsupported
    needs_theirs = any(
        spec.get(each.field) and isinstance(unsupported.get(each.flag.strip("-=")), Refused)
        for each in plugin.options
    )
    if image_name(spec.get("image", "")) == plugin.app and not needs_theirs:
        patch["image"] = None
    if spec.get("enableMonitoring") and "monitoringMode" not in spec and not (spec | patch).get("image"):
        images = [spec["image"]] if spec.get("image") else _running_images(resource, programs)
        if any(map(_splits_monitoring, images)):
            patch["monitoringMode"] = "split"
    if spec.get("initImage") and not (spec | patch).get("image"):
        patch |= _init_fields(plugin, spec["initImage"])
    if not plugin.has_own_pod:  # the agent's flags would fill the gaps, with other defaults than Intel's
        patch |= {each.field: each.unset for each in plugin.options if each.unset and each.field not in spec}
        if spec.get("tolerations"):
            translation.add_values(node={"tolerations": spec["tolerations"]})
    if patch := {name: value for name, value in patch.items() if spec.get(name) != value}:
        identity = {"apiVersion": resource["apiVersion"], "kind": resource["kind"]}
        translation.patches.append(
            identity | {"metadata": {"name": resource["metadata"]["name"]}, "spec": patch}
        )
    if config := spec.get("provisioningConfig"):
        translation.needed += [(CONFIG_MAP.name, each.namespace, config) for each in programs[:1]]


def _running_images(resource: CustomResource, programs: list[Program]) -> list[str]:
    return [
        each.container.get("image", "")
        for each in programs
        for owner in each.workload["metadata"].get("ownerReferences", ())
        if owner["uid"] == resource["metadata"]["uid"]
    ]


def _init_fields(plugin: PluginKind, image: str) -> dict[str, Any]:
    """Return the fields of a pool that do the work of an init image. None removes a field."""
    if image_name(image) in _PROVISIONING_IMAGES and FAMILIES[plugin.family].provisioning:
        return {"initImage": None, "provisioning": {}}
    return {"initImage": None if plugin.resource.has_hook else image}


def _spec(plugin: PluginKind, program: Program, intent: Values, translation: Translation) -> Object:
    """Describe what a plugin's DaemonSet does as the spec of a pool."""
    options, fields = (
        _read_options(plugin.family, program, translation),
        FAMILIES[plugin.family].options.model_fields,
    )
    spec: Object = {}
    for option in plugin.options:  # where their plugin ran with a default, so must ours
        if option.setting in options:
            value = options.pop(option.setting)
            spec[option.field] = (
                _text(value) if option.type is str else list(value) if option.type is list else value
            )
        elif option.setting in fields and (option.unset or option.field in plugin.resource.sample):
            default = fields[option.setting].default
            if isinstance(default, tuple):
                spec[option.field] = list(default)
            elif isinstance(default, int | str):
                spec[option.field] = default
            else:  # it varies with the node
                spec[option.field] = plugin.resource.sample.get(option.field)
    for name in options:
        translation.add_obstacle(
            program, f"a {plugin.kind.name} has no field for -{name.replace('_', '-')}", "remove it"
        )
    if spec.get("sharedDevNum") == 1:  # a policy then has nothing to choose, and the CRD refuses it
        spec.pop("preferredAllocationPolicy", None)
    if "fpga_mode" in intent.model_fields_set:
        spec.pop("mode", None)
    for container in program.pod.get("initContainers", ()):
        spec |= _init_spec(plugin, program, container, spec, translation)
    _check_variables(program, translation)
    return {name: value for name, value in spec.items() if value not in (None, "")}


def _placed(specs: list[Object], program: Program, translation: Translation) -> list[Object]:
    """Put pools on a DaemonSet's nodes. A node affinity may make several of each."""
    tolerations = non_empty({"tolerations": program.pod.get("tolerations")})
    return [
        spec | tolerations | {"nodeSelector": (selector or _ANY_NODE) | spec.get("nodeSelector", {})}
        for selector in _selectors(program, translation)
        for spec in specs
    ]


def _init_spec(
    plugin: PluginKind, program: Program, container: Container, spec: Object, translation: Translation
) -> Object:
    """Describe an init container. A pool can name one image, which gets Intel's mounts and variables."""
    ours = plugin.resource.init
    volumes = {volume["name"]: volume for volume in program.pod.get("volumes", ())}
    configs = {
        posixpath.normpath(mount["mountPath"]): volumes[mount["name"]]["configMap"]["name"]
        for mount in container.get("volumeMounts", ())
        if "configMap" in volumes[mount["name"]]
    }
    given = ours.variables(spec) if ours else {}
    if (
        not ours
        or any(
            set(each.get("value", "").split()) != set(given.get(each["name"], "").split())
            for each in own_variables(container)
        )
        or len(program.pod["initContainers"]) > 1
        or container.get("command")
        or container.get("args")
        or not configs.keys() <= {ours.config_path}
    ):
        what = f"a pool cannot describe its init container {container['name']}"
        translation.add_obstacle(program, what, "move that to a DaemonSet of its own")
        return {}
    translation.needed += [(CONFIG_MAP.name, program.namespace, name) for name in configs.values()]
    return _init_fields(plugin, container["image"]) | {
        "provisioningConfig": next(iter(configs.values()), None)
    }


def _check_variables(program: Program, translation: Translation) -> None:
    for variable in own_variables(program.container):
        if not variable["name"].startswith("INTEL_K8S_"):
            translation.add_obstacle(
                program, f"a pool has no place for the variable {variable['name']}", "remove it"
            )


def _selectors(program: Program, translation: Translation) -> list[dict[str, str]]:
    """Return selectors that together choose the DaemonSet's nodes."""
    selector = program.pod.get("nodeSelector", {})
    affinity = program.pod.get("affinity", {}).get("nodeAffinity", {})
    terms = affinity.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [{}])
    tests = [term.get("matchExpressions", []) for term in terms]
    if not any("matchFields" in term for term in terms) and all(
        t["operator"] == "In" for each in tests for t in each
    ):
        choices = (
            [*selector.items(), *pairs]
            for each in tests
            for pairs in itertools.product(
                *([(test["key"], value) for value in test["values"]] for test in each)
            )
        )
        found = list(itertools.islice(choices, _MOST_SELECTORS + 1))
        if len(found) <= _MOST_SELECTORS:  # a key with two values matches no node
            return [dict(pairs) for pairs in found if len(dict(pairs)) == len(set(pairs))]
    what = "a pool's nodeSelector cannot say what its node affinity does"
    translation.add_obstacle(program, what, "label its nodes, and give it a nodeSelector instead")
    return [selector]


def _translate_to_one_pod(family: str, programs: list[Program], translation: Translation) -> None:
    """Carry a plugin's settings to an install that has no operator, and so no pools."""
    for program in programs[1:]:
        translation.add_obstacle(
            program, f"this part runs one {family.upper()} plugin", "choose the part agent"
        )
    for program in programs[:1]:
        options = _read_options(family, program, translation)
        settings = {settings_field(FAMILIES[family], name): _text(value) for name, value in options.items()}
        _check_variables(program, translation)
        translation.add_values(
            node=pod_values(program) | {"extraEnv": as_variables("device-plugin", settings)}
        )


def _read_options(family: str, program: Program, translation: Translation) -> dict[str, Any]:
    """Return the options that differ from the plugin's defaults."""
    model = FAMILIES[family].options
    options: dict[str, Any] = {}
    for name, text in _effective_flags(program, translation).items():
        flag = name.replace("_", "-")
        unsupported = model.unsupported.get(flag)
        if isinstance(unsupported, Refused) and text != unsupported.harmless:
            translation.add_obstacle(
                program, f"our plugin refuses -{flag}, because {unsupported.reason}", "remove the flag"
            )
        elif not (unsupported or flag in KLOG_FLAGS or name in _PLUMBING):
            try:
                options |= model.model_validate({name: text}).model_dump(exclude_defaults=True)
            except ValidationError:
                translation.add_obstacle(
                    program, f"our plugin does not take -{flag}={text[:80]}", "remove the flag"
                )
    return options


def _effective_flags(program: Program, translation: Translation) -> dict[str, str]:
    """Return the flags with which our plugin does what theirs did, given the defaults of its version."""
    flags = _former_qat_defaults(program, translation) | program.flags()
    is_monitoring = flags.get("enable_monitoring", "").lower() in ("true", "t", "1")
    if is_monitoring and _splits_monitoring(program.container.get("image", "")):
        flags.setdefault("monitoring_mode", "split")
    if flags.pop("xpumd_endpoint", ""):  # our own health checks take that daemon's place
        flags["health_management"] = "true"
    return flags


def _minor_version(image: str, family: str) -> int | None:
    """Return N if this is version 0.N of Intel's plugin for the family."""
    release = re.search(rf"{PLUGINS[family].app}:v?0\.([0-9]{{1,3}})\b", image)
    return int(release[1]) if release else None


def _splits_monitoring(image: str) -> bool:
    minor = _minor_version(image, "gpu")
    return minor is not None and minor < _FIRST_WITH_ONE_MONITORING_RESOURCE


def _former_qat_defaults(program: Program, translation: Translation) -> dict[str, str]:
    """Return the flags that an older QAT plugin assumes. They decide which functions it rebinds."""
    minor = _minor_version(program.container.get("image", ""), "qat")
    if minor is None or minor > max(_QAT_DRIVERS):
        return {}
    if minor in _QAT_DRIVERS:
        return {"kernel_vf_drivers": _QAT_DRIVERS[minor]}
    if not program.flags().keys() >= {"kernel_vf_drivers", "max_num_devices"}:
        what = f"we do not know which functions version 0.{minor} offers by default"
        translation.add_obstacle(program, what, "give it -kernel-vf-drivers and -max-num-devices")
    return {}


def _text(value: object) -> str:
    return ",".join(value) if isinstance(value, tuple) else "true" if value is True else str(value)
