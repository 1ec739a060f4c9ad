"""The definition of a feature source, and the helpers with which sources read the host."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from intel_k8s.host.machine import Host
from intel_k8s.nfd.features.config import Sources
from intel_k8s.nfd.features.hooks import Hooks
from intel_k8s.nfd.featureset import Features

Labels = dict[str, str]


@dataclass
class Probe:
    """What the sources are given in one pass over a machine, and where they report problems."""

    host: Host
    config: Sources
    node: str
    legacy: bool
    hooks: Hooks
    problems: list[str] = field(default_factory=list)  # about single items, which are left out
    earlier: Mapping[str, Features] = field(default_factory=dict)  # by source, as of the last pass
    kernel_option_labels: Mapping[str, str] = field(default_factory=dict)  # the feature has lost the quotes
    valid_until: float = math.inf  # the Unix time at which something that was found expires


class Source(NamedTuple):
    """Finds features and labels of one kind. If a reader raises, what it gave before stays."""

    name: str
    readers: tuple[Callable[[Probe], Features], ...]
    labels: Callable[[Probe, Features], Labels]
    prefixed: bool = True  # its labels are named `<source>-<name>`
    default: bool = True  # `all` includes it
    subsystems: tuple[str, ...] = ()  # those whose uevents can change its findings


def entries(host: Host, directory: str) -> list[str]:
    """The names in a directory, and none if it is missing. Raises OSError if we cannot tell."""
    try:
        return host.list_directory(directory)
    except FileNotFoundError:
        return []


def content(host: Host, path: str) -> bytes | None:
    """Return a file's bytes, or None if it is missing. Raises OSError if we cannot tell."""
    try:
        return host.read_bytes(path)
    except FileNotFoundError:
        return None


def as_unicode(name: str) -> str:
    """Replace the bytes of a file's name that JSON cannot hold."""
    return name.encode(errors="replace").decode()


def boolean(value: object) -> str:
    return "true" if value else "false"


def true_for(conditions: Mapping[str, object]) -> dict[str, str]:
    return {name: "true" for name, holds in conditions.items() if holds}


def attribute_labels(found: Features, feature: str, prefix: str, leave_out: Iterable[str] = ()) -> Labels:
    elements = found.attributes.get(feature, {})
    return {f"{prefix}.{name}": value for name, value in elements.items() if name not in leave_out}


def is_true(found: Features, feature: str, element: str) -> bool:
    return found.attributes.get(feature, {}).get(element) == "true"


def number(text: str | None) -> int:
    """Parse a count from sysfs. Anything else gives 0."""
    return int(text) if text and text.isdecimal() and len(text) < 20 else 0
