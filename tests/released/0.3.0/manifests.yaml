# Written by 0.3.0. Never edit it.
default:
  CustomResourceDefinition nodefeatures.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturerules.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturegroups.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition noderesourcetopologies.topology.node.k8s.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition sgxdeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition fpgadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition gpudeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition qatdeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition dsadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition iaadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition npudeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition acceleratorfunctions.fpga.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition fpgaregions.fpga.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  Namespace intel-k8s:
    labels: {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/warn: privileged, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: namespace}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: quota}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: values}
    data: [values.json]
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  FpgaRegion intel-k8s arria10:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s d5005:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: verify}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    data: [nfd-worker.conf]
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
    spec:
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
      mode: region
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: intel-k8s, name: intel-k8s-webhook, port: 443, path: /mutate--v1-pod}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: intel-k8s, name: intel-k8s-webhook, port: 443, path: /pods}
      failurePolicy: Fail
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    containers:
      agent:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 10m, memory: 96Mi}
          limits: {memory: 192Mi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    containers:
      controller:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        - {name: https, containerPort: 9443}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
agent --devices=all --namespace=other --pull-secret=key --toleration=a=b:NoSchedule:
  CustomResourceDefinition nodefeatures.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturerules.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturegroups.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition noderesourcetopologies.topology.node.k8s.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition sgxdeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition fpgadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition gpudeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition qatdeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition dsadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition iaadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition npudeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition acceleratorfunctions.fpga.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition fpgaregions.fpga.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  Namespace other:
    labels: {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/warn: privileged, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: namespace}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ResourceQuota other intel-k8s-critical-pods:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: quota}
  ConfigMap other intel-k8s-values:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: values}
    data: [values.json]
  ServiceAccount other intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Role other intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  RoleBinding other intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Service other intel-k8s-webhook:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  PodDisruptionBudget other intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  FpgaRegion other arria10:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10-nlb0:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10-nlb3:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion other arria10.dcp1.0:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.0-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.0-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.0-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.0-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion other arria10.dcp1.1:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.1-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.1-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.1-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.1-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion other arria10.dcp1.2:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.2-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.2-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.2-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other arria10.dcp1.2-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion other d5005:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other d5005-nlb0-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other d5005-nlb0-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other d5005-nlb3-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other d5005-nlb3-preprogrammed:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction other d5005-matrix-mult-orchestrated:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: verify}
  NodeFeatureRule intel-k8s-devices:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  ConfigMap other nfd-worker-conf:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    data: [nfd-worker.conf]
  ServiceAccount other intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  Role other intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  RoleBinding other intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ServiceAccount other intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  ClusterRole intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  FpgaDevicePlugin intel-k8s:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
    spec:
      nodeSelector: {intel.feature.node.kubernetes.io/fpga-arria10: 'true'}
      mode: region
      tolerations:
      - {key: a, operator: Equal, value: b, effect: NoSchedule}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: other, name: intel-k8s-webhook, port: 443, path: /mutate--v1-pod}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: other, name: intel-k8s-webhook, port: 443, path: /pods}
      failurePolicy: Fail
  DaemonSet other intel-k8s-agent:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    containers:
      agent:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 10m, memory: 96Mi}
          limits: {memory: 192Mi}
    serviceAccountName: intel-k8s-node
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {key: a, operator: Equal, value: b, effect: NoSchedule}
  Deployment other intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    containers:
      controller:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        - {name: https, containerPort: 9443}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
    serviceAccountName: intel-k8s-controller
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
    - {key: a, operator: Equal, value: b, effect: NoSchedule}
epc-register --failure-policy=Ignore --resources=node.limits.memory=1Gi:
  Namespace intel-k8s:
    labels: {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/warn: privileged, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: namespace}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: quota}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: values}
    data: [values.json]
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Service intel-k8s intel-k8s-webhook:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: verify}
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: intel-k8s, name: intel-k8s-webhook, port: 443, path: /mutate--v1-pod}
      failurePolicy: Ignore
  DaemonSet intel-k8s intel-k8s-sgx:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "sgx", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: sgx}
    containers:
      sgx:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 10m, memory: 96Mi}
          limits: {memory: 1Gi}
    serviceAccountName: intel-k8s-node
  Deployment intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    containers:
      controller:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        - {name: https, containerPort: 9443}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
