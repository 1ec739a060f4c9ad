"""Nodes, features and rules on a real API server, and masters that run in the test's own event loop."""

import asyncio
import contextlib
import http.client
import threading
import uuid
from pathlib import Path

from prometheus_client import REGISTRY

from intel_k8s.base.readiness import Readiness
from intel_k8s.cli.parser import flags
from intel_k8s.kube.client import ApiTiming
from intel_k8s.kube.kinds import NODE
from intel_k8s.manifests.crds import nfd_crds
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_GROUP, NODE_FEATURE_RULE, NODE_NAME_LABEL
from intel_k8s.nfd.master.timing import Timing
from intel_k8s.roles.nfd_master import role
from tests.cluster.apiserver import WRITES
from tests.cluster.client import ApiError
from tests.support import eventually, soon

F = "feature.node.kubernetes.io/"
RECORD = "nfd.node.kubernetes.io/"
HISTORY = "intel-k8s/rule-outputs"
CASES = Path(__file__).with_name("cases")
NFD = NODE_FEATURE.group


def right(group, resources, verbs):
    return {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split()}


NFD_RIGHTS = [
    right("", "nodes nodes/status", "get list patch update"),
    right("", "namespaces", "list watch"),
    right(NFD, "nodefeatures nodefeaturerules nodefeaturegroups", "get list watch"),
    right(NFD, "nodefeaturegroups/status", "patch update"),
    right("coordination.k8s.io", "leases", "create get update"),
]
KUBEKEY_RIGHTS = [
    right("", "nodes", "get list patch update"),
    right(NFD, "nodefeaturerules", "get list watch"),
]


def manifest(kind, name, metadata=None, **fields):
    return {
        "apiVersion": kind.api_version,
        "kind": kind.name,
        "metadata": {"name": name, **(metadata or {})},
        **fields,
    }


def term(feature, **expressions):
    """`term("cpu.model", family=("Gt", "5"))`; a plain value means `In`."""
    written = {
        name: ("In", value) if isinstance(value, str) else value for name, value in expressions.items()
    }
    matchers = {name: {"op": op, "value": list(values)} for name, (op, *values) in written.items()}
    return {"feature": feature, "matchExpressions": matchers}


def rule(name, *terms, **outputs):
    return {"name": name, "matchFeatures": list(terms), **outputs}


def sample(name, **labels):
    return REGISTRY.get_sample_value(name, labels) or 0


def settings_of(*words):
    return flags.parse({"nfd-master": role.Settings}, [str(word) for word in words], {})["nfd-master"]


