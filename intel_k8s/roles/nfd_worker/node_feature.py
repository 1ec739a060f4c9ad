"""Publishing as a NodeFeature object, which is written only when it differs."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Callable

import msgspec

from intel_k8s import __version__
from intel_k8s.base.errors import SetupError
from intel_k8s.kube.client import Client, connect
from intel_k8s.kube.errors import Conflict
from intel_k8s.kube.kinds import NODE, Object
from intel_k8s.nfd import api as nfd
from intel_k8s.nfd.api import NODE_FEATURE, NODE_NAME_LABEL, WORKER_VERSION_ANNOTATION
from intel_k8s.nfd.features.config import Core
from intel_k8s.nfd.features.discovery import Findings
from intel_k8s.nfd.featureset import Features
from intel_k8s.roles.nfd_worker.followed import Followed
from intel_k8s.roles.nfd_worker.metrics import PUBLICATIONS
from intel_k8s.roles.nfd_worker.owners import Owners
from intel_k8s.roles.nfd_worker.pace import Pace
from intel_k8s.roles.nfd_worker.settings import WorkerSettings

log = logging.getLogger(__name__)

POD_UID_ANNOTATION = f"{nfd.DOMAIN}/worker.pod.uid"
LONGEST_REPAIR_PAUSE = 30  # two workers for one node must not write as fast as they can
# The API server lists every element once more under managedFields. An update with this value clears the list.
_NO_MANAGED_FIELDS: list[Object] = [{}]
_TOLERABLE_MANAGED_BYTES = 2048


class NodeFeaturePublisher:
    def __init__(self, client: Client, node: str) -> None:
        self._client = client
        self._name = node
        self._owners = Owners(client, node)
        self._disturbed = asyncio.Event()
        self._node_readable = asyncio.Event()
        self._object = Followed(client, NODE_FEATURE, node, "resourceVersion", self._disturbed.set)
        self._node = Followed(client, NODE, node, "uid", self._disturbed.set)
        self._repairs = Pace(LONGEST_REPAIR_PAUSE)
        self._published: tuple[Features, dict[str, str], tuple[str, ...]] | None = None

    async def earlier(self) -> Findings:
        """What is published already, by an earlier process."""
        return _findings_in(await self._get() or {})

    async def follow(self, wake: Callable[[], None]) -> None:
        async def follow_node() -> None:
            await self._node_readable.wait()
            await self._node.run()

        async with asyncio.TaskGroup() as group:
            group.create_task(self._object.run())
            group.create_task(follow_node())
            while True:
                await self._disturbed.wait()
                await self._repairs.wait()
                self._disturbed.clear()
                if self._object.outdated(periodic=False) or self._node.outdated(periodic=False):
                    wake()

    async def publish(self, found: Findings, core: Core, periodic: bool) -> None:
        owners = () if core.no_owner_refs else core.owner_refs
        wanted = found.features, found.labels, owners
        changed = wanted != self._published
        outdated = changed or self._object.outdated(periodic)
        if not (outdated or ("node" in owners and self._node.outdated(periodic))):
            return
        self._published = None  # until we know that it is so
        await self._owners.look_up(owners)
        if self._owners.node_readable:
            self._node_readable.set()
        if outdated or self._node.known != self._owners.node_uid:
            self._node.known = self._owners.node_uid
            try:
                written = await self._reconcile(found, owners)
            except Conflict:
                written = await self._reconcile(found, owners)
            if written and not changed:
                self._repairs.reacted()
        self._published = wanted

    async def _get(self) -> Object | None:
        return await self._client.get(NODE_FEATURE, self._name, self._client.namespace)

    async def _reconcile(self, found: Findings, owners: tuple[str, ...]) -> bool:
        """True if it had to write."""
        stored, written = await self._get(), False
        if stored is None:
            if self._owners.node_departed:  # the master would only delete it again
                self._object.known = None
                raise SetupError(
                    f"node {self._name} was deleted", fix="its kubelet registers it at a restart"
                )
            stored, written = await self._client.create(self._manifest(found, owners, {})), True
        if not self._is_current(stored, found, owners):  # a new one has managedFields, whatever we send
            manifest = self._manifest(found, owners, stored["metadata"])
            manifest["metadata"]["managedFields"] = _NO_MANAGED_FIELDS
            stored, written = await self._client.replace(manifest), True
        self._object.known = stored["metadata"]["resourceVersion"]
        if written:
            PUBLICATIONS.inc()
            log.info("published the NodeFeature %s/%s", self._client.namespace, self._name)
        return written

    def _is_current(self, stored: Object, found: Findings, owners: tuple[str, ...]) -> bool:
        """The pod's UID is not compared, so that a new pod on an unchanged machine writes nothing."""
        metadata, published = stored["metadata"], _findings_in(stored)
        references = metadata.get("ownerReferences", [])
        return (
            (published.features, published.labels) == (found.features, found.labels)
            and metadata.get("labels", {}).get(NODE_NAME_LABEL) == self._name
            and metadata.get("annotations", {}).get(WORKER_VERSION_ANNOTATION) == __version__
            and _uids(references) == _uids(self._owners.references(owners, references))
            and len(msgspec.json.encode(metadata.get("managedFields"))) <= _TOLERABLE_MANAGED_BYTES
        )

    def _manifest(self, found: Findings, owners: tuple[str, ...], metadata: Object) -> Object:
        annotations = {WORKER_VERSION_ANNOTATION: __version__}
        if pod_uid := os.environ.get("POD_UID"):
            annotations[POD_UID_ANNOTATION] = pod_uid
        return {
            "apiVersion": NODE_FEATURE.api_version,
            "kind": NODE_FEATURE.name,
            "metadata": {
                **metadata,
                "name": self._name,
                "namespace": self._client.namespace,
                "labels": metadata.get("labels", {}) | {NODE_NAME_LABEL: self._name},
                "annotations": metadata.get("annotations", {}) | annotations,
                "ownerReferences": self._owners.references(owners, metadata.get("ownerReferences", [])),
            },
            "spec": {"features": found.features.to_json(), "labels": found.labels},
        }


def _findings_in(stored: Object) -> Findings:
    spec = stored.get("spec") or {}
    return Findings(Features.from_json(spec.get("features") or {}), spec.get("labels") or {})


def _uids(references: list[Object]) -> set[str]:
    return {reference["uid"] for reference in references}


@contextlib.asynccontextmanager
async def open_publisher(settings: WorkerSettings, node: str) -> AsyncIterator[NodeFeaturePublisher]:
    async with connect(settings.kubeconfig, settings.namespace) as client:
        yield NodeFeaturePublisher(client, node)