nfd --transport=grpc:
  CustomResourceDefinition nodefeatures.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturerules.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturegroups.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition noderesourcetopologies.topology.node.k8s.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  Namespace intel-k8s:
    labels: {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/warn: privileged, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: namespace}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: quota}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: values}
    data: [values.json]
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  Service intel-k8s nfd-master:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    ports:
    - {name: grpc, port: 8080, targetPort: grpc}
  NetworkPolicy intel-k8s nfd-master:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: verify}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
    data: [nfd-worker.conf]
  DaemonSet intel-k8s nfd-worker:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "nfd-worker", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
    containers:
      nfd-worker:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 10m, memory: 96Mi}
          limits: {memory: 192Mi}
  Deployment intel-k8s nfd-master:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "nfd-master", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    containers:
      nfd-master:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8081}
        - {name: grpc, containerPort: 8080}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
nfd kata --kata-image=example.com/kata:3.20.0 --kata-distribution=k3s:
  CustomResourceDefinition nodefeatures.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturerules.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturegroups.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition noderesourcetopologies.topology.node.k8s.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  Namespace intel-k8s:
    labels: {pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/warn: privileged, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: namespace}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: quota}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: values}
    data: [values.json]
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ClusterRole intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  ClusterRoleBinding intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  Role intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
  Service intel-k8s nfd-master:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    ports:
    - {name: http, port: 8080, targetPort: http}
  PriorityClass intel-k8s-verify:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: verify}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
    data: [nfd-worker.conf]
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  ClusterRole intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  ClusterRoleBinding intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  Role intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
  ServiceAccount intel-k8s kata-deploy-sa:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
  ClusterRole kata-deploy-role:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
  ClusterRoleBinding kata-deploy-rb:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
  RuntimeClass kata-qemu:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
  RuntimeClass kata-clh:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
  RuntimeClass kata-fc:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
  DaemonSet intel-k8s nfd-worker:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "nfd-worker", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-worker}
    containers:
      nfd-worker:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 10m, memory: 96Mi}
          limits: {memory: 192Mi}
    serviceAccountName: intel-k8s-node
  DaemonSet intel-k8s kata-deploy:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: kata}
    selector: '{"matchLabels": {"name": "kata-deploy"}}'
    podLabels: {name: kata-deploy}
    containers:
      kube-kata: {image: 'example.com/kata:3.20.0'}
    serviceAccountName: kata-deploy-sa
  Deployment intel-k8s nfd-master:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "nfd-master", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: nfd-master}
    containers:
      nfd-master:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
    serviceAccountName: intel-k8s-controller
    tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
