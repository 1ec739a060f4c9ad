# An enclave with 100 MiB of EPC, in a cluster with consumable capacity: the slice counts the EPC.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: sgx-capacity
spec:
  spec:
    devices:
      requests:
        - name: enclave
          exactly:
            deviceClassName: sgx.intel.com
            capacity:
              requests:
                epc: 100Mi
---
apiVersion: v1
kind: Pod
metadata:
  name: sgx-capacity-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: sgx-enclave
      resourceClaimTemplateName: sgx-capacity
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/sgx_*]
      resources:
        claims:
          - name: sgx-enclave
