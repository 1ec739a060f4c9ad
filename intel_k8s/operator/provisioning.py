"""A pool's condition `Provisioned`, from what its nodes report."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from intel_k8s.base.prose import listed
from intel_k8s.devices.views.records import ProblemRecord, Report
from intel_k8s.operator.status import Reason, State

# The reason for each of a node's problems, with the gravest first.
_REASONS = {
    "provisioning-failed": Reason.FAILED,
    "provisioning-refused": Reason.REFUSED,
    "provisioning-waiting": Reason.WAITING,
}
_NODES_QUOTED = 3


class NodeProvisioning(NamedTuple):
    """How far one node has come with its provisioning."""

    digest: str = ""  # of the provisioning that it has finished with
    problem: ProblemRecord | None = None  # the gravest


def provisioning_in(report: Report | None) -> NodeProvisioning:
    if report is None:
        return NodeProvisioning()
    problems = (each for code in _REASONS for each in report.problems if each.code == code)
    return NodeProvisioning(report.provisioned, next(problems, None))


def provisioning_state(digest: str, nodes: Mapping[str, NodeProvisioning]) -> State:
    """Sum up the nodes of a pool that asks for the provisioning with this digest."""
    behind = sorted(node for node, progress in nodes.items() if progress != NodeProvisioning(digest))
    message = f"{len(nodes) - len(behind)} of {len(nodes)} nodes are provisioned"
    if not behind:
        return State(Reason.PROVISIONED, message)
    # A node that has finished with an earlier setting has yet to say anything about this one.
    held_up = [
        (node, problem)
        for code in _REASONS
        for node in behind
        if (problem := nodes[node].problem) and problem.code == code and nodes[node].digest in ("", digest)
    ]
    if not held_up:
        return State(Reason.IN_PROGRESS, f"{message}; waiting for {listed(behind)}")
    quoted = [_quotation(node, problem) for node, problem in held_up[:_NODES_QUOTED]]
    if others := [node for node, _ in held_up[_NODES_QUOTED:]]:
        quoted.append(f"see also `intel-k8s doctor node` for {listed(others)}")
    return State(_REASONS[held_up[0][1].code], ". ".join([message, *quoted]))


def _quotation(node: str, problem: ProblemRecord) -> str:
    """Show a problem as the node's own words, since whoever controls the node chose them."""
    words = json.dumps(f"{problem.cause[:300]}; {problem.fix[:200]}", ensure_ascii=False)
    return f"{node} says {words}"
