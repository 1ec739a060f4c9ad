"""Which pods hold the devices that a change would take away, by the kubelet's account."""

import re
from collections.abc import Sequence

from intel_k8s.base.prose import listed
from intel_k8s.devices.problems import Problem
from intel_k8s.devices.provisioning import Change, waiting
from intel_k8s.kubelet.pod_resources import PodResources, Resources


def held_by(change: Change, pods: Sequence[PodResources]) -> Problem | None:
    """Say which pods the change waits for, if any."""
    names = [
        f"{pod.namespace}/{pod.name}"
        for pod in pods
        if change.disturbs and any(_holds(container, change) for container in pod.containers.values())
    ]
    if not names:
        return None
    cause = f"the pod {names[0]} holds it" if len(names) == 1 else f"the pods {listed(names)} hold it"
    return waiting(change, cause)


def _holds(container: Resources, change: Change) -> bool:
    # A pod keeps its ID whatever the sharing has become since, so the device's name in it is what counts:
    # wq0.1 in wq-user-shared-wq0.1-7, or 0000:6b:00.1 in a claim's 0000-6b-00-1.
    in_an_id = re.compile(rf"(.*-)?({'|'.join(map(re.escape, change.disturbs))})(-[0-9]+)?")
    in_a_claim = [re.sub("[:.]", "-", name) for name in (*change.disturbs, change.address) if name]
    return any(in_an_id.fullmatch(device.id) for device in container.devices) or any(
        f"-{name}-" in f"-{claimed.device}-" for claimed in container.claimed for name in in_a_claim
    )
