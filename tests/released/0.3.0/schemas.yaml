# Written by 0.3.0. Never edit it.
nodefeatures.nfd.k8s-sigs.io:
  names: {kind: NodeFeature, listKind: NodeFeatureList, plural: nodefeatures, singular: nodefeature}
  scope: Namespaced
  v1alpha1:
    .: {type: object, required: spec}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.features: {type: object, required: ''}
    .spec.features.flags: {type: object}
    .spec.features.flags[]: {type: object, required: elements}
    .spec.features.flags[].elements: {type: object}
    .spec.features.flags[].elements[]: {type: object}
    .spec.features.attributes: {type: object}
    .spec.features.attributes[]: {type: object, required: elements}
    .spec.features.attributes[].elements: {type: object}
    .spec.features.attributes[].elements[]: {type: string}
    .spec.features.instances: {type: object}
    .spec.features.instances[]: {type: object, required: elements}
    .spec.features.instances[].elements: {type: array}
    .spec.features.instances[].elements[]: {type: object, required: attributes}
    .spec.features.instances[].elements[].attributes: {type: object}
    .spec.features.instances[].elements[].attributes[]: {type: string}
    .spec.labels: {type: object}
    .spec.labels[]: {type: string}
nodefeaturerules.nfd.k8s-sigs.io:
  names:
    kind: NodeFeatureRule
    listKind: NodeFeatureRuleList
    plural: nodefeaturerules
    singular: nodefeaturerule
    shortNames: [nfr]
  scope: Cluster
  v1alpha1:
    .: {type: object, required: spec}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: rules}
    .spec.rules: {type: array}
    .spec.rules[]: {type: object, required: name}
    .spec.rules[].name: {type: string}
    .spec.rules[].matchFeatures: {type: array}
    .spec.rules[].matchFeatures[]: {type: object, required: feature}
    .spec.rules[].matchFeatures[].feature: {type: string}
    .spec.rules[].matchFeatures[].matchExpressions: {type: object}
    .spec.rules[].matchFeatures[].matchExpressions[]: {type: object, required: op}
    .spec.rules[].matchFeatures[].matchExpressions[].op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.rules[].matchFeatures[].matchExpressions[].value: {type: array}
    .spec.rules[].matchFeatures[].matchExpressions[].value[]: {type: string}
    .spec.rules[].matchFeatures[].matchExpressions[].type: {type: string}
    .spec.rules[].matchFeatures[].matchName: {type: object, required: op}
    .spec.rules[].matchFeatures[].matchName.op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.rules[].matchFeatures[].matchName.value: {type: array}
    .spec.rules[].matchFeatures[].matchName.value[]: {type: string}
    .spec.rules[].matchFeatures[].matchName.type: {type: string}
    .spec.rules[].matchAny: {type: array}
    .spec.rules[].matchAny[]: {type: object, required: matchFeatures}
    .spec.rules[].matchAny[].matchFeatures: {type: array}
    .spec.rules[].matchAny[].matchFeatures[]: {type: object, required: feature}
    .spec.rules[].matchAny[].matchFeatures[].feature: {type: string}
    .spec.rules[].matchAny[].matchFeatures[].matchExpressions: {type: object}
    .spec.rules[].matchAny[].matchFeatures[].matchExpressions[]: {type: object, required: op}
    .spec.rules[].matchAny[].matchFeatures[].matchExpressions[].op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.rules[].matchAny[].matchFeatures[].matchExpressions[].value: {type: array}
    .spec.rules[].matchAny[].matchFeatures[].matchExpressions[].value[]: {type: string}
    .spec.rules[].matchAny[].matchFeatures[].matchExpressions[].type: {type: string}
    .spec.rules[].matchAny[].matchFeatures[].matchName: {type: object, required: op}
    .spec.rules[].matchAny[].matchFeatures[].matchName.op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.rules[].matchAny[].matchFeatures[].matchName.value: {type: array}
    .spec.rules[].matchAny[].matchFeatures[].matchName.value[]: {type: string}
    .spec.rules[].matchAny[].matchFeatures[].matchName.type: {type: string}
    .spec.rules[].vars: {type: object}
    .spec.rules[].vars[]: {type: string}
    .spec.rules[].varsTemplate: {type: string}
    .spec.rules[].labels: {type: object}
    .spec.rules[].labels[]: {type: string}
    .spec.rules[].labelsTemplate: {type: string}
    .spec.rules[].annotations: {type: object}
    .spec.rules[].annotations[]: {type: string}
    .spec.rules[].taints: {type: array}
    .spec.rules[].taints[]: {type: object, required: effect key}
    .spec.rules[].taints[].key: {type: string}
    .spec.rules[].taints[].value: {type: string}
    .spec.rules[].taints[].effect: {type: string}
    .spec.rules[].taints[].timeAdded: {type: string}
    .spec.rules[].extendedResources: {type: object}
    .spec.rules[].extendedResources[]: {type: string}
    .status: {type: object, required: ''}
    .status.observedGeneration: {type: integer}
    .status.matchedNodes: {type: integer}
    .status.errors: {type: integer}
    .status.message: {type: string}
    .status.rules: {type: array}
    .status.rules[]: {type: object, required: ''}
    .status.rules[].name: {type: string}
    .status.rules[].matchedNodes: {type: integer}
    .status.rules[].failedNodes: {type: integer}
    .status.rules[].errors: {type: array}
    .status.rules[].errors[]: {type: string}
