# Written by `make deploy`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sgxdeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: SgxDevicePlugin
    listKind: SgxDevicePluginList
    plural: sgxdeviceplugins
    singular: sgxdeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the SGX device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              initImage:
                type: string
                description: An image that prepares the node first.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  consumableCapacity:
                    type: boolean
                    description: Share a device as one entry with capacity, if the cluster's gate is on. Unset means from Kubernetes 1.36.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              enclaveLimit:
                type: integer
                description: How many containers may run enclaves. Unset means 1.
                minimum: 1
              provisionLimit:
                type: integer
                description: How many containers may use the provision device. Unset means 1.
                minimum: 1
              dcapInfraResources:
                type: boolean
                description: Also offer sgx.intel.com/qe and /registration.
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fpgadeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: FpgaDevicePlugin
    listKind: FpgaDevicePluginList
    plural: fpgadeviceplugins
    singular: fpgadeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the FPGA device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              initImage:
                type: string
                description: An image that prepares the node first.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  extendedResource:
                    type: boolean
                    description: Let pods ask for intel.com/fpga without a claim, if the cluster's gate is on. Unset means from Kubernetes 1.36.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              mode:
                type: string
                description: Offer loaded functions, regions that are programmed for each container, or regions with their management device; the Node's annotation fpga.intel.com/device-plugin-mode wins. Unset means af.
                enum:
                - af
                - region
                - regiondevel
              legacyNames:
                type: boolean
                description: Name functions af-<AFU ID>, as the webhook's preprogrammed mode expects.
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gpudeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: GpuDevicePlugin
    listKind: GpuDevicePluginList
    plural: gpudeviceplugins
    singular: gpudeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the GPU device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              initImage:
                type: string
                description: An image that prepares the node first.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  consumableCapacity:
                    type: boolean
                    description: Share a device as one entry with capacity, if the cluster's gate is on. Unset means from Kubernetes 1.36.
                  extendedResource:
                    type: boolean
                    description: Let pods ask for intel.com/gpu without a claim, if the cluster's gate is on. Unset means from Kubernetes 1.36.
                  manageBinding:
                    type: boolean
                    description: Bind cards to VFIO and back, as claims ask. It then writes to sysfs.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              enableMonitoring:
                type: boolean
                description: Also offer a resource that gives every card.
              monitoringMode:
                type: string
                description: One monitoring resource, or one for each driver.
                enum:
                - single
                - split
              sharedDevNum:
                type: integer
                description: How many containers may use one card. Unset means 1.
                minimum: 1
              preferredAllocationPolicy:
                type: string
                description: Spread containers over shared cards, or fill one card first. Unset means none.
                enum:
                - none
                - balanced
                - packed
              allowIDs:
                type: string
                description: Offer only cards with these PCI device IDs, such as 0x56c0,0x56c1.
                pattern: ^(0x[0-9a-f]{4}(,0x[0-9a-f]{4})*)?$
              denyIDs:
                type: string
                description: Leave out cards with these PCI device IDs.
                pattern: ^(0x[0-9a-f]{4}(,0x[0-9a-f]{4})*)?$
              cards:
                type: array
                items:
                  type: object
                  properties:
                    integrated:
                      type: boolean
                      description: Match only GPUs that are part of the processor or, if false, the others.
                    ids:
                      type: array
                      description: Match only these PCI device IDs.
                      items:
                        type: string
                        pattern: ^0x[0-9a-f]{4}$
                      minItems: 1
                    addresses:
                      type: array
                      description: Match only these cards, and their functions.
                      items:
                        type: string
                        pattern: ^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]$
                      minItems: 1
                    resourceName:
                      type: string
                      description: Offer them as gpu.intel.com/NAME.
                      pattern: ^[A-Za-z0-9]([A-Za-z0-9_.-]{0,38}[A-Za-z0-9])?$
                      maxLength: 40
                    sharedDevNum:
                      type: integer
                      description: How many containers may use each.
                      minimum: 1
                      maximum: 65536
                    disabled:
                      type: boolean
                      description: Leave them out.
                maxItems: 64
                description: A JSON list, whose entries give some cards their own resource name and sharing.
              bypathMode:
                type: string
                description: Which links of /dev/dri/by-path a container gets.
                enum:
                - single
                - all
                - none
              healthManagement:
                type: boolean
                description: A card is also unhealthy above the temperature limits.
              tempLimit:
                type: integer
                description: In °C, for every sensor; another value than 100 always applies.
                minimum: 1
              gpuTempLimit:
                type: integer
                description: The same for the processor's sensor.
                minimum: 1
              memoryTempLimit:
                type: integer
                description: The same for the memory's sensors.
                minimum: 1
              resourceManager:
                type: boolean
                description: Only for Intel's images 0.22 to 0.32.
              provisioning:
                type: object
                description: What the plugin sets the devices up with. It then gets to write to sysfs.
                properties:
                  virtualFunctions:
                    type: integer
                    minimum: 0
                    description: How many virtual functions each card is to have, if it supports them.
                required:
                - virtualFunctions
            x-kubernetes-validations:
            - rule: '!has(self.preferredAllocationPolicy) || self.preferredAllocationPolicy == ''none'' || (has(self.sharedDevNum) && self.sharedDevNum > 1) || (has(self.cards) && self.cards.exists(c, has(c.sharedDevNum) && c.sharedDevNum > 1))'
              message: the balanced and packed policies need a sharedDevNum above 1
            - rule: '!((has(self.allowIDs) && size(self.allowIDs) > 0) && (has(self.denyIDs) && size(self.denyIDs) > 0))'
              message: give allowIDs or denyIDs, not both
            - rule: '!has(self.cards) || self.cards.all(c, !has(c.resourceName) || !(c.resourceName in [''monitoring'', ''i915_monitoring'', ''xe_monitoring'']))'
              message: a resourceName in cards cannot be that of a monitoring resource, which gives every card
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: qatdeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: QatDevicePlugin
    listKind: QatDevicePluginList
    plural: qatdeviceplugins
    singular: qatdeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the QAT device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              initImage:
                type: string
                description: An image that prepares the node first.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  extendedResource:
                    type: boolean
                    description: Let pods ask for intel.com/qat without a claim, if the cluster's gate is on. Unset means from Kubernetes 1.36.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              dpdkDriver:
                type: string
                description: The driver through which containers use a virtual function. Unset means vfio-pci.
                enum:
                - vfio-pci
                - igb_uio
              kernelVfDrivers:
                type: array
                description: The generations to offer, by their virtual functions' driver. Unset means c6xxvf, 4xxxvf.
                items:
                  type: string
                  enum:
                  - dh895xccvf
                  - c3xxxvf
                  - c6xxvf
                  - d15xxvf
                  - c4xxxvf
                  - 4xxxvf
                  - 420xxvf
                  - 6xxxvf
              maxNumDevices:
                type: integer
                description: The most virtual functions to offer. Unset means 32.
                minimum: 1
              preferredAllocationPolicy:
                type: string
                description: Spread a container's functions over the devices, or take them from one.
                enum:
                - balanced
                - packed
              provisioningConfig:
                type: string
                description: A ConfigMap with Intel's settings, for the plugin or its initImage.
              provisioning:
                type: object
                description: What the plugin sets the devices up with. It then gets to write to sysfs.
                properties:
                  services:
                    type: string
                    pattern: ^(dcc|(a?sym|dc|decomp)(;(a?sym|dc|decomp)){0,2})$
                    description: The services that every device is to run, such as sym;asym or dc.
                  devices:
                    type: object
                    additionalProperties:
                      type: string
                      pattern: ^(dcc|(a?sym|dc|decomp)(;(a?sym|dc|decomp)){0,2})$
                    description: The services for single devices, such as 0000:6b:00.0=dc.
                  autoReset:
                    type: boolean
                    description: Whether a device resets itself after a fatal error.
            x-kubernetes-validations:
            - rule: '!(has(self.provisioningConfig) && size(self.provisioningConfig) > 0) || (has(self.kernelVfDrivers) && (''4xxxvf'' in self.kernelVfDrivers || ''420xxvf'' in self.kernelVfDrivers || ''6xxxvf'' in self.kernelVfDrivers))'
              message: provisioningConfig needs 4xxxvf, 420xxvf or 6xxxvf in kernelVfDrivers
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dsadeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: DsaDevicePlugin
    listKind: DsaDevicePluginList
    plural: dsadeviceplugins
    singular: dsadeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the DSA device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              initImage:
                type: string
                description: An image that prepares the node first.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  consumableCapacity:
                    type: boolean
                    description: Share a device as one entry with capacity, if the cluster's gate is on. Unset means from Kubernetes 1.36.
                  extendedResource:
                    type: boolean
                    description: Let pods ask for intel.com/dsa without a claim, if the cluster's gate is on. Unset means from Kubernetes 1.36.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              driver:
                type: string
                description: Offer work queues (idxd), or whole devices (vfio-pci). Unset means idxd.
                enum:
                - idxd
                - vfio-pci
              sharedDevNum:
                type: integer
                description: How many containers may use one shared work queue. Unset means 1.
                minimum: 1
              provisioningConfig:
                type: string
                description: A ConfigMap with Intel's settings, for the plugin or its initImage.
              provisioning:
                type: object
                description: What the plugin sets the devices up with. It then gets to write to sysfs.
                properties:
                  config:
                    type: string
                    maxLength: 32768
                    description: Accel-config's JSON, as text.
                  dedicatedQueues:
                    type: integer
                    minimum: 0
                    description: How many dedicated queues each device is to have.
                  sharedQueues:
                    type: integer
                    minimum: 0
                    description: How many shared queues each device is to have.
                  takeKernelQueues:
                    type: boolean
                    description: Also take a queue that the kernel is using, as for zswap.
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: iaadeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: IaaDevicePlugin
    listKind: IaaDevicePluginList
    plural: iaadeviceplugins
    singular: iaadeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the IAA device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              initImage:
                type: string
                description: An image that prepares the node first.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  consumableCapacity:
                    type: boolean
                    description: Share a device as one entry with capacity, if the cluster's gate is on. Unset means from Kubernetes 1.36.
                  extendedResource:
                    type: boolean
                    description: Let pods ask for intel.com/iaa without a claim, if the cluster's gate is on. Unset means from Kubernetes 1.36.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              sharedDevNum:
                type: integer
                description: How many containers may use one shared work queue. Unset means 1.
                minimum: 1
              provisioningConfig:
                type: string
                description: A ConfigMap with Intel's settings, for the plugin or its initImage.
              provisioning:
                type: object
                description: What the plugin sets the devices up with. It then gets to write to sysfs.
                properties:
                  config:
                    type: string
                    maxLength: 32768
                    description: Accel-config's JSON, as text.
                  dedicatedQueues:
                    type: integer
                    minimum: 0
                    description: How many dedicated queues each device is to have.
                  sharedQueues:
                    type: integer
                    minimum: 0
                    description: How many shared queues each device is to have.
                  takeKernelQueues:
                    type: boolean
                    description: Also take a queue that the kernel is using, as for zswap.
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: npudeviceplugins.deviceplugin.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: deviceplugin.intel.com
  names:
    kind: NpuDevicePlugin
    listKind: NpuDevicePluginList
    plural: npudeviceplugins
    singular: npudeviceplugin
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Runs the NPU device plugin on the nodes that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              image:
                type: string
                description: The plugin's image, used as written. Empty means the operator's own.
              nodeSelector:
                type: object
                description: The nodes to run on. Empty means every amd64 node.
                additionalProperties:
                  type: string
              disabled:
                type: boolean
                description: Keeps the plugin off the nodes that this pool wins.
              allocation:
                type: string
                description: Who offers the devices. Unset means the device plugin.
                enum:
                - plugin
                - dra
              dra:
                type: object
                description: 'For allocation: dra.'
                properties:
                  consumableCapacity:
                    type: boolean
                    description: Share a device as one entry with capacity, if the cluster's gate is on. Unset means from Kubernetes 1.36.
                  extendedResource:
                    type: boolean
                    description: Let pods ask for intel.com/npu without a claim, if the cluster's gate is on. Unset means from Kubernetes 1.36.
              tolerations:
                type: array
                description: As in a pod.
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              resources:
                type: object
                description: As in a container. It replaces the defaults as a whole.
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
                  limits:
                    type: object
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^[0-9]*\.?[0-9]+([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      x-kubernetes-int-or-string: true
              logLevel:
                type: integer
                description: The plugin's verbosity.
                minimum: 0
              cdi:
                type: boolean
                description: Name device files in CDI too, which opens them to containers that are not root.
              sharedDevNum:
                type: integer
                description: How many containers may use one NPU. Unset means 1.
                minimum: 1
          status:
            type: object
            properties:
              controlledDaemonSet:
                type: object
                description: The plugin's DaemonSet.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  namespace:
                    type: string
                  name:
                    type: string
                  uid:
                    type: string
                  resourceVersion:
                    type: string
                  fieldPath:
                    type: string
              desiredNumberScheduled:
                type: integer
                description: How many nodes should run the plugin.
                format: int32
              numberReady:
                type: integer
                description: How many have a ready plugin pod.
                format: int32
              nodeNames:
                type: array
                description: The nodes that have a plugin pod, in order.
                items:
                  type: string
              conditions:
                type: array
                description: Ready, and why not; Overridden, and by which; Provisioned; DRA.
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
            required:
            - desiredNumberScheduled
            - numberReady
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Desired
      type: integer
      jsonPath: .status.desiredNumberScheduled
    - name: Ready
      type: integer
      jsonPath: .status.numberReady
    - name: Node Selector
      type: string
      jsonPath: .spec.nodeSelector
    - name: State
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: acceleratorfunctions.fpga.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: fpga.intel.com
  names:
    kind: AcceleratorFunction
    listKind: AcceleratorFunctionList
    plural: acceleratorfunctions
    singular: acceleratorfunction
    shortNames:
    - af
  scope: Namespaced
  versions:
  - name: v2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Lets pods of this namespace ask for an FPGA function as fpga.intel.com/<this object's name>.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              afuId:
                type: string
                description: The ID of the function, in lower-case hex.
                pattern: ^[0-9a-f]{8,40}$
              interfaceId:
                type: string
                description: The ID of the region's interface, in lower-case hex.
                pattern: ^[0-9a-f]{8,32}$
              mode:
                type: string
                description: af picks a card that holds the function already. region programs one as the container starts.
                enum:
                - af
                - region
            required:
            - afuId
            - interfaceId
            - mode
          status:
            type: object
        required:
        - spec
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Mode
      type: string
      jsonPath: .spec.mode
    - name: Interface
      type: string
      jsonPath: .spec.interfaceId
    - name: Function
      type: string
      jsonPath: .spec.afuId
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fpgaregions.fpga.intel.com
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: fpga.intel.com
  names:
    kind: FpgaRegion
    listKind: FpgaRegionList
    plural: fpgaregions
    singular: fpgaregion
    shortNames:
    - fpga
  scope: Namespaced
  versions:
  - name: v2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Lets pods of this namespace ask for a whole FPGA region as fpga.intel.com/<this object's name>.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              interfaceId:
                type: string
                description: The ID of the region's interface, in lower-case hex.
                pattern: ^[0-9a-f]{8,32}$
            required:
            - interfaceId
          status:
            type: object
        required:
        - spec
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Interface
      type: string
      jsonPath: .spec.interfaceId
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
