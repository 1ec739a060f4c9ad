{{/*
Refuses what has the right type but cannot be what was meant, as `intel-k8s manifests` does. It must run before the
nulls are dropped. Helm has already read the file, so it cannot show a repeated key, or how a number was spelt.
*/}}
{{- define "intel-k8s.refuseSlips" }}
  {{- $facts := .Files.Get "files/slips.yaml" | fromYaml }}
  {{- range $key, $value := omit .Values "global" "nfd-crds" }}
    {{- include "intel-k8s.slipsIn" (list $facts $key $key $value) }}
  {{- end }}
  {{- range $name, $keys := $facts.configKeys }}
    {{- include "intel-k8s.unknownKeys" (list $name (get $.Values $name) $keys) }}
  {{- end }}
{{- end }}

{{/* Takes (list FACTS PATH LAST_KEY VALUE). */}}
{{- define "intel-k8s.slipsIn" }}
  {{- $facts := first . }}
  {{- $path := index . 1 }}
  {{- $name := index . 2 }}
  {{- $value := index . 3 }}
  {{- $holdsIds := hasPrefix "workerconfig.sources." (lower $path) }}
  {{- if kindIs "map" $value }}
    {{- range $key, $item := $value }}
      {{- $place := print $path "." $key }}
      {{- if and (has $name $facts.selectors) (kindIs "invalid" $item) }}
        {{- fail (print $place " has no value; write \"\" to select a label that is empty, or remove the line") }}
      {{- end }}
      {{- if and (has $name $facts.selectors) (kindIs "string" $item) (not (regexMatch "^([A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?)?$" $item)) }}
        {{- fail (print $place ": no label can have the value " (quote $item) "; give one value of up to 63 letters, digits, '-', '_' and '.'") }}
      {{- end }}
      {{- $unit := get $facts.wrongUnits $key }}
      {{- if and $unit (has $name (list "requests" "limits")) }}
        {{- if regexMatch $unit.pattern (toString $item) }}
          {{- fail (print $place ": " (toString $item) " " $unit.problem "; " $unit.fix) }}
        {{- end }}
      {{- end }}
      {{- if and (regexMatch "^plugins\\.qat\\..*\\.provisioning\\.devices$" $path) (not (regexMatch $facts.pciAddress (lower $key))) }}
        {{- fail (print $place ": expected a whole PCI address, such as 0000:6b:00.0") }}
      {{- end }}
      {{- include "intel-k8s.slipsIn" (list $facts $place $key $item) }}
    {{- end }}
  {{- else if kindIs "slice" $value }}
    {{- range $number, $item := $value }}
      {{- include "intel-k8s.slipsIn" (list $facts (printf "%s[%d]" $path $number) "[]" $item) }}
    {{- end }}
  {{- else if and $holdsIds (or (kindIs "float64" $value) (and (kindIs "bool" $value) (eq $name "[]"))) }}
    {{- fail (print $path " has no quotes, so Helm reads it as " (toString $value) "; write IDs and words as \"0300\" and \"y\"") }}
  {{- end }}
{{- end }}

{{/* Takes (list PATH CONFIG KEYS). As in NFD, letter case does not count. A config that is text is not looked into. */}}
{{- define "intel-k8s.unknownKeys" }}
  {{- $path := first . }}
  {{- $keys := last . }}
  {{- if and $keys (kindIs "map" (index . 1)) }}
    {{- range $key, $item := index . 1 }}
      {{- $folded := lower $key | replace "_" "" }}
      {{- if not (hasKey $keys $folded) }}
        {{- fail (print $path "." $key " is an unknown key; `intel-k8s manifests --values FILE` suggests the right one") }}
      {{- end }}
      {{- include "intel-k8s.unknownKeys" (list (print $path "." $key) $item (get $keys $folded)) }}
    {{- end }}
  {{- end }}
{{- end }}

{{/* Refuses a flag that none of a pod's roles has. Takes (list $ ROLES WORDS). */}}
{{- define "intel-k8s.refuseUnknownFlags" }}
  {{- $facts := (first .).Files.Get "files/slips.yaml" | fromYaml }}
  {{- $roles := index . 1 }}
  {{- range last . }}
    {{- $name := regexFind "^--?[A-Za-z][^=]*" . | trimAll "-" | replace "_" "-" }}
    {{- $isKnown := or (not $name) (has $name $facts.commonFlags) }}
    {{- range $role := $roles }}
      {{- if or (eq (len $roles) 1) (hasPrefix (print $role ".") $name) }}
        {{- $own := trimPrefix (print $role ".") $name }}
        {{- $isKnown = or $isKnown (has $own $facts.commonFlags) (has $own (get $facts.flags $role)) }}
      {{- end }}
    {{- end }}
    {{- if not $isKnown }}
      {{- fail (print "extraArgs: unknown flag --" $name "; write --ROLE.FLAG=VALUE, where the pod's roles are " (join ", " $roles)) }}
    {{- end }}
  {{- end }}
{{- end }}
