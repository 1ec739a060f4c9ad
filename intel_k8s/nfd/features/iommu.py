"""Whether there is an IOMMU: a label that NFD gave up to v0.11. It never had a feature."""

from intel_k8s.nfd.features.model import Labels, Probe, Source, entries, true_for
from intel_k8s.nfd.featureset import Features


def _labels(probe: Probe, found: Features) -> Labels:
    return true_for({"enabled": entries(probe.host, "/sys/class/iommu")})


SOURCE = Source("iommu", (), _labels, default=False, subsystems=("iommu",))
