# Written by `make deploy`.
root:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  seccompProfile:
    type: RuntimeDefault
  seLinuxOptions:
    type: spc_t
  runAsUser: 0
node:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop:
    - ALL
  seccompProfile:
    type: RuntimeDefault
  seLinuxOptions:
    type: spc_t
  runAsNonRoot: true
  runAsUser: 65534
  runAsGroup: 65534
controller:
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
