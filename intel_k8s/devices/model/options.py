"""A family's options. Each is declared once, and is both a flag and a field of its pool."""

import functools
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

from intel_k8s.base.settings import Ignored, Refused, variable_prefix

CONFIG_FOLDER = "/etc/intel-k8s/provisioning"


class InSpec(NamedTuple):
    """Annotates an option whose field in a pool is not simply the flag in camel case."""

    name: str = ""
    unset: Any = None  # what Intel's operator passes for no value, which is not always the plugin's default
    choices: Sequence[str] = ()  # the field is a list of these
    pattern: str = ""
    needs: str = ""  # another field, without which this one is left out
    joined: bool = False  # passed as -flag=value
    ours: bool = False  # passed as a variable, since Intel's program would stop at the flag
    absent: bool = False  # a pool has no such field
    schema: Mapping[str, Any] = {}  # of a field that is a list of objects


class Provisions(NamedTuple):
    """Annotates an option that asks for provisioning. `scan` and `doctor` have no flag for it."""

    name: str = ""  # of its field under a pool's `provisioning`
    schema: Mapping[str, Any] = {}
    by_presence: bool = False  # the switch that `provisioning` turns on, even when it is empty
    is_config_folder: bool = False  # where a pool's `provisioningConfig` is mounted


class SpecField(NamedTuple):
    """A field of a pool's spec, and the flag or variable that it becomes."""

    field: str
    flag: str  # one that ends in = is joined to its value; empty for a field that is no flag
    type: type  # bool, int (at least 1), str, or list (of str, unless it has a `schema`)
    about: str
    unset: Any = None
    choices: Sequence[str] = ()
    pattern: str = ""
    needs: str = ""
    variable: str = ""
    setting: str = ""  # the option's name, if it is one
    schema: Mapping[str, Any] = {}


class DraOptions(NamedTuple):
    """How a family is offered to claims."""

    consumable_capacity: bool | None = None  # None leaves it to the version of Kubernetes
    manage_binding: bool = False


class Options(BaseModel):
    """The base of each family's options, which have the names of the flags of Intel's plugin."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {}

    cdi: Annotated[bool, InSpec(ours=True)] = Field(
        True, description="name device files in CDI too, which opens them to containers that are not root"
    )

    _dra: DraOptions | None = PrivateAttr(None)

    @property
    def dra(self) -> DraOptions | None:
        """How the family is offered to claims; None under the device plugin. It is no flag."""
        return self._dra

    def for_claims(self, dra: DraOptions) -> Self:
        copy = self.model_copy()
        copy._dra = dra
        return copy

    @classmethod
    @functools.cache
    def spec_fields(cls) -> Sequence[SpecField]:
        return tuple(cls._spec_fields())

    @classmethod
    def _spec_fields(cls) -> Iterator[SpecField]:
        for name, info in cls.model_fields.items():
            in_spec = next((each for each in info.metadata if isinstance(each, InSpec)), InSpec())
            if not in_spec.absent and name not in cls.provisioning_options():
                yield _spec_field(name, info, in_spec)

    @classmethod
    @functools.cache
    def provisioning_options(cls) -> dict[str, Provisions]:
        marks = ((name, each) for name, info in cls.model_fields.items() for each in info.metadata)
        return {name: mark for name, mark in marks if isinstance(mark, Provisions)}

    @classmethod
    def provisioning_in(cls, spec: Mapping[str, Any]) -> dict[str, Any]:
        """Return the options that a pool's `provisioning` and `provisioningConfig` state."""
        stated, options = spec.get("provisioning"), dict[str, Any]()
        is_ours = stated is not None or not spec.get(
            "initImage"
        )  # or else the ConfigMap is that image's alone
        for name, mark in cls.provisioning_options().items():
            if mark.by_presence and stated is not None:
                options[name] = True
            elif mark.is_config_folder and spec.get("provisioningConfig") and is_ours:
                options[name] = CONFIG_FOLDER
            elif isinstance(value := (stated or {}).get(mark.name), dict):
                options[name] = [f"{key}={item}" for key, item in sorted(value.items())]
            elif value is not None:
                options[name] = value
        return options

    @property
    def provisioning_digest(self) -> str:
        """A checksum of the provisioning options, by which the operator sees that a node has applied them."""
        asked = [getattr(self, name) for name in self.provisioning_options()]
        return f"{zlib.crc32(json.dumps(asked).encode()):08x}"

    @property
    def config_path(self) -> str:
        """The file or folder that has further provisioning settings; empty if none is named."""
        marks = self.provisioning_options().items()
        return next((getattr(self, name) for name, mark in marks if mark.is_config_folder), "")

    @property
    def asks_for_provisioning(self) -> bool:
        fields = type(self).model_fields
        return any(getattr(self, name) != fields[name].default for name in self.provisioning_options())


def _spec_field(name: str, info: FieldInfo, in_spec: InSpec) -> SpecField:
    types = (info.annotation, *get_args(info.annotation))
    literals = [choice for each in types if get_origin(each) is Literal for choice in get_args(each)]
    about = (info.description or "").partition(" (default")[0]
    return SpecField(
        field=in_spec.name or to_camel(name),
        flag="" if in_spec.ours else f"-{name.replace('_', '-')}{'=' if in_spec.joined else ''}",
        type=list
        if in_spec.choices or in_spec.schema
        else bool
        if bool in types
        else int
        if int in types
        else str,
        about=f"{about[:1].upper()}{about[1:]}.",
        unset=in_spec.unset,
        choices=in_spec.choices or literals,
        pattern=in_spec.pattern,
        needs=in_spec.needs,
        variable=variable_prefix("device-plugin") + name.upper() if in_spec.ours else "",
        setting=name,
        schema=in_spec.schema,
    )