nodefeaturegroups.nfd.k8s-sigs.io:
  names:
    kind: NodeFeatureGroup
    listKind: NodeFeatureGroupList
    plural: nodefeaturegroups
    singular: nodefeaturegroup
    shortNames: [nfg]
  scope: Namespaced
  v1alpha1:
    .: {type: object, required: spec}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: featureGroupRules}
    .spec.featureGroupRules: {type: array}
    .spec.featureGroupRules[]: {type: object, required: name}
    .spec.featureGroupRules[].name: {type: string}
    .spec.featureGroupRules[].matchFeatures: {type: array}
    .spec.featureGroupRules[].matchFeatures[]: {type: object, required: feature}
    .spec.featureGroupRules[].matchFeatures[].feature: {type: string}
    .spec.featureGroupRules[].matchFeatures[].matchExpressions: {type: object}
    .spec.featureGroupRules[].matchFeatures[].matchExpressions[]: {type: object, required: op}
    .spec.featureGroupRules[].matchFeatures[].matchExpressions[].op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.featureGroupRules[].matchFeatures[].matchExpressions[].value: {type: array}
    .spec.featureGroupRules[].matchFeatures[].matchExpressions[].value[]: {type: string}
    .spec.featureGroupRules[].matchFeatures[].matchExpressions[].type: {type: string}
    .spec.featureGroupRules[].matchFeatures[].matchName: {type: object, required: op}
    .spec.featureGroupRules[].matchFeatures[].matchName.op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.featureGroupRules[].matchFeatures[].matchName.value: {type: array}
    .spec.featureGroupRules[].matchFeatures[].matchName.value[]: {type: string}
    .spec.featureGroupRules[].matchFeatures[].matchName.type: {type: string}
    .spec.featureGroupRules[].matchAny: {type: array}
    .spec.featureGroupRules[].matchAny[]: {type: object, required: matchFeatures}
    .spec.featureGroupRules[].matchAny[].matchFeatures: {type: array}
    .spec.featureGroupRules[].matchAny[].matchFeatures[]: {type: object, required: feature}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].feature: {type: string}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchExpressions: {type: object}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchExpressions[]: {type: object, required: op}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchExpressions[].op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchExpressions[].value: {type: array}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchExpressions[].value[]: {type: string}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchExpressions[].type: {type: string}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchName: {type: object, required: op}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchName.op:
      type: string
      enum: [In, NotIn, InRegexp, Exists, DoesNotExist, Gt, Ge, Lt, Le, GtLt, GeLe, IsTrue, IsFalse]
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchName.value: {type: array}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchName.value[]: {type: string}
    .spec.featureGroupRules[].matchAny[].matchFeatures[].matchName.type: {type: string}
    .spec.featureGroupRules[].vars: {type: object}
    .spec.featureGroupRules[].vars[]: {type: string}
    .spec.featureGroupRules[].varsTemplate: {type: string}
    .status: {type: object, required: ''}
    .status.nodes: {type: array}
    .status.nodes[]: {type: object, required: name}
    .status.nodes[].name: {type: string}
