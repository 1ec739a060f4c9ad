"""NFD's names, on which the worker, the master, the manifests and the tools must agree."""

from intel_k8s.kube.kinds import Kind

DOMAIN = "nfd.node.kubernetes.io"
NODE_NAME_LABEL = f"{DOMAIN}/node-name"  # ties a NodeFeature to its node
WORKER_VERSION_ANNOTATION = f"{DOMAIN}/worker.version"
UPDATE_REFUSED = "UpdateRefused"  # the reason of the Event that says what a Node cannot be given
MASTER_LEASE = "nfd-master.nfd.kubernetes.io"

NODE_FEATURE = Kind("nfd.k8s-sigs.io/v1alpha1", "NodeFeature")
NODE_FEATURE_RULE = Kind("nfd.k8s-sigs.io/v1alpha1", "NodeFeatureRule", namespaced=False)
NODE_FEATURE_GROUP = Kind("nfd.k8s-sigs.io/v1alpha1", "NodeFeatureGroup")
NODE_FEATURE_RULE_CRD = f"{NODE_FEATURE_RULE.plural}.{NODE_FEATURE_RULE.group}"
NODE_RESOURCE_TOPOLOGY = Kind("topology.node.k8s.io/v1alpha2", "NodeResourceTopology", namespaced=False)
OPENSHIFT_RULE = Kind("nfd.openshift.io/v1alpha1", "NodeFeatureRule", namespaced=False)
