"""The table of device plugin kinds. Their CRDs, DaemonSets and samples all follow from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from intel_k8s.devices.model import KUBELET_PLUGIN_DIR
from intel_k8s.devices.qat import GENERATIONS
from intel_k8s.kube.kinds import Kind, Object
from intel_k8s.manifests import plugins_init, pods
from intel_k8s.manifests.plugins_init import InitContainer
from intel_k8s.nfd.rules.intel import LABEL_NAMESPACE

API_VERSION = "deviceplugin.intel.com/v1"
SAMPLE_NAME = "intel-k8s"


class Option(NamedTuple):
    """A field of a resource's spec, and the flag that it becomes."""

    field: str
    flag: str  # one that ends in = is joined to its value; empty for a field that is no flag
    type: type  # bool, int (at least 1), str, or list (of str)
    about: str
    unset: Any = None  # as Intel's operator has it, which is not always the plugin's own default
    choices: Sequence[str] = ()
    pattern: str = ""
    needs: str = ""  # another field, without which this one is left out
    variable: str = ""  # set instead of a flag for our own additions, at which Intel's programs would stop

    @property
    def setting(self) -> str:
        """The flag's name among the family's options."""
        return self.flag.strip("-=").replace("-", "_")


class Check(NamedTuple):
    rule: str  # CEL, on the spec
    message: str


class PluginKind(NamedTuple):
    family: str
    label: str  # of the nodes that have such a device, under LABEL_NAMESPACE
    options: Sequence[Option]
    sample: Mapping[str, Any]
    checks: Sequence[Check] = ()
    init: Callable[[Object], InitContainer] | None = None
    uses_cdi: bool = False
    reads_node: bool = False
    writes_sysfs: bool = False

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
        return {f"{LABEL_NAMESPACE}/{self.label}": "true"}


def _shared(device: str) -> Option:
    return Option("sharedDevNum", "-shared-dev-num", int, f"How many containers may use one {device}.", 1)


def _gpu_ids(field: str, flag: str, verb: str) -> Option:
    about = f"{verb} the cards with these PCI device IDs, such as 0x56c0,0x56c1."
    return Option(field, flag, str, about, pattern="^(0x[0-9a-f]{4}(,0x[0-9a-f]{4})*)?$")


def _stated(field: str) -> str:
    return f"(has(self.{field}) && size(self.{field}) > 0)"


_PROVISIONING = Option("provisioningConfig", "", str, "A ConfigMap with the init container's settings.")
_NEEDS_INIT_IMAGE = Check(
    f"!{_stated('provisioningConfig')} || {_stated('initImage')}",
    "provisioningConfig needs an initImage to read it",
)

_SGX = PluginKind(
    "sgx",
    label="sgx",
    options=[
        Option("enclaveLimit", "-enclave-limit", int, "How many containers on a node may run enclaves.", 1),
        Option("provisionLimit", "-provision-limit", int, "How many may use the provision device.", 1),
        Option("dcapInfraResources", "-dcap-infra-resources", bool, "Also offer qe and registration."),
    ],
    sample={"enclaveLimit": 110, "provisionLimit": 110},
    init=plugins_init.sgx,
    uses_cdi=True,
)

_FPGA = PluginKind(
    "fpga",
    label="fpga-arria10",
    options=[
        Option(
            "mode",
            "-mode",
            str,
            "Offer programmed functions, regions to program, or regions with their management device.",
            "af",
            choices=["af", "region", "regiondevel"],
        ),
        Option(
            "legacyNames",
            "",
            bool,
            "Name functions af-<function ID>, as the webhook's preprogrammed mode expects.",
            variable="INTEL_K8S_DEVICE_PLUGIN__LEGACY_NAMES",
        ),
    ],
    sample={"mode": "af"},
    init=plugins_init.fpga,
    uses_cdi=True,
    reads_node=True,
)

_GPU = PluginKind(
    "gpu",
    label="gpu",
    options=[
        Option(
            "enableMonitoring", "-enable-monitoring", bool, "Also offer a resource that holds every card."
        ),
        Option(
            "monitoringMode",
            "-monitoring-mode=",
            str,
            "One monitoring resource, or one for each driver.",
            choices=["single", "split"],
            needs="enableMonitoring",
        ),
        _shared("card"),
        Option(
            "preferredAllocationPolicy",
            "-allocation-policy",
            str,
            "Spread containers over shared cards, or fill one card first.",
            "none",
            choices=["balanced", "packed", "none"],
        ),
        _gpu_ids("allowIDs", "-allow-ids", "Offer only"),
        _gpu_ids("denyIDs", "-deny-ids", "Leave out"),
        Option(
            "bypathMode",
            "-bypath",
            str,
            "Which links of /dev/dri/by-path a container gets.",
            choices=["none", "single", "all"],
        ),
        Option("resourceManager", "-resource-manager", bool, "Only for Intel's images 0.22 to 0.32."),
    ],
    sample={"sharedDevNum": 1, "enableMonitoring": True},
    checks=[
        Check(
            "!has(self.preferredAllocationPolicy) || self.preferredAllocationPolicy == 'none'"
            " || (has(self.sharedDevNum) && self.sharedDevNum > 1)",
            "the balanced and packed policies need a sharedDevNum above 1",
        ),
        Check(f"!({_stated('allowIDs')} && {_stated('denyIDs')})", "give allowIDs or denyIDs, not both"),
    ],
    init=plugins_init.gpu,
    uses_cdi=True,
)