noderesourcetopologies.topology.node.k8s.io:
  names:
    kind: NodeResourceTopology
    listKind: NodeResourceTopologyList
    plural: noderesourcetopologies
    singular: noderesourcetopology
    shortNames: [node-res-topo]
  scope: Cluster
  v1alpha1:
    .: {type: object, required: topologyPolicies zones}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .zones: {type: array}
    .zones[]: {type: object, required: name type}
    .zones[].name: {type: string}
    .zones[].type: {type: string}
    .zones[].parent: {type: string}
    .zones[].attributes: {type: array}
    .zones[].attributes[]: {type: object, required: name value}
    .zones[].attributes[].name: {type: string}
    .zones[].attributes[].value: {type: string}
    .zones[].costs: {type: array}
    .zones[].costs[]: {type: object, required: name value}
    .zones[].costs[].name: {type: string}
    .zones[].costs[].value: {type: integer}
    .zones[].resources: {type: array}
    .zones[].resources[]: {type: object, required: allocatable available capacity name}
    .zones[].resources[].name: {type: string}
    .zones[].resources[].capacity: {}
    .zones[].resources[].allocatable: {}
    .zones[].resources[].available: {}
    .topologyPolicies: {type: array}
    .topologyPolicies[]: {type: string}
  v1alpha2:
    .: {type: object, required: zones}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .zones: {type: array}
    .zones[]: {type: object, required: name type}
    .zones[].name: {type: string}
    .zones[].type: {type: string}
    .zones[].parent: {type: string}
    .zones[].attributes: {type: array}
    .zones[].attributes[]: {type: object, required: name value}
    .zones[].attributes[].name: {type: string}
    .zones[].attributes[].value: {type: string}
    .zones[].costs: {type: array}
    .zones[].costs[]: {type: object, required: name value}
    .zones[].costs[].name: {type: string}
    .zones[].costs[].value: {type: integer}
    .zones[].resources: {type: array}
    .zones[].resources[]: {type: object, required: allocatable available capacity name}
    .zones[].resources[].name: {type: string}
    .zones[].resources[].capacity: {}
    .zones[].resources[].allocatable: {}
    .zones[].resources[].available: {}
    .attributes: {type: array}
    .attributes[]: {type: object, required: name value}
    .attributes[].name: {type: string}
    .attributes[].value: {type: string}
    .topologyPolicies: {type: array}
    .topologyPolicies[]: {type: string}
