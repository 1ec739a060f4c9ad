{{- /* Written by `make deploy`. */}}
{{- if .Values.kata.enabled }}
{{- $shape := include "intel-k8s.kataShape" . }}
{{- if ne $shape "dbus" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kata-deploy-sa
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: kata
{{- end }}
{{- if ne $shape "dbus" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kata-deploy-role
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
{{- if eq $shape "script" }}
  - apiGroups:
    - apps
    resources:
    - daemonsets
    verbs:
    - list
{{- end }}
{{- if ne $shape "script" }}
  - apiGroups:
    - ""
    resources:
    - nodes/proxy
    verbs:
    - get
{{- end }}
{{- if ne $shape "script" }}
  - apiGroups:
    - apps
    resources:
    - daemonsets
    verbs:
    - get
    - list
    - watch
{{- end }}
{{- end }}
{{- if ne $shape "dbus" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kata-deploy-rb
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: kata
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kata-deploy-role
subjects:
- kind: ServiceAccount
  name: kata-deploy-sa
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
{{- if eq $shape "dbus" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kata-label-node
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: kata
{{- end }}
{{- if eq $shape "dbus" }}
---
apiVersion: rbac.authorization.k8s.io/v1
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
{{- end }}
{{- if eq $shape "dbus" }}
---
apiVersion: rbac.authorization.k8s.io/v1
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
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
{{- end }}
---
apiVersion: node.k8s.io/v1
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
{{- if ne $shape "confined" }}
    memory: 160Mi
{{- end }}
{{- if eq $shape "confined" }}
    memory: 320Mi
{{- end }}
scheduling:
  nodeSelector:
    katacontainers.io/kata-runtime: "true"
---
apiVersion: node.k8s.io/v1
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
---
apiVersion: node.k8s.io/v1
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
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kata-deploy
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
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
{{- if ne $shape "dbus" }}
      serviceAccountName: kata-deploy-sa
{{- end }}
{{- if eq $shape "dbus" }}
      serviceAccountName: kata-label-node
{{- end }}
      enableServiceLinks: false
      containers:
        -
          name: kube-kata
          imagePullPolicy: IfNotPresent
          command:
{{- if and (ne $shape "dbus") (ne $shape "script") }}
            - /usr/bin/kata-deploy
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "script") }}
            - install
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "confined") }}
            - bash
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "confined") }}
            - -c
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "confined") }}
            - /opt/kata-artifacts/scripts/kata-deploy.sh install
{{- end }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
{{- if ne $shape "dbus" }}
            - name: DEBUG
              value: "false"
{{- end }}
{{- if eq $shape "script" }}
            - name: SHIMS
              value: qemu clh fc
{{- end }}
{{- if eq $shape "script" }}
            - name: DEFAULT_SHIM
              value: qemu
{{- end }}
{{- if eq $shape "script" }}
            - name: CREATE_RUNTIMECLASSES
              value: "false"
{{- end }}
{{- if eq $shape "script" }}
            - name: CREATE_DEFAULT_RUNTIMECLASS
              value: "false"
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "script") }}
            - name: SHIMS_X86_64
              value: qemu clh fc
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "script") }}
            - name: DEFAULT_SHIM_X86_64
              value: qemu
{{- end }}
{{- if eq $shape "confined" }}
            - name: DAEMONSET_NAME
              value: kata-deploy
{{- end }}
{{- if eq $shape "confined" }}
            -
              name: K8S_DISTRIBUTION
{{- if eq .Values.kata.distribution "k8s" }}
              value: k8s
{{- end }}
{{- if eq .Values.kata.distribution "k3s" }}
              value: k3s
{{- end }}
{{- if eq .Values.kata.distribution "rke2" }}
              value: rke2
{{- end }}
{{- if eq .Values.kata.distribution "k0s" }}
              value: k0s
{{- end }}
{{- if eq .Values.kata.distribution "microk8s" }}
              value: microk8s
{{- end }}
{{- end }}
{{- if eq $shape "confined" }}
            - name: HEALTH_PORT
              value: "8090"
{{- end }}
          securityContext:
{{- if and (ne $shape "binary") (ne $shape "script") }}
            privileged: false
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "confined") }}
            privileged: true
{{- end }}
{{- if eq $shape "confined" }}
            readOnlyRootFilesystem: true
{{- end }}
{{- if eq $shape "confined" }}
          readinessProbe:
            httpGet:
              path: /readyz
              port: 8090
{{- end }}
{{- if ne $shape "confined" }}
          lifecycle:
            preStop:
              exec:
                command:
{{- if eq $shape "binary" }}
                  - /usr/bin/kata-deploy
{{- end }}
{{- if eq $shape "binary" }}
                  - cleanup
{{- end }}
{{- if ne $shape "binary" }}
                  - bash
{{- end }}
{{- if ne $shape "binary" }}
                  - -c
{{- end }}
{{- if ne $shape "binary" }}
                  - /opt/kata-artifacts/scripts/kata-deploy.sh cleanup
{{- end }}
{{- end }}
          volumeMounts:
            - name: crio-conf
              mountPath: /etc/crio/
            - name: containerd-conf
              mountPath: /etc/containerd/
{{- if and (ne $shape "dbus") (ne $shape "confined") }}
            - name: host
              mountPath: /host/
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "script") }}
            - name: kata-artifacts
              mountPath: /opt/kata/
{{- end }}
{{- if eq $shape "dbus" }}
            - name: dbus
              mountPath: /var/run/dbus
{{- end }}
{{- if eq $shape "confined" }}
            - name: systemd-units
              mountPath: /etc/systemd/system
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "script") }}
            -
              name: systemd
{{- if ne $shape "dbus" }}
              mountPath: /run/systemd/private
{{- end }}
{{- if eq $shape "dbus" }}
              mountPath: /run/systemd
{{- end }}
{{- end }}
{{- if eq $shape "dbus" }}
            - name: local-bin
              mountPath: /usr/local/bin/
{{- end }}
{{- if eq $shape "confined" }}
            - name: run-lock
              mountPath: /host-run-lock
{{- end }}
{{- if eq $shape "confined" }}
            - name: tmp
              mountPath: /tmp
{{- end }}
{{- if eq $shape "confined" }}
            - name: boot
              mountPath: /boot
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: machine-id
              mountPath: /host-machine-id
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: host-bin
              mountPath: /host-bin
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: host-sbin
              mountPath: /host-sbin
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: host-usr-bin
              mountPath: /host-usr/bin
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: host-usr-sbin
              mountPath: /host-usr/sbin
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: usr-local-bin
              mountPath: /host-usr-local/bin
              readOnly: true
{{- end }}
{{- if eq $shape "confined" }}
            - name: usr-local-sbin
              mountPath: /host-usr-local/sbin
              readOnly: true
{{- end }}
          image: {{ toJson (.Values.kata.image) }}
{{- if .Values.resources.kata }}
          resources: {{ toJson (.Values.resources.kata) }}
{{- end }}
      volumes:
        - name: crio-conf
          hostPath:
            path: /etc/crio/
        -
          name: containerd-conf
          hostPath:
{{- if eq .Values.kata.distribution "k8s" }}
            path: /etc/containerd/
{{- end }}
{{- if eq .Values.kata.distribution "k3s" }}
            path: /var/lib/rancher/k3s/agent/etc/containerd/
{{- end }}
{{- if eq .Values.kata.distribution "rke2" }}
            path: /var/lib/rancher/rke2/agent/etc/containerd/
{{- end }}
{{- if eq .Values.kata.distribution "k0s" }}
            path: /etc/k0s/containerd.d/
{{- end }}
{{- if eq .Values.kata.distribution "microk8s" }}
            path: /var/snap/microk8s/current/args/
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "confined") }}
        - name: host
          hostPath:
            path: /
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "script") }}
        - name: kata-artifacts
          hostPath:
            path: /opt/kata/
            type: DirectoryOrCreate
{{- end }}
{{- if eq $shape "dbus" }}
        - name: dbus
          hostPath:
            path: /var/run/dbus
{{- end }}
{{- if eq $shape "confined" }}
        - name: systemd-units
          hostPath:
            path: /etc/systemd/system
            type: DirectoryOrCreate
{{- end }}
{{- if and (ne $shape "binary") (ne $shape "script") }}
        -
          name: systemd
          hostPath:
{{- if ne $shape "dbus" }}
            path: /run/systemd/private
{{- end }}
{{- if eq $shape "dbus" }}
            path: /run/systemd
{{- end }}
{{- if ne $shape "dbus" }}
            type: Socket
{{- end }}
{{- end }}
{{- if eq $shape "dbus" }}
        - name: local-bin
          hostPath:
            path: /usr/local/bin/
{{- end }}
{{- if eq $shape "confined" }}
        - name: run-lock
          hostPath:
            path: /run/lock
{{- end }}
{{- if eq $shape "confined" }}
        - name: tmp
          emptyDir: {}
{{- end }}
{{- if eq $shape "confined" }}
        - name: boot
          hostPath:
            path: /boot
{{- end }}
{{- if eq $shape "confined" }}
        - name: machine-id
          hostPath:
            path: /etc/machine-id
{{- end }}
{{- if eq $shape "confined" }}
        - name: host-bin
          hostPath:
            path: /bin
{{- end }}
{{- if eq $shape "confined" }}
        - name: host-sbin
          hostPath:
            path: /sbin
{{- end }}
{{- if eq $shape "confined" }}
        - name: host-usr-bin
          hostPath:
            path: /usr/bin
{{- end }}
{{- if eq $shape "confined" }}
        - name: host-usr-sbin
          hostPath:
            path: /usr/sbin
{{- end }}
{{- if eq $shape "confined" }}
        - name: usr-local-bin
          hostPath:
            path: /usr/local/bin
{{- end }}
{{- if eq $shape "confined" }}
        - name: usr-local-sbin
          hostPath:
            path: /usr/local/sbin
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "confined") }}
      hostPID: true
{{- end }}
{{- if and (ne $shape "dbus") (ne $shape "script") }}
      terminationGracePeriodSeconds: 600
{{- end }}
{{- if .Values.pullSecret }}
      imagePullSecrets:
      - name: {{ toJson (.Values.pullSecret) }}
{{- end }}
{{- if .Values.tolerations }}
      tolerations:
{{- range .Values.tolerations }}
      - {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
