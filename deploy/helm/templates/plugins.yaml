{{- /* The pools of the values, and ours for a family of `devices` that needs a pod of its own. */}}
{{- include "intel-k8s.values" . }}
{{- if .Values.hasOperator }}
{{- range $family := include "intel-k8s.file" (list . "families") | fromYamlArray }}
{{- $specs := get $.Values.plugins .name | default dict | deepCopy }}
{{- include "intel-k8s.refuseDormant" (list $ $family $specs) }}
{{- if and .hasOwnPod (has .name $.Values.devices) }}
  {{- $_ := set $specs "intel-k8s" (get $specs "intel-k8s" | default dict) }}
{{- end }}
{{- range $name, $given := $specs }}
{{- $layers := list (get $family.poolDefaults $.Values.fpgaMode) }}
{{- if eq $name "intel-k8s" }}
  {{- range $family.ownPodFields }}
    {{- if get $given . }}{{ $layers = append $layers $family.ownPodDefaults }}{{ end }}
  {{- end }}
  {{- $layers = append $layers (dict "nodeSelector" $family.nodeSelector) }}
{{- end }}
{{- $spec := include "intel-k8s.over" (append $layers $given) | fromJson }}
{{- with concat $.Values.tolerations $.Values.node.tolerations ($spec.tolerations | default list) }}
  {{- $_ := set $spec "tolerations" (uniq .) }}
{{- end }}
---
apiVersion: deviceplugin.intel.com/v1
kind: {{ $family.kind }}
metadata:
  name: {{ quote $name }}
  labels:
    {{- include "intel-k8s.labels" (list $ (print $family.name "-plugin")) | nindent 4 }}
spec: {{ include "intel-k8s.inline" $spec }}
{{- end }}
{{- end }}
{{- end }}
