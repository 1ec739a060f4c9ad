# Written by `intel-k8s manifests`.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: intel-k8s-critical-pods
  namespace: intel-k8s
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: quota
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
