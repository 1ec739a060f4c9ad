{{- /* What the cluster must be like. This renders nothing, and without a cluster it finds nothing. */}}
{{- include "intel-k8s.values" . }}
{{- if ne .Values.part "none" }}
{{- if .Values.hasOperator }}{{ include "intel-k8s.refuseOldCrds" (list . .Files) }}{{ end }}
{{- if has "nfd-master" .Values.preset.controller.roles }}
  {{- include "intel-k8s.refuseOldCrds" (list . (get .Subcharts "nfd-crds").Files) }}
{{- end }}
{{- end }}
{{- if .Values.hasOperator }}
  {{- include "intel-k8s.refuseToChangeOffers" . }}
{{- else }}
  {{- include "intel-k8s.refuseToStrandPods" . }}
{{- end }}
