{{- /* Written by `make deploy`. */}}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata:
  name: arria10
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10-nlb0
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10-nlb3
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata:
  name: arria10.dcp1.0
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.0-nlb0-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.0-nlb0-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.0-nlb3-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.0-nlb3-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: ce48969398f05f33946d560708be108a
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata:
  name: arria10.dcp1.1
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 9926ab6d6c925a68aabca7d84c545738
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.1-nlb0-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 9926ab6d6c925a68aabca7d84c545738
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.1-nlb0-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 9926ab6d6c925a68aabca7d84c545738
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.1-nlb3-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 9926ab6d6c925a68aabca7d84c545738
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.1-nlb3-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 9926ab6d6c925a68aabca7d84c545738
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata:
  name: arria10.dcp1.2
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 69528db6eb31577a8c3668f9faa081f6
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.2-nlb0-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 69528db6eb31577a8c3668f9faa081f6
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.2-nlb0-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 69528db6eb31577a8c3668f9faa081f6
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.2-nlb3-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 69528db6eb31577a8c3668f9faa081f6
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: arria10.dcp1.2-nlb3-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: 69528db6eb31577a8c3668f9faa081f6
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata:
  name: d5005
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: d5005-nlb0-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: d5005-nlb0-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
  afuId: d8424dc4a4a3c413f89e433683f9040b
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: d5005-nlb3-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: region
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: d5005-nlb3-preprogrammed
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
  afuId: f7df405cbd7acf7222f144b0b93acd18
  mode: af
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "nfd") (ne .Values.part "none") (ne .Values.part "epc-register") }}
---
apiVersion: fpga.intel.com/v2
kind: AcceleratorFunction
metadata:
  name: d5005-matrix-mult-orchestrated
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: fpga-mappings
spec:
  interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
  afuId: 40007c0623210742000ebc58df6f5343e668b03a
  mode: region
{{- end }}
