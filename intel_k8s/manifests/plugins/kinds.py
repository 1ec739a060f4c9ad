"""The kinds of pool, one for each family. Their CRDs, DaemonSets and samples follow from these."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.options import SpecField
from intel_k8s.devices.model.resource import PluginResource, PodContext, PodNeeds
from intel_k8s.devices.views.pools import dra_options
from intel_k8s.kube.kinds import Kind, Object
from intel_k8s.kubelet import PLUGIN_DIR, POD_RESOURCES_DIR
from intel_k8s.manifests.workloads import paths, pods

API_VERSION = "deviceplugin.intel.com/v1"
DIGEST = "intel-k8s/digest"  # the annotation on each DaemonSet that the operator has written
SAMPLE_NAME = "intel-k8s"
OWN_POD_FIELDS = ("image", "initImage", "resources", "provisioningConfig")  # the agent cannot honour these


class PluginKind(NamedTuple):
    family: str

    @property
    def resource(self) -> PluginResource:
        return FAMILIES[self.family].resource

    @property
    def options(self) -> list[SpecField]:
        """The fields of its spec that are particular to the family."""
        return [*FAMILIES[self.family].options.spec_fields(), *self.resource.other_fields]

    @property
    def has_own_pod(self) -> bool:
        """Whether the family needs rights that the agent, which runs on every node, must not have."""
        return self.resource.pod_needs is not None

    @property
    def kind(self) -> Kind:
        return Kind(API_VERSION, f"{self.family.capitalize()}DevicePlugin", namespaced=False)

    @property
    def app(self) -> str:
        """The name of the plugin's container, and its pods' `app` label."""
        return f"intel-{self.family}-plugin"

    @property
    def program(self) -> str:
        return f"intel_{self.family}_device_plugin"

    @property
    def node_selector(self) -> dict[str, str]:
        return {FAMILIES[self.family].label.key: "true"}

    def pod_needs(self, spec: Object, folders: Mapping[str, str] = {}) -> PodNeeds:
        """Return what our pod for a pool needs beyond any plugin's. `folders` is the value `paths`."""
        if not self.resource.pod_needs:
            return PodNeeds()
        is_dra = dra_options(spec) is not None
        spec = {**(FAMILIES[self.family].dra_defaults if is_dra else {}), **spec}
        return self.resource.pod_needs(PodContext(spec, is_dra, folders, pods.BINARY))


PLUGINS = {family: PluginKind(family) for family in FAMILIES}


def sample(family: str, **spec: Any) -> Object:
    """Return an example of a family's pool. `spec` adds fields; empty ones are left out."""
    plugin = PLUGINS[family]
    return {
        "apiVersion": API_VERSION,
        "kind": plugin.kind.name,
        "metadata": {"name": SAMPLE_NAME, "labels": pods.labels(f"{family}-plugin")},
        "spec": {**plugin.resource.sample, "nodeSelector": plugin.node_selector, **pods.non_empty(spec)},
    }


def host_mounts(families: Iterable[str]) -> list[pods.Mount]:
    """Return what `device-plugin` needs of the host to serve these families under `--host-prefix /host-`.

    /dev and /sys come whole: a pod starts whichever drivers a node has, and sees devices that come later.
    """
    plugins = [PLUGINS[family].resource for family in families]
    mounts = [
        pods.host_mount("kubeletsockets", PLUGIN_DIR, writable=True),
        pods.host_mount("pod-resources", POD_RESOURCES_DIR, kind="DirectoryOrCreate"),
        pods.machine_mount("/dev"),
        pods.machine_mount("/sys"),
    ]
    if any(plugin.writes_sysfs for plugin in plugins):
        mounts += [
            pods.machine_mount(path)._replace(writable=True) for path in ("/sys/bus/pci", "/sys/devices")
        ]
    return [*mounts, pods.host_mount("cdi", paths.USUAL["cdi"], writable=True, kind="DirectoryOrCreate")]
