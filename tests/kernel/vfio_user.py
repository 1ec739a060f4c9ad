"""Usage: vfio_user.py ADDRESS group|device. Opens a PCI function as DPDK does, and holds it until killed."""

import fcntl
import os
import signal
import struct
import sys

# From the kernel's linux/vfio.h.
SET_IOMMU, SET_CONTAINER, GET_DEVICE_FD = 0x3B66, 0x3B68, 0x3B6A
TYPE1_IOMMU = 1

address, how = sys.argv[1:]
number = os.path.basename(os.readlink(f"/sys/bus/pci/devices/{address}/iommu_group"))
group = os.open(f"/dev/vfio/{number}", os.O_RDWR)
if how == "device":
    container = os.open("/dev/vfio/vfio", os.O_RDWR)
    fcntl.ioctl(group, SET_CONTAINER, struct.pack("i", container))
    fcntl.ioctl(container, SET_IOMMU, TYPE1_IOMMU)
    fcntl.ioctl(group, GET_DEVICE_FD, bytearray(f"{address}\0".encode()))
print("opened", file=sys.stderr, flush=True)
signal.pause()
