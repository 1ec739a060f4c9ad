"""Objects in the shape that NFD and Intel's operator have in a cluster."""

from intel_k8s.nfd.api import NODE_NAME_LABEL
from intel_k8s.nfd.config import CONFIG_DIR
from tests.cluster.busybox import BUSYBOX

NFD = "node-feature-discovery"
INTEL = "inteldeviceplugins-system"
NFD_API = "nfd.k8s-sigs.io/v1alpha1"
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
