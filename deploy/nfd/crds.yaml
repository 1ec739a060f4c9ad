# Written by `intel-k8s manifests`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodefeatures.nfd.k8s-sigs.io
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: nfd.k8s-sigs.io
  names:
    kind: NodeFeature
    listKind: NodeFeatureList
    plural: nodefeatures
    singular: nodefeature
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: What was found on the node that the label nfd.node.kubernetes.io/node-name names.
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
              features:
                type: object
                description: What rules can match, by feature name.
                properties:
                  flags:
                    type: object
                    description: Sets of names, such as the loaded kernel modules.
                    additionalProperties:
                      type: object
                      properties:
                        elements:
                          type: object
                          additionalProperties:
                            type: object
                      required:
                      - elements
                  attributes:
                    type: object
                    description: Names with values, such as the kernel's options.
                    additionalProperties:
                      type: object
                      properties:
                        elements:
                          type: object
                          additionalProperties:
                            type: string
                      required:
                      - elements
                  instances:
                    type: object
                    description: Lists of things, such as the PCI devices.
                    additionalProperties:
                      type: object
                      properties:
                        elements:
                          type: array
                          items:
                            type: object
                            properties:
                              attributes:
                                type: object
                                additionalProperties:
                                  type: string
                            required:
                            - attributes
                      required:
                      - elements
              labels:
                type: object
                description: Labels that the node asks for.
                additionalProperties:
                  type: string
        required:
        - spec
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodefeaturerules.nfd.k8s-sigs.io
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: nfd.k8s-sigs.io
  names:
    kind: NodeFeatureRule
    listKind: NodeFeatureRuleList
    plural: nodefeaturerules
    singular: nodefeaturerule
    shortNames:
    - nfr
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Gives labels, annotations, taints and extended resources to nodes by their features.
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
              rules:
                type: array
                description: Run in this order.
                items:
                  type: object
                  properties:
                    name:
                      type: string
                    matchFeatures:
                      type: array
                      description: All of these must match.
                      items:
                        type: object
                        properties:
                          feature:
                            type: string
                            description: A feature's name, such as pci.device.
                          matchExpressions:
                            type: object
                            description: Tests by element name. All must hold.
                            additionalProperties:
                              type: object
                              properties:
                                op:
                                  type: string
                                  enum:
                                  - In
                                  - NotIn
                                  - InRegexp
                                  - Exists
                                  - DoesNotExist
                                  - Gt
                                  - Ge
                                  - Lt
                                  - Le
                                  - GtLt
                                  - GeLe
                                  - IsTrue
                                  - IsFalse
                                value:
                                  type: array
                                  description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                  items:
                                    type: string
                                type:
                                  type: string
                                  description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                              required:
                              - op
                          matchName:
                            type: object
                            description: A test of the elements' names.
                            properties:
                              op:
                                type: string
                                enum:
                                - In
                                - NotIn
                                - InRegexp
                                - Exists
                                - DoesNotExist
                                - Gt
                                - Ge
                                - Lt
                                - Le
                                - GtLt
                                - GeLe
                                - IsTrue
                                - IsFalse
                              value:
                                type: array
                                description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                items:
                                  type: string
                              type:
                                type: string
                                description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                            required:
                            - op
                        required:
                        - feature
                    matchAny:
                      type: array
                      description: At least one of these must match.
                      items:
                        type: object
                        properties:
                          matchFeatures:
                            type: array
                            description: All of these must match.
                            items:
                              type: object
                              properties:
                                feature:
                                  type: string
                                  description: A feature's name, such as pci.device.
                                matchExpressions:
                                  type: object
                                  description: Tests by element name. All must hold.
                                  additionalProperties:
                                    type: object
                                    properties:
                                      op:
                                        type: string
                                        enum:
                                        - In
                                        - NotIn
                                        - InRegexp
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Ge
                                        - Lt
                                        - Le
                                        - GtLt
                                        - GeLe
                                        - IsTrue
                                        - IsFalse
                                      value:
                                        type: array
                                        description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                        items:
                                          type: string
                                      type:
                                        type: string
                                        description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                                    required:
                                    - op
                                matchName:
                                  type: object
                                  description: A test of the elements' names.
                                  properties:
                                    op:
                                      type: string
                                      enum:
                                      - In
                                      - NotIn
                                      - InRegexp
                                      - Exists
                                      - DoesNotExist
                                      - Gt
                                      - Ge
                                      - Lt
                                      - Le
                                      - GtLt
                                      - GeLe
                                      - IsTrue
                                      - IsFalse
                                    value:
                                      type: array
                                      description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                      items:
                                        type: string
                                    type:
                                      type: string
                                      description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                                  required:
                                  - op
                              required:
                              - feature
                        required:
                        - matchFeatures
                    vars:
                      type: object
                      description: Values that later rules can match as the feature rule.matched.
                      additionalProperties:
                        type: string
                    varsTemplate:
                      type: string
                      description: A Go template that prints more vars, one name=value a line.
                    labels:
                      type: object
                      description: Labels for a node that matches. A value @source.feature.element is looked up.
                      additionalProperties:
                        type: string
                    labelsTemplate:
                      type: string
                      description: A Go template that prints more labels, one name=value a line.
                    annotations:
                      type: object
                      description: Annotations for a node that matches.
                      additionalProperties:
                        type: string
                    taints:
                      type: array
                      description: Taints for a node that matches, if the master has them enabled.
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                          value:
                            type: string
                          effect:
                            type: string
                          timeAdded:
                            type: string
                            format: date-time
                        required:
                        - key
                        - effect
                    extendedResources:
                      type: object
                      description: Capacity for a node that matches. Values may be @ references.
                      additionalProperties:
                        type: string
                  required:
                  - name
            required:
            - rules
          status:
            type: object
            description: What the master makes of the rules.
            properties:
              observedGeneration:
                type: integer
                description: The generation that this status is about.
              matchedNodes:
                type: integer
                description: How many nodes at least one of the rules matches.
              errors:
                type: integer
                description: How many of the rules have an error.
              message:
                type: string
                description: The first error.
              rules:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      type: string
                    matchedNodes:
                      type: integer
                      description: How many nodes the rule matches.
                    failedNodes:
                      type: integer
                      description: On how many nodes it fails, or gives something that is refused.
                    errors:
                      type: array
                      description: What is wrong with it.
                      items:
                        type: string
        required:
        - spec
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Nodes
      type: integer
      jsonPath: .status.matchedNodes
    - name: Errors
      type: integer
      jsonPath: .status.errors
    - name: Message
      type: string
      jsonPath: .status.message
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodefeaturegroups.nfd.k8s-sigs.io
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: nfd.k8s-sigs.io
  names:
    kind: NodeFeatureGroup
    listKind: NodeFeatureGroupList
    plural: nodefeaturegroups
    singular: nodefeaturegroup
    shortNames:
    - nfg
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: Lists the nodes whose features match any of some rules.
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
              featureGroupRules:
                type: array
                description: Run in this order.
                items:
                  type: object
                  properties:
                    name:
                      type: string
                    matchFeatures:
                      type: array
                      description: All of these must match.
                      items:
                        type: object
                        properties:
                          feature:
                            type: string
                            description: A feature's name, such as pci.device.
                          matchExpressions:
                            type: object
                            description: Tests by element name. All must hold.
                            additionalProperties:
                              type: object
                              properties:
                                op:
                                  type: string
                                  enum:
                                  - In
                                  - NotIn
                                  - InRegexp
                                  - Exists
                                  - DoesNotExist
                                  - Gt
                                  - Ge
                                  - Lt
                                  - Le
                                  - GtLt
                                  - GeLe
                                  - IsTrue
                                  - IsFalse
                                value:
                                  type: array
                                  description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                  items:
                                    type: string
                                type:
                                  type: string
                                  description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                              required:
                              - op
                          matchName:
                            type: object
                            description: A test of the elements' names.
                            properties:
                              op:
                                type: string
                                enum:
                                - In
                                - NotIn
                                - InRegexp
                                - Exists
                                - DoesNotExist
                                - Gt
                                - Ge
                                - Lt
                                - Le
                                - GtLt
                                - GeLe
                                - IsTrue
                                - IsFalse
                              value:
                                type: array
                                description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                items:
                                  type: string
                              type:
                                type: string
                                description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                            required:
                            - op
                        required:
                        - feature
                    matchAny:
                      type: array
                      description: At least one of these must match.
                      items:
                        type: object
                        properties:
                          matchFeatures:
                            type: array
                            description: All of these must match.
                            items:
                              type: object
                              properties:
                                feature:
                                  type: string
                                  description: A feature's name, such as pci.device.
                                matchExpressions:
                                  type: object
                                  description: Tests by element name. All must hold.
                                  additionalProperties:
                                    type: object
                                    properties:
                                      op:
                                        type: string
                                        enum:
                                        - In
                                        - NotIn
                                        - InRegexp
                                        - Exists
                                        - DoesNotExist
                                        - Gt
                                        - Ge
                                        - Lt
                                        - Le
                                        - GtLt
                                        - GeLe
                                        - IsTrue
                                        - IsFalse
                                      value:
                                        type: array
                                        description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                        items:
                                          type: string
                                      type:
                                        type: string
                                        description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                                    required:
                                    - op
                                matchName:
                                  type: object
                                  description: A test of the elements' names.
                                  properties:
                                    op:
                                      type: string
                                      enum:
                                      - In
                                      - NotIn
                                      - InRegexp
                                      - Exists
                                      - DoesNotExist
                                      - Gt
                                      - Ge
                                      - Lt
                                      - Le
                                      - GtLt
                                      - GeLe
                                      - IsTrue
                                      - IsFalse
                                    value:
                                      type: array
                                      description: The operands. Exists, DoesNotExist, IsTrue and IsFalse take none.
                                      items:
                                        type: string
                                    type:
                                      type: string
                                      description: version makes Gt, Ge, Lt, Le, GtLt and GeLe compare versions instead of integers.
                                  required:
                                  - op
                              required:
                              - feature
                        required:
                        - matchFeatures
                    vars:
                      type: object
                      description: Values that later rules can match as the feature rule.matched.
                      additionalProperties:
                        type: string
                    varsTemplate:
                      type: string
                      description: A Go template that prints more vars, one name=value a line.
                  required:
                  - name
            required:
            - featureGroupRules
          status:
            type: object
            properties:
              nodes:
                type: array
                description: The nodes that match.
                items:
                  type: object
                  properties:
                    name:
                      type: string
                  required:
                  - name
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
        required:
        - spec
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: noderesourcetopologies.topology.node.k8s.io
  annotations:
    api-approved.kubernetes.io: https://github.com/kubernetes/enhancements/pull/1870
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: crds
spec:
  group: topology.node.k8s.io
  names:
    kind: NodeResourceTopology
    listKind: NodeResourceTopologyList
    plural: noderesourcetopologies
    singular: noderesourcetopology
    shortNames:
    - node-res-topo
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        description: What each NUMA node has left, on the node of this name.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          zones:
            type: array
            description: One for each NUMA node.
            items:
              type: object
              properties:
                name:
                  type: string
                type:
                  type: string
                parent:
                  type: string
                attributes:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      value:
                        type: string
                    required:
                    - name
                    - value
                costs:
                  type: array
                  description: How far the zones are.
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      value:
                        type: integer
                        format: int64
                    required:
                    - name
                    - value
                resources:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: A resource, such as cpu or gpu.intel.com/xe.
                      capacity:
                        description: How much the zone has.
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                        x-kubernetes-int-or-string: true
                      allocatable:
                        description: How much of that the kubelet can give to pods.
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                        x-kubernetes-int-or-string: true
                      available:
                        description: How much of that no pod holds.
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                        x-kubernetes-int-or-string: true
                    required:
                    - name
                    - capacity
                    - allocatable
                    - available
              required:
              - name
              - type
          topologyPolicies:
            type: array
            items:
              type: string
        required:
        - zones
        - topologyPolicies
  - name: v1alpha2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: What each NUMA node has left, on the node of this name.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          zones:
            type: array
            description: One for each NUMA node.
            items:
              type: object
              properties:
                name:
                  type: string
                type:
                  type: string
                parent:
                  type: string
                attributes:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      value:
                        type: string
                    required:
                    - name
                    - value
                costs:
                  type: array
                  description: How far the zones are.
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      value:
                        type: integer
                        format: int64
                    required:
                    - name
                    - value
                resources:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: A resource, such as cpu or gpu.intel.com/xe.
                      capacity:
                        description: How much the zone has.
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                        x-kubernetes-int-or-string: true
                      allocatable:
                        description: How much of that the kubelet can give to pods.
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                        x-kubernetes-int-or-string: true
                      available:
                        description: How much of that no pod holds.
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                        x-kubernetes-int-or-string: true
                    required:
                    - name
                    - capacity
                    - allocatable
                    - available
              required:
              - name
              - type
          attributes:
            type: array
            items:
              type: object
              properties:
                name:
                  type: string
                value:
                  type: string
              required:
              - name
              - value
          topologyPolicies:
            type: array
            items:
              type: string
        required:
        - zones
