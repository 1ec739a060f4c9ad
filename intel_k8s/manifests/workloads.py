"""The two shapes of our own workloads: a Deployment for the cluster's roles, a DaemonSet for a node's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, DEPLOYMENT, Kind, Object
from intel_k8s.manifests import pods
from intel_k8s.manifests.choices import Choices
from intel_k8s.manifests.plugins_init import InitContainer
from intel_k8s.manifests.rbac import CONTROLLER_ACCOUNT, manifest
from intel_k8s.nfd.config import CONFIG_DIR

SERVICE = Kind("v1", "Service")
DISRUPTION_BUDGET = Kind("policy/v1", "PodDisruptionBudget")
NETWORK_POLICY = Kind("networking.k8s.io/v1", "NetworkPolicy")

# ConfigMaps. Only the first is in the manifests; a user or a take-over makes the others.
WORKER_CONFIG, WORKER_CONFIG_KEY = "nfd-worker-conf", "nfd-worker.conf"
MASTER_CONFIG, MASTER_CONFIG_KEY = "nfd-master-conf", "nfd-master.conf"
CUSTOM_RULES = "nfd-worker-custom"
VARIABLES = "intel-k8s-settings"

_CONTROL_PLANE = {
    "key": "node-role.kubernetes.io/control-plane",
    "operator": "Exists",
    "effect": "NoSchedule",
}


class Process(NamedTuple):
    """One container of our image."""

    component: str
    roles: Sequence[str]
    flags: Sequence[str] = ()
    mounts: Sequence[pods.Mount] = ()
    ports: Mapping[str, int] = {"http": pods.HTTP_PORT}

    def container(self, image: str, resources: Object) -> Object:
        container = {
            "name": self.component,
            "image": image,
            "imagePullPolicy": "IfNotPresent",
            "args": [
                f"--role={','.join(self.roles)}",
                f"--metrics-bind-address=:{self.ports['http']}",
                *self.flags,
            ],
            "env": [pods.node_name()],
            "envFrom": [{"configMapRef": {"name": VARIABLES, "optional": True}}],
            "ports": [{"name": name, "containerPort": port} for name, port in self.ports.items()],
            **pods.probes(),
            "resources": resources,
            "securityContext": pods.hardened(root="device-plugin" in self.roles),
            "terminationMessagePolicy": "FallbackToLogsOnError",
        }
        if "webhook" in self.roles:  # it has to serve until the Service has stopped sending it reviews
            container["lifecycle"] = {"preStop": {"sleep": {"seconds": 5}}}
        return container | ({"volumeMounts": pods.volume_mounts(self.mounts)} if self.mounts else {})


def _config_mount(name: str, path: str) -> pods.Mount:
    return pods.Mount(name, {"configMap": {"name": name, "optional": True}}, path)


def master_mounts() -> list[pods.Mount]:
    return [_config_mount(MASTER_CONFIG, CONFIG_DIR)]


def worker_mounts() -> list[pods.Mount]:
    machine = ("/sys", "/boot", "/etc/os-release", "/lib", "/usr", "/proc/swaps")
    return [
        *map(pods.machine_mount, machine),
        _config_mount(WORKER_CONFIG, CONFIG_DIR),
        _config_mount(CUSTOM_RULES, f"{CONFIG_DIR}/custom.d"),
        pods.host_mount("features-d", f"{CONFIG_DIR}/features.d", kind="DirectoryOrCreate"),
        pods.host_mount("source-d", f"{CONFIG_DIR}/source.d", kind="DirectoryOrCreate"),
    ]


def worker_config(choices: Choices) -> Object:
    data = {WORKER_CONFIG_KEY: choices.worker_config_text()}
    return manifest(CONFIG_MAP, WORKER_CONFIG, choices.namespace, data=data)


def deployment(name: str, process: Process, choices: Choices, replicas: int) -> Object:
    pod = pods.pod_spec(
        [process.container(choices.image, choices.resources_for("controller"))],
        mounts=process.mounts,
        account=CONTROLLER_ACCOUNT,
        pull_secret=choices.pull_secret,
        tolerations=[_CONTROL_PLANE, *choices.tolerations()],
    )
    pod["nodeSelector"] = {"kubernetes.io/os": "linux"}
    if replicas > 1:
        apart = {"labelSelector": selector(process.component), "topologyKey": "kubernetes.io/hostname"}
        preferred = [{"weight": 100, "podAffinityTerm": apart}]
        pod["affinity"] = {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred}}
    strategy = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
    spec = {"replicas": replicas, "strategy": strategy, **_templated(process.component, pod)}
    return manifest(DEPLOYMENT, name, choices.namespace, spec=spec)


def daemon_set(
    name: str, process: Process, choices: Choices, account: str, init: InitContainer | None = None
) -> Object:
    resources = choices.resources_for("node")
    pod = pods.pod_spec(
        [process.container(choices.image, resources)],
        mounts=[*process.mounts, *(init.mounts if init else ())],
        account=account,
        pull_secret=choices.pull_secret,
        tolerations=choices.tolerations(),
    )
    pod["nodeSelector"] = {"kubernetes.io/os": "linux"}
    if init:
        pod["initContainers"] = [init.container(choices.image, ours=True, resources=resources)]
    strategy = pods.one_at_a_time()
    strategy["rollingUpdate"]["maxUnavailable"] = "10%"  # it runs on every node, of perhaps thousands
    spec = {"updateStrategy": strategy, **_templated(process.component, pod)}
    return manifest(DAEMON_SET, name, choices.namespace, spec=spec)


def selector(component: str) -> Object:
    return {"matchLabels": pods.labels(component)}


def service(name: str, namespace: str, component: str, port: int, target: str) -> Object:
    spec = {
        "selector": pods.labels(component),
        "ports": [{"name": target, "port": port, "targetPort": target}],
    }
    return manifest(SERVICE, name, namespace, spec=spec)


def _templated(component: str, pod: Object) -> Object:
    return {
        "selector": selector(component),
        "template": {"metadata": {"labels": pods.labels(component)}, "spec": pod},
    }
