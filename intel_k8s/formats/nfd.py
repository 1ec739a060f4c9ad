"""NFD's names, on which the worker, the master, the manifests and the tools must agree."""

DOMAIN = "nfd.node.kubernetes.io"
NODE_NAME_LABEL = f"{DOMAIN}/node-name"  # ties a NodeFeature to its node
WORKER_VERSION_ANNOTATION = f"{DOMAIN}/worker.version"
MASTER_LEASE = "nfd-master.nfd.kubernetes.io"
