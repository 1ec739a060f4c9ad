"""Whether an install is at work: what `status` shows and `install` waits for."""

from collections import defaultdict

from intel_k8s.base.prose import command, listed
from intel_k8s.cluster.components import (
    Component,
    component_of,
    our_workloads,
    registration,
    rollout,
    why_stuck,
)
from intel_k8s.cluster.inventory import PLUGIN_KINDS, plugin_family
from intel_k8s.cluster.programs import our_programs
from intel_k8s.cluster.scheduling import placement_of
from intel_k8s.devices.families.table import NODE_RESOURCES
from intel_k8s.kube.client import Client, list_if_served
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.kinds import DAEMON_SET, DEPLOYMENT, LEASE, MUTATING_WEBHOOK, POD
from intel_k8s.kube.nodes import Node, list_nodes
from intel_k8s.kube.objects import Workload, condition
from intel_k8s.manifests import webhook
from intel_k8s.manifests.parts import POD_SECURITY
from intel_k8s.manifests.rbac.operator import OPERATOR_LEASE
from intel_k8s.manifests.values.presets import CONTROLLER

# Components that do nothing without another: those of which one must be there, and its kind and name.
# `worker` is the DaemonSet of a `default` install that has yet to be upgraded from 0.2.0.
_NEEDS = {
    **dict.fromkeys(("worker", "agent", "sgx"), (("controller",), DEPLOYMENT.name, CONTROLLER.name)),
    "controller": (("worker", "agent", "sgx"), DAEMON_SET.name, "for the nodes"),
    "nfd-worker": (("nfd-master",), DEPLOYMENT.name, "nfd-master"),
    "nfd-master": (("nfd-worker",), DAEMON_SET.name, "nfd-worker"),
}
_MISSING = "it is missing; run `intel-k8s install` again"


async def components(client: Client) -> list[Component]:
    """List what is installed. This is cheap enough to poll; `explain` adds the reasons."""
    workloads = await our_workloads(client)
    found = [rollout(each) for each in workloads]
    present = set(map(component_of, workloads))
    programs = {program.job: program for workload in workloads for program in our_programs(workload)}
    operator = programs.get("operator")
    # Beside someone else's NFD, an operator that serves no agent has only the plugins' own DaemonSets.
    alone = operator and "nfd-master" not in programs and "agent_devices" not in operator.flags("operator")
    dependent = present - {"controller"} if alone else present
    for any_of, kind, name in {_NEEDS[each] for each in dependent if each in _NEEDS}:
        if present.isdisjoint(any_of):
            found.append(Component(name, kind, problems=[_MISSING]))
    if hooks := await registration(client):
        found.append(hooks)
    elif "controller" in present:
        found.append(Component(webhook.REGISTRATION, MUTATING_WEBHOOK.name, problems=[_MISSING]))
    if operator:
        found += await _unserved_pools(client)
    return found


async def explain(client: Client, found: list[Component]) -> None:
    """Add to each workload what holds it back, and the taints that keep it from nodes that need it.

    One that is kept from all of them is then no longer healthy.
    """
    for component in found:
        if component.workload and not component.healthy:
            component.problems = await why_stuck(client, component.workload)
            if fix := pod_security_fix(component):
                component.problems[0] += f"; {fix}"
    nodes = None
    for component in found:
        workload = component.workload
        # A worker that runs somewhere is not missed on every tainted node, but a plugin is.
        if (
            workload
            and component.healthy  # or its count of nodes may be 0 for another reason
            and workload["kind"] == DAEMON_SET.name
            and (plugin_family(workload) or not component.desired)
        ):
            nodes = await list_nodes(client) if nodes is None else nodes
            component.problems += _blocking_taints(workload, nodes)
    agents = (each for each in found if each.workload and component_of(each.workload) == "agent")
    stuck_agent = next((each for each in agents if not each.healthy), None)
    for component in filter(is_kept_away, found):
        component.healthy = False
        if stuck_agent and not component.workload:  # the operator can only guess at a taint
            component.problems, component.desired = [f"its nodes wait for the pods of {stuck_agent}"], 1


