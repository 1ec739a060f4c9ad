"""One pass over one resource: read it and its DaemonSet, write what differs, report."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Sequence
from typing import cast

from prometheus_client import Counter, Gauge

from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Conflict, Forbidden, NotFound, Unavailable
from intel_k8s.kube.events import record_event
from intel_k8s.kube.kinds import DAEMON_SET, NODE
from intel_k8s.kube.objects import CustomResource, Workload
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.kube.watch import Key
from intel_k8s.manifests.plugins import PluginKind
from intel_k8s.manifests.plugins_daemonset import Site, daemon_set, daemon_set_name
from intel_k8s.operator import drift
from intel_k8s.operator.status import State, counts, failure, node_selector, state_of, status_of
from intel_k8s.operator.watches import Name, Watches

log = logging.getLogger(__name__)

RESYNC_SECONDS = 300  # for what we do not watch, such as a tainted node that has come to match
NODE_NAMES_PER_SECOND = 1000  # each status holds all of them, and a rollout changes it for every node

PASSES = Counter("intel_k8s_operator_passes_total", "Passes over a plugin resource.", ["kind", "state"])
WRITES = Counter("intel_k8s_operator_writes_total", "Changes made to DaemonSets.", ["kind", "reason"])
PODS = Gauge("intel_k8s_operator_pods", "A plugin resource's pods.", ["kind", "resource", "state"])
BLOCKED = Gauge("intel_k8s_operator_blocked", "Whether a resource cannot be applied.", ["kind", "resource"])

_POD_STATES = ("desired", "ready")
_WRITTEN = {
    "Created": "created the DaemonSet {}",
    "Adopted": "adopted the DaemonSet {} and replaced its pod template",
    "Updated": "updated the DaemonSet {}",
    "Repaired": "undid changes to the DaemonSet {}; edit this resource instead",
    "Deleted": "deleted the DaemonSet {}, as this resource has an older one",
}


class NameTakenError(ApiError):
    """Someone else has a DaemonSet under the name that we would use."""


class Reconciler:
    def __init__(self, client: Client, plugins: Sequence[PluginKind], site: Site) -> None:
        self._client = client
        self._plugins = {plugin.kind.name: plugin for plugin in plugins}
        self._site = site
        self._queue = WorkQueue("plugin resource", self._reconcile)
        self._watches = Watches(client, plugins, self._queue.add)
        self._problems = ProblemLog(log)
        self._reported: dict[Name, State] = {}

    async def run(self, on_start: Callable[[], None]) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watches.run())
                await self._watches.complete()
                on_start()
                group.create_task(self._queue.run(workers=8))
                while True:
                    await asyncio.sleep(RESYNC_SECONDS)
                    for name in self._watches.resources():
                        self._queue.add(name)
        finally:
            PODS.clear()
            BLOCKED.clear()

    async def _reconcile(self, name: Name) -> None:
        plugin = self._plugins[name.kind]
        resource: CustomResource | None = await self._client.get(plugin.kind, name.name)
        if resource is None or "deletionTimestamp" in resource["metadata"]:
            self._forget(name)  # Kubernetes follows the owner reference and removes the DaemonSet
            return
        live = None
        try:
            live = await self._find(name, resource)
            if live and "deletionTimestamp" in live["metadata"]:
                return  # we hear when it is gone
            live = await self._bring_in_line(plugin, resource, live)
        except (Conflict, Unavailable):
            raise
        except SetupError as error:
            await self._report(name, resource, live, failure(error))
            if isinstance(error, Forbidden | NotFound | NameTakenError):
                raise  # no watch tells us when it is mended
        else:
            await self._report(name, resource, live, state_of(live, await self._nodes_match(live)))

    async def _find(self, name: Name, resource: CustomResource) -> Workload | None:
        """The resource's DaemonSet: by its owner, else by the name that we would give it."""
        found = [
            live
            for key in self._watches.daemon_sets_of(name)
            if (live := await self._client.get(DAEMON_SET, key.name, key.namespace))
            and _controller_of(live) == name
        ]
        staying = [live for live in found if "deletionTimestamp" not in live["metadata"]]
        for extra in staying[1:]:  # two plugins on a node would take the resource from each other
            key, same_object = _key(extra), {"preconditions": {"uid": extra["metadata"]["uid"]}}
            await self._client.delete(DAEMON_SET, key.name, key.namespace, same_object)
            await self._note_write(resource, extra, "Deleted")
        if found:
            return (staying or found)[0]
        ours = daemon_set_name(self._plugins[name.kind], name.name)
        live = await self._client.get(DAEMON_SET, ours, self._site.namespace)
        if live is None or _controller_of(live) == name:
            return live
        if _controller_of(live) is None and drift.digest_of(live):  # ours, left by --cascade=orphan
            return live
        raise NameTakenError(
            f"the DaemonSet {self._site.namespace}/{ours} exists and does not belong to this resource",
            fix="delete it, or give the resource another name",
        )

    async def _bring_in_line(
        self, plugin: PluginKind, resource: CustomResource, live: Workload | None
    ) -> Workload:
        site = self._site
        if live and _key(live).namespace != site.namespace:
            site = site.elsewhere()
        wanted = drift.fitted(daemon_set(plugin, dict(resource), site), live)
        if live is None:
            reason = "Created"
        else:
            takeover = drift.takeover(live, resource["metadata"]["uid"])
            if not takeover and drift.holds(live, wanted):
                return live
            reasons = {None: "Adopted", drift.digest_of(wanted): "Repaired"}
            reason = reasons.get(drift.digest_of(live), "Updated")
            if takeover:
                await self._client.patch(DAEMON_SET, _key(live).name, takeover, _key(live).namespace)
        written = cast(Workload, await self._client.apply(wanted))
        # An admission webhook that rewrites what we state, such as the image, makes our write a no-op.
        if live is None or written["metadata"]["resourceVersion"] != live["metadata"]["resourceVersion"]:
            await self._note_write(resource, written, reason)
        return written

    async def _nodes_match(self, live: Workload) -> bool | None:
        if counts(live)[0]:
            return True
        try:
            pages = self._client.pages(NODE.path(), {"labelSelector": node_selector(live)}, size=1)
            async for page in pages:
                if page.items:
                    return True
        except Forbidden:
            self._problems.report(["may not list nodes, so a taint looks like a selector that matches none"])
            return None
        return False

    async def _report(
        self, name: Name, resource: CustomResource, live: Workload | None, state: State
    ) -> None:
        PASSES.labels(name.kind, state.reason).inc()
        BLOCKED.labels(*name).set(state.reason == "ApplyFailed")
        for label, count in zip(_POD_STATES, counts(live), strict=True):
            PODS.labels(*name, label).set(count)
        nodes = self._watches.nodes_of(_key(live)) if live else []
        status, stored = status_of(resource, live, nodes, state), resource.get("status", {})
        if status == stored:
            return
        # Intel's own CRD drops the conditions, and we must not send them again at every pass.
        only_conditions = "conditions" not in stored and status == stored | {
            "conditions": status["conditions"]
        }
        last_state = self._reported.get(name)
        if only_conditions and last_state == state:
            return
        if state.warning and state != last_state:
            log.warning("%s: %s", name, state.message)
            await record_event(self._client, resource, state.reason, state.message, component="intel-k8s")
        patch = [
            {"op": "test", "path": "/metadata/uid", "value": resource["metadata"]["uid"]},
            {"op": "add", "path": "/status", "value": status},
        ]
        with contextlib.suppress(NotFound):
            await self._client.patch(self._plugins[name.kind].kind, name.name, patch, subresource="status")
        self._reported[name] = state
        await asyncio.sleep(len(nodes) / NODE_NAMES_PER_SECOND)

    async def _note_write(self, resource: CustomResource, live: Workload, reason: str) -> None:
        message = _WRITTEN[reason].format("/".join(_key(live)))
        log.info("%s/%s: %s", resource["kind"], resource["metadata"]["name"], message)
        WRITES.labels(resource["kind"], reason).inc()
        await record_event(
            self._client, resource, reason, message, component="intel-k8s", warning=reason == "Repaired"
        )

    def _forget(self, name: Name) -> None:
        self._reported.pop(name, None)
        with contextlib.suppress(KeyError):
            BLOCKED.remove(*name)
            for label in _POD_STATES:
                PODS.remove(*name, label)


def _key(live: Workload) -> Key:
    return Key(live["metadata"]["namespace"], live["metadata"]["name"])


def _controller_of(live: Workload) -> Name | None:
    owners = live["metadata"].get("ownerReferences", ())
    return next((Name(each["kind"], each["name"]) for each in owners if each.get("controller")), None)
