import gzip

import pytest

from intel_k8s.host.machine import FolderHost, LiveHost, MemoryHost
from intel_k8s.host.opening import open_host
from intel_k8s.host.samples import load_sample
from intel_k8s.nfd.features.sources import SOURCES
from intel_k8s.nfd.rules.check import KNOWN_FEATURES
from tests.nfd.features.support import config, discover, labels, pci, processor
from tests.support import lay_out

CPU = "/sys/devices/system/cpu"
ACTIVE = f"""
    {CPU}/intel_pstate/status = active
    {CPU}/intel_pstate/no_turbo = 0
    {CPU}/cpufreq/policy0/affected_cpus = 0
    {CPU}/cpufreq/policy0/scaling_governor = performance
    {CPU}/cpufreq/policy1/scaling_governor = powersave
"""
USB = """
    /sys/bus/usb/devices/1-1/
    bDeviceClass = 00
    idVendor = 046d
    idProduct = 0825
    serial = ABC123
    1-1:1.0/bInterfaceClass = 0e
    1-1:1.1/bInterfaceClass = 01
    /sys/bus/usb/devices/1-1:1.0 -> 1-1/1-1:1.0
"""
RELEASE = "/proc/sys/kernel/osrelease = 6.1.0\n"

# A machine, and its labels. A name alone has the value true.
CASES = {
    "empty": ("", ""),
    "pstate": (
        ACTIVE + f"{CPU}/cpufreq/policy1/affected_cpus =",
        "cpu-pstate.status=active cpu-pstate.turbo cpu-pstate.scaling_governor=performance",
    ),
    "governors-differ": (
        ACTIVE + f"{CPU}/cpufreq/policy1/affected_cpus = 1",
        "cpu-pstate.status=active cpu-pstate.turbo",
    ),
    "pstate-off": (f"{CPU}/intel_pstate/status = off\n{CPU}/intel_pstate/no_turbo = 0", ""),
    "cstate": (
        f"{CPU}/cpuidle/current_driver = intel_idle\n/sys/module/intel_idle/parameters/max_cstate = 0",
        "cpu-cstate.enabled=false",
    ),
    "other-idle-driver": (
        f"{CPU}/cpuidle/current_driver = acpi_idle\n/sys/module/intel_idle/parameters/max_cstate = 9",
        "",
    ),
    "threads-one-offline": (
        "/sys/bus/cpu/devices/cpu0/\n/sys/bus/cpu/devices/cpu1/topology/thread_siblings_list = 1,3",
        "cpu-hardware_multithreading",
    ),
    "hybrid": (
        "/sys/devices/cpu_atom/cpus = 4-7\n/sys/devices/cpu_core/cpus = 0-3",
        "cpu-cpu_atom cpu-cpu_core",
    ),
    "tdx-host": ("/sys/module/kvm_intel/parameters/tdx = Y", "cpu-security.tdx.enabled"),
    "nx-gzip": ("/sys/devices/vio/ibm,compression-v1/nx_gzip_caps/", "cpu-coprocessor.nx_gzip"),
    "selinux": ("/sys/fs/selinux/enforce = 1", "kernel-selinux.enabled"),
    "selinux-permissive": ("/sys/fs/selinux/enforce = 0", ""),
    "numa": ("/sys/bus/node/devices/node0/\n/sys/bus/node/devices/node1/", "memory-numa"),
    "swap": ("/proc/swaps =\n| Filename Type\n| /swap file", "memory-swap"),
    "blank-swap-line": ("/proc/swaps =\n| Filename Type\n|", ""),
    "nvdimm": ("/sys/bus/nd/devices/dax0.0/devtype = nd_dax", "memory-nv.present memory-nv.dax"),
    "sriov": (
        "/sys/class/net/eth0/device/\nsriov_totalvfs = 8\nsriov_numvfs = 0",
        "network-sriov.capable",
    ),
    "pci": (
        pci("0001:01:00.0", "0b40") + "sriov_totalvfs = 16" + pci("0000:00:1f.0", "0601"),
        "pci-0b40_8086.present pci-0b40_8086.sriov.capable",
    ),
    "usb": (USB, "usb-0e_046d_0825.present"),
    "solid-state": ("/sys/block/nvme0n1/queue/rotational = 0", "storage-nonrotationaldisk"),
    "spinning": ("/sys/block/sda/queue/rotational = 1\n/sys/block/vda/", ""),
    "os": (
        "/etc/os-release -> ../usr/lib/os-release\n/usr/lib/os-release =\n| ID='alma'\r\n| VERSION_ID=\"9\"",
        "system-os_release.ID=alma system-os_release.VERSION_ID=9 system-os_release.VERSION_ID.major=9",
    ),
    "free-text-version": (
        '/etc/os-release =\n| ID=centos\n| VERSION_ID="7 (Core)"',
        "system-os_release.ID=centos",
    ),
    "rdma": (
        pci("0000:3b:00.0", "0200", "15b3") + "/proc/modules =\n| ib_uverbs 1 0\n| rdma_ucm 1 0",
        "rdma.capable rdma.available",
    ),
    "iommu-is-off-by-default": ("/sys/class/iommu/dmar0/", ""),
}


