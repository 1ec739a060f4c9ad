"""Every value, with its type, default and meaning. The chart's schema and the reference come from here."""

from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, field_validator
from pydantic.alias_generators import to_camel

from intel_k8s import __version__
from intel_k8s.devices.views.pools import dra_options
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests import dra, webhook
from intel_k8s.manifests.addons import kata
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values import types
from intel_k8s.manifests.values.presets import PRESETS, Preset
from intel_k8s.manifests.workloads import paths, pods

_LOCAL_REPOSITORY = "localhost/intel-k8s"
DEFAULT_IMAGE = f"{_LOCAL_REPOSITORY}:{__version__}"
DEFAULT_NAMESPACE = "intel-k8s"
DEFAULT_DEVICES = tuple(family for family, plugin in PLUGINS.items() if not plugin.resource.opt_in)
_FAMILY_PATHS = {name: path for plugin in PLUGINS.values() for name, path in plugin.resource.paths.items()}
EMPTY_CONFIG = "# NFD's worker config, such as core.labelSources and sources.custom, goes here.\n"

FpgaMode = Literal["crd", "preprogrammed", "orchestrated"]
FailurePolicy = Literal["Fail", "Ignore"]
Transport = Literal["nodefeature", "grpc"]

if TYPE_CHECKING:
    Family = str
    Plugins = dict[str, dict[str, Object]]
    Rules = dict[str, list[Object]]
else:  # these follow from the table of families and from the CRDs
    Family, Plugins, Rules = Literal[tuple(PLUGINS)], types.plugins_type(), types.rules_type()


class Section(BaseModel):
    """A mapping of values. Its fields are written in camelCase."""

    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, strict=True, defer_build=True
    )


def value(default: Any, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)


def section(kind: type[Section], meaning: str) -> Any:
    return Field(default_factory=kind, description=meaning)


class PodValues(Section):
    node_selector: types.Labels = value({}, "Added to the pods' own selector, which wins.")
    affinity: types.Affinity = value({}, "As in a pod. Each kind of affinity replaces ours of that kind.")
    tolerations: list[types.Toleration] = value([], "For these pods alone.")
    topology_spread_constraints: list[Object] = value([], "As in a pod.")
    priority_class_name: types.OptionalName
    pod_labels: types.Labels = value({}, "Added to the pods. Our own labels win.")
    pod_annotations: types.Annotations = value({}, "Added to the pods.")
    extra_args: list[str] = value([], "Flags after ours, written `--ROLE.FLAG=VALUE`.")
    extra_env: list[types.Variable] = value([], "Variables, as in a container.")
    security_context: types.SecurityContext = value(
        {}, "The container's. Each field replaces ours of that name."
    )
    pod_security_context: Object = value({}, "The pod's.")


class Controller(PodValues):
    priority_class_name: types.OptionalName = value("system-cluster-critical", "Empty means none.")
    replicas: int | None = value(None, "Unset means 2, or 1 with `nfd` or by `install` on one node.", ge=0)


class Node(PodValues):
    priority_class_name: types.OptionalName = value("system-node-critical", "Empty means none.")
    update_strategy: types.UpdateStrategy = value(
        {}, "As in a DaemonSet. Empty means a tenth of the nodes at a time, with no surge."
    )


class AllResources(Section):
    controller: types.Resources = value({}, "The controller's.")
    node: types.Resources = value({}, "The agent's.")
    plugin: types.Resources = value({}, "A plugin's own pod's, unless its pool states some.")
    kata: types.Resources = value({}, "Those of Kata's installer.")


class Paths(Section):
    kubelet: types.Folder = value(paths.USUAL["kubelet"], "The kubelet's `--root-dir`.")
    device_plugins: types.Folder = value(
        paths.USUAL["devicePlugins"],
        "The kubelet's folder for device plugins, which `--root-dir` does not move.",
    )
    cdi: types.Folder = value(paths.USUAL["cdi"], "Where the container runtime reads CDI files.")
    fpga_hook: types.Folder = value(
        _FAMILY_PATHS["fpgaHook"], "For the FPGA hook. It must be writable and allow programs."
    )


