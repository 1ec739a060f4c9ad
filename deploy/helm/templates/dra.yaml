{{- /* A DeviceClass for each family, once a pool asks for DRA. */}}
{{- include "intel-k8s.values" . }}
{{- if and (include "intel-k8s.hasDra" .) .Values.deviceClasses }}
{{- include "intel-k8s.objects" (list . "device-classes" "dra") }}
{{- end }}
