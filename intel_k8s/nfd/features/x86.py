"""What CPUID's bits are called in NFD's features. These are not the names in /proc/cpuinfo."""

import functools
import struct

from intel_k8s.host.cpuid import Cpuid

# Each table is `BIT NAME` pairs for one register of a leaf and subleaf. It counts only if its condition,
# a name from an earlier table or from `_conditions`, holds.
_TABLES = (
    (1, 0, "edx", "", "0 X87 8 CMPXCHG8 11 SYSEE 15 CMOV 23 MMX 24 FXSR 25 SSE 25 FXSROPT 26 SSE2"),
    (1, 0, "ecx", "", "0 SSE3 1 CLMUL 5 VMX 9 SSSE3 13 CX16 19 SSE4 20 SSE42 22 MOVBE 23 POPCNT 25 AESNI"),
    (1, 0, "ecx", "", "26 XSAVE 27 OSXSAVE 29 F16C 30 RDRAND 31 HYPERVISOR"),
    (1, 0, "ecx", "OSXSAVE", "12 FMA3"),
    (1, 0, "ecx", "ymm", "28 AVX"),
    (7, 0, "ebx", "", "2 SGX 3 BMI1 4 HLE 9 ERMS 11 RTM 14 MPX 18 RDSEED 19 ADX 29 SHA"),
    (7, 0, "ebx", "BMI1", "8 BMI2"),
    (7, 0, "ebx", "AVX", "5 AVX2"),
    (7, 0, "ebx", "zmm", "16 AVX512F 17 AVX512DQ 21 AVX512IFMA 26 AVX512PF 27 AVX512ER 28 AVX512CD"),
    (7, 0, "ebx", "zmm", "30 AVX512BW 31 AVX512VL"),
    (7, 0, "ecx", "", "5 WAITPKG 7 CETSS 8 GFNI 9 VAES 10 VPCLMULQDQ 13 TME 23 KEYLOCKER 25 CLDEMOTE"),
    (7, 0, "ecx", "", "27 MOVDIRI 28 MOVDIR64B 29 ENQCMD 30 SGXLC"),
    (7, 0, "ecx", "zmm", "1 AVX512VBMI 6 AVX512VBMI2 11 AVX512VNNI 12 AVX512BITALG 14 AVX512VPOPCNTDQ"),
    (7, 0, "edx", "", "4 FSRM 9 SRBDS_CTRL 10 MD_CLEAR 11 RTM_ALWAYS_ABORT 14 SERIALIZE 15 HYBRID_CPU"),
    (7, 0, "edx", "", "16 TSXLDTRK 18 PCONFIG 20 CETIBT 26 IBPB 27 STIBP 28 FLUSH_L1D 29 IA32_ARCH_CAP"),
    (7, 0, "edx", "", "30 IA32_CORE_CAP 31 SPEC_CTRL_SSBD"),
    (7, 0, "edx", "zmm", "8 AVX512VP2INTERSECT 22 AMXBF16 23 AVX512FP16 24 AMXTILE 25 AMXINT8"),
    (7, 1, "eax", "", "1 SM3_X86 2 SM4_X86 7 CMPCCXADD 10 MOVSB_ZL 11 STOSB_SHORT 12 CMPSB_SCADBS_SHORT"),
    (7, 1, "eax", "", "22 HRESET 23 AVXIFMA 26 LAM"),
    (7, 1, "eax", "AVX", "4 AVXVNNI"),
    (7, 1, "eax", "zmm", "5 AVX512BF16 19 WRMSRNS 21 AMXFP16 27 MSRLIST"),
    (7, 1, "edx", "", "4 AVXVNNIINT8 5 AVXNECONVERT 6 AMXTRANSPOSE 7 AMXTF32 8 AMXCOMPLEX"),
    (7, 1, "edx", "", "10 AVXVNNIINT16 14 PREFETCHI 19 AVX10 21 APX_F"),
    (7, 2, "edx", "", "0 PSFD 1 IDPRED_CTRL 2 RRSBA_CTRL 4 BHI_CTRL 5 MCDT_NO"),
    (0xD, 1, "eax", "XSAVE", "0 XSAVEOPT 1 XSAVEC 2 XGETBV1 3 XSAVES"),
    (0x12, 0, "eax", "SGX", "12 SGXPQC"),
    (0x1E, 1, "eax", "AMXTILE", "4 AMXFP8"),
    (0x24, 0, "ebx", "AVX10", "16 AVX10_128 17 AVX10_256 18 AVX10_512"),
    (0x80000001, 0, "ecx", "", "0 LAHF 2 SVM 5 LZCNT 5 POPCNT 6 SSE4A 10 IBS 22 TOPEXT"),
    (0x80000001, 0, "ecx", "AVX", "11 XOP 16 FMA4"),
    (0x80000001, 0, "edx", "", "11 SYSCALL 20 NX 22 MMXEXT 23 MMX 24 FXSR 25 FXSROPT 27 RDTSCP"),
    (0x80000001, 0, "edx", "", "30 AMD3DNOWEXT 31 AMD3DNOW"),
    (0x80000007, 0, "ebx", "", "0 MCAOVERFLOW 1 SUCCOR 2 HWA"),
    (0x80000007, 0, "edx", "", "9 CPBOOST"),
    (0x80000008, 0, "ebx", "", "0 CLZERO 1 MSRIRC 3 INVLPGB 4 RDPRU 8 MCOMMIT 9 WBNOINVD 12 IBPB"),
    (0x80000008, 0, "ebx", "", "13 INT_WBINVD 14 IBRS 15 STIBP 17 STIBP_ALWAYSON 18 IBRS_PREFERRED"),
    (0x80000008, 0, "ebx", "", "19 IBRS_PROVIDES_SMP 20 EFER_LMSLE_UNS 21 TLB_FLUSH_NESTED 23 PPIN"),
    (0x80000008, 0, "ebx", "", "24 SPEC_CTRL_SSBD 27 CPPC 28 PSFD"),
    (0x8000000A, 0, "edx", "SVM", "0 SVMNP 1 LBRVIRT 2 SVML 3 NRIPS 4 TSCRATEMSR 5 VMCBCLEAN 6 SVMFBASID"),
    (0x8000000A, 0, "edx", "SVM", "7 SVMDA 10 SVMPF 12 SVMPFT"),
    (0x8000001A, 0, "eax", "", "0 FP128 1 MOVU 2 FP256"),
    (0x8000001B, 0, "eax", "IBS", "0 IBSFFV 1 IBSFETCHSAM 2 IBSOPSAM 3 IBSRDWROPCNT 4 IBSOPCNT"),
    (0x8000001B, 0, "eax", "IBS", "5 IBSBRNTRGT 6 IBSOPCNTEXT 7 IBSRIPINVALIDCHK 8 IBS_OPFUSE"),
    (0x8000001B, 0, "eax", "IBS", "9 IBS_FETCH_CTLX 10 IBS_OPDATA4 11 IBS_ZEN4"),
    (0x8000001F, 0, "eax", "amd", "0 SME 1 SEV 2 MSR_PAGEFLUSH 3 SEV_ES 4 SEV_SNP 5 VMPL 10 SME_COHERENT"),
    (0x8000001F, 0, "eax", "amd", "11 SEV_64BIT 12 SEV_RESTRICTED 13 SEV_ALTERNATIVE 14 SEV_DEBUGSWAP"),
    (0x8000001F, 0, "eax", "amd", "15 IBS_PREVENTHOST 16 VTE 24 VMSA_REGPROT"),
    (0x80000021, 0, "eax", "amd", "5 TSA_VERW_CLEAR 23 AVX512BMM 27 SBPB 28 IBPB_BRTYPE 29 SRSO_NO"),
    (0x80000021, 0, "eax", "amd", "30 SRSO_USER_KERNEL_NO 31 SRSO_MSR_FIX"),
    (0x80000021, 0, "ecx", "amd", "1 TSA_L1_NO 2 TSA_SQ_NO"),
)
_LEVELS = {
    "X86_64_V1": "CMOV CMPXCHG8 X87 FXSR MMX SSE SSE2",
    "X86_64_V2": "CX16 LAHF POPCNT SSE3 SSE4 SSE42 SSSE3",
    "X86_64_V3": "AVX AVX2 BMI1 BMI2 F16C FMA3 LZCNT MOVBE OSXSAVE",
    "X86_64_V4": "AVX512F AVX512BW AVX512CD AVX512DQ AVX512VL",
}
_FIXED_COUNTERS = ("INSTRUCTIONS", "CYCLES", "REFCYCLES", "TOPDOWN_SLOTS")
_VENDORS = {
    "GenuineIntel": "Intel",
    "AuthenticAMD": "AMD",
    "AMDisbetter!": "AMD",
    "HygonGenuine": "Hygon",
    "CentaurHauls": "VIA",
    "VIA VIA VIA ": "VIA",
}


