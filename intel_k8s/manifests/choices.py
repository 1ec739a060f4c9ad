"""What a user can choose about an install. `manifests`, `install` and the Helm chart share it."""

import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from intel_k8s import __version__
from intel_k8s.base.documents import parse_documents
from intel_k8s.base.errors import SetupError
from intel_k8s.base.names import dns_label_problem, dns_subdomain_problem, label_problem
from intel_k8s.base.quantity import parse_quantity
from intel_k8s.base.settings import CommaList, Settings
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests import kata, pods
from intel_k8s.manifests.plugins import PLUGINS

DEFAULT_IMAGE = f"localhost/intel-k8s:{__version__}"
DEFAULT_NAMESPACE = "intel-k8s"
EXCLUSIVE_PARTS = ("default", "agent", "epc-register", "nfd")
PARTS = (*EXCLUSIVE_PARTS, "kata", "crds")
WORKLOADS = ("controller", "node", "plugin", "kata")
EMPTY_CONFIG = "# NFD's worker config, such as core.labelSources and sources.custom, goes here.\n"

_MAX_CONFIG_BYTES = 512 * 1024  # a ConfigMap holds 1 MiB
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_RESOURCE = re.compile(rf"({'|'.join(WORKLOADS)})\.(requests|limits)\.(cpu|memory|ephemeral-storage)=(.+)")
_IMAGE = re.compile(
    r"([a-zA-Z0-9.-]+(:[0-9]+)?/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?(@[a-z0-9]+:[0-9a-f]{32,})?",
    re.ASCII,
)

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
}


def _check_image(image: str) -> str:
    if not _IMAGE.fullmatch(image):
        raise ValueError("expected a name such as registry.example.com/intel-k8s:1.0")
    return image


Image = Annotated[str, AfterValidator(_check_image)]


class Choices(Settings):
    arguments: ClassVar[tuple[str, ...]] = ("parts",)

    parts: CommaList = Field(
        ("default",), description="one of default, agent, epc-register and nfd; kata; crds"
    )
    image: Image = Field(DEFAULT_IMAGE, description="our image, as the nodes pull it")
    namespace: str = Field(DEFAULT_NAMESPACE, description="the namespace for everything that has one")
    pull_secret: str = Field("", description="a Secret in that namespace with which to pull images")
    toleration: tuple[str, ...] = Field(
        (), description="a taint that our pods tolerate, as KEY[=VALUE][:EFFECT], or * for all; repeatable"
    )
    resources: CommaList = Field(
        (),
        description=f"such as controller.limits.memory=1Gi, for any of {', '.join(WORKLOADS)}; repeatable",
    )
    devices: CommaList = Field(
        tuple(family for family in PLUGINS if family != "qat"),
        description="the device families; all adds qat, whose plugin rebinds virtual functions",
    )
    fpga_mode: Literal["crd", "preprogrammed", "orchestrated"] = Field(
        "crd", description="how FPGA names are mapped; sets the webhook and the plugin to match"
    )
    failure_policy: Literal["Fail", "Ignore"] = Field(
        "Fail", description="what happens to a pod that asks for SGX or an FPGA while the webhook is away"
    )
    worker_config: str = Field("", description="a file to use as the worker's nfd-worker.conf")
    transport: Literal["nodefeature", "grpc"] = Field(
        "nodefeature", description="nfd: how the worker reaches the master"
    )
    kata_image: Image = Field(kata.DEFAULT_IMAGE, description="kata: the image of kata-deploy")
    kata_shape: kata.Shape | None = Field(
        None, description="kata: the shape of the installer's pod (default: by the image's tag)"
    )
    kata_distribution: kata.Distribution = Field("k8s", description="kata: the Kubernetes distribution")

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

    @field_validator("namespace")
    @classmethod
    def _valid_namespace(cls, name: str) -> str:
        if problem := dns_label_problem(name):
            raise ValueError(f"it {problem}")
        return name

    @field_validator("pull_secret")
    @classmethod
    def _valid_secret(cls, name: str) -> str:
        if name and (problem := dns_subdomain_problem(name)):
            raise ValueError(f"it {problem}")
        return name

    @field_validator("toleration")
    @classmethod
    def _valid_tolerations(cls, taints: tuple[str, ...]) -> tuple[str, ...]:
        for taint in taints:
            _toleration(taint)
        return taints

    @field_validator("resources")
    @classmethod
    def _valid_resources(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        for workload in WORKLOADS:
            chosen = _resources(workload, entries)
            for name, limit in chosen.get("limits", {}).items():
                if parse_quantity(request := chosen.get("requests", {}).get(name, 0)) > parse_quantity(limit):
                    raise ValueError(f"{workload}.requests.{name} is {request}, which is above the limit")
        return entries

    @model_validator(mode="after")
    def _every_flag_has_its_part(self) -> Self:
        for field, readers in _READERS.items():
            if field in self.model_fields_set and set(readers).isdisjoint(self.parts):
                raise ValueError(f"--{field.replace('_', '-')} needs the part {' or '.join(readers)}")
        return self

    @property
    def main_part(self) -> str:
        """Which of the exclusive parts is chosen, if any."""
        return next((part for part in self.parts if part in EXCLUSIVE_PARTS), "")

    @property
    def families(self) -> tuple[str, ...]:
        """The families that get a plugin."""
        served = {"default": self.devices, "agent": self.devices, "epc-register": ("sgx",)}
        return served.get(self.main_part, ())

    @property
    def has_master(self) -> bool:
        return self.main_part in ("default", "agent", "nfd")

    def tolerations(self) -> list[Object]:
        return [_toleration(taint) for taint in self.toleration]

    def resources_for(self, workload: str) -> Object:
        return _resources(workload, self.resources)

    def own_plugin_resources(self) -> Object:
        """Empty unless the user chose some, which leaves them to the operator."""
        chosen = any(entry.startswith("plugin.") for entry in self.resources)
        return self.resources_for("plugin") if chosen else {}

    def worker_config_text(self) -> str:
        if not self.worker_config:
            return EMPTY_CONFIG
        fix = f"give --worker-config a YAML file in UTF-8, of at most {_MAX_CONFIG_BYTES >> 10} KiB"
        try:
            with open(self.worker_config, encoding="utf-8-sig") as file:
                text = file.read(_MAX_CONFIG_BYTES + 1)
        except (OSError, UnicodeError) as error:
            reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
            raise SetupError(f"cannot read {self.worker_config}: {reason}", fix=fix) from error
        if len(text.encode()) > _MAX_CONFIG_BYTES:
            raise SetupError(f"{self.worker_config} is too large", fix=fix)
        if not all(isinstance(document, dict) for document in parse_documents(text, self.worker_config)):
            raise SetupError(
                f"{self.worker_config} is not a mapping of keys such as core and sources", fix=fix
            )
        return text


def _toleration(taint: str) -> Object:
    """From a taint as `kubectl taint` writes it."""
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
    return {name: text for name, text in fields.items() if text}


def _resources(workload: str, entries: tuple[str, ...]) -> Object:
    chosen = {} if workload == "kata" else pods.resources(workload)
    for entry in entries:
        if not (match := _RESOURCE.fullmatch(entry)):
            raise ValueError(
                f"write WORKLOAD.requests.cpu=100m or WORKLOAD.limits.memory=1Gi, for {', '.join(WORKLOADS)}"
            )
        if parse_quantity(match[4]) < 0:
            raise ValueError(f"{match[4]} is negative")
        if match[1] == workload:
            chosen.setdefault(match[2], {})[match[3]] = match[4]
    return chosen
