# Written by `make deploy`.
usual: /opt/intel/fpga-sw
usualMounts:
- volume:
    name: fpga-hook
    hostPath:
      path: /opt
  volumeMount:
    name: fpga-hook
    mountPath: /host-opt
mounts:
- volume:
    name: fpga-hook
    hostPath:
      path: /%folder%
      type: DirectoryOrCreate
  volumeMount:
    name: fpga-hook
    mountPath: /host-%folder%
env:
- name: INTEL_K8S_DEVICE_PLUGIN__FPGA_HOOK_SOURCE
  value: /usr/local/lib/intel-k8s/intel-k8s
- name: INTEL_K8S_DEVICE_PLUGIN__FPGA_HOOK_DIR
  value: /%folder%
