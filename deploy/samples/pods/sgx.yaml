# Ask only for enclave memory. The webhook adds the enclave device.
apiVersion: v1
kind: Pod
metadata:
  name: sgx-sample
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, "ls /dev | grep sgx"]
      resources:
        limits:
          sgx.intel.com/epc: 1Mi
