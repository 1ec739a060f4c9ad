"""The worker's metrics. Those that NFD has keep its names."""

from prometheus_client import Counter, Gauge, Histogram

from intel_k8s.nfd.features.discovery import Findings

BUILD_INFO = Gauge("nfd_worker_build_info", "The worker's version.", ["version"])
DISCOVERY_SECONDS = Histogram(
    "nfd_worker_feature_discovery_duration_seconds",
    "The time that a pass over all sources takes.",
    ["node"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.075, 0.1),
)
SOURCE_SECONDS = Gauge("intel_k8s_source_duration_seconds", "A source's time in the last pass.", ["source"])
SOURCE_FAILURES = Counter("intel_k8s_source_failures_total", "Passes in which a source failed.", ["source"])
LABELS = Gauge("intel_k8s_worker_labels", "The labels that the last pass found.")
CONFIG_STALE = Gauge(
    "intel_k8s_worker_config_stale", "Whether the config file is broken, so an older one holds."
)
PUBLICATIONS = Counter("intel_k8s_worker_publications_total", "Writes of the NodeFeature, and gRPC calls.")
PUBLISH_FAILURES = Counter("intel_k8s_worker_publish_failures_total", "Attempts to publish that failed.")


def record_pass(node: str, found: Findings) -> None:
    DISCOVERY_SECONDS.labels(node).observe(sum(found.seconds.values()))
    LABELS.set(len(found.labels))
    for source, seconds in found.seconds.items():
        SOURCE_SECONDS.labels(source).set(seconds)
        SOURCE_FAILURES.labels(source).inc(source in found.failed)
