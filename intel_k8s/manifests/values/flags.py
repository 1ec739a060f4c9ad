"""The flags of `manifests` and `install`, and the values that they stand for."""

import functools
import re
from typing import ClassVar

from pydantic import Field, field_validator

from intel_k8s.base.documents import merged, parse_documents
from intel_k8s.base.errors import SetupError, UsageError
from intel_k8s.base.names import label_problem
from intel_k8s.base.quantity import parse_amount
from intel_k8s.base.settings import CommaList, Settings
from intel_k8s.base.text import decode_text
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests.addons import kata
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values import Values, parse, read_values
from intel_k8s.manifests.values.documents import MAX_CONFIG_BYTES
from intel_k8s.manifests.values.model import (
    DEFAULT_DEVICES,
    DEFAULT_IMAGE,
    DEFAULT_NAMESPACE,
    FailurePolicy,
    FpgaMode,
    Transport,
)
from intel_k8s.manifests.values.pool_checks import check_pools
from intel_k8s.manifests.values.slips import check_configs
from intel_k8s.manifests.values.types import Image, Namespace, OptionalName, image_parts
from intel_k8s.manifests.workloads import pods

EXCLUSIVE_PARTS = ("default", "agent", "epc-register", "nfd")
PARTS = (*EXCLUSIVE_PARTS, "kata", "crds")
WORKLOADS = ("controller", "node", "plugin", "kata")

_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_RESOURCE = re.compile(rf"({'|'.join(WORKLOADS)})\.(requests|limits)\.(cpu|memory|ephemeral-storage)=(.+)")

# The flags that are a value as they stand.
_SAME = {
    "image": "image",
    "namespace": "namespace",
    "pull_secret": "pullSecret",
    "fpga_mode": "fpgaMode",
    "failure_policy": "failurePolicy",
    "transport": "transport",
}
# A flag that none of the chosen parts reads is a mistake.
_READERS = {
    "devices": ("default", "agent"),
    "fpga_mode": ("default", "agent"),
    "failure_policy": ("default", "agent", "epc-register"),
    "worker_config": ("default", "agent", "nfd"),
    "transport": ("nfd",),
    "kata_image": ("kata",),
    "kata_shape": ("kata",),
    "kata_distribution": ("kata",),
    "kata_shims": ("kata",),
}


