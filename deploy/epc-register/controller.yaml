# Written by `intel-k8s manifests`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: intel-k8s-controller
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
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
    app.kubernetes.io/component: controller
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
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
  name: intel-k8s-webhook
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
spec:
  selector:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
  ports:
  - name: https
    port: 443
    targetPort: https
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: controller
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zzzz-intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
webhooks:
- name: sgx.mutator.webhooks.intel.com
  clientConfig:
    service:
      namespace: intel-k8s
      name: intel-k8s-webhook
      port: 443
      path: /mutate--v1-pod
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    resources:
    - pods
    operations:
    - CREATE
    scope: Namespaced
  matchConditions:
  - name: asks-for-sgx
    expression: (object.?spec.?containers.orValue([]) + object.?spec.?initContainers.orValue([])).exists(c, [c.?resources.?limits.orValue({}), c.?resources.?requests.orValue({})].exists(amounts, amounts.exists(name, name.startsWith('sgx.intel.com/'))))
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  sideEffects: None
  admissionReviewVersions:
  - v1
  timeoutSeconds: 10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: intel-k8s-controller
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: controller
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
      - name: controller
        image: localhost/intel-k8s:0.3.0
        imagePullPolicy: IfNotPresent
        args:
        - --role=webhook
        - --metrics-bind-address=:8080
        - --webhook.self-signed
        - --webhook.mode=preprogrammed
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
        - name: https
          containerPort: 9443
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
        lifecycle:
          preStop:
            sleep:
              seconds: 5
      serviceAccountName: intel-k8s-controller
      tolerations:
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
        effect: NoSchedule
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
                  app.kubernetes.io/component: controller
              topologyKey: node-role.kubernetes.io/control-plane
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/part-of: intel-k8s
                  app.kubernetes.io/component: controller
              topologyKey: kubernetes.io/hostname
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-cluster-critical
