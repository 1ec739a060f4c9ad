# The same file serves `helm install --values`, `intel-k8s install --values` and `intel-k8s manifests --values`.
# docs/helm.md is the guide, and docs/values.md the reference.

# False leaves everything out. A parent chart can name it as the dependency's `condition`.
enabled: true

# What to install:
#   default       a controller, and one agent on each node for labels and devices
#   agent         the same
#   epc-register  SGX alone, with no CRD
#   nfd           labels alone
#   none          Kata alone
part: default

# Our image, as the nodes pull it. Build the Containerfile and push it to your registry.
# It can also be one name, such as registry.example.com/intel-k8s:1.0.
image:
  # Required.
  repository: ""
  # Empty means the chart's version, unless there is a digest.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent

# Empty means the release's namespace, or intel-k8s if that is `default`. It must allow host mounts.
namespace: ""

# Secrets in that namespace with which to pull images: one by name, or a list as in a pod.
pullSecret: ""
imagePullSecrets: []

# Labels for every object but the CRDs, and for our pods.
commonLabels: {}

# For all our pods, the controller's too. For tainted pools, use node.tolerations.
tolerations: []

# Keys of taints that our pods tolerate, and that we remove when a node's devices are ready.
startupTaints: []

# Delete the pods that a reboot left failed for want of a device, if a controller replaces them.
cleanUpFailedPods: false

# Requests and limits. `null` removes one of ours.
resources:
  controller:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  node:
    requests: {cpu: 10m, memory: 96Mi}
    limits: {memory: 192Mi}
  # A plugin in a pod of its own, such as the FPGA's, unless its pool has some.
  plugin: {}
  kata: {}

# The Deployment of the master, the webhook and the operator.
controller:
  # Unset means 2, or 1 with the part nfd.
  # replicas: 2
  priorityClassName: system-cluster-critical
  nodeSelector: {}
  # Replicas prefer the control plane's nodes, and then different nodes. Each kind of affinity replaces ours.
  affinity: {}
  tolerations: []
  topologySpreadConstraints: []
  podLabels: {}
  podAnnotations: {}
  # Such as --nfd-master.enable-taints.
  extraArgs: []
  extraEnv: []
  # The container's. Each field replaces ours of that name.
  securityContext: {}
  podSecurityContext: {}

# The pods on nodes: the agent, and the plugins that have a pod of their own.
node:
  priorityClassName: system-node-critical
  nodeSelector: {}
  affinity: {}
  # [{operator: Exists}] runs them on every tainted node.
  tolerations: []
  topologySpreadConstraints: []
  podLabels: {}
  podAnnotations: {}
  # For the agent, such as --nfd-worker.sleep-interval=5m.
  extraArgs: []
  extraEnv: []
  securityContext: {}
  podSecurityContext: {}
  # Empty means a tenth of the nodes at a time. Allow no surge: an old plugin's exit zeroes the new one's count.
  updateStrategy: {}

# The families to serve on every node that has them. qat is left out, because its plugin takes virtual
# functions from the kernel's driver.
devices: [sgx, fpga, gpu, dsa, iaa, npu]

# Pools: family -> name -> the spec, as of a GpuDevicePlugin. The name intel-k8s changes the one that we ship.
plugins: {}
#   gpu:
#     media: {sharedDevNum: 8, nodeSelector: {pool: media}}
#   sgx:
#     intel-k8s: {enclaveLimit: 20}

# Bring the DeviceClasses if a pool has allocation: dra. False leaves the missing ones to the operator.
deviceClasses: true

# How FPGA names are mapped: crd, preprogrammed or orchestrated.
fpgaMode: crd

nfd:
  # False if the cluster has its own NFD. We then bring only our rules.
  enabled: true
  # The namespaces whose NodeFeatures count, beside ours, such as gpu-operator. Each can label any node. "*" is all.
  trustedNamespaces: []

topologyUpdater:
  # Publish what each NUMA node has left, for a NUMA-aware scheduler. It runs beside the worker, whose pod then
  # reads the kubelet's folder as root.
  enabled: false

# nfd-worker.conf, as a mapping or as text. In a mapping, quote IDs such as "0300".
workerConfig: null

# nfd-master.conf, likewise. Empty leaves the ConfigMap nfd-master-conf to you.
masterConfig: null

# NodeFeatureRules: name -> list of rules.
rules: {}
#   storage:
#     - name: nvme
#       labels: {example.com/nvme: "true"}
#       matchFeatures:
#         - feature: kernel.loadedmodule
#           matchExpressions: {nvme: {op: Exists}}

# How workers reach the master: nodefeature; or grpc, with the part nfd.
transport: nodefeature

# Fail or Ignore: what happens to a pod that asks for SGX or an FPGA while the webhook is away.
failurePolicy: Fail

webhook:
  # A private GKE cluster's API server reaches only 443 and 10250.
  port: 9443
  # For an API server that cannot reach pods, as on EKS with another CNI. Metrics then take the next port.
  hostNetwork: false

# Without cert-manager, the webhook issues and renews its own certificate.
certManager:
  enabled: false
  # Such as {kind: ClusterIssuer, name: internal-ca}. Empty makes a CA for this purpose.
  issuerRef: {}

# Objects for the Prometheus Operator, each with the labels that your Prometheus selects it by.
monitoring:
  podMonitor:
    enabled: false
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  # A ConfigMap with our Grafana dashboard. It has the label grafana_dashboard: "1", and those that you add.
  dashboard:
    enabled: false
    labels: {}
  # Measure each pod's GPU load and memory, and its EPC. Our pods on nodes can then read every process.
  usageByPod: false
  # Name pods in metrics, which any pod can read. Unset means on with podMonitor, dashboard or usageByPod.
  podNames: null

# The host's folders. docs/platforms.md has those of each platform.
paths:
  # The kubelet's --root-dir.
  kubelet: /var/lib/kubelet
  # --root-dir does not move this one.
  devicePlugins: /var/lib/kubelet/device-plugins
  cdi: /var/run/cdi
  # It must be writable and allow programs.
  fpgaHook: /opt/intel/fpga-sw

# Adds SecurityContextConstraints, and leaves user IDs to OpenShift.
openshift: false

# Kata Containers' installer.
kata:
  enabled: false
  image: quay.io/kata-containers/kata-deploy:3.20.0
  # dbus, script, binary or confined. Empty follows the image's tag.
  shape: ""
  # k8s, k3s, rke2, k0s or microk8s.
  distribution: k8s
  # Each gets a RuntimeClass. Add qemu-tdx for TDX guests.
  shims: [qemu, clh, fc]

# The daemon that makes quotes for a node's enclaves.
aesmd:
  # Your image of Intel's aesmd. With one, it runs on each SGX node.
  image: ""
  # Your PCCS, such as https://pccs:8081/sgx/certification/v4/.
  pccsUrl: ""
  # A Secret whose ca.crt has signed the PCCS's certificate. Empty means the image's own CAs.
  caSecret: ""
