"""Objects on a real API server that has no kubelets, so tests write the statuses that those would."""

from intel_k8s.devices.families.table import DeviceSettings
from intel_k8s.doctor.machine.scan import survey
from intel_k8s.host.machine import MemoryHost
from intel_k8s.host.samples import load_sample
from intel_k8s.kube import kinds
from intel_k8s.kube.kinds import NODE, manifest
from intel_k8s.manifests import parts
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values.flags import Choices
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE, NODE_NAME_LABEL
from tests.doctor.support import ask, printed
from tests.support import eventually

HOME = "intel-k8s"
READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
_CLEARED = (
    *(
        kinds.MUTATING_WEBHOOK,
        *(plugin.kind for plugin in PLUGINS.values()),
        kinds.DEPLOYMENT,
        kinds.DAEMON_SET,
    ),
    *(kinds.POD, NODE, NODE_FEATURE, NODE_FEATURE_RULE, kinds.SECRET, kinds.CONFIG_MAP),
)


class ClusterState:
    def __init__(self, api):
        self.api = api
        self.client = api.client
        self.kubeconfig = api.kubeconfig

    def ask(self, subcommand, *words):
        return ask(f"doctor {subcommand}", *words, "--kubeconfig", self.kubeconfig)

    def text(self, subcommand, *words):
        return printed(f"doctor {subcommand}", *words, "--kubeconfig", self.kubeconfig)[1]

    def clear(self):
        for kind in _CLEARED:
            for namespace in (HOME, "default") if kind.namespaced else ("",):
                self.client.delete(kind.path(namespace), gracePeriodSeconds=0)

    def install(self, part="", *, only=(), **choices):
        """A part's workloads, which say that they are ready, its rules and its registration.

        With no part, the agent is only the worker, so that every pool gets a DaemonSet.
        """
        if not part:
            part, choices = "agent", {"devices": ("fpga",)} | choices
        wanted = only or ("Deployment", "DaemonSet", "NodeFeatureRule", "MutatingWebhookConfiguration")
        for each in parts.build(Choices(parts=(part,), **choices).to_values()):
            if each["kind"] in wanted:
                self.client.apply(each)
                if each["kind"] in ("Deployment", "DaemonSet"):
                    self.set_ready(each, each["spec"].get("replicas", 1))

    def set_ready(self, workload, count):
        counts = "replicas updatedReplicas readyReplicas availableReplicas"
        if workload["kind"] == "DaemonSet":
            counts = "desiredNumberScheduled updatedNumberScheduled numberReady numberAvailable"
        generation = self.client.get(workload)["metadata"]["generation"]
        self.set_status(workload, observedGeneration=generation, **dict.fromkeys(counts.split(), count))

    def set_status(self, target, **status):
        return self.client.patch(target, {"status": status}, subresource="status")

    def add_node(self, name, labels=None, offers=None, taints=(), **spec):
        labels = {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"} | (labels or {})
        resources = {"cpu": "4", "memory": "8Gi", "pods": "110"} | (offers or {})
        node = manifest(NODE, name, status={"capacity": resources, "allocatable": resources})
        node["metadata"]["labels"] = labels
        self.client.create(node)
        # This also takes off the taint that the API server gives a new node.
        return self.client.patch(node, {"spec": {"taints": list(map(_taint, taints)), **spec}})

    def node(self, name):
        return self.client.get(NODE.path(name=name))

    def offer(self, name, allocatable, capacity=None):
        self.set_status(NODE.path(name=name), capacity=capacity or allocatable, allocatable=allocatable)

    def report(self, node, machine, namespace=HOME, name=""):
        """Store the NodeFeature that the worker would, for a sample's name or a tree."""
        host = MemoryHost(load_sample(machine) if isinstance(machine, str) else machine)
        offer = survey(host, DeviceSettings())
        labels = {key: value for key, value in offer.labels.items() if key.startswith("feature.")}
        spec = {"features": offer.features.to_json(), "labels": labels}
        report = manifest(NODE_FEATURE, name or node, namespace, spec=spec)
        report["metadata"] |= {
            "labels": {NODE_NAME_LABEL: node},
            "annotations": {"nfd.node.kubernetes.io/worker.version": "1"},
        }
        return self.client.apply(report)

    def label(self, node, machine):
        """Give a node the labels and resources that the master and the plugins would, for a sample."""
        offer = survey(MemoryHost(load_sample(machine)), DeviceSettings())
        self.client.patch(NODE.path(name=node), {"metadata": {"labels": offer.labels}})
        self.offer(node, offer.resources)

    def rule(self, name, *terms, **outputs):
        rules = [{"name": name, "matchFeatures": list(terms), **outputs}]
        return self.client.apply(manifest(NODE_FEATURE_RULE, name, spec={"rules": rules}))

    def daemon_pod(self, daemon_set, node, status=READY):
        owner = self.client.get(kinds.DAEMON_SET.path(HOME, daemon_set))
        template = owner["spec"]["template"]
        pod = manifest(kinds.POD, f"{daemon_set}-{node}", HOME, spec=template["spec"] | {"nodeName": node})
        reference = {
            "apiVersion": "apps/v1",
            "kind": "DaemonSet",
            "name": daemon_set,
            "uid": owner["metadata"]["uid"],
        }
        pod["metadata"] |= {"labels": template["metadata"]["labels"], "ownerReferences": [reference]}
        return self.set_status(self.client.create(pod), **status)

    def limit_to(self, *rules):
        """From now on, the doctor has only these rights, each as (group, resources)."""
        name, rbac = self.api.namespace("limited"), "rbac.authorization.k8s.io"
        head = {"apiVersion": f"{rbac}/v1", "metadata": {"name": name}}
        rights = [
            {"apiGroups": [group], "resources": what.split(), "verbs": ["get", "list"]}
            for group, what in rules
        ]
        binding = {
            "subjects": [{"kind": "ServiceAccount", "name": "doctor", "namespace": name}],
            "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": name},
        }
        self.client.apply(
            head | {"kind": "ClusterRole", "rules": rights}, head | {"kind": "ClusterRoleBinding", **binding}
        )
        self.kubeconfig = self.api.kubeconfig_for(name, "doctor")
        asked = {"group": rules[0][0], "resource": rules[0][1].split()[0], "verb": "list"}
        review = {"spec": {"user": f"system:serviceaccount:{name}:doctor", "resourceAttributes": asked}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        eventually(lambda: self.client.create(review, reviews)["status"]["allowed"])


def _taint(text):
    key, _, effect = text.partition(":")
    return {"key": key, "effect": effect}


def term(feature, element, op, *values):
    return {"feature": feature, "matchExpressions": {element: {"op": op, "value": list(values)}}}


def pod(limits, name="app", container=None, annotations=None, **spec):
    main = {"name": "main", "image": "app", "resources": {"limits": limits}} | (container or {})
    found = manifest(kinds.POD, name, "default", spec={"containers": [main], **spec})
    found["metadata"]["annotations"] = annotations or {}
    return found
