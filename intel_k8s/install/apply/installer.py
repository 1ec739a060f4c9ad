"""`install`: check, apply in order, clear away what the new parts no longer have, and wait."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from intel_k8s.base.errors import SetupError
from intel_k8s.cluster import health
from intel_k8s.cluster.components import Component, component_of, rollout
from intel_k8s.cluster.inventory import PLUGIN_KINDS, of_kind, plugin_family
from intel_k8s.devices.views.pools import RECORD
from intel_k8s.install.apply import checks, claims, dry_run, editable, lock, upgrades
from intel_k8s.install.apply.plan import Plan, Request, make_plan
from intel_k8s.install.changes import Changes, title
from intel_k8s.install.record import TakeOver, write_record
from intel_k8s.install.takeover import handover
from intel_k8s.kube.client import list_if_served
from intel_k8s.kube.kinds import CRD, DAEMON_SET, DEPLOYMENT, LEASE, MUTATING_WEBHOOK, NAMESPACE, Object
from intel_k8s.kube.nodes import list_nodes
from intel_k8s.manifests import webhook
from intel_k8s.manifests.parts import build, identity
from intel_k8s.manifests.plugins.kinds import SAMPLE_NAME
from intel_k8s.manifests.rbac import accounts as rbac
from intel_k8s.manifests.rbac.operator import OPERATOR_LEASE
from intel_k8s.manifests.values import Values, parse
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE
from intel_k8s.nfd.ownership import Ownership

# Labels follow the workers by a moment, and plugin pods the labels, so a first all-clear is not the last.
_STEADY_SECONDS = 3
_CARRIED_CONFIG = "carried-config"  # the component of the ConfigMaps that a take-over by 0.1.0 made


async def install(changes: Changes, request: Request) -> Values:
    """Return the values that were installed."""
    plan = await make_plan(changes, request)  # so that a refusal writes nothing, not even the Lease
    untried = await dry_run.awaiting_crds(changes.client, plan.wanted)
    await dry_run.try_out(changes.client, plan, [each for each in plan.wanted if each not in untried])

    async def work() -> None:
        nonlocal plan
        if not changes.dry_run:  # another command may have been at work
            plan = await make_plan(changes, request)
        await _carry_out(changes, plan, untried, request.wait)

    await lock.alone(changes, work)
    return plan.values


async def _carry_out(changes: Changes, plan: Plan, untried: list[Any], wait: bool) -> None:
    values, wanted = plan.values, plan.wanted
    changes.progress.say(f"Installing {', '.join(values.parts)} on Kubernetes {plan.version}")
    for verb, subject in plan.notes:
        changes.progress.say(f"{verb:<8} {subject}")
    obsolete = _obsolete(changes, plan.ours, wanted, values)
    crds, home = of_kind(wanted, CRD.name), of_kind(wanted, NAMESPACE.name)
    starting = of_kind(wanted, MUTATING_WEBHOOK.name, DAEMON_SET.name, DEPLOYMENT.name)
    # NFD or Intel's operator would act on these, so they wait until those have stopped.
    custom = of_kind(wanted, NODE_FEATURE_RULE.name, *PLUGIN_KINDS)
    waits = wait and bool(starting) and not changes.dry_run
    # An operator that stays moves each node from its old plugins to the agent, so those serve until then.
    hands_over = values.has_operator and upgrades.has_worker(plan.ours)
    stopped_first = [] if hands_over else obsolete
    postponed = of_kind(custom, *PLUGIN_KINDS) if hands_over else []
    wider = _roles_for_old_and_new_pods(plan.ours, wanted, stopped_first) if waits else {}
    apart = (*crds, *home, *starting, *custom)
    basis = [wider.get(identity(each), each) for each in wanted if each not in apart]
    take_over = plan.record.take_over or TakeOver()
    for crd in crds:
        await changes.apply(crd)
    await changes.establish(crds)
    if untried and not changes.dry_run:
        await dry_run.try_out(changes.client, plan, untried)
    await _apply(changes, home, values)
    if values.main_part:  # from here on, running the command again needs nothing that it will delete
        await write_record(changes, plan.record, values.namespace)
    await _apply(changes, basis, values)
    await handover.stop_controllers(changes, take_over, plan.registrations, values.namespace)
    await _apply(changes, [each for each in custom if each not in postponed], values)
    await handover.stop_the_rest(changes, take_over, values)
    if plan.record.take_over:
        await write_record(changes, msgspec.structs.replace(plan.record, take_over=None), values.namespace)
    if values.main_part and not values.has_operator:
        await claims.lift_guard(changes, plan.ours)
    await _stop(changes, stopped_first)
    await _start(changes, starting, plan, waits=waits, agents_first=hands_over and waits)
    if hands_over:
        if waits:
            await _wait(changes, lambda: _unready(changes, values))
        await _apply(changes, postponed, values)
        await upgrades.switch_monitoring_off(changes, plan.ours, values)
        await _stop(changes, obsolete)
    if waits:
        steady = _STEADY_SECONDS if changes.counts.keys() - {"unchanged", "kept"} else 0
        await _wait(changes, lambda: _unready(changes, values), steady)
    if waits and (wider or obsolete):
        await changes.wait_for_replaced_pods(of_kind(starting, DAEMON_SET.name, DEPLOYMENT.name))
        await _apply(changes, [each for each in wanted if identity(each) in wider], values)
    for found in obsolete:
        await changes.delete(found)
    if values.has_master and values.transport == "nodefeature":
        await handover.release_labels(changes, values.namespace)
    elif values.main_part:  # no worker of ours keeps a NodeFeature current any more
        theirs = {each.namespace for each in plan.foreign if each.job == "nfd-worker"}
        await changes.delete_quietly(
            await handover.worker_features(changes.client, {values.namespace} - theirs)
        )


def _obsolete(changes: Changes, ours: list[Any], wanted: list[Object], values: Values) -> list[Any]:
    staying = set(map(identity, wanted))
    obsolete = []
    for found in ours:
        if identity(found) in staying or not checks.is_replaced(found, values):
            continue
        if plugin_family(found):
            obsolete += [] if values.has_operator else [found]  # the operator's business, if there is one
        elif found["kind"] == NODE_FEATURE_RULE.name and values.main_part == "nfd":
            changes.report("kept", f"{title(found)}: without it, nodes would lose their device labels")
        elif editable.is_edited(found) or component_of(found) == _CARRIED_CONFIG:
            if found["kind"] in PLUGIN_KINDS:
                changes.report("kept", f"{title(found)}: it has your edits")
        else:
            obsolete.append(found)
    if values.has_operator:  # the garbage collector may take minutes over the plugins whose pools go
        leaving = {each["metadata"]["uid"] for each in of_kind(obsolete, *PLUGIN_KINDS)}
        for found in filter(plugin_family, ours):
            if any(owner["uid"] in leaving for owner in found["metadata"]["ownerReferences"]):
                obsolete.append(found)
    return obsolete


def _roles_for_old_and_new_pods(
    ours: list[Any], wanted: list[Object], obsolete: list[Any]
) -> dict[tuple[str, str, str], Object]:
    """Return each role that is about to lose a rule, with that rule still in it.

    Old pods keep serving during a rollout, so they need their rights until they have been replaced.
    """
    if of_kind(obsolete, DAEMON_SET.name, DEPLOYMENT.name):
        return {}  # on a switch of parts, an operator with its rights would put back the plugins that we stop
    granted = {identity(each): each.get("rules") or [] for each in ours}
    wider = {}
    for role in of_kind(wanted, rbac.ROLE.name, rbac.CLUSTER_ROLE.name):
        old, new = granted.get(identity(role), []), role["rules"]
        if any(rule not in new for rule in old):
            wider[identity(role)] = role | {"rules": old + [rule for rule in new if rule not in old]}
    return wider


async def _apply(changes: Changes, objects: list[Object], values: Values) -> None:
    basics = values.model_dump(include={"part", "namespace", "devices"})
    pools: Object = {family: {SAMPLE_NAME: {}} for family in values.families if values.has_operator}
    without_flags = parse(basics | {"plugins": pools})
    plain = {identity(each): each for each in build(without_flags)}
    for manifest in objects:
        if editable.is_editable(manifest):
            await editable.update(changes, manifest, plain.get(identity(manifest)))
        else:
            await changes.apply(manifest)


async def _stop(changes: Changes, obsolete: list[Any]) -> None:
    """Remove the obsolete workloads and what would restart them, and return when their pods have ended."""
    for registration in of_kind(obsolete, MUTATING_WEBHOOK.name):
        await changes.delete(registration)
    await changes.stop(of_kind(obsolete, DEPLOYMENT.name))
    for resource in of_kind(obsolete, *PLUGIN_KINDS):
        await changes.delete(resource)
    await changes.stop(of_kind(obsolete, DAEMON_SET.name))


async def _start(
    changes: Changes, objects: list[Any], plan: Plan, *, waits: bool, agents_first: bool
) -> None:
    """Apply the workloads, in the order that keeps the nodes' labels and devices.

    A new DaemonSet comes before the controller, since the master needs its reports. One that runs already
    comes after it, since an agent offers nothing until the operator has written its record on the Node.
    """
    daemon_sets, values = of_kind(objects, DAEMON_SET.name), plan.values
    # aesmd is no agent to wait for: its pods need the webhook and the devices first.
    agents = [each for each in daemon_sets if component_of(each) not in ("kata", "aesmd")]

    async def unready_agents() -> list[Component]:
        return [state for each in agents if not (state := rollout(await changes.live(each) or each)).healthy]

    async def missing_records() -> list[Component]:
        nodes = await list_nodes(changes.client)
        if all(RECORD in node.metadata.annotations for node in nodes):
            return []
        problem = "the operator has not written to every node; see the controller's log"
        return await _unready(changes, values) or [Component(RECORD, "annotation", problems=[problem])]

    agents_first |= not changes.dry_run and await _master_would_lack_reports(changes, values)
    running = set() if agents_first else set(map(identity, plan.ours))
    replaced = [each for each in agents if identity(each) in running]
    for daemon_set in (each for each in daemon_sets if each not in replaced):
        await changes.apply(daemon_set)
    if agents_first:
        await _wait(changes, unready_agents)
    for manifest in of_kind(objects, MUTATING_WEBHOOK.name, DEPLOYMENT.name):
        await changes.apply(manifest)
    if replaced and waits and values.has_operator and values.agent_families:
        await _wait(changes, missing_records)
    for daemon_set in replaced:
        await changes.apply(daemon_set)


async def _master_would_lack_reports(changes: Changes, values: Values) -> bool:
    """Whether some node has labels but no NodeFeature, as after an uninstall. A master would act on that."""
    if not values.has_master or values.transport != "nodefeature":
        return False
    features = await list_if_served(changes.client, NODE_FEATURE, values.namespace, metadata_only=True)
    reported = set(map(handover.node_of, features))
    nodes = await list_nodes(changes.client)
    return any(Ownership().labels(node) and node.metadata.name not in reported for node in nodes)


async def _unready(changes: Changes, values: Values) -> list[Component]:
    unready = [
        each
        for each in await health.components(changes.client)
        if not each.healthy and checks.is_replaced(each.workload or {"metadata": {}}, values)
    ]
    if unready or not values.has_webhook:
        return unready
    client, namespace = changes.client, values.namespace
    if values.has_operator and (problem := await health.operator_problem(client, namespace)):
        return [Component(OPERATOR_LEASE, LEASE.name, problems=[problem])]
    if problem := await health.webhook_problem(client, namespace) or "":
        return [Component(webhook.REGISTRATION, MUTATING_WEBHOOK.name, problems=[problem])]
    return []


async def _wait(
    changes: Changes, unready: Callable[[], Awaitable[list[Component]]], steady: float = 0
) -> None:
    stuck: list[Component] = []

    async def names() -> list[str]:
        stuck[:] = await unready()
        workloads = [each for each in stuck if each.workload]  # the rest waits for them
        return list(map(str, workloads or stuck))

    if await changes.progress.wait(names, steady):
        return
    stuck = [each for each in stuck if each.workload] or stuck
    await health.explain(changes.client, stuck)
    for component in stuck:
        for problem in component.problems:
            changes.progress.say(f"{'stuck':<8} {component}: {problem}")
    others = f"; also stuck: {', '.join(map(str, stuck[1:]))}" if stuck[1:] else ""
    raise SetupError(
        f"timed out waiting for {stuck[0]}: {stuck[0].problems[0]}{others}",
        fix="mend that and run the same command again; `intel-k8s status --wait` follows the rollout",
    )
