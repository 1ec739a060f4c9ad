"""An archive for a bug report. Secrets are never read for it, and variables lose their values."""

import io
import tarfile
import time
from typing import Any

import msgspec

from intel_k8s import __version__
from intel_k8s.base.atomic import save
from intel_k8s.cluster.components import is_ready, read_log
from intel_k8s.cluster.installation import read_installation
from intel_k8s.cluster.inventory import is_ours
from intel_k8s.cluster.naming import full_name
from intel_k8s.cluster.reader import Reader
from intel_k8s.devices.families.table import mapping_kinds
from intel_k8s.kube import kinds
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.kinds import Kind, Object
from intel_k8s.kube.objects import Pod
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.workloads.pods import OURS
from intel_k8s.nfd import api as nfd
from intel_k8s.nfd.rules.outputs import FEATURE_NAMESPACE

MOST_LOGS = 50  # pods; those that are not ready come first, then the cluster's own before the nodes'

_ALL = (
    kinds.NODE,
    nfd.NODE_FEATURE,
    nfd.NODE_FEATURE_RULE,
    nfd.NODE_FEATURE_GROUP,
    *mapping_kinds(),
    *(plugin.kind for plugin in PLUGINS.values()),
)
# Tools keep whole copies of a manifest in annotations, so only these stay.
_ANNOTATIONS = (nfd.DOMAIN, FEATURE_NAMESPACE, "intel.com", "intel-k8s")
# Of a user's pod, only what bears on devices and scheduling. A command line or a probe may hold a password.
_POD_FIELDS = ("nodeName", "nodeSelector", "affinity", "tolerations", "securityContext", "runtimeClassName")
_CONTAINER_FIELDS = ("name", "resources", "securityContext", "restartPolicy")
_STATUS_FIELDS = ("phase", "reason", "message", "conditions")


async def gather(reader: Reader, namespace: str = "") -> dict[str, bytes]:
    """Collect the archive's files, by name."""
    installation = await read_installation(reader, namespace)
    files = {"version.txt": f"intel-k8s {__version__}\n".encode()}
    if version := await reader.attempt("the cluster's version", reader.client.request("GET", "/version")):
        files["kubernetes-version.json"] = version

    async def encoded(kind: Kind, labels: str = "", fields: str = "") -> list[bytes]:
        return await reader.read_all(kind.plural, kind, lambda raw: _encoded(kind, raw), labels, fields) or []

    objects = {kind.plural: await encoded(kind) for kind in _ALL}
    objects[kinds.MUTATING_WEBHOOK.plural] = await encoded(kinds.MUTATING_WEBHOOK, OURS)
    workloads = {
        full_name(each.workload): each.workload for each in (*installation.ours, *installation.foreign)
    }
    objects["workloads"] = [msgspec.json.encode(_scrubbed(each)) for each in workloads.values()]
    # The namespace may be shared with others. A workload's ReplicaSets and pods are named after it.
    stems = tuple(each.workload["metadata"]["name"] for each in installation.ours)
    warnings = await encoded(kinds.EVENT, fields=f"metadata.namespace={installation.namespace},type=Warning")
    objects["events"] = [
        each
        for each in warnings
        if msgspec.json.decode(each)["involvedObject"].get("name", "").startswith(stems)
    ]
    pods = list(filter(None, await reader.read_all("pods", kinds.POD, _pod_to_keep) or ()))
    objects["pods"] = list(map(msgspec.json.encode, pods))
    for name, items in objects.items():
        if items:
            whole = b'{"apiVersion":"v1","kind":"List","items":[%s]}' % b",".join(items)
            files[f"objects/{name}.json"] = msgspec.json.format(whole) + b"\n"

    def urgency(pod: Pod) -> tuple[bool, bool]:
        owners = pod["metadata"].get("ownerReferences") or ()
        return is_ready(pod), any(owner["kind"] == kinds.DAEMON_SET.name for owner in owners)

    for pod in sorted(filter(is_ours, pods), key=urgency)[:MOST_LOGS]:
        files |= await _logs(reader, pod)
    return files


def _encoded(kind: Kind, raw: msgspec.Raw) -> bytes:
    found = {"apiVersion": kind.api_version, "kind": kind.name} | msgspec.json.decode(raw)
    return msgspec.json.encode(_scrubbed(found))


def _scrubbed(value: Any, key: str = "") -> Any:
    """Copy an object without its variables' values, its managed fields and others' annotations."""
    if isinstance(value, list):
        if key == "env":
            return [{"name": each.get("name")} for each in value if isinstance(each, dict)]
        return [_scrubbed(each) for each in value]
    if not isinstance(value, dict):
        return value
    if key == "metadata":
        value = {name: each for name, each in value.items() if name != "managedFields"}
        if annotations := value.get("annotations"):
            value["annotations"] = {
                name: text
                for name, text in annotations.items()
                if name.partition("/")[0].endswith(_ANNOTATIONS)
            }
    return {name: _scrubbed(each, name) for name, each in value.items()}


def _pod_to_keep(raw: msgspec.Raw) -> Pod | None:
    """Keep a pod of ours whole, and a few fields of one that asks for an Intel resource. Drop the rest."""
    pod: Object = {"apiVersion": "v1", "kind": kinds.POD.name} | msgspec.json.decode(raw)
    if not is_ours(pod):
        spec = pod["spec"]
        groups = {name: spec[name] for name in ("initContainers", "containers") if name in spec}
        limits = (each.get("resources", {}).get("limits", {}) for group in groups.values() for each in group)
        if not any(".intel." in name for names in limits for name in names):
            return None
        outlines = {
            name: [_only(each, _CONTAINER_FIELDS) for each in group] for name, group in groups.items()
        }
        pod |= {"spec": _only(spec, _POD_FIELDS) | outlines, "status": _only(pod["status"], _STATUS_FIELDS)}
    scrubbed: Pod = _scrubbed(pod)
    return scrubbed


def _only(found: Object, names: tuple[str, ...]) -> Object:
    return {name: found[name] for name in names if name in found}


async def _logs(reader: Reader, pod: Pod) -> dict[str, bytes]:
    files, status = {}, pod.get("status", {})
    for container in (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())):
        for previous in (False, True) if container.get("restartCount") else (False,):
            read = read_log(reader.client, pod, container["name"], 5000, previous=previous)
            name = f"logs/{full_name(pod)}/{container['name']}{'.previous' if previous else ''}.log"
            try:
                files[name] = await reader.attempt("our pods' logs", read) or b""
            except ApiError as error:
                files[name] = f"(no log: {error.cause})\n".encode()
    return files


def write_bundle(files: dict[str, bytes], path: str) -> None:
    """Write the archive. Only its owner may read it, since they should look it over before sharing it."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=6) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"intel-k8s-bundle/{name}")
            member.size, member.mtime = len(data), int(time.time())
            archive.addfile(member, io.BytesIO(data))
    save(path, packed.getvalue(), 0o600)
