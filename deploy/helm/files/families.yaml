# Written by `make deploy`.
- name: sgx
  kind: SgxDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=sgx
    preprogrammed:
    - --device-plugin.devices=sgx
    orchestrated:
    - --device-plugin.devices=sgx
  shippedSpec:
    default:
      crd:
        enclaveLimit: 110
        provisionLimit: 110
        nodeSelector:
          intel.feature.node.kubernetes.io/sgx: "true"
      preprogrammed:
        enclaveLimit: 110
        provisionLimit: 110
        nodeSelector:
          intel.feature.node.kubernetes.io/sgx: "true"
      orchestrated:
        enclaveLimit: 110
        provisionLimit: 110
        nodeSelector:
          intel.feature.node.kubernetes.io/sgx: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/sgx: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/sgx: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/sgx: "true"
- name: fpga
  kind: FpgaDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=fpga
    - --device-plugin.fpga-mode=region
    preprogrammed:
    - --device-plugin.devices=fpga
    - --device-plugin.fpga-mode=af
    - --device-plugin.legacy-names
    orchestrated:
    - --device-plugin.devices=fpga
    - --device-plugin.fpga-mode=region
  shippedSpec:
    default:
      crd:
        mode: region
        nodeSelector:
          intel.feature.node.kubernetes.io/fpga-arria10: "true"
      preprogrammed:
        mode: af
        nodeSelector:
          intel.feature.node.kubernetes.io/fpga-arria10: "true"
        legacyNames: true
      orchestrated:
        mode: region
        nodeSelector:
          intel.feature.node.kubernetes.io/fpga-arria10: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/fpga-arria10: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/fpga-arria10: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/fpga-arria10: "true"
- name: gpu
  kind: GpuDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=gpu
    preprogrammed:
    - --device-plugin.devices=gpu
    orchestrated:
    - --device-plugin.devices=gpu
  shippedSpec:
    default:
      crd:
        sharedDevNum: 1
        enableMonitoring: true
        nodeSelector:
          intel.feature.node.kubernetes.io/gpu: "true"
      preprogrammed:
        sharedDevNum: 1
        enableMonitoring: true
        nodeSelector:
          intel.feature.node.kubernetes.io/gpu: "true"
      orchestrated:
        sharedDevNum: 1
        enableMonitoring: true
        nodeSelector:
          intel.feature.node.kubernetes.io/gpu: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/gpu: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/gpu: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/gpu: "true"
- name: qat
  kind: QatDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=qat
    - --device-plugin.qat-rebind
    preprogrammed:
    - --device-plugin.devices=qat
    - --device-plugin.qat-rebind
    orchestrated:
    - --device-plugin.devices=qat
    - --device-plugin.qat-rebind
  shippedSpec:
    default:
      crd:
        kernelVfDrivers:
        - c6xxvf
        - 4xxxvf
        - 420xxvf
        - 6xxxvf
        maxNumDevices: 64
        nodeSelector:
          intel.feature.node.kubernetes.io/qat: "true"
      preprogrammed:
        kernelVfDrivers:
        - c6xxvf
        - 4xxxvf
        - 420xxvf
        - 6xxxvf
        maxNumDevices: 64
        nodeSelector:
          intel.feature.node.kubernetes.io/qat: "true"
      orchestrated:
        kernelVfDrivers:
        - c6xxvf
        - 4xxxvf
        - 420xxvf
        - 6xxxvf
        maxNumDevices: 64
        nodeSelector:
          intel.feature.node.kubernetes.io/qat: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/qat: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/qat: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/qat: "true"
- name: dsa
  kind: DsaDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=dsa
    preprogrammed:
    - --device-plugin.devices=dsa
    orchestrated:
    - --device-plugin.devices=dsa
  shippedSpec:
    default:
      crd:
        sharedDevNum: 10
        nodeSelector:
          intel.feature.node.kubernetes.io/dsa: "true"
      preprogrammed:
        sharedDevNum: 10
        nodeSelector:
          intel.feature.node.kubernetes.io/dsa: "true"
      orchestrated:
        sharedDevNum: 10
        nodeSelector:
          intel.feature.node.kubernetes.io/dsa: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/dsa: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/dsa: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/dsa: "true"
- name: iaa
  kind: IaaDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=iaa
    preprogrammed:
    - --device-plugin.devices=iaa
    orchestrated:
    - --device-plugin.devices=iaa
  shippedSpec:
    default:
      crd:
        sharedDevNum: 10
        nodeSelector:
          intel.feature.node.kubernetes.io/iaa: "true"
      preprogrammed:
        sharedDevNum: 10
        nodeSelector:
          intel.feature.node.kubernetes.io/iaa: "true"
      orchestrated:
        sharedDevNum: 10
        nodeSelector:
          intel.feature.node.kubernetes.io/iaa: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/iaa: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/iaa: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/iaa: "true"
- name: npu
  kind: NpuDevicePlugin
  agentFlags:
    crd:
    - --device-plugin.devices=npu
    preprogrammed:
    - --device-plugin.devices=npu
    orchestrated:
    - --device-plugin.devices=npu
  shippedSpec:
    default:
      crd:
        sharedDevNum: 1
        nodeSelector:
          intel.feature.node.kubernetes.io/npu: "true"
      preprogrammed:
        sharedDevNum: 1
        nodeSelector:
          intel.feature.node.kubernetes.io/npu: "true"
      orchestrated:
        sharedDevNum: 1
        nodeSelector:
          intel.feature.node.kubernetes.io/npu: "true"
    agent:
      crd:
        nodeSelector:
          intel.feature.node.kubernetes.io/npu: "true"
      preprogrammed:
        nodeSelector:
          intel.feature.node.kubernetes.io/npu: "true"
      orchestrated:
        nodeSelector:
          intel.feature.node.kubernetes.io/npu: "true"
