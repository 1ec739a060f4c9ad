# Written by 0.3.0. Never edit it.
device-plugin:
  required: []
  defaults:
    v: 0
    log-format: text
    metrics-bind-address: ''
    podresources-socket: /var/lib/kubelet/pod-resources/kubelet.sock
    kubeconfig: ''
    context: ''
    host-prefix: ''
    host-root: ''
    sample: ''
    node-name: ''
    gpu-vfs: null
    qat-provision: false
    qat-services: ''
    qat-device-services: []
    qat-auto-reset: null
    qat-config: ''
    dsa-provision: false
    dsa-config: ''
    dsa-template: ''
    dsa-dedicated-queues: null
    dsa-shared-queues: null
    dsa-take-kernel-queues: false
    iaa-provision: false
    iaa-config: ''
    iaa-template: ''
    iaa-dedicated-queues: null
    iaa-shared-queues: null
    iaa-take-kernel-queues: false
    cdi: null
    mode: null
    shared-dev-num: null
    allocation-policy: null
    sgx-cdi: true
    enclave-limit: null
    provision-limit: null
    dcap-infra-resources: false
    fpga-cdi: true
    fpga-mode: af
    legacy-names: false
    fpga-hook-dir: /opt/intel/fpga-sw
    fpga-hook-source: ''
    gpu-cdi: true
    enable-monitoring: false
    monitoring-mode: single
    gpu-shared-dev-num: 1
    gpu-allocation-policy: none
    allow-ids: []
    deny-ids: []
    gpu-cards: []
    bypath: single
    health-management: false
    temp-limit: 100
    gpu-temp-limit: 100
    memory-temp-limit: 100
    qat-cdi: true
    dpdk-driver: vfio-pci
    kernel-vf-drivers: [4xxxvf, 420xxvf]
    max-num-devices: 64
    qat-allocation-policy: null
    qat-rebind: false
    qat-mode: dpdk
    dsa-cdi: true
    driver: idxd
    dsa-shared-dev-num: 1
    iaa-cdi: true
    iaa-shared-dev-num: 1
    npu-cdi: true
    npu-shared-dev-num: 1
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    plugin-dir: /var/lib/kubelet/device-plugins
    cdi-dir: /var/run/cdi
    host-cdi-dir: ''
    registry-dir: /var/lib/kubelet/plugins_registry
    follow-pools: false
    pools-only: []
    usage-by-pod: false
    pod-names: null
    pod-alias-key: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    podresources-socket:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__PODRESOURCES_SOCKET]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__CONTEXT, INTEL_K8S_CONTEXT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__NODE_NAME, INTEL_K8S_NODE_NAME]
    gpu-vfs:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__GPU_VFS]
    qat-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_PROVISION]
    qat-services:
      beside: []
      values: {dc: dc}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_SERVICES]
    qat-device-services:
      beside: []
      values:
        0000:6b:00.0=dc: ['0000:6b:00.0=dc']
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_DEVICE_SERVICES]
    qat-auto-reset:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_AUTO_RESET]
    qat-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_CONFIG]
    dsa-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_PROVISION]
    dsa-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_CONFIG]
    dsa-template:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_TEMPLATE]
    dsa-dedicated-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_DEDICATED_QUEUES]
    dsa-shared-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_SHARED_QUEUES]
    dsa-take-kernel-queues:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_TAKE_KERNEL_QUEUES]
    iaa-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_PROVISION]
    iaa-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_CONFIG]
    iaa-template:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_TEMPLATE]
    iaa-dedicated-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_DEDICATED_QUEUES]
    iaa-shared-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_SHARED_QUEUES]
    iaa-take-kernel-queues:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_TAKE_KERNEL_QUEUES]
    cdi:
      beside: [--devices=fpga]
      values: {'false': 'false'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__CDI]
    mode:
      beside: []
      values: {region: region}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__MODE]
    shared-dev-num:
      beside: [--devices=gpu]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__SHARED_DEV_NUM]
    allocation-policy:
      beside: [--devices=gpu]
      values: {packed: packed}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__ALLOCATION_POLICY]
    sgx-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__SGX_CDI]
    enclave-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-enclave-limit]
      variables: [INTEL_K8S_DEVICE_PLUGIN__ENCLAVE_LIMIT]
    provision-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-provision-limit]
      variables: [INTEL_K8S_DEVICE_PLUGIN__PROVISION_LIMIT]
    dcap-infra-resources:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [sgx-dcap-infra-resources]
      variables: [INTEL_K8S_DEVICE_PLUGIN__DCAP_INFRA_RESOURCES]
    fpga-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__FPGA_CDI]
    fpga-mode:
      beside: []
      values: {af: af, region: region, regiondevel: regiondevel}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__FPGA_MODE]
    legacy-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [fpga-legacy-names]
      variables: [INTEL_K8S_DEVICE_PLUGIN__LEGACY_NAMES]
    fpga-hook-dir:
      beside: []
      values: {/a: /a}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__FPGA_HOOK_DIR]
    fpga-hook-source:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__FPGA_HOOK_SOURCE]
    gpu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__GPU_CDI]
    enable-monitoring:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-enable-monitoring]
      variables: [INTEL_K8S_DEVICE_PLUGIN__ENABLE_MONITORING]
    monitoring-mode:
      beside: []
      values: {single: single, split: split}
      aliases: [gpu-monitoring-mode]
      variables: [INTEL_K8S_DEVICE_PLUGIN__MONITORING_MODE]
    gpu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__GPU_SHARED_DEV_NUM]
    gpu-allocation-policy:
      beside: []
      values: {none: none, balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__GPU_ALLOCATION_POLICY]
    allow-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-allow-ids]
      variables: [INTEL_K8S_DEVICE_PLUGIN__ALLOW_IDS]
    deny-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-deny-ids]
      variables: [INTEL_K8S_DEVICE_PLUGIN__DENY_IDS]
    gpu-cards:
      beside: []
      values:
        '[{"integrated": true, "resourceName": "igpu"}]':
        - integrated: true
          ids: []
          addresses: []
          resource_name: igpu
          shared_dev_num: null
          disabled: false
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__GPU_CARDS]
    bypath:
      beside: []
      values: {single: single, all: all, none: none}
      aliases: [gpu-bypath]
      variables: [INTEL_K8S_DEVICE_PLUGIN__BYPATH]
    health-management:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-health-management]
      variables: [INTEL_K8S_DEVICE_PLUGIN__HEALTH_MANAGEMENT]
    temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__TEMP_LIMIT]
    gpu-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__GPU_TEMP_LIMIT]
    memory-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: [gpu-memory-temp-limit]
      variables: [INTEL_K8S_DEVICE_PLUGIN__MEMORY_TEMP_LIMIT]
    qat-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_CDI]
    dpdk-driver:
      beside: []
      values: {vfio-pci: vfio-pci, igb_uio: igb_uio}
      aliases: [qat-dpdk-driver]
      variables: [INTEL_K8S_DEVICE_PLUGIN__DPDK_DRIVER]
    kernel-vf-drivers:
      beside: []
      values:
        4xxxvf: [4xxxvf]
      aliases: [qat-kernel-vf-drivers]
      variables: [INTEL_K8S_DEVICE_PLUGIN__KERNEL_VF_DRIVERS]
    max-num-devices:
      beside: []
      values: {'7': 7}
      aliases: [qat-max-num-devices]
      variables: [INTEL_K8S_DEVICE_PLUGIN__MAX_NUM_DEVICES]
    qat-allocation-policy:
      beside: []
      values: {balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_ALLOCATION_POLICY]
    qat-rebind:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_REBIND]
    qat-mode:
      beside: [--follow-pools]
      values: {dpdk: dpdk}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__QAT_MODE, INTEL_K8S_QAT_MODE]
    dsa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_CDI]
    driver:
      beside: []
      values: {idxd: idxd, vfio-pci: vfio-pci}
      aliases: [dsa-driver]
      variables: [INTEL_K8S_DEVICE_PLUGIN__DRIVER]
    dsa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DSA_SHARED_DEV_NUM]
    iaa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_CDI]
    iaa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__IAA_SHARED_DEV_NUM]
    npu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__NPU_CDI]
    npu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__NPU_SHARED_DEV_NUM]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__DEVICES]
    plugin-dir:
      beside: []
      values: {'7': /7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__PLUGIN_DIR]
    cdi-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__CDI_DIR]
    host-cdi-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__HOST_CDI_DIR]
    registry-dir:
      beside: []
      values: {'7': /7}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__REGISTRY_DIR]
    follow-pools:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__FOLLOW_POOLS]
    pools-only:
      beside: [--follow-pools]
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__POOLS_ONLY]
    usage-by-pod:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__USAGE_BY_POD]
    pod-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__POD_NAMES]
    pod-alias-key:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DEVICE_PLUGIN__POD_ALIAS_KEY]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -debug=true,
    -prefix, '', -master, '', -xpumd-endpoint, '', -wsl=false, -resource-manager=false]
