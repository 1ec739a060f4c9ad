"""The options that ask for work queues. DSA and IAA each have them under their own name, as in dsa_config."""

from typing import Annotated, Any, Self

from pydantic import Field, create_model, model_validator

from intel_k8s.devices.model.options import Options, Provisions

MAX_TEMPLATE_LENGTH = 32 << 10  # in a pool: it is copied to an annotation of each node


class _ExclusiveLayoutOptions(Options):
    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        given = {name: value for name, value in self if name in self.provisioning_options()}
        templates = [name for name in given if name.endswith(("_config", "_template")) and given[name]]
        counted = [name for name in given if name.endswith(("_dedicated_queues", "_shared_queues"))]
        counts = [name for name in counted if given[name] is not None]
        if len(templates + counts[:1]) > 1:
            raise ValueError(
                "a file or ConfigMap, a template as text, and numbers of queues exclude each other"
            )
        if counts and not any(given[name] for name in counts):
            raise ValueError("ask for at least one dedicated or shared queue")
        return self


def queue_options(family: str) -> type[Options]:
    """Make the base class of a family's options, with the family's name before each."""

    def count(mode: str) -> tuple[Any, Any]:
        mark = Provisions(f"{mode}Queues", {"type": "integer", "minimum": 0})
        about = f"how many {mode} queues each device is to have"
        return Annotated[int | None, mark], Field(None, ge=0, description=about)

    fields = {
        "provision": (
            Annotated[bool, Provisions(by_presence=True)],
            Field(False, description="give each device four dedicated queues, or what the next flags say"),
        ),
        "config": (
            Annotated[str, Provisions(is_config_folder=True)],
            Field("", description=f"accel-config's JSON: a file, or a folder with {family}[-NODE].conf"),
        ),
        "template": (
            Annotated[str, Provisions("config", {"type": "string", "maxLength": MAX_TEMPLATE_LENGTH})],
            Field("", description="accel-config's JSON, as text"),
        ),
        "dedicated_queues": count("dedicated"),
        "shared_queues": count("shared"),
        "take_kernel_queues": (
            Annotated[bool, Provisions("takeKernelQueues", {"type": "boolean"})],
            Field(False, description="also take a queue that the kernel is using, as for zswap"),
        ),
    }
    named: dict[str, Any] = {f"{family}_{name}": field for name, field in fields.items()}
    return create_model("QueueOptions", __base__=_ExclusiveLayoutOptions, **named)
