# Written by `make deploy`.
nodeAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
  - weight: 100
    preference:
      matchExpressions:
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
podAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
  - weight: 100
    podAffinityTerm:
      labelSelector:
        matchLabels:
          app.kubernetes.io/part-of: intel-k8s
          app.kubernetes.io/component: '%component%'
      topologyKey: node-role.kubernetes.io/control-plane
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
  - weight: 50
    podAffinityTerm:
      labelSelector:
        matchLabels:
          app.kubernetes.io/part-of: intel-k8s
          app.kubernetes.io/component: '%component%'
      topologyKey: kubernetes.io/hostname