class PluginPods(Node):
    """What the values decide of the pods that the operator makes. It is the flag `--pod-settings`."""

    image_pull_secrets: list[types.SecretName] = value([], "As in a pod.")
    image_pull_policy: types.PullPolicy = value("IfNotPresent", "As in a container.")
    service_account_name: types.OptionalName = value("", "For the pods that need no token.")
    paths: Paths = section(Paths, "The host's folders.")
    resources: types.Resources = value({}, "For a pool that states none.")


class Nfd(Section):
    enabled: bool = value(True, "False if the cluster has its own NFD. We then bring only our rules.")
    trusted_namespaces: list[types.NamespaceOrAll] = value(
        [], "The namespaces whose NodeFeatures count, beside ours. Each can label any node. `*` is all."
    )


class TopologyUpdater(Section):
    enabled: bool = value(
        False, "Run it beside the worker, whose pod then reads the kubelet's folder as root."
    )


class Webhook(Section):
    port: int = value(webhook.PORT, "Where the API server reaches the controller's pods.", ge=1, le=65534)
    host_network: bool = value(
        False, "Run the controller on its node's network. Its metrics then take the next port."
    )


class CertManager(Section):
    enabled: bool = value(False, "Have cert-manager issue the webhook's certificate.")
    issuer_ref: types.IssuerRef = value({}, "The issuer. Empty makes a CA for this purpose.")


class Monitor(Section):
    enabled: bool = value(False, "Make it.")
    labels: types.Labels = value({}, "The labels that your Prometheus or Grafana selects it by.")


class Monitoring(Section):
    pod_monitor: Monitor = section(Monitor, "A PodMonitor for all our pods.")
    prometheus_rule: Monitor = section(Monitor, "A PrometheusRule with our alerts.")
    dashboard: Monitor = section(Monitor, "A ConfigMap with our Grafana dashboard.")
    usage_by_pod: bool = value(
        False, "Measure each pod's use. Our pods on nodes can then read every process."
    )
    pod_names: bool | None = value(
        None,
        "Name pods in metrics, which any pod can read. "
        "Unset means on with `podMonitor`, `dashboard` or `usageByPod`.",
    )

    @property
    def names_pods(self) -> bool:
        is_needed = self.pod_monitor.enabled or self.dashboard.enabled or self.usage_by_pod
        return is_needed if self.pod_names is None else self.pod_names


class Kata(Section):
    enabled: bool = value(False, "Install Kata Containers.")
    image: types.Image = value(kata.DEFAULT_IMAGE, "The image of kata-deploy.")
    shape: Literal["", kata.Shape] = value("", "The shape of its pod. Empty follows the image's tag.")
    distribution: kata.Distribution = value("k8s", "The Kubernetes distribution.")
    shims: list[kata.Shim] = value(
        list(kata.DEFAULT_SHIMS), "The shims to install. Each gets a RuntimeClass.", min_length=1
    )


class Aesmd(Section):
    image: types.OptionalImage = value("", "Your image of Intel's aesmd. With one, it runs on each SGX node.")
    pccs_url: types.PccsUrl = value("", "Your PCCS, such as `https://pccs:8081/sgx/certification/v4/`.")
    ca_secret: types.OptionalName = value(
        "", "A Secret whose `ca.crt` has signed the PCCS's certificate. Empty means the image's own CAs."
    )


