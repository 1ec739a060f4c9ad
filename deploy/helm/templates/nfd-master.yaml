{{- /* The part nfd's master. In the other parts it runs in the controller. */}}
{{- include "intel-k8s.values" . }}
{{- if eq .Values.part "nfd" }}
{{- $grpc := eq .Values.transport "grpc" }}
{{- $flags := list "--enable-leader-election" }}
{{- $ports := list (dict "name" "http" "containerPort" 8080) }}
{{- if $grpc }}
  {{- $flags = list "--grpc-port=8080" }}
  {{- $ports = list (dict "name" "http" "containerPort" 8081) (dict "name" "grpc" "containerPort" 8080) }}
  {{- include "intel-k8s.objects" (list . "grpc-policy" "nfd-master") }}
{{- end }}
{{- with .Values.masterConfig }}
  {{- include "intel-k8s.config" (list $ "nfd-master" "nfd-master" .) }}
{{- end }}
{{- $mounts := (include "intel-k8s.file" (list . "mounts") | fromYaml).master }}
{{- include "intel-k8s.account" (list . "intel-k8s-controller" "nfd-master" (list "nfd-master")) }}
{{- include "intel-k8s.deployment" (dict "root" . "name" "nfd-master" "component" "nfd-master" "replicas" 1
      "roles" (list "nfd-master") "flags" $flags "ports" $ports "mounts" $mounts) }}
---
apiVersion: v1
kind: Service
{{ include "intel-k8s.metadata" (list . "nfd-master" "nfd-master") }}
spec:
  selector:
    {{- include "intel-k8s.selectorLabels" "nfd-master" | nindent 4 }}
  ports:
    - name: {{ ternary "grpc" "http" $grpc }}
      port: 8080
      targetPort: {{ ternary "grpc" "http" $grpc }}
{{- end }}
