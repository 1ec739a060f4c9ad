# Written by `make deploy`.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: intel-k8s-own-node
  spec:
    failurePolicy: Fail
    matchConstraints:
      resourceRules:
      - apiGroups:
        - nfd.k8s-sigs.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - nodefeatures
      - apiGroups:
        - topology.node.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - noderesourcetopologies
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - nodes/status
    matchConditions:
    - name: our-node-account
      expression: request.userInfo.username == 'system:serviceaccount:%namespace%:intel-k8s-node'
    variables:
    - name: node
      expression: request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][?0].orValue('')
    - name: labels
      expression: object.metadata.?labels.orValue({})
    - name: oldLabels
      expression: oldObject.metadata.?labels.orValue({})
    validations:
    - expression: variables.node != ''
      message: this account may write only with the token of a pod on a node
      reason: Forbidden
    - expression: request.resource.resource == 'nodes' || request.resource.resource == 'noderesourcetopologies' || ((object == null || object.metadata.?labels[?'nfd.node.kubernetes.io/node-name'].orValue('') == variables.node) && (oldObject == null || oldObject.metadata.?labels[?'nfd.node.kubernetes.io/node-name'].orValue('') == variables.node))
      message: a pod may write only NodeFeatures whose nfd.node.kubernetes.io/node-name label names its own node
      reason: Forbidden
    - expression: '!(request.resource.resource == ''noderesourcetopologies'') || request.name == variables.node'
      message: a pod may write only the NodeResourceTopology of its own node
      reason: Forbidden
    - expression: '!(request.resource.resource == ''nodes'') || request.name == variables.node'
      message: a pod may write only the status of its own node
      reason: Forbidden
    - expression: '!(request.resource.resource == ''nodes'') || (variables.labels.all(key, key == ''sgx.intel.com/capable'' || (key in variables.oldLabels && variables.oldLabels[key] == variables.labels[key])) && variables.oldLabels.all(key, key == ''sgx.intel.com/capable'' || (key in variables.labels && variables.labels[key] == variables.oldLabels[key])))'
      message: the only label that a pod may change through its node's status is sgx.intel.com/capable
      reason: Forbidden
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: intel-k8s-own-node
  spec:
    policyName: intel-k8s-own-node
    validationActions:
    - Deny
