"""The table of sources."""

from collections.abc import Iterable

from intel_k8s.nfd.features import (
    cpu,
    custom,
    fake,
    iommu,
    kernel,
    local,
    memory,
    network,
    pci,
    storage,
    system,
    usb,
)
from intel_k8s.nfd.features.model import Source

# Where two give the same label, the later one wins.
SOURCES: dict[str, Source] = {
    source.name: source
    for source in (
        cpu.SOURCE,
        fake.SOURCE,
        iommu.SOURCE,
        kernel.SOURCE,
        memory.SOURCE,
        network.SOURCE,
        fake.PANICKING_SOURCE,
        pci.SOURCE,
        storage.SOURCE,
        system.SOURCE,
        usb.SOURCE,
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
            chosen |= {iommu.SOURCE.name} if legacy else set()
        elif name == "-all":
            chosen.clear()
        elif name.removeprefix("-") not in SOURCES:
            problems.append(f"the unknown source {name[:80]!r} is skipped; there are {', '.join(SOURCES)}")
        elif name.startswith("-"):
            chosen.discard(name[1:])
        else:
            chosen.add(name)
    return [source for source in SOURCES.values() if source.name in chosen]
