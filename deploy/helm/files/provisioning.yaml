# Written by `make deploy`.
mounts:
- volume:
    name: host-sys-bus
    hostPath:
      path: /sys/bus
  volumeMount:
    name: host-sys-bus
    mountPath: /host-sys/bus
- volume:
    name: host-sys-devices
    hostPath:
      path: /sys/devices
  volumeMount:
    name: host-sys-devices
    mountPath: /host-sys/devices
