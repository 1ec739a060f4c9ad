"""The master's metrics, under NFD's names where it has them."""

from prometheus_client import Counter, Gauge, Histogram

from intel_k8s import __version__

Gauge("nfd_master_build_info", "The master's version.", ["version"]).labels(__version__).set(1)
Gauge("nfd_gc_build_info", "The garbage collector's version.", ["version"]).labels(__version__).set(1)

UPDATE_REQUESTS = Counter("nfd_master_node_update_requests_total", "Times that a node was looked at.")
UPDATES = Counter("nfd_master_node_updates_total", "Times that a node had to be changed.")
UPDATE_FAILURES = Counter("nfd_master_node_update_failures_total", "Updates of a node that failed.")
REJECTED = {
    "label": Counter("nfd_master_node_labels_rejected_total", "Labels that were left out."),
    "annotation": Counter("intel_k8s_node_annotations_rejected_total", "Annotations that were left out."),
    "resource": Counter("nfd_master_node_extendedresources_rejected_total", "Resources that were left out."),
    "taint": Counter("nfd_master_node_taints_rejected_total", "Taints that were left out."),
}
RULE_SECONDS = Histogram(
    "nfd_master_nodefeaturerule_processing_duration_seconds",
    "Time to run all rules on one set of features.",
    buckets=(0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.1, 1),
)
RULE_ERRORS = Counter("nfd_master_nodefeaturerule_processing_errors_total", "Rules that failed on a node.")
DELETED = Counter("nfd_gc_objects_deleted_total", "Objects of departed nodes that were deleted.", ["kind"])
DELETE_FAILURES = Counter("nfd_gc_object_delete_failures_total", "Such deletions that failed.", ["kind"])

PENDING = Gauge("intel_k8s_master_pending_nodes", "Nodes that wait for an update or for a retry.")
BROKEN_RULES = Gauge("intel_k8s_master_broken_rules", "Rules that are broken whatever the node.")
CONFIG_STALE = Gauge("intel_k8s_master_config_stale", "Whether an earlier config stands in for a broken one.")
REFUSED_NODES = Gauge("intel_k8s_master_refused_nodes", "Nodes for which the API server refuses some change.")
