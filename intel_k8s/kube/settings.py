"""The flags that choose a cluster."""

from pydantic import Field

from intel_k8s.base.settings import Settings


class ClusterSettings(Settings):
    kubeconfig: str = Field(
        "", description="the kubeconfig file (default: KUBECONFIG, else ~/.kube/config or the pod's account)"
    )
    context: str = Field("", description="the kubeconfig's context to use (default: its current one)")


class NamespaceSettings(ClusterSettings):
    namespace: str = Field("", description="our own namespace (default: the pod's, else the kubeconfig's)")
