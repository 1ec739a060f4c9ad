"""What claims have been given of Intel's devices, and what is left for them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec

from intel_k8s.base.quantity import parse_quantity
from intel_k8s.cluster.reader import Reader
from intel_k8s.devices.families.table import BY_DOMAIN
from intel_k8s.devices.views.dra import SHARES
from intel_k8s.kube.claims import ResourceClaim, Result, current_devices, decode_claim, decode_slice
from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import RESOURCE_CLAIM, RESOURCE_SLICE


class Counts(msgspec.Struct):
    """How much of a resource a node has, has given out, and has left."""

    allocatable: int
    used: int
    free: int


class Claimed(msgspec.Struct, rename="camel"):
    driver: str
    device: str  # as the slice names it
    capacity: dict[str, str]  # of a shared device
    admin_access: bool


class ClaimRow(msgspec.Struct):
    name: str
    devices: list[Claimed]


async def read_claims(client: Client, namespace: str = "") -> list[ResourceClaim]:
    """List the claims that have Intel devices. There are none without DRA, or without the right to look."""
    claims = await Reader(client).read_all("the claims", RESOURCE_CLAIM, decode_claim, namespace=namespace)
    return [claim for claim in claims or () if _intel_devices(claim)]


def by_pod(claims: Sequence[ResourceClaim]) -> dict[tuple[str, str], list[ClaimRow]]:
    """Group claims by the namespace and name of the pods that use them."""
    rows: dict[tuple[str, str], list[ClaimRow]] = {}
    for claim in claims:
        devices = [
            Claimed(each.driver, each.device, each.consumed_capacity, each.admin_access)
            for each in _intel_devices(claim)
        ]
        for pod in claim.pods:
            rows.setdefault((claim.metadata.namespace, pod), []).append(
                ClaimRow(claim.metadata.name, devices)
            )
    return rows


async def claimable(
    client: Client, claims: Sequence[ResourceClaim], fields: str
) -> dict[str, dict[str, Counts]]:
    """Count the devices for claims, by node and driver. Each share counts, and a tainted device does not."""
    results = (each for claim in claims for each in _intel_devices(claim) if not each.admin_access)
    given = Counter((each.driver, each.pool, each.device) for each in results)
    found: dict[str, dict[str, Counts]] = defaultdict(dict)
    slices = await Reader(client).read_all("the slices", RESOURCE_SLICE, decode_slice, fields=fields) or []
    for part, device in current_devices([each for each in slices if each.driver in BY_DOMAIN]):
        shares = device.capacity.get(SHARES)
        offered = 0 if device.taints else int(parse_quantity(shares.value)) if shares else 1
        used = given[part.driver, part.pool.name, device.name]
        counts = found[part.node_name].setdefault(part.driver, Counts(0, 0, 0))
        counts.allocatable += offered
        counts.used += used
        counts.free += max(offered - used, 0)
    return found


def _intel_devices(claim: ResourceClaim) -> list[Result]:
    return [each for each in claim.results if each.driver in BY_DOMAIN]
