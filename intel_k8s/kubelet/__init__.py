"""Our side of the kubelet's protocols, as views of the devices that the families find."""

POD_RESOURCES_DIR = "/var/lib/kubelet/pod-resources"
PLUGIN_DIR = "/var/lib/kubelet/device-plugins"
REGISTRY_DIR = "/var/lib/kubelet/plugins_registry"
CDI_DIR = "/var/run/cdi"
KUBELET_SOCKET = "kubelet.sock"
MAX_SOCKET_PATH = 107


def dra_socket(driver: str) -> str:
    """Name a DRA driver's socket as Intel's driver does, so that the two notice each other."""
    return f"{driver}-reg.sock"
