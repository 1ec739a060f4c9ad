"""Refuses to take the DRA driver from pods that hold its claims, since they could then never end."""

from collections.abc import Collection
from typing import Any

import msgspec

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import listed
from intel_k8s.cluster import predecessors
from intel_k8s.cluster.components import component_of
from intel_k8s.cluster.inventory import PLUGIN_KINDS, of_kind
from intel_k8s.devices.views.pools import dra_options
from intel_k8s.install.apply import editable
from intel_k8s.install.changes import Changes, title
from intel_k8s.kube.claims import ResourceClaim
from intel_k8s.kube.client import Client, list_if_served
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import CONFIG_MAP, DEPLOYMENT, RESOURCE_CLAIM
from intel_k8s.manifests.dra import FAMILY_OF_DRIVER, HELD_CLAIMS
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac import claims_guard
from intel_k8s.manifests.values import Values
from intel_k8s.manifests.workloads import controller


def families_losing_dra(ours: list[Any], values: Values) -> Collection[str]:
    """Name the families from which an install with these values takes the driver, or a pool that has it."""
    if not values.main_part or not any(component_of(each) == controller.COMPONENT for each in ours):
        return ()
    if not values.has_operator:
        return PLUGINS
    return {
        family
        for pool in of_kind(ours, *PLUGIN_KINDS)
        if dra_options(pool.get("spec") or {}) and not editable.is_edited(pool)  # an edited one stays
        if pool["metadata"]["name"] not in values.plugins.get(family := PLUGIN_KINDS[pool["kind"]].family, {})
    }


async def refuse_to_strand_pods(client: Client, families: Collection[str]) -> None:
    """Stop while a claim has a device of these families. It may have outlasted its pool."""
    held = {
        (family, title(claim))
        for claim in (await list_if_served(client, RESOURCE_CLAIM) if families else ())
        for result in msgspec.convert(claim, ResourceClaim).results
        if (family := FAMILY_OF_DRIVER.get(result.driver, "")) in families
    }
    intels = {family for family in {family for family, _ in held} if await _is_intels(client, family)}
    if names := sorted({name for family, name in held if family not in intels}):
        raise SetupError(
            f"pods still hold devices of our DRA driver, through {listed(names)}",
            fix="delete those pods first; without the driver they would stay Terminating",
        )


async def lift_guard(changes: Changes, ours: list[Any]) -> None:
    """Remove the operator's guard of claims that have ended. It may be late in doing so, or not running."""
    client, controllers = changes.client, [each["metadata"] for each in of_kind(ours, DEPLOYMENT.name)]
    guard = [found for kind in claims_guard.KINDS if (found := await client.get(kind, HELD_CLAIMS))]
    # The ConfigMap outlasts a policy that the operator has only just removed. It takes its DaemonSets along.
    records = [await client.get(CONFIG_MAP, HELD_CLAIMS, each["namespace"]) for each in controllers]
    guard += filter(None, records)
    for found in guard:
        await changes.delete(found)

    async def still_guarded() -> list[str]:
        try:
            for each in controllers:
                await client.delete(DEPLOYMENT, each["name"], each["namespace"], {"dryRun": ["All"]})
        except Forbidden as error:
            if HELD_CLAIMS not in error.message:
                raise
            return [f"the API server to drop the policy {HELD_CLAIMS}"]
        return []

    if guard and not changes.dry_run:
        await changes.progress.wait(still_guarded)


async def _is_intels(client: Client, family: str) -> bool:
    """Whether a family's claims go to Intel's driver, which has the same name as ours."""
    if all(each.job != f"{family}-dra" for each in await predecessors.foreign_programs(client)):
        return False
    pools = await list_if_served(client, PLUGINS[family].kind)
    return not any(dra_options(each.get("spec") or {}) for each in pools)
