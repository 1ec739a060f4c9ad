# Written by 0.3.0. Never edit it.
objects that are kept: [AcceleratorFunction intel-k8s arria10-nlb0, AcceleratorFunction intel-k8s arria10-nlb3, AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated, AcceleratorFunction intel-k8s
    arria10.dcp1.0-nlb0-preprogrammed, AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated, AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed, AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated,
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed, AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated, AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed, AcceleratorFunction
    intel-k8s arria10.dcp1.2-nlb0-orchestrated, AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed, AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated, AcceleratorFunction intel-k8s
    arria10.dcp1.2-nlb3-preprogrammed, AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated, AcceleratorFunction intel-k8s d5005-nlb0-orchestrated, AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed,
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated, AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed, ClusterRole intel-k8s-controller, ClusterRole intel-k8s-fpga-plugin, ClusterRole intel-k8s-node,
  ClusterRoleBinding intel-k8s-controller, ClusterRoleBinding intel-k8s-fpga-plugin, ClusterRoleBinding intel-k8s-node, ConfigMap intel-k8s intel-k8s-install, ConfigMap intel-k8s intel-k8s-pods-hold-claims,
  ConfigMap intel-k8s intel-k8s-values, ConfigMap intel-k8s nfd-worker-conf, CustomResourceDefinition acceleratorfunctions.fpga.intel.com, CustomResourceDefinition dsadeviceplugins.deviceplugin.intel.com,
  CustomResourceDefinition fpgadeviceplugins.deviceplugin.intel.com, CustomResourceDefinition fpgaregions.fpga.intel.com, CustomResourceDefinition gpudeviceplugins.deviceplugin.intel.com, CustomResourceDefinition
    iaadeviceplugins.deviceplugin.intel.com, CustomResourceDefinition nodefeaturegroups.nfd.k8s-sigs.io, CustomResourceDefinition nodefeaturerules.nfd.k8s-sigs.io, CustomResourceDefinition nodefeatures.nfd.k8s-sigs.io,
  CustomResourceDefinition noderesourcetopologies.topology.node.k8s.io, CustomResourceDefinition npudeviceplugins.deviceplugin.intel.com, CustomResourceDefinition qatdeviceplugins.deviceplugin.intel.com,
  CustomResourceDefinition sgxdeviceplugins.deviceplugin.intel.com, DaemonSet intel-k8s intel-fpga-plugin-intel-k8s, DaemonSet intel-k8s intel-gpu-plugin-shared, DaemonSet intel-k8s intel-k8s-agent, DaemonSet
    intel-k8s intel-k8s-npu-claims, DaemonSet intel-k8s intel-npu-plugin-claims, Deployment intel-k8s intel-k8s-controller, DeviceClass npu.intel.com, FpgaDevicePlugin intel-k8s, FpgaRegion intel-k8s arria10,
  FpgaRegion intel-k8s arria10.dcp1.0, FpgaRegion intel-k8s arria10.dcp1.1, FpgaRegion intel-k8s arria10.dcp1.2, FpgaRegion intel-k8s d5005, GpuDevicePlugin shared, MutatingWebhookConfiguration zzzz-intel-k8s,
  Namespace intel-k8s, Node a, NodeFeature intel-k8s a, NodeFeatureRule intel-k8s-devices, NodeFeatureRule intel-k8s-gpu-models, NodeFeatureRule lasting, NpuDevicePlugin claims, PodDisruptionBudget intel-k8s
    intel-k8s-controller, PriorityClass intel-k8s-verify, ResourceClaim default npu-a, ResourceQuota intel-k8s intel-k8s-critical-pods, Role intel-k8s intel-k8s-controller, Role intel-k8s intel-k8s-node,
  RoleBinding intel-k8s intel-k8s-controller, RoleBinding intel-k8s intel-k8s-node, Secret intel-k8s intel-k8s-webhook-tls, Service intel-k8s intel-k8s-webhook, ServiceAccount intel-k8s intel-k8s-controller,
  ServiceAccount intel-k8s intel-k8s-fpga-plugin, ServiceAccount intel-k8s intel-k8s-node, ValidatingAdmissionPolicy intel-k8s-controller, ValidatingAdmissionPolicy intel-k8s-own-node, ValidatingAdmissionPolicy
    intel-k8s-pods-hold-claims, ValidatingAdmissionPolicy intel-k8s-records, ValidatingAdmissionPolicyBinding intel-k8s-controller, ValidatingAdmissionPolicyBinding intel-k8s-own-node, ValidatingAdmissionPolicyBinding
    intel-k8s-pods-hold-claims, ValidatingAdmissionPolicyBinding intel-k8s-records]
