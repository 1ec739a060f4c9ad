"""AcceleratorFunction and FpgaRegion objects, as the FPGA names that each namespace may use."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from intel_k8s.base.documents import as_text
from intel_k8s.base.names import qualified_name_problem
from intel_k8s.devices.families.fpga import names as fpga
from intel_k8s.devices.families.fpga.names import ACCELERATOR_FUNCTION, FPGA_REGION

KINDS = (ACCELERATOR_FUNCTION, FPGA_REGION)


class FpgaMapping(NamedTuple):
    """What one name that pods ask for stands for."""

    namespace: str  # empty in a file's object that has none
    name: str  # the resource that a pod asks for
    target: str  # the resource that the plugin advertises
    mode: Literal["af", "region", "regiondevel"]
    interface_id: str
    afu_id: str = ""


def read_mapping(document: Any) -> FpgaMapping:
    """Check and read an AcceleratorFunction or an FpgaRegion. Raises ValueError."""
    if not isinstance(document, dict):
        raise ValueError("it is not a Kubernetes object")
    kind, version = document.get("kind"), document.get("apiVersion", FPGA_REGION.api_version)
    if (version, kind) not in [(known.api_version, known.name) for known in KINDS]:
        raise ValueError(f"it is not an AcceleratorFunction or FpgaRegion of {FPGA_REGION.api_version}")
    namespace = _text(document, "metadata", "namespace")
    name = fpga.PREFIX + _text(document, "metadata", "name")
    if problem := qualified_name_problem(name):
        raise ValueError(f"the resource name {name[:80]!r} {problem}")
    interface_id = _id(document, "interfaceId", longest=32)
    region = fpga.region_resource(interface_id)
    if kind == FPGA_REGION.name:
        return FpgaMapping(namespace, name, region, "regiondevel", interface_id)
    afu_id = _id(document, "afuId", longest=40)
    match _text(document, "spec", "mode"):
        case "af":
            return FpgaMapping(
                namespace, name, fpga.af_resource(interface_id, afu_id), "af", interface_id, afu_id
            )
        case "region":
            return FpgaMapping(namespace, name, region, "region", interface_id, afu_id)
    raise ValueError("spec.mode must be af or region")


def _text(document: dict[str, Any], section: str, field: str) -> str:
    fields = document.get(section)
    return (as_text(fields.get(field)) if isinstance(fields, dict) else None) or ""


def _id(document: dict[str, Any], field: str, longest: int) -> str:
    digits = _text(document, "spec", field)
    if not re.fullmatch(f"[0-9a-f]{{8,{longest}}}", digits):
        raise ValueError(f"spec.{field} must be 8 to {longest} lower-case hexadecimal digits")
    return digits


class NamespaceMappings(NamedTuple):
    """The mappings that apply to the pods of one namespace."""

    mappings: dict[str, FpgaMapping]
    targets: frozenset[str]
    programs: frozenset[tuple[str, str]]  # the interface and AFU IDs that the hook may be told to load


class Catalog:
    """All mappings, to be looked up by namespace.

    A namespace's own mappings win over the shared namespace's, and those over ones with no namespace.
    """

    def __init__(self, mappings: Iterable[FpgaMapping], shared_namespace: str) -> None:
        self._own: dict[str, dict[str, FpgaMapping]] = defaultdict(dict)
        # Functions come last, so that one wins over a region of the same name.
        for mapping in sorted(mappings, key=lambda mapping: mapping.mode != "regiondevel"):
            self._own[mapping.namespace][mapping.name] = mapping
        self._shared = self._own[""] | self._own[shared_namespace]
        self._names: dict[str, NamespaceMappings] = {}

    def names(self, namespace: str) -> NamespaceMappings:
        key = namespace if namespace in self._own else ""  # all that have no mappings of their own are alike
        if (names := self._names.get(key)) is None:
            mappings = self._shared | (self._own[key] if key else {})
            names = self._names[key] = NamespaceMappings(
                mappings,
                frozenset(mapping.target for mapping in mappings.values()),
                frozenset(
                    (each.interface_id, each.afu_id) for each in mappings.values() if each.mode == "region"
                ),
            )
        return names
