"""What an upgrade has to mind in an install by an earlier release.

Up to 0.2.0 the part `default` had a worker on each node and a pool for each family, whose GPU one
switched `enableMonitoring` on. In 0.1.0 the part `agent` had no operator, so pools did nothing.
"""

from typing import Any

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import listed
from intel_k8s.cluster.components import component_of
from intel_k8s.cluster.inventory import PLUGIN_KINDS, of_kind
from intel_k8s.install.changes import Changes, title
from intel_k8s.kube.client import Client, list_if_served
from intel_k8s.kube.kinds import DAEMON_SET, DEPLOYMENT, POD, Object
from intel_k8s.kube.nodes import list_nodes
from intel_k8s.manifests.plugins.kinds import PLUGINS, SAMPLE_NAME
from intel_k8s.manifests.values import Values

# Where those pools offered more than the agent does by default. An upgraded install keeps these fields.
INHERITED = {"qat": "kernelVfDrivers", "dsa": "sharedDevNum", "iaa": "sharedDevNum"}

_MONITORING = "enableMonitoring"
_MONITORING_RESOURCES = {f"gpu.intel.com/{driver}monitoring" for driver in ("", "i915_", "xe_")}


def has_worker(ours: list[Any]) -> bool:
    """Whether the install is the part `default` of 0.1.0 or 0.2.0."""
    return any(component_of(each) == "worker" for each in of_kind(ours, DAEMON_SET.name))


def inherited_values(ours: list[Any], values: Values, last_stated: Object) -> Object:
    """Return the INHERITED fields that our pools have from a release and not from the user's values."""
    pools = {}
    for resource in of_kind(ours, *PLUGIN_KINDS):
        family, name = PLUGIN_KINDS[resource["kind"]].family, resource["metadata"]["name"]
        field = INHERITED.get(family)
        stated = ((last_stated.get("plugins") or {}).get(family) or {}).get(name) or {}
        if name == SAMPLE_NAME and family in values.devices and field in resource["spec"].keys() - stated:
            pools[family] = {name: {field: resource["spec"][field]}}
    return {"plugins": pools} if pools and values.has_operator else {}


def _unasked_monitoring(ours: list[Any], values: Values) -> Any:
    """Return our GPU pool if it offers monitoring only because an earlier release switched that on."""
    if not has_worker(ours) or _MONITORING in values.plugins.get("gpu", {}).get(SAMPLE_NAME, {}):
        return None
    found = (each for each in of_kind(ours, PLUGINS["gpu"].kind.name) if each["spec"].get(_MONITORING))
    return next((each for each in found if each["metadata"]["name"] == SAMPLE_NAME), None)


async def refuse_to_withdraw_monitoring(client: Client, ours: list[Any], values: Values) -> None:
    if not (values.has_operator and _unasked_monitoring(ours, values)):
        return
    users = [
        title(pod)
        for pod in await client.list(POD, fields="status.phase!=Succeeded,status.phase!=Failed")
        for container in (*pod["spec"]["containers"], *pod["spec"].get("initContainers", ()))
        if _MONITORING_RESOURCES & container.get("resources", {}).get("limits", {}).keys()
    ]
    if users:
        raise SetupError(
            f"the GPUs' monitoring resource is no longer offered by default, and is used by {listed(users)}",
            fix=f"set the value plugins.gpu.{SAMPLE_NAME}.{_MONITORING} to true to keep it, or to false",
        )


async def switch_monitoring_off(changes: Changes, ours: list[Any], values: Values) -> None:
    """Take the field out of our GPU pool, which outlasts the upgrade if the user has edited it."""
    if resource := _unasked_monitoring(ours, values):
        await changes.patch(resource, {"spec": {_MONITORING: None}})
        changes.report("updated", f"{title(resource)}: {_MONITORING} is off unless the values ask for it")


async def refuse_to_spread(client: Client, ours: list[Any], values: Values) -> None:
    """Stop if the agent would offer a family on nodes that the pools' selectors have kept out."""
    if not (values.has_operator and has_worker(ours)):
        return
    nodes = await list_nodes(client)
    for family in (each for each in values.agent_families if each in values.devices):
        plugin = PLUGINS[family]
        if not (specs := [each.get("spec") or {} for each in await list_if_served(client, plugin.kind)]):
            continue
        pools = values.plugins.get(family, {}).items()  # ours keeps its selector, unless the values state one
        specs += [spec for name, spec in pools if name != SAMPLE_NAME or "nodeSelector" in spec]
        gained = [
            node.metadata.name
            for node in nodes
            if plugin.node_selector.items() <= node.metadata.labels.items()
            if not any(spec.get("nodeSelector", {}).items() <= node.metadata.labels.items() for spec in specs)
        ]
        if gained:
            raise SetupError(
                f"the agent would also offer {family} on {listed(gained)}, which no pool selects",
                fix=f"take {family} out of devices, or add a pool for those nodes to plugins.{family}",
            )


async def refuse_to_wake_resources(client: Client, ours: list[Any], values: Values) -> None:
    """Stop if the first operator beside an agent would act on pools that the values do not name."""
    has_agent = any(component_of(each) == "agent" for each in of_kind(ours, DAEMON_SET.name))
    pods = [each["spec"]["template"]["spec"] for each in of_kind(ours, DEPLOYMENT.name)]
    flags = [flag for pod in pods for flag in pod["containers"][0].get("args", ())]
    lacks_operator = bool(pods) and not any(flag.startswith("--operator.") for flag in flags)
    if not (values.has_operator and has_agent and lacks_operator):
        return
    dormant = [
        title(resource)
        for plugin in PLUGIN_KINDS.values()
        for resource in await list_if_served(client, plugin.kind)
        if resource["metadata"]["name"] not in values.plugins.get(plugin.family, {})
        if not (plugin.has_own_pod and component_of(resource) and resource["metadata"]["name"] == SAMPLE_NAME)
    ]
    if dormant:
        raise SetupError(
            f"these pools do nothing now, and would take effect: {listed(dormant, 20)}",
            fix="delete each, or name it in the value plugins, as `intel-k8s values` does; "
            "a QatDevicePlugin takes virtual functions from the kernel's driver",
        )
