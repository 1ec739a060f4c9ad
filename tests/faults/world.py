"""Changes nodes, features and rules: in the model first, and then for real."""

import http.client
import threading

from intel_k8s.kube.kinds import NODE
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE, NODE_NAME_LABEL
from tests.cluster.client import ApiError
from tests.cluster.processes import wait_for
from tests.faults.model import (
    EPC,
    FEATURE,
    FLAGS,
    PASSING_RULES,
    SERIALS,
    Machine,
    Model,
    fragile_rules,
    lasting_rules,
)

NAMESPACE = "intel-k8s"
FEATURE_FILES = "etc/kubernetes/node-feature-discovery/features.d"

# The first label looks like one of ours, but is not in the master's records.
_FOREIGN = {
    ("label", FEATURE + "set-by-hand"): "true",
    ("annotation", "example.org/owner"): "storage team",
    ("taint", "example.org/dedicated:NoSchedule"): "storage",
    ("capacity", "cpu"): "4",
    ("capacity", "example.org/dongle"): "3",
}
# An NFD with an -instance records its taint without that name.
_SECOND_NFD = {
    "gpu.nfd.node.kubernetes.io/feature-labels": "set-by-hand",
    "nfd.node.kubernetes.io/taints": "example.org/dedicated=storage:NoSchedule",
}
_FOREIGN_AT_TIMES = (
    ("label", "example.org/rack"),
    ("annotation", "example.org/note"),
    ("taint", "example.org/maintenance:NoSchedule"),
)


def insist(request):
    """Repeat a request until it gets through a restart of the API server, or past another writer."""

    def attempt():
        try:
            return [request()]
        except (OSError, http.client.HTTPException):
            return None
        except ApiError as error:
            if error.status not in (404, 409, 429) and error.status < 500:
                raise
            return None

    return wait_for(attempt, "the API server to take a request")[0]


def manifest(kind, name, metadata=None, **fields):
    head = {"apiVersion": kind.api_version, "kind": kind.name}
    return head | {"metadata": {"name": name, **(metadata or {})}, **fields}


def node_with(name, facts):
    status = {"capacity": _part(facts, "capacity")}
    return manifest(NODE, name, _metadata(facts), spec={"taints": _taints(facts)}, status=status)


def node_feature(name, node, labels):
    metadata = {"namespace": NAMESPACE, "labels": {NODE_NAME_LABEL: node}}
    spec = {"labels": labels, "features": {"attributes": {"local.label": {"elements": labels}}}}
    return manifest(NODE_FEATURE, name, metadata, spec=spec)


class World:
    def __init__(self, client):
        self.model = Model()
        self._client = client
        self._feature_files = {}
        self._lock = threading.RLock()  # faults change the world too, from another thread

    def add_machine(self, name, fixed, root=None, **options):
        """`root` is the folder that its worker reads, if it has one."""
        self.model.machines[name] = Machine(fixed, **options)
        if root:
            (root / FEATURE_FILES).mkdir(parents=True, exist_ok=True)
            self._feature_files[name] = root / FEATURE_FILES / "changing"
            self.change_features(name, "cool", cards=1)

    def register(self, name):
        """Create the Node, as its kubelet and its owner would. One that exists is deleted first."""
        with self._lock:
            machine = self.model.machines[name]
            if not machine.others:
                machine.others.append(_FOREIGN | {("label", SERIALS.others): "0"})
            node = node_with(name, machine.others[-1])
            node["metadata"]["annotations"] |= _SECOND_NFD if name == "worker-a" else {}

            def create():
                self._client.delete(node)
                self._client.create(node)

            insist(create)

    def change_features(self, name, flag, cards):
        """Turn one flag on or off."""
        with self._lock:
            versions = self.model.machines[name].features
            flags = {each for each in FLAGS if versions and each in versions[-1]} ^ {flag}
            versions.append(
                dict.fromkeys(flags, "true") | {"serial": str(len(versions)), "cards": str(cards)}
            )
            path = self._feature_files[name]
            draft = path.with_name(".draft")
            draft.write_text("".join(f"{key}={value}\n" for key, value in versions[-1].items()))
            draft.replace(path)

    def change_rules(self, name):
        """Put one passing rule into its object, or take it out."""
        versions = self.model.rules
        if not versions:
            self.store_rules("fragile", fragile_rules())
        versions.append((versions[-1] if versions else frozenset()) ^ {name})
        self.store_rules(name, [PASSING_RULES[name]] if name in versions[-1] else [])
        self.store_rules("lasting", lasting_rules(len(versions) - 1))

    def store_rules(self, name, rules):
        return insist(lambda: self._client.apply(manifest(NODE_FEATURE_RULE, name, spec={"rules": rules})))

    def write_as_another(self, name, which):
        """Add or remove a foreign label, annotation or taint."""
        key = _FOREIGN_AT_TIMES[which]

        def write():
            node = self._client.request("GET", NODE.path(name=name))
            kept = [each for each in node["spec"]["taints"] if not each["key"].startswith("example.org/")]
            metadata = _metadata({key: None} | facts) | {
                "resourceVersion": node["metadata"]["resourceVersion"]
            }
            self._client.patch(node, {"metadata": metadata, "spec": {"taints": kept + _taints(facts)}})

        with self._lock:
            versions = self.model.machines[name].others
            facts = versions[-1] | {("label", SERIALS.others): str(len(versions))}
            if not facts.pop(key, None):
                facts[key] = "yes"
            versions.append(facts)
            insist(write)

    def wipe_epc(self, name):
        """As a kubelet does that has lost its state."""

        def write():
            serial = str(len(machine.others))
            machine.wipes.add(len(machine.others))
            machine.others.append(machine.others[-1] | {("label", SERIALS.others): serial})
            patch = {"metadata": {"labels": {SERIALS.others: serial}}, "status": {"capacity": {EPC: "0"}}}
            self._client.patch(NODE.path(name=name), patch, subresource="status")

        with self._lock:
            machine = self.model.machines[name]
            insist(write)

    def replace_visitor(self):
        """One node leaves for good, and another joins. A visitor's NodeFeature has no worker and no owner."""
        machines = self.model.machines
        for name, machine in machines.items():
            if name.startswith("visitor-") and machine.present:
                machine.present = False
                insist(lambda name=name: self.delete(NODE.path(name=name)))
        name, features = f"visitor-{len(machines)}", {"serial": "0", "cards": "2", "fast": "true"}
        self.add_machine(name, {}, features=[features])
        self.register(name)
        insist(lambda: self._client.apply(node_feature(name, name, features)))

    def delete(self, target):
        """A starting API server says 404 for whole kinds, so make sure that it knows ours."""
        self._client.list(NODE_FEATURE_RULE.path())
        self._client.delete(target)


def _part(facts, kind):
    return {key: value for (each, key), value in facts.items() if each == kind}


def _metadata(facts):
    return {"labels": _part(facts, "label"), "annotations": _part(facts, "annotation")}


def _taints(facts):
    return [
        {"key": slot.partition(":")[0], "effect": slot.partition(":")[2], "value": value}
        for slot, value in _part(facts, "taint").items()
    ]
