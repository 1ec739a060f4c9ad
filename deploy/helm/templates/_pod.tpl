{{/*
The selector and pod template of one of our workloads. Takes a dict:
  root, component   the chart's context, and the workload's component
  workload          controller or node: whose settings and resources apply
  roles, flags, env what the process runs
  ports             a list of names and numbers, with http first
  mounts            a list of volumes with their volumeMounts
  securityContext   what it adds to the container's, if anything
  account           its service account; without one it gets no token
  spec              our own fields of the pod's spec, which the settings add to
*/}}
{{- define "intel-k8s.pod" -}}
{{- $values := .root.Values }}
{{- $settings := get $values .workload }}
{{- include "intel-k8s.refuseUnknownFlags" (list .root .roles $settings.extraArgs) }}
{{- $spec := deepCopy .spec }}
{{- $_ := set $spec "nodeSelector" (merge (dict "kubernetes.io/os" "linux") ($spec.nodeSelector | default dict) $settings.nodeSelector) }}
{{- range $field, $name := dict "affinity" "affinity" "securityContext" "podSecurityContext" }}
  {{- $_ := set $spec $field (include "intel-k8s.over" (list (get $spec $field) (get $settings $name)) | fromJson) }}
{{- end }}
{{- $_ := set $spec "tolerations" (concat $spec.tolerations $settings.tolerations | uniq) }}
{{- $_ := set $spec "imagePullSecrets" (include "intel-k8s.pullSecrets" .root | fromJsonArray) }}
{{- $_ := set $spec "priorityClassName" $settings.priorityClassName }}
{{- $_ := set $spec "topologySpreadConstraints" $settings.topologySpreadConstraints }}
{{- $_ := set $spec "serviceAccountName" (.account | default (ternary "intel-k8s-plugin" "" $values.openshift)) }}
{{- $contexts := include "intel-k8s.file" (list .root "security-contexts") | fromYaml }}
{{- $context := or (has "device-plugin" .roles) (has "nfd-topology-updater" .roles) | ternary $contexts.root (get $contexts .workload) }}
{{- range $field, $value := .securityContext }}{{ $_ := set $context $field $value }}{{ end }}
{{- if and $values.openshift $context.runAsNonRoot }}
  {{- $context = omit $context "runAsUser" "runAsGroup" }}
{{- end -}}
selector:
  matchLabels:
    {{- include "intel-k8s.selectorLabels" .component | nindent 4 }}
template:
  metadata:
    labels:
      {{- include "intel-k8s.labels" (list .root .component $settings.podLabels) | nindent 6 }}
    {{- with $settings.podAnnotations }}
    annotations: {{ include "intel-k8s.inline" . }}
    {{- end }}
  spec:
    automountServiceAccountToken: {{ not (empty .account) }}
    enableServiceLinks: false
    {{- range $field, $value := $spec }}
    {{- if $value }}
    {{- dict $field $value | toYaml | nindent 4 }}
    {{- end }}
    {{- end }}
    containers:
      - name: {{ .component }}
        image: {{ quote $values.image }}
        imagePullPolicy: {{ $values.pullPolicy }}
        args:
          - --role={{ join "," .roles }}
          - --metrics-bind-address=:{{ (first .ports).containerPort }}
          {{- range concat .flags $settings.extraArgs }}
          - {{ include "intel-k8s.inline" . }}
          {{- end }}
        env:
          - name: NODE_NAME
            valueFrom:
              fieldRef:
                fieldPath: spec.nodeName
          {{- range concat (.env | default list) $settings.extraEnv }}
          - {{ include "intel-k8s.inline" . }}
          {{- end }}
        envFrom:
          - configMapRef:
              name: intel-k8s-settings
              optional: true
        ports:
          {{- toYaml .ports | nindent 10 }}
        {{- include "intel-k8s.file" (list .root "probes") | fromYaml | toYaml | nindent 8 }}
        resources:
          {{- get $values.resources .workload | toYaml | nindent 10 }}
        securityContext:
          {{- include "intel-k8s.over" (list $context $settings.securityContext) | fromJson | toYaml | nindent 10 }}
        terminationMessagePolicy: FallbackToLogsOnError
        {{- if has "webhook" .roles }}
        lifecycle:
          # It has to serve until the Service has stopped sending it reviews.
          preStop:
            sleep:
              seconds: 5
        {{- end }}
    {{- with .mounts }}
        volumeMounts:
          {{- range . }}
          {{- list .volumeMount | toYaml | nindent 10 }}
          {{- end }}
    volumes:
      {{- range . }}
      {{- include "intel-k8s.moved" (list $.root .volume) | fromJson | list | toYaml | nindent 6 }}
      {{- end }}
    {{- end }}
{{- end }}

