"""Finding, writing and removing a pool's DaemonSet."""

import logging
from typing import cast

from prometheus_client import Counter

from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.events import record_event
from intel_k8s.kube.kinds import DAEMON_SET
from intel_k8s.kube.objects import CustomResource, Workload
from intel_k8s.kube.watch import Key
from intel_k8s.manifests.plugins.daemonset import (
    OperatorConfig,
    daemon_set,
    daemon_set_name,
    on_its_own_nodes,
)
from intel_k8s.manifests.plugins.kinds import PluginKind
from intel_k8s.operator import drift
from intel_k8s.operator.watches import ResourceName, Watches

log = logging.getLogger(__name__)

WRITES = Counter("intel_k8s_operator_writes_total", "Changes made to DaemonSets.", ["kind", "reason"])

_WRITTEN = {
    "Created": "created the DaemonSet {}",
    "Adopted": "adopted the DaemonSet {} and replaced its pod template",
    "Updated": "updated the DaemonSet {}",
    "Repaired": "undid changes to the DaemonSet {}; edit this pool instead",
    "Deleted": "deleted the DaemonSet {}, as this pool has an older one",
    "Retired": "deleted the DaemonSet {}, as this pool needs none",
}


class NameTakenError(ApiError):
    """Someone else has a DaemonSet under the name that we would use."""


class DaemonSets:
    def __init__(self, client: Client, watches: Watches, config: OperatorConfig) -> None:
        self._client = client
        self._watches = watches
        self._config = config

    async def owned(self, resource: CustomResource) -> list[Workload]:
        """Return the DaemonSets that the pool controls, the oldest first."""
        name = _name(resource)
        return [
            live
            for key in self._watches.daemon_sets_of(name)
            if (live := await self._client.get(DAEMON_SET, key.name, key.namespace))
            and _controller_of(live) == name
            and (key.namespace == self._config.namespace or _is_handed_over(live, resource))
        ]

    async def find(self, plugin: PluginKind, resource: CustomResource) -> Workload | None:
        """Return the pool's DaemonSet: by its owner, else by the name that we would give it."""
        name, found = _name(resource), await self.owned(resource)
        staying = [live for live in found if "deletionTimestamp" not in live["metadata"]]
        for extra in staying[1:]:  # two plugins on a node would take the resource from each other
            await self._delete(resource, extra, "Deleted")
        if found:
            return (staying or found)[0]
        ours = daemon_set_name(plugin, name.name)
        live = await self._client.get(DAEMON_SET, ours, self._config.namespace)
        if live is None or _controller_of(live) == name:
            return live
        if _controller_of(live) is None and drift.digest_of(live):  # ours, left by --cascade=orphan
            return live
        raise NameTakenError(
            f"the DaemonSet {self._config.namespace}/{ours} exists and does not belong to this pool",
            fix="delete it, or give the pool another name",
        )

    async def apply(
        self, plugin: PluginKind, resource: CustomResource, live: Workload | None, *, by_label: bool
    ) -> Workload:
        """Create or update the DaemonSet if it differs. `by_label` keeps it to the nodes that it wins."""
        config = self._config
        if live and key_of(live).namespace != config.namespace:
            config = config.elsewhere()
        built = daemon_set(plugin, dict(resource), config)
        name = resource["metadata"]["name"]
        wanted = drift.adapted_to(on_its_own_nodes(built, plugin, name) if by_label else built, live)
        if live is None:
            reason = "Created"
        else:
            takeover = drift.takeover(live, resource["metadata"]["uid"])
            if not takeover and drift.matches(live, wanted):
                return live
            reasons = {None: "Adopted", drift.digest_of(wanted): "Repaired"}
            reason = reasons.get(drift.digest_of(live), "Updated")
            if takeover:
                await self._client.patch(DAEMON_SET, key_of(live).name, takeover, key_of(live).namespace)
        written = cast(Workload, await self._client.apply(wanted))
        # An admission webhook that rewrites what we state, such as the image, makes our write a no-op.
        if live is None or written["metadata"]["resourceVersion"] != live["metadata"]["resourceVersion"]:
            await self._note_write(resource, written, reason)
        return written

    async def remove(self, resource: CustomResource) -> None:
        for live in await self.owned(resource):
            if "deletionTimestamp" not in live["metadata"]:
                await self._delete(resource, live, "Retired")

    async def _delete(self, resource: CustomResource, live: Workload, reason: str) -> None:
        key, same_object = key_of(live), {"preconditions": {"uid": live["metadata"]["uid"]}}
        await self._client.delete(DAEMON_SET, key.name, key.namespace, same_object)
        await self._note_write(resource, live, reason)

    async def _note_write(self, resource: CustomResource, live: Workload, reason: str) -> None:
        message = _WRITTEN[reason].format("/".join(key_of(live)))
        log.info("%s/%s: %s", resource["kind"], resource["metadata"]["name"], message)
        WRITES.labels(resource["kind"], reason).inc()
        await record_event(
            self._client, resource, reason, message, component="intel-k8s", warning=reason == "Repaired"
        )


def _name(resource: CustomResource) -> ResourceName:
    return ResourceName(resource["kind"], resource["metadata"]["name"])


def _is_handed_over(live: Workload, resource: CustomResource) -> bool:
    """Whether a DaemonSet in another namespace is really the pool's.

    A tenant can name any owner on a DaemonSet of their own, but cannot read a pool's UID.
    """
    return any(each["uid"] == resource["metadata"]["uid"] for each in live["metadata"]["ownerReferences"])


def key_of(live: Workload) -> Key:
    return Key(live["metadata"]["namespace"], live["metadata"]["name"])


def _controller_of(live: Workload) -> ResourceName | None:
    owners = live["metadata"].get("ownerReferences", ())
    return next((ResourceName(each["kind"], each["name"]) for each in owners if each.get("controller")), None)