dra-driver:
  required: []
  defaults:
    v: 0
    log-format: text
    metrics-bind-address: ''
    consumable-capacity: null
    podresources-socket: /var/lib/kubelet/pod-resources/kubelet.sock
    kubeconfig: ''
    context: ''
    host-prefix: ''
    host-root: ''
    sample: ''
    node-name: ''
    gpu-vfs: null
    qat-provision: false
    qat-services: ''
    qat-device-services: []
    qat-auto-reset: null
    qat-config: ''
    dsa-provision: false
    dsa-config: ''
    dsa-template: ''
    dsa-dedicated-queues: null
    dsa-shared-queues: null
    dsa-take-kernel-queues: false
    iaa-provision: false
    iaa-config: ''
    iaa-template: ''
    iaa-dedicated-queues: null
    iaa-shared-queues: null
    iaa-take-kernel-queues: false
    cdi: null
    mode: null
    shared-dev-num: null
    allocation-policy: null
    sgx-cdi: true
    enclave-limit: null
    provision-limit: null
    dcap-infra-resources: false
    fpga-cdi: true
    fpga-mode: af
    legacy-names: false
    fpga-hook-dir: /opt/intel/fpga-sw
    fpga-hook-source: ''
    gpu-cdi: true
    enable-monitoring: false
    monitoring-mode: single
    gpu-shared-dev-num: 1
    gpu-allocation-policy: none
    allow-ids: []
    deny-ids: []
    gpu-cards: []
    bypath: single
    health-management: false
    temp-limit: 100
    gpu-temp-limit: 100
    memory-temp-limit: 100
    qat-cdi: true
    dpdk-driver: vfio-pci
    kernel-vf-drivers: [4xxxvf, 420xxvf]
    max-num-devices: 64
    qat-allocation-policy: null
    qat-rebind: false
    qat-mode: dpdk
    dsa-cdi: true
    driver: idxd
    dsa-shared-dev-num: 1
    iaa-cdi: true
    iaa-shared-dev-num: 1
    npu-cdi: true
    npu-shared-dev-num: 1
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    plugin-dir: /var/lib/kubelet/device-plugins
    cdi-dir: /var/run/cdi
    host-cdi-dir: ''
    registry-dir: /var/lib/kubelet/plugins_registry
    follow-pools: false
    pools-only: []
    usage-by-pod: false
    pod-names: null
    pod-alias-key: ''
    manage-binding: true
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    consumable-capacity:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__CONSUMABLE_CAPACITY]
    podresources-socket:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__PODRESOURCES_SOCKET]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__CONTEXT, INTEL_K8S_CONTEXT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__NODE_NAME, INTEL_K8S_NODE_NAME]
    gpu-vfs:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__GPU_VFS]
    qat-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_PROVISION]
    qat-services:
      beside: []
      values: {dc: dc}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_SERVICES]
    qat-device-services:
      beside: []
      values:
        0000:6b:00.0=dc: ['0000:6b:00.0=dc']
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_DEVICE_SERVICES]
    qat-auto-reset:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_AUTO_RESET]
    qat-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_CONFIG]
    dsa-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_PROVISION]
    dsa-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_CONFIG]
    dsa-template:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_TEMPLATE]
    dsa-dedicated-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_DEDICATED_QUEUES]
    dsa-shared-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_SHARED_QUEUES]
    dsa-take-kernel-queues:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_TAKE_KERNEL_QUEUES]
    iaa-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_PROVISION]
    iaa-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_CONFIG]
    iaa-template:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_TEMPLATE]
    iaa-dedicated-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_DEDICATED_QUEUES]
    iaa-shared-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_SHARED_QUEUES]
    iaa-take-kernel-queues:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_TAKE_KERNEL_QUEUES]
    cdi:
      beside: [--devices=fpga]
      values: {'false': 'false'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__CDI]
    mode:
      beside: []
      values: {region: region}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__MODE]
    shared-dev-num:
      beside: [--devices=gpu]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__SHARED_DEV_NUM]
    allocation-policy:
      beside: [--devices=gpu]
      values: {packed: packed}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__ALLOCATION_POLICY]
    sgx-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__SGX_CDI]
    enclave-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-enclave-limit]
      variables: [INTEL_K8S_DRA_DRIVER__ENCLAVE_LIMIT]
    provision-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-provision-limit]
      variables: [INTEL_K8S_DRA_DRIVER__PROVISION_LIMIT]
    dcap-infra-resources:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [sgx-dcap-infra-resources]
      variables: [INTEL_K8S_DRA_DRIVER__DCAP_INFRA_RESOURCES]
    fpga-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__FPGA_CDI]
    fpga-mode:
      beside: []
      values: {af: af, region: region, regiondevel: regiondevel}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__FPGA_MODE]
    legacy-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [fpga-legacy-names]
      variables: [INTEL_K8S_DRA_DRIVER__LEGACY_NAMES]
    fpga-hook-dir:
      beside: []
      values: {/a: /a}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__FPGA_HOOK_DIR]
    fpga-hook-source:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__FPGA_HOOK_SOURCE]
    gpu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__GPU_CDI]
    enable-monitoring:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-enable-monitoring]
      variables: [INTEL_K8S_DRA_DRIVER__ENABLE_MONITORING]
    monitoring-mode:
      beside: []
      values: {single: single, split: split}
      aliases: [gpu-monitoring-mode]
      variables: [INTEL_K8S_DRA_DRIVER__MONITORING_MODE]
    gpu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__GPU_SHARED_DEV_NUM]
    gpu-allocation-policy:
      beside: []
      values: {none: none, balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__GPU_ALLOCATION_POLICY]
    allow-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-allow-ids]
      variables: [INTEL_K8S_DRA_DRIVER__ALLOW_IDS]
    deny-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-deny-ids]
      variables: [INTEL_K8S_DRA_DRIVER__DENY_IDS]
    gpu-cards:
      beside: []
      values:
        '[{"integrated": true, "resourceName": "igpu"}]':
        - integrated: true
          ids: []
          addresses: []
          resource_name: igpu
          shared_dev_num: null
          disabled: false
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__GPU_CARDS]
    bypath:
      beside: []
      values: {single: single, all: all, none: none}
      aliases: [gpu-bypath]
      variables: [INTEL_K8S_DRA_DRIVER__BYPATH]
    health-management:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-health-management]
      variables: [INTEL_K8S_DRA_DRIVER__HEALTH_MANAGEMENT]
    temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__TEMP_LIMIT]
    gpu-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__GPU_TEMP_LIMIT]
    memory-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: [gpu-memory-temp-limit]
      variables: [INTEL_K8S_DRA_DRIVER__MEMORY_TEMP_LIMIT]
    qat-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_CDI]
    dpdk-driver:
      beside: []
      values: {vfio-pci: vfio-pci, igb_uio: igb_uio}
      aliases: [qat-dpdk-driver]
      variables: [INTEL_K8S_DRA_DRIVER__DPDK_DRIVER]
    kernel-vf-drivers:
      beside: []
      values:
        4xxxvf: [4xxxvf]
      aliases: [qat-kernel-vf-drivers]
      variables: [INTEL_K8S_DRA_DRIVER__KERNEL_VF_DRIVERS]
    max-num-devices:
      beside: []
      values: {'7': 7}
      aliases: [qat-max-num-devices]
      variables: [INTEL_K8S_DRA_DRIVER__MAX_NUM_DEVICES]
    qat-allocation-policy:
      beside: []
      values: {balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_ALLOCATION_POLICY]
    qat-rebind:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_REBIND]
    qat-mode:
      beside: [--follow-pools]
      values: {dpdk: dpdk}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__QAT_MODE, INTEL_K8S_QAT_MODE]
    dsa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_CDI]
    driver:
      beside: []
      values: {idxd: idxd, vfio-pci: vfio-pci}
      aliases: [dsa-driver]
      variables: [INTEL_K8S_DRA_DRIVER__DRIVER]
    dsa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DSA_SHARED_DEV_NUM]
    iaa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_CDI]
    iaa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__IAA_SHARED_DEV_NUM]
    npu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__NPU_CDI]
    npu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__NPU_SHARED_DEV_NUM]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__DEVICES]
    plugin-dir:
      beside: []
      values: {'7': /7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__PLUGIN_DIR]
    cdi-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__CDI_DIR]
    host-cdi-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__HOST_CDI_DIR]
    registry-dir:
      beside: []
      values: {'7': /7}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__REGISTRY_DIR]
    follow-pools:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__FOLLOW_POOLS]
    pools-only:
      beside: [--follow-pools]
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__POOLS_ONLY]
    usage-by-pod:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__USAGE_BY_POD]
    pod-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__POD_NAMES]
    pod-alias-key:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__POD_ALIAS_KEY]
    manage-binding:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRA_DRIVER__MANAGE_BINDING]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -debug=true,
    -prefix, '', -master, '', -xpumd-endpoint, '', -wsl=false, -resource-manager=false]
