# Written by 0.3.0. Never edit it.
defaults:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      mode: region
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
default:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      legacyNames: true
      mode: af
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
agent:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace other:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota other intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget other intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount other intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount other intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount other intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap other nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap other intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role other intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Role other intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding other intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding other intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Service other intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet other intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/other:2
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 70m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {key: a, operator: Exists}
  Deployment other intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/other:2
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
    - {key: a, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: other, path: /mutate--v1-pod, port: 443}
      failurePolicy: Ignore
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: other, path: /pods, port: 443}
      failurePolicy: Ignore
  AcceleratorFunction other arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction other d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      mode: region
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
      tolerations:
      - {key: a, operator: Exists}
  FpgaRegion other arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion other arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion other arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion other arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion other d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount other intel-k8s-verify:
    labels: {}
  ConfigMap other intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role other intel-k8s-verify:
    labels: {}
  RoleBinding other intel-k8s-verify:
    labels: {}
  Pod other intel-k8s-verify:
    labels: {}
epc-register:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-sgx:
    labels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "sgx", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
    containers:
      sgx:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: sgx, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
nfd:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  NetworkPolicy intel-k8s nfd-master:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: nfd-worker, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s nfd-master:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    ports:
    - {name: grpc, port: 8080, targetPort: grpc}
  DaemonSet intel-k8s nfd-worker:
    labels: {app.kubernetes.io/component: nfd-worker, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "nfd-worker", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: nfd-worker, app.kubernetes.io/part-of: intel-k8s}
    containers:
      nfd-worker:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
  Deployment intel-k8s nfd-master:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "nfd-master", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
    containers:
      nfd-master:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8081, name: http}
        - {containerPort: 8080, name: grpc}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: nfd-master, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
kata:
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ServiceAccount intel-k8s kata-deploy-sa:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole kata-deploy-role:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding kata-deploy-rb:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  DaemonSet intel-k8s kata-deploy:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"name": "kata-deploy"}}'
    podLabels: {name: kata-deploy}
    containers:
      kube-kata:
        image: example.com/kata:stable
        resources:
          limits: {memory: 1Gi}
    serviceAccountName: kata-deploy-sa
  RuntimeClass kata-qemu:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  RuntimeClass kata-clh:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  RuntimeClass kata-fc:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
