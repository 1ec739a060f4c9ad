# An Arria 10 region, programmed with the function nlb0 unless it has that already.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: fpga
spec:
  spec:
    devices:
      requests:
        - name: region
          exactly:
            deviceClassName: fpga.intel.com
            selectors:
              - cel:
                  expression: device.attributes["fpga.intel.com"].interfaceId == "ce48969398f05f33946d560708be108a"
      config:
        - opaque:
            driver: fpga.intel.com
            parameters:
              afuId: d8424dc4a4a3c413f89e433683f9040b
---
apiVersion: v1
kind: Pod
metadata:
  name: fpga-claim
spec:
  restartPolicy: Never
  resourceClaims:
    - name: device
      resourceClaimTemplateName: fpga
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, ls /dev/dfl-*]
      resources:
        claims:
          - name: device
