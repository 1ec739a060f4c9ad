import itertools
import time
from collections import defaultdict

import pytest

from intel_k8s.devices.families.qat.family import FAMILY, NEEDS, prefer
from intel_k8s.devices.families.qat.options import QatOptions
from intel_k8s.devices.families.qat.rebind import prepare
from intel_k8s.devices.families.qat.services import format_services
from intel_k8s.devices.model.device import Mount
from intel_k8s.doctor.machine.scan import read_everything
from intel_k8s.host import writes
from intel_k8s.host.machine import FolderHost, LiveHost, MemoryHost
from intel_k8s.host.snapshot import Recorder
from tests.devices.support import changed, device, ids, machine, paths, pci_path, problem, scan
from tests.support import eventually, lay_out, memory_host

CY = ["0000:6b:00.1", "0000:6b:00.2"]
DC = ["0000:70:00.1", "0000:70:00.2"]
PF, VF = pci_path("0000:6b:00.0"), pci_path(CY[0])
DEBUG = "/sys/kernel/debug/qat_4xxx_0000:6b:00.0"
DRIVERS = "/sys/bus/pci/drivers"
ON_THE_KERNELS_DRIVER = f"""
    {VF}/driver -> ../../../bus/pci/drivers/4xxxvf
    {VF}/driver_override =
    {DRIVERS}/4xxxvf/unbind =
    {DRIVERS}/vfio-pci/bind =
    {DRIVERS}/vfio-pci/new_id =
"""


def test_functions_are_named_by_service_and_get_their_vfio_group():
    found = scan(
        "qat", machine("qat", "/sys/kernel/iommu_groups/32/name = vfio-noiommu\n/dev/vfio/noiommu-32 c 1:3")
    )
    assert ids(found) == {"cy": CY, "dc": DC}
    assert paths(found, CY[0]) == ["/dev/vfio/31", "/dev/vfio/vfio"]
    assert paths(found, CY[1]) == ["/dev/vfio/noiommu-32", "/dev/vfio/vfio"]
    assert device(found, CY[0]).numa_nodes == (0,)


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (f"{PF}/qat/cfg_services = asym;sym", "cy"),
        (f"{PF}/qat/cfg_services = asym;sym;dc", "asym-sym-dc"),
        (f"{PF}/qat/cfg_services =", "generic"),
        (f"{PF}/qat/cfg_services = no good/name", "generic"),
        (f"{PF}/qat/state = down", "generic"),
        (
            f"{PF}/qat/state = down\n{DEBUG}/dev_cfg = [GENERAL]\n| A = 1\n| ServicesEnabled = sym;dc",
            "sym-dc",
        ),
        (f"{PF}/qat/state = down\n{DEBUG}/dev_cfg = [GENERAL]\n| ServicesEnabled =\n| A = 1", "generic"),
        (
            f"{PF}/qat/state = down\n{DEBUG}/dev_cfg = [GENERAL]\n| [KERNEL]\n| ServicesEnabled = sym",
            "generic",
        ),
    ],
)
def test_service_names(change, name):
    assert ids(scan("qat", machine("qat", change))) == {name: CY, "dc": DC}


@pytest.mark.parametrize("count", [0, 1, 2])
def test_decomp_with_any_other_services_is_a_resource_that_the_doctor_knows(count):
    for others in itertools.combinations(("sym", "asym", "dc"), count):
        services = format_services(frozenset({"decomp", *others}))
        [name] = ids(scan("qat", machine("qat", f"{PF}/qat/cfg_services = {services}"))).keys() - {"dc"}
        assert name == services.replace(";", "-")
        assert name in FAMILY.resource_names
        assert FAMILY.needs[name] == NEEDS


def test_a_device_that_resets_keeps_its_name_and_shows_its_health():
    resetting = machine("qat", f"{PF}/qat/state = down\n{DEBUG}/heartbeat/status = -1")
    found = scan("qat", resetting).after(scan("qat", machine("qat")))
    assert ids(found) == {"cy": CY, "dc": DC}
    assert [device(found, address).healthy for address in CY + DC] == [False, False, True, True]
    assert "0000:6b:00.0: unhealthy, because its heartbeat fails" in problem(found)
    assert device(scan("qat", machine("qat", remove=["/sys/kernel/debug"])), CY[0]).healthy


def test_a_virtual_machine_has_generic_functions_of_the_selected_generations():
    host = memory_host("""
        /sys/bus/pci/devices/10000:01:00.0/
        vendor = 0x8086
        device = 0x4941
        driver -> ../../drivers/vfio-pci
        iommu_group -> ../../../../kernel/iommu_groups/5
        /sys/bus/pci/devices/0001:02:00.0/
        vendor = 0x8086
        device = 0x37c9
        driver -> ../../drivers/igb_uio
        uio/uio3/
    """)
    newer = scan("qat", host)
    older = scan("qat", host, kernel_vf_drivers="c6xxvf", dpdk_driver="igb_uio")

    assert ids(newer) == {"generic": ["10000:01:00.0"]}
    assert problem(newer) == "0001:02:00.0: its generation is not selected; add c6xxvf to --kernel-vf-drivers"
    assert paths(older, "0001:02:00.0") == ["/dev/uio3"]
    assert device(older, "0001:02:00.0").mounts == (
        Mount(*["/sys/class/uio/uio3/device"] * 2, read_only=False),
    )