class Values(Section):
    """The description of an install. Make one with `parse`, which also checks it and applies its preset."""

    enabled: bool = value(True, "False leaves everything out. It is a parent chart's `condition`.")
    part: Literal["default", "agent", "epc-register", "nfd", "none"] = value(
        "default", "What to install. `default` and `agent` are the same. `none` is for Kata alone."
    )
    stated_image: types.ImageOrParts = value(
        {},
        "Our image: one name, or `repository`, `tag`, `digest` and `pullPolicy`. "
        "With neither tag nor digest, the tag is our version. Helm and `install` require it.",
        alias="image",
    )
    namespace: types.Namespace = value(
        DEFAULT_NAMESPACE, "Helm uses the release's instead, unless that is `default`."
    )
    pull_secret: types.OptionalName = value("", "A Secret in that namespace with which to pull images.")
    image_pull_secrets: list[types.SecretName] = value([], "More such Secrets, as in a pod.")
    common_labels: types.Labels = value({}, "For every object but the CRDs, and for our pods.")
    tolerations: list[types.Toleration] = value([], "For all our pods, the controller's too.")
    startup_taints: list[types.StartupTaint] = value(
        [], "Keys of taints that our pods tolerate, and that we remove when a node's devices are ready."
    )
    clean_up_failed_pods: bool = value(
        False,
        "Delete the pods that a reboot left failed for want of a device, if a controller replaces them.",
    )
    resources: AllResources = section(AllResources, "Requests and limits. `null` removes one of ours.")
    controller: Controller = section(Controller, "The pods of the master, the webhook and the operator.")
    node: Node = section(Node, "The pods on nodes: the agent, and the plugins that have a pod of their own.")

    devices: list[Family] = value(
        list(DEFAULT_DEVICES), "The families to serve everywhere. The plugin for `qat` rebinds functions."
    )
    plugins: Plugins = value(
        {}, "Pools: family → name → spec. The name `intel-k8s` changes the one that we ship."
    )
    device_classes: bool = value(
        True, "Bring the DeviceClasses if a pool has DRA. False leaves the missing ones to the operator."
    )
    fpga_mode: FpgaMode = value("crd", "How FPGA names are mapped. The webhook and the plugin follow it.")

    nfd: Nfd = section(Nfd, "Our worker and master.")
    topology_updater: TopologyUpdater = section(
        TopologyUpdater, "What each NUMA node has left, for a scheduler."
    )
    worker_config: Object | str = value(EMPTY_CONFIG, "nfd-worker.conf, as a mapping or as text.")
    master_config: Object | str = value({}, "nfd-master.conf, likewise. Empty leaves its ConfigMap to you.")
    rules: Rules = value({}, "Name → a NodeFeatureRule's list of rules.")
    transport: Transport = value("nodefeature", "How workers reach the master. `grpc` needs the part `nfd`.")

    failure_policy: FailurePolicy = value(
        "Fail", "What happens to a pod that asks for SGX or an FPGA while the webhook is away."
    )
    webhook: Webhook = section(Webhook, "How the API server reaches the webhook.")
    cert_manager: CertManager = section(CertManager, "Without it, the webhook issues its own certificate.")
    monitoring: Monitoring = section(Monitoring, "Metrics, alerts and the dashboard.")
    paths: Paths = section(Paths, "The host's folders, where a platform has moved them.")
    openshift: bool = value(False, "Add SecurityContextConstraints, and leave user IDs to OpenShift.")
    kata: Kata = section(Kata, "Kata Containers' installer.")
    aesmd: Aesmd = section(Aesmd, "The daemon that makes quotes for a node's enclaves.")
    global_: Object = value({}, "Helm's, shared with a parent chart. We read none of it.", alias="global")

    _all_crds: bool = PrivateAttr(False)

    @field_validator("devices")
    @classmethod
    def _in_table_order(cls, names: list[str]) -> list[str]:
        return [family for family in PLUGINS if family in names]

    def with_all_crds(self) -> Self:
        """Add the part `crds`. It is no value, because Helm has a folder of its own for CRDs."""
        copy = self.model_copy()
        copy._all_crds = True
        return copy

    @property
    def has_image(self) -> bool:
        return isinstance(self.stated_image, str) or bool(self.stated_image.get("repository"))

    @property
    def image(self) -> str:
        """Our image's whole name. Without one, manifests get a local name for kustomize to replace."""
        if isinstance(parts := self.stated_image, str):
            return parts
        digest = parts.get("digest")
        tag = parts.get("tag") or ("" if digest else __version__)
        name = ":".join(filter(None, (parts.get("repository") or _LOCAL_REPOSITORY, tag)))
        return f"{name}@{digest}" if digest else name

    @property
    def pull_policy(self) -> str:
        parts = self.stated_image if isinstance(self.stated_image, dict) else {}
        return str(parts.get("pullPolicy", "IfNotPresent"))

    @property
    def main_part(self) -> str:
        """Which of the parts that exclude each other is chosen, if any."""
        return "" if self.part == "none" or not self.enabled else self.part

    @property
    def parts(self) -> tuple[str, ...]:
        chosen = {self.main_part: self.main_part, "kata": self.kata.enabled, "crds": self._all_crds}
        return tuple(part for part, is_chosen in chosen.items() if is_chosen and self.enabled)

    @property
    def preset(self) -> Preset:
        return PRESETS[self.main_part or "none"]

    @property
    def controller_roles(self) -> list[str]:
        return [role for role in self.preset.controller.roles if role != "nfd-master" or self.nfd.enabled]

    @property
    def node_roles(self) -> list[str]:
        has_work = {"nfd-worker": self.nfd.enabled, "device-plugin": bool(self.agent_families)}
        return [role for role in self.preset.node.roles if has_work.get(role, True)]

    @property
    def has_master(self) -> bool:
        return "nfd-master" in self.controller_roles

    @property
    def has_webhook(self) -> bool:
        return "webhook" in self.controller_roles

    @property
    def has_operator(self) -> bool:
        return "operator" in self.controller_roles

    @property
    def families(self) -> tuple[str, ...]:
        """The families that get a plugin, on all nodes or on some pools."""
        named = (name for name in PLUGINS if name in self.devices or self.plugins.get(name))
        return tuple(named) if self.main_part else ()

    @property
    def agent_families(self) -> tuple[str, ...]:
        """Those of `families` that the agent serves. The operator gives the others a DaemonSet."""
        return tuple(name for name in self.families if not PLUGINS[name].has_own_pod)

    @property
    def mutated_families(self) -> list[str]:
        """The families whose pods the webhook changes. With an operator, a pool can bring any family."""
        return [name for name in webhook.MUTATED if self.has_operator or name in self.families]

    @property
    def pool_specs(self) -> list[Object]:
        return [spec for _, named in sorted(self.plugins.items()) for _, spec in sorted(named.items())]

    @property
    def agent_provisions(self) -> bool:
        return any("provisioning" in spec or dra.rebinds(spec) for spec in self.pool_specs)

    @property
    def has_dra(self) -> bool:
        return self.has_operator and any(map(dra_options, self.pool_specs))

    @property
    def has_privileged_pool(self) -> bool:
        pools = ((PLUGINS[family], spec) for family, named in self.plugins.items() for spec in named.values())
        return any(spec.get("initImage") or plugin.pod_needs(spec).privileged for plugin, spec in pools)

    @property
    def pull_secrets(self) -> list[Object]:
        first = [{"name": self.pull_secret}] if self.pull_secret else []
        return pods.unique([*first, *self.image_pull_secrets])

    @property
    def shared_tolerations(self) -> list[Object]:
        """Those of all our pods. The controller must run on a tainted node too, if there is no other."""
        at_startup = ({"key": key, "operator": "Exists"} for key in self.startup_taints)
        return [*map(dict, self.tolerations), *at_startup]

    @property
    def node_tolerations(self) -> list[Object]:
        return pods.unique([*self.shared_tolerations, *self.node.tolerations])
