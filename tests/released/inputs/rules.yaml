---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata: {name: lasting}
spec:
  rules:
    - name: lasting
      labels: {example.com/lasting-label: "true"}
      annotations: {example.com/lasting-annotation: text}
      taints: [{key: example.com/lasting-taint, value: "true", effect: PreferNoSchedule}]
      extendedResources: {example.com/lasting-resource: "@kernel.version.major"}
      matchFeatures:
        - feature: kernel.version
          matchExpressions: {major: {op: Gt, value: ["4"]}}
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata: {name: passing}
spec:
  rules:
    - name: passing
      labels: {example.com/passing-label: "true"}
      annotations: {example.com/passing-annotation: text}
      taints: [{key: example.com/passing-taint, value: "true", effect: PreferNoSchedule}]
      extendedResources: {example.com/passing-resource: "@kernel.version.major"}
      matchFeatures:
        - feature: kernel.version
          matchExpressions: {major: {op: Gt, value: ["4"]}}
