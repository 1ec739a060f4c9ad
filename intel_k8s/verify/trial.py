"""Runs checks in the cluster, and removes what they made."""

import asyncio
import contextlib
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from intel_k8s.cluster.reader import Reader
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.probe import Reason, Result
from intel_k8s.kube.claims import decode_claim
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Unavailable
from intel_k8s.kube.kinds import DEVICE_CLASS, EVENT, POD, RESOURCE_CLAIM
from intel_k8s.verify.checks import Check
from intel_k8s.verify.outcome import outcome, refused, stuck
from intel_k8s.verify.pod import JOB, Template, owned, owner

_POLL_SECONDS = 0.5
_GRACE_SECONDS = 10  # beyond a check's timeout until Kubernetes removes it, and for a deleted pod to go


class Trial(NamedTuple):
    client: Client
    template: Template
    timeout: float  # for each pod

    async def run_all(
        self, checks: Sequence[Check], at_once: int, done: Callable[[Check], None]
    ) -> list[Result]:
        """Run the checks. Those of one family on one node take turns, since they may need the same device."""
        in_turn: dict[tuple[str, str], list[Check]] = defaultdict(list)
        for check in checks:
            in_turn[check.node.name, check.family].append(check)
        held = await self._held_by_claims() if any(each.is_class for each in checks) else set()
        waiting, results = iter(in_turn.values()), []

        async def work() -> None:
            for check in (each for group in waiting for each in group):
                has_claims = (check.node.name, FAMILIES[check.family].domain) in held
                results.extend(await self._run(check, has_claims))
                done(check)

        async with asyncio.TaskGroup() as tasks:
            for _ in range(min(at_once, len(in_turn))):
                tasks.create_task(work())
        return sorted(results, key=lambda each: (each.node, each.resource or ""))

    async def _held_by_claims(self) -> set[tuple[str, str]]:
        """Return the pairs of node and driver that have given devices to claims."""
        claims = await Reader(self.client).read_all("the claims", RESOURCE_CLAIM, decode_claim) or []
        return {(each.pool, each.driver) for claim in claims for each in claim.results}

    async def _run(self, check: Check, has_claims: bool) -> list[Result]:
        if check.verdict:
            return [check.result(*check.verdict)]
        name = f"intel-k8s-verify-{secrets.token_hex(4)}"
        try:
            if check.is_class and (await self.client.get(DEVICE_CLASS, check.name) or {}).get("spec", {}).get(
                "config"
            ):
                return [
                    check.result("skipped", Reason("not-harmless", "its `config` may program the device"))
                ]
            job = await self.client.create(owner(self.template, name, self.timeout + _GRACE_SECONDS))
            for each in owned(self.template, check, job):
                await self.client.create(each)
            return await self._follow(check, name, has_claims)
        except ApiError as error:
            return [refused(check, error)]
        finally:
            removal = asyncio.create_task(self._remove(name, check.is_class))
            try:
                await asyncio.shield(removal)
            finally:
                await removal  # a signal that comes meanwhile must not cut it short

    async def _follow(self, check: Check, name: str, has_claims: bool) -> list[Result]:
        deadline, namespace = time.monotonic() + self.timeout, self.template.namespace
        while True:
            try:
                if (pod := await self.client.get(POD, name, namespace)) is None:
                    cause = "the pod was deleted, perhaps to make room for a workload"
                    return [check.result("created", Reason("pod-deleted", cause, "run verify again"))]
                if results := outcome(check, pod, has_claims):
                    return results
                if time.monotonic() > deadline:
                    about = f"involvedObject.name={name},type=Warning"
                    events = await Reader(self.client).attempt(
                        "", self.client.list(EVENT, namespace, fields=about)
                    )
                    return [stuck(check, pod, events[-1].get("message", "") if events else "")]
            except Unavailable:
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(_POLL_SECONDS)

    async def _remove(self, name: str, has_claim: bool) -> None:
        """Delete a check's objects, and wait until its pod has given the device back."""
        namespace, deadline = self.template.namespace, time.monotonic() + _GRACE_SECONDS
        kinds = [POD, RESOURCE_CLAIM] if has_claim else [POD]
        with contextlib.suppress(ApiError):  # the Job's deadline then sees to it
            for kind in (*kinds, JOB):
                await self.client.delete(kind, name, namespace, {"propagationPolicy": "Background"})
            for kind in kinds:
                while await self.client.get(kind, name, namespace) and time.monotonic() < deadline:  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_SECONDS)
