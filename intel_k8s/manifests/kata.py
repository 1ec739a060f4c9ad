"""Kata Containers: its own installer, kata-deploy, with that installer's RBAC and three RuntimeClasses.

A change to the pod template rolls the installer, whose clean-up can crash running Kata pods. So nothing here
follows our version or our shared pod defaults, and a test pins the result.
"""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from intel_k8s.errors import UsageError
from intel_k8s.formats.kinds import DAEMON_SET, Object
from intel_k8s.manifests import pods

DEFAULT_IMAGE = "quay.io/kata-containers/kata-deploy:3.20.0"
INSTALLED_LABEL = "katacontainers.io/kata-runtime"  # the installer sets it when a node is done

Shape = Literal["dbus", "script", "binary"]  # the installer's generations, oldest first
Distribution = Literal["k8s", "k3s", "rke2", "k0s", "microk8s"]

_NAME = "kata-deploy"
_SCRIPT = "/opt/kata-artifacts/scripts/kata-deploy.sh"
_HEALTH_PORT = 8090
_MEMORY_OVERHEAD = {"qemu": "160Mi", "clh": "130Mi", "fc": "130Mi"}
_CONTAINERD_FOLDERS: dict[Distribution, str] = {
    "k8s": "/etc/containerd/",
    "k3s": "/var/lib/rancher/k3s/agent/etc/containerd/",
    "rke2": "/var/lib/rancher/rke2/agent/etc/containerd/",
    "k0s": "/etc/k0s/containerd.d/",
    "microk8s": "/var/snap/microk8s/current/args/",
}


def kata(
    *,
    image: str = DEFAULT_IMAGE,
    namespace: str = "kube-system",
    shape: Shape | None = None,
    distribution: Distribution = "k8s",
    pull_secret: str = "",
    tolerations: Sequence[Object] = (),
    resources: Object | None = None,
) -> list[Object]:
    """In the order to apply them, without the Namespace. `shape` overrides what the image's tag implies."""
    shape = shape or shape_of(image)
    container, mounts = _installer(shape, distribution)
    container |= {"image": image} | ({"resources": resources} if resources else {})
    optional = {
        "hostPID": shape == "script",
        "terminationGracePeriodSeconds": 600 if shape == "binary" else None,  # it cleans up on SIGTERM
        "imagePullSecrets": [{"name": pull_secret}] if pull_secret else None,
        "tolerations": list(tolerations),
    }
    account, *_ = rights = _rights(shape, namespace)
    pod = {
        "serviceAccountName": account["metadata"]["name"],
        "enableServiceLinks": False,
        "containers": [container],
        "volumes": [mount.volume() for mount in mounts],
    } | {key: value for key, value in optional.items() if value}
    installer = _object(DAEMON_SET.api_version, DAEMON_SET.name, _NAME, namespace) | {
        "spec": {
            "selector": {"matchLabels": {"name": _NAME}},
            "updateStrategy": pods.one_at_a_time(),
            "template": {"metadata": {"labels": {"name": _NAME}}, "spec": pod},
        }
    }
    return [*rights, installer, *(_runtime_class(shim, shape) for shim in _MEMORY_OVERHEAD)]


def shape_of(image: str) -> Shape:
    tag = image.partition("@")[0].rpartition("/")[2].partition(":")[2]
    match = re.match(r"v?([0-9]{1,4})\.([0-9]{1,4})\b", tag)
    if match is None:
        raise UsageError(
            f"the Kata image {image!r} has no version in its tag, and the installer's pod depends on it",
            fix=f"use a tag such as :3.20.0, or state the pod's shape ({', '.join(get_args(Shape))})",
        )
    version = int(match[1]), int(match[2])
    return "dbus" if version < (3, 2) else "script" if version < (3, 26) else "binary"


def _object(api_version: str, kind: str, name: str, namespace: str = "") -> Object:
    metadata = {
        "name": name,
        **({"namespace": namespace} if namespace else {}),
        "labels": pods.labels("kata"),
    }
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


