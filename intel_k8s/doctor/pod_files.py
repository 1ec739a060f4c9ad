"""The pods that a file of manifests would make."""

from typing import Any, NamedTuple

from intel_k8s.base.documents import read_documents
from intel_k8s.base.errors import SetupError
from intel_k8s.kube.objects import Metadata, Pod

_TEMPLATE = ("spec", "template")
_PATHS = {
    "Pod": (),
    "CronJob": ("spec", "jobTemplate", *_TEMPLATE),
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"), _TEMPLATE),
}


class Candidate(NamedTuple):
    subject: str  # such as deployment/web
    pod: Pod
    namespace: str  # empty if the manifest states none
    stored: bool = False  # it is in the cluster already
    daemon: bool = False


def read_candidates(path: str) -> list[Candidate]:
    """Read the pods that a file would make, passing over other objects. Raises SetupError."""
    found = []
    for document in read_documents(path):
        kind = str(_dig(document, "kind"))
        if kind not in _PATHS:
            continue
        name = _dig(document, "metadata", "name") or _dig(document, "metadata", "generateName") or "unnamed"
        template = _dig(document, *_PATHS[kind])
        if not _dig(template, "spec", "containers"):
            place = ".".join((*_PATHS[kind], "spec", "containers"))
            raise SetupError(f"{path}: {kind} {name} has no {place}", fix="check its indentation")
        pod = Pod(
            apiVersion="v1",
            kind="Pod",
            metadata=template.get("metadata") or Metadata(),
            spec=template["spec"],
        )
        namespace = str(_dig(document, "metadata", "namespace") or "")
        found.append(Candidate(f"{kind.lower()}/{name}", pod, namespace, daemon=kind == "DaemonSet"))
    if not found:
        raise SetupError(f"{path} holds nothing that makes a pod", fix=f"give -f a {', '.join(_PATHS)}")
    return found


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
