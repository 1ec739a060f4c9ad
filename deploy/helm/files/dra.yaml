# Written by `make deploy`.
mounts:
- volume:
    name: plugins-registry
    hostPath:
      path: /var/lib/kubelet/plugins_registry
      type: DirectoryOrCreate
  volumeMount:
    name: plugins-registry
    mountPath: /var/lib/kubelet/plugins_registry
env:
- name: POD_NAME
  valueFrom:
    fieldRef:
      fieldPath: metadata.name
movedEnv:
- name: POD_NAME
  valueFrom:
    fieldRef:
      fieldPath: metadata.name
- name: INTEL_K8S_DEVICE_PLUGIN__HOST_CDI_DIR
  value: /%folder%
usualCdi: /var/run/cdi
toleration:
  operator: Exists
  effect: NoExecute
