"""Our own rules for Intel devices. They give the labels that Intel's device plugin resources select on."""

from collections.abc import Sequence

from intel_k8s.devices import gpu
from intel_k8s.devices.families import FAMILIES
from intel_k8s.devices.model import NodeLabel
from intel_k8s.devices.sgx.processor import EPC_RESOURCE
from intel_k8s.kube.kinds import Object
from intel_k8s.nfd.api import NODE_FEATURE_RULE

LABEL_NAMESPACE = "intel.feature.node.kubernetes.io"
DEVICES_OBJECT = "intel-k8s-devices"
GPU_OBJECT = "intel-k8s-gpu-models"

_DISPLAY = gpu.HARDWARE.classes
_GPU_FAMILIES = {
    "Max_Series": ("0380", "0bd0 0bd5 0bd6 0bd7 0bd9 0bda 0bdb"),
    "Flex_Series": ("0380", "56c0 56c1"),
    "A_Series": (
        "0300",
        "5690 5691 5692 5693 5694 5695 5696 5697 56a0 56a1 56a2 56a3 56a4 56a5 56a6 "
        "56b0 56b1 56b2 56b3 56ba 56bb 56bc 56bd",
    ),
}
_GPU_PRODUCTS = {"Max_1100": "0bda", "Max_1550": "0bd5", "Flex_170": "56c0", "Flex_140": "56c1"}


def rule_objects() -> list[Object]:
    devices = [_sgx_rule(), *(_pci_rule(each.label) for each in FAMILIES.values() if each.label)]
    return [
        {
            "apiVersion": NODE_FEATURE_RULE.api_version,
            "kind": NODE_FEATURE_RULE.name,
            "metadata": {"name": name},
            "spec": {"rules": rules},
        }
        for name, rules in ((DEVICES_OBJECT, devices), (GPU_OBJECT, _gpu_rules()))
    ]


def _sgx_rule() -> Object:
    has_epc = {"feature": "cpu.security", "matchExpressions": {"sgx.epc": {"op": "Gt", "value": ["0"]}}}
    return {
        "name": "intel.sgx",
        "labels": {f"{LABEL_NAMESPACE}/sgx": "true"},
        "matchFeatures": [has_epc],
        "extendedResources": {EPC_RESOURCE: "@cpu.security.sgx.epc"},
    }


def _pci(classes: Sequence[str], devices: Sequence[str] = ()) -> Object:
    ids = {"vendor": ["8086"], "class": list(classes), "device": list(devices)}
    return {
        "feature": "pci.device",
        "matchExpressions": {name: {"op": "In", "value": values} for name, values in ids.items() if values},
    }


def _any_module(feature: str, modules: Sequence[str]) -> Object:
    # A built-in module is known by its file's name, which may have dashes where a loaded one has underscores.
    names = {*modules, *(module.replace("_", "-") for module in modules if feature == "kernel.enabledmodule")}
    return {"feature": feature, "matchName": {"op": "In", "value": sorted(names)}}


def _pci_rule(label: NodeLabel) -> Object:
    drivers = [driver.replace("-", "_") for driver in label.hardware.drivers]
    needed = [drivers, *([module] for module in label.other_modules)]
    return {
        "name": f"intel.{label.name}",
        "labels": {f"{LABEL_NAMESPACE}/{label.name}": "true"},
        "matchFeatures": [_pci(label.hardware.classes, label.hardware.devices)],
        # The first feature holds loaded and built-in modules, but is absent without modules.builtin.
        "matchAny": [
            {"matchFeatures": [_any_module(feature, modules) for modules in needed]}
            for feature in ("kernel.enabledmodule", "kernel.loadedmodule")
        ],
    }


def _gpu_rules() -> list[Object]:
    present = (
        "{{ range .pci.device }}gpu.intel.com/device-id.{{ .class }}-{{ .device }}.present=true\n{{ end }}"
    )
    count = (
        "{{ $first := index .pci.device 0 }}"
        "gpu.intel.com/device-id.{{ $first.class }}-{{ $first.device }}.count={{ len .pci.device }}"
    )
    return [
        {"name": "intel.gpu.ids", "labelsTemplate": present, "matchFeatures": [_pci(_DISPLAY)]},
        {
            "name": "intel.gpu.counts",
            "labelsTemplate": count,
            "matchAny": [{"matchFeatures": [_pci([pci_class])]} for pci_class in _DISPLAY],
        },
        *(
            {
                "name": f"intel.gpu.family.{family}",
                "labels": {"gpu.intel.com/family": family},
                "matchFeatures": [_pci([pci_class], devices.split())],
            }
            for family, (pci_class, devices) in _GPU_FAMILIES.items()
        ),
        *(
            {
                "name": f"intel.gpu.product.{product}",
                "labels": {"gpu.intel.com/product": product},
                "labelsTemplate": "gpu.intel.com/device.count={{ len .pci.device }}",
                "matchFeatures": [_pci(["0380"], [device])],
            }
            for product, device in _GPU_PRODUCTS.items()
        ),
    ]
