"""All that a machine would offer to a cluster, worked out by the functions that the roles use."""

from dataclasses import dataclass, field

from intel_k8s.devices.families import FAMILIES, DeviceSettings
from intel_k8s.devices.model import Device
from intel_k8s.featureset import Features
from intel_k8s.host.machine import Host
from intel_k8s.host.sgx import EPC_RESOURCE, sgx_support


@dataclass
class Offer:
    features: Features = field(default_factory=Features)
    labels: dict[str, str] = field(default_factory=dict)
    annotations: dict[str, str] = field(default_factory=dict)
    taints: list[dict[str, str]] = field(default_factory=list)
    resources: dict[str, str] = field(default_factory=dict)
    devices: dict[str, list[Device]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def survey(host: Host, settings: DeviceSettings) -> Offer:
    offer = Offer()
    if epc_bytes := sgx_support(host.cpuid()).epc_bytes:
        offer.resources[EPC_RESOURCE] = str(epc_bytes)
    _add_devices(offer, host, settings)
    return offer


def _add_devices(offer: Offer, host: Host, settings: DeviceSettings) -> None:
    for family, options in settings.families():
        try:
            found = family.scan(host, options)
        except Exception as error:  # as in the plugin, one family's failure is its own
            offer.problems.append(f"{family.name}: the scan failed: {error!r}")
            continue
        offer.devices |= found.resources
        offer.resources |= {name: str(len(devices)) for name, devices in found.resources.items()}
        offer.problems += [f"{family.name}: {problem}" for problem in found.problems]


def read_everything(host: Host) -> None:
    """Read what discovery reads under any settings, for the benefit of a host that records it."""
    survey(host, DeviceSettings())
    for family in FAMILIES.values():
        for options in family.snapshot_options:
            family.scan(host, family.options(**options))
