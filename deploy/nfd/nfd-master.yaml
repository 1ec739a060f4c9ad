# Written by `intel-k8s manifests`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - daemonsets
      - daemonsets/status
    - apiGroups:
      - resource.k8s.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - deviceclasses
      - deviceclasses/status
    - apiGroups:
      - ""
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodes
      - nodes/status
  matchConditions:
  - name: who
    expression: request.userInfo.username in ['system:serviceaccount:intel-k8s:intel-k8s-controller']
  validations:
  - expression: request.resource.resource != 'daemonsets' || (((object == null || object.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false)).exists(o, o.apiVersion.startsWith('deviceplugin.intel.com/')) || (size(object.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false))) == 0 && 'intel-k8s/digest' in object.metadata.?annotations.orValue({}))) && (oldObject == null || oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false)).exists(o, o.apiVersion.startsWith('deviceplugin.intel.com/')) || (size(oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false))) == 0 && 'intel-k8s/digest' in oldObject.metadata.?annotations.orValue({})))) || (request.namespace == 'intel-k8s' && request.name.matches('^intel-k8s-[a-z]+-claims$')))
    message: the controller may write only the DaemonSets of pools
    reason: Forbidden
  - expression: request.resource.resource != 'deviceclasses' || ((request.?dryRun.orValue(false) && request.operation == 'CREATE') || request.name in ['sgx.intel.com', 'sgx-provision.intel.com', 'fpga.intel.com', 'gpu.intel.com', 'gpu-vfio.intel.com', 'qat.intel.com', 'dsa.intel.com', 'iaa.intel.com', 'npu.intel.com'])
    message: the controller may write only the DeviceClasses of its own drivers
    reason: Forbidden
  - expression: request.resource.resource != 'nodes' || (oldObject.?metadata.orValue({}).all(key, key in ['labels', 'annotations', 'resourceVersion', 'generation', 'managedFields'] || key in object.?metadata.orValue({})) && object.?metadata.orValue({}).all(key, key in ['labels', 'annotations', 'resourceVersion', 'generation', 'managedFields'] || (key in oldObject.?metadata.orValue({}) && oldObject.?metadata.orValue({})[key] == object.?metadata.orValue({})[key])) && oldObject.?spec.orValue({}).all(key, key in ['taints'] || key in object.?spec.orValue({})) && object.?spec.orValue({}).all(key, key in ['taints'] || (key in oldObject.?spec.orValue({}) && oldObject.?spec.orValue({})[key] == object.?spec.orValue({})[key])) && oldObject.?status.orValue({}).all(key, key in ['capacity', 'allocatable', 'conditions'] || key in object.?status.orValue({})) && object.?status.orValue({}).all(key, key in ['capacity', 'allocatable', 'conditions'] || (key in oldObject.?status.orValue({}) && oldObject.?status.orValue({})[key] == object.?status.orValue({})[key])))
    message: the controller may change only a node's labels, annotations, taints and resources, and its own conditions
    reason: Forbidden
  - expression: request.resource.resource != 'nodes' || (object.?status.?conditions.orValue([]).all(each, each.type.startsWith('IntelDevices') || each in oldObject.?status.?conditions.orValue([])) && oldObject.?status.?conditions.orValue([]).all(each, each.type.startsWith('IntelDevices') || each in object.?status.?conditions.orValue([])))
    message: the only conditions of a node that the controller may change start with IntelDevices
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: intel-k8s-records
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nodes
      - nodes/status
  matchConditions:
  - name: who
    expression: '''system:nodes'' in request.userInfo.?groups.orValue([])'
  validations:
  - expression: 'request.resource.resource != ''nodes'' || (object == null || (oldObject == null ? !object.metadata.?annotations.orValue({}).exists(key, key.contains(''nfd.node.kubernetes.io/'') || key.endsWith(''intel-k8s/rule-outputs'') || key == ''intel-k8s/taints'') : oldObject.?metadata.?annotations.orValue({}).all(key, !(key.contains(''nfd.node.kubernetes.io/'') || key.endsWith(''intel-k8s/rule-outputs'') || key == ''intel-k8s/taints'') || key in object.?metadata.?annotations.orValue({})) && object.?metadata.?annotations.orValue({}).all(key, !(key.contains(''nfd.node.kubernetes.io/'') || key.endsWith(''intel-k8s/rule-outputs'') || key == ''intel-k8s/taints'') || (key in oldObject.?metadata.?annotations.orValue({}) && oldObject.?metadata.?annotations.orValue({})[key] == object.?metadata.?annotations.orValue({})[key]))))'
    message: a kubelet may not change the annotations that say which labels and taints are NFD's
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  policyName: intel-k8s-controller
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: intel-k8s-records
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  policyName: intel-k8s-records
  validationActions:
  - Deny
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: intel-k8s-controller
subjects:
- kind: ServiceAccount
  name: intel-k8s-controller
  namespace: intel-k8s
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: intel-k8s-controller
subjects:
- kind: ServiceAccount
  name: intel-k8s-controller
  namespace: intel-k8s
---
apiVersion: v1
kind: Service
metadata:
  name: nfd-master
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  selector:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
  ports:
  - name: http
    port: 8080
    targetPort: http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: nfd-master
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  replicas: 1
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: nfd-master
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: nfd-master
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
      - name: nfd-master
        image: localhost/intel-k8s:0.3.0
        imagePullPolicy: IfNotPresent
        args:
        - --role=nfd-master
        - --metrics-bind-address=:8080
        - --nfd-master.trusted-namespaces=intel-k8s
        - --nfd-master.enable-leader-election
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        envFrom:
        - configMapRef:
            name: intel-k8s-settings
            optional: true
        ports:
        - name: http
          containerPort: 8080
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 180
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 4
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        resources:
          requests:
            cpu: 50m
            memory: 128Mi
          limits:
            memory: 512Mi
        securityContext:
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
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: nfd-master-conf
          mountPath: /etc/kubernetes/node-feature-discovery
          readOnly: true
      serviceAccountName: intel-k8s-controller
      tolerations:
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
        effect: NoSchedule
      volumes:
      - name: nfd-master-conf
        configMap:
          name: nfd-master-conf
          optional: true
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - key: node-role.kubernetes.io/control-plane
                operator: Exists
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/part-of: intel-k8s
                  app.kubernetes.io/component: nfd-master
              topologyKey: node-role.kubernetes.io/control-plane
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/part-of: intel-k8s
                  app.kubernetes.io/component: nfd-master
              topologyKey: kubernetes.io/hostname
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-cluster-critical
