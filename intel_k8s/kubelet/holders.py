"""Which containers hold a device, by the kubelet's account of its pods."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from intel_k8s.devices.model import Device
from intel_k8s.kubelet.pod_resources import PodResources


class Holder(NamedTuple):
    namespace: str
    pod: str
    container: str


def holders(domain: str, device: Device, pods: Sequence[PodResources]) -> list[Holder]:
    """Find the holders among the resources of a family's domain, such as gpu.intel.com."""
    # A pod keeps its ID whatever the sharing has become since, so the device's name within it is what counts.
    in_an_id = re.compile(rf"(.*-)?({re.escape(device.name)}|{re.escape(device.kernel_name)})(-.*)?")
    return [
        Holder(pod.namespace, pod.name, name)
        for pod in pods
        for name, container in pod.containers.items()
        if any(
            each.resource.startswith(f"{domain}/") and in_an_id.fullmatch(each.id)
            for each in container.devices
        )
    ]
