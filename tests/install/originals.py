"""Objects in the shape that NFD and Intel's operator have in a cluster."""

from intel_k8s.nfd.api import NODE_NAME_LABEL
from intel_k8s.nfd.config import CONFIG_DIR
from tests.cluster.busybox import BUSYBOX
from tests.install.support import add_node

NFD = "node-feature-discovery"
INTEL = "inteldeviceplugins-system"
NFD_API = "nfd.k8s-sigs.io/v1alpha1"
NFD_IMAGE = "registry.example.com/nfd/node-feature-discovery:v0.17.3"
AVX, ODD = "feature.node.kubernetes.io/cpu-cpuid.AVX", "feature.node.kubernetes.io/odd"
TRACKED = {AVX: "true", ODD: "true", "example.com/ruled": "true"}
LINUX = {"kubernetes.io/os": "linux"}
FEATURES = {"attributes": {"kernel.version": {"elements": {"major": "6"}}}}
WORKER_CONFIG = """\
sources:
  custom:
    - name: site
      labels: {example.com/site: north}
      matchFeatures: [{feature: kernel.version}]
"""


def thing(api_version, kind, name, namespace=None, **fields):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def workload(kind, name, namespace, container, labels=None, **pod):
    labels = labels or {"app": name}
    pod = {"containers": [{"name": "main", "image": BUSYBOX} | container], **pod}
    template = {"metadata": {"labels": labels}, "spec": pod | {"terminationGracePeriodSeconds": 1}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return thing("apps/v1", kind, name, namespace, spec=spec)


def nfd(image, master_flags=(), worker_flags=(), namespace=NFD):
    """A master, and workers whose NodeFeatures belong to their pods."""
    variables = {"NODE_NAME": "spec.nodeName", "POD_NAME": "metadata.name", "POD_UID": "metadata.uid"}
    worker = {
        "image": image,
        "command": ["nfd-worker"],
        "args": list(worker_flags),
        "env": [{"name": k, "valueFrom": {"fieldRef": {"fieldPath": v}}} for k, v in variables.items()],
        "volumeMounts": [
            {"name": "conf", "mountPath": CONFIG_DIR},
            {"name": "sys", "mountPath": "/host-sys"},
        ],
    }
    items = [{"key": "their.conf", "path": "nfd-worker.conf"}]
    volumes = [
        {"name": "conf", "configMap": {"name": "release-worker-conf", "items": items}},
        {"name": "sys", "hostPath": {"path": "/sys"}},
    ]
    master = {"image": image, "command": ["nfd-master"], "args": list(master_flags)}
    rbac = "rbac.authorization.k8s.io"
    binding = {
        "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": "cluster-admin"},
        "subjects": [{"kind": "ServiceAccount", "name": "default", "namespace": namespace}],
    }
    return [
        thing("v1", "Namespace", namespace),
        thing(f"{rbac}/v1", "ClusterRoleBinding", "their-nfd", **binding),
        thing("v1", "ConfigMap", "release-worker-conf", namespace, data={"their.conf": WORKER_CONFIG}),
        workload("Deployment", "nfd-master", namespace, master),
        workload("DaemonSet", "nfd-worker", namespace, worker, volumes=volumes),
    ]


def node_feature(name, node, namespace=NFD, **spec):
    feature = thing(NFD_API, "NodeFeature", name, namespace, spec=spec)
    feature["metadata"]["labels"] = {NODE_NAME_LABEL: node}
    return feature


def rule(name, label):
    always = {"name": name, "labels": {label: "true"}, "matchFeatures": [{"feature": "kernel.version"}]}
    return thing(NFD_API, "NodeFeatureRule", name, spec={"rules": [always]})


