{{- /* A DeviceClass for each family, once a pool asks for DRA. On a cluster without it, the pool says so. */}}
{{- include "intel-k8s.values" . }}
{{- if and (include "intel-k8s.hasDra" .) (.Capabilities.APIVersions.Has "resource.k8s.io/v1") }}
{{- include "intel-k8s.objects" (list . "device-classes" "dra") }}
{{- end }}
