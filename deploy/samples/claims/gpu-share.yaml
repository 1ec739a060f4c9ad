# A quarter of a GPU, from a pool that shares its cards with consumable capacity. It is only bookkeeping.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: gpu-share
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.intel.com
            capacity:
              requests:
                memory: 4Gi
                millicores: "250"
---
apiVersion: v1
kind: Pod
metadata:
  name: gpu-share-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: device
      resourceClaimTemplateName: gpu-share
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/dri]
      resources:
        claims:
          - name: device
