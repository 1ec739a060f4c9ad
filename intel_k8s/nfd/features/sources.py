"""The table of sources, and the two fake ones with which to try an installation out."""

from collections.abc import Iterable

from intel_k8s.nfd.features import buses, cpu, custom, kernel, local, memory, peripherals, system
from intel_k8s.nfd.features.model import Labels, Probe, Source
from intel_k8s.nfd.featureset import Features


def _fake_features(probe: Probe) -> Features:
    config = probe.config.fake
    return Features(
        flags={"fake.flag": config.flag_features},
        attributes={"fake.attribute": config.attribute_features},
        instances={"fake.instance": list(config.instance_features)},
    )


def _fake_labels(probe: Probe, found: Features) -> Labels:
    return probe.config.fake.labels


def _panic(probe: Probe, found: Features) -> Labels:
    raise RuntimeError("fake panic error")


# Where two give the same label, the later one wins.
SOURCES: dict[str, Source] = {
    source.name: source
    for source in (
        cpu.SOURCE,
        Source("fake", (_fake_features,), _fake_labels, default=False),
        buses.IOMMU,
        kernel.SOURCE,
        memory.SOURCE,
        peripherals.NETWORK,
        Source("panic_fake", (), _panic, default=False),
        buses.PCI,
        peripherals.STORAGE,
        system.SOURCE,
        buses.USB,
        custom.SOURCE,
        local.SOURCE,
    )
}


def select(names: Iterable[str], legacy: bool, problems: list[str]) -> list[Source]:
    """Apply a list such as `all,-usb,fake` from left to right."""
    chosen: set[str] = set()
    for name in map(str.strip, names):
        if name == "all":
            chosen |= {source.name for source in SOURCES.values() if source.default}
            chosen |= {buses.IOMMU.name} if legacy else set()
        elif name == "-all":
            chosen.clear()
        elif name.removeprefix("-") not in SOURCES:
            problems.append(f"the unknown source {name[:80]!r} is skipped; there are {', '.join(SOURCES)}")
        elif name.startswith("-"):
            chosen.discard(name[1:])
        else:
            chosen.add(name)
    return [source for source in SOURCES.values() if source.name in chosen]
