# Written by `make deploy`.
apiVersion: deviceplugin.intel.com/v1
kind: DsaDevicePlugin
metadata:
  name: sample
spec:
  sharedDevNum: 10
  nodeSelector:
    intel.feature.node.kubernetes.io/dsa: "true"
