labelWhiteList: "^[a-z]"
extraLabelNs: [a.example, b.example]
denyLabelNs: "*.example,c.example"
resourceLabels: [a]
enableTaints: true
resyncPeriod: 2h
nfdApiParallelism: 4
leaderElection: {leaseDuration: 15s, renewDeadline: 10s, retryPeriod: 2000000000}
klog: {v: 1}
restrictions:
  allowOverwrite: false
  nodeFeatureNamespaceSelector:
    matchLabels: {team: a}
    matchExpressions: [{key: tier, operator: In, values: [x]}]
