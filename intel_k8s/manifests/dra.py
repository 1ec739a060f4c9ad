"""What DRA adds to an install: device classes, and what a pod needs in order to be the driver."""

from collections.abc import Mapping
from typing import Any

from intel_k8s.base.settings import variable_prefix
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.views.pools import dra_options
from intel_k8s.kube.kinds import DEVICE_CLASS, Object, manifest
from intel_k8s.kubelet import REGISTRY_DIR
from intel_k8s.manifests.workloads import paths, pods

Spec = Mapping[str, Any]

FAMILY_OF_DRIVER = {family.domain: name for name, family in FAMILIES.items()}
HELD_CLAIMS = "intel-k8s-pods-hold-claims"  # a ConfigMap and a policy, which exist while that is so

# A plugin's pod has this too: it ends the claims that its node prepared before the pool changed.
MOUNTS = [pods.host_mount("plugins-registry", REGISTRY_DIR, writable=True, kind="DirectoryOrCreate")]
# The process trusts the kubelet's list of pods only once its own pod is in it.
POD_NAME = pods.field_variable("POD_NAME", "metadata.name")
# A pod with a claim cannot end without the driver, so the driver must outlast an eviction.
TOLERATE_EVICTION = {"operator": "Exists", "effect": "NoExecute"}


def rebinds(spec: Spec) -> bool:
    return (options := dra_options(spec)) is not None and options.manage_binding


def variables(cdi_folder: str) -> list[Object]:
    moved = {f"{variable_prefix('device-plugin')}HOST_CDI_DIR": cdi_folder}
    return [POD_NAME, *pods.variables(moved if cdi_folder != paths.USUAL["cdi"] else {})]


def device_classes(family: str) -> list[Object]:
    """Return a family's DeviceClasses. The operator adds `extendedResourceName` if the cluster takes it."""
    classes, of_driver = [], f'device.driver == "{FAMILIES[family].domain}"'
    for each in FAMILIES[family].device_classes():
        expression = " && ".join(filter(None, (of_driver, each.selector)))
        classes.append(
            manifest(DEVICE_CLASS, each.name, spec={"selectors": [{"cel": {"expression": expression}}]})
        )
    return classes


def as_driver(pod: Object, family: str, spec: Spec) -> Object:
    """Return the spec of a plugin's pod, changed to run the DRA driver with the same settings."""
    main, *others = pod["containers"]
    consumable = (spec.get("dra") or {}).get("consumableCapacity")
    flags = [
        f"--devices={family}",
        f"--manage-binding={str(rebinds(spec)).lower()}",
        *([] if consumable is None else [f"--consumable-capacity={str(consumable).lower()}"]),
        *(f"--{flag}" for flag in FAMILIES[family].resource.switches),
    ]
    prefixes = variable_prefix("device-plugin"), variable_prefix("dra-driver")
    main = main | {
        "command": ["/usr/local/bin/intel-k8s", "dra-driver"],
        "args": [*flags, *main["args"]],
        "env": [each | {"name": each["name"].replace(*prefixes)} for each in main["env"]],
    }
    return pod | {
        "containers": [main, *others],
        "tolerations": [*pod.get("tolerations", ()), TOLERATE_EVICTION],
    }
