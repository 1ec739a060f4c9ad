"""Builds a pool's status: Intel's fields, and conditions that say why it is not ready."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import counted, listed
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.kinds import DAEMON_SET, Object
from intel_k8s.kube.objects import CustomResource, Workload, condition

_IDENTITY = ("namespace", "name", "uid")


class Reason(StrEnum):
    """The reasons of a pool's conditions: Ready, then Provisioned, then DRA."""

    PODS_READY = "PodsReady"
    PODS_NOT_READY = "PodsNotReady"
    ROLLING_OUT = "RollingOut"
    NO_MATCHING_NODES = "NoMatchingNodes"
    NODES_TAINTED = "NodesTainted"
    NO_AGENT = "NoAgent"
    OVERRIDDEN = "Overridden"
    DISABLED = "Disabled"
    APPLY_FAILED = "ApplyFailed"

    PROVISIONED = "Provisioned"
    IN_PROGRESS = "InProgress"
    WAITING = "Waiting"
    REFUSED = "Refused"
    FAILED = "Failed"

    AVAILABLE = "Available"
    UNAVAILABLE = "Unavailable"


# Hardware that a cluster lacks is no fault, and `helm install --wait` waits for every pool.
_READY = (Reason.PODS_READY, Reason.NO_MATCHING_NODES, Reason.OVERRIDDEN, Reason.DISABLED)


class State(NamedTuple):
    """The reason and message of one condition."""

    reason: Reason
    message: str
    needs_attention: bool = False  # it will not pass by itself, so it is worth an Event

    @property
    def ready(self) -> bool:
        return self.reason in _READY


class SelectedNodes(NamedTuple):
    """The nodes that a pool selects, split into those that follow it and those that follow another."""

    selector: str
    won: Sequence[str]
    lost: Counter[str]  # by the name of the pool that wins them
    unwritten: int  # how many of the won nodes the operator has yet to patch


class Pods(NamedTuple):
    """The pods that serve a pool: its DaemonSet's, or the agents on its nodes."""

    desired: int = 0
    ready: int = 0
    nodes: Sequence[str] = ()
    daemon_set: Workload | None = None


def pods_of(daemon_set: Workload, nodes: Sequence[str] = ()) -> Pods:
    status = daemon_set.get("status", {})
    return Pods(status.get("desiredNumberScheduled", 0), status.get("numberReady", 0), nodes, daemon_set)


def agents_of(selected: SelectedNodes | None, agents: Mapping[str, bool]) -> Pods:
    nodes = [node for node in (selected.won if selected else ()) if node in agents]
    return Pods(len(nodes), sum(agents[node] for node in nodes), nodes)


def while_patching_nodes(selected: SelectedNodes | None) -> State | None:
    if selected is None or not selected.unwritten:
        return None
    return State(
        Reason.ROLLING_OUT,
        f"the operator is writing the new settings to {counted(selected.unwritten, 'node')}",
    )


def _without_nodes(selected: SelectedNodes) -> State:
    if selected.lost:
        return State(Reason.OVERRIDDEN, "other pools win every node that it selects")
    return State(
        Reason.NO_MATCHING_NODES, f"no node matches the selector {selected.selector}", needs_attention=True
    )


def state_of(daemon_set: Workload, selected: SelectedNodes | None) -> State:
    """Say how far the DaemonSet has come. `selected` is None if we may not look at the nodes."""
    status, generation = daemon_set.get("status", {}), daemon_set["metadata"]["generation"]
    desired, ready, *_ = pods_of(daemon_set)
    if writing := while_patching_nodes(selected):
        return writing
    if not desired:
        if selected and not selected.won:
            return _without_nodes(selected)
        if status.get("observedGeneration") != generation:
            return State(Reason.ROLLING_OUT, "waiting for the DaemonSet controller")
        if selected is None:
            return State(
                Reason.NO_MATCHING_NODES,
                "no node matches the selector, or all are tainted",
                needs_attention=True,
            )
        message = f"every node with {selected.selector} has a taint that spec.tolerations does not cover"
        return State(Reason.NODES_TAINTED, message, needs_attention=True)
    if "observedGeneration" in status:
        updated = status.get("updatedNumberScheduled", 0) if status["observedGeneration"] == generation else 0
        if updated < desired:
            return State(Reason.ROLLING_OUT, f"{updated} of {desired} pods are up to date")
    return State(
        Reason.PODS_READY if ready >= desired else Reason.PODS_NOT_READY,
        f"{ready} of {desired} pods are ready",
    )


