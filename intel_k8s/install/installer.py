"""`install`: check, apply in order, clear away what the new parts no longer have, and wait."""

from collections.abc import Awaitable, Callable
from typing import Any

from intel_k8s.base.errors import SetupError
from intel_k8s.install import carried_config, checks, editable, handover, health, inventory, predecessors
from intel_k8s.install.changes import Changes, list_if_served, title
from intel_k8s.install.components import Component, component_of, rollout
from intel_k8s.install.inventory import PLUGIN_KINDS, of_kind, plugin_family
from intel_k8s.kube.kinds import CRD, DAEMON_SET, DEPLOYMENT, LEASE, MUTATING_WEBHOOK, NAMESPACE, Object
from intel_k8s.kube.nodes import list_nodes
from intel_k8s.manifests import rbac, webhook
from intel_k8s.manifests.parts import build, identity
from intel_k8s.manifests.plugins_rbac import OPERATOR_LEASE
from intel_k8s.manifests.values import Values, parse
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE
from intel_k8s.nfd.ownership import Ownership

# Labels follow the workers by a moment, and plugin pods the labels, so a first all-clear is not the last.
_STEADY_SECONDS = 3


async def install(changes: Changes, choices: Values, *, take_over: bool = False, wait: bool = True) -> None:
    client = changes.client
    version = await inventory.check_version(client)
    ours = await inventory.our_objects(client)
    inventory.refuse_helm_release([each for each in ours if checks.is_replaced(each, choices)])
    choices = checks.in_their_namespace(choices, ours)
    wanted: list[Any] = build(choices)
    if set(choices.parts) != {"crds"} and not await checks.check_namespace(changes, choices.namespace):
        wanted = [each for each in wanted if each["kind"] != NAMESPACE.name]
    foreign = await predecessors.foreign_programs(client)
    checks.refuse_second_kata(foreign, choices, take_over)
    programs = predecessors.in_the_way(foreign, choices)
    registrations = await predecessors.foreign_registrations(client, choices)
    if not take_over:
        if of_kind(ours, DEPLOYMENT.name):  # one that came after us must not block our upgrades
            programs = predecessors.without_other_instances(programs)
        checks.refuse_to_compete(programs, registrations)

    changes.progress.say(f"Installing {', '.join(choices.parts)} on Kubernetes {version}")
    obsolete = _obsolete(changes, ours, wanted, choices)
    starting = of_kind(wanted, MUTATING_WEBHOOK.name, DAEMON_SET.name, DEPLOYMENT.name)
    # NFD or Intel's operator would act on these, so they wait until those have stopped.
    custom = of_kind(wanted, NODE_FEATURE_RULE.name, *PLUGIN_KINDS)
    waits = wait and bool(starting) and not changes.dry_run
    wider = _roles_for_old_and_new_pods(ours, wanted, obsolete) if waits else {}
    basis = [wider.get(identity(each), each) for each in wanted if each not in (*starting, *custom)]
    await _apply(changes, basis, choices)
    await handover.stop_controllers(changes, programs, registrations, choices)
    await _apply(changes, custom, choices)
    await handover.stop_the_rest(changes, programs, choices)
    await _stop(changes, obsolete)
    await _start(changes, starting, choices)
    if waits:
        steady = _STEADY_SECONDS if changes.counts.keys() - {"unchanged", "kept"} else 0
        await _wait(changes, lambda: _unready(changes, choices), steady)
    if waits and (wider or obsolete):
        await changes.outlast(of_kind(starting, DAEMON_SET.name, DEPLOYMENT.name))
        await _apply(changes, [each for each in wanted if identity(each) in wider], choices)
    for found in obsolete:
        await changes.delete(found)
    if choices.has_master and choices.transport == "nodefeature":
        await handover.release_labels(changes, choices.namespace)
    elif choices.main_part:  # no worker of ours keeps a NodeFeature current any more
        theirs = {each.namespace for each in foreign if each.job == "nfd-worker"}
        await changes.delete_quietly(await handover.worker_features(client, {choices.namespace} - theirs))


