core:
  sleepInterval: 1m30s
  labelWhiteList: "^[a-z]"
  featureSources: [fake, -cpu]
  labelSources: [fake, custom]
  noPublishFeatures: ["pci.*"]
  ownerRefs: [node, ds]
  klog: {v: 2}
sources:
  cpu: {cpuid: {attributeBlacklist: [SSE], attributeWhitelist: []}}
  kernel: {kconfigFile: /boot/config, configOpts: [NO_HZ]}
  pci: {deviceClassWhitelist: [03, 0b40], deviceLabelFields: [vendor]}
  local: {hooksEnabled: no}
  fake:
    labels: {a: b}
    flagFeatures: [f]
    attributeFeatures: {n: 1}
    instanceFeatures: [{name: i}]
  custom:
    - {name: c, labels: {c: "1"}, matchFeatures: [{feature: fake.flag, matchExpressions: [f]}]}