def operator():
    """Its Deployment, which only sleeps, and its registrations, which nothing answers."""

    def registration(kind, hook, group, resource):
        service = {"namespace": INTEL, "name": "intel-deviceplugins-webhook-service"}
        rules = [{"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource], "operations": ["*"]}]
        entry = {
            "name": hook,
            "clientConfig": {"service": service},
            "rules": rules,
            "failurePolicy": "Fail" if group else "Ignore",
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        name = f"intel-deviceplugins-{hook.partition('.')[0]}"
        return thing("admissionregistration.k8s.io/v1", kind, name, webhooks=[entry])

    container = {"name": "intel-deviceplugin-operator"}
    labels = {"control-plane": "controller-manager"}
    return [
        thing("v1", "Namespace", INTEL),
        workload("Deployment", "intel-deviceplugins-controller-manager", INTEL, container, labels),
        registration("MutatingWebhookConfiguration", "sgx.mutator.webhooks.intel.com", "", "podtemplates"),
        registration(
            "ValidatingWebhookConfiguration",
            "vgpudeviceplugin.kb.io",
            "deviceplugin.intel.com",
            "gpudeviceplugins",
        ),
    ]


def sgx_resource(name="theirs", **spec):
    selector = {"intel.feature.node.kubernetes.io/sgx": "true"}
    spec = {"enclaveLimit": 7, "provisionLimit": 7, "nodeSelector": selector} | spec
    return thing("deviceplugin.intel.com/v1", "SgxDevicePlugin", name, spec=spec)


def plugin_daemon_set(resource=None, namespace=INTEL):
    """As Intel's operator makes it for a stored resource, or as it is deployed without one."""
    labels = {"app": "intel-sgx-plugin"}
    found = workload("DaemonSet", "intel-sgx-plugin-theirs", namespace, {"name": "intel-sgx-plugin"}, labels)
    if resource:
        owner = {key: resource[key] for key in ("apiVersion", "kind")}
        owner |= {key: resource["metadata"][key] for key in ("name", "uid")}
        found["metadata"]["ownerReferences"] = [owner | {"controller": True}]
    return found


def plugin(family, flags="", name="", namespace=INTEL, image=BUSYBOX, **pod):
    """A plugin's DaemonSet with no operator. With our image, it serves the node's simulated hardware."""
    folders = {
        "/var/lib/kubelet/device-plugins": "",
        "/var/run/cdi": "",
        "/dev": "/host-dev",
        "/sys": "/host-sys",
    }
    container = {
        "name": f"intel-{family}-plugin",
        "image": image,
        "command": [f"intel_{family}_device_plugin"],
        "args": flags.split(),
        "env": [{"name": "INTEL_K8S_HOST_PREFIX", "value": "/host-"}],
        "volumeMounts": [
            {"name": f"v{n}", "mountPath": to or at} for n, (at, to) in enumerate(folders.items())
        ],
    }
    volumes = [{"name": f"v{n}", "hostPath": {"path": at}} for n, at in enumerate(folders)]
    pod["volumes"] = volumes + pod.get("volumes", [])
    return workload("DaemonSet", name or f"their-{family}", namespace, container, **pod)


def pod_of(workload):
    return workload["spec"]["template"]["spec"]


def add_nfd(server, namespace=NFD, **flags):
    """With one node that it has labelled."""
    server.client.apply(nfd(NFD_IMAGE, namespace=namespace, **flags), rule("theirs", "example.com/ruled"))
    feature = node_feature("n1", "n1", namespace, features=FEATURES, labels={AVX: "true", ODD: "true"})
    feature["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Pod", "name": "w", "uid": "1"}]
    feature["metadata"]["annotations"] = {"nfd.node.kubernetes.io/worker.version": "v0.17.3"}
    server.client.create(feature)
    return add_node(server, "n1", TRACKED)


def add_intel(server):
    resource = server.client.create(sgx_resource())
    server.client.apply(operator(), plugin_daemon_set(resource))


def add_plugin(server, family, flags="", name="", **pod):
    server.client.apply(thing("v1", "Namespace", INTEL), plugin(family, flags, name, **pod))


def our_pod(server, kind, name):
    return pod_of(server.client.get(kind.path("intel-k8s", f"intel-k8s-{name}")))


def changed(workload, container=None, metadata=None, **pod):
    pod_of(workload).update(pod)
    pod_of(workload)["containers"][0] |= container or {}
    return workload | {"metadata": workload["metadata"] | (metadata or {})}


def worker(name="nfd-worker", flags=()):
    return workload("DaemonSet", name, INTEL, {"command": ["nfd-worker", *flags]})