epc-hook:
  required: []
  defaults: {v: 0, log-format: text, metrics-bind-address: '', kubeconfig: '', context: '', host-prefix: '', host-root: '', sample: '', node-name: '', register: false, affirm: false, node-label: false,
    daemon: false}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__CONTEXT, INTEL_K8S_CONTEXT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__NODE_NAME, INTEL_K8S_NODE_NAME]
    register:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__REGISTER]
    affirm:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__AFFIRM]
    node-label:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__NODE_LABEL]
    daemon:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_EPC_HOOK__DAEMON]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
nfd-worker:
  required: []
  defaults:
    v: 0
    log-format: text
    metrics-bind-address: ''
    kubeconfig: ''
    context: ''
    namespace: ''
    options: ''
    port: null
    metrics: null
    grpc-health: 0
    ca-file: ''
    cert-file: ''
    key-file: ''
    feature-gates: []
    enable-nodefeature-api: true
    host-prefix: ''
    host-root: ''
    sample: ''
    node-name: ''
    config: ''
    feature-sources: [all]
    label-sources: [all]
    sources: []
    label-whitelist: ''
    no-publish-features: []
    legacy: false
    oneshot: false
    no-publish: false
    sleep-interval: 60.0
    owner-refs: [node]
    no-owner-refs: false
    server: ''
    server-name-override: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__NAMESPACE, INTEL_K8S_NAMESPACE]
    options:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__OPTIONS]
    port:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__PORT]
    metrics:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__METRICS]
    grpc-health:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__GRPC_HEALTH]
    ca-file:
      beside: [--cert-file=a, --key-file=a, '--server=a:7']
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__CA_FILE]
    cert-file:
      beside: [--ca-file=a, --key-file=a, '--server=a:7']
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__CERT_FILE]
    key-file:
      beside: [--ca-file=a, --cert-file=a, '--server=a:7']
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__KEY_FILE]
    feature-gates:
      beside: []
      values:
        NodeFeatureGroupAPI=true: [NodeFeatureGroupAPI=true]
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__FEATURE_GATES]
    enable-nodefeature-api:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__ENABLE_NODEFEATURE_API]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__NODE_NAME, INTEL_K8S_NODE_NAME]
    config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__CONFIG]
    feature-sources:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__FEATURE_SOURCES]
    label-sources:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__LABEL_SOURCES]
    sources:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__SOURCES]
    label-whitelist:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__LABEL_WHITELIST]
    no-publish-features:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__NO_PUBLISH_FEATURES]
    legacy:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__LEGACY]
    oneshot:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__ONESHOT]
    no-publish:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__NO_PUBLISH]
    sleep-interval:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__SLEEP_INTERVAL]
    owner-refs:
      beside: []
      values:
        node: [node]
        pod: [pod]
        ds: [ds]
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__OWNER_REFS]
    no-owner-refs:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__NO_OWNER_REFS]
    server:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__SERVER]
    server-name-override:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_WORKER__SERVER_NAME_OVERRIDE]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
nfd-master:
  required: []
  defaults:
    v: 0
    log-format: text
    metrics-bind-address: ''
    kubeconfig: ''
    context: ''
    namespace: ''
    options: ''
    port: null
    metrics: null
    grpc-health: 0
    ca-file: ''
    cert-file: ''
    key-file: ''
    feature-gates: []
    enable-nodefeature-api: true
    config: /etc/kubernetes/node-feature-discovery/nfd-master.conf
    instance: ''
    prune: false
    no-publish: false
    label-whitelist: ''
    extra-label-ns: []
    deny-label-ns: []
    resource-labels: []
    enable-taints: false
    trusted-namespaces: ['*']
    crd-controller: true
    enable-leader-election: false
    resync-period: 3600.0
    nfd-api-parallelism: 10
    informer-page-size: 100
    gc-interval: 3600.0
    grpc-port: 0
    verify-node-name: false
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__NAMESPACE, INTEL_K8S_NAMESPACE]
    options:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__OPTIONS]
    port:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__PORT]
    metrics:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__METRICS]
    grpc-health:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__GRPC_HEALTH]
    ca-file:
      beside: [--cert-file=a, --key-file=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__CA_FILE]
    cert-file:
      beside: [--ca-file=a, --key-file=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__CERT_FILE]
    key-file:
      beside: [--ca-file=a, --cert-file=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__KEY_FILE]
    feature-gates:
      beside: []
      values:
        NodeFeatureGroupAPI=true: [NodeFeatureGroupAPI=true]
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__FEATURE_GATES]
    enable-nodefeature-api:
      beside: [--ca-file=a, --cert-file=a, --key-file=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__ENABLE_NODEFEATURE_API]
    config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__CONFIG]
    instance:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__INSTANCE]
    prune:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__PRUNE]
    no-publish:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__NO_PUBLISH]
    label-whitelist:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__LABEL_WHITELIST]
    extra-label-ns:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__EXTRA_LABEL_NS]
    deny-label-ns:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__DENY_LABEL_NS]
    resource-labels:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__RESOURCE_LABELS]
    enable-taints:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__ENABLE_TAINTS]
    trusted-namespaces:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__TRUSTED_NAMESPACES]
    crd-controller:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [featurerules-controller]
      variables: [INTEL_K8S_NFD_MASTER__CRD_CONTROLLER]
    enable-leader-election:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__ENABLE_LEADER_ELECTION]
    resync-period:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__RESYNC_PERIOD]
    nfd-api-parallelism:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__NFD_API_PARALLELISM]
    informer-page-size:
      beside: []
      values: {'7': 7}
      aliases: [list-size]
      variables: [INTEL_K8S_NFD_MASTER__INFORMER_PAGE_SIZE]
    gc-interval:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__GC_INTERVAL]
    grpc-port:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__GRPC_PORT]
    verify-node-name:
      beside: [--ca-file=a, --cert-file=a, --key-file=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_MASTER__VERIFY_NODE_NAME]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
nfd-topology-updater:
  required: []
  defaults: {v: 0, log-format: text, metrics-bind-address: '', kubeconfig: '', context: '', namespace: '', options: '', port: null, metrics: null, grpc-health: 0, host-prefix: '', host-root: '', sample: '',
    node-name: '', config: /etc/kubernetes/node-feature-discovery/nfd-topology-updater.conf, oneshot: false, no-publish: false, sleep-interval: 60.0, watch-namespace: '*', pods-fingerprint: true, kubelet-state-dir: null,
    podresources-socket: '', kubelet-config-uri: '', api-auth-token-file: /var/run/secrets/kubernetes.io/serviceaccount/token}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__NAMESPACE, INTEL_K8S_NAMESPACE]
    options:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__OPTIONS]
    port:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__PORT]
    metrics:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__METRICS]
    grpc-health:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__GRPC_HEALTH]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__NODE_NAME, INTEL_K8S_NODE_NAME]
    config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__CONFIG]
    oneshot:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__ONESHOT]
    no-publish:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__NO_PUBLISH]
    sleep-interval:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__SLEEP_INTERVAL]
    watch-namespace:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__WATCH_NAMESPACE]
    pods-fingerprint:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__PODS_FINGERPRINT]
    kubelet-state-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__KUBELET_STATE_DIR]
    podresources-socket:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__PODRESOURCES_SOCKET]
    kubelet-config-uri:
      beside: []
      values: {'file:///a': 'file:///a'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__KUBELET_CONFIG_URI]
    api-auth-token-file:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_NFD_TOPOLOGY_UPDATER__API_AUTH_TOKEN_FILE]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
