# Cards that run on the xe driver are gpu.intel.com/xe.
apiVersion: v1
kind: Pod
metadata:
  name: gpu-sample
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, "ls /dev/dri"]
      resources:
        limits:
          gpu.intel.com/i915: 1
