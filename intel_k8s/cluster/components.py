"""Finding our workloads, and saying what holds one back. Nothing here writes."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from intel_k8s.cluster.inventory import is_ours, without_look_alikes
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Forbidden, NotFound
from intel_k8s.kube.kinds import DAEMON_SET, DEPLOYMENT, EVENT, MUTATING_WEBHOOK, POD
from intel_k8s.kube.nodes import get_node
from intel_k8s.kube.objects import Manifest, Pod, Resource, WebhookConfiguration, Workload, condition
from intel_k8s.manifests import webhook
from intel_k8s.manifests.workloads.pods import COMPONENT, OURS

ARCHITECTURE = "kubernetes.io/arch"
MAX_LOG_BYTES = 1 << 20
_PODS_EXPLAINED = 3  # a bad image holds up every pod in the same way
# What the kernel says when it starts such an image, and containerd, Docker and CRI-O when they pull one.
_WRONG_ARCHITECTURE = re.compile(
    "exec format error|no match for platform|no matching manifest|no image found in [a-z ]{,20} architecture",
    re.IGNORECASE,
)
_SELECTOR_SETTINGS = {
    **dict.fromkeys(("controller", "nfd-master"), "the value controller.nodeSelector"),
    **dict.fromkeys(("agent", "worker", "nfd-worker", "sgx"), "the value node.nodeSelector"),
}


@dataclass
class Component:
    """A workload, or something else that an install waits for."""

    name: str
    kind: str
    namespace: str = ""
    desired: int = 1
    ready: int = 0
    healthy: bool = False
    problems: list[str] = field(default_factory=list)
    workload: Workload | None = None

    def __str__(self) -> str:
        return f"{self.kind} {self.name}" + (f" ({self.ready}/{self.desired})" if self.workload else "")


async def our_workloads(client: Client, namespace: str = "") -> list[Workload]:
    """List our Deployments and DaemonSets, the operator's included, in one namespace or in all."""
    kinds = DEPLOYMENT, DAEMON_SET
    found = [each for kind in kinds for each in await client.list(kind, namespace, labels=OURS)]
    return await without_look_alikes(client, found)


def component_of(found: Manifest) -> str:
    """Name the component that an object belongs to, such as `agent`; empty if it is not ours."""
    return str((found["metadata"].get("labels") or {}).get(COMPONENT, ""))


def offers_devices(pod: Manifest) -> bool:
    """Whether one of our pods is of a kind that offers devices, or sees the last claims to their end."""
    return component_of(pod) in ("agent", "sgx") or component_of(pod).endswith(("-plugin", "-claims"))


def installed_namespace(workloads: Sequence[Resource]) -> str:
    """Say where we are installed, if anywhere. A DaemonSet that the operator adopted may be anywhere."""
    own = [each["metadata"] for each in workloads if not each["metadata"].get("ownerReferences")]
    return own[0]["namespace"] if own else ""


def rollout(workload: Workload) -> Component:
    """Say how far a rollout has come. It is healthy when every pod is current and available."""
    metadata, status = workload["metadata"], workload.get("status") or {}
    if workload["kind"] == DEPLOYMENT.name:
        desired = workload["spec"].get("replicas", 1)
        counts = [
            status.get("availableReplicas", 0),
            status.get("updatedReplicas", 0),
            status.get("replicas", 0),
        ]
    else:
        desired = status.get("desiredNumberScheduled", 0)
        counts = [status.get("numberAvailable", 0), status.get("updatedNumberScheduled", 0)]
    seen = status.get("observedGeneration", 0) >= metadata.get("generation", 0)
    needed = desired > 0 or workload["kind"] == DAEMON_SET.name  # which may have no node to run on
    healthy = seen and needed and all(count == desired for count in counts)
    ready = min(counts[:2]) if seen else 0
    return Component(
        metadata["name"], workload["kind"], metadata["namespace"], desired, ready, healthy, workload=workload
    )


async def registration(client: Client) -> Component | None:
    """Report the webhook's registration as a component; None if there is none."""
    found: WebhookConfiguration | None = await client.get(MUTATING_WEBHOOK, webhook.REGISTRATION)
    if found is None:
        return None
    trusted = all(hook["clientConfig"].get("caBundle") for hook in found.get("webhooks") or ())
    problems = [] if trusted else ["it has no caBundle yet; the controller fills that in when it starts"]
    return Component(
        webhook.REGISTRATION, MUTATING_WEBHOOK.name, ready=int(trusted), healthy=trusted, problems=problems
    )


async def pods_of(client: Client, workload: Workload, fields: str = "") -> list[Pod]:
    """List the pods that a workload owns."""
    selector = workload["spec"]["selector"]
    terms = [f"{key}={value}" for key, value in (selector.get("matchLabels") or {}).items()]
    for term in selector.get("matchExpressions") or ():
        key, values = term["key"], ",".join(term.get("values") or ())
        forms = {"In": f"{key} in ({values})", "NotIn": f"{key} notin ({values})", "Exists": key}
        terms.append(forms.get(term["operator"], f"!{key}"))
    pods = await client.list(POD, workload["metadata"]["namespace"], labels=",".join(terms), fields=fields)
    return [pod for pod in pods if is_owned(pod, workload)]


def is_owned(pod: Pod, workload: Workload) -> bool:
    """Whether the workload owns the pod. Intel's operator shares its selector with many others."""
    for owner in pod["metadata"].get("ownerReferences") or ():
        kind, name = owner["kind"], owner["name"]
        if kind == "ReplicaSet" and workload["kind"] == DEPLOYMENT.name:
            kind, name = DEPLOYMENT.name, name.rpartition("-")[0]
        if (kind, name) == (workload["kind"], workload["metadata"]["name"]):
            return True
    return False


