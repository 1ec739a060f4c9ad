"""IAA for claims."""

from intel_k8s.devices.idxd.dra import queue_driver

DRIVER = queue_driver("iaa", "`dedicated` or `shared`.")
