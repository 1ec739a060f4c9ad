# An NPU.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: npu
spec:
  spec:
    devices:
      requests:
        - name: npu
          exactly:
            deviceClassName: npu.intel.com
---
apiVersion: v1
kind: Pod
metadata:
  name: npu-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: device
      resourceClaimTemplateName: npu
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/accel]
      resources:
        claims:
          - name: device
