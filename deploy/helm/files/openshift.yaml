# Written by `make deploy`.
- apiVersion: security.openshift.io/v1
  kind: SecurityContextConstraints
  metadata:
    name: intel-k8s
  users:
  - system:serviceaccount:%namespace%:intel-k8s-node
  - system:serviceaccount:%namespace%:intel-k8s-fpga-plugin
  - system:serviceaccount:%namespace%:intel-k8s-plugin
  allowHostDirVolumePlugin: true
  allowHostIPC: false
  allowHostNetwork: false
  allowHostPID: false
  allowHostPorts: false
  allowPrivilegedContainer: false
  allowPrivilegeEscalation: false
  allowedCapabilities: []
  readOnlyRootFilesystem: false
  seLinuxContext:
    type: RunAsAny
  fsGroup:
    type: RunAsAny
  supplementalGroups:
    type: RunAsAny
  seccompProfiles:
  - runtime/default
  volumes:
  - configMap
  - downwardAPI
  - emptyDir
  - hostPath
  - projected
  - secret
  runAsUser:
    type: MustRunAsRange
- apiVersion: security.openshift.io/v1
  kind: SecurityContextConstraints
  metadata:
    name: intel-k8s-root
  users:
  - system:serviceaccount:%namespace%:intel-k8s-node
  - system:serviceaccount:%namespace%:intel-k8s-fpga-plugin
  - system:serviceaccount:%namespace%:intel-k8s-plugin
  allowHostDirVolumePlugin: true
  allowHostIPC: false
  allowHostNetwork: false
  allowHostPID: false
  allowHostPorts: false
  allowPrivilegedContainer: false
  allowPrivilegeEscalation: false
  allowedCapabilities: []
  readOnlyRootFilesystem: false
  seLinuxContext:
    type: RunAsAny
  fsGroup:
    type: RunAsAny
  supplementalGroups:
    type: RunAsAny
  seccompProfiles:
  - runtime/default
  volumes:
  - configMap
  - downwardAPI
  - emptyDir
  - hostPath
  - projected
  - secret
  runAsUser:
    type: RunAsAny
