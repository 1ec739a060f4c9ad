# The provisioning key, for a container that makes quotes.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: sgx-provision
spec:
  spec:
    devices:
      requests:
        - name: provision
          exactly:
            deviceClassName: sgx-provision.intel.com
---
apiVersion: v1
kind: Pod
metadata:
  name: sgx-provision-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: device
      resourceClaimTemplateName: sgx-provision
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/sgx_*]
      resources:
        claims:
          - name: device
