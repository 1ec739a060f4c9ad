{{- include "intel-k8s.values" . }}
{{- if ne .Values.part "none" }}
{{- with .Values.monitoring.podMonitor }}
{{- if .enabled }}{{ include "intel-k8s.objects" (list $ "pod-monitor" "monitoring" .labels) }}{{ end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}{{ include "intel-k8s.objects" (list $ "dashboard" "monitoring" (dict "grafana_dashboard" "1") .labels) }}{{ end }}
{{- end }}
{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}{{ include "intel-k8s.objects" (list $ "prometheus-rule" "monitoring" .labels) }}{{ end }}
{{- end }}
{{- end }}
