# Written by `make deploy`.
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: kata-label-node
    namespace: '%namespace%'
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: node-labeler
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
  rules:
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - get
    - patch
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata:
    name: kata-label-node-rb
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: ClusterRole
    name: node-labeler
  subjects:
  - kind: ServiceAccount
    name: kata-label-node
    namespace: '%namespace%'
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: kata-deploy
    namespace: '%namespace%'
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
  spec:
    selector:
      matchLabels:
        name: kata-deploy
    updateStrategy:
      type: RollingUpdate
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
    template:
      metadata:
        labels:
          name: kata-deploy
      spec:
        serviceAccountName: kata-label-node
        enableServiceLinks: false
        containers:
        - name: kube-kata
          imagePullPolicy: IfNotPresent
          command:
          - bash
          - -c
          - /opt/kata-artifacts/scripts/kata-deploy.sh install
          env:
          - name: NODE_NAME
            valueFrom:
              fieldRef:
                fieldPath: spec.nodeName
          securityContext:
            privileged: false
          lifecycle:
            preStop:
              exec:
                command:
                - bash
                - -c
                - /opt/kata-artifacts/scripts/kata-deploy.sh cleanup
          volumeMounts:
          - name: crio-conf
            mountPath: /etc/crio/
          - name: containerd-conf
            mountPath: /etc/containerd/
          - name: kata-artifacts
            mountPath: /opt/kata/
          - name: dbus
            mountPath: /var/run/dbus
          - name: systemd
            mountPath: /run/systemd
          - name: local-bin
            mountPath: /usr/local/bin/
          image: quay.io/kata-containers/kata-deploy:3.20.0
        volumes:
        - name: crio-conf
          hostPath:
            path: /etc/crio/
        - name: containerd-conf
          hostPath:
            path: '%containerd%'
        - name: kata-artifacts
          hostPath:
            path: /opt/kata/
            type: DirectoryOrCreate
        - name: dbus
          hostPath:
            path: /var/run/dbus
        - name: systemd
          hostPath:
            path: /run/systemd
        - name: local-bin
          hostPath:
            path: /usr/local/bin/
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata:
    name: kata-qemu
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
  handler: kata-qemu
  overhead:
    podFixed:
      cpu: 250m
      memory: 160Mi
  scheduling:
    nodeSelector:
      katacontainers.io/kata-runtime: "true"
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata:
    name: kata-clh
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
  handler: kata-clh
  overhead:
    podFixed:
      cpu: 250m
      memory: 130Mi
  scheduling:
    nodeSelector:
      katacontainers.io/kata-runtime: "true"
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata:
    name: kata-fc
    labels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: kata
  handler: kata-fc
  overhead:
    podFixed:
      cpu: 250m
      memory: 130Mi
  scheduling:
    nodeSelector:
      katacontainers.io/kata-runtime: "true"
