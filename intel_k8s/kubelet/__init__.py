"""Our side of the kubelet's protocols, as views of the devices that the families find."""
