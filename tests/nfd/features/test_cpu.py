import pytest

from intel_k8s.host.opening import open_host
from tests.nfd.features.support import bits, discover, labels, processor, spelling

AVX = (1, 0, {"eax": 0x000806F8, "ecx": bits(19, 20, 25, 26, 27, 28)})
WIDE = (7, 0, {"ebx": bits(5, 16), "ecx": bits(3), "edx": bits(24)})
ALL_STATE = (0xD, 0, {"eax": 0xE7})
GUEST = (1, 0, {"ecx": bits(31)})


def flags(*rows, **options):
    return discover(processor(*rows, **options)).features.flags["cpu.cpuid"]


@pytest.mark.parametrize(
    ("xcr0", "expected"),
    [(0x3, set()), (0x7, {"AVX", "AVX2"}), (0xE7, {"AVX", "AVX2", "AVX512F", "AMXTILE"})],
)
def test_wide_instructions_count_only_if_the_kernel_saves_their_registers(xcr0, expected):
    assert {
        flag for flag in flags(AVX, WIDE, (0xD, 0, {"eax": xcr0})) if flag[:3] in ("AVX", "AMX")
    } == expected


def test_amxfp8_is_not_the_bit_of_protection_keys():
    assert "AMXFP8" not in flags(AVX, WIDE, ALL_STATE)
    assert "AMXFP8" in flags(AVX, WIDE, ALL_STATE, (0x1E, 1, {"eax": bits(4)}))


def test_xsave_has_its_own_bits():
    assert flags((1, 0, {"ecx": bits(0)})) == {"SSE3"}
    assert flags((1, 0, {"ecx": bits(26, 27)})) == {"XSAVE", "OSXSAVE"}


def test_a_leaf_past_the_last_is_not_read():
    assert flags((7, 0, {"ebx": bits(29)}), last=6) == set()


def test_the_sample_server_reaches_every_level():
    found = discover(open_host(sample="sgx-server"))
    assert {f"X86_64_V{level}" for level in (1, 2, 3, 4)} <= found.features.flags["cpu.cpuid"]
    assert found.features.attributes["cpu.security"] == {"sgx.enabled": "true", "sgx.epc": str(8 << 30)}
    assert [key for key in labels(found) if "sgx" in key.lower()] == ["cpu-security.sgx.enabled"]


def test_the_sgx_flag_without_memory_is_not_sgx():
    assert discover(processor((7, 0, {"ebx": bits(2)}))).features.attributes["cpu.security"] == {}


@pytest.mark.parametrize(
    ("vendor", "signature", "expected"),
    [
        ("GenuineIntel", 0x000806F8, ("Intel", "6", "143")),
        ("AuthenticAMD", 0x00A10F11, ("AMD", "25", "17")),
        ("SomeoneElse!", 0x00010543, ("VendorUnknown", "5", "4")),
    ],
)
def test_model(vendor, signature, expected):
    found = labels(discover(processor((1, 0, {"eax": signature}), vendor=vendor)))
    assert tuple(found[f"cpu-model.{name}"] for name in ("vendor_id", "family", "id")) == expected


def signed(text):
    return processor(GUEST, (0x40000000, 0, dict(zip(("ebx", "ecx", "edx"), spelling(text), strict=True))))


CLOCKS = "/sys/devices/system/clocksource/clocksource0/available_clocksource"


@pytest.mark.parametrize(
    ("machine", "expected"),
    [
        (processor() + f"{CLOCKS} = kvm-clock", "none"),
        (signed("KVMKVMKVM"), "kvm"),
        (signed("New (hyper)"), "New_hyper"),
        (processor(GUEST) + f"{CLOCKS} = tsc kvm-clock acpi_pm", "kvm"),
        (processor(GUEST) + f"{CLOCKS} = hyperv_clocksource_tsc_page", "msvm"),
        (processor(GUEST) + "/sys/devices/virtual/dmi/id/sys_vendor = VMware, Inc.", "vmware"),
        (processor(GUEST), "unknown"),
    ],
)
def test_hypervisor(machine, expected):
    assert labels(discover(machine))["cpu-model.hypervisor"] == expected


