{{- /* A plugin resource for each pool, and ours for each family in `devices`. The agent needs ours only to change it. */}}
{{- include "intel-k8s.values" . }}
{{- if has .Values.part (list "default" "agent") }}
{{- $isDefault := eq .Values.part "default" }}
{{- range $family := include "intel-k8s.file" (list . "families") | fromYamlArray }}
{{- $specs := get $.Values.plugins .name | default dict | deepCopy }}
{{- if and $isDefault (has .name $.Values.devices) (not (hasKey $specs "intel-k8s")) }}
  {{- $_ := set $specs "intel-k8s" dict }}
{{- end }}
{{- range $name, $given := $specs }}
{{- $layers := list }}
{{- if and $isDefault $.Values.resources.plugin }}
  {{- $layers = append $layers (dict "resources" $.Values.resources.plugin) }}
{{- end }}
{{- if eq $name "intel-k8s" }}
  {{- $layers = append $layers (index $family.shippedSpec $.Values.part $.Values.fpgaMode) }}
{{- end }}
{{- $spec := include "intel-k8s.over" (append $layers $given) | fromJson }}
{{- with concat $.Values.tolerations $.Values.node.tolerations ($given.tolerations | default list) }}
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
