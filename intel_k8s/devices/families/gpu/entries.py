"""The option `cards`, whose entries give the cards that they match their own resource name and sharing."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    field_validator,
)
from pydantic.alias_generators import to_camel

from intel_k8s.base.prose import shown, why_invalid
from intel_k8s.devices.bus import pci
from intel_k8s.devices.families.gpu.models import INTEGRATED, chip_of
from intel_k8s.devices.model.device import Location
from intel_k8s.devices.views.shares import MAX_SHARES, ShareCount
from intel_k8s.kube.schema import boolean, integer, list_of, record, text

MAX_ENTRIES = 64
MONITORING_NAMES = ("monitoring", "i915_monitoring", "xe_monitoring")

_ID = "^0x[0-9a-f]{4}$"
_ADDRESS = f"^{pci.ADDRESS}$"
# Kubernetes' rule, but shorter, so that the name fits in its socket's path, where other plugins look for it.
_NAME = "^[A-Za-z0-9]([A-Za-z0-9_.-]{0,38}[A-Za-z0-9])?$"
_INTEGRATED_ADDRESS = "0000:00:02.0"

SCHEMA = list_of(
    record(
        {
            "integrated": boolean("Match only GPUs that are part of the processor or, if false, the others."),
            "ids": list_of(text(pattern=_ID), "Match only these PCI device IDs.") | {"minItems": 1},
            "addresses": list_of(text(pattern=_ADDRESS), "Match only these cards, and their functions.")
            | {"minItems": 1},
            "resourceName": text("Offer them as gpu.intel.com/NAME.", pattern=_NAME, maxLength=40),
            "sharedDevNum": integer("How many containers may use each.", minimum=1, maximum=MAX_SHARES),
            "disabled": boolean("Leave them out."),
        }
    )
) | {"maxItems": MAX_ENTRIES}


class CardEntry(BaseModel):
    """Which cards are meant, and what is different for them. A card has to meet every condition."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, alias_generator=to_camel, populate_by_name=True
    )

    integrated: StrictBool | None = None
    ids: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    resource_name: str | None = None
    shared_dev_num: Annotated[ShareCount, Field(strict=True)] | None = None
    disabled: StrictBool = False

    @field_validator("ids")
    @classmethod
    def _device_ids(cls, ids: tuple[str, ...]) -> tuple[str, ...]:
        if not (ids and all(re.fullmatch(_ID, each) for each in ids)):
            raise ValueError(
                "list at least one ID, each as 0x and four lower-case hex digits, such as 0x56a5"
            )
        return ids

    @field_validator("addresses")
    @classmethod
    def _pci_addresses(cls, addresses: tuple[str, ...]) -> tuple[str, ...]:
        if not (addresses and all(re.fullmatch(_ADDRESS, each) for each in addresses)):
            raise ValueError("list at least one PCI address, each whole and in lower case, as 0000:03:00.0")
        return addresses

    @field_validator("resource_name")
    @classmethod
    def _usable_name(cls, name: str | None) -> str | None:
        if name in MONITORING_NAMES:
            raise ValueError(f"{name} is the resource that gives every card, so choose another name")
        if name is not None and not re.fullmatch(_NAME, name):
            raise ValueError(
                "give only what follows gpu.intel.com/, such as arc: up to 40 letters and digits, "
                "with - _ or . between them"
            )
        return name

    def matches(self, model: str | None, location: Location) -> bool:
        return (
            (self.integrated is None or self.integrated == _is_integrated(model, location))
            and (not self.ids or model in self.ids)
            and (not self.addresses or not {location.address, location.parent}.isdisjoint(self.addresses))
        )


def _is_integrated(model: str | None, location: Location) -> bool:
    """Go by the chip, since a virtual machine has it at any address, and by the address for a new chip."""
    chip = chip_of(model or "")
    return chip.family == INTEGRATED if chip else _INTEGRATED_ADDRESS in (location.address, location.parent)


def _read_entries(value: Any) -> Any:
    """Read a pool's list or a flag's JSON. An error names the entry, which pydantic's would not."""
    texts = [value] if isinstance(value, str) else value
    if isinstance(texts, list) and all(isinstance(each, str) for each in texts):
        value = [entry for each in texts for entry in _json_list(each)]
    if not isinstance(value, list | tuple):
        return value  # the field's type says what is wrong with it
    if len(value) > MAX_ENTRIES:
        raise ValueError(f"it may have {MAX_ENTRIES} entries")
    entries = []
    for number, entry in enumerate(value, 1):
        try:
            entries.append(CardEntry.model_validate(entry))
        except ValidationError as error:
            first = error.errors()[0]
            field = f"{shown(first['loc'][0])}: " if first["loc"] else ""
            known = ", ".join(map(to_camel, CardEntry.model_fields))
            why = f"choose from {known}" if first["type"] == "extra_forbidden" else why_invalid(first)
            raise ValueError(f"entry {number}: {field}{why}") from error
    return entries


def _json_list(written: str) -> list[Any]:
    try:
        entries = json.loads(written)
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, list):
        raise ValueError('expected a list in JSON, such as [{"integrated": true, "resourceName": "igpu"}]')
    return entries


CardEntries = Annotated[tuple[CardEntry, ...], BeforeValidator(_read_entries)]


def entry_number(entries: Sequence[CardEntry], model: str | None, location: Location) -> int | None:
    """Return which entry a card follows, from 1: the first that it matches."""
    return next((number for number, each in enumerate(entries, 1) if each.matches(model, location)), None)


def entry_for(entries: Sequence[CardEntry], model: str | None, location: Location) -> CardEntry:
    """Return the entry that a card follows or, if there is none, one that changes nothing."""
    number = entry_number(entries, model, location)
    return entries[number - 1] if number else CardEntry()