custom resources:
  FpgaDevicePlugin intel-k8s:
    mode: region
    nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
  GpuDevicePlugin shared: {sharedDevNum: 3}
  NpuDevicePlugin claims: {allocation: dra}
  NodeFeatureRule lasting:
    rules:
    - annotations: {example.com/lasting-annotation: text}
      extendedResources: {example.com/lasting-resource: '@kernel.version.major'}
      labels: {example.com/lasting-label: 'true'}
      matchFeatures:
      - feature: kernel.version
        matchExpressions:
          major:
            op: Gt
            value: ['4']
      name: lasting
      taints:
      - {effect: PreferNoSchedule, key: example.com/lasting-taint, value: 'true'}
the Secret is unchanged: true
node:
  labels: {example.com/lasting-label: 'true', feature.node.kubernetes.io/cpu-cpuid.ADX: 'true', feature.node.kubernetes.io/cpu-cpuid.AESNI: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX2: 'true',
    feature.node.kubernetes.io/cpu-cpuid.AVX512BW: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512CD: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512DQ: 'true', feature.node.kubernetes.io/cpu-cpuid.AVX512F: 'true',
    feature.node.kubernetes.io/cpu-cpuid.AVX512VL: 'true', feature.node.kubernetes.io/cpu-cpuid.CMPXCHG8: 'true', feature.node.kubernetes.io/cpu-cpuid.FMA3: 'true', feature.node.kubernetes.io/cpu-cpuid.FXSR: 'true',
    feature.node.kubernetes.io/cpu-cpuid.FXSROPT: 'true', feature.node.kubernetes.io/cpu-cpuid.LAHF: 'true', feature.node.kubernetes.io/cpu-cpuid.MOVBE: 'true', feature.node.kubernetes.io/cpu-cpuid.OSXSAVE: 'true',
    feature.node.kubernetes.io/cpu-cpuid.SHA: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSCALL: 'true', feature.node.kubernetes.io/cpu-cpuid.SYSEE: 'true', feature.node.kubernetes.io/cpu-cpuid.VMX: 'true',
    feature.node.kubernetes.io/cpu-cpuid.X86_64_V1: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V2: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V3: 'true', feature.node.kubernetes.io/cpu-cpuid.X86_64_V4: 'true',
    feature.node.kubernetes.io/cpu-cpuid.X87: 'true', feature.node.kubernetes.io/cpu-cpuid.XSAVE: 'true', feature.node.kubernetes.io/cpu-hardware_multithreading: 'true', feature.node.kubernetes.io/cpu-model.family: '6',
    feature.node.kubernetes.io/cpu-model.hypervisor: none, feature.node.kubernetes.io/cpu-model.id: '106', feature.node.kubernetes.io/cpu-model.vendor_id: Intel, feature.node.kubernetes.io/cpu-security.sgx.enabled: 'true',
    feature.node.kubernetes.io/kernel-config.NO_HZ: 'true', feature.node.kubernetes.io/kernel-config.NO_HZ_IDLE: 'true', feature.node.kubernetes.io/kernel-version.full: 6.8.0-simulated, feature.node.kubernetes.io/kernel-version.major: '6',
    feature.node.kubernetes.io/kernel-version.minor: '8', feature.node.kubernetes.io/kernel-version.revision: '0', feature.node.kubernetes.io/pci-0380_8086.present: 'true', feature.node.kubernetes.io/pci-0380_8086.sriov.capable: 'true',
    feature.node.kubernetes.io/pci-0b40_8086.present: 'true', feature.node.kubernetes.io/pci-0b40_8086.sriov.capable: 'true', feature.node.kubernetes.io/pci-1200_8086.present: 'true', feature.node.kubernetes.io/storage-nonrotationaldisk: 'true',
    feature.node.kubernetes.io/system-os_release.ID: simulated, feature.node.kubernetes.io/system-os_release.VERSION_ID: '1.0', feature.node.kubernetes.io/system-os_release.VERSION_ID.major: '1', feature.node.kubernetes.io/system-os_release.VERSION_ID.minor: '0',
    gpu.intel.com/device-id.0380-56c0.count: '2', gpu.intel.com/device-id.0380-56c0.present: 'true', gpu.intel.com/device.count: '2', gpu.intel.com/family: Flex_Series, gpu.intel.com/product: Flex_170,
    intel-k8s/fpga-pool: intel-k8s, intel-k8s/gpu-pool: shared, intel-k8s/npu-pool: claims, intel.feature.node.kubernetes.io/dsa: 'true', intel.feature.node.kubernetes.io/fpga-arria10: 'true', intel.feature.node.kubernetes.io/gpu: 'true',
    intel.feature.node.kubernetes.io/iaa: 'true', intel.feature.node.kubernetes.io/npu: 'true', intel.feature.node.kubernetes.io/qat: 'true', intel.feature.node.kubernetes.io/sgx: 'true'}
  records:
    example.com/lasting-annotation: [text]
    intel-k8s/cordons: ['{"format":1', '"devices":{"0000:29:00.0":{"reason":"fan"}}}']
    intel-k8s/devices.dsa: ['{"format":1', '"devices":[{"name":"0000:6a:01.0-wq0"', '"kernelName":"wq0.0"', '"address":"0000:6a:01.0"', '"model":"0x0b25"', '"resources":{"dsa.intel.com/wq-user-dedicated":1}}',
      '{"name":"0000:6a:01.0-wq1"', '"kernelName":"wq0.1"', '"address":"0000:6a:01.0"', '"model":"0x0b25"', '"resources":{"dsa.intel.com/wq-user-dedicated":1}}', '{"name":"0000:6a:01.0-wq2"', '"kernelName":"wq0.2"',
      '"address":"0000:6a:01.0"', '"model":"0x0b25"', '"resources":{"dsa.intel.com/wq-user-shared":1}}]}']
    intel-k8s/devices.fpga: ['{"format":1', '"devices":[{"name":"0000:3b:00.0-port0"', '"kernelName":"dfl-port.0"', '"address":"0000:3b:00.0"', '"model":"0x09c4"', '"resources":{"fpga.intel.com/af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs":1}}',
      '{"name":"0000:5e:00.0-port0"', '"kernelName":"dfl-port.1"', '"address":"0000:5e:00.0"', '"model":"0x09c4"', '"resources":{"fpga.intel.com/af-ce4.f7d.zkiWk5jwXzOUbVYHCL4QivffQFy9es9yIvFEsLk6zRg":1}}]}']
    intel-k8s/devices.gpu: ['{"format":1', '"devices":[{"name":"0000:29:00.0"', '"kernelName":"card0"', '"model":"0x56c0"', '"resources":{"gpu.intel.com/i915":1}', '"cordoned":true}', '{"name":"0000:9a:00.0"',
      '"kernelName":"card1"', '"model":"0x56c0"', '"resources":{"gpu.intel.com/i915":1}}]}']
    intel-k8s/devices.iaa: ['{"format":1', '"devices":[{"name":"0000:6a:02.0-wq0"', '"kernelName":"wq1.0"', '"address":"0000:6a:02.0"', '"model":"0x0cfe"', '"resources":{"iaa.intel.com/wq-user-dedicated":1}}',
      '{"name":"0000:6a:02.0-wq1"', '"kernelName":"wq1.1"', '"address":"0000:6a:02.0"', '"model":"0x0cfe"', '"resources":{"iaa.intel.com/wq-user-dedicated":1}}', '{"name":"0000:6a:02.0-wq2"', '"kernelName":"wq1.2"',
      '"address":"0000:6a:02.0"', '"model":"0x0cfe"', '"resources":{"iaa.intel.com/wq-user-shared":1}}]}']
    intel-k8s/devices.npu: ['{"format":1', '"devices":[{"name":"0000:00:0b.0"', '"kernelName":"accel0"', '"model":"0x7d1d"', '"resources":{"npu.intel.com/accel":1}}]}']
    intel-k8s/devices.qat: ['{"format":1', '"devices":[{"name":"0000:6b:00.1"', '"parent":"0000:6b:00.0"', '"model":"0x4941"', '"resources":{"qat.intel.com/cy":1}}', '{"name":"0000:6b:00.2"', '"parent":"0000:6b:00.0"',
      '"model":"0x4941"', '"resources":{"qat.intel.com/cy":1}}', '{"name":"0000:70:00.1"', '"parent":"0000:70:00.0"', '"model":"0x4941"', '"resources":{"qat.intel.com/dc":1}}', '{"name":"0000:70:00.2"',
      '"parent":"0000:70:00.0"', '"model":"0x4941"', '"resources":{"qat.intel.com/dc":1}}]}']
    intel-k8s/devices.sgx: ['{"format":1', '"devices":[{"name":"sgx"', '"kernelName":"sgx_enclave"', '"resources":{"sgx.intel.com/enclave":110', '"sgx.intel.com/provision":110}}]}']
    intel-k8s/pools: ['{"version":1', '"families":{"fpga":{"resource":"intel-k8s"', '"servedBy":"daemonSet"}', '"gpu":{"resource":"shared"', '"servedBy":"daemonSet"}', '"npu":{"resource":"claims"', '"servedBy":"daemonSet"}}}']
    intel-k8s/rule-outputs: ['v1:eJydU0tzwiAQ/i+cDb6qVU+eeux0xmPH6SBZUyqBlEcax/G/F0hsok1jJ6dk2e8FLCckdx9AjUarE2LCAI8OCx3FkDMK9SKONfFFQnLwX052wOvuHoixCrCQMeCD3YESYEBjJoeBiIyygM7nAcqUzEGg1evWFRU5S0hElGJkPOrnca3QaZZktp9HIHZKM9LziAKxU1r0TS3upv4kpp90IHZK66ToJx2IlfQAKdDSKho0XAeXdCrTIWTU4RazxXI5fZgtJ9dB0JpmFmugVjFz9GmwJ2zPl4Bh0t29RqmLwBvD7tacvhXlq/iV37frEOVTiViMR9PFKJrN6agku2iTjjHEe5IyfsRPHIq3DSgG/3ErSU66SeswYXHfPWTu3EHcu2Ov45ZjS025k/Fj+yNuM2yc0+AGUGleNupVbxK4ihNtmEhKn5/fizURQhpimBS+goKkGYcgXoGjJgIZKAwKolXiNkbVbJ3NNnzdR3OPN4QJ8xc4NFcvCvagnuWGvkNsObReAFof/HvhOAelXX6ckg+p/Gw71JdUrotWnnb+BphwDzg=']
    nfd.node.kubernetes.io/extended-resources: [example.com/lasting-resource, sgx.intel.com/epc]
    nfd.node.kubernetes.io/feature-annotations: [example.com/lasting-annotation]
    nfd.node.kubernetes.io/feature-labels: [cpu-cpuid.ADX, cpu-cpuid.AESNI, cpu-cpuid.AVX, cpu-cpuid.AVX2, cpu-cpuid.AVX512BW, cpu-cpuid.AVX512CD, cpu-cpuid.AVX512DQ, cpu-cpuid.AVX512F, cpu-cpuid.AVX512VL,
      cpu-cpuid.CMPXCHG8, cpu-cpuid.FMA3, cpu-cpuid.FXSR, cpu-cpuid.FXSROPT, cpu-cpuid.LAHF, cpu-cpuid.MOVBE, cpu-cpuid.OSXSAVE, cpu-cpuid.SHA, cpu-cpuid.SYSCALL, cpu-cpuid.SYSEE, cpu-cpuid.VMX, cpu-cpuid.X86_64_V1,
      cpu-cpuid.X86_64_V2, cpu-cpuid.X86_64_V3, cpu-cpuid.X86_64_V4, cpu-cpuid.X87, cpu-cpuid.XSAVE, cpu-hardware_multithreading, cpu-model.family, cpu-model.hypervisor, cpu-model.id, cpu-model.vendor_id,
      cpu-security.sgx.enabled, example.com/lasting-label, gpu.intel.com/device-id.0380-56c0.count, gpu.intel.com/device-id.0380-56c0.present, gpu.intel.com/device.count, gpu.intel.com/family, gpu.intel.com/product,
      intel.feature.node.kubernetes.io/dsa, intel.feature.node.kubernetes.io/fpga-arria10, intel.feature.node.kubernetes.io/gpu, intel.feature.node.kubernetes.io/iaa, intel.feature.node.kubernetes.io/npu,
      intel.feature.node.kubernetes.io/qat, intel.feature.node.kubernetes.io/sgx, kernel-config.NO_HZ, kernel-config.NO_HZ_IDLE, kernel-version.full, kernel-version.major, kernel-version.minor, kernel-version.revision,
      pci-0380_8086.present, pci-0380_8086.sriov.capable, pci-0b40_8086.present, pci-0b40_8086.sriov.capable, pci-1200_8086.present, storage-nonrotationaldisk, system-os_release.ID, system-os_release.VERSION_ID,
      system-os_release.VERSION_ID.major, system-os_release.VERSION_ID.minor]
    nfd.node.kubernetes.io/taints: ['example.com/lasting-taint=true:PreferNoSchedule']
  taints:
  - {key: node.kubernetes.io/not-ready, effect: NoSchedule}
  - {key: example.com/lasting-taint, value: 'true', effect: PreferNoSchedule}
  capacity: {example.com/lasting-resource: '6', sgx.intel.com/epc: '8589934592'}