class Choices(Settings):
    arguments: ClassVar[tuple[str, ...]] = ("parts",)

    parts: CommaList = Field(
        ("default",), description="one of default, agent, epc-register and nfd; kata; crds"
    )
    values: tuple[str, ...] = Field(
        (), description="a file of the chart's values, or - for standard input; repeatable, and flags win"
    )
    image: Image = Field(DEFAULT_IMAGE, description="our image, as the nodes pull it")
    namespace: Namespace = Field(DEFAULT_NAMESPACE, description="the namespace for everything that has one")
    pull_secret: OptionalName = Field("", description="a Secret in that namespace with which to pull images")
    toleration: tuple[str, ...] = Field(
        (), description="a taint that our pods tolerate, as KEY[=VALUE][:EFFECT], or * for all; repeatable"
    )
    resources: CommaList = Field(
        (),
        description=f"such as controller.limits.memory=1Gi, for any of {', '.join(WORKLOADS)}; repeatable",
    )
    devices: CommaList = Field(
        DEFAULT_DEVICES,
        description="the device families; all adds qat, whose plugin rebinds virtual functions",
    )
    fpga_mode: FpgaMode = Field(
        "crd", description="how FPGA names are mapped; sets the webhook and the plugin to match"
    )
    failure_policy: FailurePolicy = Field(
        "Fail", description="what happens to a pod that asks for SGX or an FPGA while the webhook is away"
    )
    worker_config: str = Field("", description="a file to use as the worker's nfd-worker.conf")
    transport: Transport = Field("nodefeature", description="nfd: how the worker reaches the master")
    kata_image: Image = Field(kata.DEFAULT_IMAGE, description="kata: the image of kata-deploy")
    kata_shape: kata.Shape | None = Field(
        None, description="kata: the shape of the installer's pod (default: by the image's tag)"
    )
    kata_distribution: kata.Distribution = Field("k8s", description="kata: the Kubernetes distribution")
    kata_shims: CommaList = Field(
        kata.DEFAULT_SHIMS, description="kata: the shims; qemu-tdx is for TDX guests"
    )

    @field_validator("parts")
    @classmethod
    def _parts_fit(cls, parts: tuple[str, ...]) -> tuple[str, ...]:
        if not parts or not set(parts) <= set(PARTS):
            raise ValueError(f"choose from {', '.join(PARTS)}")
        if len(chosen := [part for part in EXCLUSIVE_PARTS if part in parts]) > 1:
            raise ValueError(f"{chosen[0]} and {chosen[1]} exclude each other")
        return parts

    @field_validator("devices")
    @classmethod
    def _known_families(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names or not set(names) <= {"all", *PLUGINS}:
            raise ValueError(f"choose all, or from {', '.join(PLUGINS)}")
        return tuple(family for family in PLUGINS if family in names or "all" in names)

    @field_validator("toleration")
    @classmethod
    def _valid_tolerations(cls, taints: tuple[str, ...]) -> tuple[str, ...]:
        for taint in taints:
            _toleration(taint)
        return taints

    @field_validator("resources")
    @classmethod
    def _valid_resources(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        _resources(entries)
        return entries

    def to_values(self, base: Object | None = None) -> Values:
        """Return the values of `document`, or raise a UsageError."""
        document = self.document(base)
        parts = {document.get("part") or "default"}
        parts |= {"kata"} if (document.get("kata") or {}).get("enabled") else set()
        for field, readers in _READERS.items():
            if field in self.model_fields_set and parts.isdisjoint(readers):
                flag = f"--{field.replace('_', '-')}"
                raise UsageError(f"{flag} needs the part {' or '.join(readers)}", fix="remove the flag")
        source = ", ".join(self.values) or "the flags"
        check_pools(values := parse(document, source), source)
        check_configs(self.document(), source)
        return values.with_all_crds() if "crds" in self.parts else values

    def document(self, base: Object | None = None) -> Object:
        """Return all that the user has stated, as values: `base`, then the files, then the flags."""
        document = merged(base or {}, self._files)
        if any(entry.startswith("plugin.") for entry in self.resources):  # the flag changes single amounts
            document = merged({"resources": {"plugin": pods.resources("plugin")}}, document)
        flags = self._flags()
        if "image" in flags and isinstance(document.get("image"), dict):  # its pullPolicy stays
            flags["image"] = image_parts(self.image)
        return merged(document, flags)

    @functools.cached_property
    def _files(self) -> Object:
        return read_values(self.values)  # once, since one of them may be standard input

    def _flags(self) -> Object:
        given = self.model_fields_set
        stated: Object = {name: getattr(self, field) for field, name in _SAME.items() if field in given}
        of_kata: Object = {
            field.removeprefix("kata_"): getattr(self, field) for field in given if field.startswith("kata_")
        }
        if "kata_shims" in given:
            of_kata["shims"] = list(self.kata_shims)
        if "parts" in given:
            stated["part"] = next((part for part in self.parts if part in EXCLUSIVE_PARTS), "none")
            if "kata" in self.parts or stated["part"] == "none":  # a main part leaves Kata to the values
                of_kata["enabled"] = "kata" in self.parts
        if "devices" in given:
            stated["devices"] = list(self.devices)
        optional = {
            "kata": of_kata,
            "tolerations": list(map(_toleration, self.toleration)),
            "resources": _resources(self.resources),
        }
        stated |= {"workerConfig": self._worker_config_text} if self.worker_config else {}
        return stated | pods.non_empty(optional)

    @functools.cached_property
    def _worker_config_text(self) -> str:
        fix = f"give --worker-config a YAML file in UTF-8, of at most {MAX_CONFIG_BYTES >> 10} KiB"
        try:
            with open(self.worker_config, "rb") as file:
                content = file.read(MAX_CONFIG_BYTES + 1)
            if len(content) > MAX_CONFIG_BYTES:
                raise SetupError(f"{self.worker_config} is too large", fix=fix)
            text = decode_text(content).replace("\r\n", "\n")
        except (OSError, UnicodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
            raise SetupError(f"cannot read {self.worker_config}: {reason}", fix=fix) from error
        if not all(isinstance(document, dict) for document in parse_documents(text, self.worker_config)):
            raise SetupError(
                f"{self.worker_config} is not a mapping of keys such as core and sources", fix=fix
            )
        return text


def _toleration(taint: str) -> Object:
    """Return the toleration for a taint that is written as for `kubectl taint`."""
    rest, _, effect = taint.partition(":")
    key, has_value, value = rest.partition("=")
    if effect and effect not in _EFFECTS:
        raise ValueError(f"the effect must be one of {', '.join(_EFFECTS)}")
    if rest != "*" and (problem := label_problem(key, value)):
        raise ValueError(f"write KEY[=VALUE][:EFFECT] or *; {problem}")
    fields = {
        "key": "" if rest == "*" else key,
        "operator": "Equal" if has_value else "Exists",
        "value": value,
        "effect": effect,
    }
    return pods.non_empty(fields)


def _resources(entries: tuple[str, ...]) -> Object:
    chosen: Object = {}
    for entry in entries:
        if not (match := _RESOURCE.fullmatch(entry)):
            raise ValueError(
                f"write WORKLOAD.requests.cpu=100m or WORKLOAD.limits.memory=1Gi, for {', '.join(WORKLOADS)}"
            )
        parse_amount(match[4])
        chosen = merged(chosen, {match[1]: {match[2]: {match[3]: match[4]}}})
    return chosen
