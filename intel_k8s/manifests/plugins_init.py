"""Each family's init container: the names, mounts and variables that Intel's init images expect."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from intel_k8s.devices.fpga.ports import HOOK_PATH
from intel_k8s.devices.qat import GENERATIONS
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests import pods
from intel_k8s.nfd.config import CONFIG_DIR

_BINARY = "/usr/local/lib/intel-k8s/intel-k8s"  # in our image; it needs no Python on the host
_NFD_HOOKS = f"{CONFIG_DIR}/source.d/"


class InitContainer(NamedTuple):
    name: str
    mounts: Sequence[pods.Mount]
    env: Sequence[Object] = ()
    privileged: bool = False
    installs: str = ""  # where our own image puts our binary
    always: bool = False  # and not only when the resource has an initImage

    def container(self, image: str, *, ours: bool, resources: Object) -> Object:
        """`ours` says that the image is intel-k8s. Any other runs its own entry point."""
        context: Object = {"readOnlyRootFilesystem": True}
        context |= {"privileged": True} if self.privileged else {"allowPrivilegeEscalation": False}
        container = {"name": self.name, "image": image, "imagePullPolicy": "IfNotPresent"}
        optional: Object = {"env": list(self.env), "resources": resources}
        if ours and self.installs:
            context = pods.hardened(root=True)
            optional["command"] = ["sh", "-c", _install_script(self.installs)]
        return {
            **container,
            **{key: value for key, value in optional.items() if value},
            "securityContext": context | {"seLinuxOptions": {"type": "container_device_plugin_init_t"}},
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "volumeMounts": pods.volume_mounts(self.mounts),
        }


def _install_script(target: str) -> str:
    # The old file may be running, so it is replaced by a rename. NFD passes over names that start with a dot.
    folder, name = posixpath.split(target)
    return f"cp -f {_BINARY} {folder}/.{name}.new && mv -f {folder}/.{name}.new {target}"


def _folder(name: str, path: str) -> pods.Mount:
    return pods.host_mount(name, path, writable=True, kind="DirectoryOrCreate")


def _config(spec: Object, name: str, path: str, **source: int) -> list[pods.Mount]:
    config_map = spec.get("provisioningConfig")
    return [pods.Mount(name, {"configMap": {"name": config_map, **source}}, path)] if config_map else []


def sgx(spec: Object) -> InitContainer:
    hooks = _folder("nfd-features", _NFD_HOOKS)
    return InitContainer("intel-sgx-initcontainer", [hooks], installs=f"{_NFD_HOOKS}intel-sgx-epchook")


def gpu(spec: Object) -> InitContainer:
    return InitContainer("intel-gpu-initcontainer", [_folder("nfd-sources", _NFD_HOOKS)])


def fpga(spec: Object) -> InitContainer:
    # A node's annotation can choose region mode whatever the resource says, so every node gets the hook.
    return InitContainer(
        "intel-fpga-initcontainer",
        [_folder("intel-fpga-sw", posixpath.dirname(HOOK_PATH))],
        installs=HOOK_PATH,
        always=True,
    )


def qat(spec: Object) -> InitContainer:
    drivers = spec.get("kernelVfDrivers") or ()
    ids = " ".join(each for name in drivers if name in GENERATIONS for each in GENERATIONS[name].physical_ids)
    return InitContainer(
        "intel-qat-initcontainer",
        [
            pods.host_mount("sysfs", "/sys", writable=True),
            *_config(spec, "intel-qat-config-volume", "/qat-init/conf", defaultMode=0o440),
        ],
        [{"name": "ENABLED_QAT_PF_PCIIDS", "value": ids}, pods.node_name()],
        privileged=True,
    )


def dsa(spec: Object) -> InitContainer:
    common = _work_queues("intel-idxd-config-initcontainer", "dsa", spec)
    return common._replace(
        mounts=[*common.mounts, pods.host_mount("sys-bus-pci", "/sys/bus/pci", writable=True)],
        env=[*common.env, {"name": "DSA_DRIVER", "value": spec.get("driver") or "idxd"}],
    )


def iaa(spec: Object) -> InitContainer:
    return _work_queues("intel-iaa-initcontainer", "iaa", spec)


def _work_queues(name: str, family: str, spec: Object) -> InitContainer:
    return InitContainer(
        name,
        [
            pods.host_mount("sys-bus-dsa", "/sys/bus/dsa", writable=True),
            pods.host_mount("sys-devices", "/sys/devices", writable=True),
            pods.Mount("scratch", {"emptyDir": {}}, "/idxd-init/scratch", writable=True),
            *_config(spec, f"intel-{family}-config-volume", "/idxd-init/conf"),
        ],
        [pods.node_name(), {"name": "DEVICE_TYPE", "value": family}],
        privileged=True,
    )
