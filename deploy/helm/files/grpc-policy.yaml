# Written by `make deploy`.
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: nfd-master
    namespace: '%namespace%'
  spec:
    podSelector:
      matchLabels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: nfd-master
    policyTypes:
    - Ingress
    ingress:
    - from:
      - podSelector:
          matchLabels:
            app.kubernetes.io/part-of: intel-k8s
            app.kubernetes.io/component: nfd-worker
      ports:
      - port: grpc
    - ports:
      - port: http
