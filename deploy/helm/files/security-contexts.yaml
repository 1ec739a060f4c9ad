# Written by `make deploy`.
root:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  seccompProfile:
    type: RuntimeDefault
  runAsUser: 0
  seLinuxOptions:
    type: container_device_plugin_t
nobody:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  seccompProfile:
    type: RuntimeDefault
  runAsNonRoot: true
  runAsUser: 65534
  runAsGroup: 65534
