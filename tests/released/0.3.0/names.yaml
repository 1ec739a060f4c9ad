# Written by 0.3.0. Never edit it.
commands: [device-plugin, dra-driver, epc-hook, nfd-worker, nfd-master, nfd-topology-updater, webhook, operator, fpga-hook, scan, snapshot, provision, doctor, doctor node, doctor pod, doctor cluster, top,
  top node, top pod, cordon, drain, uncordon, manifests, install, values, status, verify, probe, uninstall, rules check, rules eval, version, completion]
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
findings: {not-checked: warning, driver-missing: error, driver-wrong: error, iommu-off: error, no-virtual-functions: error, no-work-queues: error, device-node-missing: error, device-unhealthy: error, device-vanished: error,
  device-absent: warning, device-unusable: error, device-left-out: warning, provisioning-refused: error, provisioning-failed: error, provisioning-waiting: info, provisioning-skipped: info, quote-provider-on-node: info,
  sgx-unsupported: info, sgx-disabled: error, sgx-no-launch-control: error, sgx-no-driver: error, sgx-node-missing: error, epc-missing: error, quote-provider-unknown: warning, cards-entry-unused: info,
  iaa-queue-dedicated: info, device-cordoned: info, device-permissions: info, platform-values: warning, kubelet-not-found: warning, kubelet-down: error, plugin-not-serving: warning, plugin-conflict: error,
  tdx-unsupported: error, tdx-firmware-off: error, tdx-kernel-lacks: error, tdx-hibernation: error, tdx-kvm-off: error, tdx-module-failed: error, tdx-no-keys: error, tdx-no-sgx: error, tdx-no-quote-service: warning,
  sgx-unregistered: warning, sgx-registration-failed: error, aesmd-no-sgx: error, aesmd-down: error, quote-not-registered: error, quote-pccs-unreachable: error, quote-pccs-untrusted: error, quote-no-provision: error,
  quote-epc-exhausted: error, node-not-ready: error, worker-missing: error, worker-not-scheduled: warning, worker-not-ready: error, nodefeature-missing: error, rule-missing: error, rule-not-matched: error,
  label-refused: error, label-missing: error, label-conflict: warning, pool-undecided: error, plugin-not-installed: error, plugin-not-selected: error, plugin-not-tolerated: error, plugin-not-ready: error,
  resource-missing: error, pod-refused: error, pod-changed: info, pod-not-mutated: error, resource-misspelt: error, resource-not-offered: error, label-misspelt: error, fit-selector: error, fit-no-resource: error,
  fit-taint: error, fit-too-large: error, fit-in-use: error, claim-missing: error, claim-class-missing: error, claim-field-dropped: warning, claim-selector-unmet: error, claim-no-device: error, claim-in-use: error,
  claim-constraint-unmet: error, claim-prepare-failed: error, pod-admission-error: error, pod-not-running: error, pod-device-lost: error, pod-lacks-capability: warning, pod-lacks-variable: info, pod-non-root: warning,
  not-installed: error, component-not-ready: error, plugin-resource-failed: error, webhook-missing: error, webhook-down: error, webhook-unreachable: error, ca-bundle-missing: error, ca-bundle-mismatch: error,
  certificate-expired: error, certificate-expiring: warning, rule-broken: error, rule-suspect: warning, rule-conflict: warning, nodefeature-stale: warning, nodefeature-untrusted: warning, second-nfd: error,
  second-install: error, install-duplicated: error, crd-outdated: error}