def state_under_agent(agents: Pods, selected: SelectedNodes | None) -> State:
    if selected is None:
        return failure(SetupError("the operator may not list nodes", fix="run `intel-k8s install` again"))
    if not selected.won:
        return _without_nodes(selected)
    if writing := while_patching_nodes(selected):
        return writing
    message = f"{agents.ready} of {agents.desired} agents are ready"
    if without := sorted(set(selected.won).difference(agents.nodes)):
        absent = f"no agent runs on {listed(without)}; see the values node.tolerations and node.nodeSelector"
        if not agents.desired:
            return State(Reason.NO_AGENT, absent, needs_attention=True)
        message += f", and {absent}"
    return State(Reason.PODS_READY if agents.ready == agents.desired else Reason.PODS_NOT_READY, message)


def awaiting_agents(nodes: Sequence[str]) -> State:
    fix = "see the values node.tolerations and node.nodeSelector"
    return State(Reason.ROLLING_OUT, f"its DaemonSet stays until an agent is ready on {listed(nodes)}; {fix}")


def state_when_disabled(selected: SelectedNodes | None) -> State:
    where = f" on {counted(len(selected.won), 'node')}" if selected else ""
    return while_patching_nodes(selected) or State(Reason.DISABLED, f"it keeps the plugin off{where}")


def dra_state(obstacle: str) -> State:
    if obstacle:
        return State(
            Reason.UNAVAILABLE, f"{obstacle}, so the device plugin offers the devices", needs_attention=True
        )
    return State(Reason.AVAILABLE, "its devices are offered to claims")


def failure(error: SetupError) -> State:
    cause = error.message if isinstance(error, ApiError) and error.message else error.cause
    # The API server may print a value with its address in memory. A new message would start a new pass.
    cause = re.sub(r"\(0x[0-9a-f]{8,}\)", "", cause)
    return State(Reason.APPLY_FAILED, f"{cause[:800]}; {error.fix}", needs_attention=True)


def overridden(selected: SelectedNodes | None, *, enforced: bool) -> str:
    """Name the pools that win nodes from this one, if any do."""
    winners = [
        f"{name} wins {counted(n, 'node')}" for name, n in sorted(selected.lost.items() if selected else ())
    ]
    remark = "" if enforced else ", but both plugins run there, as the operator may not patch nodes"
    return f"of those that it selects, {listed(winners, most=10)}{remark}" if winners else ""


def status_of(
    resource: CustomResource,
    pods: Pods,
    state: State,
    overridden: str,
    provisioning: State | None = None,
    dra: State | None = None,
) -> Object:
    """Build the pool's status, which equals the stored one unless something has changed."""
    conditions = [_condition(resource, "Ready", state.ready, state.reason, state.message)]
    if overridden:
        conditions.append(_condition(resource, "Overridden", True, "AnotherResourceWins", overridden))
    if provisioning:
        reason, message, _ = provisioning
        conditions.append(_condition(resource, "Provisioned", reason == Reason.PROVISIONED, reason, message))
    if dra:
        conditions.append(
            _condition(resource, "DRA", dra.reason == Reason.AVAILABLE, dra.reason, dra.message)
        )
    status: Object = {
        "desiredNumberScheduled": pods.desired,
        "numberReady": pods.ready,
        "conditions": conditions,
    }
    if pods.daemon_set:
        identity = {key: value for key, value in pods.daemon_set["metadata"].items() if key in _IDENTITY}
        status["controlledDaemonSet"] = {
            "apiVersion": DAEMON_SET.api_version,
            "kind": DAEMON_SET.name,
            **identity,
        }
    if names := sorted(set(pods.nodes)):
        status["nodeNames"] = names
    return status


def _condition(resource: CustomResource, name: str, holds: bool, reason: str, message: str) -> Object:
    before = condition(resource, name)
    since = before.get("lastTransitionTime") if before.get("status") == str(holds) else None
    return {
        "type": name,
        "status": str(holds),
        "reason": reason,
        "message": message,
        "observedGeneration": resource["metadata"]["generation"],
        "lastTransitionTime": since or time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }
