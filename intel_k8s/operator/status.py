"""A resource's status: Intel's fields, and a Ready condition that says what is in the way."""

import re
import time
from collections.abc import Iterable
from typing import NamedTuple

from intel_k8s.base.errors import SetupError
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.kinds import DAEMON_SET, Object
from intel_k8s.kube.objects import CustomResource, Workload, condition

_IDENTITY = ("namespace", "name", "uid")


class State(NamedTuple):
    reason: str
    message: str
    warning: bool = False  # it will not pass by itself, so it is worth an Event

    @property
    def ready(self) -> bool:
        return self.reason == "PodsReady"


def node_selector(daemon_set: Workload) -> str:
    labels = daemon_set["spec"]["template"]["spec"].get("nodeSelector", {})
    return ",".join(f"{name}={value}" for name, value in sorted(labels.items()))


def counts(daemon_set: Workload | None) -> tuple[int, int]:
    """How many pods there should be, and how many are ready."""
    status = daemon_set.get("status", {}) if daemon_set else {}
    return status.get("desiredNumberScheduled", 0), status.get("numberReady", 0)


def state_of(daemon_set: Workload, nodes_match: bool | None) -> State:
    """Say how far the DaemonSet has come. `nodes_match` is None if we may not look at the nodes."""
    status, generation = daemon_set.get("status", {}), daemon_set["metadata"]["generation"]
    desired, ready = counts(daemon_set)
    selector = node_selector(daemon_set)
    if not desired:
        seen = status.get("observedGeneration") == generation
        if nodes_match is False or (seen and nodes_match is None):
            return State("NoMatchingNodes", f"no node matches the selector {selector}", warning=True)
        if seen:
            message = f"every node with {selector} has a taint that spec.tolerations does not cover"
            return State("NodesTainted", message, warning=True)
        return State("RollingOut", "waiting for the DaemonSet controller")
    if "observedGeneration" in status:
        updated = status.get("updatedNumberScheduled", 0) if status["observedGeneration"] == generation else 0
        if updated < desired:
            return State("RollingOut", f"{updated} of {desired} pods are up to date")
    return State("PodsReady" if ready >= desired else "PodsNotReady", f"{ready} of {desired} pods are ready")


def failure(error: SetupError) -> State:
    cause = error.message if isinstance(error, ApiError) and error.message else error.cause
    # The API server may print a value with its address in memory. A new message would start a new pass.
    cause = re.sub(r"\(0x[0-9a-f]{8,}\)", "", cause)
    return State("ApplyFailed", f"{cause[:800]}; {error.fix}", warning=True)


def status_of(
    resource: CustomResource, daemon_set: Workload | None, nodes: Iterable[str], state: State
) -> Object:
    """Build the resource's status, which equals the stored one unless something has changed."""
    before = condition(resource, "Ready")
    truth = str(state.ready)
    since = before.get("lastTransitionTime") if before.get("status") == truth else None
    readiness = {
        "type": "Ready",
        "status": truth,
        "reason": state.reason,
        "message": state.message,
        "observedGeneration": resource["metadata"]["generation"],
        "lastTransitionTime": since or time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }
    desired, ready = counts(daemon_set)
    status: Object = {"desiredNumberScheduled": desired, "numberReady": ready, "conditions": [readiness]}
    if daemon_set:
        identity = {key: value for key, value in daemon_set["metadata"].items() if key in _IDENTITY}
        status["controlledDaemonSet"] = {
            "apiVersion": DAEMON_SET.api_version,
            "kind": DAEMON_SET.name,
            **identity,
        }
    if names := sorted(set(nodes)):
        status["nodeNames"] = names
    return status