{{/* A volume with its host path where `paths` puts it, in JSON. Takes (list $ VOLUME). */}}
{{- define "intel-k8s.moved" }}
  {{- $volume := deepCopy (last .) }}
  {{- $path := dig "hostPath" "path" "" $volume }}
  {{- range include "intel-k8s.file" (list (first .) "paths") | fromYamlArray | reverse }}
    {{- if hasPrefix (print .usual "/") (print $path "/") }}
      {{- $_ := set $volume.hostPath "path" (print (get (first $).Values.paths .name) (trimPrefix .usual $path)) }}
    {{- end }}
  {{- end }}
  {{- toJson $volume }}
{{- end }}

{{/* What the values decide of the pods that the operator makes, in JSON. */}}
{{- define "intel-k8s.pluginPods" }}
  {{- $all := omit .Values.node "extraArgs" }}
  {{- $_ := set $all "podLabels" (include "intel-k8s.over" (list .Values.commonLabels $all.podLabels) | fromJson) }}
  {{- $_ := set $all "imagePullSecrets" (include "intel-k8s.pullSecrets" . | fromJsonArray) }}
  {{- $_ := set $all "serviceAccountName" (ternary "intel-k8s-plugin" "" .Values.openshift) }}
  {{- $_ := set $all "resources" .Values.resources.plugin }}
  {{- if ne .Values.pullPolicy "IfNotPresent" }}{{ $_ := set $all "imagePullPolicy" .Values.pullPolicy }}{{ end }}
  {{- $stated := dict "paths" .Values.paths }}
  {{- range $name, $value := $all }}{{ if $value }}{{ $_ := set $stated $name $value }}{{ end }}{{ end }}
  {{- /* The kubelet would replace $(NAME) in an argument. */}}
  {{- toJson $stated | replace "$" `\u0024` }}
{{- end }}

{{/* Two mappings as one, in JSON. Each field of the second replaces the first's, even if it is false or empty. */}}
{{- define "intel-k8s.over" }}
  {{- $result := dict }}
  {{- range compact . }}
    {{- range $key, $value := . }}{{ $_ := set $result $key $value }}{{ end }}
  {{- end }}
  {{- toJson $result }}
{{- end }}

{{/* The controller's Deployment. Takes what intel-k8s.pod takes, but for workload, account and spec; also name and replicas. */}}
{{- define "intel-k8s.deployment" }}
{{- $values := .root.Values }}
{{- $replicas := dig "replicas" .replicas $values.controller | int }}
{{- $onHost := and (has "webhook" .roles) $values.webhook.hostNetwork }}
{{- $controlPlane := dict "key" "node-role.kubernetes.io/control-plane" "operator" "Exists" "effect" "NoSchedule" }}
{{- $affinity := include "intel-k8s.file" (list .root "controller-affinity") | replace "%component%" .component | fromYaml }}
{{- $spec := dict "tolerations" (prepend $values.tolerations $controlPlane) "affinity" $affinity }}
{{- if $onHost }}
  {{- $spec = merge $spec (dict "hostNetwork" true "dnsPolicy" "ClusterFirstWithHostNet") }}
{{- else if and (has "webhook" .roles) (lt (int $values.webhook.port) 1024) }}
  {{- $lowest := dict "name" "net.ipv4.ip_unprivileged_port_start" "value" (int $values.webhook.port | toString) }}
  {{- $_ := set $spec "securityContext" (dict "sysctls" (list $lowest)) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "intel-k8s.metadata" (list .root .name .component) }}
spec:
  replicas: {{ $replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      {{- /* On its node's network, a new pod needs the ports that an old one holds. */}}
      maxSurge: {{ ternary 0 1 $onHost }}
      maxUnavailable: {{ ternary 1 0 $onHost }}
  {{- include "intel-k8s.pod" (merge (dict "workload" "controller" "account" "intel-k8s-controller" "spec" $spec) .) | nindent 2 }}
{{- end }}
