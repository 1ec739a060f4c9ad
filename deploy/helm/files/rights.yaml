# Written by `make deploy`.
webhook-certificate:
  cluster:
  - apiGroups:
    - admissionregistration.k8s.io
    resources:
    - mutatingwebhookconfigurations
    resourceNames:
    - zzzz-intel-k8s
    verbs:
    - get
    - list
    - watch
    - patch
  namespace:
  - apiGroups:
    - ""
    resources:
    - secrets
    resourceNames:
    - intel-k8s-webhook-tls
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - update
fpga-mappings:
  cluster:
  - apiGroups:
    - fpga.intel.com
    resources:
    - acceleratorfunctions
    verbs:
    - list
    - watch
  - apiGroups:
    - fpga.intel.com
    resources:
    - fpgaregions
    verbs:
    - list
    - watch
  namespace: []
openshift-host-network:
  cluster: []
  namespace:
  - apiGroups:
    - security.openshift.io
    resources:
    - securitycontextconstraints
    verbs:
    - use
    resourceNames:
    - hostnetwork-v2
nfd-master:
  cluster:
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - get
    - list
    - watch
    - patch
  - apiGroups:
    - ""
    resources:
    - nodes/status
    verbs:
    - patch
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeatures
    verbs:
    - list
    - watch
    - delete
  - apiGroups:
    - topology.node.k8s.io
    resources:
    - noderesourcetopologies
    verbs:
    - list
    - delete
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturerules
    verbs:
    - list
    - watch
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturerules/status
    verbs:
    - patch
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    resourceNames:
    - nodefeaturerules.nfd.k8s-sigs.io
  namespace:
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturegroups
    verbs:
    - list
    - watch
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturegroups/status
    verbs:
    - patch
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - update
    resourceNames:
    - nfd-master.nfd.kubernetes.io
operator:
  cluster:
  - apiGroups:
    - deviceplugin.intel.com
    resources:
    - sgxdeviceplugins
    - fpgadeviceplugins
    - gpudeviceplugins
    - qatdeviceplugins
    - dsadeviceplugins
    - iaadeviceplugins
    - npudeviceplugins
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - deviceplugin.intel.com
    resources:
    - sgxdeviceplugins/status
    - fpgadeviceplugins/status
    - gpudeviceplugins/status
    - qatdeviceplugins/status
    - dsadeviceplugins/status
    - iaadeviceplugins/status
    - npudeviceplugins/status
    verbs:
    - patch
  - apiGroups:
    - apps
    resources:
    - daemonsets
    verbs:
    - get
    - list
    - watch
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
    - watch
    - patch
  - apiGroups:
    - ""
    resources:
    - nodes/status
    verbs:
    - patch
  - apiGroups:
    - resource.k8s.io
    resources:
    - resourceslices
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
  - apiGroups:
    - resource.k8s.io
    resources:
    - resourceclaims
    verbs:
    - list
    - watch
  - apiGroups:
    - admissionregistration.k8s.io
    resources:
    - validatingadmissionpolicies
    - validatingadmissionpolicybindings
    verbs:
    - get
    - create
    - patch
    - delete
    resourceNames:
    - intel-k8s-pods-hold-claims
  - apiGroups:
    - resource.k8s.io
    resources:
    - deviceclasses
    verbs:
    - get
    - create
    - patch
    - delete
  namespace:
  - apiGroups:
    - apps
    resources:
    - daemonsets
    verbs:
    - create
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
    - create
    - patch
    - delete
    resourceNames:
    - intel-k8s-pods-hold-claims
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - update
    resourceNames:
    - d1c7b6d5.intel.com
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
failed-pods:
  cluster:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - delete
  namespace: []
nfd-worker:
  cluster:
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - get
    - list
    - watch
  namespace:
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeatures
    verbs:
    - get
    - list
    - watch
    - create
    - update
    - delete
nfd-topology-updater:
  cluster:
  - apiGroups:
    - topology.node.k8s.io
    resources:
    - noderesourcetopologies
    verbs:
    - get
    - list
    - watch
    - create
    - patch
    - delete
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - get
  - apiGroups:
    - ""
    resources:
    - nodes/configz
    verbs:
    - get
  namespace: []
device-plugin:
  cluster:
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
  namespace: []
epc-hook:
  cluster:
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
  namespace: []
fpga-plugin:
  cluster:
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
  namespace: []