def _has(register: int, *bits: int) -> bool:
    return all(register >> bit & 1 for bit in bits)


def spelt(*registers: int) -> str:
    return struct.pack(f"<{len(registers)}I", *registers).decode("latin-1").strip("\0")


def vendor(cpu: Cpuid) -> str:
    _, ebx, ecx, edx = cpu.leaf(0)
    return _VENDORS.get(spelt(ebx, edx, ecx), "VendorUnknown")


def family_and_model(cpu: Cpuid) -> tuple[int, int]:
    eax = cpu.leaf(1).eax
    family, model = eax >> 8 & 0xF, eax >> 4 & 0xF
    return (
        family + (eax >> 20 & 0xFF if family == 15 else 0),
        model + (eax >> 12 & 0xF0 if family in (6, 15) else 0),
    )


@functools.lru_cache(maxsize=4)
def flags(cpu: Cpuid) -> frozenset[str]:
    conditions = _conditions(cpu)
    found: set[str] = set()
    for leaf, subleaf, register, condition, table in _TABLES:
        if condition in found or conditions.get(condition):
            value, words = getattr(cpu.leaf(leaf, subleaf), register), table.split()
            found |= {
                name for bit, name in zip(words[::2], words[1::2], strict=True) if _has(value, int(bit))
            }
    found |= {name for name, holds in _derived(cpu, found).items() if holds}
    found |= {f"PMU_FIXEDCOUNTER_{name}" for name in _fixed_counters(cpu)}
    for level, needed in _LEVELS.items():
        if found.isdisjoint(("SYSEE", "SYSCALL")) or not found.issuperset(needed.split()):
            break
        found.add(level)
    return frozenset(found)


