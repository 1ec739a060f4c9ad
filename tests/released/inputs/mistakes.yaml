apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata: {name: mistakes}
spec:
  rules:
    - name: broken
      labels: {broken: "true"}
      matchFeatures:
        - feature: kernel.version
          matchExpressions: {major: {op: InRegexp, value: ["("]}}
    - name: suspect
      labels: {suspect: "true"}
      matchFeatures:
        - feature: kernel.versoin
          matchExpressions: {major: {op: Exists}}
    - name: unmatched
      labels: {unmatched: "true"}
      matchFeatures:
        - feature: kernel.version
          matchExpressions: {major: {op: Lt, value: ["4"]}}
