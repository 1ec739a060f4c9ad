{{- /* Written by `make deploy`. */}}
{{- define "intel-k8s.namespace" }}
{{- .Values.namespace | default (ternary "intel-k8s" .Release.Namespace (eq .Release.Namespace "default")) }}
{{- end }}
{{- define "intel-k8s.kataShape" }}
{{- $name := .Values.kata.image | splitList "@" | first | base }}
{{- $version := regexFind ":v?[0-9]+[.][0-9]+" $name | trimPrefix ":" }}
{{- if .Values.kata.shape }}
{{- .Values.kata.shape }}
{{- else if not $version }}
{{- fail "kata.image has no version in its tag; add one, or set kata.shape" }}
{{- else if semverCompare ">=4.1" $version }}confined
{{- else if semverCompare ">=3.26" $version }}binary
{{- else if semverCompare ">=3.2" $version }}script
{{- else if semverCompare ">=0.0" $version }}dbus
{{- end }}
{{- end }}
