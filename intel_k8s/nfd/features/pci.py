"""PCI functions."""

from intel_k8s.nfd.features.buses import label_fields, named_devices
from intel_k8s.nfd.features.model import Labels, Probe, Source, entries
from intel_k8s.nfd.featureset import Features

_DEVICES = "/sys/bus/pci/devices"
_IDS = ("class", "vendor", "device", "subsystem_vendor", "subsystem_device")
_OPTIONAL = ("sriov_totalvfs", "iommu_group/type", "iommu/intel-iommu/version")


def _devices(probe: Probe) -> Features:
    host, devices = probe.host, []
    for address in entries(host, _DEVICES):
        path = f"{_DEVICES}/{address}"
        device = {name: value.removeprefix("0x") for name, value in host.attrs(path, _IDS).items()}
        if missing := [name for name in _IDS if name not in device]:
            probe.problems.append(f"pci: {address} is left out: cannot read its {missing[0]}")
            continue
        device["class"] = device["class"][:4]  # without the programming interface
        devices.append(device | host.attrs(path, _OPTIONAL))
    return Features(instances={"pci.device": devices})


def _labels(probe: Probe, found: Features) -> Labels:
    labels = {}
    fields = label_fields(probe, "pci", probe.config.pci, _IDS, default=("class", "vendor"))
    for name, device in named_devices(found.instances.get("pci.device", []), probe.config.pci, fields):
        labels[f"{name}.present"] = "true"
        if "sriov_totalvfs" in device:
            labels[f"{name}.sriov.capable"] = "true"
    return labels


SOURCE = Source("pci", (_devices,), _labels, subsystems=("pci",))
