# Written by `make deploy`.

# default, agent, epc-register, nfd, or none for Kata alone.
part: default

# Our image, as the nodes pull it.
image: localhost/intel-k8s:0.1.0

# Empty means the release's namespace, or intel-k8s if that is default.
namespace: ""

# A Secret in that namespace with which to pull images.
pullSecret: ""

# For all our pods.
tolerations: []

# An empty plugin entry leaves the plugins' resources to the operator.
resources:
  controller:
    requests:
      cpu: 50m
      memory: 128Mi
    limits:
      memory: 512Mi
  node:
    requests:
      cpu: 10m
      memory: 96Mi
    limits:
      memory: 192Mi
  plugin: {}
  kata: {}

# The device families. The plugin for qat rebinds virtual functions, so it is left out.
devices:
- sgx
- fpga
- gpu
- dsa
- iaa
- npu

# crd, preprogrammed, orchestrated.
fpgaMode: crd

# Fail or Ignore, for a pod that asks for SGX or an FPGA while the webhook is away.
failurePolicy: Fail

# The text of nfd-worker.conf.
workerConfig: |
  # NFD's worker config, such as core.labelSources and sources.custom, goes here.

# nodefeature; or grpc, with the part nfd.
transport: nodefeature

# Kata Containers' installer. An empty shape follows the image's tag.
kata:
  enabled: false
  image: quay.io/kata-containers/kata-deploy:3.20.0
  shape: ""
  distribution: k8s
