# Written by `intel-k8s manifests`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intel-k8s-fpga-plugin
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-plugin
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intel-k8s-fpga-plugin
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-plugin
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - nodes/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - resource.k8s.io
  resources:
  - resourceslices
  verbs:
  - list
  - watch
  - create
  - update
  - delete
- apiGroups:
  - resource.k8s.io
  resources:
  - resourceclaims
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intel-k8s-fpga-plugin
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-plugin
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: intel-k8s-fpga-plugin
subjects:
- kind: ServiceAccount
  name: intel-k8s-fpga-plugin
  namespace: intel-k8s
---
apiVersion: deviceplugin.intel.com/v1
kind: SgxDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: sgx-plugin
spec:
  enclaveLimit: 110
  provisionLimit: 110
  nodeSelector:
    intel.feature.node.kubernetes.io/sgx: "true"
---
apiVersion: deviceplugin.intel.com/v1
kind: FpgaDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-plugin
spec:
  mode: region
  nodeSelector:
    intel.feature.node.kubernetes.io/fpga-arria10: "true"
---
apiVersion: deviceplugin.intel.com/v1
kind: GpuDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: gpu-plugin
spec:
  sharedDevNum: 1
  enableMonitoring: true
  nodeSelector:
    intel.feature.node.kubernetes.io/gpu: "true"
---
apiVersion: deviceplugin.intel.com/v1
kind: DsaDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: dsa-plugin
spec:
  sharedDevNum: 10
  nodeSelector:
    intel.feature.node.kubernetes.io/dsa: "true"
---
apiVersion: deviceplugin.intel.com/v1
kind: IaaDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: iaa-plugin
spec:
  sharedDevNum: 10
  nodeSelector:
    intel.feature.node.kubernetes.io/iaa: "true"
---
apiVersion: deviceplugin.intel.com/v1
kind: NpuDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: npu-plugin
spec:
  sharedDevNum: 1
  nodeSelector:
    intel.feature.node.kubernetes.io/npu: "true"
