# An enclave with 100 MiB of EPC, in a cluster without consumable capacity: the Node counts the EPC.
# The pod has to call its claim sgx-enclave, or the webhook adds the device plugin's resource.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: sgx
spec:
  spec:
    devices:
      requests:
        - name: enclave
          exactly:
            deviceClassName: sgx.intel.com
---
apiVersion: v1
kind: Pod
metadata:
  name: sgx-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: sgx-enclave
      resourceClaimTemplateName: sgx
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/sgx_*]
      resources:
        claims:
          - name: sgx-enclave
        limits:
          sgx.intel.com/epc: 100Mi