webhook:
  required: [--self-signed]
  defaults: {v: 0, log-format: text, metrics-bind-address: '', kubeconfig: '', context: '', namespace: '', port: 9443, bind-address: '', mode: '', mappings: '', shared-mappings-namespace: '', tls-cert-file: '',
    tls-private-key-file: '', self-signed: true, secret-name: intel-k8s-webhook-tls, registration-name: zzzz-intel-k8s, cert-lifetime: 31536000.0}
  flags:
    v:
      beside: [--self-signed]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__V, INTEL_K8S_V]
    log-format:
      beside: [--self-signed]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    kubeconfig:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__NAMESPACE, INTEL_K8S_NAMESPACE]
    port:
      beside: [--self-signed]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__PORT]
    bind-address:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__BIND_ADDRESS]
    mode:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__MODE]
    mappings:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__MAPPINGS]
    shared-mappings-namespace:
      beside: [--self-signed, --mode=crd]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__SHARED_MAPPINGS_NAMESPACE]
    tls-cert-file:
      beside: [--tls-private-key-file=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__TLS_CERT_FILE]
    tls-private-key-file:
      beside: [--tls-cert-file=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__TLS_PRIVATE_KEY_FILE]
    self-signed:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__SELF_SIGNED]
    secret-name:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__SECRET_NAME]
    registration-name:
      beside: [--self-signed]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__REGISTRATION_NAME]
    cert-lifetime:
      beside: [--self-signed]
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_WEBHOOK__CERT_LIFETIME]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -leader-elect=true]
operator:
  required: []
  defaults:
    v: 0
    log-format: text
    metrics-bind-address: ''
    kubeconfig: ''
    context: ''
    namespace: ''
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    agent-devices: null
    agent-provisions: false
    agent-programs: false
    image: ''
    deviceplugin-namespace: ''
    pull-secret: ''
    fpga-service-account: ''
    usage-by-pod: false
    pod-names: null
    pod-settings: '{}'
    startup-taints: []
    clean-up-failed-pods: false
    leader-elect: false
    health-probe-bind-address: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    metrics-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: [metrics-addr]
      variables: [INTEL_K8S_OPERATOR__METRICS_BIND_ADDRESS, INTEL_K8S_METRICS_BIND_ADDRESS]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__NAMESPACE, INTEL_K8S_NAMESPACE]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_OPERATOR__DEVICES]
    agent-devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_OPERATOR__AGENT_DEVICES]
    agent-provisions:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__AGENT_PROVISIONS]
    agent-programs:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__AGENT_PROGRAMS]
    image:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__IMAGE]
    deviceplugin-namespace:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__DEVICEPLUGIN_NAMESPACE]
    pull-secret:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__PULL_SECRET]
    fpga-service-account:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__FPGA_SERVICE_ACCOUNT]
    usage-by-pod:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__USAGE_BY_POD]
    pod-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__POD_NAMES]
    pod-settings:
      beside: [--devices=fpga]
      values: {'{}': '{}'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__POD_SETTINGS, INTEL_K8S_POD_SETTINGS]
    startup-taints:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_OPERATOR__STARTUP_TAINTS]
    clean-up-failed-pods:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__CLEAN_UP_FAILED_PODS]
    leader-elect:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [enable-leader-election]
      variables: [INTEL_K8S_OPERATOR__LEADER_ELECT]
    health-probe-bind-address:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_OPERATOR__HEALTH_PROBE_BIND_ADDRESS]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -enable-http2=true,
    -metrics-secure=false]
fpga-hook:
  required: []
  defaults: {v: 0, log-format: text, host-prefix: '', host-root: '', sample: ''}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_FPGA_HOOK__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_FPGA_HOOK__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_FPGA_HOOK__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_FPGA_HOOK__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_FPGA_HOOK__SAMPLE, INTEL_K8S_SAMPLE]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
scan:
  required: []
  defaults:
    v: 0
    log-format: text
    output: text
    host-prefix: ''
    host-root: ''
    sample: ''
    node-name: ''
    config: ''
    options: ''
    feature-sources: [all]
    label-sources: [all]
    sources: []
    label-whitelist: ''
    no-publish-features: []
    legacy: false
    consumable-capacity: null
    cdi: null
    mode: null
    shared-dev-num: null
    allocation-policy: null
    sgx-cdi: true
    enclave-limit: null
    provision-limit: null
    dcap-infra-resources: false
    fpga-cdi: true
    fpga-mode: af
    legacy-names: false
    fpga-hook-dir: /opt/intel/fpga-sw
    fpga-hook-source: ''
    gpu-cdi: true
    enable-monitoring: false
    monitoring-mode: single
    gpu-shared-dev-num: 1
    gpu-allocation-policy: none
    allow-ids: []
    deny-ids: []
    gpu-cards: []
    bypath: single
    health-management: false
    temp-limit: 100
    gpu-temp-limit: 100
    memory-temp-limit: 100
    qat-cdi: true
    dpdk-driver: vfio-pci
    kernel-vf-drivers: [4xxxvf, 420xxvf]
    max-num-devices: 64
    qat-allocation-policy: null
    qat-rebind: false
    qat-mode: dpdk
    dsa-cdi: true
    driver: idxd
    dsa-shared-dev-num: 1
    iaa-cdi: true
    iaa-shared-dev-num: 1
    npu-cdi: true
    npu-shared-dev-num: 1
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    rules: []
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_SCAN__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_SCAN__OUTPUT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__NODE_NAME, INTEL_K8S_NODE_NAME]
    config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__CONFIG]
    options:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__OPTIONS]
    feature-sources:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_SCAN__FEATURE_SOURCES]
    label-sources:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_SCAN__LABEL_SOURCES]
    sources:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_SCAN__SOURCES]
    label-whitelist:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__LABEL_WHITELIST]
    no-publish-features:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_SCAN__NO_PUBLISH_FEATURES]
    legacy:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__LEGACY]
    consumable-capacity:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__CONSUMABLE_CAPACITY]
    cdi:
      beside: [--devices=fpga]
      values: {'false': 'false'}
      aliases: []
      variables: [INTEL_K8S_SCAN__CDI]
    mode:
      beside: []
      values: {region: region}
      aliases: []
      variables: [INTEL_K8S_SCAN__MODE]
    shared-dev-num:
      beside: [--devices=gpu]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__SHARED_DEV_NUM]
    allocation-policy:
      beside: [--devices=gpu]
      values: {packed: packed}
      aliases: []
      variables: [INTEL_K8S_SCAN__ALLOCATION_POLICY]
    sgx-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__SGX_CDI]
    enclave-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-enclave-limit]
      variables: [INTEL_K8S_SCAN__ENCLAVE_LIMIT]
    provision-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-provision-limit]
      variables: [INTEL_K8S_SCAN__PROVISION_LIMIT]
    dcap-infra-resources:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [sgx-dcap-infra-resources]
      variables: [INTEL_K8S_SCAN__DCAP_INFRA_RESOURCES]
    fpga-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__FPGA_CDI]
    fpga-mode:
      beside: []
      values: {af: af, region: region, regiondevel: regiondevel}
      aliases: []
      variables: [INTEL_K8S_SCAN__FPGA_MODE]
    legacy-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [fpga-legacy-names]
      variables: [INTEL_K8S_SCAN__LEGACY_NAMES]
    fpga-hook-dir:
      beside: []
      values: {/a: /a}
      aliases: []
      variables: [INTEL_K8S_SCAN__FPGA_HOOK_DIR]
    fpga-hook-source:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SCAN__FPGA_HOOK_SOURCE]
    gpu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__GPU_CDI]
    enable-monitoring:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-enable-monitoring]
      variables: [INTEL_K8S_SCAN__ENABLE_MONITORING]
    monitoring-mode:
      beside: []
      values: {single: single, split: split}
      aliases: [gpu-monitoring-mode]
      variables: [INTEL_K8S_SCAN__MONITORING_MODE]
    gpu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__GPU_SHARED_DEV_NUM]
    gpu-allocation-policy:
      beside: []
      values: {none: none, balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_SCAN__GPU_ALLOCATION_POLICY]
    allow-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-allow-ids]
      variables: [INTEL_K8S_SCAN__ALLOW_IDS]
    deny-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-deny-ids]
      variables: [INTEL_K8S_SCAN__DENY_IDS]
    gpu-cards:
      beside: []
      values:
        '[{"integrated": true, "resourceName": "igpu"}]':
        - integrated: true
          ids: []
          addresses: []
          resource_name: igpu
          shared_dev_num: null
          disabled: false
      aliases: []
      variables: [INTEL_K8S_SCAN__GPU_CARDS]
    bypath:
      beside: []
      values: {single: single, all: all, none: none}
      aliases: [gpu-bypath]
      variables: [INTEL_K8S_SCAN__BYPATH]
    health-management:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-health-management]
      variables: [INTEL_K8S_SCAN__HEALTH_MANAGEMENT]
    temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__TEMP_LIMIT]
    gpu-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__GPU_TEMP_LIMIT]
    memory-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: [gpu-memory-temp-limit]
      variables: [INTEL_K8S_SCAN__MEMORY_TEMP_LIMIT]
    qat-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__QAT_CDI]
    dpdk-driver:
      beside: []
      values: {vfio-pci: vfio-pci, igb_uio: igb_uio}
      aliases: [qat-dpdk-driver]
      variables: [INTEL_K8S_SCAN__DPDK_DRIVER]
    kernel-vf-drivers:
      beside: []
      values:
        4xxxvf: [4xxxvf]
      aliases: [qat-kernel-vf-drivers]
      variables: [INTEL_K8S_SCAN__KERNEL_VF_DRIVERS]
    max-num-devices:
      beside: []
      values: {'7': 7}
      aliases: [qat-max-num-devices]
      variables: [INTEL_K8S_SCAN__MAX_NUM_DEVICES]
    qat-allocation-policy:
      beside: []
      values: {balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_SCAN__QAT_ALLOCATION_POLICY]
    qat-rebind:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__QAT_REBIND]
    qat-mode:
      beside: [--devices=qat]
      values: {dpdk: dpdk}
      aliases: []
      variables: [INTEL_K8S_SCAN__QAT_MODE, INTEL_K8S_QAT_MODE]
    dsa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__DSA_CDI]
    driver:
      beside: []
      values: {idxd: idxd, vfio-pci: vfio-pci}
      aliases: [dsa-driver]
      variables: [INTEL_K8S_SCAN__DRIVER]
    dsa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__DSA_SHARED_DEV_NUM]
    iaa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__IAA_CDI]
    iaa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__IAA_SHARED_DEV_NUM]
    npu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_SCAN__NPU_CDI]
    npu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SCAN__NPU_SHARED_DEV_NUM]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_SCAN__DEVICES]
    rules:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_SCAN__RULES]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -debug=true,
    -prefix, '', -master, '', -xpumd-endpoint, '', -wsl=false, -resource-manager=false]
