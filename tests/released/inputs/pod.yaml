apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers:
    - name: app
      image: example.com/app:1
      resources:
        limits: {sgx.intel.com/epc: 1Mi, fpga.intel.com/arria10.dcp1.2-nlb0-orchestrated: "1"}
        requests: {sgx.intel.com/epc: 1Mi, fpga.intel.com/arria10.dcp1.2-nlb0-orchestrated: "1"}