@pytest.mark.parametrize(("machine", "expected"), CASES.values(), ids=CASES.keys())
def test_labels(machine, expected):
    found = discover(machine)
    pairs = (word.partition("=") for word in expected.split())
    assert labels(found) == {key: value or "true" for key, _, value in pairs}
    assert not found.failed


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ("5.4.51-v8+", ["5.4.51-v8", "5", "4", "51"]),
        ("4.9.140-l4t-r32.3.1+g47e7e1cb0b49", ["4.9.140-l4t-r32.3.1_g47e7e1cb0b49", "4", "9", "140"]),
        ("6.1-rc1", ["6.1-rc1", "6", "1", ""]),
        ("5.15.153.1-microsoft", ["5.15.153.1-microsoft", "5", "15", "153"]),
        ("6.12.95+deb12-amd64", ["6.12.95_deb12-amd64", "6", "12", "95"]),
    ],
)
def test_kernel_version(release, expected):
    assert list(labels(discover(f"/proc/sys/kernel/osrelease = {release}")).values()) == expected


@pytest.mark.parametrize(
    "path", ["/boot/config-6.1.0", "/usr/src/linux-rt-6.1.0/.config", "/lib/modules/6.1.0/build/.config"]
)
def test_kernel_config_is_found(path):
    machine = RELEASE + f'{path} =\n| CONFIG_A=m\n| # CONFIG_B is not set\n| CONFIG_C="x"\n| CONFIG_D=1'
    found = discover(machine, "sources: {kernel: {configOpts: [A, B, C]}}")
    assert found.features.attributes["kernel.config"] == {"A": "m", "C": "x", "D": "1"}
    assert {k: v for k, v in labels(found).items() if "config" in k} == {
        "kernel-config.A": "true",
        "kernel-config.C": "x",
    }


def test_the_first_readable_kernel_config_wins_and_an_edit_is_noticed(tmp_path):
    host = FolderHost(
        str(lay_out(tmp_path, RELEASE + "/boot/config-6.1.0 = CONFIG_A=boot\n/own = CONFIG_A=own"))
    )

    def option(options=""):
        return discover(host, options).features.attributes["kernel.config"]["A"]

    (tmp_path / "proc/config.gz").write_bytes(gzip.compress(b"CONFIG_A=proc\n")[:-9])
    assert option() == "boot"
    (tmp_path / "proc/config.gz").write_bytes(gzip.compress(b"CONFIG_A=proc\n"))
    assert option() == "proc"
    assert option("sources: {kernel: {kconfigFile: /own}}") == "own"
    assert "/gone is missing" in discover(host, "sources: {kernel: {kconfigFile: /gone}}").problems[0]


def test_modules():
    machine = RELEASE + "/proc/modules = idxd 1 0 - Live 0x0\n"
    assert discover(machine).features.flags == {"kernel.loadedmodule": {"idxd"}}
    machine += "/lib/modules/6.1.0/modules.builtin = kernel/drivers/vfio/vfio-pci.ko"
    assert discover(machine).features.flags["kernel.enabledmodule"] == {"idxd", "vfio-pci"}


def test_huge_pages():
    found = discover("""
        /sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages = 0
        /sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages = 4
    """)
    expected = {"enabled": "true", "hugepages-2Mi": "0", "hugepages-1Gi": "4"}
    assert found.features.attributes["memory.hugepages"] == expected


def test_interfaces_leave_out_what_cannot_be_read_without_a_word():
    found = discover("""
        /sys/class/net/bonding_masters = bond0
        /sys/class/net/ifb0/mtu = 1500
        /sys/class/net/ifb0/speed/
        /sys/class/net/eth0/device/
    """)
    assert found.features.instances["network.virtual"] == [{"name": "ifb0", "mtu": "1500"}]
    assert found.features.instances["network.device"] == [{"name": "eth0"}]
    assert not found.problems


