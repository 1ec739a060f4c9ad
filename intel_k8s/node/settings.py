"""The flags of a process that offers a node's devices."""

import os

from pydantic import Field, field_validator

from intel_k8s.devices.families import DeviceSettings
from intel_k8s.host.settings import NodeSettings
from intel_k8s.kube.settings import ClusterSettings
from intel_k8s.kubelet import PLUGIN_DIR
from intel_k8s.kubelet.endpoint import KUBELET_SOCKET, MAX_SOCKET_PATH


class OfferSettings(DeviceSettings, NodeSettings, ClusterSettings):
    plugin_dir: str = Field(PLUGIN_DIR, description="the kubelet's directory for plugins")
    cdi_dir: str = Field("/var/run/cdi", description="where the container runtime reads CDI files")

    @field_validator("plugin_dir")
    @classmethod
    def _fits_a_socket(cls, directory: str) -> str:
        directory = os.path.abspath(directory)
        if len(os.fsencode(os.path.join(directory, KUBELET_SOCKET))) > MAX_SOCKET_PATH:
            raise ValueError(f"it is too long: a socket's path may have {MAX_SOCKET_PATH} bytes")
        return directory
