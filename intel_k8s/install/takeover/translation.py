"""The settings of NFD and Intel's programs, translated into our values."""

from dataclasses import dataclass, field
from typing import Any

from intel_k8s.cluster.programs import Program
from intel_k8s.install.changes import title
from intel_k8s.kube.kinds import SECRET, Object
from intel_k8s.kube.objects import Container
from intel_k8s.manifests.workloads.pods import non_empty

# Variables that only tell a program where it runs, or tune Go's runtime.
_ROUTINE_VARIABLES = ("NODE_NAME", "NODE_ADDRESS", "HOST_IP", "POD_", "KUBERNETES_NAMESPACE", "GO")
# Labels and annotations that describe their pods, and would be false of ours.
_OWN_KEYS = (
    "app.kubernetes.io/",
    "helm.sh/",
    "checksum/",
    "prometheus.io/",
    "kubectl.kubernetes.io/",
    "container.apparmor.security.beta.kubernetes.io/",
)


@dataclass
class Translation:
    """What a take-over makes of the programs that it replaces. Each reader of a program adds to it."""

    values: Object = field(default_factory=dict)
    obstacles: list[str] = field(default_factory=list)  # each says what cannot be carried, and what to do
    needed: list[tuple[str, str, str]] = field(default_factory=list)  # to copy: kind, namespace and name
    patches: list[Object] = field(default_factory=list)  # for the user's pools, which stay

    def add_values(self, **values: Any) -> None:
        self.values = merged_with_lists(self.values, values)

    def add_obstacle(self, program: Program, what: str, fix: str) -> None:
        self.obstacles.append(f"{title(program.workload)}: {what}; {fix}")

    def add_pull_secrets(self, program: Program) -> None:
        if secrets := program.pod.get("imagePullSecrets"):
            self.add_values(imagePullSecrets=secrets)
            self.needed += [(SECRET.name, program.namespace, each["name"]) for each in secrets]


def merged_with_lists(base: Object, more: Object) -> Object:
    """Merge two sets of values so that neither loses an item of a list."""
    result = dict(base)
    for key, value in more.items():
        old = base.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            result[key] = merged_with_lists(old, value)
        elif isinstance(old, list) and isinstance(value, list):
            result[key] = old + [each for each in value if each not in old]
        else:
            result[key] = value
    return result


def own_variables(container: Container) -> list[Object]:
    """List the variables that the user gave a container."""
    return [each for each in container.get("env", ()) if not each["name"].startswith(_ROUTINE_VARIABLES)]


def pod_values(program: Program) -> Object:
    """Return where and how a program's pods run, as the values `controller` or `node`."""
    spec, pod = program.workload["spec"], program.pod
    metadata, selected = spec["template"]["metadata"], spec["selector"].get("matchLabels", {})
    affinity = pod.get("affinity", {}).get("nodeAffinity")  # the other kinds name their pods' labels
    strategy = spec.get("updateStrategy", {})
    found = {
        "nodeSelector": pod.get("nodeSelector"),
        "affinity": affinity and {"nodeAffinity": affinity},
        "tolerations": pod.get("tolerations"),
        "priorityClassName": pod.get("priorityClassName"),
        "podLabels": {
            key: value
            for key, value in metadata.get("labels", {}).items()
            if key not in selected and key != "app" and not key.startswith(_OWN_KEYS)
        },
        "podAnnotations": {
            key: value
            for key, value in metadata.get("annotations", {}).items()
            if not key.startswith(_OWN_KEYS)
        },
        # Kubernetes fills in one node at a time, so that is nobody's choice.
        "updateStrategy": strategy.get("rollingUpdate", {}).get("maxUnavailable", 1) != 1 and strategy,
        "replicas": spec.get("replicas", 0) > 2 and spec["replicas"],
    }
    return non_empty(found)
