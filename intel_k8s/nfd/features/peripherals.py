"""The sources network and storage: network interfaces and block devices."""

from intel_k8s.nfd.features.model import Labels, Probe, Source, as_unicode, entries, number, true_for
from intel_k8s.nfd.featureset import Features

_INTERFACES = "/sys/class/net"
_QUEUE = ("dax", "rotational", "nr_zones", "zoned")


def _interfaces(probe: Probe) -> Features:
    host, physical, virtual = probe.host, [], []
    for name in entries(host, _INTERFACES):
        if name == "bonding_masters":  # a control file
            continue
        path = f"{_INTERFACES}/{name}"
        interface = {"name": as_unicode(name), **host.attrs(path, ("operstate", "speed", "mtu"))}
        if host.exists(f"{path}/device"):
            if host.exists(f"{path}/device/sriov_numvfs"):
                interface["sriov_numvfs"] = str(host.count_virtual_functions(f"{path}/device"))
            physical.append(interface | host.attrs(f"{path}/device", ("sriov_totalvfs",)))
        else:
            virtual.append(interface)
    found = {"network.device": physical, "network.virtual": virtual}
    return Features(instances=found if host.exists(_INTERFACES) else {})


def _network_labels(probe: Probe, found: Features) -> Labels:
    devices = found.instances.get("network.device", [])
    return true_for(
        {
            "sriov.capable": any(number(device.get("sriov_totalvfs")) for device in devices),
            "sriov.configured": any(number(device.get("sriov_numvfs")) for device in devices),
        }
    )


def _disks(probe: Probe) -> Features:
    disks = [
        {"name": as_unicode(name), **probe.host.attrs(f"/sys/block/{name}/queue", _QUEUE)}
        for name in entries(probe.host, "/sys/block")
    ]
    return Features(instances={"storage.block": disks} if probe.host.exists("/sys/block") else {})


def _storage_labels(probe: Probe, found: Features) -> Labels:
    disks = found.instances.get("storage.block", [])
    return true_for({"nonrotationaldisk": any(disk.get("rotational") == "0" for disk in disks)})


NETWORK = Source("network", (_interfaces,), _network_labels, subsystems=("net",))
STORAGE = Source("storage", (_disks,), _storage_labels, subsystems=("block",))
