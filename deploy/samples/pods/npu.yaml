# One NPU.
apiVersion: v1
kind: Pod
metadata:
  name: npu-sample
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, "ls /dev/accel"]
      resources:
        limits:
          npu.intel.com/accel: 1
