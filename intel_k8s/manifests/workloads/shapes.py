"""Builds the Deployment and the DaemonSet of an install around the process that each runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from intel_k8s.kube.kinds import CONFIG_MAP, DAEMON_SET, DEPLOYMENT, Kind, Object, manifest
from intel_k8s.manifests import dra
from intel_k8s.manifests.rbac import openshift
from intel_k8s.manifests.rbac.accounts import CONTROLLER_ACCOUNT
from intel_k8s.manifests.values.model import PodValues, Values
from intel_k8s.manifests.workloads import paths, pods, usage_by_pod
from intel_k8s.nfd.config import CONFIG_DIR

SERVICE = Kind("v1", "Service")
DISRUPTION_BUDGET = Kind("policy/v1", "PodDisruptionBudget")
NETWORK_POLICY = Kind("networking.k8s.io/v1", "NetworkPolicy")

# ConfigMaps. The first two come from the values; a user or a take-over makes the others.
WORKER_CONFIG, WORKER_CONFIG_KEY = "nfd-worker-conf", "nfd-worker.conf"
MASTER_CONFIG, MASTER_CONFIG_KEY = "nfd-master-conf", "nfd-master.conf"
CUSTOM_RULES = "nfd-worker-custom"
VARIABLES = "intel-k8s-settings"

TOPOLOGY_UPDATER = "nfd-topology-updater"
# The kubelet replaces its state files by renaming, so only a mount of the whole folder shows their changes.
KUBELET_MOUNT = pods.machine_mount("/var/lib/kubelet")

_CONTROL_PLANE = {"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}  # a label and a taint
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


class Process(NamedTuple):
    """One container of our image."""

    component: str
    roles: Sequence[str]
    flags: Sequence[str] = ()
    mounts: Sequence[pods.Mount] = ()
    ports: Mapping[str, int] = {"http": pods.HTTP_PORT}
    env: Sequence[Object] = ()

    def container(self, values: Values, *, on_node: bool) -> Object:
        root = "device-plugin" in self.roles or TOPOLOGY_UPDATER in self.roles
        container = {
            "name": self.component,
            "image": values.image,
            "imagePullPolicy": "IfNotPresent",
            "args": [
                f"--role={','.join(self.roles)}",
                f"--metrics-bind-address=:{self.ports['http']}",
                *self.flags,
            ],
            "env": [pods.node_name(), *self.env],
            "envFrom": [{"configMapRef": {"name": VARIABLES, "optional": True}}],
            "ports": [{"name": name, "containerPort": port} for name, port in self.ports.items()],
            **pods.probes(),
            "resources": values.resources.node if on_node else values.resources.controller,
            "securityContext": pods.hardened(root=root, on_node=on_node, any_user=values.openshift),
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


def config_map(name: str, key: str, config: Object | str, namespace: str) -> Object:
    return manifest(CONFIG_MAP, name, namespace, data={key: pods.config_text(config)})


def controller_affinity(component: str) -> Object:
    """Prefer the control plane's nodes, and then different nodes.

    Root on the controller's node can read its token. The scheduler weighs a node's affinity no higher than
    a pod's, so the replicas also attract each other there, or the second would leave a lone such node.
    """

    def near_replicas(label: str, weight: int) -> Object:
        term = {"labelSelector": selector(component), "topologyKey": label}
        return {_PREFERRED: [{"weight": weight, "podAffinityTerm": term}]}

    return {
        "nodeAffinity": {_PREFERRED: [{"weight": 100, "preference": {"matchExpressions": [_CONTROL_PLANE]}}]},
        "podAffinity": near_replicas(_CONTROL_PLANE["key"], 100),
        "podAntiAffinity": near_replicas("kubernetes.io/hostname", 50),
    }


def deployment(process: Process, values: Values) -> Object:
    replicas = values.preset.replicas if values.controller.replicas is None else values.controller.replicas
    pod = pods.pod_spec(
        [process.container(values, on_node=False)],
        mounts=process.mounts,
        account=CONTROLLER_ACCOUNT,
        tolerations=[_CONTROL_PLANE | {"effect": "NoSchedule"}, *values.shared_tolerations],
    )
    pod["affinity"] = controller_affinity(process.component)
    rolling = {"maxSurge": 1, "maxUnavailable": 0}
    if "webhook" in process.roles and values.webhook.host_network:
        pod |= {"hostNetwork": True, "dnsPolicy": "ClusterFirstWithHostNet"}
        rolling = {"maxSurge": 0, "maxUnavailable": 1}  # a new pod needs the ports that an old one holds
    elif "webhook" in process.roles and values.webhook.port < 1024:  # it does not run as root
        lowest = {"name": "net.ipv4.ip_unprivileged_port_start", "value": str(values.webhook.port)}
        pod["securityContext"] = {"sysctls": [lowest]}
    spec = {
        "replicas": replicas,
        "strategy": {"type": "RollingUpdate", "rollingUpdate": rolling},
        **_templated(process.component, pod, pod_settings(values, values.controller)),
    }
    return manifest(DEPLOYMENT, values.preset.controller.name, values.namespace, spec=spec)


def daemon_set(process: Process, values: Values, account: str) -> Object:
    # A pool's nodes need their labels and their agent, so its tolerations count here too.
    of_pools = [each for spec in values.pool_specs for each in spec.get("tolerations", ())]
    pod = pods.pod_spec(
        [process.container(values, on_node=True)],
        mounts=paths.moved(process.mounts, values.paths.model_dump(by_alias=True)),
        account=account,
        tolerations=[*values.node_tolerations, *of_pools],
    )
    if values.monitoring.usage_by_pod and "device-plugin" in process.roles:
        pod = usage_by_pod.granted(pod)
    if values.has_dra and "device-plugin" in process.roles:
        pod["tolerations"] = [*pod.get("tolerations", ()), dra.TOLERATE_EVICTION]
    pod["nodeSelector"] = dict(values.preset.node.node_selector)
    strategy = pods.one_at_a_time()
    strategy["rollingUpdate"]["maxUnavailable"] = "10%"  # it runs on every node, of perhaps thousands
    spec = {
        "updateStrategy": values.node.update_strategy or strategy,
        **_templated(process.component, pod, pod_settings(values, values.node)),
    }
    return manifest(DAEMON_SET, values.preset.node.name, values.namespace, spec=spec)


def pod_settings(values: Values, own: PodValues) -> Object:
    """Return what `pods.with_settings` takes: `own`, with the values that hold for all pods."""
    shared: Object = {
        "podLabels": values.common_labels | own.pod_labels,
        "imagePullSecrets": values.pull_secrets,
        "imagePullPolicy": "" if values.pull_policy == "IfNotPresent" else values.pull_policy,
    }
    if values.openshift and own is values.node:
        shared["serviceAccountName"] = openshift.PLAIN_ACCOUNT
    return pods.non_empty(own.model_dump(by_alias=True, exclude={"replicas"}) | shared)


def selector(component: str) -> Object:
    return {"matchLabels": pods.labels(component)}


def service(name: str, namespace: str, component: str, port: int, target: str) -> Object:
    spec = {
        "selector": pods.labels(component),
        "ports": [{"name": target, "port": port, "targetPort": target}],
    }
    return manifest(SERVICE, name, namespace, spec=spec)


def _templated(component: str, pod: Object, settings: Object) -> Object:
    on_linux = {"nodeSelector": {"kubernetes.io/os": "linux"} | pod.get("nodeSelector", {})}
    template = {"metadata": {"labels": pods.labels(component)}, "spec": pod | on_linux}
    return {"selector": selector(component), "template": pods.with_settings(template, settings)}