routes:
  /healthz: 200
  /readyz: 200
  /metrics: 200
  /mutate--v1-pod:
    uid: '7'
    allowed: true
    patch:
    - {op: add, path: /spec/containers/0/resources/limits/sgx.intel.com~1enclave, value: '1'}
    - {op: add, path: /spec/containers/0/resources/requests/sgx.intel.com~1enclave, value: '1'}
    - op: add
      path: /metadata/annotations
      value: {sgx.intel.com/epc: 1Mi}
    patchType: JSONPatch
  /pods-sgx:
    uid: '7'
    allowed: true
    patch:
    - {op: add, path: /spec/containers/0/resources/limits/sgx.intel.com~1enclave, value: '1'}
    - {op: add, path: /spec/containers/0/resources/requests/sgx.intel.com~1enclave, value: '1'}
    - op: add
      path: /metadata/annotations
      value: {sgx.intel.com/epc: 1Mi}
    patchType: JSONPatch
  /pods:
    uid: '7'
    allowed: true
    patch:
    - {op: remove, path: /spec/containers/0/resources/limits/fpga.intel.com~1arria10.dcp1.2-nlb0-orchestrated}
    - {op: add, path: /spec/containers/0/resources/limits/fpga.intel.com~1region-69528db6eb31577a8c3668f9faa081f6, value: '1'}
    - {op: remove, path: /spec/containers/0/resources/requests/fpga.intel.com~1arria10.dcp1.2-nlb0-orchestrated}
    - {op: add, path: /spec/containers/0/resources/requests/fpga.intel.com~1region-69528db6eb31577a8c3668f9faa081f6, value: '1'}
    - op: add
      path: /spec/containers/0/env
      value:
      - {name: FPGA_REGION_1, value: 69528db6eb31577a8c3668f9faa081f6}
    - op: add
      path: /spec/containers/0/env/-
      value: {name: FPGA_AFU_1, value: d8424dc4a4a3c413f89e433683f9040b}
    patchType: JSONPatch