def test_one_unreadable_pci_function_hides_no_other():
    found = discover("/sys/bus/pci/devices/0000:00:00.0/class = 0x060000" + pci("0000:00:02.0", "0300"))
    assert labels(found) == {"pci-0300_8086.present": "true"}
    assert found.problems == ["pci: 0000:00:00.0 is left out: cannot read its vendor"]


@pytest.mark.parametrize(
    ("settings", "expected", "warnings"),
    [
        ("deviceClassWhitelist: [0300], deviceLabelFields: [device, class]", ["pci-0300_1234.present"], 0),
        ("deviceClassWhitelist: [0B], deviceLabelFields: [colour]", ["pci-0b40_8086.present"], 1),
        ("deviceClassWhitelist: []", [], 0),
    ],
)
def test_pci_settings(settings, expected, warnings):
    found = discover(
        pci("0000:00:02.0", "0300") + pci("0000:01:00.0", "0b40"), f"sources: {{pci: {{{settings}}}}}"
    )
    assert (list(labels(found)), len(found.problems)) == (expected, warnings)


def test_a_usb_device_of_class_zero_is_an_instance_for_each_interface():
    assert [each["class"] for each in discover(USB).features.instances["usb.device"]] == ["0e", "01"]


def test_legacy_adds_the_old_names_and_takes_none_away():
    machine = "/sys/class/iommu/dmar0/\n/sys/firmware/uv/prot_virt_host = 1" + pci(
        "0000:3b:00.0", "0200", "15b3"
    )
    today, legacy = (labels(discover(machine, legacy=legacy)) for legacy in (False, True))
    assert legacy == today | dict.fromkeys(("iommu-enabled", "cpu-se.enabled", "custom-rdma.capable"), "true")
    assert labels(discover(open_host(sample="sgx-server"), legacy=True))["cpu-sgx.enabled"] == "true"


@pytest.mark.parametrize("name", sorted(SOURCES.keys() - {"panic_fake"}))
@pytest.mark.parametrize("host", [LiveHost(), open_host(sample="everything")], ids=["live", "sample"])
def test_every_source_keeps_to_its_own_names(name, host):
    found = discover(host, feature_sources=name, label_sources=name)
    assert not found.failed
    for feature in [*found.features.flags, *found.features.attributes, *found.features.instances]:
        assert feature.startswith(f"{name}.")
        assert feature in KNOWN_FEATURES, "`rules check` would call it a misspelling"
    assert not SOURCES[name].prefixed or all(key.startswith(f"{name}-") for key in labels(found))


def test_a_prefix_moves_the_machine_but_not_the_kernels_release(tmp_path):
    lay_out(tmp_path, "/host-etc/os-release = ID=mounted\n/host-sys/block/sda/queue/rotational = 0")
    found = discover(LiveHost(f"{tmp_path}/host-"))
    assert labels(found)["system-os_release.ID"] == "mounted"
    assert found.features.instances["storage.block"] == [{"name": "sda", "rotational": "0"}]
    assert (
        found.features.attributes["kernel.version"]
        == discover(LiveHost()).features.attributes["kernel.version"]
    )


def test_a_quoted_kernel_option_is_text_and_no_switch():
    machine = RELEASE + '/boot/config-6.1.0 =\n| CONFIG_A="y"\n| CONFIG_B=y'
    found = labels(discover(machine, "sources: {kernel: {configOpts: [A, B]}}"))
    assert (found["kernel-config.A"], found["kernel-config.B"]) == ("y", "true")


def test_a_list_with_no_value_is_empty_and_not_the_default():
    host = MemoryHost(load_sample("everything"))
    options = """
        sources:
          cpu: {cpuid: {attributeBlacklist: }}
          kernel: {configOpts: }
          pci: {deviceClassWhitelist: }
          usb:
    """
    found = labels(discover(host, options))
    assert "cpu-cpuid.SSE2" in found
    assert not [name for name in found if name.startswith(("pci-", "kernel-config."))]
    assert config(options).sources.usb == config().sources.usb


def test_only_the_features_that_nfd_leaves_empty_are_published_empty():
    """It matters to `DoesNotExist`, which holds on an empty feature and fails on a missing one."""
    found = discover(processor() + "/sys/devices/system/cpu/cpuidle/", legacy=True).features
    empty = {name for name, elements in (found.attributes | found.instances).items() if not elements}
    cpu = {f"cpu.{name}" for name in ("coprocessor", "cpuid", "pstate", "rdt", "security", "sst", "topology")}
    assert empty == cpu | {"local.feature", "local.label", "memory.nv", "usb.device"}