class Environment:
    def __init__(self, api, crds=True):
        self.api = api
        self.client = api.client
        self.namespace = api.namespace("nfd")
        self.kubeconfig = api.kubeconfig
        self.timing = Timing(
            ApiTiming(refusal=0.4),
            rule_grace=0.2,
            node_grace=0.2,
            report_grace=0.2,
            rule_burst=0.05,
            status_batch=0.05,
            group_batch=0.05,
            repair=0.05,
            poll=0.3,
            first_retry=0.2,
            longest_retry=0.5,
        )
        self._masters = []
        if crds:
            self.client.apply(nfd_crds())

    def words(self, *words):
        """A master's flags."""
        own = "--kubeconfig", self.kubeconfig, "--namespace", self.namespace
        return [*own, "--metrics-bind-address=0", "--config=", *words]

    async def master(self, *words, wait=True):
        readiness = Readiness()
        task = asyncio.create_task(role.run(settings_of(*self.words(*words)), readiness, self.timing))
        task.readiness = readiness
        self._masters.append(task)
        if wait:
            await soon(lambda: task.done() or not readiness.waiting_for)
            if task.done():
                self._masters.remove(task)
                task.result()
        return task

    async def stop_masters(self):
        while self._masters:
            (task := self._masters.pop()).cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task

    def limit_to(self, rights):
        """Later masters run with only these rights; a second call changes them."""
        name, rbac = self.namespace, "rbac.authorization.k8s.io"
        head = {"apiVersion": f"{rbac}/v1", "metadata": {"name": name}}
        subjects = [{"kind": "ServiceAccount", "name": "master", "namespace": name}]
        reference = {"apiGroup": rbac, "kind": "ClusterRole", "name": name}
        self.client.apply(
            head | {"kind": "ClusterRole", "rules": rights},
            head | {"kind": "ClusterRoleBinding", "subjects": subjects, "roleRef": reference},
        )
        group, resource, verb = (rights[0][key][0] for key in ("apiGroups", "resources", "verbs"))
        question = {
            "user": f"system:serviceaccount:{name}:master",
            "resourceAttributes": {"group": group, "resource": resource, "verb": verb},
        }
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        eventually(lambda: self.client.create({"spec": question}, reviews)["status"]["allowed"])
        self.kubeconfig = self.api.kubeconfig_for(name, "master")

    def clear(self):
        for kind in (NODE_FEATURE, NODE_FEATURE_RULE, NODE_FEATURE_GROUP, NODE):
            for found in self.client.list(kind.path()):
                self.client.delete(
                    kind.path(found["metadata"].get("namespace", ""), found["metadata"]["name"])
                )

    def add_node(self, name, taints=(), capacity=None, manager="kubelet", **metadata):
        status = {"capacity": {"cpu": "4", **(capacity or {})}}
        node = manifest(NODE, name, metadata, spec={"taints": list(taints)}, status=status)
        return self.client.create(node, fieldManager=manager)

    def report(self, node, labels=None, attributes=None, *, name=None, features=None, **metadata):
        """Store a NodeFeature."""
        features = dict(features or {})
        if attributes:
            features["attributes"] = {feature: {"elements": values} for feature, values in attributes.items()}
        metadata = {"namespace": self.namespace, "labels": {NODE_NAME_LABEL: node}} | metadata
        spec = {"labels": labels or {}, "features": features}
        return self.client.apply(manifest(NODE_FEATURE, name or node, metadata, spec=spec))

    def rules(self, name, *rules):
        return self.client.apply(manifest(NODE_FEATURE_RULE, name, spec={"rules": list(rules)}))

    def node(self, name):
        return self.client.get(NODE.path(name=name))

    def labels(self, name):
        return self.node(name)["metadata"].get("labels", {})

    def annotations(self, name):
        return self.node(name)["metadata"].get("annotations", {})

    def capacity(self, name):
        return self.node(name)["status"]["capacity"]

    def taints(self, name):
        """Without the one that the API server gives a new node."""
        taints = self.node(name)["spec"].get("taints", [])
        return [taint for taint in taints if taint["key"] != "node.kubernetes.io/not-ready"]

    def status(self, subject):
        return self.client.get(subject).get("status", {})

    def outputs(self, name):
        """Labels, taints and resources, as one set."""
        taints = {(each["key"], each["effect"]) for each in self.taints(name)}
        return {*self.labels(name).items(), *taints, *self.capacity(name).items()} - {("cpu", "4")}

    def events(self, subject):
        selector = f"involvedObject.uid={subject['metadata']['uid']}"
        return self.client.list("/api/v1/events", fieldSelector=selector)

    def requests(self, since, **filters):
        return self.api.requests(user_agent="intel-k8s", since=since, **filters)

    def nodes_asked_for(self, since):
        return {each["objectRef"]["name"] for each in self.requests(since, verbs=["get"], resource="nodes")}

    def written_nodes(self, since):
        writes = self.requests(since, verbs=WRITES, resource="nodes")
        names = [event["objectRef"]["name"] for event in writes]
        return sorted(name for name in names if not name.startswith("marker-"))

    async def settle(self):
        """Wait until the master has dealt with the nodes and features so far, by passing it one more."""
        name = f"marker-{uuid.uuid4().hex[:8]}"
        self.add_node(name)
        self.report(name, {"marker": "true"})
        await soon(lambda: self.labels(name) and not sample("intel_k8s_master_pending_nodes"))


class Losses:
    """Watches the nodes, through restarts of the API server, for a label or a resource that goes."""

    def __init__(self, api):
        self.seen = []
        self._client = api.client
        self._had = {}
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._follow)

    def __enter__(self):
        self._thread.start()
        eventually(lambda: self._had)
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()

    def _follow(self):
        version = None
        while not self._done.wait(0.05):
            with contextlib.suppress(OSError, ValueError, ApiError, http.client.HTTPException):
                if not version:
                    listed = self._client.request("GET", NODE.path())
                    version = listed["metadata"]["resourceVersion"]
                    for node in listed["items"]:
                        self._note(node)
                for event in self._client.watch(NODE.path(), timeout=1, resourceVersion=version):
                    version = event["object"]["metadata"].get("resourceVersion")
                    if event["type"] == "MODIFIED":
                        self._note(event["object"])

    def _note(self, node):
        name = node["metadata"]["name"]
        has = {*node["metadata"].get("labels", {}).items(), *node["status"].get("capacity", {}).items()}
        self.seen += [(name, *lost) for lost in self._had.get(name, set()) - has]
        self._had[name] = has