def _rights(shape: Shape, namespace: str) -> list[Object]:
    """Under the names that Kata's own manifests use, so that an earlier install is updated in place."""
    rules = [("", "nodes", "get patch")]
    names = f"{_NAME}-sa", f"{_NAME}-role", f"{_NAME}-rb"
    if shape == "dbus":
        names = "kata-label-node", "node-labeler", "kata-label-node-rb"
    elif shape == "script":  # it needs no right to RuntimeClasses, as we make them
        rules += [("apps", "daemonsets", "list")]
    else:
        rules += [("", "nodes/proxy", "get"), ("apps", "daemonsets", "get list watch")]
    account, role, binding = names
    group = "rbac.authorization.k8s.io"
    granted = [
        {"apiGroups": [api], "resources": [what], "verbs": verbs.split()} for api, what, verbs in rules
    ]
    bound = {
        "roleRef": {"apiGroup": group, "kind": "ClusterRole", "name": role},
        "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
    }
    return [
        _object("v1", "ServiceAccount", account, namespace),
        _object(f"{group}/v1", "ClusterRole", role) | {"rules": granted},
        _object(f"{group}/v1", "ClusterRoleBinding", binding) | bound,
    ]


def _installer(shape: Shape, distribution: Distribution) -> tuple[Object, list[pods.Mount]]:
    def writable(name: str, path: str, *, at: str = "", kind: str = "") -> pods.Mount:
        return pods.host_mount(name, path, at=at, writable=True, kind=kind)

    mounts = [
        writable("crio-conf", "/etc/crio/"),
        writable("containerd-conf", _CONTAINERD_FOLDERS[distribution], at="/etc/containerd/"),
    ]
    artifacts = writable("kata-artifacts", "/opt/kata/", kind="DirectoryOrCreate")
    shims = " ".join(_MEMORY_OVERHEAD)
    variables: dict[str, str] = {}
    container: Object = {
        "command": ["bash", "-c", f"{_SCRIPT} install"],
        "lifecycle": {"preStop": {"exec": {"command": ["bash", "-c", f"{_SCRIPT} cleanup"]}}},
        "securityContext": {"privileged": shape == "script"},
    }
    if shape == "dbus":
        mounts += [
            artifacts,
            writable("dbus", "/var/run/dbus"),
            writable("systemd", "/run/systemd"),
            writable("local-bin", "/usr/local/bin/"),
        ]
    elif shape == "script":
        mounts.append(writable("host", "/", at="/host/"))
        variables = {
            "DEBUG": "false",
            "SHIMS": shims,
            "DEFAULT_SHIM": "qemu",
            "CREATE_RUNTIMECLASSES": "false",
            "CREATE_DEFAULT_RUNTIMECLASS": "false",
        }
    else:
        mounts += [
            artifacts,
            writable("systemd-units", "/etc/systemd/system", kind="DirectoryOrCreate"),
            writable("systemd", "/run/systemd/private", kind="Socket"),
            writable("run-lock", "/run/lock", at="/host-run-lock"),
            pods.Mount("tmp", {"emptyDir": {}}, "/tmp", writable=True),
            pods.host_mount("boot", "/boot"),
            pods.host_mount("machine-id", "/etc/machine-id", at="/host-machine-id"),
            *(
                pods.host_mount(f"{parent}{name}".replace("/", "-")[1:], parent + name, at=inside + name)
                for parent, inside in (
                    ("/", "/host-"),
                    ("/usr/", "/host-usr/"),
                    ("/usr/local/", "/host-usr-local/"),
                )
                for name in ("bin", "sbin")
            ),
        ]
        variables = {
            "DAEMONSET_NAME": _NAME,
            "DEBUG": "false",
            "SHIMS_X86_64": shims,
            "DEFAULT_SHIM_X86_64": "qemu",
            "K8S_DISTRIBUTION": distribution,
            "HEALTH_PORT": str(_HEALTH_PORT),
        }
        container = {
            "command": ["/usr/bin/kata-deploy", "install"],
            "readinessProbe": {"httpGet": {"path": "/readyz", "port": _HEALTH_PORT}},
            "securityContext": {"privileged": False, "readOnlyRootFilesystem": True},
        }
    return {
        "name": "kube-kata",
        "imagePullPolicy": "IfNotPresent",
        **container,
        "env": [pods.node_name(), *({"name": name, "value": value} for name, value in variables.items())],
        "volumeMounts": pods.volume_mounts(mounts),
    }, mounts


def _runtime_class(shim: str, shape: Shape) -> Object:
    memory = "320Mi" if (shim, shape) == ("qemu", "binary") else _MEMORY_OVERHEAD[shim]
    return _object("node.k8s.io/v1", "RuntimeClass", f"kata-{shim}") | {
        "handler": f"kata-{shim}",
        "overhead": {"podFixed": {"cpu": "250m", "memory": memory}},
        "scheduling": {"nodeSelector": {INSTALLED_LABEL: "true"}},
    }