sgxdeviceplugins.deviceplugin.intel.com:
  names: {kind: SgxDevicePlugin, listKind: SgxDevicePluginList, plural: sgxdeviceplugins, singular: sgxdeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.initImage: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.consumableCapacity: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.enclaveLimit: {type: integer}
    .spec.provisionLimit: {type: integer}
    .spec.dcapInfraResources: {type: boolean}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
fpgadeviceplugins.deviceplugin.intel.com:
  names: {kind: FpgaDevicePlugin, listKind: FpgaDevicePluginList, plural: fpgadeviceplugins, singular: fpgadeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.initImage: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.extendedResource: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.mode:
      type: string
      enum: [af, region, regiondevel]
    .spec.legacyNames: {type: boolean}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
gpudeviceplugins.deviceplugin.intel.com:
  names: {kind: GpuDevicePlugin, listKind: GpuDevicePluginList, plural: gpudeviceplugins, singular: gpudeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.initImage: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.consumableCapacity: {type: boolean}
    .spec.dra.extendedResource: {type: boolean}
    .spec.dra.manageBinding: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.enableMonitoring: {type: boolean}
    .spec.monitoringMode:
      type: string
      enum: [single, split]
    .spec.sharedDevNum: {type: integer}
    .spec.preferredAllocationPolicy:
      type: string
      enum: [none, balanced, packed]
    .spec.allowIDs: {type: string}
    .spec.denyIDs: {type: string}
    .spec.cards: {type: array}
    .spec.cards[]: {type: object, required: ''}
    .spec.cards[].integrated: {type: boolean}
    .spec.cards[].ids: {type: array}
    .spec.cards[].ids[]: {type: string}
    .spec.cards[].addresses: {type: array}
    .spec.cards[].addresses[]: {type: string}
    .spec.cards[].resourceName: {type: string}
    .spec.cards[].sharedDevNum: {type: integer}
    .spec.cards[].disabled: {type: boolean}
    .spec.bypathMode:
      type: string
      enum: [single, all, none]
    .spec.healthManagement: {type: boolean}
    .spec.tempLimit: {type: integer}
    .spec.gpuTempLimit: {type: integer}
    .spec.memoryTempLimit: {type: integer}
    .spec.resourceManager: {type: boolean}
    .spec.provisioning: {type: object, required: virtualFunctions}
    .spec.provisioning.virtualFunctions: {type: integer}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
qatdeviceplugins.deviceplugin.intel.com:
  names: {kind: QatDevicePlugin, listKind: QatDevicePluginList, plural: qatdeviceplugins, singular: qatdeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.initImage: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.extendedResource: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.dpdkDriver:
      type: string
      enum: [vfio-pci, igb_uio]
    .spec.kernelVfDrivers: {type: array}
    .spec.kernelVfDrivers[]:
      type: string
      enum: [dh895xccvf, c3xxxvf, c6xxvf, d15xxvf, c4xxxvf, 4xxxvf, 420xxvf, 6xxxvf]
    .spec.maxNumDevices: {type: integer}
    .spec.preferredAllocationPolicy:
      type: string
      enum: [balanced, packed]
    .spec.provisioningConfig: {type: string}
    .spec.provisioning: {type: object, required: ''}
    .spec.provisioning.services: {type: string}
    .spec.provisioning.devices: {type: object}
    .spec.provisioning.devices[]: {type: string}
    .spec.provisioning.autoReset: {type: boolean}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
dsadeviceplugins.deviceplugin.intel.com:
  names: {kind: DsaDevicePlugin, listKind: DsaDevicePluginList, plural: dsadeviceplugins, singular: dsadeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.initImage: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.consumableCapacity: {type: boolean}
    .spec.dra.extendedResource: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.driver:
      type: string
      enum: [idxd, vfio-pci]
    .spec.sharedDevNum: {type: integer}
    .spec.provisioningConfig: {type: string}
    .spec.provisioning: {type: object, required: ''}
    .spec.provisioning.config: {type: string}
    .spec.provisioning.dedicatedQueues: {type: integer}
    .spec.provisioning.sharedQueues: {type: integer}
    .spec.provisioning.takeKernelQueues: {type: boolean}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
iaadeviceplugins.deviceplugin.intel.com:
  names: {kind: IaaDevicePlugin, listKind: IaaDevicePluginList, plural: iaadeviceplugins, singular: iaadeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.initImage: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.consumableCapacity: {type: boolean}
    .spec.dra.extendedResource: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.sharedDevNum: {type: integer}
    .spec.provisioningConfig: {type: string}
    .spec.provisioning: {type: object, required: ''}
    .spec.provisioning.config: {type: string}
    .spec.provisioning.dedicatedQueues: {type: integer}
    .spec.provisioning.sharedQueues: {type: integer}
    .spec.provisioning.takeKernelQueues: {type: boolean}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
npudeviceplugins.deviceplugin.intel.com:
  names: {kind: NpuDevicePlugin, listKind: NpuDevicePluginList, plural: npudeviceplugins, singular: npudeviceplugin}
  scope: Cluster
  v1:
    .: {type: object, required: ''}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: ''}
    .spec.image: {type: string}
    .spec.nodeSelector: {type: object}
    .spec.nodeSelector[]: {type: string}
    .spec.disabled: {type: boolean}
    .spec.allocation:
      type: string
      enum: [plugin, dra]
    .spec.dra: {type: object, required: ''}
    .spec.dra.consumableCapacity: {type: boolean}
    .spec.dra.extendedResource: {type: boolean}
    .spec.tolerations: {type: array}
    .spec.tolerations[]: {type: object, required: ''}
    .spec.tolerations[].key: {type: string}
    .spec.tolerations[].operator: {type: string}
    .spec.tolerations[].value: {type: string}
    .spec.tolerations[].effect: {type: string}
    .spec.tolerations[].tolerationSeconds: {type: integer}
    .spec.resources: {type: object, required: ''}
    .spec.resources.requests: {type: object}
    .spec.resources.requests[]: {}
    .spec.resources.limits: {type: object}
    .spec.resources.limits[]: {}
    .spec.logLevel: {type: integer}
    .spec.cdi: {type: boolean}
    .spec.sharedDevNum: {type: integer}
    .status: {type: object, required: desiredNumberScheduled numberReady}
    .status.controlledDaemonSet: {type: object, required: ''}
    .status.controlledDaemonSet.apiVersion: {type: string}
    .status.controlledDaemonSet.kind: {type: string}
    .status.controlledDaemonSet.namespace: {type: string}
    .status.controlledDaemonSet.name: {type: string}
    .status.controlledDaemonSet.uid: {type: string}
    .status.controlledDaemonSet.resourceVersion: {type: string}
    .status.controlledDaemonSet.fieldPath: {type: string}
    .status.desiredNumberScheduled: {type: integer}
    .status.numberReady: {type: integer}
    .status.nodeNames: {type: array}
    .status.nodeNames[]: {type: string}
    .status.conditions: {type: array}
    .status.conditions[]: {type: object, required: status type}
    .status.conditions[].type: {type: string}
    .status.conditions[].status:
      type: string
      enum: ['True', 'False', Unknown]
    .status.conditions[].reason: {type: string}
    .status.conditions[].message: {type: string}
    .status.conditions[].observedGeneration: {type: integer}
    .status.conditions[].lastTransitionTime: {type: string}
acceleratorfunctions.fpga.intel.com:
  names:
    kind: AcceleratorFunction
    listKind: AcceleratorFunctionList
    plural: acceleratorfunctions
    singular: acceleratorfunction
    shortNames: [af]
  scope: Namespaced
  v2:
    .: {type: object, required: spec}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: afuId interfaceId mode}
    .spec.afuId: {type: string}
    .spec.interfaceId: {type: string}
    .spec.mode:
      type: string
      enum: [af, region]
    .status: {type: object}
fpgaregions.fpga.intel.com:
  names:
    kind: FpgaRegion
    listKind: FpgaRegionList
    plural: fpgaregions
    singular: fpgaregion
    shortNames: [fpga]
  scope: Namespaced
  v2:
    .: {type: object, required: spec}
    .apiVersion: {type: string}
    .kind: {type: string}
    .metadata: {type: object}
    .spec: {type: object, required: interfaceId}
    .spec.interfaceId: {type: string}
    .status: {type: object}
