"""The NodeFeatureRules by which a node that has a family's hardware gets that family's label."""

from collections.abc import Sequence
from typing import NamedTuple

from intel_k8s.devices.bus.pci import Hardware
from intel_k8s.kube.kinds import Object

LABEL_NAMESPACE = "intel.feature.node.kubernetes.io"


class NodeLabel(NamedTuple):
    """The label that pools select on."""

    name: str
    conditions: Object  # the rest of its rule

    @property
    def key(self) -> str:
        return f"{LABEL_NAMESPACE}/{self.name}"

    def rule(self) -> Object:
        return {"name": f"intel.{self.name}", "labels": {self.key: "true"}, **self.conditions}


def pci_label(name: str, hardware: Hardware, other_modules: Sequence[str] = ()) -> NodeLabel:
    """Label the nodes that have the hardware, one of its drivers, and each of the other modules."""
    drivers = [driver.replace("-", "_") for driver in hardware.drivers]
    needed = [drivers, *([module] for module in other_modules)]
    # The first feature holds loaded and built-in modules, but is absent without modules.builtin.
    alternatives = [
        {"matchFeatures": [_any_module(feature, modules) for modules in needed]}
        for feature in ("kernel.enabledmodule", "kernel.loadedmodule")
    ]
    return NodeLabel(
        name, {"matchFeatures": [pci_term(hardware.classes, hardware.devices)], "matchAny": alternatives}
    )


def pci_term(classes: Sequence[str], devices: Sequence[str] = ()) -> Object:
    ids = {"vendor": ["8086"], "class": list(classes), "device": list(devices)}
    return {
        "feature": "pci.device",
        "matchExpressions": {name: {"op": "In", "value": values} for name, values in ids.items() if values},
    }


def _any_module(feature: str, modules: Sequence[str]) -> Object:
    # A built-in module is known by its file's name, which may have dashes where a loaded one has underscores.
    names = {*modules, *(module.replace("_", "-") for module in modules if feature == "kernel.enabledmodule")}
    return {"feature": feature, "matchName": {"op": "In", "value": sorted(names)}}
