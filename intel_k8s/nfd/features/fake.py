"""Two sources for trying an installation out: one gives what the config says, the other always fails."""

from intel_k8s.nfd.features.model import Labels, Probe, Source
from intel_k8s.nfd.featureset import Features


def _features(probe: Probe) -> Features:
    config = probe.config.fake
    return Features(
        flags={"fake.flag": config.flag_features},
        attributes={"fake.attribute": config.attribute_features},
        instances={"fake.instance": list(config.instance_features)},
    )


def _labels(probe: Probe, found: Features) -> Labels:
    return probe.config.fake.labels


def _panic(probe: Probe, found: Features) -> Labels:
    raise RuntimeError("fake panic error")


SOURCE = Source("fake", (_features,), _labels, default=False)
PANICKING_SOURCE = Source("panic_fake", (), _panic, default=False)
