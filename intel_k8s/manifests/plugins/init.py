"""A plugin's init container, from its family's description."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests.workloads import pods


class InitContainer(NamedTuple):
    name: str
    mounts: Sequence[pods.Mount]
    env: Sequence[Object] = ()
    privileged: bool = False
    installs: str = ""  # where our own image puts our binary

    def container(self, image: str, *, ours: bool, resources: Object) -> Object:
        """Return the container. `ours` says that the image is ours; another runs its own entry point."""
        context: Object = {"readOnlyRootFilesystem": True}
        context |= {"privileged": True} if self.privileged else {"allowPrivilegeEscalation": False}
        container = {"name": self.name, "image": image, "imagePullPolicy": "IfNotPresent"}
        optional: Object = {"env": list(self.env), "resources": resources}
        if ours and self.installs:
            context = pods.hardened(root=True)
            optional["command"] = ["sh", "-c", _install_script(self.installs)]
        return {
            **container,
            **pods.non_empty(optional),
            "securityContext": context | {"seLinuxOptions": {"type": pods.SELINUX_TYPE}},
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "volumeMounts": pods.volume_mounts(self.mounts),
        }


def _install_script(target: str) -> str:
    # The old file may be running, so it is replaced by a rename. NFD passes over names that start with a dot.
    folder, name = posixpath.split(target)
    return f"cp -f {pods.BINARY} {folder}/.{name}.new && mv -f {folder}/.{name}.new {target}"


def init_container(family: str, spec: Object, *, always: bool = False) -> InitContainer | None:
    """Return the init container that a pool's spec calls for, if any."""
    init = FAMILIES[family].resource.init
    if not init or not (always or spec.get("initImage")):
        return None
    mounts = [
        pods.host_mount(name, path, writable=True, kind=kind)
        for paths, kind in ((init.folders, "DirectoryOrCreate"), (init.sysfs, ""))
        for name, path in paths.items()
    ]
    if init.scratch:
        mounts.append(pods.Mount("scratch", {"emptyDir": {}}, init.scratch, writable=True))
    if name := spec.get("provisioningConfig"):
        mounts.append(
            pods.Mount(f"intel-{family}-config-volume", {"configMap": {"name": name}}, init.config_path)
        )
    env = pods.variables(init.variables(spec))
    return InitContainer(init.name, mounts, env and [pods.node_name(), *env], bool(init.sysfs), init.installs)
