import errno
import os

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.host.machine import FolderHost, LiveHost
from intel_k8s.host.opening import open_host
from intel_k8s.host.samples import load_sample, sample_files, sample_names
from tests.support import lay_out, memory_host

MACHINE = """
/sys/devices/pci0/card/
vendor =  0x8086
driver -> ../../../bus/pci/drivers/i915
/sys/class/drm/card0 -> ../../devices/pci0/card
/usr/lib/os-release = ID=inside
/etc/
os-release -> /usr/lib/os-release
climbing -> ../../../../../../../../usr/lib/os-release
outside -> /etc/passwd
loop -> loop
/dev/accel c 1:3
"""


@pytest.fixture(params=["memory", "folder", "prefix"])
def host(request, tmp_path):
    if request.param == "memory":
        return memory_host(MACHINE)
    lay_out(tmp_path, MACHINE)
    if request.param == "folder":
        return FolderHost(str(tmp_path))
    for folder in list(tmp_path.iterdir()):
        folder.rename(tmp_path / f"host-{folder.name}")
    return LiveHost(f"{tmp_path}/host-")


def test_every_kind_of_machine_reads_alike(host):
    assert host.attrs("/sys/class/drm/card0", ["vendor", "absent"]) == {"vendor": "0x8086"}
    assert host.names("/sys/class/drm/card0") == ["driver", "vendor"]
    assert host.names("/absent") == host.names("/dev/accel") == []
    assert host.glob("/sys/class/*/card[0-9]/vendor") == ["/sys/class/drm/card0/vendor"]
    assert host.resolve("/sys/class/drm/card0/..") == "/sys/devices/pci0"
    assert host.link_name("/sys/class/drm/card0/driver") == "i915"
    assert not host.exists("/sys/class/drm/card0/driver")
    assert host.is_device("/dev/accel")
    assert not host.is_device("/dev")
    assert host.read("/sys") is None
    with pytest.raises(OSError, match=os.strerror(errno.EFBIG)):
        host.read_bytes("/etc/os-release", limit=3)


def test_links_resolve_inside_the_machine(host):
    assert host.read("/etc/os-release") == host.read("/etc/climbing") == "ID=inside"
    assert host.read("/etc/outside") is None
    assert host.read("/etc/loop") is None


def test_a_recorded_machine_has_no_processor_but_its_own(tmp_path):
    assert open_host(root=str(tmp_path)).cpuid() is None
    assert open_host(root=str(tmp_path)).unprefixed.read("/proc/sys/kernel/osrelease") is None


def test_a_pipe_where_a_file_belongs_does_not_block(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert FolderHost(str(tmp_path)).read("/pipe") is None
    assert not LiveHost().read(f"{tmp_path}/pipe")


def test_a_prefix_with_nothing_under_it_is_an_error(tmp_path):
    with pytest.raises(SetupError, match="nothing is mounted"):
        open_host(prefix=f"{tmp_path}/host-")


@pytest.mark.parametrize("name", sample_names())
def test_samples_load_and_say_that_they_are_simulated(name):
    assert "/etc/os-release" in load_sample(name)
    assert sample_files()[name].read_text().startswith("# Simulated")
