"""What is known about a node, in the three kinds of feature that rules match on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(slots=True)
class Features:
    """Features by full name, such as `cpu.cpuid`. One name may appear under several kinds."""

    flags: dict[str, frozenset[str]] = field(default_factory=dict)
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    instances: dict[str, list[dict[str, str]]] = field(default_factory=dict)

    def merge(self, later: "Features") -> None:
        """Unite flags, let later attributes win and append instances.

        Elements are replaced and never edited, so feature sets can share them.
        """
        for name, flags in later.flags.items():
            self.flags[name] = self.flags[name] | flags if name in self.flags else flags
        for name, attributes in later.attributes.items():
            self.attributes[name] = (
                self.attributes[name] | attributes if name in self.attributes else attributes
            )
        for name, instances in later.instances.items():
            self.instances[name] = self.instances[name] + instances if name in self.instances else instances

    def only(self, wanted: Callable[[str], bool]) -> "Features":
        """The features whose names are wanted."""
        return Features(
            {name: flags for name, flags in self.flags.items() if wanted(name)},
            {name: attributes for name, attributes in self.attributes.items() if wanted(name)},
            {name: instances for name, instances in self.instances.items() if wanted(name)},
        )

    def to_json(self) -> dict[str, Any]:
        """The shape of a NodeFeature's `spec.features`."""
        return {
            "flags": {
                name: {"elements": {flag: {} for flag in sorted(flags)}} for name, flags in self.flags.items()
            },
            "attributes": {name: {"elements": values} for name, values in self.attributes.items()},
            "instances": {
                name: {"elements": [{"attributes": instance} for instance in instances]}
                for name, instances in self.instances.items()
            },
        }

    @classmethod
    def from_json(cls, features: Mapping[str, Any]) -> Self:
        """Read a `spec.features` whose shape has been checked. Go writes an empty map or list as null."""

        def elements(kind: str) -> dict[str, Any]:
            sets = features.get(kind) or {}
            return {name: (found or {}).get("elements") or () for name, found in sets.items()}

        return cls(
            flags={name: frozenset(flags) for name, flags in elements("flags").items()},
            attributes={name: values or {} for name, values in elements("attributes").items()},
            instances={
                name: [instance.get("attributes") or {} for instance in instances]
                for name, instances in elements("instances").items()
            },
        )
