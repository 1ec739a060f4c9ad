{{- /* Written by `make deploy`. */}}
{{- if eq .Values.part "nfd" }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: nfd-worker
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-worker
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 10%
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: nfd-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: nfd-worker
    spec:
{{- if ne .Values.transport "grpc" }}
      automountServiceAccountToken: true
{{- end }}
{{- if eq .Values.transport "grpc" }}
      automountServiceAccountToken: false
{{- end }}
      enableServiceLinks: false
      containers:
        -
          name: nfd-worker
          image: {{ toJson (.Values.image) }}
          imagePullPolicy: IfNotPresent
          args:
            - --role=nfd-worker
            - --metrics-bind-address=:8080
            - --host-prefix=/host-
{{- if eq .Values.transport "grpc" }}
            - --server=nfd-master:8080
{{- end }}
          env:
          - name: NODE_NAME
            valueFrom:
              fieldRef:
                fieldPath: spec.nodeName
          envFrom:
          - configMapRef:
              name: intel-k8s-settings
              optional: true
          ports:
          - name: http
            containerPort: 8080
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          resources: {{ toJson (.Values.resources.node) }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            seccompProfile:
              type: RuntimeDefault
            runAsNonRoot: true
            runAsUser: 65534
            runAsGroup: 65534
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - name: host-sys
            mountPath: /host-sys
            readOnly: true
          - name: host-boot
            mountPath: /host-boot
            readOnly: true
          - name: host-etc-os-release
            mountPath: /host-etc/os-release
            readOnly: true
          - name: host-lib
            mountPath: /host-lib
            readOnly: true
          - name: host-usr
            mountPath: /host-usr
            readOnly: true
          - name: host-proc-swaps
            mountPath: /host-proc/swaps
            readOnly: true
          - name: nfd-worker-conf
            mountPath: /etc/kubernetes/node-feature-discovery
            readOnly: true
          - name: nfd-worker-custom
            mountPath: /etc/kubernetes/node-feature-discovery/custom.d
            readOnly: true
          - name: features-d
            mountPath: /etc/kubernetes/node-feature-discovery/features.d
            readOnly: true
          - name: source-d
            mountPath: /etc/kubernetes/node-feature-discovery/source.d
            readOnly: true
{{- if ne .Values.transport "grpc" }}
      serviceAccountName: intel-k8s-node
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
      volumes:
      - name: host-sys
        hostPath:
          path: /sys
      - name: host-boot
        hostPath:
          path: /boot
      - name: host-etc-os-release
        hostPath:
          path: /etc/os-release
      - name: host-lib
        hostPath:
          path: /lib
      - name: host-usr
        hostPath:
          path: /usr
      - name: host-proc-swaps
        hostPath:
          path: /proc/swaps
      - name: nfd-worker-conf
        configMap:
          name: nfd-worker-conf
          optional: true
      - name: nfd-worker-custom
        configMap:
          name: nfd-worker-custom
          optional: true
      - name: features-d
        hostPath:
          path: /etc/kubernetes/node-feature-discovery/features.d
          type: DirectoryOrCreate
      - name: source-d
        hostPath:
          path: /etc/kubernetes/node-feature-discovery/source.d
          type: DirectoryOrCreate
      nodeSelector:
        kubernetes.io/os: linux
{{- end }}
{{- if eq .Values.part "nfd" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: nfd-master
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: nfd-master
spec:
  replicas: 1
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: nfd-master
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: nfd-master
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
        -
          name: nfd-master
          image: {{ toJson (.Values.image) }}
          imagePullPolicy: IfNotPresent
          args:
            - --role=nfd-master
{{- if eq .Values.transport "grpc" }}
            - --metrics-bind-address=:8081
{{- end }}
{{- if eq .Values.transport "grpc" }}
            - --grpc-port=8080
{{- end }}
{{- if ne .Values.transport "grpc" }}
            - --metrics-bind-address=:8080
{{- end }}
{{- if ne .Values.transport "grpc" }}
            - --enable-leader-election
{{- end }}
          env:
          - name: NODE_NAME
            valueFrom:
              fieldRef:
                fieldPath: spec.nodeName
          envFrom:
          - configMapRef:
              name: intel-k8s-settings
              optional: true
          ports:
            -
              name: http
{{- if eq .Values.transport "grpc" }}
              containerPort: 8081
{{- end }}
{{- if ne .Values.transport "grpc" }}
              containerPort: 8080
{{- end }}
{{- if eq .Values.transport "grpc" }}
            - name: grpc
              containerPort: 8080
{{- end }}
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          resources: {{ toJson (.Values.resources.controller) }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            seccompProfile:
              type: RuntimeDefault
            runAsNonRoot: true
            runAsUser: 65534
            runAsGroup: 65534
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
          - name: nfd-master-conf
            mountPath: /etc/kubernetes/node-feature-discovery
            readOnly: true
      serviceAccountName: intel-k8s-controller
{{- if .Values.pullSecret }}
      imagePullSecrets:
      - name: {{ toJson (.Values.pullSecret) }}
{{- end }}
      tolerations:
        - key: node-role.kubernetes.io/control-plane
          operator: Exists
          effect: NoSchedule
{{- if .Values.tolerations }}
{{- range .Values.tolerations }}
        - {{ toJson . }}
{{- end }}
{{- end }}
      volumes:
      - name: nfd-master-conf
        configMap:
          name: nfd-master-conf
          optional: true
      nodeSelector:
        kubernetes.io/os: linux
{{- end }}
{{- if eq .Values.part "epc-register" }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: intel-k8s-sgx
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: sgx
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 10%
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: sgx
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: sgx
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
      - name: sgx
        image: {{ toJson (.Values.image) }}
        imagePullPolicy: IfNotPresent
        args:
        - --role=epc-hook,device-plugin
        - --metrics-bind-address=:8080
        - --host-prefix=/host-
        - --epc-hook.register
        - --epc-hook.node-label
        - --epc-hook.daemon
        - --device-plugin.devices=sgx
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        envFrom:
        - configMapRef:
            name: intel-k8s-settings
            optional: true
        ports:
        - name: http
          containerPort: 8080
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 180
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 4
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        resources: {{ toJson (.Values.resources.node) }}
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          seccompProfile:
            type: RuntimeDefault
          runAsUser: 0
          seLinuxOptions:
            type: container_device_plugin_t
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: kubeletsockets
          mountPath: /var/lib/kubelet/device-plugins
        - name: host-dev
          mountPath: /host-dev
          readOnly: true
        - name: host-sys
          mountPath: /host-sys
          readOnly: true
        - name: cdi
          mountPath: /var/run/cdi
      serviceAccountName: intel-k8s-node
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
      volumes:
      - name: kubeletsockets
        hostPath:
          path: /var/lib/kubelet/device-plugins
      - name: host-dev
        hostPath:
          path: /dev
      - name: host-sys
        hostPath:
          path: /sys
      - name: cdi
        hostPath:
          path: /var/run/cdi
          type: DirectoryOrCreate
      nodeSelector:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
{{- end }}
{{- if eq .Values.part "agent" }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: intel-k8s-agent
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: agent
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 10%
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: agent
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: agent
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
        -
          name: agent
          image: {{ toJson (.Values.image) }}
          imagePullPolicy: IfNotPresent
          args:
            - --role=nfd-worker,device-plugin
            - --metrics-bind-address=:8080
            - --host-prefix=/host-
{{- if has "sgx" .Values.devices }}
            - --device-plugin.devices=sgx
{{- end }}
{{- if has "fpga" .Values.devices }}
            - --device-plugin.devices=fpga
{{- end }}
{{- if has "gpu" .Values.devices }}
            - --device-plugin.devices=gpu
{{- end }}
{{- if has "qat" .Values.devices }}
            - --device-plugin.devices=qat
{{- end }}
{{- if has "dsa" .Values.devices }}
            - --device-plugin.devices=dsa
{{- end }}
{{- if has "iaa" .Values.devices }}
            - --device-plugin.devices=iaa
{{- end }}
{{- if has "npu" .Values.devices }}
            - --device-plugin.devices=npu
{{- end }}
{{- if and (has "fpga" .Values.devices) (ne .Values.fpgaMode "preprogrammed") }}
            - --device-plugin.fpga-mode=region
{{- end }}
{{- if and (eq .Values.fpgaMode "preprogrammed") (has "fpga" .Values.devices) }}
            - --device-plugin.fpga-mode=af
{{- end }}
{{- if and (eq .Values.fpgaMode "preprogrammed") (has "fpga" .Values.devices) }}
            - --device-plugin.legacy-names
{{- end }}
{{- if has "qat" .Values.devices }}
            - --device-plugin.qat-rebind
{{- end }}
          env:
          - name: NODE_NAME
            valueFrom:
              fieldRef:
                fieldPath: spec.nodeName
          envFrom:
          - configMapRef:
              name: intel-k8s-settings
              optional: true
          ports:
          - name: http
            containerPort: 8080
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          resources: {{ toJson (.Values.resources.node) }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            seccompProfile:
              type: RuntimeDefault
            runAsUser: 0
            seLinuxOptions:
              type: container_device_plugin_t
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: host-sys
              mountPath: /host-sys
              readOnly: true
            - name: host-boot
              mountPath: /host-boot
              readOnly: true
            - name: host-etc-os-release
              mountPath: /host-etc/os-release
              readOnly: true
            - name: host-lib
              mountPath: /host-lib
              readOnly: true
            - name: host-usr
              mountPath: /host-usr
              readOnly: true
            - name: host-proc-swaps
              mountPath: /host-proc/swaps
              readOnly: true
            - name: nfd-worker-conf
              mountPath: /etc/kubernetes/node-feature-discovery
              readOnly: true
            - name: nfd-worker-custom
              mountPath: /etc/kubernetes/node-feature-discovery/custom.d
              readOnly: true
            - name: features-d
              mountPath: /etc/kubernetes/node-feature-discovery/features.d
              readOnly: true
            - name: source-d
              mountPath: /etc/kubernetes/node-feature-discovery/source.d
              readOnly: true
            - name: kubeletsockets
              mountPath: /var/lib/kubelet/device-plugins
            - name: host-dev
              mountPath: /host-dev
              readOnly: true
{{- if has "qat" .Values.devices }}
            - name: host-sys-bus-pci
              mountPath: /host-sys/bus/pci
{{- end }}
{{- if has "qat" .Values.devices }}
            - name: host-sys-devices
              mountPath: /host-sys/devices
{{- end }}
{{- if or (has "gpu" .Values.devices) (has "sgx" .Values.devices) (has "fpga" .Values.devices) }}
            - name: cdi
              mountPath: /var/run/cdi
{{- end }}
      serviceAccountName: intel-k8s-node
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
      volumes:
        - name: host-sys
          hostPath:
            path: /sys
        - name: host-boot
          hostPath:
            path: /boot
        - name: host-etc-os-release
          hostPath:
            path: /etc/os-release
        - name: host-lib
          hostPath:
            path: /lib
        - name: host-usr
          hostPath:
            path: /usr
        - name: host-proc-swaps
          hostPath:
            path: /proc/swaps
        - name: nfd-worker-conf
          configMap:
            name: nfd-worker-conf
            optional: true
        - name: nfd-worker-custom
          configMap:
            name: nfd-worker-custom
            optional: true
        - name: features-d
          hostPath:
            path: /etc/kubernetes/node-feature-discovery/features.d
            type: DirectoryOrCreate
        - name: source-d
          hostPath:
            path: /etc/kubernetes/node-feature-discovery/source.d
            type: DirectoryOrCreate
        - name: kubeletsockets
          hostPath:
            path: /var/lib/kubelet/device-plugins
        - name: host-dev
          hostPath:
            path: /dev
{{- if has "qat" .Values.devices }}
        - name: host-sys-bus-pci
          hostPath:
            path: /sys/bus/pci
{{- end }}
{{- if has "qat" .Values.devices }}
        - name: host-sys-devices
          hostPath:
            path: /sys/devices
{{- end }}
{{- if or (has "gpu" .Values.devices) (has "sgx" .Values.devices) (has "fpga" .Values.devices) }}
        - name: cdi
          hostPath:
            path: /var/run/cdi
            type: DirectoryOrCreate
{{- end }}
{{- if has "fpga" .Values.devices }}
        - name: intel-fpga-sw
          hostPath:
            path: /opt/intel/fpga-sw
            type: DirectoryOrCreate
{{- end }}
      nodeSelector:
        kubernetes.io/os: linux
{{- if has "fpga" .Values.devices }}
      initContainers:
      - name: intel-fpga-initcontainer
        image: {{ toJson (.Values.image) }}
        imagePullPolicy: IfNotPresent
        resources: {{ toJson (.Values.resources.node) }}
        command:
        - sh
        - -c
        - cp -f /usr/local/lib/intel-k8s/intel-k8s /opt/intel/fpga-sw/.intel-fpga-crihook.new && mv -f /opt/intel/fpga-sw/.intel-fpga-crihook.new /opt/intel/fpga-sw/intel-fpga-crihook
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          seccompProfile:
            type: RuntimeDefault
          runAsUser: 0
          seLinuxOptions:
            type: container_device_plugin_init_t
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: intel-fpga-sw
          mountPath: /opt/intel/fpga-sw
{{- end }}
{{- end }}
{{- if eq .Values.part "default" }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: intel-k8s-worker
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: worker
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 10%
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: worker
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
      - name: worker
        image: {{ toJson (.Values.image) }}
        imagePullPolicy: IfNotPresent
        args:
        - --role=nfd-worker
        - --metrics-bind-address=:8080
        - --host-prefix=/host-
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        envFrom:
        - configMapRef:
            name: intel-k8s-settings
            optional: true
        ports:
        - name: http
          containerPort: 8080
        startupProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 180
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 4
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        resources: {{ toJson (.Values.resources.node) }}
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          seccompProfile:
            type: RuntimeDefault
          runAsNonRoot: true
          runAsUser: 65534
          runAsGroup: 65534
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: host-sys
          mountPath: /host-sys
          readOnly: true
        - name: host-boot
          mountPath: /host-boot
          readOnly: true
        - name: host-etc-os-release
          mountPath: /host-etc/os-release
          readOnly: true
        - name: host-lib
          mountPath: /host-lib
          readOnly: true
        - name: host-usr
          mountPath: /host-usr
          readOnly: true
        - name: host-proc-swaps
          mountPath: /host-proc/swaps
          readOnly: true
        - name: nfd-worker-conf
          mountPath: /etc/kubernetes/node-feature-discovery
          readOnly: true
        - name: nfd-worker-custom
          mountPath: /etc/kubernetes/node-feature-discovery/custom.d
          readOnly: true
        - name: features-d
          mountPath: /etc/kubernetes/node-feature-discovery/features.d
          readOnly: true
        - name: source-d
          mountPath: /etc/kubernetes/node-feature-discovery/source.d
          readOnly: true
      serviceAccountName: intel-k8s-node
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
      volumes:
      - name: host-sys
        hostPath:
          path: /sys
      - name: host-boot
        hostPath:
          path: /boot
      - name: host-etc-os-release
        hostPath:
          path: /etc/os-release
      - name: host-lib
        hostPath:
          path: /lib
      - name: host-usr
        hostPath:
          path: /usr
      - name: host-proc-swaps
        hostPath:
          path: /proc/swaps
      - name: nfd-worker-conf
        configMap:
          name: nfd-worker-conf
          optional: true
      - name: nfd-worker-custom
        configMap:
          name: nfd-worker-custom
          optional: true
      - name: features-d
        hostPath:
          path: /etc/kubernetes/node-feature-discovery/features.d
          type: DirectoryOrCreate
      - name: source-d
        hostPath:
          path: /etc/kubernetes/node-feature-discovery/source.d
          type: DirectoryOrCreate
      nodeSelector:
        kubernetes.io/os: linux
{{- end }}
{{- if and (ne .Values.part "nfd") (ne .Values.part "none") }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: intel-k8s-controller
  namespace: {{ toJson (include "intel-k8s.namespace" .) }}
  labels:
    app.kubernetes.io/part-of: intel-k8s
    app.kubernetes.io/component: controller
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/part-of: intel-k8s
      app.kubernetes.io/component: controller
  template:
    metadata:
      labels:
        app.kubernetes.io/part-of: intel-k8s
        app.kubernetes.io/component: controller
    spec:
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
        -
          name: controller
          image: {{ toJson (.Values.image) }}
          imagePullPolicy: IfNotPresent
          args:
{{- if eq .Values.part "epc-register" }}
            - --role=webhook
{{- end }}
{{- if eq .Values.part "agent" }}
            - --role=nfd-master,webhook
{{- end }}
{{- if eq .Values.part "default" }}
            - --role=nfd-master,webhook,operator
{{- end }}
            - --metrics-bind-address=:8080
            - --webhook.self-signed
{{- if and (eq .Values.fpgaMode "orchestrated") (ne .Values.part "epc-register") }}
            - --webhook.mode=orchestrated
{{- end }}
{{- if or (eq .Values.part "epc-register") (eq .Values.fpgaMode "preprogrammed") }}
            - --webhook.mode=preprogrammed
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "epc-register") }}
            - --webhook.mode=crd
{{- end }}
{{- if and (eq .Values.fpgaMode "crd") (ne .Values.part "epc-register") }}
            - --webhook.shared-mappings-namespace={{ include "intel-k8s.namespace" . }}
{{- end }}
{{- if ne .Values.part "epc-register" }}
            - --nfd-master.enable-leader-election
{{- end }}
{{- if eq .Values.part "default" }}
            - --operator.leader-elect
{{- end }}
{{- if eq .Values.part "default" }}
            - --operator.deviceplugin-namespace={{ include "intel-k8s.namespace" . }}
{{- end }}
{{- if eq .Values.part "default" }}
            - --operator.fpga-service-account=intel-k8s-fpga-plugin
{{- end }}
{{- if and (.Values.pullSecret) (eq .Values.part "default") }}
            - --operator.pull-secret={{ .Values.pullSecret }}
{{- end }}
          env:
          - name: NODE_NAME
            valueFrom:
              fieldRef:
                fieldPath: spec.nodeName
          envFrom:
          - configMapRef:
              name: intel-k8s-settings
              optional: true
          ports:
          - name: http
            containerPort: 8080
          - name: https
            containerPort: 9443
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          resources: {{ toJson (.Values.resources.controller) }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            seccompProfile:
              type: RuntimeDefault
            runAsNonRoot: true
            runAsUser: 65534
            runAsGroup: 65534
          terminationMessagePolicy: FallbackToLogsOnError
          lifecycle:
            preStop:
              sleep:
                seconds: 5
{{- if ne .Values.part "epc-register" }}
          volumeMounts:
          - name: nfd-master-conf
            mountPath: /etc/kubernetes/node-feature-discovery
            readOnly: true
{{- end }}
      serviceAccountName: intel-k8s-controller
{{- if .Values.pullSecret }}
      imagePullSecrets:
      - name: {{ toJson (.Values.pullSecret) }}
{{- end }}
      tolerations:
        - key: node-role.kubernetes.io/control-plane
          operator: Exists
          effect: NoSchedule
{{- if .Values.tolerations }}
{{- range .Values.tolerations }}
        - {{ toJson . }}
{{- end }}
{{- end }}
{{- if ne .Values.part "epc-register" }}
      volumes:
      - name: nfd-master-conf
        configMap:
          name: nfd-master-conf
          optional: true
{{- end }}
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/part-of: intel-k8s
                  app.kubernetes.io/component: controller
              topologyKey: kubernetes.io/hostname
{{- end }}
