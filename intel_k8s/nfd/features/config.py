"""The keys of nfd-worker.conf, with NFD's defaults."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from intel_k8s.nfd.config import ConfigDuration, Regexp, Section

# Flags that nearly every processor has, or that have a better label.
_UNLABELLED_CPU_FLAGS = (
    "AVX10 BMI1 BMI2 CLMUL CMOV CX16 ERMS F16C HTT LZCNT MMX MMXEXT NX POPCNT RDRAND RDSEED RDTSCP SGX SGXLC "
    "SSE SSE2 SSE3 SSE4 SSE42 SSSE3 TDX_GUEST"
)
_FAKE_ATTRIBUTES = {"attr_1": "true", "attr_2": "false", "attr_3": "10"}


def _no_repeats(owners: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(owners)) < len(owners):
        raise ValueError("name each owner once")
    return owners


Owners = Annotated[tuple[Literal["node", "pod", "ds"], ...], AfterValidator(_no_repeats)]


class Core(Section):
    sleep_interval: ConfigDuration = 60
    label_white_list: Regexp = ""
    no_publish: bool = False
    no_publish_features: tuple[str, ...] = ()
    feature_sources: tuple[str, ...] = ("all",)
    label_sources: tuple[str, ...] = ("all",)
    sources: tuple[str, ...] | None = None  # the old name of labelSources, which it wins over
    owner_refs: Owners = ("node",)
    no_owner_refs: bool = False
    klog: dict[str, str | None] = Field(default_factory=dict)


class CpuFlags(Section):
    attribute_blacklist: frozenset[str] = frozenset(_UNLABELLED_CPU_FLAGS.split())
    attribute_whitelist: frozenset[str] = frozenset()


class Cpu(Section):
    cpuid: CpuFlags = Field(default_factory=CpuFlags)


class Kernel(Section):
    kconfig_file: str = ""
    config_opts: tuple[str, ...] = ("NO_HZ", "NO_HZ_IDLE", "NO_HZ_FULL", "PREEMPT")


class Pci(Section):
    device_class_whitelist: tuple[str, ...] = ("03", "0b40", "12")
    device_label_fields: tuple[str, ...] = ()


class Usb(Section):
    device_class_whitelist: tuple[str, ...] = ("0e", "ef", "fe", "ff")
    device_label_fields: tuple[str, ...] = ()


class Local(Section):
    hooks_enabled: bool | None = None  # unset, it follows --legacy


class Fake(Section):
    labels: dict[str, str] = Field(default_factory=lambda: {f"fakefeature{n}": "true" for n in (1, 2, 3)})
    flag_features: frozenset[str] = frozenset({"flag_1", "flag_2", "flag_3"})
    attribute_features: dict[str, str] = _FAKE_ATTRIBUTES
    instance_features: tuple[dict[str, str], ...] = (
        {"name": "instance_1", **_FAKE_ATTRIBUTES, "attr_4": "foobar"},
        {"name": "instance_2", "attr_1": "true", "attr_2": "true", "attr_3": "100"},
        {"name": "instance_3"},
    )


class Sources(Section):
    cpu: Cpu = Field(default_factory=Cpu)
    kernel: Kernel = Field(default_factory=Kernel)
    pci: Pci = Field(default_factory=Pci)
    usb: Usb = Field(default_factory=Usb)
    local: Local = Field(default_factory=Local)
    fake: Fake = Field(default_factory=Fake)
    custom: tuple[Any, ...] = ()  # rules as written, so that a broken one is dropped alone


class Config(Section):
    core: Core = Field(default_factory=Core)
    sources: Sources = Field(default_factory=Sources)
