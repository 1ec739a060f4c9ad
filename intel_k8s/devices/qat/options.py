"""The QAT family's options."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from intel_k8s.base.settings import CommaList
from intel_k8s.devices.options import InSpec, Options
from intel_k8s.devices.qat.generations import GENERATIONS


class QatOptions(Options):
    dpdk_driver: Annotated[Literal["vfio-pci", "igb_uio"], InSpec(unset="vfio-pci")] = Field(
        "vfio-pci", description="the driver through which containers use a virtual function"
    )
    kernel_vf_drivers: Annotated[CommaList, InSpec(unset=["c6xxvf", "4xxxvf"], choices=list(GENERATIONS))] = (
        Field(
            ("4xxxvf", "420xxvf"), description="the generations to offer, by their virtual functions' driver"
        )
    )
    max_num_devices: Annotated[int, InSpec(unset=32)] = Field(
        64, ge=0, description="the most virtual functions to offer"
    )
    allocation_policy: Annotated[
        Literal["balanced", "packed"] | None, InSpec("preferredAllocationPolicy")
    ] = Field(None, description="spread a container's functions over the devices, or take them from one")
    qat_rebind: Annotated[bool, InSpec(absent=True)] = Field(
        False, description="take virtual functions from other drivers for --dpdk-driver"
    )
    mode: Annotated[str, InSpec(absent=True)] = "dpdk"

    @field_validator("kernel_vf_drivers")
    @classmethod
    def _known_drivers(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names or not GENERATIONS.keys() >= set(names):
            raise ValueError(f"choose from {', '.join(GENERATIONS)}")
        return tuple(dict.fromkeys(names))

    @field_validator("mode")
    @classmethod
    def _no_kernel_mode(cls, mode: str) -> str:
        if mode != "dpdk":
            raise ValueError("only QAT's dpdk mode is supported; remove the flag")
        return mode
