"""The record on a Node of the pool that it follows for each family.

The operator writes it. The node's process, `status` and the doctor read it.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from pydantic import ValidationError

from intel_k8s.base.prose import why_invalid
from intel_k8s.devices.model.options import DraOptions, Options

RECORD = "intel-k8s/pools"  # the annotation
VERSION = 1

# Who offers the family. A reader takes any other word for "not the agent".
AGENT, DAEMON_SET, NOBODY = "agent", "daemonSet", "nobody"
# How it is offered: the values of a pool's `allocation`.
PLUGIN, DRA = "plugin", "dra"
PLUGIN_POD_ENDING = "the plugin's own pod to end"  # the one `waits_for` that needs nothing of anybody

OptionsT = TypeVar("OptionsT", bound=Options)


class Assignment(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel"):
    """What a node does about one family."""

    resource: str  # the pool's name
    served_by: str
    spec: dict[str, Any] = {}  # for the agent: the pool's, without the fields that place it
    waits_for: str = ""  # why it is not yet known whether the pool applies; nothing is offered meanwhile


class _Versioned(msgspec.Struct):
    version: int


class _Record(_Versioned):
    families: dict[str, Assignment]


def pool_label(family: str) -> str:
    """Return the key of the label that names the pool, by which its DaemonSet finds its nodes."""
    return f"intel-k8s/{family}-pool"


def encode_record(families: Mapping[str, Assignment]) -> str:
    return msgspec.json.encode(_Record(VERSION, dict(families)), order="deterministic").decode()


def decode_record(text: str) -> dict[str, Assignment]:
    """Return the assignments by family. Raises ValueError."""
    try:
        if (version := msgspec.json.decode(text, type=_Versioned).version) != VERSION:
            raise ValueError(f"it has version {version}, and this release reads version {VERSION}")
        return msgspec.json.decode(text, type=_Record).families
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("it is not as the operator writes it") from error


def recorded(annotations: Mapping[str, str]) -> dict[str, Assignment] | None:
    """Return a Node's assignments, or None if it has no record that we can read."""
    try:
        return decode_record(annotations[RECORD])
    except (KeyError, ValueError):
        return None


def with_spec(base: OptionsT, spec: Mapping[str, Any]) -> OptionsT:
    """Return the options with those that a pool's spec states in their place. Raises ValueError."""
    fields = {each.setting: each.field for each in base.spec_fields()}
    stated = {name: spec[field] for name, field in fields.items() if spec.get(field) not in (None, "", [])}
    if provisioning := base.provisioning_in(spec):  # it replaces that of the flags as a whole
        names = base.provisioning_options()
        stated |= {name: type(base).model_fields[name].default for name in names} | provisioning
        fields |= {name: f"provisioning.{mark.name}" for name, mark in names.items()}
    try:
        options = type(base).model_validate(dict(base) | stated)
    except ValidationError as error:
        first = error.errors()[0]
        subject = f"spec.{fields[str(first['loc'][0])]}: " if first["loc"] else ""
        raise ValueError(subject + why_invalid(first)) from error
    dra = dra_options(spec) if spec.get("allocation") else base.dra
    return options.for_claims(dra) if dra else options


def dra_options(spec: Mapping[str, Any]) -> DraOptions | None:
    """Return how a pool offers its devices to claims, or None if it leaves them to the plugin."""
    stated = spec.get("dra") or {}
    options = DraOptions(stated.get("consumableCapacity"), bool(stated.get("manageBinding")))
    return options if spec.get("allocation") == DRA else None
