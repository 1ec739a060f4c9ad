# The webhook turns this name into the resource that the nodes offer.
apiVersion: v1
kind: Pod
metadata:
  name: fpga-sample
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: busybox:1.37
      command: [sh, -c, "ls /dev | grep port"]
      resources:
        limits:
          fpga.intel.com/arria10-nlb0: 1
