"""NFD's names, on which the worker, the master, the manifests and the tools must agree."""

from intel_k8s.kube.kinds import Kind, Object
from intel_k8s.kube.objects import Manifest

DOMAIN = "nfd.node.kubernetes.io"
NODE_NAME_LABEL = f"{DOMAIN}/node-name"  # ties a NodeFeature to its node
WORKER_VERSION_ANNOTATION = f"{DOMAIN}/worker.version"
UPDATE_REFUSED = "UpdateRefused"  # the reason of the Event that says what a Node cannot be given
MASTER_LEASE = "nfd-master.nfd.kubernetes.io"

NODE_FEATURE = Kind("nfd.k8s-sigs.io/v1alpha1", "NodeFeature")
NODE_FEATURE_RULE = Kind("nfd.k8s-sigs.io/v1alpha1", "NodeFeatureRule", namespaced=False)
NODE_FEATURE_GROUP = Kind("nfd.k8s-sigs.io/v1alpha1", "NodeFeatureGroup")
NODE_FEATURE_RULE_CRD = f"{NODE_FEATURE_RULE.plural}.{NODE_FEATURE_RULE.group}"
OPENSHIFT_RULE = Kind("nfd.openshift.io/v1alpha1", "NodeFeatureRule", namespaced=False)

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def convert_openshift_rule(rule: Manifest) -> Object:
    """Return a rule of OpenShift's NFD as a new NodeFeatureRule. The two groups share one schema.

    Owners are left behind, so that removing OpenShift's operator does not take the copy along.
    """
    stored = rule["metadata"]
    metadata = {
        "name": stored["name"],
        "labels": stored.get("labels"),
        "annotations": {
            key: text for key, text in stored.get("annotations", {}).items() if key != _LAST_APPLIED
        },
    }
    return {
        "apiVersion": NODE_FEATURE_RULE.api_version,
        "kind": NODE_FEATURE_RULE.name,
        "metadata": {key: value for key, value in metadata.items() if value},
        "spec": rule["spec"],
    }
