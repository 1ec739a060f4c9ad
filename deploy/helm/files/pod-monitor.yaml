# Written by `make deploy`.
- apiVersion: monitoring.coreos.com/v1
  kind: PodMonitor
  metadata:
    name: intel-k8s
    namespace: '%namespace%'
  spec:
    selector:
      matchLabels:
        app.kubernetes.io/part-of: intel-k8s
    podMetricsEndpoints:
    - port: http
      honorLabels: true
      relabelings:
      - action: replace
        sourceLabels:
        - __meta_kubernetes_pod_node_name
        - __meta_kubernetes_pod_name
        separator: /
        targetLabel: instance
