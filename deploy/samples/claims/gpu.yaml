# A GPU with at least 4 GiB of memory.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: gpu
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.intel.com
            selectors:
              - cel:
                  expression: device.capacity["gpu.intel.com"].memory.compareTo(quantity("4Gi")) >= 0
---
apiVersion: v1
kind: Pod
metadata:
  name: gpu-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: device
      resourceClaimTemplateName: gpu
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/dri]
      resources:
        claims:
          - name: device
