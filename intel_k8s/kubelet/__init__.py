"""Our side of the kubelet's protocols, as views of the devices that the families find."""

POD_RESOURCES_DIR = "/var/lib/kubelet/pod-resources"
PLUGIN_DIR = "/var/lib/kubelet/device-plugins"
KUBELET_SOCKET = "kubelet.sock"
MAX_SOCKET_PATH = 107
