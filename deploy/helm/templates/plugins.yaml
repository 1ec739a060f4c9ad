{{- /* Written by `make deploy`. */}}
{{- if and (eq .Values.part "default") (has "sgx" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: SgxDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: sgx-plugin
spec:
  enclaveLimit: 110
  provisionLimit: 110
  nodeSelector:
    intel.feature.node.kubernetes.io/sgx: "true"
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
{{- if and (eq .Values.part "default") (has "fpga" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: FpgaDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-plugin
spec:
{{- if eq .Values.fpgaMode "preprogrammed" }}
  mode: af
{{- end }}
{{- if ne .Values.fpgaMode "preprogrammed" }}
  mode: region
{{- end }}
  nodeSelector:
    intel.feature.node.kubernetes.io/fpga-arria10: "true"
{{- if eq .Values.fpgaMode "preprogrammed" }}
  legacyNames: true
{{- end }}
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
{{- if and (eq .Values.part "default") (has "gpu" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: GpuDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: gpu-plugin
spec:
  sharedDevNum: 1
  enableMonitoring: true
  nodeSelector:
    intel.feature.node.kubernetes.io/gpu: "true"
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
{{- if and (eq .Values.part "default") (has "qat" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: QatDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: qat-plugin
spec:
  kernelVfDrivers:
  - c6xxvf
  - 4xxxvf
  - 420xxvf
  - 6xxxvf
  maxNumDevices: 64
  nodeSelector:
    intel.feature.node.kubernetes.io/qat: "true"
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
{{- if and (eq .Values.part "default") (has "dsa" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: DsaDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: dsa-plugin
spec:
  sharedDevNum: 10
  nodeSelector:
    intel.feature.node.kubernetes.io/dsa: "true"
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
{{- if and (eq .Values.part "default") (has "iaa" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: IaaDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: iaa-plugin
spec:
  sharedDevNum: 10
  nodeSelector:
    intel.feature.node.kubernetes.io/iaa: "true"
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
{{- if and (eq .Values.part "default") (has "npu" .Values.devices) }}
---
apiVersion: deviceplugin.intel.com/v1
kind: NpuDevicePlugin
metadata:
  name: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: npu-plugin
spec:
  sharedDevNum: 1
  nodeSelector:
    intel.feature.node.kubernetes.io/npu: "true"
{{- if .Values.tolerations }}
  tolerations:
{{- range .Values.tolerations }}
  - {{ toJson . }}
{{- end }}
{{- end }}
{{- if .Values.resources.plugin }}
  resources: {{ toJson (.Values.resources.plugin) }}
{{- end }}
{{- end }}
