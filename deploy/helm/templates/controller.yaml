{{- /* One Deployment for the webhook and, as the part needs them, the master and the operator. */}}
{{- include "intel-k8s.values" . }}
{{- if has .Values.part (list "default" "agent" "epc-register") }}
{{- $namespace := .Values.namespace }}
{{- $sgxOnly := eq .Values.part "epc-register" }}
{{- $fpgaMode := ternary "preprogrammed" .Values.fpgaMode $sgxOnly }}
{{- $port := int .Values.webhook.port }}

{{- $roles := list "webhook" }}
{{- $flags := list (print "--webhook.mode=" $fpgaMode) }}
{{- $mounts := list }}
{{- $jobs := list }}

{{- if not .Values.certManager.enabled }}
  {{- $flags = prepend $flags "--webhook.self-signed" }}
  {{- $jobs = append $jobs "webhook-certificate" }}
{{- end }}
{{- if eq $fpgaMode "crd" }}
  {{- $flags = append $flags (print "--webhook.shared-mappings-namespace=" $namespace) }}
  {{- $jobs = append $jobs "fpga-mappings" }}
  {{- include "intel-k8s.objects" (list . "fpga-mappings" "fpga-mappings") }}
{{- end }}
{{- if and .Values.openshift .Values.webhook.hostNetwork }}
  {{- $jobs = append $jobs "openshift-host-network" }}
{{- end }}
{{- $known := include "intel-k8s.file" (list . "mounts") | fromYaml }}
{{- if .Values.certManager.enabled }}
  {{- $flags = append $flags "--webhook.tls-cert-file=/etc/intel-k8s/tls/tls.crt" }}
  {{- $flags = append $flags "--webhook.tls-private-key-file=/etc/intel-k8s/tls/tls.key" }}
  {{- $mounts = $known.certificate }}
{{- end }}
{{- if ne $port 9443 }}
  {{- $flags = append $flags (print "--webhook.port=" $port) }}
{{- end }}
{{- if and .Values.nfd.enabled (not $sgxOnly) }}
  {{- $roles = prepend $roles "nfd-master" }}
  {{- $flags = append $flags "--nfd-master.enable-leader-election" }}
  {{- $mounts = concat $mounts $known.master }}
  {{- with .Values.masterConfig }}
    {{- include "intel-k8s.config" (list $ "nfd-master" "controller" .) }}
  {{- end }}
{{- end }}
{{- if not $sgxOnly }}
  {{- $roles = append $roles "operator" }}
  {{- $flags = append $flags "--operator.leader-elect" }}
  {{- $flags = append $flags (print "--operator.deviceplugin-namespace=" $namespace) }}
  {{- $flags = append $flags "--operator.fpga-service-account=intel-k8s-fpga-plugin" }}
  {{- $flags = append $flags (print "--operator.pod-settings=" (include "intel-k8s.pluginPods" .)) }}
  {{- range include "intel-k8s.file" (list . "families") | fromYamlArray }}
    {{- if and (eq $.Values.part "agent") (or (has .name $.Values.devices) (get $.Values.plugins .name)) }}
      {{- $flags = append $flags (print "--operator.agent-devices=" .name) }}
    {{- end }}
  {{- end }}
  {{- if include "intel-k8s.agentProvisions" . }}
    {{- $flags = append $flags "--operator.agent-provisions" }}
  {{- end }}
  {{- if and (eq .Values.part "agent") (include "intel-k8s.programsFpgas" .) }}
    {{- $flags = append $flags "--operator.agent-programs" }}
  {{- end }}
  {{- if .Values.monitoring.usageByPod }}
    {{- $flags = append $flags "--operator.usage-by-pod" }}
  {{- end }}
  {{- with .Values.pullSecret }}
    {{- $flags = append $flags (print "--operator.pull-secret=" .) }}
  {{- end }}
  {{- if .Values.webhook.hostNetwork }}
    {{- $flags = append $flags (print "--operator.image=" .Values.image) }}
  {{- end }}
  {{- include "intel-k8s.account" (list . "intel-k8s-fpga-plugin" "fpga-plugin" (list "fpga-plugin")) }}
{{- end }}

{{- $http := or .Values.webhook.hostNetwork (eq $port 8080) | ternary (add1 $port) 8080 }}
{{- $ports := list (dict "name" "http" "containerPort" $http) (dict "name" "https" "containerPort" $port) }}
{{- include "intel-k8s.account" (list . "intel-k8s-controller" "controller" (concat $jobs (without $roles "webhook"))) }}
{{- include "intel-k8s.deployment" (dict "root" . "name" "intel-k8s-controller" "component" "controller" "replicas" 2
      "roles" $roles "flags" $flags "ports" $ports "mounts" $mounts) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "intel-k8s.metadata" (list . "intel-k8s-controller" "controller") }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "intel-k8s.selectorLabels" "controller" | nindent 6 }}
{{- end }}
