# Written by `make deploy`.
- apiVersion: fpga.intel.com/v2
  kind: FpgaRegion
  metadata:
    name: arria10
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10-nlb0
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10-nlb3
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: FpgaRegion
  metadata:
    name: arria10.dcp1.0
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.0-nlb0-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.0-nlb0-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.0-nlb3-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.0-nlb3-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: ce48969398f05f33946d560708be108a
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: FpgaRegion
  metadata:
    name: arria10.dcp1.1
    namespace: '%namespace%'
  spec:
    interfaceId: 9926ab6d6c925a68aabca7d84c545738
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.1-nlb0-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: 9926ab6d6c925a68aabca7d84c545738
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.1-nlb0-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: 9926ab6d6c925a68aabca7d84c545738
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.1-nlb3-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: 9926ab6d6c925a68aabca7d84c545738
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.1-nlb3-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: 9926ab6d6c925a68aabca7d84c545738
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: FpgaRegion
  metadata:
    name: arria10.dcp1.2
    namespace: '%namespace%'
  spec:
    interfaceId: 69528db6eb31577a8c3668f9faa081f6
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.2-nlb0-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: 69528db6eb31577a8c3668f9faa081f6
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.2-nlb0-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: 69528db6eb31577a8c3668f9faa081f6
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.2-nlb3-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: 69528db6eb31577a8c3668f9faa081f6
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: arria10.dcp1.2-nlb3-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: 69528db6eb31577a8c3668f9faa081f6
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: FpgaRegion
  metadata:
    name: d5005
    namespace: '%namespace%'
  spec:
    interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: d5005-nlb0-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: d5005-nlb0-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
    afuId: d8424dc4a4a3c413f89e433683f9040b
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: d5005-nlb3-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: region
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: d5005-nlb3-preprogrammed
    namespace: '%namespace%'
  spec:
    interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
    afuId: f7df405cbd7acf7222f144b0b93acd18
    mode: af
- apiVersion: fpga.intel.com/v2
  kind: AcceleratorFunction
  metadata:
    name: d5005-matrix-mult-orchestrated
    namespace: '%namespace%'
  spec:
    interfaceId: bfac4d851ee856fe8c95865ce1bbaa2d
    afuId: 40007c0623210742000ebc58df6f5343e668b03a
    mode: region
