"""Block devices."""

from intel_k8s.nfd.features.model import Labels, Probe, Source, as_unicode, entries, true_for
from intel_k8s.nfd.featureset import Features

_QUEUE = ("dax", "rotational", "nr_zones", "zoned")


def _disks(probe: Probe) -> Features:
    disks = [
        {"name": as_unicode(name), **probe.host.attrs(f"/sys/block/{name}/queue", _QUEUE)}
        for name in entries(probe.host, "/sys/block")
    ]
    return Features(instances={"storage.block": disks})


def _labels(probe: Probe, found: Features) -> Labels:
    disks = found.instances.get("storage.block", [])
    return true_for({"nonrotationaldisk": any(disk.get("rotational") == "0" for disk in disks)})


SOURCE = Source("storage", (_disks,), _labels, subsystems=("block",))
