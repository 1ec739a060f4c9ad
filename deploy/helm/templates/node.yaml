{{- /* The DaemonSet that runs on every node: the worker, the agent, or the SGX plugin with its EPC hook. */}}
{{- include "intel-k8s.values" . }}
{{- $part := .Values.part }}
{{- $known := include "intel-k8s.file" (list . "mounts") | fromYaml }}
{{- $component := get (dict "default" "worker" "agent" "agent" "epc-register" "sgx" "nfd" "nfd-worker") $part }}
{{- $roles := list }}
{{- $flags := list "--host-prefix=/host-" }}
{{- $mounts := list }}
{{- $env := list }}
{{- $spec := dict }}
{{- $privilege := dict }}
{{- $dra := include "intel-k8s.file" (list . "dra") | replace "%folder%" (trimPrefix "/" .Values.paths.cdi) | fromYaml }}

{{- if and .Values.nfd.enabled (has $part (list "default" "agent" "nfd")) }}
  {{- $roles = list "nfd-worker" }}
  {{- $mounts = $known.worker }}
  {{- include "intel-k8s.config" (list . "nfd-worker" $component .Values.workerConfig) }}
{{- end }}
{{- if eq .Values.transport "grpc" }}
  {{- $flags = append $flags "--server=nfd-master:8080" }}
{{- end }}
{{- if eq $part "agent" }}
  {{- if or .Values.devices (values .Values.plugins | compact) }}
    {{- $roles = append $roles "device-plugin" }}
    {{- $flags = append $flags "--device-plugin.follow-pools" }}
  {{- end }}
  {{- range include "intel-k8s.file" (list . "families") | fromYamlArray }}
    {{- if or (has .name $.Values.devices) (get $.Values.plugins .name) }}
      {{- $flags = concat $flags (get .agentFlags $.Values.fpgaMode) }}
      {{- if not (has .name $.Values.devices) }}
        {{- $flags = append $flags (print "--device-plugin.pools-only=" .name) }}
      {{- end }}
      {{- $mounts = concat $mounts (get $known .name) }}
    {{- end }}
  {{- end }}
  {{- if or (has "fpga" .Values.devices) .Values.plugins.fpga }}
    {{- /* The plugin installs the hook once it finds a card. It reaches the usual folder through /opt, which may be read-only. */}}
    {{- $hook := include "intel-k8s.file" (list . "fpga-hook") | replace "%folder%" (trimPrefix "/" .Values.paths.fpgaHook) | fromYaml }}
    {{- $mounts = concat $mounts (eq .Values.paths.fpgaHook $hook.usual | ternary $hook.usualMounts $hook.mounts) }}
    {{- $env = $hook.env }}
  {{- end }}
  {{- if include "intel-k8s.agentProvisions" . }}
    {{- $provisioning := include "intel-k8s.file" (list . "provisioning") | fromYaml }}
    {{- $mounts = concat $mounts $provisioning.mounts }}
  {{- end }}
  {{- if has "device-plugin" $roles }}
    {{- $mounts = concat $mounts $dra.mounts }}
    {{- $env = concat $env (eq .Values.paths.cdi $dra.usualCdi | ternary $dra.env $dra.movedEnv) }}
  {{- end }}
  {{- if include "intel-k8s.programsFpgas" . }}
    {{- $mounts = concat $mounts $dra.bitstreams }}
    {{- $privilege = $dra.privilege }}
  {{- end }}
{{- else if eq $part "epc-register" }}
  {{- $roles = list "epc-hook" "device-plugin" }}
  {{- $flags = concat $flags (list "--epc-hook.register" "--epc-hook.node-label" "--epc-hook.daemon" "--device-plugin.devices=sgx") }}
  {{- $mounts = $known.sgx }}
  {{- $_ := set $spec "nodeSelector" (dict "kubernetes.io/arch" "amd64") }}
{{- end }}

{{- if .Values.topologyUpdater.enabled }}
  {{- $roles = append $roles "nfd-topology-updater" }}
  {{- $mounts = concat $mounts $known.kubelet }}
  {{- $address := dict "fieldRef" (dict "fieldPath" "status.hostIP") }}
  {{- $env = append $env (dict "name" "NODE_ADDRESS" "valueFrom" $address) }}
{{- end }}

{{- $capabilities := list }}
{{- if and .Values.monitoring.usageByPod (has "device-plugin" $roles) }}
  {{- $usage := include "intel-k8s.file" (list . "usage-by-pod") | fromYaml }}
  {{- $mounts = concat $mounts $usage.mounts }}
  {{- $env = concat $env $usage.env }}
  {{- $capabilities = $usage.capabilities }}
  {{- $_ := set $spec "hostPID" true }}
{{- end }}

{{- /* A pool's nodes need their labels and their agent, so its tolerations count here too. */}}
{{- $tolerations := concat .Values.tolerations .Values.node.tolerations }}
{{- range .Values.plugins }}
  {{- range . }}{{ $tolerations = concat $tolerations (.tolerations | default list) }}{{ end }}
{{- end }}
{{- if and (include "intel-k8s.hasDra" .) (has "device-plugin" $roles) }}
  {{- $tolerations = append $tolerations $dra.toleration }}
{{- end }}
{{- $_ := set $spec "tolerations" $tolerations }}

{{- if $roles }}
{{- $account := "" }}
{{- if eq .Values.transport "nodefeature" }}
  {{- $account = "intel-k8s-node" }}
  {{- include "intel-k8s.objects" (list . "own-node-policy" $component) }}
  {{- include "intel-k8s.account" (list . $account $component $roles) }}
{{- end }}
---
apiVersion: apps/v1
kind: DaemonSet
{{ include "intel-k8s.metadata" (list . (eq $part "nfd" | ternary $component (print "intel-k8s-" $component)) $component) }}
spec:
  updateStrategy:
    {{- with .Values.node.updateStrategy }}
    {{- toYaml . | nindent 4 }}
    {{- else }}
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 10%
    {{- end }}
  {{- include "intel-k8s.pod" (dict "root" . "component" $component "workload" "node" "account" $account "spec" $spec
        "roles" $roles "flags" $flags "ports" (list (dict "name" "http" "containerPort" 8080)) "mounts" (uniq $mounts) "env" $env
        "capabilities" $capabilities "privilege" $privilege) | nindent 2 }}
{{- else if has $part (list "default" "agent") }}
  {{- /* It also holds the plugins' own pods to their nodes. */}}
  {{- include "intel-k8s.objects" (list . "own-node-policy" "fpga-plugin") }}
{{- end }}
