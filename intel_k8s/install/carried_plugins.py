"""Carrying the flags of Intel's plugins over to ours, so that a take-over changes no node's capacity."""

from typing import Any

from pydantic import ValidationError

from intel_k8s.base.settings import Refused
from intel_k8s.devices.families import FAMILIES, settings_field
from intel_k8s.install.carried_config import store_variables
from intel_k8s.install.changes import Changes, title
from intel_k8s.install.inventory import is_ours
from intel_k8s.install.predecessors import Program
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests import plugins
from intel_k8s.manifests.plugins import PLUGINS, PluginKind
from intel_k8s.manifests.values import Values

_INVALID = 422


async def carry_plugin_flags(changes: Changes, programs: list[Program], choices: Values) -> None:
    """`programs` are about to be stopped. Our plugin resources must be there already."""
    for family in choices.families:
        theirs = [each for each in programs if each.job == f"{family}-plugin"]
        if not theirs:
            continue
        first = theirs[0]
        options, left = _read_options(family, first)
        if family == "fpga" and (choices.main_part == "agent" or "fpga_mode" in choices.model_fields_set):
            left += ["-mode, which --fpga-mode decides"] if options.pop("mode", None) else []
        if choices.main_part == "default":
            left += await _to_resource(changes, PLUGINS[family], options, first, choices)
        else:
            values = {settings_field(FAMILIES[family], name): _text(value) for name, value in options.items()}
            await store_variables(changes, "device-plugin", values, choices.namespace)
        if left:
            changes.report("dropped", f"of {title(first.workload)}: {'; '.join(left)}")
        for other in theirs[1:]:
            if _read_options(family, other)[0] != _read_options(family, first)[0]:
                changes.report("dropped", f"of {title(other.workload)}: its flags, for those of the other")


def _read_options(family: str, program: Program) -> tuple[dict[str, Any], list[str]]:
    """The options that differ from the plugin's defaults, and the flags that ours would stop at."""
    model, left = FAMILIES[family].options, []
    options: dict[str, Any] = {}
    for name, text in program.flags().items():
        flag = name.replace("_", "-")
        if isinstance(refused := model.unsupported.get(flag), Refused) and text != refused.harmless:
            left.append(f"-{flag}, because {refused.reason}")
        elif name in model.model_fields:
            try:
                options |= model.model_validate({name: text}).model_dump(exclude_defaults=True)
            except ValidationError:
                left.append(f"-{flag}={text[:80]}, which our plugin does not take")
    return options, left


def _text(value: object) -> str:
    return ",".join(value) if isinstance(value, tuple) else "true" if value is True else str(value)


async def _to_resource(
    changes: Changes, plugin: PluginKind, options: dict[str, Any], program: Program, choices: Values
) -> list[str]:
    """Gives what could not be carried."""
    resource = plugins.sample(plugin.family, tolerations=choices.node_tolerations)
    live = await changes.live(resource)
    if not (is_ours(live) if live else changes.dry_run):
        return [f"its flags, since the {plugin.kind.name} here is your own"]
    spec = _spec(plugin, options, keep_mode="fpga_mode" in choices.model_fields_set)
    ours = (live or resource)["spec"].get("tolerations", [])
    theirs = program.workload["spec"]["template"]["spec"].get("tolerations") or []
    if more := [each for each in theirs if each not in ours]:
        spec["tolerations"] = ours + more
    try:
        await changes.patch(resource, {"spec": spec})
    except ApiError as error:
        if error.status != _INVALID:
            raise
        return [f"its flags, because {error.message}"]
    changes.report("updated", f"{title(resource)}: now has the flags of {title(program.workload)}")
    return []


def _spec(plugin: PluginKind, options: dict[str, Any], keep_mode: bool) -> Object:
    """Where their plugin ran with a default, so must ours, whatever our sample resource says."""
    fields = FAMILIES[plugin.family].options.model_fields
    spec: Object = {}
    for option in plugin.options:
        if (name := option.setting) not in fields or (name == "mode" and keep_mode):
            continue
        if name in options:
            spec[option.field] = _text(options[name]) if option.type is str else options[name]
        elif isinstance(default := fields[name].default, int | str):  # the rest vary with version or node
            spec[option.field] = default
    return spec
