# Sets of values for the chart. Between them they change every one.
defaults: {}
default:
  devices: [fpga, qat]
  fpgaMode: preprogrammed
  resources: {plugin: {limits: {memory: 1Gi}}}
agent:
  part: agent
  image: example.com/other:2
  namespace: other
  pullSecret: key
  tolerations: [{key: a, operator: Exists}]
  resources: {controller: {limits: {memory: 1Gi}}, node: {requests: {cpu: 70m}}}
  failurePolicy: Ignore
  workerConfig: "core: {labelSources: [cpu]}"
epc-register: {part: epc-register, fpgaMode: orchestrated}
nfd: {part: nfd, transport: grpc}
kata:
  part: none
  resources: {kata: {limits: {memory: 1Gi}}}
  kata: {enabled: true, image: "example.com/kata:stable", shape: script, distribution: rke2}
confidential:
  image: {repository: example.com/other, tag: "3", pullPolicy: Always}
  aesmd: {image: "example.com/aesmd:1", pccsUrl: "https://pccs.example.com/sgx/certification/v4/", caSecret: pccs}
  kata: {enabled: true, shims: [qemu, qemu-tdx]}
scaling:
  startupTaints: [example.com/starting]
  cleanUpFailedPods: true
  nfd: {trustedNamespaces: [vendor]}
  monitoring: {podNames: true}
cards:
  plugins: {gpu: {intel-k8s: {cards: [{integrated: true, resourceName: igpu, sharedDevNum: 10}]}}}
beside-nfd: {nfd: {enabled: false}}