snapshot:
  required: [a]
  defaults: {v: 0, log-format: text, host-prefix: '', host-root: '', sample: '', plugin-dir: '', config: '', options: '', file: a}
  flags:
    v:
      beside: [a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__V, INTEL_K8S_V]
    log-format:
      beside: [a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    host-prefix:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__SAMPLE, INTEL_K8S_SAMPLE]
    plugin-dir:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__PLUGIN_DIR]
    config:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__CONFIG]
    options:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_SNAPSHOT__OPTIONS]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
provision:
  required: []
  defaults:
    v: 0
    log-format: text
    output: text
    host-prefix: ''
    host-root: ''
    sample: ''
    node-name: ''
    podresources-socket: /var/lib/kubelet/pod-resources/kubelet.sock
    gpu-vfs: null
    qat-provision: false
    qat-services: ''
    qat-device-services: []
    qat-auto-reset: null
    qat-config: ''
    dsa-provision: false
    dsa-config: ''
    dsa-template: ''
    dsa-dedicated-queues: null
    dsa-shared-queues: null
    dsa-take-kernel-queues: false
    iaa-provision: false
    iaa-config: ''
    iaa-template: ''
    iaa-dedicated-queues: null
    iaa-shared-queues: null
    iaa-take-kernel-queues: false
    allow-ids: []
    deny-ids: []
    gpu-cards: []
    dpdk-driver: vfio-pci
    kernel-vf-drivers: [dh895xccvf, c3xxxvf, c6xxvf, d15xxvf, c4xxxvf, 4xxxvf, 420xxvf, 6xxxvf]
    driver: idxd
    dry-run: false
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROVISION__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_PROVISION__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_PROVISION__OUTPUT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__SAMPLE, INTEL_K8S_SAMPLE]
    node-name:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__NODE_NAME, INTEL_K8S_NODE_NAME]
    podresources-socket:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__PODRESOURCES_SOCKET]
    gpu-vfs:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROVISION__GPU_VFS]
    qat-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__QAT_PROVISION]
    qat-services:
      beside: []
      values: {dc: dc}
      aliases: []
      variables: [INTEL_K8S_PROVISION__QAT_SERVICES]
    qat-device-services:
      beside: []
      values:
        0000:6b:00.0=dc: ['0000:6b:00.0=dc']
      aliases: []
      variables: [INTEL_K8S_PROVISION__QAT_DEVICE_SERVICES]
    qat-auto-reset:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__QAT_AUTO_RESET]
    qat-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__QAT_CONFIG]
    dsa-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DSA_PROVISION]
    dsa-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DSA_CONFIG]
    dsa-template:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DSA_TEMPLATE]
    dsa-dedicated-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DSA_DEDICATED_QUEUES]
    dsa-shared-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DSA_SHARED_QUEUES]
    dsa-take-kernel-queues:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DSA_TAKE_KERNEL_QUEUES]
    iaa-provision:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__IAA_PROVISION]
    iaa-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__IAA_CONFIG]
    iaa-template:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROVISION__IAA_TEMPLATE]
    iaa-dedicated-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROVISION__IAA_DEDICATED_QUEUES]
    iaa-shared-queues:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROVISION__IAA_SHARED_QUEUES]
    iaa-take-kernel-queues:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__IAA_TAKE_KERNEL_QUEUES]
    allow-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: []
      variables: [INTEL_K8S_PROVISION__ALLOW_IDS]
    deny-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: []
      variables: [INTEL_K8S_PROVISION__DENY_IDS]
    gpu-cards:
      beside: []
      values:
        '[{"integrated": true, "resourceName": "igpu"}]':
        - integrated: true
          ids: []
          addresses: []
          resource_name: igpu
          shared_dev_num: null
          disabled: false
      aliases: []
      variables: [INTEL_K8S_PROVISION__GPU_CARDS]
    dpdk-driver:
      beside: []
      values: {vfio-pci: vfio-pci, igb_uio: igb_uio}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DPDK_DRIVER]
    kernel-vf-drivers:
      beside: []
      values:
        4xxxvf: [4xxxvf]
      aliases: []
      variables: [INTEL_K8S_PROVISION__KERNEL_VF_DRIVERS]
    driver:
      beside: []
      values: {idxd: idxd, vfio-pci: vfio-pci}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DRIVER]
    dry-run:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_PROVISION__DRY_RUN]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
doctor:
  required: []
  defaults:
    v: 0
    log-format: text
    output: text
    host-prefix: ''
    host-root: ''
    sample: ''
    plugin-dir: ''
    cdi: null
    mode: null
    shared-dev-num: null
    allocation-policy: null
    sgx-cdi: true
    enclave-limit: null
    provision-limit: null
    dcap-infra-resources: false
    fpga-cdi: true
    fpga-mode: af
    legacy-names: false
    fpga-hook-dir: /opt/intel/fpga-sw
    fpga-hook-source: ''
    gpu-cdi: true
    enable-monitoring: false
    monitoring-mode: single
    gpu-shared-dev-num: 1
    gpu-allocation-policy: none
    allow-ids: []
    deny-ids: []
    gpu-cards: []
    bypath: single
    health-management: false
    temp-limit: 100
    gpu-temp-limit: 100
    memory-temp-limit: 100
    qat-cdi: true
    dpdk-driver: vfio-pci
    kernel-vf-drivers: [4xxxvf, 420xxvf]
    max-num-devices: 64
    qat-allocation-policy: null
    qat-rebind: false
    qat-mode: dpdk
    dsa-cdi: true
    driver: idxd
    dsa-shared-dev-num: 1
    iaa-cdi: true
    iaa-shared-dev-num: 1
    npu-cdi: true
    npu-shared-dev-num: 1
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    expect: []
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_DOCTOR__OUTPUT]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__SAMPLE, INTEL_K8S_SAMPLE]
    plugin-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__PLUGIN_DIR]
    cdi:
      beside: [--devices=fpga]
      values: {'false': 'false'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__CDI]
    mode:
      beside: []
      values: {region: region}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__MODE]
    shared-dev-num:
      beside: [--devices=gpu]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__SHARED_DEV_NUM]
    allocation-policy:
      beside: [--devices=gpu]
      values: {packed: packed}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__ALLOCATION_POLICY]
    sgx-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__SGX_CDI]
    enclave-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-enclave-limit]
      variables: [INTEL_K8S_DOCTOR__ENCLAVE_LIMIT]
    provision-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-provision-limit]
      variables: [INTEL_K8S_DOCTOR__PROVISION_LIMIT]
    dcap-infra-resources:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [sgx-dcap-infra-resources]
      variables: [INTEL_K8S_DOCTOR__DCAP_INFRA_RESOURCES]
    fpga-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__FPGA_CDI]
    fpga-mode:
      beside: []
      values: {af: af, region: region, regiondevel: regiondevel}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__FPGA_MODE]
    legacy-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [fpga-legacy-names]
      variables: [INTEL_K8S_DOCTOR__LEGACY_NAMES]
    fpga-hook-dir:
      beside: []
      values: {/a: /a}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__FPGA_HOOK_DIR]
    fpga-hook-source:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__FPGA_HOOK_SOURCE]
    gpu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__GPU_CDI]
    enable-monitoring:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-enable-monitoring]
      variables: [INTEL_K8S_DOCTOR__ENABLE_MONITORING]
    monitoring-mode:
      beside: []
      values: {single: single, split: split}
      aliases: [gpu-monitoring-mode]
      variables: [INTEL_K8S_DOCTOR__MONITORING_MODE]
    gpu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__GPU_SHARED_DEV_NUM]
    gpu-allocation-policy:
      beside: []
      values: {none: none, balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__GPU_ALLOCATION_POLICY]
    allow-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-allow-ids]
      variables: [INTEL_K8S_DOCTOR__ALLOW_IDS]
    deny-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-deny-ids]
      variables: [INTEL_K8S_DOCTOR__DENY_IDS]
    gpu-cards:
      beside: []
      values:
        '[{"integrated": true, "resourceName": "igpu"}]':
        - integrated: true
          ids: []
          addresses: []
          resource_name: igpu
          shared_dev_num: null
          disabled: false
      aliases: []
      variables: [INTEL_K8S_DOCTOR__GPU_CARDS]
    bypath:
      beside: []
      values: {single: single, all: all, none: none}
      aliases: [gpu-bypath]
      variables: [INTEL_K8S_DOCTOR__BYPATH]
    health-management:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-health-management]
      variables: [INTEL_K8S_DOCTOR__HEALTH_MANAGEMENT]
    temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__TEMP_LIMIT]
    gpu-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__GPU_TEMP_LIMIT]
    memory-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: [gpu-memory-temp-limit]
      variables: [INTEL_K8S_DOCTOR__MEMORY_TEMP_LIMIT]
    qat-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__QAT_CDI]
    dpdk-driver:
      beside: []
      values: {vfio-pci: vfio-pci, igb_uio: igb_uio}
      aliases: [qat-dpdk-driver]
      variables: [INTEL_K8S_DOCTOR__DPDK_DRIVER]
    kernel-vf-drivers:
      beside: []
      values:
        4xxxvf: [4xxxvf]
      aliases: [qat-kernel-vf-drivers]
      variables: [INTEL_K8S_DOCTOR__KERNEL_VF_DRIVERS]
    max-num-devices:
      beside: []
      values: {'7': 7}
      aliases: [qat-max-num-devices]
      variables: [INTEL_K8S_DOCTOR__MAX_NUM_DEVICES]
    qat-allocation-policy:
      beside: []
      values: {balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__QAT_ALLOCATION_POLICY]
    qat-rebind:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__QAT_REBIND]
    qat-mode:
      beside: [--devices=qat]
      values: {dpdk: dpdk}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__QAT_MODE, INTEL_K8S_QAT_MODE]
    dsa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__DSA_CDI]
    driver:
      beside: []
      values: {idxd: idxd, vfio-pci: vfio-pci}
      aliases: [dsa-driver]
      variables: [INTEL_K8S_DOCTOR__DRIVER]
    dsa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__DSA_SHARED_DEV_NUM]
    iaa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__IAA_CDI]
    iaa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__IAA_SHARED_DEV_NUM]
    npu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__NPU_CDI]
    npu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR__NPU_SHARED_DEV_NUM]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_DOCTOR__DEVICES]
    expect:
      beside: []
      values:
        tdx: [tdx]
      aliases: []
      variables: [INTEL_K8S_DOCTOR__EXPECT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -debug=true,
    -prefix, '', -master, '', -xpumd-endpoint, '', -wsl=false, -resource-manager=false]
