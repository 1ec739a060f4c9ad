"""Taking over from NFD and Intel's operator without the loss of a label.

Their master stops first, which leaves every node as it is. Before ours starts, a node gets two NodeFeatures
in our namespace: a copy of their worker's, which our worker overwrites, and one that holds every label that
their master had set. `release_labels` later drops from the second whatever has another source.
"""

from collections import defaultdict

from intel_k8s.featureset import Features
from intel_k8s.formats.kinds import NODE, NODE_FEATURE, NODE_FEATURE_RULE, NODE_NAME_LABEL, Object
from intel_k8s.install.carried_config import carry_config
from intel_k8s.install.changes import Changes, list_if_served
from intel_k8s.install.components import component_of
from intel_k8s.install.predecessors import Program
from intel_k8s.kube.client import Cluster
from intel_k8s.manifests import pods
from intel_k8s.manifests.choices import Choices
from intel_k8s.manifests.parts import identity
from intel_k8s.manifests.rights import manifest
from intel_k8s.rules.compiler import compile_objects
from intel_k8s.rules.outputs import PREVIEW, full_name, node_outputs

KEPT = "kept-labels"

_TRACKED_LABELS = "nfd.node.kubernetes.io/feature-labels"
_WORKER_VERSION = "nfd.node.kubernetes.io/worker.version"


async def take_over(
    changes: Changes, programs: list[Program], registrations: list[Object], choices: Choices
) -> None:
    workers = [each for each in programs if each.job == "nfd-worker"]
    await carry_config(changes, programs, choices)
    for registration in registrations:
        await changes.delete(registration)
    # The operator would put its DaemonSets back, and the master would answer the workers' going.
    await changes.stop(each.workload for each in programs if each.job in ("nfd-master", "nfd-gc", "operator"))
    theirs = await worker_features(changes.cluster, {each.namespace for each in workers})
    holding = choices.transport == "nodefeature" and any(each.job.startswith("nfd-") for each in programs)
    if holding and (held := await _hold_labels(changes, theirs, choices.namespace)):
        changes.report("copied", f"the features and labels of {held} nodes to {choices.namespace}")
    try:
        await changes.stop(each.workload for each in programs)
    finally:
        # Left behind, they would count every device twice.
        for feature in theirs:
            if feature["metadata"]["namespace"] != choices.namespace:
                await changes.delete(feature, quiet=True)
    if holding and any(each.namespace == choices.namespace for each in workers):
        await _hold_labels(changes, theirs, choices.namespace)  # their workers may have undone our copies


def node_of(feature: Object) -> str:
    return str((feature["metadata"].get("labels") or {}).get(NODE_NAME_LABEL, ""))


async def worker_features(cluster: Cluster, namespaces: set[str]) -> list[Object]:
    """A worker's NodeFeature is named after its node. Other programs' objects have other names."""
    found = [
        each for name in sorted(namespaces) for each in await list_if_served(cluster, NODE_FEATURE, name)
    ]
    return [each for each in found if node_of(each) == each["metadata"]["name"]]


def tracked_labels(node: Object) -> dict[str, str]:
    """The labels that a master, NFD's or ours, has set on a node."""
    metadata = node["metadata"]
    keys = map(full_name, (metadata.get("annotations") or {}).get(_TRACKED_LABELS, "").split(","))
    return {key: metadata["labels"][key] for key in keys if key in metadata.get("labels", {})}


async def _hold_labels(changes: Changes, theirs: list[Object], namespace: str) -> int:
    by_node = {node_of(feature): feature for feature in theirs}
    held = 0
    for node in await changes.cluster.list(NODE):
        name = node["metadata"]["name"]
        if feature := by_node.get(name):
            await _store(changes, _node_feature(name, namespace, node, "worker", feature["spec"]))
        if labels := tracked_labels(node):
            # Later names win a merge, so this one sorts first.
            await _store(changes, _node_feature(f"0-kept.{name}", namespace, node, KEPT, {"labels": labels}))
        held += bool(feature or labels)
    return held


def _node_feature(name: str, namespace: str, node: Object, component: str, spec: Object) -> Object:
    node_name, uid = node["metadata"]["name"], node["metadata"]["uid"]
    feature = manifest(NODE_FEATURE, name, namespace, spec=spec)
    feature["metadata"] |= {
        "labels": pods.labels(component) | {NODE_NAME_LABEL: node_name},
        "ownerReferences": [{"apiVersion": "v1", "kind": NODE.name, "name": node_name, "uid": uid}],
    }
    return feature


async def _store(changes: Changes, feature: Object) -> None:
    """Whole, and not applied: in their namespace, the object that is there must lose its pod as an owner."""
    if changes.dry_run:
        return
    if live := await changes.live(feature):
        feature["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"]
        await changes.cluster.replace(feature)
    else:
        await changes.cluster.create(feature)


async def release_labels(changes: Changes, namespace: str) -> None:
    """On each node where our worker has reported, stop holding the labels that it or a rule gives."""
    cluster, selector = changes.cluster, f"{pods.COMPONENT}={KEPT}"
    if not await list_if_served(cluster, NODE_FEATURE, namespace, selector):
        return
    rules = compile_objects(await cluster.list(NODE_FEATURE_RULE))
    by_node = defaultdict(list)
    for feature in await cluster.list(NODE_FEATURE):
        by_node[node_of(feature)].append(feature)
    still_held: set[str] = set()
    for node, features in by_node.items():
        kept = next((each for each in features if component_of(each) == KEPT), None)
        if kept is None:
            continue
        others = [each for each in features if each is not kept]
        held = kept["spec"].get("labels") or {}
        if any(_is_report(each, namespace, node) for each in others):
            merged = Features()
            labels: dict[str, str] = {}
            for other in others:
                merged.merge(Features.from_json(other["spec"].get("features") or {}))
                labels |= other["spec"].get("labels") or {}
            outputs = node_outputs(merged, labels, rules, PREVIEW)
            given = held.keys() & (
                outputs.labels.keys() | {each.key for each in outputs.rejected if each.kind == "label"}
            )
            if given == held.keys():
                await changes.delete(kept, quiet=True)
            elif given:
                await changes.patch(kept, {"spec": {"labels": dict.fromkeys(given)}})
            held = held.keys() - given
        still_held.update(held)
    if still_held:
        names = sorted(still_held)
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        changes.report("kept", f"labels that NFD had set and nothing gives now: {', '.join(names[:5])}{more}")
        changes.progress.say(
            f"         to drop them: kubectl -n {namespace} delete nodefeatures -l {selector}"
        )


def _is_report(feature: Object, namespace: str, node: str) -> bool:
    written_by_worker = _WORKER_VERSION in (feature["metadata"].get("annotations") or {})
    return written_by_worker and identity(feature) == (NODE_FEATURE.name, namespace, node)
