"""The master's flags and config file."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from intel_k8s.base.names import dns_subdomain_problem, label_problem
from intel_k8s.base.settings import COMMA_SEPARATED, CommaList, Duration, Port
from intel_k8s.nfd import api as nfd
from intel_k8s.nfd.config import CONFIG_DIR, ConfigDuration, Regexp, Section, load_config
from intel_k8s.nfd.rules.outputs import Policy
from intel_k8s.roles.nfd_common import NfdSettings

_USUAL_PORT = 8080
_Names = Annotated[frozenset[str], COMMA_SEPARATED]
_Period = Annotated[ConfigDuration, Field(gt=0)]


class LeaderElection(Section):
    lease_duration: _Period = 15
    renew_deadline: _Period = 10
    retry_period: _Period = 2

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.lease_duration > self.renew_deadline > self.retry_period:
            raise ValueError("leaseDuration must exceed renewDeadline, and renewDeadline retryPeriod")
        return self


class Requirement(Section):
    key: str
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"]
    values: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        if bool(self.values) != (self.operator in ("In", "NotIn")):
            raise ValueError("In and NotIn need values, and Exists and DoesNotExist take none")
        _check_labels((self.key, value) for value in self.values or [""])
        return self

    def __str__(self) -> str:
        if self.values:
            return f"{self.key} {self.operator.lower()} ({','.join(self.values)})"
        return self.key if self.operator == "Exists" else f"!{self.key}"


class LabelSelector(Section):
    match_labels: dict[str, str] = Field(default_factory=dict)
    match_expressions: tuple[Requirement, ...] = ()

    @field_validator("match_labels")
    @classmethod
    def _valid_labels(cls, labels: dict[str, str]) -> dict[str, str]:
        _check_labels(labels.items())
        return labels

    def __str__(self) -> str:
        """As the API server takes it; empty for everything."""
        return ",".join([*map("=".join, self.match_labels.items()), *map(str, self.match_expressions)])


def _check_labels(labels: Iterable[tuple[str, str]]) -> None:
    for key, value in labels:
        if problem := label_problem(key, value):
            raise ValueError(f"label {key[:80]!r}: {problem}")


class Restrictions(Section):
    disable_labels: bool = False
    disable_annotations: bool = False
    disable_extended_resources: bool = False
    deny_node_feature_labels: bool = False
    allow_overwrite: bool = True
    node_feature_namespace_selector: LabelSelector = Field(default_factory=LabelSelector)


class Config(Section):
    no_publish: bool = False
    label_white_list: Regexp = ""
    extra_label_ns: _Names = frozenset()
    deny_label_ns: _Names = frozenset()
    resource_labels: _Names = frozenset()
    enable_taints: bool = False
    auto_default_ns: bool = True
    resync_period: ConfigDuration = 3600
    nfd_api_parallelism: PositiveInt = 10
    informer_page_size: PositiveInt = 100
    leader_election: LeaderElection = Field(default_factory=LeaderElection)
    restrictions: Restrictions = Field(default_factory=Restrictions)
    klog: dict[str, Any] = Field(default_factory=dict)

    @property
    def policy(self) -> Policy:
        return Policy(
            extra_label_namespaces=self.extra_label_ns,
            denied_label_namespaces=self.deny_label_ns,
            label_whitelist=self.label_white_list,
            auto_prefix=self.auto_default_ns,
            enable_taints=self.enable_taints,
            resource_labels=self.resource_labels,
            disable_labels=self.restrictions.disable_labels,
            disable_annotations=self.restrictions.disable_annotations,
            disable_resources=self.restrictions.disable_extended_resources,
        )

    def needs_restart_from(self, old: "Config") -> bool:
        """Whether the watches and the lease must be set up anew. The other keys take effect in place."""

        def fixed(config: Config) -> object:
            selector = config.restrictions.node_feature_namespace_selector
            return config.nfd_api_parallelism, config.informer_page_size, config.leader_election, selector

        return fixed(self) != fixed(old)


class Settings(NfdSettings):
    aliases: ClassVar[Mapping[str, str]] = {
        "featurerules-controller": "crd_controller",
        "list-size": "informer_page_size",
    }

    port: Port | None = Field(
        None,
        description="the port of /healthz, /readyz and /metrics (default: 8080), or 0 for none; "
        "with the TLS files and no --grpc-port, that of the gRPC Labeler",
    )
    config: str = Field(f"{CONFIG_DIR}/nfd-master.conf", description="the config file; reloaded on change")
    instance: str = Field("", description="a name that keeps our records on Nodes apart from another NFD's")
    prune: bool = Field(False, description="take everything of ours off every Node, and exit")
    no_publish: bool = Field(False, description="change no Node and delete nothing")
    label_whitelist: Regexp = Field("", description="publish only labels whose name matches this regexp")
    extra_label_ns: CommaList = Field((), description="label namespaces to allow in spite of any refusal")
    deny_label_ns: CommaList = Field((), description="label namespaces to refuse; a leading * matches any")
    resource_labels: CommaList = Field((), description="labels to publish as extended resources instead")
    enable_taints: bool = Field(False, description="let rules taint nodes")
    crd_controller: bool = Field(True, description="run NodeFeatureRules")
    enable_leader_election: bool = Field(False, description="work only while holding the master's Lease")
    resync_period: Duration = Field(3600, description="how often to go over every node; 0 for never")
    nfd_api_parallelism: PositiveInt = Field(10, description="how many nodes to update at a time")
    informer_page_size: PositiveInt = Field(100, description="how many objects to list in one request")
    gc_interval: Duration = Field(
        3600, ge=0, description="the longest wait to delete a departed node's NodeFeatures; 0 keeps them"
    )
    grpc_port: Port = Field(0, description="serve the gRPC Labeler and gRPC health on this port")
    verify_node_name: bool = Field(False, description="a gRPC worker's certificate must name its node")

    @field_validator("instance")
    @classmethod
    def _valid_instance(cls, instance: str) -> str:
        # Kubernetes checks an annotation's key without regard to letter case.
        if instance and dns_subdomain_problem(f"{instance}.{nfd.DOMAIN}".lower()):
            raise ValueError("it becomes part of a DNS name: use letters, digits, and '-' or '.' inside")
        return instance

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.verify_node_name and not self.uses_tls:
            raise ValueError("--verify-node-name needs mutual TLS: add --cert-file, --key-file and --ca-file")
        if not (self.uses_node_features or self.labeler_port or self.prune):
            raise ValueError("with NodeFeatures turned off, workers need the gRPC Labeler: add --grpc-port")
        return self

    @property
    def labeler_port(self) -> int:
        """0 when the Labeler is off. With TLS, `--port` means what it did up to NFD v0.16."""
        if "grpc_port" in self.model_fields_set or not self.uses_tls:
            return self.grpc_port
        return _USUAL_PORT if self.port is None else self.port

    def http_ports(self) -> list[int]:
        return [port for port in super().http_ports() if not port or port != self.labeler_port]

    def http_addresses(self) -> dict[str, bool]:
        if self.prune:
            return {}
        if self.labeler_port == _USUAL_PORT and not (self.metrics_bind_address or self.http_ports()):
            return {f":{_USUAL_PORT + 1}": False}
        return super().http_addresses()

    def read_config(self) -> tuple[Config, list[str]]:
        """The file, then `--options`, then the flags that were given; and warnings. Raises SetupError."""
        config, warnings = load_config(Config, self.config, self.options)
        given = self.model_dump(include=self.model_fields_set)
        flags = {name: value for name, value in given.items() if name in Config.model_fields}
        flags |= {name: frozenset(value) for name, value in flags.items() if isinstance(value, tuple)}
        if "label_whitelist" in given:
            flags["label_white_list"] = self.label_whitelist
        if self.gate("DisableAutoPrefix"):
            flags["auto_default_ns"] = False
        return config.model_copy(update=flags), warnings

    def verbosity(self, config: Config) -> int:
        level = str(config.klog.get("v", ""))
        return (
            int(level) if re.fullmatch("[0-9]{1,9}", level) and "v" not in self.model_fields_set else self.v
        )