metrics:
  intel_k8s_allocations_total:
    type: counter
    labels: [resource, result]
  intel_k8s_api_requests_total:
    type: counter
    labels: [code, method]
  intel_k8s_build_info:
    type: gauge
    labels: [role, version]
  intel_k8s_container_device_load_ratio:
    type: gauge
    labels: [container, device, family, namespace, pod]
  intel_k8s_container_device_memory_used_bytes:
    type: gauge
    labels: [container, device, family, namespace, pod]
  intel_k8s_container_epc_estimated_bytes:
    type: gauge
    labels: [container, device, family, namespace, pod]
  intel_k8s_device_cordoned:
    type: gauge
    labels: [device, family]
  intel_k8s_device_energy_joules_total:
    type: counter
    labels: [device, family]
  intel_k8s_device_errors_total:
    type: counter
    labels: [device, family, severity, source]
  intel_k8s_device_findings:
    type: gauge
    labels: [code, family, severity]
  intel_k8s_device_frequency_hertz:
    type: gauge
    labels: [device, family]
  intel_k8s_device_healthy:
    type: gauge
    labels: [device, family]
  intel_k8s_device_holder_info:
    type: gauge
    labels: [container, device, family, namespace, pod]
  intel_k8s_device_info:
    type: gauge
    labels: [device, driver, family, kernel_name, model]
  intel_k8s_device_load_ratio:
    type: gauge
    labels: [device, family]
  intel_k8s_device_memory_size_bytes:
    type: gauge
    labels: [device, family]
  intel_k8s_device_memory_used_bytes:
    type: gauge
    labels: [device, family]
  intel_k8s_device_power_watts:
    type: gauge
    labels: [device, family]
  intel_k8s_device_problems:
    type: gauge
    labels: [family]
  intel_k8s_device_queue_entries:
    type: gauge
    labels: [device, family]
  intel_k8s_device_scan_failures_total:
    type: counter
    labels: [family]
  intel_k8s_device_temperature_celsius:
    type: gauge
    labels: [device, family, sensor]
  intel_k8s_devices:
    type: gauge
    labels: [health, resource]
  intel_k8s_epc_publications_total:
    type: counter
    labels: []
  intel_k8s_leader:
    type: gauge
    labels: [lease]
  intel_k8s_loop_stalled:
    type: gauge
    labels: [loop]
  intel_k8s_master_broken_rules:
    type: gauge
    labels: []
  intel_k8s_master_config_stale:
    type: gauge
    labels: []
  intel_k8s_master_pending_nodes:
    type: gauge
    labels: []
  intel_k8s_master_refused_nodes:
    type: gauge
    labels: []
  intel_k8s_node_annotations_rejected_total:
    type: counter
    labels: []
  intel_k8s_operator_blocked:
    type: gauge
    labels: [kind, resource]
  intel_k8s_operator_passes_total:
    type: counter
    labels: [kind, state]
  intel_k8s_operator_pods:
    type: gauge
    labels: [kind, resource, state]
  intel_k8s_operator_unserved:
    type: gauge
    labels: [kind, resource]
  intel_k8s_operator_writes_total:
    type: counter
    labels: [kind, reason]
  intel_k8s_plugin_registered:
    type: gauge
    labels: [resource]
  intel_k8s_plugin_registrations_total:
    type: counter
    labels: [resource]
  intel_k8s_role_ready:
    type: gauge
    labels: [role]
  intel_k8s_source_duration_seconds:
    type: gauge
    labels: [source]
  intel_k8s_source_failures_total:
    type: counter
    labels: [source]
  intel_k8s_watch_failing:
    type: gauge
    labels: [kind]
  intel_k8s_watch_lists_total:
    type: counter
    labels: [kind]
  intel_k8s_webhook_certificate_expiry_timestamp_seconds:
    type: gauge
    labels: []
  intel_k8s_webhook_certificates_issued_total:
    type: counter
    labels: []
  intel_k8s_webhook_reviews_total:
    type: counter
    labels: [outcome, path]
  intel_k8s_worker_config_stale:
    type: gauge
    labels: []
  intel_k8s_worker_labels:
    type: gauge
    labels: []
  intel_k8s_worker_publications_total:
    type: counter
    labels: []
  intel_k8s_worker_publish_failures_total:
    type: counter
    labels: []
  nfd_gc_build_info:
    type: gauge
    labels: [version]
  nfd_gc_object_delete_failures_total:
    type: counter
    labels: [kind]
  nfd_gc_objects_deleted_total:
    type: counter
    labels: [kind]
  nfd_master_build_info:
    type: gauge
    labels: [version]
  nfd_master_node_extendedresources_rejected_total:
    type: counter
    labels: []
  nfd_master_node_labels_rejected_total:
    type: counter
    labels: []
  nfd_master_node_taints_rejected_total:
    type: counter
    labels: []
  nfd_master_node_update_failures_total:
    type: counter
    labels: []
  nfd_master_node_update_requests_total:
    type: counter
    labels: []
  nfd_master_node_updates_total:
    type: counter
    labels: []
  nfd_master_nodefeaturerule_processing_duration_seconds:
    type: histogram
    labels: []
  nfd_master_nodefeaturerule_processing_errors_total:
    type: counter
    labels: []
  nfd_worker_build_info:
    type: gauge
    labels: [version]
  nfd_worker_feature_discovery_duration_seconds:
    type: histogram
    labels: [node]
  process_cpu_seconds_total:
    type: counter
    labels: []
  process_max_fds:
    type: gauge
    labels: []
  process_open_fds:
    type: gauge
    labels: []
  process_resident_memory_bytes:
    type: gauge
    labels: []
  process_start_time_seconds:
    type: gauge
    labels: []
  process_virtual_memory_bytes:
    type: gauge
    labels: []
