kind: List
items:
  - apiVersion: nfd.k8s-sigs.io/v1alpha1
    kind: NodeFeatureGroup
    metadata: {name: seed}
    spec:
      featureGroupRules:
        - name: a
          vars: {a: "1"}
          matchFeatures: [{feature: cpu.cpuid, matchExpressions: {SGX: {op: DoesNotExist}}}]
