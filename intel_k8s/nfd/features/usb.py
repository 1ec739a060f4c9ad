"""USB devices."""

from intel_k8s.nfd.features.buses import label_fields, named_devices
from intel_k8s.nfd.features.model import Labels, Probe, Source, entries
from intel_k8s.nfd.featureset import Features

_DEVICES = "/sys/bus/usb/devices"
_FILES = {"bDeviceClass": "class", "idVendor": "vendor", "idProduct": "device", "serial": "serial"}
_CLASS_PER_INTERFACE = "00"


def _devices(probe: Probe) -> Features:
    host, devices = probe.host, []
    for path in (f"{_DEVICES}/{name}" for name in entries(host, _DEVICES)):
        if not host.exists(f"{path}/idProduct"):  # an interface
            continue
        device = {_FILES[file]: value for file, value in host.attrs(path, _FILES).items() if value}
        if device.get("class") == _CLASS_PER_INTERFACE:
            classes = (host.read(f"{path}/{name}/bInterfaceClass") for name in host.names(path))
            devices += [device | {"class": each} for each in classes if each]
        else:
            devices.append(device)
    return Features(instances={"usb.device": devices})


def _labels(probe: Probe, found: Features) -> Labels:
    config = probe.config.usb
    fields = label_fields(probe, "usb", config, list(_FILES.values()), default=("class", "vendor", "device"))
    devices = named_devices(found.instances.get("usb.device", []), config, fields)
    return {f"{name}.present": "true" for name, _ in devices}


SOURCE = Source("usb", (_devices,), _labels, subsystems=("usb",))
