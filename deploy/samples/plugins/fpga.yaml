# Written by `make deploy`.
apiVersion: deviceplugin.intel.com/v1
kind: FpgaDevicePlugin
metadata:
  name: sample
spec:
  mode: af
  nodeSelector:
    intel.feature.node.kubernetes.io/fpga-arria10: "true"