@pytest.mark.parametrize(
    ("change", "offered", "reason"),
    [
        ({"add": ON_THE_KERNELS_DRIVER}, CY[1:], "bound to 4xxxvf; bind it to vfio-pci, or let the plugin"),
        ({"remove": [f"{VF}/iommu_group"]}, CY[1:], "intel_iommu=on"),
        ({"remove": ["/dev/vfio/31"]}, CY[1:], "no node in /dev/vfio"),
        ({"remove": [f"{PF}/virtfn0", f"{PF}/virtfn1"]}, [], "0000:6b:00.0: no virtual functions"),
        (
            {"remove": [f"{PF}/driver", f"{DRIVERS}/4xxx/0000:6b:00.0", "/proc/modules"]},
            [],
            "modprobe qat_4xxx",
        ),
    ],
)
def test_what_is_left_out_is_explained_and_the_rest_stays(change, offered, reason):
    found = scan("qat", machine("qat", **change))
    assert (ids(found).get("cy", []), ids(found)["dc"]) == (offered, DC)
    assert reason in problem(found)


def test_the_limit_counts_only_functions_that_are_offered():
    found = scan("qat", machine("qat", ON_THE_KERNELS_DRIVER), max_num_devices=2)
    assert ids(found) == {"cy": CY[1:], "dc": DC[:1]}
    assert f"{DC[1]}: beyond the first 2; raise --max-num-devices" in found.problems


@pytest.mark.parametrize(
    ("policy", "expected"), [(None, [DC[1], CY[1]]), ("packed", CY), ("balanced", [CY[0], DC[0]])]
)
def test_policies(policy, expected):
    assert prefer(QatOptions(allocation_policy=policy), [DC[1], CY[1], DC[0], CY[0]], [], 2) == expected


def written(root):
    files = [
        f"{DRIVERS}/4xxxvf/unbind",
        f"{VF}/driver_override",
        f"{DRIVERS}/vfio-pci/new_id",
        f"{DRIVERS}/vfio-pci/bind",
    ]
    return {
        path.name: text for file in files if (path := root / file[1:]).exists() and (text := path.read_text())
    }


@pytest.mark.parametrize(
    ("absent", "step"),
    [(None, {"driver_override": "vfio-pci"}), ("driver_override", {"new_id": "8086 4941"})],
)
def test_rebinding_moves_only_a_function_on_another_driver(tmp_path, absent, step):
    root = lay_out(tmp_path, changed("qat", ON_THE_KERNELS_DRIVER))
    if absent:
        (root / VF[1:] / absent).unlink()
    host = LiveHost(f"{root}/")

    assert prepare(host, QatOptions()) == prepare(host, QatOptions(qat_rebind=True, max_num_devices=0)) == []
    assert written(root) == {}
    assert prepare(host, QatOptions(qat_rebind=True)) == []
    assert written(root) == {"unbind": CY[0], **step, "bind": CY[0]}


@pytest.mark.parametrize(
    ("remove", "driver", "reason"),
    [([], "igb_uio", "run `modprobe igb_uio`"), ([f"{VF}/iommu_group"], "vfio-pci", "intel_iommu=on")],
)
def test_a_function_stays_with_its_driver_if_the_other_could_not_take_it(tmp_path, remove, driver, reason):
    root = lay_out(tmp_path, changed("qat", ON_THE_KERNELS_DRIVER, remove))
    [failure] = prepare(LiveHost(f"{root}/"), QatOptions(qat_rebind=True, dpdk_driver=driver))
    assert reason in str(failure)
    assert written(root) == {}


def test_a_write_that_fails_names_its_file(tmp_path):
    root = lay_out(tmp_path, changed("qat", f"{VF}/driver -> ../../../bus/pci/drivers/4xxxvf"))
    [failure] = prepare(LiveHost(f"{root}/"), QatOptions(qat_rebind=True))
    assert str(failure).startswith(f"{CY[0]}: cannot write {DRIVERS}/4xxxvf/unbind")


def test_a_recorded_machine_is_never_written_to(tmp_path):
    root = lay_out(tmp_path, changed("qat", ON_THE_KERNELS_DRIVER))
    with pytest.raises(OSError, match="is recorded"):
        writes.rebind(FolderHost(str(root)), CY[0], "vfio-pci")
    scan("qat", LiveHost(f"{root}/"), qat_rebind=True)
    assert written(root) == {}


@pytest.mark.parametrize(
    ("change", "options", "missing"),
    [
        (
            {"add": f"{VF}/driver -> igb_uio\n{VF}/uio/uio0/"},
            {"dpdk_driver": "igb_uio"},
            "/dev/uio0 is missing",
        ),
        ({"remove": ["/dev/vfio/vfio"]}, {}, "/dev/vfio/vfio is missing"),
    ],
)
def test_a_function_is_not_offered_without_its_device_files(change, options, missing):
    found = scan("qat", machine("qat", **change), **options)
    assert found.resources == {}
    assert any(missing in each for each in found.problems)


class RealHeartbeat(LiveHost):
    """Answers as the kernel does: -1 to a read within half a second of the last one that it accepted."""

    dead = False

    def __init__(self, prefix):
        super().__init__(prefix)
        self.accepted = defaultdict(time.monotonic)  # someone else has only just read each

    def raw_read(self, path, limit):
        if not path.endswith("heartbeat/status"):
            return super().raw_read(path, limit)
        if self.accepted[path] + 0.5 > time.monotonic():
            return b"-1\n\0"
        self.accepted[path] = time.monotonic()
        return b"-1\n\0" if self.dead else b"0\n\0"


def test_a_heartbeat_that_is_read_too_soon_is_no_failure_and_is_not_recorded_as_one(tmp_path):
    host = RealHeartbeat(f"{lay_out(tmp_path, changed('qat'))}/")
    assert [scan("qat", host).problems for _ in range(3)] == [[], [], []]
    read_everything(recorder := Recorder(host))
    assert scan("qat", MemoryHost(recorder.tree)).problems == []

    host.dead = True
    assert "heartbeat fails" in eventually(lambda: scan("qat", host).problems)[0]