def is_ready(pod: Pod) -> bool:
    return condition(pod, "Ready").get("status") == "True"


async def why_stuck(client: Client, workload: Workload) -> list[str]:
    """Why a Deployment or DaemonSet is not healthy, in a line for each of the first few pods."""
    if workload["spec"].get("replicas") == 0:
        return ["it is scaled to zero"]
    stuck = [
        pod
        for pod in await pods_of(client, workload)
        if not is_ready(pod) or "deletionTimestamp" in pod["metadata"]
    ]
    lines = []
    for pod in stuck[:_PODS_EXPLAINED]:
        place = f" on node {node}" if (node := pod["spec"].get("nodeName")) else ""
        lines.append(f"pod {pod['metadata']['name']}{place}: {await why_pod_is_stuck(client, pod)}")
    if len(stuck) > _PODS_EXPLAINED:
        lines.append(f"and {len(stuck) - _PODS_EXPLAINED} more pods")
    if lines:
        return lines
    if refusal := condition(workload, "ReplicaFailure").get("message") or await _latest_warning(
        client, workload
    ):
        return [f"its pods cannot be created: {refusal}"]
    if (workload.get("status") or {}).get("observedGeneration", 0) < workload["metadata"]["generation"]:
        return ["the cluster has not acted on it; check that kube-controller-manager is running"]
    return ["its pods are still being replaced"]


async def why_pod_is_stuck(client: Client, pod: Pod) -> str:
    """Say why a pod is not ready: from its status, else from its latest warning and the end of its log."""
    architecture = await _architecture(client, pod) if _WRONG_ARCHITECTURE.search(stated_reason(pod)) else ""
    if reason := stated_reason(pod, architecture):
        return reason
    running = pod.get("status", {}).get("phase") == "Running"
    evidence = [await _latest_warning(client, pod), await last_complaint(client, pod) if running else ""]
    return "; ".join(filter(None, ["it runs but is not ready" if running else "it is starting", *evidence]))


async def _architecture(client: Client, pod: Pod) -> str:
    with contextlib.suppress(Forbidden, NotFound):
        return (await get_node(client, pod["spec"]["nodeName"])).metadata.labels.get(ARCHITECTURE, "")
    return ""


def stated_reason(pod: Pod, architecture: str = "") -> str:
    """Say why a pod does not run, if its status tells. `architecture` is its node's, where known."""
    reason = _reason_in_status(pod)
    if not _WRONG_ARCHITECTURE.search(reason):
        return reason
    component = component_of(pod) if is_ours(pod) else ""
    setting = _SELECTOR_SETTINGS.get(component, "its pool's nodeSelector" if component else "")
    selector = f"{ARCHITECTURE}: {'arm64' if architecture == 'amd64' else 'amd64'}"
    return (
        f"its image is not built for the node's architecture{f', {architecture}' if architecture else ''} "
        f"({reason}); use an image that is, or add `{selector}` to {setting or 'its nodeSelector'}"
    )


def _reason_in_status(pod: Pod) -> str:
    status = pod.get("status") or {}
    if "deletionTimestamp" in pod["metadata"]:
        return "it is being stopped"
    if status.get("phase") == "Failed":
        return _with_colons("it failed", status.get("reason"), status.get("message"))
    if not pod["spec"].get("nodeName"):
        return _with_colons("it is not scheduled", condition(pod, "PodScheduled").get("message"))
    for container in (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())):
        state = container.get("state") or {}
        waiting = state.get("waiting") or {}
        ended = state.get("terminated") or (container.get("lastState") or {}).get("terminated") or {}
        if container.get("ready"):
            continue
        if waiting.get("reason") not in (None, "ContainerCreating", "PodInitializing", "CrashLoopBackOff"):
            return _with_colons(waiting["reason"], waiting.get("message"))
        if ended.get("reason") == "OOMKilled":
            return f"container {container['name']} was killed at its memory limit (OOMKilled)"
        if ended.get("exitCode"):
            lines = (line.strip("|+- ") for line in ended.get("message", "").splitlines())  # less a frame
            last_lines = " ".join(list(filter(None, lines))[-2:])
            return _with_colons(f"container {container['name']} exited with {ended['exitCode']}", last_lines)
    return ""


def _with_colons(*parts: str | None) -> str:
    return ": ".join(filter(None, parts))


async def _latest_warning(client: Client, subject: Resource) -> str:
    metadata = subject["metadata"]
    fields = f"involvedObject.uid={metadata['uid']},type=Warning"
    try:
        events = await client.list(EVENT, metadata["namespace"], fields=fields)
    except Forbidden:
        return ""
    events.sort(key=lambda event: event.get("lastTimestamp") or event.get("eventTime") or "")
    return events[-1].get("message", "").strip() if events else ""


async def read_log(client: Client, pod: Pod, container: str, lines: int, *, previous: bool = False) -> bytes:
    """Read the end of a log. Raises ApiError, also for a container that has not started."""
    path = POD.path(pod["metadata"]["namespace"], pod["metadata"]["name"], "log")
    params = {"container": container, "tailLines": str(lines), "limitBytes": str(MAX_LOG_BYTES)}
    params |= {"previous": "true"} if previous else {}
    return await client.request("GET", path, params=params, accept="*/*", silence=5)


async def last_complaint(client: Client, pod: Pod) -> str:
    """Quote the last warning or error in the log of one of our pods; empty if there is none."""
    with contextlib.suppress(ApiError):
        log = await read_log(client, pod, pod["spec"]["containers"][0]["name"], 50)
        for line in reversed(log.decode(errors="replace").splitlines()):
            words = line.split(maxsplit=2)
            if len(words) == 3 and words[1] in ("warning", "error"):
                return f"its log says: {words[2]}"
    return ""