def _conditions(cpu: Cpuid) -> dict[str, bool]:
    # Wide registers are of use only if the kernel saves them.
    ymm = _has(cpu.leaf(1).ecx, 26, 27) and _has(cpu.xcr0, 1, 2)
    return {"": True, "ymm": ymm, "zmm": ymm and _has(cpu.xcr0, 5, 6, 7), "amd": vendor(cpu) == "AMD"}


def _derived(cpu: Cpuid, found: set[str]) -> dict[str, bool]:
    intel, amd = vendor(cpu) == "Intel", vendor(cpu) == "AMD"
    family, model = family_and_model(cpu)
    halved_avx = (intel and family == 6 and model < 60) or (amd and (family, model) < (23, 49))
    free_of_tsa = amd and (family < 0x19 or (family == 0x1A and (model <= 0x4F or 0x60 <= model <= 0x7F)))
    _, ebx, ecx, edx = cpu.leaf(0x21)
    tdx_under_hyper_v = cpu.leaf(0).eax >= 0x20 and cpu.leaf(0x4000000C).ebx == 0xBE3
    return {
        "HTT": (intel or amd) and _has(cpu.leaf(1).edx, 28) and _threads_per_core(cpu) > 1,
        "KEYLOCKERW": "KEYLOCKER" in found and _has(cpu.leaf(0x19).ebx, 0, 2),
        "TDX_GUEST": spelt(ebx, edx, ecx) == "IntelTDX    " or tdx_under_hyper_v,
        "AVXSLOW": "AVX" in found and halved_avx,
        "TSA_L1_NO": free_of_tsa,
        "TSA_SQ_NO": free_of_tsa,
    }


def _threads_per_core(cpu: Cpuid) -> int:
    if threads := cpu.leaf(0xB).ebx & 0xFFFF:
        return threads
    if vendor(cpu) == "AMD":  # before Zen, this field counted the cores of a module
        return (cpu.leaf(0x8000001E).ebx >> 8 & 0xFF) + 1 if family_and_model(cpu)[0] >= 23 else 1
    if 4 <= cpu.leaf(0).eax < 0xB:
        return (cpu.leaf(1).ebx >> 16 & 0xFF) // ((cpu.leaf(4).eax >> 26) + 1)
    return 1


def _fixed_counters(cpu: Cpuid) -> tuple[str, ...]:
    eax, unavailable, _, edx = cpu.leaf(0xA)
    version, count = eax & 0xFF, edx & 0x1F
    if version and unavailable:
        return tuple(name for bit, name in enumerate(_FIXED_COUNTERS) if not _has(unavailable, bit))
    return _FIXED_COUNTERS[:count] if version > 1 and count in (3, 4) else ()


def resource_director(cpu: Cpuid) -> dict[str, bool]:
    """The parts of Intel's Resource Director Technology."""
    monitors = _has(cpu.leaf(7).ebx, 12) and _has(cpu.leaf(0xF).edx, 1)
    events = cpu.leaf(0xF, 1).edx if monitors else 0
    allocates = cpu.leaf(0x10).ebx if _has(cpu.leaf(7).ebx, 15) else 0
    return {
        "RDTMON": monitors,
        "RDTCMT": _has(events, 0),
        "RDTMBM": _has(events, 1, 2),
        "RDTL3CA": _has(allocates, 1),
        "RDTL2CA": _has(allocates, 2),
        "RDTMBA": _has(allocates, 3),
    }