def is_kept_away(component: Component) -> bool:
    """Whether nothing is wrong with a DaemonSet or a pool, but that its pods may run on none of its nodes.

    `install` does not wait for such a one, since no wait would help.
    """
    is_settled = component.workload is None or rollout(component.workload).healthy
    return is_settled and not component.desired and bool(component.problems)


def pod_security_fix(component: Component) -> str:
    """Return the fix if Pod Security refuses a workload's pods, and else nothing."""
    if not any("violates PodSecurity" in problem for problem in component.problems):
        return ""
    label = f"{POD_SECURITY}/enforce=privileged"
    return f"run {command('kubectl', 'label', '--overwrite', 'namespace', component.namespace, label)}"


def _blocking_taints(daemon_set: Workload, nodes: list[Node]) -> list[str]:
    """Name the taints that keep a DaemonSet off nodes which it selects."""
    placement = placement_of(daemon_set["spec"]["template"]["spec"], daemon=True)
    by_taints = defaultdict(list)
    for node in nodes:
        if node.is_ready and not placement.unmet(node) and (taints := placement.untolerated(node)):
            by_taints[", ".join(map(str, taints))].append(node.name)
    owners = daemon_set["metadata"].get("ownerReferences", ())
    place = next((f"{each['kind']} {each['name']}" for each in owners), "the value node.tolerations")
    return [
        f"the taint {taints} keeps it off {listed(names)}; add a toleration to {place}"
        for taints, names in by_taints.items()
    ]


async def _unserved_pools(client: Client) -> list[Component]:
    """List the pools that the operator has yet to put into effect.

    The others are left out, because the state of their pods says how they fare.
    """
    found = []
    for plugin in PLUGIN_KINDS.values():
        for pool in await list_if_served(client, plugin.kind):
            name, ready = pool["metadata"]["name"], condition(pool, "Ready")
            has_daemon_set = "controlledDaemonSet" in pool.get("status", {})
            if ready.get("observedGeneration") != pool["metadata"]["generation"]:
                problem = "the operator has not acted on it yet"
            elif ready["reason"] == "ApplyFailed" or (ready["reason"] == "RollingOut" and not has_daemon_set):
                problem = ready["message"]
            elif ready["reason"] == "NoAgent":  # like a DaemonSet that a taint keeps away
                kept_away = Component(
                    name, plugin.kind.name, desired=0, healthy=True, problems=[ready["message"]]
                )
                found.append(kept_away)
                continue
            else:
                continue
            found.append(Component(name, plugin.kind.name, problems=[problem]))
    return found


async def operator_problem(client: Client, namespace: str) -> str:
    """Say why the operator does not lead yet. Plugins in pods of their own get a new image only then."""
    lease = (await client.get(LEASE, OPERATOR_LEASE, namespace) or {}).get("spec") or {}
    holder = (lease.get("holderIdentity") or "").partition("_")[0]
    pod = await client.get(POD, holder, namespace) if holder else None
    if not pod or "deletionTimestamp" in pod["metadata"]:
        return "no running pod of the controller holds it; see the controller's log"
    return "" if lease.get("renewTime") != lease.get("acquireTime") else "the operator has only just taken it"


async def webhook_problem(client: Client, namespace: str) -> str | None:
    """Say why the API server cannot use the webhook: empty if it can, None if that cannot be told.

    Only a pod, submitted as a dry run, shows whether the API server reaches the webhook's Service.
    """
    asked = next(iter(NODE_RESOURCES.values()))  # the webhook adds the resource that this one needs
    container = {"name": "probe", "image": "none", "resources": {"limits": {asked.name: "1"}}}
    pod = {"metadata": {"generateName": "webhook-probe-"}, "spec": {"containers": [container]}}
    try:
        answer = await client.try_create(POD, pod, namespace)
    except ApiError as error:
        # Any other refusal, such as a quota's, says nothing either way.
        failed = "failed calling webhook" in error.message and "webhooks.intel.com" in error.message
        return f"the API server cannot call it: {error.message}" if failed else None
    limits = answer["spec"]["containers"][0]["resources"]["limits"]
    return "" if asked.needs in limits else "the API server does not reach it, and lets pods pass"
