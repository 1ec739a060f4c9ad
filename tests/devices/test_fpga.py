import pytest

from tests.devices.support import ARRIA10, NLB0, NLB3, device, ids, machine, paths, pci_path, problem, scan
from tests.support import memory_host

FIRST = pci_path("0000:3b:00.0")
CARD = f"{FIRST}/fpga_region/region0"
AFU_FILE = f"{CARD}/dfl-port.0/afu_id"
INTERFACE_FILE = f"{CARD}/dfl-fme.0/dfl-fme-region.0/fpga_region/region1/compat_id"
REGION = f"region-{ARRIA10}"
NLB0_NAME = "af-ce4.d84.zkiWk5jwXzOUbVYHCL4QithCTcSko8QT-J5DNoP5BAs"


@pytest.mark.parametrize(("sample", "prefix"), [("fpga", "dfl"), ("fpga-opae", "intel-fpga")])
def test_the_three_modes_under_either_driver(sample, prefix):
    port, fme = f"{prefix}-port.0", f"{prefix}-fme.0"
    af, region, devel = (scan("fpga", machine(sample), mode=mode) for mode in ("af", "region", "regiondevel"))

    assert ids(af)[NLB0_NAME] == ids(scan("fpga", machine(sample), legacy_names=True))[f"af-{NLB0}"] == [port]
    assert ids(region)[REGION][0] == ids(devel)[REGION][0] == fme
    assert paths(af, port) == paths(region, fme) == [f"/dev/{port}"]
    assert paths(devel, fme) == [f"/dev/{port}", f"/dev/{fme}"]
    assert device(af, port).numa_nodes == device(region, fme).numa_nodes == (0,)
    assert device(region, fme).annotations == (("com.intel.fpga.mode", "fpga.intel.com/region"),)
    assert device(region, fme).cdi == (
        "intel.cdi.k8s.io/fpga",
        fme,
        {
            "hooks": [
                {
                    "hookName": "createRuntime",
                    "path": "/opt/intel/fpga-sw/intel-fpga-crihook",
                    "env": [f"ALLOCATED_FPGA_PORTS={port}"],
                }
            ]
        },
    )
    assert (device(af, port).cdi, device(devel, fme).cdi, device(devel, fme).annotations) == (None, None, ())


def test_a_region_has_all_its_ports_also_that_of_a_virtual_function():
    host = machine(
        "fpga",
        f"""
        {CARD}/dfl-port.2/afu_id = {NLB0}
        /sys/class/fpga_region/region9/dfl-port.3/afu_id = {NLB0.upper()}
        /sys/class/fpga_region/region9/device/physfn -> {FIRST}
        /dev/dfl-port.2 c 240:2
        /dev/dfl-port.3 c 240:3
        """,
    )
    assert paths(scan("fpga", host, mode="region"), "dfl-fme.0") == [f"/dev/dfl-port.{n}" for n in (0, 2, 3)]
    assert ids(scan("fpga", host))[NLB0_NAME] == ["dfl-port.0", "dfl-port.2", "dfl-port.3"]


def test_a_port_without_its_fme_has_only_its_legacy_name():
    host = memory_host(f"/sys/class/fpga_region/region0/dfl-port.0/afu_id = {NLB0}\n/dev/dfl-port.0 =")
    assert ids(scan("fpga", host, legacy_names=True)) == {f"af-{NLB0}": ["dfl-port.0"]}
    assert "no management device" in problem(scan("fpga", host))


def test_a_port_whose_interface_is_unknown_outlasts_the_end_of_legacy_names():
    host = machine("fpga", unreadable=[INTERFACE_FILE])
    before = scan("fpga", host, legacy_names=True)
    assert "dfl-port.0" in ids(scan("fpga", host).after(before))[f"af-{NLB0}"]


@pytest.mark.parametrize(
    ("mode", "file", "names"), [("af", AFU_FILE, "dfl-port.{}"), ("region", INTERFACE_FILE, "dfl-fme.{}")]
)
def test_a_card_that_reads_as_all_ones_is_unhealthy(mode, file, names):
    found = scan("fpga", machine("fpga", f"{file} = {'f' * 32}"), mode=mode)
    assert [device(found, names.format(number)).healthy for number in (0, 1)] == [False, True]
    assert problem(found).startswith(f"{names.format(0)}: unhealthy")


def test_a_busy_port_keeps_its_place_until_its_new_function_shows():
    before = scan("fpga", machine("fpga"), legacy_names=True)
    busy = machine("fpga", unreadable=[AFU_FILE])
    during = scan("fpga", busy, legacy_names=True).after(before)
    after = scan("fpga", machine("fpga", f"{AFU_FILE} = {NLB3}"), legacy_names=True).after(during)

    assert during.resources == before.resources
    assert ids(after) == {f"af-{NLB3}": ["dfl-port.0", "dfl-port.1"]}
    assert scan("fpga", busy, mode="region") == scan("fpga", machine("fpga"), mode="region")


@pytest.mark.parametrize(
    ("mode", "change", "reason"),
    [
        ("af", {"add": f"{AFU_FILE} = not hex"}, "its afu_id is wrong"),
        ("af", {"add": f"{AFU_FILE} = {NLB0[1:]}"}, "odd number of digits"),
        ("af", {"add": f"{INTERFACE_FILE} = {'a' * 40}"}, "its compat_id is wrong"),
        ("af", {"remove": [AFU_FILE]}, "it has no afu_id"),
        ("af", {"remove": ["/dev/dfl-port.0"]}, "/dev/dfl-port.0 is missing"),
        ("af", {"remove": [f"{CARD}/dfl-port.0"]}, "0000:3b:00.0: it has no port"),
        ("af", {"remove": [CARD, f"{FIRST}/driver", "/proc/modules"]}, "modprobe dfl_pci"),
        ("region", {"remove": [INTERFACE_FILE]}, "dfl-fme.0 shows no interface ID"),
        ("region", {"remove": ["/dev/dfl-fme.0"]}, "/dev/dfl-fme.0 is missing"),
    ],
)
def test_a_broken_card_is_explained_and_the_other_stays(mode, change, reason):
    found = scan("fpga", machine("fpga", **change), mode=mode)
    assert list(ids(found).values()) == [["dfl-port.1" if mode == "af" else "dfl-fme.1"]]
    assert reason in problem(found)
