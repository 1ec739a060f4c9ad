# Written by `make deploy`.
apiVersion: deviceplugin.intel.com/v1
kind: NpuDevicePlugin
metadata:
  name: sample
spec:
  sharedDevNum: 1
  nodeSelector:
    intel.feature.node.kubernetes.io/npu: "true"
