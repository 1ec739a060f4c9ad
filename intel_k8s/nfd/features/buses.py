"""How the devices on the PCI and USB buses become labels."""

from collections.abc import Iterator, Sequence

from intel_k8s.nfd.features.config import Pci, Usb
from intel_k8s.nfd.features.model import Probe


def label_fields(
    probe: Probe, bus: str, config: Pci | Usb, known: Sequence[str], default: Sequence[str]
) -> Sequence[str]:
    """The order is fixed, so that the same device has the same label whatever the order in the config."""
    probe.problems += [
        f"{bus}: {name[:80]!r} in deviceLabelFields is ignored; choose from {', '.join(known)}"
        for name in config.device_label_fields
        if name not in known
    ]
    return [name for name in known if name in config.device_label_fields] or default


def named_devices(
    devices: list[dict[str, str]], config: Pci | Usb, fields: Sequence[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each device of a listed class, with its name in labels, such as `0300_8086`."""
    classes = tuple(prefix.lower() for prefix in config.device_class_whitelist)
    for device in devices:
        if device.get("class", "").startswith(classes):
            yield "_".join(device.get(name, "") for name in fields), device
