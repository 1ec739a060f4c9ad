# Written by `make deploy`.
- apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata:
    name: intel-k8s-webhook-ca
    namespace: '%namespace%'
  spec:
    ca:
      secretName: intel-k8s-webhook-ca
- apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata:
    name: intel-k8s-webhook-ca
    namespace: '%namespace%'
  spec:
    isCA: true
    commonName: intel-k8s-webhook-ca
    secretName: intel-k8s-webhook-ca
    duration: 87600h0m0s
    privateKey:
      rotationPolicy: Never
    issuerRef:
      kind: Issuer
      name: intel-k8s-self-signed
- apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata:
    name: intel-k8s-self-signed
    namespace: '%namespace%'
  spec:
    selfSigned: {}
