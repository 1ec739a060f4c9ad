"""QAT's resources, named after the services that a device runs, and its entry in the table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from intel_k8s.base.names import qualified_name_problem
from intel_k8s.devices.bus import pci, vfio
from intel_k8s.devices.bus.pci import Hardware
from intel_k8s.devices.families.qat.functions import scan
from intel_k8s.devices.families.qat.generations import GENERATIONS, PHYSICAL, VIRTUAL
from intel_k8s.devices.families.qat.options import QatOptions
from intel_k8s.devices.families.qat.rebind import prepare
from intel_k8s.devices.families.qat.usage import read_usage
from intel_k8s.devices.family import DoctorChecks, Family, Provisioning
from intel_k8s.devices.model.device import Device
from intel_k8s.devices.model.labels import pci_label
from intel_k8s.devices.model.needs import Variable
from intel_k8s.devices.model.resource import (
    PROVISIONING_CONFIG,
    Check,
    InitContainer,
    PluginResource,
    stated,
)
from intel_k8s.devices.views.shares import MAX_SHARES, Share

DOMAIN = "qat.intel.com"
# As in Intel's own rule, the older generations earn no label.
_LABELLED = Hardware(("intel_qat",), devices=("37c8", "4940", "4942", "4944", "4946", "4948"))
_NAMES = (
    *("generic", "cy", "dc", "sym", "asym", "sym-dc", "asym-dc", "asym-sym-dc", "dcc", "decomp"),
    *(f"{others}-decomp" for others in ("asym", "sym", "dc", "asym-sym", "asym-dc", "sym-dc")),
)
NEEDS = vfio.NEEDS._replace(
    variables=(Variable("QAT_POLICY", "1", "without it, qatlib may not use the functions that it is given"),)
)


def shares(options: QatOptions, functions: Sequence[Device]) -> Iterator[Share]:
    for function in functions:
        services = function.traits["services"]
        name = "cy" if services in ("sym;asym", "asym;sym") else services.replace(";", "-")
        resource = f"{DOMAIN}/generic" if qualified_name_problem(f"{DOMAIN}/{name}") else f"{DOMAIN}/{name}"
        yield Share(resource, function.name, function.access, function)


def prefer(options: QatOptions, available: Sequence[str], chosen: Sequence[str], count: int) -> list[str]:
    if options.allocation_policy == "balanced":  # each device has a bus of its own, so take the buses in turn
        return sorted(available, key=lambda address: address.split(":")[::-1])[:count]
    return (sorted(available) if options.allocation_policy == "packed" else list(available))[:count]


def _physical_ids(spec: Mapping[str, Any]) -> dict[str, str]:
    generations = [GENERATIONS[name] for name in spec.get("kernelVfDrivers") or () if name in GENERATIONS]
    return {"ENABLED_QAT_PF_PCIIDS": " ".join(each for one in generations for each in one.physical_ids)}


_RESOURCE = PluginResource(
    sample={"kernelVfDrivers": ["c6xxvf", "4xxxvf", "420xxvf", "6xxxvf"], "maxNumDevices": 64},
    other_fields=[PROVISIONING_CONFIG],
    checks=[
        Check(
            f"!{stated('provisioningConfig')} || (has(self.kernelVfDrivers) && ("
            + " || ".join(f"'{name}' in self.kernelVfDrivers" for name in ("4xxxvf", "420xxvf", "6xxxvf"))
            + "))",
            "provisioningConfig needs 4xxxvf, 420xxvf or 6xxxvf in kernelVfDrivers",
        ),
    ],
    init=InitContainer(
        "intel-qat-initcontainer",
        sysfs={"sysfs": "/sys"},
        config_path="/qat-init/conf",
        variables=_physical_ids,
    ),
    dra_fields=("extendedResource",),
    writes_sysfs=True,
    switches=("qat-rebind",),
    opt_in=True,
)

FAMILY = Family(
    name="qat",
    options=QatOptions,
    scan=scan,
    hardware=(PHYSICAL, VIRTUAL),
    directories=("/dev/vfio",),
    subsystems=("pci", "vfio", "uio"),
    changes_silently=True,
    stops_on_pci_error=True,
    # Each generation alone, since one's physical functions hide another's lone virtual ones.
    snapshot_options=tuple(
        {"kernel_vf_drivers": (name,), "dpdk_driver": driver, "max_num_devices": MAX_SHARES}
        for name in GENERATIONS
        for driver in VIRTUAL.drivers
    ),
    prepare=prepare,
    provisioning=Provisioning({"dpdk_driver": pci.VFIO, "kernel_vf_drivers": tuple(GENERATIONS)}),
    doctor=DoctorChecks(device_files=("/dev/vfio", "/dev/uio")),
    read_usage=read_usage,
    shares=shares,
    resource_names=_NAMES,
    needs=dict.fromkeys(_NAMES, NEEDS),
    prefer=prefer,
    variables=lambda given: {f"QAT{index}": share.id for index, share in enumerate(given)},
    label=pci_label("qat", _LABELLED, other_modules=["vfio_pci"]),
    resource=_RESOURCE,
)
