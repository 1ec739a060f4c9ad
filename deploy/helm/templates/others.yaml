{{- /* Written by `make deploy`. */}}
{{- if eq .Values.part "nfd" }}
---
apiVersion: v1
kind: Service
metadata:
  name: nfd-master
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  selector:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
  ports:
{{- if ne .Values.transport "grpc" }}
    - name: http
      port: 8080
      targetPort: http
{{- end }}
{{- if eq .Values.transport "grpc" }}
    - name: grpc
      port: 8080
      targetPort: grpc
{{- end }}
{{- end }}
{{- if eq .Values.transport "grpc" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nfd-master
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: nfd-master
  policyTypes:
  - Ingress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/part-of: intel-k8s
          app.kubernetes.io/component: nfd-worker
    ports:
    - port: grpc
  - ports:
    - port: http
{{- end }}
{{- if and (ne .Values.part "nfd") (ne .Values.part "none") }}
---
apiVersion: v1
kind: Service
metadata:
  name: intel-k8s-webhook
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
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
{{- end }}
{{- if and (ne .Values.part "nfd") (ne .Values.part "none") }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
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
{{- end }}
{{- if and (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nfd-worker-conf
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
data:
  nfd-worker.conf: {{ toJson (.Values.workerConfig) }}
{{- end }}
{{- if and (ne .Values.part "nfd") (ne .Values.part "none") }}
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
        namespace: {{ toJson (include "intel-k8s.namespace" .) }}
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
    failurePolicy: {{ toJson (.Values.failurePolicy) }}
    reinvocationPolicy: IfNeeded
    sideEffects: None
    admissionReviewVersions:
    - v1
    timeoutSeconds: 10
{{- if ne .Values.part "epc-register" }}
  - name: fpga.mutator.webhooks.intel.com
    clientConfig:
      service:
        namespace: {{ toJson (include "intel-k8s.namespace" .) }}
        name: intel-k8s-webhook
        port: 443
        path: /pods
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
    - name: asks-for-fpga
      expression: (object.?spec.?containers.orValue([]) + object.?spec.?initContainers.orValue([])).exists(c, [c.?resources.?limits.orValue({}), c.?resources.?requests.orValue({})].exists(amounts, amounts.exists(name, name.startsWith('fpga.intel.com/'))))
    failurePolicy: {{ toJson (.Values.failurePolicy) }}
    reinvocationPolicy: IfNeeded
    sideEffects: None
    admissionReviewVersions:
    - v1
    timeoutSeconds: 10
{{- end }}
{{- end }}