--values=pools.yaml:
  CustomResourceDefinition nodefeatures.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturerules.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition nodefeaturegroups.nfd.k8s-sigs.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition noderesourcetopologies.topology.node.k8s.io:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition sgxdeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition fpgadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition gpudeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition qatdeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition dsadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition iaadeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition npudeviceplugins.deviceplugin.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition acceleratorfunctions.fpga.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  CustomResourceDefinition fpgaregions.fpga.intel.com:
    labels: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: crds}
  Namespace intel-k8s:
    labels: {team: platform, pod-security.kubernetes.io/enforce: privileged, pod-security.kubernetes.io/audit: privileged, pod-security.kubernetes.io/warn: privileged, app.kubernetes.io/part-of: intel-k8s,
      app.kubernetes.io/component: namespace}
  ValidatingAdmissionPolicy intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicy intel-k8s-records:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicy intel-k8s-own-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ValidatingAdmissionPolicyBinding intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicyBinding intel-k8s-records:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ValidatingAdmissionPolicyBinding intel-k8s-own-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ResourceQuota intel-k8s intel-k8s-critical-pods:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: quota}
  SecurityContextConstraints intel-k8s:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: openshift}
  SecurityContextConstraints intel-k8s-root:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: openshift}
  ServiceAccount intel-k8s intel-k8s-plugin:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: openshift}
  PodMonitor intel-k8s intel-k8s:
    labels: {team: platform, release: prometheus, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: monitoring}
  ConfigMap intel-k8s intel-k8s-dashboard:
    labels: {team: platform, grafana_dashboard: '1', app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: monitoring}
    data: [intel-k8s.json]
  PrometheusRule intel-k8s intel-k8s:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: monitoring}
  ConfigMap intel-k8s intel-k8s-values:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: values}
    data: [values.json]
  ServiceAccount intel-k8s intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRole intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ClusterRoleBinding intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Role intel-k8s intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  RoleBinding intel-k8s intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  ConfigMap intel-k8s nfd-master-conf:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    data: [nfd-master.conf]
  Service intel-k8s intel-k8s-webhook:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: {app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    ports:
    - {name: https, port: 443, targetPort: https}
  PodDisruptionBudget intel-k8s intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Certificate intel-k8s intel-k8s-webhook:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Issuer intel-k8s intel-k8s-webhook-ca:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Certificate intel-k8s intel-k8s-webhook-ca:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  Issuer intel-k8s intel-k8s-self-signed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
  FpgaRegion intel-k8s arria10:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10-nlb0:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10-nlb3:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s arria10.dcp1.0:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb0-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.0-nlb3-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s arria10.dcp1.1:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb0-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.1-nlb3-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s arria10.dcp1.2:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb0-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s arria10.dcp1.2-nlb3-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  FpgaRegion intel-k8s d5005:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb0-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb0-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb3-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-nlb3-preprogrammed:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  AcceleratorFunction intel-k8s d5005-matrix-mult-orchestrated:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-mappings}
  PriorityClass intel-k8s-verify:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: verify}
  NodeFeatureRule intel-k8s-devices:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  NodeFeatureRule intel-k8s-gpu-models:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  NodeFeatureRule site:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: rules}
  ConfigMap intel-k8s nfd-worker-conf:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    data: [nfd-worker.conf]
  ServiceAccount intel-k8s intel-k8s-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ClusterRole intel-k8s-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ClusterRoleBinding intel-k8s-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  Role intel-k8s intel-k8s-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  RoleBinding intel-k8s intel-k8s-node:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
  ServiceAccount intel-k8s intel-k8s-fpga-plugin:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  ClusterRole intel-k8s-fpga-plugin:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  ClusterRoleBinding intel-k8s-fpga-plugin:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: fpga-plugin}
  DeviceClass sgx.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass sgx-provision.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass fpga.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass gpu.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass gpu-vfio.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass qat.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass dsa.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass iaa.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  DeviceClass npu.intel.com:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: dra}
  GpuDevicePlugin claims:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: gpu-plugin}
    spec:
      nodeSelector: {pool: claims}
      allocation: dra
      dra: {consumableCapacity: true}
      tolerations:
      - {key: gpu, operator: Exists}
  GpuDevicePlugin media:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: gpu-plugin}
    spec:
      nodeSelector: {pool: media}
      sharedDevNum: 8
      provisioning: {virtualFunctions: 2}
      tolerations:
      - {key: gpu, operator: Exists}
  GpuDevicePlugin none:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: gpu-plugin}
    spec:
      nodeSelector: {pool: none}
      disabled: true
      tolerations:
      - {key: gpu, operator: Exists}
  QatDevicePlugin crypto:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: qat-plugin}
    spec:
      nodeSelector: {pool: crypto}
      kernelVfDrivers: [4xxxvf]
      provisioning: {services: dc, autoReset: true}
      tolerations:
      - {key: gpu, operator: Exists}
  MutatingWebhookConfiguration zzzz-intel-k8s:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    sgx.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: intel-k8s, name: intel-k8s-webhook, port: 443, path: /mutate--v1-pod}
      failurePolicy: Fail
    fpga.mutator.webhooks.intel.com:
      clientConfig:
        service: {namespace: intel-k8s, name: intel-k8s-webhook, port: 443, path: /pods}
      failurePolicy: Fail
  DaemonSet intel-k8s intel-k8s-agent:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "agent", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {team: platform, tier: node, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: agent}
    containers:
      agent:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 8080}
        resources:
          requests: {cpu: 10m, memory: 96Mi}
          limits: {memory: 192Mi}
    serviceAccountName: intel-k8s-node
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {key: gpu, operator: Exists}
    - {operator: Exists, effect: NoExecute}
  Deployment intel-k8s intel-k8s-controller:
    labels: {team: platform, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    selector: '{"matchLabels": {"app.kubernetes.io/component": "controller", "app.kubernetes.io/part-of": "intel-k8s"}}'
    podLabels: {team: platform, tier: control, app.kubernetes.io/part-of: intel-k8s, app.kubernetes.io/component: controller}
    containers:
      controller:
        image: registry.example.com/intel-k8s:1
        ports:
        - {name: http, containerPort: 9445}
        - {name: https, containerPort: 9444}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
    serviceAccountName: intel-k8s-controller
    imagePullSecrets:
    - {name: key}
    tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
    - {key: control, operator: Exists}
