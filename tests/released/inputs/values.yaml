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
