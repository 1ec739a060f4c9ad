# Written by `make deploy`.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: intel-k8s-controller
  spec:
    failurePolicy: Fail
    matchConstraints:
      resourceRules:
      - apiGroups:
        - apps
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - daemonsets
        - daemonsets/status
      - apiGroups:
        - resource.k8s.io
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - deviceclasses
        - deviceclasses/status
      - apiGroups:
        - ""
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        - DELETE
        resources:
        - nodes
        - nodes/status
    matchConditions:
    - name: who
      expression: request.userInfo.username in ['system:serviceaccount:%namespace%:intel-k8s-controller']
    validations:
    - expression: request.resource.resource != 'daemonsets' || (((object == null || object.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false)).exists(o, o.apiVersion.startsWith('deviceplugin.intel.com/')) || (size(object.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false))) == 0 && 'intel-k8s/digest' in object.metadata.?annotations.orValue({}))) && (oldObject == null || oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false)).exists(o, o.apiVersion.startsWith('deviceplugin.intel.com/')) || (size(oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false))) == 0 && 'intel-k8s/digest' in oldObject.metadata.?annotations.orValue({})))) || (request.namespace == '%namespace%' && request.name.matches('^intel-k8s-[a-z]+-claims$')))
      message: the controller may write only the DaemonSets of pools
      reason: Forbidden
    - expression: request.resource.resource != 'deviceclasses' || ((request.?dryRun.orValue(false) && request.operation == 'CREATE') || request.name in ['sgx.intel.com', 'sgx-provision.intel.com', 'fpga.intel.com', 'gpu.intel.com', 'gpu-vfio.intel.com', 'qat.intel.com', 'dsa.intel.com', 'iaa.intel.com', 'npu.intel.com'])
      message: the controller may write only the DeviceClasses of its own drivers
      reason: Forbidden
    - expression: request.resource.resource != 'nodes' || (oldObject.?metadata.orValue({}).all(key, key in ['labels', 'annotations', 'resourceVersion', 'generation', 'managedFields'] || key in object.?metadata.orValue({})) && object.?metadata.orValue({}).all(key, key in ['labels', 'annotations', 'resourceVersion', 'generation', 'managedFields'] || (key in oldObject.?metadata.orValue({}) && oldObject.?metadata.orValue({})[key] == object.?metadata.orValue({})[key])) && oldObject.?spec.orValue({}).all(key, key in ['taints'] || key in object.?spec.orValue({})) && object.?spec.orValue({}).all(key, key in ['taints'] || (key in oldObject.?spec.orValue({}) && oldObject.?spec.orValue({})[key] == object.?spec.orValue({})[key])) && oldObject.?status.orValue({}).all(key, key in ['capacity', 'allocatable', 'conditions'] || key in object.?status.orValue({})) && object.?status.orValue({}).all(key, key in ['capacity', 'allocatable', 'conditions'] || (key in oldObject.?status.orValue({}) && oldObject.?status.orValue({})[key] == object.?status.orValue({})[key])))
      message: the controller may change only a node's labels, annotations, taints and resources, and its own conditions
      reason: Forbidden
    - expression: request.resource.resource != 'nodes' || (object.?status.?conditions.orValue([]).all(each, each.type.startsWith('IntelDevices') || each in oldObject.?status.?conditions.orValue([])) && oldObject.?status.?conditions.orValue([]).all(each, each.type.startsWith('IntelDevices') || each in object.?status.?conditions.orValue([])))
      message: the only conditions of a node that the controller may change start with IntelDevices
      reason: Forbidden
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: intel-k8s-controller
  spec:
    policyName: intel-k8s-controller
    validationActions:
    - Deny
