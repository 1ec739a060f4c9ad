# A virtual function for cryptography; dc is for compression. Install with --devices all.
apiVersion: v1
kind: Pod
metadata:
  name: qat-sample
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, "env | grep QAT && ls /dev/vfio"]
      resources:
        limits:
          qat.intel.com/cy: 1
