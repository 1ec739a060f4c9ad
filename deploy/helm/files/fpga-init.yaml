# Written by `make deploy`.
container:
  name: intel-fpga-initcontainer
  image: ""
  imagePullPolicy: IfNotPresent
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
volume:
  name: intel-fpga-sw
  hostPath:
    path: /opt/intel/fpga-sw
    type: DirectoryOrCreate
