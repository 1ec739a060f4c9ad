"""Keeps a DRA driver on each node for as long as pods there hold its claims.

A kubelet cannot end such a pod until the driver has unprepared the claim. But the driver's pod leaves when
its pool is deleted, disabled or narrowed, or when its family leaves the agent. The node then gets a pod from
a DaemonSet that offers nothing and only ends claims.

The nodes with claims are kept in a ConfigMap, since their pools may be gone by the operator's next start.
It exists only while there are such nodes. For that long the chart refuses `helm uninstall`, and an admission
policy refuses anyone who deletes the install's objects by other means.
"""

import asyncio
import logging
from typing import Any

import msgspec

from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.claims import decode_claim
from intel_k8s.kube.client import Client, unless_forbidden
from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, RESOURCE_CLAIM, Object, manifest
from intel_k8s.kube.objects import data_of
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.kube.watch import Informer, Key
from intel_k8s.manifests.dra import FAMILY_OF_DRIVER, HELD_CLAIMS
from intel_k8s.manifests.plugins.daemonset import OperatorConfig, daemon_set
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac import claims_guard
from intel_k8s.manifests.rbac.accounts import POLICY
from intel_k8s.manifests.workloads import pods
from intel_k8s.operator.placement import Placement
from intel_k8s.operator.watches import Watches

log = logging.getLogger(__name__)

GATHER_SECONDS = 1  # changes within this time share a pass
RESYNC_SECONDS = 60
POLICY_LAG_SECONDS = 3  # an API server enforces a deleted policy for about a second more

Holding = frozenset[tuple[str, str]]  # families and nodes


def _holding(raw: msgspec.Raw) -> Holding:
    """Return where a claim has devices under our drivers' names. A node's pool of devices has its name."""
    results = decode_claim(raw).results
    return frozenset((FAMILY_OF_DRIVER[r.driver], r.pool) for r in results if r.driver in FAMILY_OF_DRIVER)


def daemon_set_name(family: str) -> str:
    return f"intel-k8s-{family}-claims"


def claims_daemon_set(family: str, nodes: list[str], config: OperatorConfig) -> Object:
    """Return the DaemonSet that ends a family's claims on these nodes: its plugin, switched off."""
    resource = {"metadata": {"name": "", "uid": ""}, "spec": {"resources": pods.resources("node")}}
    template = daemon_set(PLUGINS[family], resource, config)["spec"]["template"]
    pod, labels = template["spec"], pods.labels(f"{family}-claims")
    template["metadata"]["labels"] = config.settings.get("podLabels", {}) | labels
    pod["containers"][0]["args"] += ["--follow-pools", f"--pools-only={family}"]
    terms = [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [n]}]} for n in nodes]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    pod |= {"nodeSelector": {}, "affinity": {"nodeAffinity": required}}
    pod["tolerations"] = [{"operator": "Exists"}]
    spec = {
        "selector": {"matchLabels": labels},
        "updateStrategy": {"type": "OnDelete"},  # a node that is done must not restart the others' pods
        "template": template,
    }
    return manifest(DAEMON_SET, daemon_set_name(family), config.namespace, spec=spec)


class Claims:
    def __init__(
        self, client: Client, watches: Watches, placement: Placement, config: OperatorConfig
    ) -> None:
        self._client = client
        self._watches = watches
        self._placement = placement
        self._config = config
        self._claims = Informer(client, RESOURCE_CLAIM, _holding, self._claim_changed)
        self._queue = WorkQueue("ConfigMap", self._reconcile)
        self._held: Holding = frozenset()
        self._problems = ProblemLog(log)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._claims.run())
            await self._claims.synced.wait()
            self._queue.add(HELD_CLAIMS)
            await self._queue.run()

    def pods_changed(self) -> None:
        if self._held:
            self._queue.add_after(HELD_CLAIMS, GATHER_SECONDS)

    def _claim_changed(self, key: Key, old: Holding | None, new: Holding | None) -> None:
        if old or new:
            self._queue.add_after(HELD_CLAIMS, GATHER_SECONDS)

    async def _reconcile(self, name: str) -> None:
        client, namespace = self._client, self._config.namespace
        self._queue.add_after(name, RESYNC_SECONDS)
        await self._placement.planned.wait()
        record: Any = await client.get(CONFIG_MAP, name, namespace)
        stored = frozenset((f, node) for f in PLUGINS for node in data_of(record).get(f, "").split())
        # Intel's own drivers have the same names, so a claim is ours only where a pool of ours has had DRA.
        held = frozenset(
            each
            for claim in self._claims.items.values()
            for each in claim
            if each in stored or self._placement.follows_dra(*each)
        )
        self._held = held
        self._placement.keep_records_of({node for _, node in held})
        if held and held != stored:
            record = await client.apply(held_claims(held, namespace))
        for family in {family for family, _ in held | stored}:
            await self._keep_driver(family, self._without_driver(family), record["metadata"]["uid"])
        unguarded = "nothing stops kubectl from deleting the DRA driver while pods hold its claims"
        await unless_forbidden(self._guard() if held else self._lift_guard(), self._problems, unguarded)
        if record and not held:
            await client.delete(CONFIG_MAP, name, namespace)

    async def _guard(self) -> None:
        for each in claims_guard.claims_guard(self._config.namespace):
            await self._client.apply(each)

    async def _lift_guard(self) -> None:
        """Return once the install can be deleted, since Helm goes ahead as soon as the ConfigMap has gone."""
        if await self._client.get(POLICY, HELD_CLAIMS):
            for kind in claims_guard.KINDS:
                await self._client.delete(kind, HELD_CLAIMS)
            await asyncio.sleep(POLICY_LAG_SECONDS)

    def _without_driver(self, family: str) -> list[str]:
        """List the nodes that have claims of a family, and no agent or pool's pod to end them."""
        agents = self._watches.agents() if family in self._config.agent_devices else {}
        nodes = (node for each, node in self._held if each == family and node not in agents)
        return sorted(node for node in nodes if not self._watches.plugin_pods[node, PLUGINS[family].app])

    async def _keep_driver(self, family: str, nodes: list[str], record_uid: str) -> None:
        name, namespace = daemon_set_name(family), self._config.namespace
        if nodes:
            wanted = claims_daemon_set(family, nodes, self._config)
            owner = {"apiVersion": "v1", "kind": CONFIG_MAP.name, "name": HELD_CLAIMS, "uid": record_uid}
            wanted["metadata"]["ownerReferences"] = [owner]
            await self._client.apply(wanted)
        elif await self._client.get(DAEMON_SET, name, namespace):
            await self._client.delete(DAEMON_SET, name, namespace)


def held_claims(held: Holding, namespace: str) -> Object:
    """Return the ConfigMap, which has a line for each node under each family."""
    data = {"version": "1", "claims": "held"}  # the chart's uninstall-guard.yaml conflicts with `claims`
    for family, node in sorted(held):
        data[family] = f"{data.get(family, '')}{node}\n"
    return manifest(CONFIG_MAP, HELD_CLAIMS, namespace, data=data)
