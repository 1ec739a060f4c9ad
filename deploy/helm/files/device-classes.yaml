# Written by `make deploy`.
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: sgx.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "sgx.intel.com" && device.attributes["sgx.intel.com"].type == "enclave"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: sgx-provision.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "sgx.intel.com" && device.attributes["sgx.intel.com"].type == "provision"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: fpga.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "fpga.intel.com"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: gpu.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "gpu.intel.com"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: gpu-vfio.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "gpu.intel.com"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: qat.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "qat.intel.com"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: dsa.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "dsa.intel.com"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: iaa.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "iaa.intel.com"
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata:
    name: npu.intel.com
  spec:
    selectors:
    - cel:
        expression: device.driver == "npu.intel.com"