doctor node:
  required: []
  defaults: {v: 0, log-format: text, output: text, kubeconfig: '', context: '', namespace: '', name: '', all-checks: false}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_NODE__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_NODE__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_DOCTOR_NODE__OUTPUT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_NODE__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_NODE__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_DOCTOR_NODE__NAMESPACE, INTEL_K8S_NAMESPACE]
    all-checks:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_NODE__ALL_CHECKS]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
doctor pod:
  required: [a]
  defaults:
    v: 0
    log-format: text
    output: text
    kubeconfig: ''
    context: ''
    namespace: ''
    name: a
    filename: []
  flags:
    v:
      beside: [a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_POD__V, INTEL_K8S_V]
    log-format:
      beside: [a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_POD__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: [a]
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_DOCTOR_POD__OUTPUT]
    kubeconfig:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_POD__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_POD__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: [a]
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_DOCTOR_POD__NAMESPACE, INTEL_K8S_NAMESPACE]
    filename:
      beside: []
      values:
        '7': ['7']
      aliases: [f]
      variables: [INTEL_K8S_DOCTOR_POD__FILENAME]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
doctor cluster:
  required: []
  defaults: {v: 0, log-format: text, output: text, kubeconfig: '', context: '', namespace: '', bundle: ''}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_CLUSTER__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_CLUSTER__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_DOCTOR_CLUSTER__OUTPUT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_CLUSTER__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_CLUSTER__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_DOCTOR_CLUSTER__NAMESPACE, INTEL_K8S_NAMESPACE]
    bundle:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DOCTOR_CLUSTER__BUNDLE]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
top:
  required: []
  defaults:
    v: 0
    log-format: text
    output: text
    watch: false
    interval: 1.0
    host-prefix: ''
    host-root: ''
    sample: ''
    cdi: null
    mode: null
    shared-dev-num: null
    allocation-policy: null
    sgx-cdi: true
    enclave-limit: null
    provision-limit: null
    dcap-infra-resources: false
    fpga-cdi: true
    fpga-mode: af
    legacy-names: false
    fpga-hook-dir: /opt/intel/fpga-sw
    fpga-hook-source: ''
    gpu-cdi: true
    enable-monitoring: false
    monitoring-mode: single
    gpu-shared-dev-num: 1
    gpu-allocation-policy: none
    allow-ids: []
    deny-ids: []
    gpu-cards: []
    bypath: single
    health-management: false
    temp-limit: 100
    gpu-temp-limit: 100
    memory-temp-limit: 100
    qat-cdi: true
    dpdk-driver: vfio-pci
    kernel-vf-drivers: [4xxxvf, 420xxvf]
    max-num-devices: 64
    qat-allocation-policy: null
    qat-rebind: false
    qat-mode: dpdk
    dsa-cdi: true
    driver: idxd
    dsa-shared-dev-num: 1
    iaa-cdi: true
    iaa-shared-dev-num: 1
    npu-cdi: true
    npu-shared-dev-num: 1
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    plugin-dir: ''
    podresources-socket: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_TOP__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_TOP__OUTPUT]
    watch:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [w]
      variables: [INTEL_K8S_TOP__WATCH]
    interval:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_TOP__INTERVAL]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    host-root:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__HOST_ROOT, INTEL_K8S_HOST_ROOT]
    sample:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__SAMPLE, INTEL_K8S_SAMPLE]
    cdi:
      beside: [--devices=fpga]
      values: {'false': 'false'}
      aliases: []
      variables: [INTEL_K8S_TOP__CDI]
    mode:
      beside: []
      values: {region: region}
      aliases: []
      variables: [INTEL_K8S_TOP__MODE]
    shared-dev-num:
      beside: [--devices=gpu]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__SHARED_DEV_NUM]
    allocation-policy:
      beside: [--devices=gpu]
      values: {packed: packed}
      aliases: []
      variables: [INTEL_K8S_TOP__ALLOCATION_POLICY]
    sgx-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__SGX_CDI]
    enclave-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-enclave-limit]
      variables: [INTEL_K8S_TOP__ENCLAVE_LIMIT]
    provision-limit:
      beside: []
      values: {'7': 7}
      aliases: [sgx-provision-limit]
      variables: [INTEL_K8S_TOP__PROVISION_LIMIT]
    dcap-infra-resources:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [sgx-dcap-infra-resources]
      variables: [INTEL_K8S_TOP__DCAP_INFRA_RESOURCES]
    fpga-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__FPGA_CDI]
    fpga-mode:
      beside: []
      values: {af: af, region: region, regiondevel: regiondevel}
      aliases: []
      variables: [INTEL_K8S_TOP__FPGA_MODE]
    legacy-names:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [fpga-legacy-names]
      variables: [INTEL_K8S_TOP__LEGACY_NAMES]
    fpga-hook-dir:
      beside: []
      values: {/a: /a}
      aliases: []
      variables: [INTEL_K8S_TOP__FPGA_HOOK_DIR]
    fpga-hook-source:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__FPGA_HOOK_SOURCE]
    gpu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__GPU_CDI]
    enable-monitoring:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-enable-monitoring]
      variables: [INTEL_K8S_TOP__ENABLE_MONITORING]
    monitoring-mode:
      beside: []
      values: {single: single, split: split}
      aliases: [gpu-monitoring-mode]
      variables: [INTEL_K8S_TOP__MONITORING_MODE]
    gpu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__GPU_SHARED_DEV_NUM]
    gpu-allocation-policy:
      beside: []
      values: {none: none, balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_TOP__GPU_ALLOCATION_POLICY]
    allow-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-allow-ids]
      variables: [INTEL_K8S_TOP__ALLOW_IDS]
    deny-ids:
      beside: []
      values:
        '0x56c0': ['0x56c0']
      aliases: [gpu-deny-ids]
      variables: [INTEL_K8S_TOP__DENY_IDS]
    gpu-cards:
      beside: []
      values:
        '[{"integrated": true, "resourceName": "igpu"}]':
        - integrated: true
          ids: []
          addresses: []
          resource_name: igpu
          shared_dev_num: null
          disabled: false
      aliases: []
      variables: [INTEL_K8S_TOP__GPU_CARDS]
    bypath:
      beside: []
      values: {single: single, all: all, none: none}
      aliases: [gpu-bypath]
      variables: [INTEL_K8S_TOP__BYPATH]
    health-management:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [gpu-health-management]
      variables: [INTEL_K8S_TOP__HEALTH_MANAGEMENT]
    temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__TEMP_LIMIT]
    gpu-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__GPU_TEMP_LIMIT]
    memory-temp-limit:
      beside: []
      values: {'7': 7}
      aliases: [gpu-memory-temp-limit]
      variables: [INTEL_K8S_TOP__MEMORY_TEMP_LIMIT]
    qat-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__QAT_CDI]
    dpdk-driver:
      beside: []
      values: {vfio-pci: vfio-pci, igb_uio: igb_uio}
      aliases: [qat-dpdk-driver]
      variables: [INTEL_K8S_TOP__DPDK_DRIVER]
    kernel-vf-drivers:
      beside: []
      values:
        4xxxvf: [4xxxvf]
      aliases: [qat-kernel-vf-drivers]
      variables: [INTEL_K8S_TOP__KERNEL_VF_DRIVERS]
    max-num-devices:
      beside: []
      values: {'7': 7}
      aliases: [qat-max-num-devices]
      variables: [INTEL_K8S_TOP__MAX_NUM_DEVICES]
    qat-allocation-policy:
      beside: []
      values: {balanced: balanced, packed: packed}
      aliases: []
      variables: [INTEL_K8S_TOP__QAT_ALLOCATION_POLICY]
    qat-rebind:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__QAT_REBIND]
    qat-mode:
      beside: [--devices=qat]
      values: {dpdk: dpdk}
      aliases: []
      variables: [INTEL_K8S_TOP__QAT_MODE, INTEL_K8S_QAT_MODE]
    dsa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__DSA_CDI]
    driver:
      beside: []
      values: {idxd: idxd, vfio-pci: vfio-pci}
      aliases: [dsa-driver]
      variables: [INTEL_K8S_TOP__DRIVER]
    dsa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__DSA_SHARED_DEV_NUM]
    iaa-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__IAA_CDI]
    iaa-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__IAA_SHARED_DEV_NUM]
    npu-cdi:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_TOP__NPU_CDI]
    npu-shared-dev-num:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP__NPU_SHARED_DEV_NUM]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_TOP__DEVICES]
    plugin-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__PLUGIN_DIR]
    podresources-socket:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP__PODRESOURCES_SOCKET]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7', -debug=true,
    -prefix, '', -master, '', -xpumd-endpoint, '', -wsl=false, -resource-manager=false]
