"""Kubernetes Events. They are a courtesy, so failing to write one never fails the work."""

import hashlib
import logging
import time

from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Conflict, Forbidden
from intel_k8s.kube.objects import Manifest

log = logging.getLogger(__name__)

_refusals = ProblemLog(log)


async def record_event(
    client: Client, subject: Manifest, reason: str, message: str, *, component: str, warning: bool = True
) -> None:
    """The name follows from the content, so a restart or another replica does not say it a second time."""
    metadata = subject["metadata"]
    identity = f"{metadata.get('uid')} {metadata.get('generation')} {reason} {message}"
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {
            "name": f"{metadata['name'][:200].rstrip('.-')}.{digest}",
            "namespace": metadata.get("namespace", "default"),  # where kubectl looks for a cluster object's
        },
        "involvedObject": {"apiVersion": subject["apiVersion"], "kind": subject["kind"]}
        | {key: metadata[key] for key in ("name", "namespace", "uid") if key in metadata},
        "type": "Warning" if warning else "Normal",
        "reason": reason,
        "message": message[:1024],
        "source": {"component": component},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    try:
        await client.create(event)
    except Conflict:
        pass
    except Forbidden:
        _refusals.report(["may not create Events, so problems appear only in this log"])
    except ApiError as error:
        log.debug("an Event was lost: %s", error.cause)
