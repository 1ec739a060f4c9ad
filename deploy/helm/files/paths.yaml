# Written by `make deploy`.
- name: devicePlugins
  usual: /var/lib/kubelet/device-plugins
- name: kubelet
  usual: /var/lib/kubelet
- name: cdi
  usual: /var/run/cdi
