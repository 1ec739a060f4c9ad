"""The flags of a process that offers a node's devices."""

import os
from typing import Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from intel_k8s.base.settings import CommaList
from intel_k8s.devices.families.table import DeviceSettings, ProvisioningFlags
from intel_k8s.host.settings import NodeSettings
from intel_k8s.kube.settings import ClusterSettings
from intel_k8s.kubelet import CDI_DIR, KUBELET_SOCKET, MAX_SOCKET_PATH, PLUGIN_DIR, REGISTRY_DIR, dra_socket
from intel_k8s.kubelet.pod_resources import PodResourcesSettings


class OfferSettings(DeviceSettings, ProvisioningFlags, NodeSettings, ClusterSettings, PodResourcesSettings):
    plugin_dir: str = Field(PLUGIN_DIR, description="the kubelet's directory for plugins")
    cdi_dir: str = Field(CDI_DIR, description="where the container runtime reads CDI files")
    host_cdi_dir: str = Field("", description="the host's own path of --cdi-dir, if it is mounted elsewhere")
    registry_dir: str = Field(REGISTRY_DIR, description="the kubelet's directory for DRA drivers' sockets")
    follow_pools: bool = Field(
        False, description="let the pools that select this node override the families' flags"
    )
    pools_only: CommaList = Field(
        (), description="those of --devices to offer only where a pool selects the node"
    )

    @model_validator(mode="after")
    def _pools_only_is_possible(self) -> Self:
        if self.pools_only and not (self.follow_pools and set(self.pools_only) <= set(self.devices)):
            raise ValueError("--pools-only needs --follow-pools, and families that are in --devices")
        return self

    usage_by_pod: bool = Field(
        False,
        description="also measure each pod's GPU load and memory, and its EPC, by reading its processes",
    )
    pod_names: bool | None = Field(
        None,
        description="name pods in /metrics and /devices, which ask for no login (default: as --usage-by-pod)",
    )
    pod_alias_key: str = Field(
        "", description="without --pod-names, /devices has aliases under this key; `top` tries our pod's UID"
    )

    @property
    def names_pods(self) -> bool:
        return self.usage_by_pod if self.pod_names is None else self.pod_names

    @field_validator("plugin_dir", "registry_dir")
    @classmethod
    def _fits_a_socket(cls, directory: str, info: ValidationInfo) -> str:
        directory = os.path.abspath(directory)
        name = KUBELET_SOCKET if info.field_name == "plugin_dir" else f".{dra_socket('fpga.intel.com')}"
        if len(os.fsencode(os.path.join(directory, name))) > MAX_SOCKET_PATH:
            raise ValueError(f"it is too long: a socket's path may have {MAX_SOCKET_PATH} bytes")
        return directory
