# A pod in a virtual machine of its own. It needs the part kata.
apiVersion: v1
kind: Pod
metadata:
  name: kata-sample
spec:
  runtimeClassName: kata-qemu
  restartPolicy: Never
  containers:
    - name: main
      image: busybox:1.37
      command: [uname, -r]
