"""Which containers hold a device, by the kubelet's account of its pods."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from intel_k8s.devices.model import Device
from intel_k8s.kubelet.pod_resources import PodResources

_OF_NO_ONE_DEVICE = ("all", "qe-1", "registration-1")  # the IDs that name no device


class Holder(NamedTuple):
    namespace: str
    pod: str
    container: str


def holders(domain: str, device: Device, pods: Sequence[PodResources]) -> list[Holder]:
    """Find the holders among the resources of a family's domain, such as gpu.intel.com."""
    in_an_id = _in_an_id(device)
    return [
        Holder(pod.namespace, pod.name, name)
        for pod in pods
        for name, container in pod.containers.items()
        if any(
            each.resource.startswith(f"{domain}/") and in_an_id.fullmatch(each.id)
            for each in container.devices
        )
    ]


def bereft_pods(domain: str, devices: Sequence[Device], pods: Sequence[PodResources]) -> list[str]:
    """Name the pods that hold an ID of the family's that is of none of these devices."""
    patterns = list(map(_in_an_id, devices))
    return [
        f"{pod.namespace}/{pod.name}"
        for pod in pods
        if any(
            each.resource.startswith(f"{domain}/")
            and not any(pattern.fullmatch(each.id) for pattern in patterns)
            for container in pod.containers.values()
            for each in container.devices
            if each.id not in _OF_NO_ONE_DEVICE
        )
    ]


def _in_an_id(device: Device) -> re.Pattern[str]:
    """A pod keeps its ID whatever the sharing has become since, so the device's name in it is what counts."""
    return re.compile(rf"(.*-)?({re.escape(device.name)}|{re.escape(device.kernel_name)})(-.*)?")
