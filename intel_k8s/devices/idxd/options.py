"""The options that ask for work queues. DSA and IAA each have them under their own name, as in dsa_config."""

from typing import Annotated, Any, Self

from pydantic import Field, create_model, model_validator

from intel_k8s.devices.options import Options, Provisions

_COUNT = {"type": "integer", "minimum": 0}


class _OneLayout(Options):
    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        given = [name for name in self.provisioning_options() if getattr(self, name)]
        templates = [name for name in given if name.endswith(("_config", "_template"))]
        counts = [name for name in given if name.endswith(("_dedicated_queues", "_shared_queues"))]
        if len(clashing := templates + counts[:1]) > 1:
            flags = " and ".join("--" + name.replace("_", "-") for name in clashing)
            raise ValueError(f"{flags} exclude each other")
        return self


def queue_options(family: str) -> type[Options]:
    def option(kind: type, mark: Provisions, about: str, **limits: Any) -> tuple[Any, Any]:
        return Annotated[kind, mark], Field(kind(), description=about, **limits)

    fields = {
        "provision": option(
            bool, Provisions(), "give each device four dedicated queues, unless the next flags say otherwise"
        ),
        "config": option(
            str,
            Provisions(),
            f"accel-config's JSON: a file, or a folder with {family}.conf or {family}-NODE.conf",
        ),
        "template": option(str, Provisions("config", {"type": "string"}), "accel-config's JSON, as text"),
        "dedicated_queues": option(
            int,
            Provisions("dedicatedQueues", _COUNT),
            "how many dedicated queues each device is to have",
            ge=0,
        ),
        "shared_queues": option(
            int, Provisions("sharedQueues", _COUNT), "how many shared queues each device is to have", ge=0
        ),
        "take_kernel_queues": option(
            bool,
            Provisions("takeKernelQueues", {"type": "boolean"}),
            "also set up a device whose queues the kernel itself uses",
        ),
    }
    named: dict[str, Any] = {f"{family}_{name}": field for name, field in fields.items()}
    return create_model("QueueOptions", __base__=_OneLayout, **named)