@pytest.mark.parametrize(
    ("lists", "legacy", "expected"),
    [
        ("{}", False, "AESNI OSXSAVE XSAVE"),
        ("{attributeBlacklist: [XSAVE, SSE4.1]}", False, "AESNI OSXSAVE SSE42"),
        ("{attributeBlacklist: [AESNI], attributeWhitelist: [AESNI, SSE42]}", False, "AESNI SSE42"),
        ("{attributeWhitelist: [SSE4.2]}", True, "SSE4.2 SSE42"),
    ],
)
def test_the_lists_filter_labels_and_never_features(lists, legacy, expected):
    found = discover(processor(AVX), f"sources: {{cpu: {{cpuid: {lists}}}}}", legacy)
    assert [key[10:] for key in labels(found) if key.startswith("cpu-cpuid.")] == expected.split()
    assert len(found.features.flags["cpu.cpuid"]) == 5


def test_the_avx10_version_passes_any_list():
    machine = processor((7, 1, {"edx": bits(19)}), (0x24, 0, {"ebx": 2}))
    found = labels(discover(machine, "sources: {cpu: {cpuid: {attributeWhitelist: [ADX]}}}"))
    assert found["cpu-cpuid.AVX10_VERSION"] == "2"


def test_rdt_is_a_feature_and_only_a_legacy_label():
    machine = processor(
        (7, 0, {"ebx": bits(12, 15)}),
        (0xF, 0, {"edx": 2}),
        (0xF, 1, {"edx": 3}),
        (0x10, 0, {"ebx": bits(1, 3)}),
    )
    machine += "/sys/fs/resctrl/info/L3/num_closids = 16"
    parts = dict.fromkeys(("RDTMON", "RDTCMT", "RDTL3CA", "RDTMBA"), "true")
    assert discover(machine).features.attributes["cpu.rdt"] == parts | {"RDTL3CA_NUM_CLOSID": "15"}
    for legacy, expected in ((False, set()), (True, {f"cpu-rdt.{part}" for part in parts})):
        assert {key for key in labels(discover(machine, legacy=legacy)) if "rdt" in key} == expected


@pytest.mark.parametrize(("khz", "expected"), [(2100000, None), (2700000, "true")])
def test_speed_select(khz, expected):
    machine = (
        processor((0x16, 0, {"eax": 2100})) + f"/sys/bus/cpu/devices/cpu3/cpufreq/base_frequency = {khz}"
    )
    assert labels(discover(machine)).get("cpu-power.sst_bf.enabled") == expected


def test_a_tdx_guest():
    ebx, edx, ecx = spelling("IntelTDX    ")
    found = labels(discover(processor((0x21, 0, {"ebx": ebx, "ecx": ecx, "edx": edx}))))
    assert found["cpu-security.tdx.protected"] == "true"


def test_capacities_go_by_their_whole_name_and_are_no_labels():
    found = discover("""
        /sys/module/kvm_amd/parameters/sev = 1
        /sys/module/kvm_amd/parameters/sev_es = N
        /sys/fs/cgroup/misc/misc.capacity =
        | sev_es 7
        | sev 500
    """)
    assert found.features.attributes["cpu.security"] == {
        "sev.enabled": "true",
        "sev.asids": "500",
        "sev.encrypted_state_ids": "7",
    }
    assert labels(found) == {"cpu-security.sev.enabled": "true"}


def test_arm_flags_come_from_the_kernel():
    found = labels(discover("/proc/cpuinfo =\n| processor : 0\n| Features\t: fp asimd sha2"))
    assert list(found) == ["cpu-cpuid.ASIMD", "cpu-cpuid.FP", "cpu-cpuid.SHA2"]
