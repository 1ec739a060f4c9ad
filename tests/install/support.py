"""Looking at what an install has left in a cluster."""

from intel_k8s.cluster.inventory import KINDS
from intel_k8s.kube.kinds import (
    CONFIG_MAP,
    CRD,
    LEASE,
    NAMESPACE,
    NODE,
    POD,
    RESOURCE_CLAIM,
    SECRET,
    Kind,
    manifest,
)
from intel_k8s.manifests.rbac.accounts import CLUSTER_ROLE, CONTROLLER_ACCOUNT
from intel_k8s.manifests.verify import PRIORITY_CLASS
from intel_k8s.manifests.workloads.pods import OURS
from intel_k8s.nfd.api import NODE_FEATURE
from tests.cluster.apiserver import WRITES
from tests.cluster.client import ApiError

IMAGE = "registry.example.com/intel-k8s:1"
TRACKED = "nfd.node.kubernetes.io/feature-labels"
_BUILT_IN = ("default", "kube-system", "kube-public", "kube-node-lease")
_VALIDATING = Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", namespaced=False)
CLEARED = (_VALIDATING, *KINDS, POD, SECRET, LEASE, NODE_FEATURE, NODE, RESOURCE_CLAIM)


def add_node(api, name, tracked=None, **labels):
    """`tracked` are labels that a master has set."""
    records = (
        {TRACKED: ",".join(key.removeprefix("feature.node.kubernetes.io/") for key in tracked)}
        if tracked
        else {}
    )
    metadata = {"name": name, "labels": (tracked or {}) | labels, "annotations": records}
    return api.client.create({"apiVersion": "v1", "kind": "Node", "metadata": metadata})


def add_claim(api, namespace, family, node):
    """A claim to which the scheduler has given a device of this node."""
    driver = f"{family}.intel.com"
    request = {"name": "device", "exactly": {"deviceClassName": driver}}
    claim = manifest(RESOURCE_CLAIM, f"{family}-{node}", namespace, spec={"devices": {"requests": [request]}})
    result = {"request": "device", "driver": driver, "pool": node, "device": "card"}
    allocated = {"status": {"allocation": {"devices": {"results": [result]}}}}
    return api.client.patch(api.client.create(claim), allocated, subresource="status")


def is_guarded(client, found):
    """Whether the guard of held claims would refuse to delete this object, or the one at this path."""
    try:
        client.request("DELETE", client.path(found), dryRun="All")
    except ApiError as error:
        if "pods still hold devices" not in error.message:
            raise
        return True
    return False


def names(api, kind):
    return {each["metadata"]["name"] for each in (api.client.get(kind.path()) or {}).get("items", ())}


def controllers_resources(api):
    """What the controller may touch in the whole cluster."""
    role = api.client.get(CLUSTER_ROLE.path(name=CONTROLLER_ACCOUNT))
    return {resource for rule in role["rules"] for resource in rule["resources"]}


def deletions(api, since):
    """The resources that we deleted, in order, but for the Lease that each command holds."""
    events = api.requests(user_agent="intel-k8s", verbs=["delete"], since=since)
    return [event["objectRef"]["resource"] for event in events if "kube-system" not in event["requestURI"]]


def writes(api, since):
    events = api.requests(user_agent="intel-k8s", verbs=WRITES, since=since)
    return [event["requestURI"] for event in events if "dryRun=All" not in event["requestURI"]]


def everything_of_ours(api):
    return [
        each | {"apiVersion": kind.api_version, "kind": kind.name}
        for kind in (*KINDS, NODE_FEATURE, CRD, NAMESPACE)
        for each in (api.client.get(kind.path(), labelSelector=OURS) or {}).get("items", ())
    ]


def versions(api):
    """Changes with every write to one of our objects, but for a write to its status."""
    return {
        api.client.path(each): (
            each["metadata"]["uid"],
            each["metadata"].get("generation") or each["metadata"]["resourceVersion"],
        )
        for each in everything_of_ours(api)
    }


def empty(api):
    """Remove all but the CRDs. No controller runs, so namespaces are finalized by hand."""
    client = api.client
    for kind in CLEARED:
        for found in (client.get(kind.path()) or {}).get("items", ()):
            name, namespace = found["metadata"]["name"], found["metadata"].get("namespace", "")
            built_in = "kubernetes.io/bootstrapping" in found["metadata"].get("labels", {})
            built_in |= kind == PRIORITY_CLASS and name.startswith("system-")
            if namespace not in _BUILT_IN and not built_in:
                client.delete(kind.path(namespace, name), gracePeriodSeconds=0)
    for namespace in client.list("/api/v1/namespaces"):
        if (name := namespace["metadata"]["name"]) not in _BUILT_IN:
            client.delete(path := f"/api/v1/namespaces/{name}")
            client.request("PUT", f"{path}/finalize", client.get(path) | {"spec": {}})


def data(server, name):
    return server.client.get(CONFIG_MAP.path("intel-k8s", name))["data"]
