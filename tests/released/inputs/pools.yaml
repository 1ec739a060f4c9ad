# One install that uses pools, provisioning, DRA and the values for platforms and monitoring.
part: agent
imagePullSecrets: [{name: key}]
commonLabels: {team: platform}
controller:
  replicas: 3
  podLabels: {tier: control}
  tolerations: [{key: control, operator: Exists}]
node:
  podLabels: {tier: node}
  tolerations: [{key: gpu, operator: Exists}]
devices: [sgx]
plugins:
  gpu:
    media: {nodeSelector: {pool: media}, sharedDevNum: 8, provisioning: {virtualFunctions: 2}}
    claims: {nodeSelector: {pool: claims}, allocation: dra, dra: {consumableCapacity: true}}
    none: {nodeSelector: {pool: none}, disabled: true}
  qat:
    crypto: {nodeSelector: {pool: crypto}, kernelVfDrivers: [4xxxvf], provisioning: {services: dc, autoReset: true}}
topologyUpdater: {enabled: true}
masterConfig: {enableTaints: true}
rules:
  site: [{name: site, labels: {example.com/site: north}, matchFeatures: [{feature: kernel.version}]}]
webhook: {port: 9444, hostNetwork: true}
certManager: {enabled: true}
monitoring:
  podMonitor: {enabled: true, labels: {release: prometheus}}
  prometheusRule: {enabled: true}
  dashboard: {enabled: true}
  usageByPod: true
paths: {kubelet: /data/kubelet, devicePlugins: /data/plugins, cdi: /data/cdi, fpgaHook: /data/fpga}
openshift: true
