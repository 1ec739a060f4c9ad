"""What the checks of nodes read from the cluster, in a number of requests that does not grow with it."""

import contextlib
from dataclasses import dataclass, field

from intel_k8s.cluster.chains import ask_node, chains_needed
from intel_k8s.cluster.components import (
    ARCHITECTURE,
    is_ready,
    last_complaint,
    pods_of,
    stated_reason,
    why_pod_is_stuck,
)
from intel_k8s.cluster.installation import Installation, read_installation
from intel_k8s.cluster.naming import full_name
from intel_k8s.cluster.nodes import find_node
from intel_k8s.cluster.pods import ACTIVE, ask_pod
from intel_k8s.cluster.programs import Program
from intel_k8s.cluster.reader import Reader
from intel_k8s.cluster.runtime_classes import read_runtime_classes
from intel_k8s.devices import tdx
from intel_k8s.devices.views.chains import Links
from intel_k8s.devices.views.records import Report
from intel_k8s.doctor.labelling import Labelling, read_labelling
from intel_k8s.kube.client import list_if_served
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import DAEMON_SET, NODE, POD
from intel_k8s.kube.nodes import Node, decode_node
from intel_k8s.kube.objects import CustomResource, Pod
from intel_k8s.manifests.plugins.kinds import PLUGINS


@dataclass
class ClusterState:
    nodes: list[Node]
    named: bool  # whether the user named one node, whose report then has every detail
    installation: Installation
    labelling: Labelling
    pools: dict[str, list[CustomResource]] = field(default_factory=dict)  # by family
    pods: dict[str, dict[str, Pod]] = field(default_factory=dict)  # by DaemonSet that we may see, and node
    complaints: dict[str, str] = field(default_factory=dict)  # by pod, from its events and its log
    worker_reports: dict[str, Report] = field(default_factory=dict)  # by family; only for a named node
    chains: dict[str, Links] = field(default_factory=dict)  # likewise: its way from firmware to a quote
    chains_needed: set[str] = field(default_factory=set)  # by its pods
    has_tdx_class: bool = False

    def sees_pods(self, program: Program) -> bool:
        return full_name(program.workload) in self.pods

    def pod(self, programs: list[Program], node: Node) -> Pod | None:
        """Find a pod of any of these programs on the node, preferring one that is ready."""
        pods = (self.pods.get(full_name(each.workload), {}).get(node.name) for each in programs)
        return max(filter(None, pods), key=is_ready, default=None)

    def why_stuck(self, pod: Pod, node: Node) -> str:
        stated = stated_reason(pod, node.metadata.labels.get(ARCHITECTURE, ""))
        return self.complaints.get(full_name(pod)) or stated or "it is starting, or its probe fails"


async def read_cluster_state(
    reader: Reader, name: str = "", namespace: str = "", *, labels: bool = True
) -> ClusterState:
    """Read what is needed to check the node `name` or, without a name, every node.

    Without `labels`, the rules and the nodes' features are left unread. They are most of the bytes.
    """
    if name:
        nodes = [node] if (node := await reader.attempt("the node", find_node(reader.client, name))) else []
    else:
        nodes = await reader.read_all("the nodes", NODE, decode_node) or []
    installation = await read_installation(reader, namespace)
    labelling = await read_labelling(reader, installation, name) if labels else Labelling.unread()
    state = ClusterState(nodes, bool(name), installation, labelling)
    for family, plugin in PLUGINS.items():
        found = await reader.attempt("the pools", list_if_served(reader.client, plugin.kind))
        state.pools[family] = found or []

    programs = (*installation.ours, *installation.foreign)
    daemon_sets = {
        full_name(each.workload): each.workload
        for each in programs
        if each.workload["kind"] == DAEMON_SET.name
    }
    for key, daemon_set in daemon_sets.items():
        read = pods_of(reader.client, daemon_set, f"spec.nodeName={name}" if name and nodes else "")
        if (pods := await reader.attempt("the worker's and plugins' pods", read)) is not None:
            state.pods[key] = {pod["spec"].get("nodeName", ""): pod for pod in sorted(pods, key=is_ready)}
    for pod in [pod for pods in state.pods.values() for pod in pods.values()] if name and nodes else ():
        ask = last_complaint if is_ready(pod) else why_pod_is_stuck
        state.complaints[full_name(pod)] = await ask(reader.client, pod)
    workers = [each for each in installation.ours if each.job == "nfd-worker"]
    if name and nodes and (worker := state.pod(workers, nodes[0])) and is_ready(worker):
        place = worker["metadata"]["namespace"], worker["metadata"]["name"]
        state.worker_reports = await ask_pod(reader.client, *place, "problems", dict[str, Report]) or {}
    if name and nodes:
        await _read_chains(reader, state, name)
    return state


async def _read_chains(reader: Reader, state: ClusterState, node: str) -> None:
    state.chains = await ask_node(reader, state.installation, node)
    classes = (await read_runtime_classes(reader.client)).values()
    state.has_tdx_class = any(tdx.KEYS in each.get("overhead", {}).get("podFixed", ()) for each in classes)
    with contextlib.suppress(Forbidden):  # `doctor pod` still checks each pod for its owner
        pods = await reader.client.list(POD, fields=f"{ACTIVE},spec.nodeName={node}")
        state.chains_needed = {name for pod in pods for name in chains_needed(pod)}
