"""The device plugin: offers the devices of every family to the kubelet."""
