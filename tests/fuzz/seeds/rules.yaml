apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata: {name: seed}
spec:
  rules:
    - name: outputs
      labels: {example.com/kernel: "@kernel.version.major", bare: "true"}
      annotations: {example.com/note: "a b"}
      extendedResources: {example.com/epc: "@cpu.security.sgx.epc", example.com/few: 1.5Ki}
      taints: [{key: example.com/t, value: "1", effect: NoSchedule}]
      vars: {seen: "1"}
      matchFeatures:
        - feature: cpu.security
          matchExpressions:
            sgx.epc: {op: GtLt, value: ["1", "99999999999"]}
            sgx.enabled: {op: IsTrue}
        - feature: kernel.version
          matchExpressions: {full: {op: Ge, value: ["5.11"], type: version}}
    - name: templates
      labelsTemplate: "{{ range .pci.device }}pci-{{ .class }}={{ .vendor }}\n{{ end }}"
      varsTemplate: "flags={{ len .cpu }}"
      matchAny:
        - matchFeatures:
            - {feature: pci.device, matchExpressions: {vendor: {op: In, value: ["8086"]}}}
            - {feature: cpu.cpuid, matchName: {op: InRegexp, value: ["^AVX.*"]}}
            - {feature: rule.matched, matchExpressions: {seen: {op: Exists}}}
