# Written by 0.2.0. Never edit it.
commands: [device-plugin, dra-driver, epc-hook, nfd-worker, nfd-master, nfd-topology-updater, webhook, operator, fpga-hook, scan, snapshot, provision, doctor, doctor node, doctor pod, doctor cluster, top,
  top node, top pod, cordon, uncordon, manifests, install, values, status, uninstall, rules check, rules eval]
originals:
  intel_sgx_device_plugin:
  - device-plugin
  - {devices: sgx}
  intel_fpga_device_plugin:
  - device-plugin
  - {devices: fpga}
  intel_gpu_device_plugin:
  - device-plugin
  - {devices: gpu}
  intel_qat_device_plugin:
  - device-plugin
  - {devices: qat, qat_rebind: 'true'}
  intel_dsa_device_plugin:
  - device-plugin
  - {devices: dsa}
  intel_iaa_device_plugin:
  - device-plugin
  - {devices: iaa}
  intel_npu_device_plugin:
  - device-plugin
  - {devices: npu}
  intel-sgx-epchook:
  - epc-hook
  - {}
  intel-fpga-crihook:
  - fpga-hook
  - {}
  nfd-worker:
  - nfd-worker
  - {}
  nfd-topology-updater:
  - nfd-topology-updater
  - {}
  nfd-master:
  - nfd-master
  - {}
  intel_sgx_admissionwebhook:
  - webhook
  - {tls_cert_file: /tmp/k8s-webhook-server/serving-certs/tls.crt, tls_private_key_file: /tmp/k8s-webhook-server/serving-certs/tls.key}
  intel_fpga_admissionwebhook:
  - webhook
  - {tls_cert_file: /tmp/k8s-webhook-server/serving-certs/tls.crt, tls_private_key_file: /tmp/k8s-webhook-server/serving-certs/tls.key, mode: crd}
  intel_deviceplugin_operator:
  - operator
  - {health_probe_bind_address: ':8081'}
findings: {not-checked: warning, sgx-unsupported: info, sgx-disabled: error, sgx-no-launch-control: error, sgx-no-driver: error, sgx-node-missing: error, driver-missing: error, driver-wrong: error, iommu-off: error,
  no-virtual-functions: error, no-work-queues: error, device-node-missing: error, device-unhealthy: error, device-unusable: error, device-left-out: warning, provisioning-refused: error, provisioning-failed: error,
  provisioning-waiting: warning, provisioning-skipped: info, device-cordoned: info, device-permissions: info, platform-values: warning, kubelet-not-found: warning, kubelet-down: error, plugin-not-serving: warning,
  plugin-conflict: error, node-not-ready: error, worker-missing: error, worker-not-scheduled: warning, worker-not-ready: error, nodefeature-missing: error, rule-missing: error, rule-not-matched: error,
  label-refused: error, label-missing: error, pool-undecided: error, plugin-not-installed: error, plugin-not-selected: error, plugin-not-tolerated: error, plugin-not-ready: error, resource-missing: error,
  epc-missing: error, pod-refused: error, pod-changed: info, pod-not-mutated: error, quote-provider-unknown: warning, resource-misspelt: error, resource-not-offered: error, label-misspelt: error, fit-selector: error,
  fit-no-resource: error, fit-taint: error, fit-too-large: error, fit-in-use: error, claim-missing: error, claim-class-missing: error, claim-field-dropped: warning, claim-selector-unmet: error, claim-no-device: error,
  claim-in-use: error, claim-constraint-unmet: error, claim-prepare-failed: error, pod-admission-error: error, pod-not-running: error, pod-device-lost: error, pod-lacks-capability: warning, pod-non-root: warning,
  not-installed: error, component-not-ready: error, plugin-resource-failed: error, webhook-missing: error, webhook-down: error, webhook-unreachable: error, ca-bundle-missing: error, ca-bundle-mismatch: error,
  certificate-expired: error, certificate-expiring: warning, rule-broken: error, rule-suspect: warning, nodefeature-stale: warning, second-nfd: error, second-install: error}
