# Written by `make deploy`.
apiVersion: deviceplugin.intel.com/v1
kind: QatDevicePlugin
metadata:
  name: sample
spec:
  kernelVfDrivers:
  - c6xxvf
  - 4xxxvf
  - 420xxvf
  - 6xxxvf
  maxNumDevices: 64
  nodeSelector:
    intel.feature.node.kubernetes.io/qat: "true"
