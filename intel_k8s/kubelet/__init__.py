"""Our side of the kubelet's protocols, as views of the devices that the families find."""

PLUGIN_DIR = "/var/lib/kubelet/device-plugins"
KUBELET_SOCKET = "kubelet.sock"
MAX_SOCKET_PATH = 107
