"""A CRD for each row of the table of device plugin kinds."""

from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.options import SpecField
from intel_k8s.devices.views.pools import DRA, PLUGIN
from intel_k8s.kube.kinds import Object
from intel_k8s.kube.schema import (
    Schema,
    boolean,
    column,
    crd,
    integer,
    list_of,
    map_of,
    one_of,
    record,
    text,
)
from intel_k8s.manifests.plugins.kinds import PLUGINS, PluginKind

_QUANTITY = {
    "anyOf": [{"type": "integer"}, {"type": "string"}],
    "pattern": r"^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$",
    "x-kubernetes-int-or-string": True,
}


def plugin_crds() -> list[Object]:
    return [
        crd(
            plugin.kind,
            f"Runs the {plugin.family.upper()} device plugin on the nodes that it selects.",
            {"spec": _spec(plugin), "status": _status()},
            columns=[
                column("Desired", "integer", ".status.desiredNumberScheduled"),
                column("Ready", "integer", ".status.numberReady"),
                column("Node Selector", "string", ".spec.nodeSelector"),
                column("State", "string", '.status.conditions[?(@.type=="Ready")].reason'),
            ],
        )
        for plugin in PLUGINS.values()
    ]


def _spec(plugin: PluginKind) -> Schema:
    toleration = {name: text() for name in ("key", "operator", "value", "effect")}
    amounts = {name: map_of(dict(_QUANTITY)) for name in ("requests", "limits")}
    fields = {
        "image": text("The plugin's image, used as written. Empty means the operator's own."),
        **({"initImage": text("An image that prepares the node first.")} if plugin.resource.init else {}),
        "nodeSelector": map_of(text(), "The nodes to run on. Empty means every amd64 node."),
        "disabled": boolean("Keeps the plugin off the nodes that this pool wins."),
        "allocation": one_of([PLUGIN, DRA], "Who offers the devices. Unset means the device plugin."),
        "dra": _dra(plugin),
        "tolerations": list_of(
            record(toleration | {"tolerationSeconds": integer(format="int64")}), "As in a pod."
        ),
        "resources": record(amounts, "As in a container. It replaces the defaults as a whole."),
        "logLevel": integer("The plugin's verbosity.", minimum=0),
        **{option.field: _option(option) for option in plugin.options},
        **({"provisioning": _provisioning(plugin)} if FAMILIES[plugin.family].provisioning else {}),
    }
    checks = [check._asdict() for check in plugin.resource.checks]
    return record(fields) | ({"x-kubernetes-validations": checks} if checks else {})


def _dra(plugin: PluginKind) -> Schema:
    since = "if the cluster's gate is on. Unset means from Kubernetes 1.36."
    fields = {
        "consumableCapacity": boolean(f"Share a device as one entry with capacity, {since}"),
        "extendedResource": boolean(f"Let pods ask for intel.com/{plugin.family} without a claim, {since}"),
        "manageBinding": boolean("Bind cards to VFIO and back, as claims ask. It then writes to sysfs."),
    }
    return record({name: fields[name] for name in plugin.resource.dra_fields}, "For allocation: dra.")


def _provisioning(plugin: PluginKind) -> Schema:
    options = FAMILIES[plugin.family].options
    marks = options.provisioning_options()
    required = "" if any(mark.by_presence for mark in marks.values()) else "*"  # or {} would ask for nothing
    fields = {
        mark.name + required: {**mark.schema, "description": f"{about[:1].upper()}{about[1:]}."}
        for name, mark in marks.items()
        if mark.name and (about := options.model_fields[name].description)
    }
    return record(fields, "What the plugin sets the devices up with. It then gets to write to sysfs.")


def _option(option: SpecField) -> Schema:
    unset = ", ".join(option.unset) if isinstance(option.unset, list) else option.unset
    about = f"{option.about} Unset means {unset}." if unset else option.about
    if option.schema:
        return {**option.schema, "description": about}
    if option.type is bool:
        return boolean(about)
    if option.type is int:
        return integer(about, minimum=1)
    if option.type is list:
        return list_of(one_of(option.choices), about)
    if option.choices:
        return one_of(option.choices, about)
    return text(about, pattern=option.pattern) if option.pattern else text(about)


def _status() -> Schema:
    reference = ("apiVersion", "kind", "namespace", "name", "uid", "resourceVersion", "fieldPath")
    condition = {
        "type*": text(),
        "status*": one_of(["True", "False", "Unknown"]),
        "reason": text(),
        "message": text(),
        "observedGeneration": integer(format="int64"),
        "lastTransitionTime": text(format="date-time"),
    }
    return record(
        {
            "controlledDaemonSet": record({name: text() for name in reference}, "The plugin's DaemonSet."),
            "desiredNumberScheduled*": integer("How many nodes should run the plugin.", format="int32"),
            "numberReady*": integer("How many have a ready plugin pod.", format="int32"),
            "nodeNames": list_of(text(), "The nodes that have a plugin pod, in order."),
            "conditions": list_of(
                record(condition),
                "Ready, and why not; Overridden, and by which; Provisioned; DRA.",
                key="type",
            ),
        }
    )
