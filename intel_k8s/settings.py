"""What every command's settings have in common. One class per command gives flags, variables and `--help`."""

import os
import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from intel_k8s.errors import UsageError
from intel_k8s.formats.duration import parse_duration
from intel_k8s.host.machine import Host
from intel_k8s.host.opening import open_host

VARIABLE_PREFIX = "INTEL_K8S_"
# Flags that mean the same to every command. Under --role they are bare; their variables have no role name.
MACHINE_CHOICES = ("host_prefix", "host_root", "sample")
COMMON_FIELDS = frozenset(
    {"v", "log_format", "kubeconfig", "namespace", "node_name", "metrics_bind_address", *MACHINE_CHOICES}
)


def variable_prefix(command: str) -> str:
    """The double underscore keeps clear of the variables that Services inject."""
    return f"{VARIABLE_PREFIX}{command.upper().replace('-', '_').replace(' ', '_')}__"


def _split_commas(value: Any) -> Any:
    given = [value] if isinstance(value, str) else value
    if not (isinstance(given, list) and all(isinstance(text, str) for text in given)):
        return value  # the field's type says what is wrong with it
    return [item.strip() for text in given for item in text.split(",") if item.strip()]


def split_address(address: str) -> tuple[str | None, int]:
    """`:8080` or `8080` is every interface."""
    match = re.fullmatch(r"(?:(?:\[(.+)\]|([^:]*)):)?([0-9]{1,5})", address)
    if match is None or int(match[3]) > 65535:
        raise ValueError("expected an address such as :8080 or 127.0.0.1:8080, or 0 for none")
    return match[1] or match[2] or None, int(match[3])


def _check_address(address: str) -> str:
    if address:
        split_address(address)
    return address


COMMA_SEPARATED = BeforeValidator(_split_commas)
IN_SECONDS = BeforeValidator(lambda value: parse_duration(value) if isinstance(value, str) else value)

# A flag whose type is a tuple may be repeated.
CommaList = Annotated[tuple[str, ...], COMMA_SEPARATED]
Duration = Annotated[float, IN_SECONDS]
Address = Annotated[str, AfterValidator(_check_address)]
Port = Annotated[int, Field(ge=0, le=65535)]


class Ignored(NamedTuple):
    """An original's flag that only tunes Go's runtime or logging."""

    takes_value: bool = True


class Refused(NamedTuple):
    """An original's flag that asks for something that we lack, unless it is given its `harmless` value."""

    reason: str
    harmless: str = "false"

    @property
    def takes_value(self) -> bool:
        return self.harmless not in ("true", "false")


KLOG_FLAGS: Mapping[str, Ignored] = {
    **dict.fromkeys(
        ("add-dir-header", "alsologtostderr", "legacy-stderr-threshold-behavior", "logtostderr"),
        Ignored(takes_value=False),
    ),
    **dict.fromkeys(("one-output", "skip-headers", "skip-log-headers"), Ignored(takes_value=False)),
    **dict.fromkeys(("alsologtostderrthreshold", "stderrthreshold", "vmodule", "logbuflevel"), Ignored()),
    **dict.fromkeys(("log-backtrace-at", "log-dir", "log-file", "log-file-max-size"), Ignored()),
    **dict.fromkeys(("log-flush-frequency", "log-link"), Ignored()),
}


class Settings(BaseModel):
    """A field is a flag. Its description is its help; one without a description is hidden."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, defer_build=True)

    arguments: ClassVar[tuple[str, ...]] = ()  # the fields that are given by position; a tuple takes the rest
    aliases: ClassVar[Mapping[str, str]] = {}  # other spellings of flags: {"o": "output"}
    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {}

    v: int = Field(0, ge=0, description="log verbosity; 2 and above adds detail")
    log_format: Literal["text", "json"] = Field("text", description="the form of log lines")

    def idle_flag(self, given: Collection[str]) -> str:
        """Why one of these flags would do nothing. A variable may: many commands share an environment."""
        return ""


class ReportSettings(Settings):
    aliases: ClassVar[Mapping[str, str]] = {"o": "output"}

    output: Literal["text", "json"] = Field("text", description="the form of the result")


class HostSettings(Settings):
    host_prefix: str = Field(
        "", description="where the live machine is mounted: /host- finds /sys at /host-sys"
    )
    host_root: str = Field("", description="read a recorded machine: a folder laid out like /, or a snapshot")
    sample: str = Field("", description="read a built-in simulated machine, such as sgx-server")

    @model_validator(mode="after")
    def _one_machine(self) -> Self:
        if sum(bool(getattr(self, choice)) for choice in MACHINE_CHOICES) > 1:
            raise ValueError("--host-prefix, --host-root and --sample exclude each other")
        return self

    def open_host(self) -> Host:
        return open_host(prefix=self.host_prefix, root=self.host_root, sample=self.sample)


class NodeSettings(HostSettings):
    node_name: str = Field("", description="this node's name (default: NODE_NAME, else the host name)")

    @property
    def node(self) -> str:
        return self.node_name or os.environ.get("NODE_NAME") or os.uname().nodename.lower()

    def node_to_publish(self) -> str:
        """The node to write to. A recorded machine must not end up on this one's Node by accident."""
        if (self.host_root or self.sample) and not self.node_name:
            raise UsageError(
                "publishing a recorded machine needs an explicit node name",
                fix="add --node-name NAME to say which Node it stands for",
            )
        return self.node


class ClusterSettings(Settings):
    kubeconfig: str = Field(
        "", description="the kubeconfig file (default: KUBECONFIG, else in-cluster, else ~/.kube/config)"
    )


class NamespaceSettings(ClusterSettings):
    namespace: str = Field("", description="our own namespace (default: the pod's, else the kubeconfig's)")


class RoleSettings(Settings):
    default_http_address: ClassVar[str] = "0"

    metrics_bind_address: Address = Field(
        "", description="where to serve /healthz, /readyz and /metrics, such as :8080; 0 turns it off"
    )

    def grpc_health_port(self) -> int:
        """Where to answer gRPC health probes; 0 for nowhere."""
        return 0

    def http_addresses(self) -> dict[str, bool]:
        """Where to serve health and metrics, and whether the user asked for it: a default may be taken."""
        return {self.metrics_bind_address or self.default_http_address: bool(self.metrics_bind_address)}