_QAT = PluginKind(
    "qat",
    label="qat",
    options=[
        Option(
            "dpdkDriver",
            "-dpdk-driver",
            str,
            "The driver that virtual functions are moved to.",
            "vfio-pci",
            choices=["igb_uio", "vfio-pci"],
        ),
        Option(
            "kernelVfDrivers",
            "-kernel-vf-drivers",
            list,
            "The generations of QAT to offer, by their virtual functions' drivers.",
            ["c6xxvf", "4xxxvf"],
            choices=list(GENERATIONS),
        ),
        Option("maxNumDevices", "-max-num-devices", int, "The most virtual functions to take on a node.", 32),
        Option(
            "preferredAllocationPolicy",
            "-allocation-policy",
            str,
            "Spread a container's functions over the devices, or fill one device first.",
            choices=["balanced", "packed"],
        ),
        _PROVISIONING,
    ],
    sample={"kernelVfDrivers": ["c6xxvf", "4xxxvf", "420xxvf", "6xxxvf"], "maxNumDevices": 64},
    checks=[
        _NEEDS_INIT_IMAGE,
        Check(
            f"!{_stated('provisioningConfig')} || (has(self.kernelVfDrivers) && ("
            + " || ".join(f"'{name}' in self.kernelVfDrivers" for name in ("4xxxvf", "420xxvf", "6xxxvf"))
            + "))",
            "provisioningConfig needs 4xxxvf, 420xxvf or 6xxxvf in kernelVfDrivers",
        ),
    ],
    init=plugins_init.qat,
    writes_sysfs=True,
)

_DSA = PluginKind(
    "dsa",
    label="dsa",
    options=[
        Option(
            "driver",
            "-driver",
            str,
            "Offer work queues (idxd) or whole devices (vfio-pci).",
            "idxd",
            choices=["idxd", "vfio-pci"],
        ),
        _shared("shared work queue"),
        _PROVISIONING,
    ],
    sample={"sharedDevNum": 10},
    checks=[_NEEDS_INIT_IMAGE],
    init=plugins_init.dsa,
)

_IAA = PluginKind(
    "iaa",
    label="iaa",
    options=[_shared("shared work queue"), _PROVISIONING],
    sample={"sharedDevNum": 10},
    checks=[_NEEDS_INIT_IMAGE],
    init=plugins_init.iaa,
)

_NPU = PluginKind("npu", label="npu", options=[_shared("NPU")], sample={"sharedDevNum": 1})

PLUGINS = {plugin.family: plugin for plugin in (_SGX, _FPGA, _GPU, _QAT, _DSA, _IAA, _NPU)}


def sample(family: str, **spec: Any) -> Object:
    """Our resource for a family. `spec` adds fields, such as `tolerations`; empty ones are left out."""
    plugin = PLUGINS[family]
    stated = {field: value for field, value in spec.items() if value}
    return {
        "apiVersion": API_VERSION,
        "kind": plugin.kind.name,
        "metadata": {"name": SAMPLE_NAME, "labels": pods.labels(f"{family}-plugin")},
        "spec": {**plugin.sample, "nodeSelector": plugin.node_selector, **stated},
    }


def host_mounts(families: Iterable[str]) -> list[pods.Mount]:
    """What our `device-plugin` needs of the host to serve these families under `--host-prefix /host-`.

    /dev and /sys come whole: a pod starts whichever drivers a node has, and sees devices that come later.
    """
    plugins = [PLUGINS[family] for family in families]
    mounts = [
        pods.host_mount("kubeletsockets", KUBELET_PLUGIN_DIR, writable=True),
        pods.machine_mount("/dev"),
        pods.machine_mount("/sys"),
    ]
    if any(plugin.writes_sysfs for plugin in plugins):
        mounts += [
            pods.machine_mount(path)._replace(writable=True) for path in ("/sys/bus/pci", "/sys/devices")
        ]
    if any(plugin.uses_cdi for plugin in plugins):
        mounts.append(pods.host_mount("cdi", "/var/run/cdi", writable=True, kind="DirectoryOrCreate"))
    return mounts