status:
  exit: 1
  json:
    installed: true
    healthy: false
    components:
    - name: intel-k8s-controller
      kind: Deployment
      namespace: intel-k8s
      desired: 1
      ready: 0
      healthy: false
      problems: [the cluster has not acted on it; check that kube-controller-manager is running]
    - name: intel-fpga-plugin-intel-k8s
      kind: DaemonSet
      namespace: intel-k8s
      desired: 0
      ready: 0
      healthy: false
      problems: [the cluster has not acted on it; check that kube-controller-manager is running]
    - name: intel-gpu-plugin-shared
      kind: DaemonSet
      namespace: intel-k8s
      desired: 0
      ready: 0
      healthy: false
      problems: [the cluster has not acted on it; check that kube-controller-manager is running]
    - name: intel-k8s-agent
      kind: DaemonSet
      namespace: intel-k8s
      desired: 0
      ready: 0
      healthy: false
      problems: [the cluster has not acted on it; check that kube-controller-manager is running]
    - name: intel-npu-plugin-claims
      kind: DaemonSet
      namespace: intel-k8s
      desired: 0
      ready: 0
      healthy: false
      problems: [the cluster has not acted on it; check that kube-controller-manager is running]
    - name: zzzz-intel-k8s
      kind: MutatingWebhookConfiguration
      namespace: ''
      desired: 1
      ready: 1
      healthy: true
      problems: []
    nodes:
    - name: a
      resources: {sgx.intel.com/epc: '8589934592'}
      follows: {fpga: intel-k8s, gpu: shared, npu: claims}
      health: 1 cordoned
    findings:
    - {code: device-cordoned, severity: info, subject: node/a, cause: '0000:29:00.0 is cordoned: fan', fix: 'when it is ready, run `intel-k8s uncordon a 0000:29:00.0`'}
