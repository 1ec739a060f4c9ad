{{- /* Written by `make deploy`. */}}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intel-k8s-own-node
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
{{- if eq .Values.part "epc-register" }}
    app.kubernetes.io/component: sgx
{{- end }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - nfd.k8s-sigs.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodefeatures
    - apiGroups:
      - ""
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodes/status
  matchConditions:
  - name: our-node-account
    expression: request.userInfo.username == 'system:serviceaccount:{{ include "intel-k8s.namespace" . }}:intel-k8s-node'
  variables:
  - name: node
    expression: request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][?0].orValue('')
  - name: labels
    expression: object.metadata.?labels.orValue({})
  - name: oldLabels
    expression: oldObject.metadata.?labels.orValue({})
  validations:
  - expression: variables.node != ''
    message: this account may write only with the token of a pod on a node
    reason: Forbidden
  - expression: request.resource.resource == 'nodes' || ((object == null || object.metadata.?labels[?'nfd.node.kubernetes.io/node-name'].orValue('') == variables.node) && (oldObject == null || oldObject.metadata.?labels[?'nfd.node.kubernetes.io/node-name'].orValue('') == variables.node))
    message: a pod may write only NodeFeatures whose nfd.node.kubernetes.io/node-name label names its own node
    reason: Forbidden
  - expression: '!(request.resource.resource == ''nodes'') || request.name == variables.node'
    message: a pod may write only the status of its own node
    reason: Forbidden
  - expression: '!(request.resource.resource == ''nodes'') || (variables.labels.all(key, key == ''sgx.intel.com/capable'' || (key in variables.oldLabels && variables.oldLabels[key] == variables.labels[key])) && variables.oldLabels.all(key, key == ''sgx.intel.com/capable'' || (key in variables.labels && variables.labels[key] == variables.oldLabels[key])))'
    message: the only label that a pod may change through its node's status is sgx.intel.com/capable
    reason: Forbidden
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intel-k8s-own-node
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
{{- if eq .Values.part "epc-register" }}
    app.kubernetes.io/component: sgx
{{- end }}
spec:
  policyName: intel-k8s-own-node
  validationActions:
  - Deny
{{- end }}
{{- if ne .Values.part "none" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if ne .Values.part "nfd" }}
    app.kubernetes.io/component: controller
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-master
{{- end }}
{{- end }}
{{- if ne .Values.part "none" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if ne .Values.part "nfd" }}
    app.kubernetes.io/component: controller
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-master
{{- end }}
rules:
{{- if ne .Values.part "nfd" }}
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
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "epc-register") }}
  - apiGroups:
    - fpga.intel.com
    resources:
    - acceleratorfunctions
    - fpgaregions
    verbs:
    - list
    - watch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - get
    - list
    - watch
    - patch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - ""
    resources:
    - nodes/status
    verbs:
    - patch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - ""
    resources:
    - namespaces
    verbs:
    - list
    - watch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeatures
    verbs:
    - list
    - watch
    - delete
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturerules
    verbs:
    - list
    - watch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturerules/status
    verbs:
    - patch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - apiextensions.k8s.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
    resourceNames:
    - nodefeaturerules.nfd.k8s-sigs.io
{{- end }}
{{- if eq .Values.part "default" }}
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
{{- end }}
{{- if eq .Values.part "default" }}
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
{{- end }}
{{- if eq .Values.part "default" }}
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
{{- end }}
{{- if eq .Values.part "default" }}
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - list
    - watch
{{- end }}
{{- if eq .Values.part "default" }}
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
{{- end }}
{{- end }}
{{- if ne .Values.part "none" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if ne .Values.part "nfd" }}
    app.kubernetes.io/component: controller
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-master
{{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: intel-k8s-controller
subjects:
- kind: ServiceAccount
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
{{- if ne .Values.part "none" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if ne .Values.part "nfd" }}
    app.kubernetes.io/component: controller
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-master
{{- end }}
rules:
{{- if ne .Values.part "nfd" }}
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
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturegroups
    verbs:
    - list
    - watch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - nfd.k8s-sigs.io
    resources:
    - nodefeaturegroups/status
    verbs:
    - patch
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - create
{{- end }}
{{- if ne .Values.part "epc-register" }}
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - update
    resourceNames:
    - nfd-master.nfd.kubernetes.io
{{- end }}
{{- if eq .Values.part "default" }}
  - apiGroups:
    - apps
    resources:
    - daemonsets
    verbs:
    - create
{{- end }}
{{- if eq .Values.part "default" }}
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - update
    resourceNames:
    - d1c7b6d5.intel.com
{{- end }}
{{- if eq .Values.part "default" }}
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
{{- end }}
{{- end }}
{{- if ne .Values.part "none" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if ne .Values.part "nfd" }}
    app.kubernetes.io/component: controller
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-master
{{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: intel-k8s-controller
subjects:
- kind: ServiceAccount
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intel-k8s-node
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
{{- if eq .Values.part "epc-register" }}
    app.kubernetes.io/component: sgx
{{- end }}
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intel-k8s-node
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
{{- if eq .Values.part "epc-register" }}
    app.kubernetes.io/component: sgx
{{- end }}
rules:
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - get
    - list
    - watch
{{- if eq .Values.part "epc-register" }}
  - apiGroups:
    - ""
    resources:
    - nodes/status
    verbs:
    - patch
{{- end }}
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intel-k8s-node
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
{{- if eq .Values.part "epc-register" }}
    app.kubernetes.io/component: sgx
{{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: intel-k8s-node
subjects:
- kind: ServiceAccount
  name: intel-k8s-node
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") (ne .Values.part "epc-register") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intel-k8s-node
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
rules:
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
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.transport "grpc") (ne .Values.part "epc-register") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intel-k8s-node
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
{{- if eq .Values.part "default" }}
    app.kubernetes.io/component: worker
{{- end }}
{{- if eq .Values.part "agent" }}
    app.kubernetes.io/component: agent
{{- end }}
{{- if eq .Values.part "nfd" }}
    app.kubernetes.io/component: nfd-worker
{{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: intel-k8s-node
subjects:
- kind: ServiceAccount
  name: intel-k8s-node
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
{{- if eq .Values.part "default" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intel-k8s-fpga-plugin
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-plugin
{{- end }}
{{- if eq .Values.part "default" }}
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
{{- end }}
{{- if eq .Values.part "default" }}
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
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
