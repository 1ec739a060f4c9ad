# Written by `make deploy`.
- apiVersion: v1
  kind: ResourceQuota
  metadata:
    name: intel-k8s-critical-pods
    namespace: '%namespace%'
  spec:
    hard:
      pods: 1M
    scopeSelector:
      matchExpressions:
      - scopeName: PriorityClass
        operator: In
        values:
        - system-node-critical
        - system-cluster-critical