top node:
  exit: 0
  json:
    nodes:
    - name: a
      resources:
        sgx.intel.com/epc: {allocatable: 8589934592, used: 0, free: 8589934592}
      devices:
      - name: 0000:6a:01.0-wq0
        family: dsa
        kernelName: wq0.0
        address: 0000:6a:01.0
        parent: null
        model: '0x0b25'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6a:01.0-wq1
        family: dsa
        kernelName: wq0.1
        address: 0000:6a:01.0
        parent: null
        model: '0x0b25'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6a:01.0-wq2
        family: dsa
        kernelName: wq0.2
        address: 0000:6a:01.0
        parent: null
        model: '0x0b25'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:3b:00.0-port0
        family: fpga
        kernelName: dfl-port.0
        address: 0000:3b:00.0
        parent: null
        model: '0x09c4'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:5e:00.0-port0
        family: fpga
        kernelName: dfl-port.1
        address: 0000:5e:00.0
        parent: null
        model: '0x09c4'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: '0000:29:00.0'
        family: gpu
        kernelName: card0
        address: '0000:29:00.0'
        parent: null
        model: '0x56c0'
        driver: null
        health: Healthy
        reason: null
        cordoned: true
        cordonReason: fan
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:9a:00.0
        family: gpu
        kernelName: card1
        address: 0000:9a:00.0
        parent: null
        model: '0x56c0'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6a:02.0-wq0
        family: iaa
        kernelName: wq1.0
        address: 0000:6a:02.0
        parent: null
        model: '0x0cfe'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6a:02.0-wq1
        family: iaa
        kernelName: wq1.1
        address: 0000:6a:02.0
        parent: null
        model: '0x0cfe'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6a:02.0-wq2
        family: iaa
        kernelName: wq1.2
        address: 0000:6a:02.0
        parent: null
        model: '0x0cfe'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:00:0b.0
        family: npu
        kernelName: accel0
        address: 0000:00:0b.0
        parent: null
        model: '0x7d1d'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6b:00.1
        family: qat
        kernelName: 0000:6b:00.1
        address: 0000:6b:00.1
        parent: 0000:6b:00.0
        model: '0x4941'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:6b:00.2
        family: qat
        kernelName: 0000:6b:00.2
        address: 0000:6b:00.2
        parent: 0000:6b:00.0
        model: '0x4941'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:70:00.1
        family: qat
        kernelName: 0000:70:00.1
        address: 0000:70:00.1
        parent: 0000:70:00.0
        model: '0x4941'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: 0000:70:00.2
        family: qat
        kernelName: 0000:70:00.2
        address: 0000:70:00.2
        parent: 0000:70:00.0
        model: '0x4941'
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      - name: sgx
        family: sgx
        kernelName: sgx_enclave
        address: null
        parent: null
        model: null
        driver: null
        health: Healthy
        reason: null
        cordoned: false
        cordonReason: null
        load: null
        memoryBytes: null
        memoryTotalBytes: null
        memoryIsEstimate: false
        temperatureCelsius: null
        temperatures: {}
        powerWatts: null
        energyJoules: null
        frequencyHertz: null
        queueEntries: null
        errors: {}
        pods: []
      live: false
      claimable: {}
      silence: ''
