"""Every change that we make to a machine: writes to sysfs, and programming FPGAs.

On a recorded machine, each change raises OSError.
"""

import contextlib
import errno
import fcntl
import os
import struct
from typing import NamedTuple

from intel_k8s.host.deadline import with_deadline
from intel_k8s.host.machine import Host

WRITE_SECONDS = 20  # a driver may take several to restart a device

# From the kernel's linux/fpga-dfl.h, and its forerunner in the OPAE driver, whose request ends in a status.
DFL_PORT_PR = 0xB680
DFL_PORT_PR_LAYOUT = struct.Struct("=IIIIQ")  # argsz, flags, port_id, buffer_size, buffer_address
OPAE_PORT_PR = 0xB580
OPAE_PORT_PR_LAYOUT = struct.Struct("=IIIIQ8x")


class Write(NamedTuple):
    """One value for one file in sysfs. The driver's answer is the write's errno."""

    path: str
    value: str


def _open(host: Host, path: str, flags: int) -> int:
    if host.recorded:
        raise OSError(errno.EROFS, f"{host.description} is recorded, so it is never changed", path)
    resolved = host.resolve(path)
    if resolved is None or (local := host.local_path(resolved)) is None:
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return os.open(local, flags)


def write(host: Host, path: str, value: str) -> None:
    """Write a value to a file in sysfs.

    Raises OSError, which names the file, or BlockedError, after which the write may still take effect.
    """

    def make() -> None:
        with open(_open(host, path, os.O_WRONLY | os.O_TRUNC), "wb", buffering=0) as file:
            file.write(value.encode())

    try:
        with_deadline(host.local_path(path) or path, make, WRITE_SECONDS)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error


def is_held_open(host: Host, device_file: str) -> bool:
    """Whether a process has open a device file that admits one user at a time, such as a VFIO group."""
    try:
        os.close(_open(host, device_file, os.O_RDONLY | os.O_NONBLOCK))
    except OSError as error:
        return error.errno == errno.EBUSY
    return False


def rebind(host: Host, address: str, driver: str) -> None:
    """Move a PCI function to another driver. Raises OSError, which names the file."""
    device, drivers = f"/sys/bus/pci/devices/{address}", "/sys/bus/pci/drivers"
    if current := host.link_name(f"{device}/driver"):
        write(host, f"{drivers}/{current}/unbind", address)
    try:
        write(host, f"{device}/driver_override", driver)
    except OSError:
        # With only /sys/bus/pci writable, as in Intel's DaemonSet, the driver has to learn the ID instead.
        ids = " ".join(
            value.removeprefix("0x") for value in host.attrs(device, ("vendor", "device")).values()
        )
        with contextlib.suppress(OSError):  # it knows the ID already, or else binding fails below
            write(host, f"{drivers}/{driver}/new_id", ids)
    if host.link_name(f"{device}/driver") != driver:  # a new ID binds by itself
        write(host, f"{drivers}/{driver}/bind", address)


def bind_as_usual(host: Host, address: str) -> None:
    """Give a PCI function back to the driver that the kernel would choose. Raises OSError."""
    device = f"/sys/bus/pci/devices/{address}"
    write(host, f"{device}/driver_override", "\n")
    if current := host.link_name(f"{device}/driver"):
        write(host, f"/sys/bus/pci/drivers/{current}/unbind", address)
    write(host, "/sys/bus/pci/drivers_probe", address)


def program_port(host: Host, fme_node: str, port_number: int, bitstream: memoryview, *, opae: bool) -> None:
    """Load a raw bitstream into an FPGA's port, through its management device. Raises OSError."""
    import ctypes  # the device plugin has no use for it

    request, layout = (OPAE_PORT_PR, OPAE_PORT_PR_LAYOUT) if opae else (DFL_PORT_PR, DFL_PORT_PR_LAYOUT)
    descriptor = _open(host, fme_node, os.O_RDWR)
    try:
        address = ctypes.addressof(ctypes.c_char.from_buffer(bitstream))
        argument = bytearray(layout.pack(layout.size, 0, port_number, len(bitstream), address))
        fcntl.ioctl(descriptor, request, argument)
    finally:
        os.close(descriptor)
