{{/*
What Helm reads from the cluster. It reads only to refuse, so the chart renders the same with and without a cluster.
*/}}

{{/*
Fails if an upgrade from the part default of 0.1.0 or 0.2.0 would change what a node offers. That part had a pool named
`intel-k8s` for each family, which Helm now deletes or rewrites, and a family was offered only where a pool selected it.
*/}}
{{- define "intel-k8s.refuseToChangeOffers" }}
  {{- if and .Release.IsUpgrade (lookup "apps/v1" "DaemonSet" .Values.namespace "intel-k8s-worker") }}
    {{- $lost := dict }}
    {{- range $family := include "intel-k8s.file" (list . "families") | fromYamlArray }}
      {{- if has .name $.Values.devices }}
        {{- with include "intel-k8s.lostFields" (list $ $family) | fromJson }}
          {{- $_ := set $lost $family.name (dict "intel-k8s" .) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- with $lost }}
      {{- fail (print "your pools would lose fields that are in use; add these to your values, changed if you like: " (toJson (dict "plugins" .))) }}
    {{- end }}
    {{- range .Values.agentFamilies }}
      {{- if has .name $.Values.devices }}{{ include "intel-k8s.refuseToSpread" (list $ .) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
The fields of this release's pool `intel-k8s` that matter and that the values leave out, in JSON. Takes (list $ FAMILY).
They are someone's edits, the field in which it offers its nodes more than the agent would, and monitoring that a pod uses.
*/}}
{{- define "intel-k8s.lostFields" }}
  {{- $root := first . }}
  {{- $family := last . }}
  {{- $live := lookup "deviceplugin.intel.com/v1" $family.kind "" "intel-k8s" }}
  {{- $fields := list }}
  {{- if eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) $root.Release.Name }}
    {{- range $live.metadata.managedFields }}
      {{- if not (or (contains "helm" .manager) (eq .manager "intel-k8s")) }}
        {{- $fields = concat $fields (dig "fieldsV1" "f:spec" dict . | keys) }}
      {{- end }}
    {{- end }}
    {{- if dig "status" "desiredNumberScheduled" 0 $live }}{{ $fields = append $fields $family.inherited }}{{ end }}
    {{- if dig "spec" "enableMonitoring" false $live }}
      {{- range (lookup "v1" "Pod" "" "").items }}
        {{- $asks := regexMatch `"gpu\.intel\.com/(i915_|xe_)?monitoring":` (toJson .spec) }}
        {{- if and $asks (not (has .status.phase (list "Succeeded" "Failed"))) }}
          {{- $fields = append $fields "enableMonitoring" }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $lost := dict }}
  {{- range $fields }}
    {{- $field := trimPrefix "f:" . }}
    {{- if and (hasKey $live.spec $field) (not (hasKey (dig $family.name "intel-k8s" dict $root.Values.plugins) $field)) }}
      {{- $_ := set $lost $field (get $live.spec $field) }}
    {{- end }}
  {{- end }}
  {{- toJson $lost }}
{{- end }}

{{/* Fails if the agent would offer a family on a node that the pools' selectors have kept out. Takes (list $ FAMILY). */}}
{{- define "intel-k8s.refuseToSpread" }}
  {{- $family := last . }}
  {{- $selectors := list }}
  {{- range (lookup "deviceplugin.intel.com/v1" $family.kind "" "").items }}
    {{- $selectors = append $selectors (dig "spec" "nodeSelector" dict .) }}
  {{- end }}
  {{- if $selectors }}
    {{- range $name, $spec := get (first .).Values.plugins $family.name | default dict }}
      {{- if or (ne $name "intel-k8s") (hasKey $spec "nodeSelector") }}
        {{- $selectors = append $selectors ($spec.nodeSelector | default dict) }}
      {{- end }}
    {{- end }}
    {{- range $node := (lookup "v1" "Node" "" "").items }}
      {{- if not (include "intel-k8s.unmetLabels" (list $family.nodeSelector $node)) }}
        {{- $isSelected := false }}
        {{- range $selectors }}
          {{- $isSelected = or $isSelected (not (include "intel-k8s.unmetLabels" (list . $node))) }}
        {{- end }}
        {{- if not $isSelected }}
          {{- fail (printf "the agent would also offer %s on %s, which no pool selects; take %[1]s out of devices, or add a pool for such nodes to plugins.%[1]s" $family.name $node.metadata.name) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* Empty if a selector matches a node. Takes (list SELECTOR NODE). */}}
{{- define "intel-k8s.unmetLabels" }}
  {{- $labels := dig "metadata" "labels" dict (last .) }}
  {{- range $key, $value := first . }}
    {{- if not (and (hasKey $labels $key) (eq (get $labels $key) $value)) }}{{ $key }}{{ end }}
  {{- end }}
{{- end }}

