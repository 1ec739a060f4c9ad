# Written by `make deploy`.
- name: sgx.mutator.webhooks.intel.com
  clientConfig:
    service:
      namespace: '%namespace%'
      name: intel-k8s-webhook
      port: 443
      path: /mutate--v1-pod
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    resources:
    - pods
    operations:
    - CREATE
    scope: Namespaced
  matchConditions:
  - name: asks-for-sgx
    expression: (object.?spec.?containers.orValue([]) + object.?spec.?initContainers.orValue([])).exists(c, [c.?resources.?limits.orValue({}), c.?resources.?requests.orValue({})].exists(amounts, amounts.exists(name, name.startsWith('sgx.intel.com/'))))
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  sideEffects: None
  admissionReviewVersions:
  - v1
  timeoutSeconds: 10
- name: fpga.mutator.webhooks.intel.com
  clientConfig:
    service:
      namespace: '%namespace%'
      name: intel-k8s-webhook
      port: 443
      path: /pods
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    resources:
    - pods
    operations:
    - CREATE
    scope: Namespaced
  matchConditions:
  - name: asks-for-fpga
    expression: (object.?spec.?containers.orValue([]) + object.?spec.?initContainers.orValue([])).exists(c, [c.?resources.?limits.orValue({}), c.?resources.?requests.orValue({})].exists(amounts, amounts.exists(name, name.startsWith('fpga.intel.com/'))))
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  sideEffects: None
  admissionReviewVersions:
  - v1
  timeoutSeconds: 10