def _obsolete(changes: Changes, ours: list[Any], wanted: list[Object], choices: Values) -> list[Any]:
    staying = set(map(identity, wanted))
    obsolete = []
    for found in ours:
        if identity(found) in staying or not checks.is_replaced(found, choices):
            continue
        if plugin_family(found):
            obsolete += (
                [found] if choices.main_part != "default" else []
            )  # else it is the operator's business
        elif found["kind"] == NODE_FEATURE_RULE.name and choices.main_part == "nfd":
            changes.report("kept", f"{title(found)}: without it, nodes would lose their device labels")
        elif editable.is_edited(found) or component_of(found) == carried_config.COMPONENT:
            if found["kind"] in PLUGIN_KINDS:
                changes.report("kept", f"{title(found)}: it has your edits")
        else:
            obsolete.append(found)
    return obsolete


def _roles_for_old_and_new_pods(
    ours: list[Any], wanted: list[Object], obsolete: list[Any]
) -> dict[tuple[str, str, str], Object]:
    """The roles that are to lose a rule, with that rule still in. Old pods serve until they are replaced."""
    if of_kind(obsolete, DAEMON_SET.name, DEPLOYMENT.name):
        return {}  # on a switch of parts, an operator with its rights would put back the plugins that we stop
    granted = {identity(each): each.get("rules") or [] for each in ours}
    wider = {}
    for role in of_kind(wanted, rbac.ROLE.name, rbac.CLUSTER_ROLE.name):
        old, new = granted.get(identity(role), []), role["rules"]
        if any(rule not in new for rule in old):
            wider[identity(role)] = role | {"rules": old + [rule for rule in new if rule not in old]}
    return wider


async def _apply(changes: Changes, objects: list[Object], choices: Values) -> None:
    crds = of_kind(objects, CRD.name)
    for crd in crds:
        await changes.apply(crd)
    await changes.establish(crds)
    without_flags = parse(choices.model_dump(include={"part", "namespace", "devices"}))
    plain = {identity(each): each for each in build(without_flags)}
    for manifest in objects:
        if editable.is_editable(manifest):
            await editable.offer(changes, manifest, plain.get(identity(manifest), {}))
        elif manifest["kind"] != CRD.name:
            await changes.apply(manifest)


async def _stop(changes: Changes, obsolete: list[Any]) -> None:
    """Two plugins must never hold one resource, so the old ones end before the new ones start."""
    for registration in of_kind(obsolete, MUTATING_WEBHOOK.name):
        await changes.delete(registration)
    await changes.stop(of_kind(obsolete, DEPLOYMENT.name))
    for resource in of_kind(obsolete, *PLUGIN_KINDS):
        await changes.delete(resource)
    await changes.stop(of_kind(obsolete, DAEMON_SET.name))


async def _start(changes: Changes, objects: list[Any], choices: Values) -> None:
    workers = [each for each in of_kind(objects, DAEMON_SET.name) if component_of(each) != "kata"]

    async def unready_workers() -> list[Component]:
        return [state for each in workers if not (state := rollout(await changes.live(each) or each)).healthy]

    for daemon_set in of_kind(objects, DAEMON_SET.name):
        await changes.apply(daemon_set)
    if not changes.dry_run and await _master_would_lack_reports(changes, choices):
        await _wait(changes, unready_workers)
    for manifest in of_kind(objects, MUTATING_WEBHOOK.name, DEPLOYMENT.name):
        await changes.apply(manifest)


async def _master_would_lack_reports(changes: Changes, choices: Values) -> bool:
    """After an uninstall, nodes have labels but no NodeFeatures. A master that came first would act."""
    if not choices.has_master or choices.transport != "nodefeature":
        return False
    features = await list_if_served(changes.client, NODE_FEATURE, choices.namespace, metadata_only=True)
    reported = set(map(handover.node_of, features))
    nodes = await list_nodes(changes.client)
    return any(Ownership().labels(node) and node.metadata.name not in reported for node in nodes)


async def _unready(changes: Changes, choices: Values) -> list[Component]:
    unready = [
        each
        for each in await health.components(changes.client)
        if not each.healthy and checks.is_replaced(each.workload or {"metadata": {}}, choices)
    ]
    if unready or not choices.families:
        return unready
    client, namespace = changes.client, choices.namespace
    if choices.main_part == "default" and (problem := await health.operator_problem(client, namespace)):
        return [Component(OPERATOR_LEASE, LEASE.name, problems=[problem])]
    if problem := await health.webhook_problem(client, namespace):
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