{{/*
Fails if the agent of 0.1.0, which had no operator, would get one that acts on a pool which the values do not
name. Takes (list $ FAMILY SPECS).
*/}}
{{- define "intel-k8s.refuseDormant" }}
  {{- $root := first . }}
  {{- $family := index . 1 }}
  {{- if and $root.Release.IsUpgrade (lookup "apps/v1" "DaemonSet" $root.Values.namespace "intel-k8s-agent") }}
    {{- $controller := lookup "apps/v1" "Deployment" $root.Values.namespace "intel-k8s-controller" }}
    {{- if and $controller (not (contains "--operator." (toJson $controller.spec))) }}
      {{- range (lookup "deviceplugin.intel.com/v1" $family.kind "" "").items }}
        {{- if not (hasKey (last $) .metadata.name) }}
          {{- fail (printf "%s %s does nothing now, and would take effect; delete it, or name it in the value plugins.%s" $family.kind .metadata.name $family.name) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Fails if the running master counts NodeFeatures from every namespace, as up to 0.2.0, and these values leave out one
that gives labels today. What a worker has left behind in an earlier namespace does not count.
*/}}
{{- define "intel-k8s.refuseToDistrust" }}
  {{- $trusted := prepend .Values.nfd.trustedNamespaces .Values.namespace }}
  {{- $running := "" }}
  {{- if and .Release.IsUpgrade (not (has "*" $trusted)) }}
    {{- range list "intel-k8s-controller" "nfd-master" }}
      {{- $running = print $running (lookup "apps/v1" "Deployment" $.Values.namespace . | dig "spec" dict | toJson) }}
    {{- end }}
  {{- end }}
  {{- if and (regexMatch `"--role=[^"]*nfd-master` $running) (not (contains "--nfd-master.trusted-namespaces" $running)) }}
    {{- $features := (lookup "nfd.k8s-sigs.io/v1alpha1" "NodeFeature" "" "").items }}
    {{- $haveOurWorker := dict }}
    {{- range $features }}
      {{- if eq .metadata.namespace $.Values.namespace }}{{ $_ := set $haveOurWorker .metadata.name true }}{{ end }}
    {{- end }}
    {{- $missing := dict }}
    {{- range $features }}
      {{- $node := dig "labels" "nfd.node.kubernetes.io/node-name" "" .metadata }}
      {{- if and $node (not (has .metadata.namespace $trusted)) (not (hasKey $missing .metadata.namespace)) }}
        {{- $isWorkers := hasKey (.metadata.annotations | default dict) "nfd.node.kubernetes.io/worker.version" }}
        {{- $hasPod := regexMatch `"kind":"(Pod|DaemonSet)"` (toJson .metadata.ownerReferences) }}
        {{- if not (and $isWorkers (not $hasPod) (hasKey $haveOurWorker $node)) }}
          {{- if lookup "v1" "Node" "" $node }}{{ $_ := set $missing .metadata.namespace true }}{{ end }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- with keys $missing | sortAlpha | join ", " }}
      {{- fail (printf "NodeFeatures in %s give labels today, and would be ignored; add each namespace that you trust to label any node to the value nfd.trustedNamespaces, and delete the NodeFeatures of the others" .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
Fails if a CRD in the cluster lacks a field that the chart's has. Helm leaves CRDs as they are, and the API server
would drop that field from our objects. Takes (list $ FILES), with the files of the chart that has the CRDs.
*/}}
{{- define "intel-k8s.refuseOldCrds" }}
  {{- $fix := "run `intel-k8s install crds` with these values, and then this command again" }}
  {{- if lookup "v1" "Namespace" "" "kube-system" }}
    {{- range (last .).Get "crds/crds.yaml" | splitList "\n---\n" }}
      {{- $ours := fromYaml . }}
      {{- $name := $ours.metadata.name }}
      {{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name }}
        {{- $wanted := first $ours.spec.versions }}
        {{- $schema := dict }}
        {{- range .spec.versions }}{{ if eq .name $wanted.name }}{{ $schema = .schema.openAPIV3Schema }}{{ end }}{{ end }}
        {{- with include "intel-k8s.lackedFields" (list $wanted.schema.openAPIV3Schema $schema "") | trimSuffix ", " }}
          {{- fail (printf "the cluster's CRD %s lacks %s; %s" $name . $fix) }}
        {{- end }}
      {{- else }}
        {{- if (first $).Release.IsUpgrade }}{{ fail (printf "the cluster lacks the CRD %s; %s" $name $fix) }}{{ end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* The fields of one schema that another lacks, each with a comma after it. Takes (list WANTED FOUND PATH). */}}
{{- define "intel-k8s.lackedFields" }}
  {{- $wanted := first . }}
  {{- $found := index . 1 }}
  {{- range $name, $below := $wanted.properties }}
    {{- if hasKey ($found.properties | default dict) $name }}
      {{- include "intel-k8s.lackedFields" (list $below (get $found.properties $name) (print (last $) $name ".")) }}
    {{- else }}
      {{- print (last $) $name ", " }}
    {{- end }}
  {{- end }}
  {{- range list "items" "additionalProperties" }}
    {{- if and (kindIs "map" (get $wanted .)) (kindIs "map" (get $found .)) }}
      {{- include "intel-k8s.lackedFields" (list (get $wanted .) (get $found .) (last $)) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* Fails while the operator says that pods hold claims. It is for an upgrade that would remove the operator. */}}
{{- define "intel-k8s.refuseToStrandPods" }}
  {{- if .Release.IsUpgrade }}
    {{- $controller := lookup "apps/v1" "Deployment" .Values.namespace "intel-k8s-controller" }}
    {{- $isOurs := eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $controller) .Release.Name }}
    {{- if and $isOurs (lookup "v1" "ConfigMap" .Values.namespace "intel-k8s-pods-hold-claims") }}
      {{- fail "pods still hold devices of our DRA driver; delete those that `kubectl get resourceclaims -A` leads to first, or they would stay Terminating" }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* Fails if the release would make a namespace that is there already, and is not one that we have left. */}}
{{- define "intel-k8s.refuseUsersNamespace" }}
  {{- with lookup "v1" "Namespace" "" .Values.namespace }}
    {{- $marks := merge (dict) (.metadata.labels | default dict) (.metadata.annotations | default dict) }}
    {{- if and (ne (get $marks "app.kubernetes.io/part-of") "intel-k8s") (not (hasKey $marks "meta.helm.sh/release-name")) }}
      {{- fail (printf "the namespace %s is there already; install the release in it, with --namespace %[1]s" .metadata.name) }}
    {{- end }}
  {{- end }}
{{- end }}
