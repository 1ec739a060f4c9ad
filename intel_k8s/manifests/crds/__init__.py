"""Our CustomResourceDefinitions. Each accepts, whole, whatever was stored under the original's."""

from intel_k8s.manifests.crds.fpga import fpga_crds
from intel_k8s.manifests.crds.nfd import nfd_crds
from intel_k8s.manifests.crds.plugins import plugin_crds
from intel_k8s.manifests.crds.topology import topology_crd

__all__ = ["fpga_crds", "nfd_crds", "plugin_crds", "topology_crd"]
