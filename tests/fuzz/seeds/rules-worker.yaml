- name: short forms
  labels: {short: true}
  matchFeatures:
    - {feature: cpu.cpuid, matchExpressions: [AVX2, SGX]}
    - {feature: pci.device, matchExpressions: {vendor: [8086], class: 0300}}
- name: old
  value: 1
  matchOn:
    - pciId: {vendor: ["8086"], class: ["0300"]}
      cpuId: [SGX]
    - {kConfig: [X86_SGX=y], loadedKMod: [i915], nodename: ["^a.*"], usbId: {serial: ["1"]}}
