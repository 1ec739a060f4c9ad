{{- /* Written by `make deploy`. */}}
{{- if ne (include "intel-k8s.namespace" .) .Release.Namespace }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/audit: privileged
    pod-security.kubernetes.io/warn: privileged
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: namespace
{{- end }}