top node:
  required: []
  defaults: {v: 0, log-format: text, output: text, watch: false, interval: 1.0, kubeconfig: '', context: '', name: ''}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP_NODE__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_TOP_NODE__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_TOP_NODE__OUTPUT]
    watch:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [w]
      variables: [INTEL_K8S_TOP_NODE__WATCH]
    interval:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_TOP_NODE__INTERVAL]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP_NODE__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP_NODE__CONTEXT, INTEL_K8S_CONTEXT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
top pod:
  required: []
  defaults: {v: 0, log-format: text, output: text, watch: false, interval: 1.0, kubeconfig: '', context: '', name: '', namespace: '', all-namespaces: false}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_TOP_POD__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_TOP_POD__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_TOP_POD__OUTPUT]
    watch:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [w]
      variables: [INTEL_K8S_TOP_POD__WATCH]
    interval:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_TOP_POD__INTERVAL]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP_POD__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_TOP_POD__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_TOP_POD__NAMESPACE, INTEL_K8S_NAMESPACE]
    all-namespaces:
      beside: []
      values: {'true': true, 'false': false}
      aliases: [A]
      variables: [INTEL_K8S_TOP_POD__ALL_NAMESPACES]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
cordon:
  required: [a, a]
  defaults: {v: 0, log-format: text, kubeconfig: '', context: '', node: a, device: a, timeout: 15.0, reason: ''}
  flags:
    v:
      beside: [a, a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_CORDON__V, INTEL_K8S_V]
    log-format:
      beside: [a, a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_CORDON__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    kubeconfig:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_CORDON__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_CORDON__CONTEXT, INTEL_K8S_CONTEXT]
    timeout:
      beside: [a, a]
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_CORDON__TIMEOUT]
    reason:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_CORDON__REASON]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
drain:
  required: [a, a]
  defaults: {v: 0, log-format: text, kubeconfig: '', context: '', node: a, device: a, timeout: 0.0, reason: '', force: false, dry-run: false}
  flags:
    v:
      beside: [a, a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_DRAIN__V, INTEL_K8S_V]
    log-format:
      beside: [a, a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_DRAIN__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    kubeconfig:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRAIN__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRAIN__CONTEXT, INTEL_K8S_CONTEXT]
    timeout:
      beside: [a, a]
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_DRAIN__TIMEOUT]
    reason:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_DRAIN__REASON]
    force:
      beside: [a, a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRAIN__FORCE]
    dry-run:
      beside: [a, a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_DRAIN__DRY_RUN]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
uncordon:
  required: [a, a]
  defaults: {v: 0, log-format: text, kubeconfig: '', context: '', node: a, device: a, timeout: 15.0}
  flags:
    v:
      beside: [a, a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_UNCORDON__V, INTEL_K8S_V]
    log-format:
      beside: [a, a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_UNCORDON__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    kubeconfig:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_UNCORDON__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: [a, a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_UNCORDON__CONTEXT, INTEL_K8S_CONTEXT]
    timeout:
      beside: [a, a]
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_UNCORDON__TIMEOUT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
manifests:
  required: []
  defaults:
    v: 0
    log-format: text
    parts: [default]
    values: []
    image: localhost/intel-k8s:VERSION
    namespace: intel-k8s
    pull-secret: ''
    toleration: []
    resources: []
    devices: [sgx, fpga, gpu, dsa, iaa, npu]
    fpga-mode: crd
    failure-policy: Fail
    worker-config: ''
    transport: nodefeature
    kata-image: quay.io/kata-containers/kata-deploy:3.20.0
    kata-shape: null
    kata-distribution: k8s
    kata-shims: [qemu, clh, fc]
    output-dir: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    values:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__VALUES]
    image:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__IMAGE]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_MANIFESTS__NAMESPACE, INTEL_K8S_NAMESPACE]
    pull-secret:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__PULL_SECRET]
    toleration:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__TOLERATION]
    resources:
      beside: []
      values:
        node.limits.memory=1Gi: [node.limits.memory=1Gi]
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__RESOURCES]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__DEVICES]
    fpga-mode:
      beside: []
      values: {crd: crd, preprogrammed: preprogrammed, orchestrated: orchestrated}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__FPGA_MODE]
    failure-policy:
      beside: []
      values: {Fail: Fail, Ignore: Ignore}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__FAILURE_POLICY]
    worker-config:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__WORKER_CONFIG]
    transport:
      beside: []
      values: {nodefeature: nodefeature, grpc: grpc}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__TRANSPORT]
    kata-image:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__KATA_IMAGE]
    kata-shape:
      beside: []
      values: {dbus: dbus, script: script, binary: binary, confined: confined}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__KATA_SHAPE]
    kata-distribution:
      beside: []
      values: {k8s: k8s, k3s: k3s, rke2: rke2, k0s: k0s, microk8s: microk8s}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__KATA_DISTRIBUTION]
    kata-shims:
      beside: []
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__KATA_SHIMS]
    output-dir:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_MANIFESTS__OUTPUT_DIR]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