confidential:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s kata-deploy-sa:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole kata-deploy-role:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding kata-deploy-rb:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-aesmd:
    labels: {app.kubernetes.io/component: aesmd, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "aesmd", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: aesmd, app.kubernetes.io/part-of: intel-k8s}
    containers:
      aesmd:
        image: example.com/aesmd:1
        resources:
          limits: {sgx.intel.com/enclave: '1', sgx.intel.com/epc: 1Mi, sgx.intel.com/provision: '1'}
          requests: {cpu: 10m, memory: 32Mi}
  DaemonSet intel-k8s kata-deploy:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"name": "kata-deploy"}}'
    podLabels: {name: kata-deploy}
    containers:
      kube-kata: {image: 'quay.io/kata-containers/kata-deploy:3.20.0'}
    serviceAccountName: kata-deploy-sa
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/other:3
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/other:3
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      mode: region
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  RuntimeClass kata-qemu:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  RuntimeClass kata-qemu-tdx:
    labels: {app.kubernetes.io/component: kata, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
scaling:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
    tolerations:
    - {key: example.com/starting, operator: Exists}
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
    - {key: example.com/starting, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      mode: region
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
      tolerations:
      - {key: example.com/starting, operator: Exists}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-failed-pods:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-failed-pods:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
cards:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      mode: region
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  GpuDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: gpu-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      cards:
      - {integrated: true, resourceName: igpu, sharedDevNum: 10}
      nodeSelector: {intel.feature.node.kubernetes.io/gpu: 'true'}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
beside-nfd:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
    containers:
      agent:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9443, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s}
    spec:
      mode: region
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule 0-intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  NodeFeatureRule 0-intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {}
  ClusterRoleBinding intel-k8s-verify:
    labels: {}
  Role intel-k8s intel-k8s-verify:
    labels: {}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {}
  Pod intel-k8s intel-k8s-verify:
    labels: {}
pools:
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/component: verify, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Namespace intel-k8s:
    labels: {app.kubernetes.io/component: namespace, app.kubernetes.io/part-of: intel-k8s, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/warn: privileged,
      team: platform}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/component: quota, app.kubernetes.io/part-of: intel-k8s, team: platform}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ServiceAccount intel-k8s intel-k8s-plugin:
    labels: {app.kubernetes.io/component: openshift, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ConfigMap intel-k8s nfd-master-conf:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
    data: [nfd-master.conf]
  ConfigMap intel-k8s intel-k8s-dashboard:
    labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/part-of: intel-k8s, grafana_dashboard: '1', team: platform}
    data: [intel-k8s.json]
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
    data: [nfd-worker.conf]
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/component: values, app.kubernetes.io/part-of: intel-k8s, team: platform}
    data: [values.json]
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/component: fpga-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform, tier: node}
    containers:
      agent:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 8080, name: http}
        resources:
          limits: {memory: 192Mi}
          requests: {cpu: 10m, memory: 96Mi}
    serviceAccountName: intel-k8s-node
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {key: gpu, operator: Exists}
    - {effect: NoExecute, operator: Exists}
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform, tier: control}
    containers:
      controller:
        image: example.com/intel-k8s:1
        ports:
        - {containerPort: 9445, name: http}
        - {containerPort: 9444, name: https}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
    serviceAccountName: intel-k8s-controller
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane, operator: Exists}
    - {key: control, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /mutate--v1-pod, port: 443}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {name: intel-k8s-webhook, namespace: intel-k8s, path: /pods, port: 443}
      failurePolicy: Fail
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Certificate intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Certificate intel-k8s intel-k8s-webhook-ca:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass sgx.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass sgx-provision.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass fpga.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass gpu.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass gpu-vfio.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass qat.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass dsa.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass iaa.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  DeviceClass npu.intel.com:
    labels: {app.kubernetes.io/component: dra, app.kubernetes.io/part-of: intel-k8s, team: platform}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/component: fpga-mappings, app.kubernetes.io/part-of: intel-k8s, team: platform}
  GpuDevicePlugin claims:
    labels: {app.kubernetes.io/component: gpu-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
    spec:
      allocation: dra
      dra: {consumableCapacity: true}
      nodeSelector: {pool: claims}
      tolerations:
      - {key: gpu, operator: Exists}
  GpuDevicePlugin media:
    labels: {app.kubernetes.io/component: gpu-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
    spec:
      nodeSelector: {pool: media}
      provisioning: {virtualFunctions: 2}
      sharedDevNum: 8
      tolerations:
      - {key: gpu, operator: Exists}
  GpuDevicePlugin none:
    labels: {app.kubernetes.io/component: gpu-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
    spec:
      disabled: true
      nodeSelector: {pool: none}
      tolerations:
      - {key: gpu, operator: Exists}
  Issuer intel-k8s intel-k8s-webhook-ca:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  Issuer intel-k8s intel-k8s-self-signed:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s, team: platform}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s, team: platform}
  NodeFeatureRule site:
    labels: {app.kubernetes.io/component: rules, app.kubernetes.io/part-of: intel-k8s, team: platform}
  PodMonitor intel-k8s intel-k8s:
    labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/part-of: intel-k8s, release: prometheus, team: platform}
  PrometheusRule intel-k8s intel-k8s:
    labels: {app.kubernetes.io/component: monitoring, app.kubernetes.io/part-of: intel-k8s, team: platform}
  QatDevicePlugin crypto:
    labels: {app.kubernetes.io/component: qat-plugin, app.kubernetes.io/part-of: intel-k8s, team: platform}
    spec:
      kernelVfDrivers: [4xxxvf]
      nodeSelector: {pool: crypto}
      provisioning: {autoReset: true, services: dc}
      tolerations:
      - {key: gpu, operator: Exists}
  SecurityContextConstraints intel-k8s:
    labels: {app.kubernetes.io/component: openshift, app.kubernetes.io/part-of: intel-k8s, team: platform}
  SecurityContextConstraints intel-k8s-root:
    labels: {app.kubernetes.io/component: openshift, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/component: controller, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/component: agent, app.kubernetes.io/part-of: intel-k8s, team: platform}
  ServiceAccount intel-k8s intel-k8s-verify:
    labels: {team: platform}
  ConfigMap intel-k8s intel-k8s-pods-hold-claims:
    data: [claims]
  ClusterRole intel-k8s-verify:
    labels: {team: platform}
  ClusterRoleBinding intel-k8s-verify:
    labels: {team: platform}
  Role intel-k8s intel-k8s-verify:
    labels: {team: platform}
  RoleBinding intel-k8s intel-k8s-verify:
    labels: {team: platform}
  Pod intel-k8s intel-k8s-verify:
    labels: {team: platform}
