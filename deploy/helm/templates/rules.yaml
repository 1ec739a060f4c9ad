{{- /* Our rules for Intel's devices, and those of the value `rules`. One with the name of ours replaces it. */}}
{{- include "intel-k8s.values" . }}
{{- if ne .Values.part "none" }}
{{- $ours := dict }}
{{- if .Values.hasOperator }}
  {{- range $name, $rules := include "intel-k8s.file" (list . "rules") | fromYaml }}
    {{- if not (hasKey $.Values.rules $name) }}
      {{- /* Another NFD runs rules in the order of their names, and the later value wins. */}}
      {{- $_ := set $ours (print (ternary "" "0-" $.Values.nfd.enabled) $name) $rules }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $name, $rules := include "intel-k8s.over" (list $ours .Values.rules) | fromJson }}
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  name: {{ quote $name }}
  labels:
    {{- include "intel-k8s.labels" (list $ "rules") | nindent 4 }}
spec:
  rules: {{ if not $rules }}[]{{ end }}
    {{- range $rules }}
    - {{ include "intel-k8s.inline" . }}
    {{- end }}
{{- end }}
{{- end }}
