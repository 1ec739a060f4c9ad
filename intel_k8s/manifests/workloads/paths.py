"""The host's folders that the values under `paths` move. In a container each stays where it usually is."""

from collections.abc import Iterable, Mapping

from intel_k8s.kubelet import CDI_DIR, PLUGIN_DIR
from intel_k8s.manifests.workloads import pods

# The first that holds a path moves it. A kubelet with another --root-dir leaves device-plugins where it was.
USUAL = {"devicePlugins": PLUGIN_DIR, "kubelet": "/var/lib/kubelet", "cdi": CDI_DIR}


def moved(mounts: Iterable[pods.Mount], paths: Mapping[str, str]) -> list[pods.Mount]:
    return [_moved(mount, paths) for mount in mounts]


def _moved(mount: pods.Mount, paths: Mapping[str, str]) -> pods.Mount:
    source = mount.source.get("hostPath", {})
    for name, usual in USUAL.items():
        if f"{source.get('path')}/".startswith(f"{usual}/"):
            path = paths.get(name, usual) + source["path"].removeprefix(usual)
            return mount._replace(source={"hostPath": source | {"path": path}})
    return mount