top pod:
  exit: 0
  json:
    pods: []
values:
  part: default
  image: registry.example.com/intel-k8s:1
  namespace: intel-k8s
  devices: [sgx, fpga, gpu, qat, dsa, iaa, npu]
  plugins:
    gpu:
      shared: {sharedDevNum: 3}
    npu:
      claims: {allocation: dra}
  rules:
    lasting:
    - annotations: {example.com/lasting-annotation: text}
      extendedResources: {example.com/lasting-resource: '@kernel.version.major'}
      labels: {example.com/lasting-label: 'true'}
      matchFeatures:
      - feature: kernel.version
        matchExpressions:
          major:
            op: Gt
            value: ['4']
      name: lasting
      taints:
      - {effect: PreferNoSchedule, key: example.com/lasting-taint, value: 'true'}
doctor cluster:
  exit: 1
  json:
    findings:
    - {code: component-not-ready, severity: error, subject: deployment/intel-k8s-controller, cause: 'Deployment intel-k8s-controller (0/1): the cluster has not acted on it; check that kube-controller-manager
        is running', fix: 'mend that, and it recovers by itself; `kubectl describe -n intel-k8s deployment/intel-k8s-controller` has its events'}
    - {code: component-not-ready, severity: error, subject: daemonset/intel-fpga-plugin-intel-k8s, cause: 'DaemonSet intel-fpga-plugin-intel-k8s (0/0): the cluster has not acted on it; check that kube-controller-manager
        is running', fix: 'mend that, and it recovers by itself; `kubectl describe -n intel-k8s daemonset/intel-fpga-plugin-intel-k8s` has its events'}
    - {code: component-not-ready, severity: error, subject: daemonset/intel-gpu-plugin-shared, cause: 'DaemonSet intel-gpu-plugin-shared (0/0): the cluster has not acted on it; check that kube-controller-manager
        is running', fix: 'mend that, and it recovers by itself; `kubectl describe -n intel-k8s daemonset/intel-gpu-plugin-shared` has its events'}
    - {code: component-not-ready, severity: error, subject: daemonset/intel-k8s-agent, cause: 'DaemonSet intel-k8s-agent (0/0): the cluster has not acted on it; check that kube-controller-manager is running',
      fix: 'mend that, and it recovers by itself; `kubectl describe -n intel-k8s daemonset/intel-k8s-agent` has its events'}
    - {code: component-not-ready, severity: error, subject: daemonset/intel-npu-plugin-claims, cause: 'DaemonSet intel-npu-plugin-claims (0/0): the cluster has not acted on it; check that kube-controller-manager
        is running', fix: 'mend that, and it recovers by itself; `kubectl describe -n intel-k8s daemonset/intel-npu-plugin-claims` has its events'}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-k8s-agent is only for nodes with kubernetes.io/os=linux, fix: 'give the node that label, or select intel.feature.node.kubernetes.io/sgx
        with `kubectl edit -n intel-k8s daemonset/intel-k8s-agent`'}
    - {code: plugin-not-tolerated, severity: error, subject: node/a, cause: 'DaemonSet intel-k8s/intel-fpga-plugin-intel-k8s does not tolerate the taint node.kubernetes.io/not-ready:NoSchedule', fix: mend
        the node; see its conditions with `kubectl describe node/a`}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-gpu-plugin-shared is only for nodes with kubernetes.io/arch=amd64, fix: 'give the node that label, or
        select intel.feature.node.kubernetes.io/gpu with `kubectl edit gpudeviceplugin/shared`'}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-npu-plugin-claims is only for nodes with kubernetes.io/arch=amd64, fix: 'give the node that label, or
        select intel.feature.node.kubernetes.io/npu with `kubectl edit npudeviceplugin/claims`'}
    - {code: label-refused, severity: warning, subject: nodefeaturerule/lasting, cause: 'rule ''lasting'' of lasting: taint ''example.com/lasting-taint=true:PreferNoSchedule'': the master runs without --enable-taints',
      fix: 'if it is wanted, change that setting'}
    - {code: device-cordoned, severity: info, subject: node/a, cause: '0000:29:00.0 is cordoned: fan', fix: 'when it is ready, run `intel-k8s uncordon a 0000:29:00.0`'}
doctor node:
  exit: 1
  json:
    findings:
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-k8s-agent is only for nodes with kubernetes.io/os=linux, fix: 'give the node that label, or select intel.feature.node.kubernetes.io/sgx
        with `kubectl edit -n intel-k8s daemonset/intel-k8s-agent`'}
    - {code: plugin-not-tolerated, severity: error, subject: node/a, cause: 'DaemonSet intel-k8s/intel-fpga-plugin-intel-k8s does not tolerate the taint node.kubernetes.io/not-ready:NoSchedule', fix: mend
        the node; see its conditions with `kubectl describe node/a`}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-gpu-plugin-shared is only for nodes with kubernetes.io/arch=amd64, fix: 'give the node that label, or
        select intel.feature.node.kubernetes.io/gpu with `kubectl edit gpudeviceplugin/shared`'}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-k8s-agent is only for nodes with kubernetes.io/os=linux, fix: 'give the node that label, or select intel.feature.node.kubernetes.io/qat
        with `kubectl edit -n intel-k8s daemonset/intel-k8s-agent`'}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-k8s-agent is only for nodes with kubernetes.io/os=linux, fix: 'give the node that label, or select intel.feature.node.kubernetes.io/dsa
        with `kubectl edit -n intel-k8s daemonset/intel-k8s-agent`'}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-k8s-agent is only for nodes with kubernetes.io/os=linux, fix: 'give the node that label, or select intel.feature.node.kubernetes.io/iaa
        with `kubectl edit -n intel-k8s daemonset/intel-k8s-agent`'}
    - {code: plugin-not-selected, severity: error, subject: node/a, cause: DaemonSet intel-k8s/intel-npu-plugin-claims is only for nodes with kubernetes.io/arch=amd64, fix: 'give the node that label, or
        select intel.feature.node.kubernetes.io/npu with `kubectl edit npudeviceplugin/claims`'}
    - {code: device-cordoned, severity: info, subject: node/a, cause: '0000:29:00.0 is cordoned: fan', fix: 'when it is ready, run `intel-k8s uncordon a 0000:29:00.0`'}
doctor pod:
  exit: 1
  json:
    findings:
    - {code: webhook-down, severity: error, subject: pod/app, cause: 'the webhook cannot answer (no pod of Deployment intel-k8s/intel-k8s-controller is ready), so the pod is refused', fix: run `intel-k8s
        doctor cluster`}
    - {code: pod-changed, severity: info, subject: pod/app, cause: 'the webhook would add sgx.intel.com/enclave: 1 in container app, the annotation sgx.intel.com/epc, fpga.intel.com/region-69528db6eb31577a8c3668f9faa081f6:
        1 in container app, the variable FPGA_REGION_1 in container app, the variable FPGA_AFU_1 in container app; and remove fpga.intel.com/arria10.dcp1.2-nlb0-orchestrated in container app', fix: none
        is needed}
