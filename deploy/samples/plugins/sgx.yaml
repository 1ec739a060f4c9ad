# Written by `make deploy`.
apiVersion: deviceplugin.intel.com/v1
kind: SgxDevicePlugin
metadata:
  name: sample
spec:
  enclaveLimit: 110
  provisionLimit: 110
  nodeSelector:
    intel.feature.node.kubernetes.io/sgx: "true"