install:
  required: [--image=a]
  defaults:
    v: 0
    log-format: text
    kubeconfig: ''
    context: ''
    parts: [default]
    values: []
    image: a
    namespace: intel-k8s
    pull-secret: ''
    toleration: []
    resources: []
    devices: [sgx, fpga, gpu, dsa, iaa, npu]
    fpga-mode: crd
    failure-policy: Fail
    worker-config: ''
    transport: nodefeature
    kata-image: quay.io/kata-containers/kata-deploy:3.20.0
    kata-shape: null
    kata-distribution: k8s
    kata-shims: [qemu, clh, fc]
    take-over: false
    accept-changes: false
    reuse-values: false
    dry-run: false
    wait: true
    timeout: 300.0
  flags:
    v:
      beside: [--image=a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_INSTALL__V, INTEL_K8S_V]
    log-format:
      beside: [--image=a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_INSTALL__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    kubeconfig:
      beside: [--image=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_INSTALL__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: [--image=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_INSTALL__CONTEXT, INTEL_K8S_CONTEXT]
    values:
      beside: [--image=a]
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_INSTALL__VALUES]
    image:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_INSTALL__IMAGE]
    namespace:
      beside: [--image=a]
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_INSTALL__NAMESPACE, INTEL_K8S_NAMESPACE]
    pull-secret:
      beside: [--image=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_INSTALL__PULL_SECRET]
    toleration:
      beside: [--image=a]
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_INSTALL__TOLERATION]
    resources:
      beside: [--image=a]
      values:
        node.limits.memory=1Gi: [node.limits.memory=1Gi]
      aliases: []
      variables: [INTEL_K8S_INSTALL__RESOURCES]
    devices:
      beside: [--image=a]
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_INSTALL__DEVICES]
    fpga-mode:
      beside: [--image=a]
      values: {crd: crd, preprogrammed: preprogrammed, orchestrated: orchestrated}
      aliases: []
      variables: [INTEL_K8S_INSTALL__FPGA_MODE]
    failure-policy:
      beside: [--image=a]
      values: {Fail: Fail, Ignore: Ignore}
      aliases: []
      variables: [INTEL_K8S_INSTALL__FAILURE_POLICY]
    worker-config:
      beside: [--image=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_INSTALL__WORKER_CONFIG]
    transport:
      beside: [--image=a]
      values: {nodefeature: nodefeature, grpc: grpc}
      aliases: []
      variables: [INTEL_K8S_INSTALL__TRANSPORT]
    kata-image:
      beside: [--image=a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_INSTALL__KATA_IMAGE]
    kata-shape:
      beside: [--image=a]
      values: {dbus: dbus, script: script, binary: binary, confined: confined}
      aliases: []
      variables: [INTEL_K8S_INSTALL__KATA_SHAPE]
    kata-distribution:
      beside: [--image=a]
      values: {k8s: k8s, k3s: k3s, rke2: rke2, k0s: k0s, microk8s: microk8s}
      aliases: []
      variables: [INTEL_K8S_INSTALL__KATA_DISTRIBUTION]
    kata-shims:
      beside: [--image=a]
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_INSTALL__KATA_SHIMS]
    take-over:
      beside: [--image=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_INSTALL__TAKE_OVER]
    accept-changes:
      beside: [--devices=fpga]
      values: {'false': false}
      aliases: []
      variables: [INTEL_K8S_INSTALL__ACCEPT_CHANGES, INTEL_K8S_ACCEPT_CHANGES]
    reuse-values:
      beside: [--image=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_INSTALL__REUSE_VALUES]
    dry-run:
      beside: [--image=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_INSTALL__DRY_RUN]
    wait:
      beside: [--image=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_INSTALL__WAIT]
    timeout:
      beside: [--image=a]
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_INSTALL__TIMEOUT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
values:
  required: []
  defaults: {v: 0, log-format: text, kubeconfig: '', context: '', part: null}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_VALUES__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_VALUES__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VALUES__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VALUES__CONTEXT, INTEL_K8S_CONTEXT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
status:
  required: []
  defaults: {v: 0, log-format: text, output: text, kubeconfig: '', context: '', namespace: '', wait: false, timeout: 300.0}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_STATUS__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_STATUS__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_STATUS__OUTPUT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_STATUS__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_STATUS__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_STATUS__NAMESPACE, INTEL_K8S_NAMESPACE]
    wait:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_STATUS__WAIT]
    timeout:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_STATUS__TIMEOUT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
verify:
  required: []
  defaults:
    v: 0
    log-format: text
    output: text
    kubeconfig: ''
    context: ''
    node: []
    selector: ''
    sample-size: 3
    all: false
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    parallel: 8
    timeout: 120.0
    user: null
    groups: []
    junit-file: ''
    namespace: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_VERIFY__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_VERIFY__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_VERIFY__OUTPUT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VERIFY__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VERIFY__CONTEXT, INTEL_K8S_CONTEXT]
    selector:
      beside: []
      values: {'7': '7'}
      aliases: [l]
      variables: [INTEL_K8S_VERIFY__SELECTOR]
    sample-size:
      beside: []
      values: {'7': 7}
      aliases: [sample]
      variables: [INTEL_K8S_VERIFY__SAMPLE_SIZE]
    all:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_VERIFY__ALL]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_VERIFY__DEVICES]
    parallel:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_VERIFY__PARALLEL]
    timeout:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_VERIFY__TIMEOUT]
    user:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_VERIFY__USER]
    groups:
      beside: []
      values:
        '7': [7]
      aliases: []
      variables: [INTEL_K8S_VERIFY__GROUPS]
    junit-file:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VERIFY__JUNIT_FILE]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_VERIFY__NAMESPACE, INTEL_K8S_NAMESPACE]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
probe:
  required: []
  defaults:
    v: 0
    log-format: text
    output: text
    devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
    host-prefix: ''
    given: ''
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_PROBE__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_PROBE__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, wide: wide, json: json}
      aliases: [o]
      variables: [INTEL_K8S_PROBE__OUTPUT]
    devices:
      beside: []
      values:
        gpu: [gpu]
      aliases: []
      variables: [INTEL_K8S_PROBE__DEVICES]
    host-prefix:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROBE__HOST_PREFIX, INTEL_K8S_HOST_PREFIX]
    given:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_PROBE__GIVEN]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
uninstall:
  required: []
  defaults: {v: 0, log-format: text, kubeconfig: '', context: '', part: all, namespace: '', prune: false, dry-run: false, timeout: 300.0}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__CONTEXT, INTEL_K8S_CONTEXT]
    namespace:
      beside: []
      values: {'7': '7'}
      aliases: [n]
      variables: [INTEL_K8S_UNINSTALL__NAMESPACE, INTEL_K8S_NAMESPACE]
    prune:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__PRUNE]
    dry-run:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__DRY_RUN]
    timeout:
      beside: []
      values: {7h: 25200.0}
      aliases: []
      variables: [INTEL_K8S_UNINSTALL__TIMEOUT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
rules check:
  required: [a]
  defaults:
    v: 0
    log-format: text
    output: text
    file: [a]
    extra-label-ns: []
  flags:
    v:
      beside: [a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_RULES_CHECK__V, INTEL_K8S_V]
    log-format:
      beside: [a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_RULES_CHECK__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: [a]
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_RULES_CHECK__OUTPUT]
    extra-label-ns:
      beside: [a]
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_RULES_CHECK__EXTRA_LABEL_NS]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
rules eval:
  required: [a, --features=a]
  defaults:
    v: 0
    log-format: text
    output: text
    file: [a]
    extra-label-ns: []
    features: a
    explain: false
  flags:
    v:
      beside: [a, --features=a]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_RULES_EVAL__V, INTEL_K8S_V]
    log-format:
      beside: [a, --features=a]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_RULES_EVAL__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: [a, --features=a]
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_RULES_EVAL__OUTPUT]
    extra-label-ns:
      beside: [a, --features=a]
      values:
        '7': ['7']
      aliases: []
      variables: [INTEL_K8S_RULES_EVAL__EXTRA_LABEL_NS]
    features:
      beside: [a]
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_RULES_EVAL__FEATURES]
    explain:
      beside: [a, --features=a]
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_RULES_EVAL__EXPLAIN]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
version:
  required: []
  defaults: {v: 0, log-format: text, output: text, kubeconfig: '', context: '', client: false}
  flags:
    v:
      beside: []
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_VERSION__V, INTEL_K8S_V]
    log-format:
      beside: []
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_VERSION__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
    output:
      beside: []
      values: {text: text, json: json}
      aliases: [o]
      variables: [INTEL_K8S_VERSION__OUTPUT]
    kubeconfig:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VERSION__KUBECONFIG, INTEL_K8S_KUBECONFIG]
    context:
      beside: []
      values: {'7': '7'}
      aliases: []
      variables: [INTEL_K8S_VERSION__CONTEXT, INTEL_K8S_CONTEXT]
    client:
      beside: []
      values: {'true': true, 'false': false}
      aliases: []
      variables: [INTEL_K8S_VERSION__CLIENT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
completion:
  required: [bash]
  defaults: {v: 0, log-format: text, shell: bash}
  flags:
    v:
      beside: [bash]
      values: {'7': 7}
      aliases: []
      variables: [INTEL_K8S_COMPLETION__V, INTEL_K8S_V]
    log-format:
      beside: [bash]
      values: {text: text, json: json}
      aliases: []
      variables: [INTEL_K8S_COMPLETION__LOG_FORMAT, INTEL_K8S_LOG_FORMAT]
  ignored: [-add-dir-header=true, -alsologtostderr=true, -legacy-stderr-threshold-behavior=true, -logtostderr=true, -one-output=true, -skip-headers=true, -skip-log-headers=true, -alsologtostderrthreshold,
    '7', -stderrthreshold, '7', -vmodule, '7', -logbuflevel, '7', -log-backtrace-at, '7', -log-dir, '7', -log-file, '7', -log-file-max-size, '7', -log-flush-frequency, '7', -log-link, '7']
