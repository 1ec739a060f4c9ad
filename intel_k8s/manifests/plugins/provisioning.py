"""What a pod needs in order to provision devices. No other pod gets any of it."""

from intel_k8s.base.errors import SetupError
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.options import CONFIG_FOLDER, Options
from intel_k8s.devices.views.pools import with_spec
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests.workloads import pods

# The entries of /sys/bus/*/devices are only links into /sys/devices.
WRITABLE_SYSFS = [pods.machine_mount(path)._replace(writable=True) for path in ("/sys/bus", "/sys/devices")]


def asked_of(family: str, spec: Object) -> Options | None:
    """Return a pool's options if it asks for provisioning. Raises SetupError if it asks wrongly."""
    entry = FAMILIES[family]
    if not (stated := entry.options.provisioning_in(spec)):
        return None
    try:
        options: Options = with_spec(entry.options(), spec)
    except ValueError as error:
        raise SetupError(str(error), fix="correct the pool") from error
    if CONFIG_FOLDER not in stated.values():  # only a node has that folder
        entry.planner().wanted_state(options, None)
    return options


def flags(family: str, spec: Object) -> list[str]:
    found = []
    for name, value in FAMILIES[family].options.provisioning_in(spec).items():
        text = ",".join(value) if isinstance(value, list) else str(value)
        text = (
            text.lower() if isinstance(value, bool) else text.replace("$", "$$")
        )  # the kubelet expands $(A)
        found.append(f"--{name.replace('_', '-')}={text}")
    return found


def mounts(family: str, spec: Object) -> list[pods.Mount]:
    stated = FAMILIES[family].options.provisioning_in(spec)
    if CONFIG_FOLDER not in stated.values():
        return WRITABLE_SYSFS if stated else []
    config = {"configMap": {"name": spec["provisioningConfig"]}}
    return [*WRITABLE_SYSFS, pods.Mount(f"intel-{family}-config-volume", config, CONFIG_FOLDER)]
