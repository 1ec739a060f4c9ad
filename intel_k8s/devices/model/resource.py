"""How a family describes its pool. `manifests` makes the CRD and the DaemonSet from it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from intel_k8s.devices.model.options import SpecField

NFD_HOOKS = "/etc/kubernetes/node-feature-discovery/source.d/"


class Check(NamedTuple):
    rule: str  # CEL, on the spec
    message: str


class InitContainer(NamedTuple):
    """The init container, with the names, mounts and variables that Intel's init image expects."""

    name: str
    folders: Mapping[str, str] = {}  # the host's folders to make and fill, by volume name
    sysfs: Mapping[str, str] = {}  # the same for what it changes in /sys, which makes it privileged
    scratch: str = ""
    config_path: str = ""  # where it reads the pool's provisioningConfig
    variables: Callable[[Mapping[str, Any]], dict[str, str]] = lambda spec: {}
    installs: str = ""  # where our own image puts our binary


class HostFolder(NamedTuple):
    """A folder of the host that a plugin's pod mounts under its --host-prefix."""

    volume: str
    path: str
    writable: bool = False  # the kubelet then creates it if it is missing


class PodNeeds(NamedTuple):
    """What a pod needs in order to serve a family, beyond what every plugin's pod has."""

    folders: Sequence[HostFolder] = ()
    options: Mapping[str, str] = {}  # the family's, passed as variables
    privileged: bool = False
    scratch: bool = False  # an emptyDir at /tmp


class PodContext(NamedTuple):
    """What a family may look at to work out its `PodNeeds`."""

    spec: Mapping[str, Any]  # of the pool
    is_dra: bool  # the pod runs the DRA driver
    paths: Mapping[str, str]  # the values under `paths`
    binary: str  # where our single executable is in the image


class PluginResource(NamedTuple):
    """A family's kind of pool, such as GpuDevicePlugin, and the pods that serve it."""

    sample: Mapping[str, Any] = {}  # the spec of the one that we ship
    other_fields: Sequence[SpecField] = ()  # beside the family's options
    checks: Sequence[Check] = ()
    init: InitContainer | None = None
    has_hook: bool = False  # on the host. Our plugin installs it; beside another's, `init` always runs
    dra_fields: Sequence[str] = ("consumableCapacity", "extendedResource")  # of the spec's `dra`
    reads_node: bool = False
    writes_sysfs: bool = False
    # A family that has this is never served by the agent, so that other nodes' pods lack these rights.
    pod_needs: Callable[[PodContext], PodNeeds] | None = None
    paths: Mapping[str, str] = {}  # the values that it adds under `paths`, with their defaults
    switches: Sequence[str] = ()  # flags that an install passes to the agent and to the DRA driver
    opt_in: bool = False  # an install serves it only when asked to, because that changes the machine


def stated(field: str) -> str:
    """Return the CEL that holds if a spec has this field, and it is not empty."""
    return f"(has(self.{field}) && size(self.{field}) > 0)"


PROVISIONING_CONFIG = SpecField(
    "provisioningConfig", "", str, "A ConfigMap with Intel's settings, for the plugin or its initImage."
)
