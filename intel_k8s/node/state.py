"""What `plan` is given, and what it returns. Times are readings of one monotonic clock."""

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from intel_k8s.devices.family import Family
from intel_k8s.devices.model.device import Device, Inventory
from intel_k8s.devices.model.health import History
from intel_k8s.devices.model.options import Options
from intel_k8s.devices.model.problems import Problem
from intel_k8s.devices.views.records import Cordon, Report
from intel_k8s.devices.views.shares import Share
from intel_k8s.devices.views.slices import Gates, Publication
from intel_k8s.node.checkpoint import FamilyRecord, Offered
from intel_k8s.node.health import Illness
from intel_k8s.node.ledger import Evidence

if TYPE_CHECKING:
    from intel_k8s.node.provisioning import Attempt, Outcome, Progress

NEVER = float("inf")


class Mode(enum.Enum):
    """Who offers a family on this node."""

    UNDECIDED = enum.auto()  # the operator has not said yet
    ELSEWHERE = enum.auto()  # another pod
    OFF = enum.auto()  # nobody
    PLUGIN = enum.auto()
    DRA = enum.auto()


class Pool(NamedTuple):
    """What is asked of one family."""

    mode: Mode
    options: Options | None = None  # under PLUGIN and DRA

    @classmethod
    def serving(cls, options: Options) -> "Pool":
        return cls(Mode.DRA if options.dra else Mode.PLUGIN, options)


class Scan(NamedTuple):
    """The newest look at a family's hardware. One that failed has the last good inventory, and the error."""

    asked: Options  # the pool's options when it began
    began_at: float
    options: Options  # those under which the inventory was found, with any override by the Node
    inventory: Inventory
    history: History
    attempts: Sequence["Attempt"] = ()  # what the pool's provisioning would write, and then earlier ones
    error: str = ""
    on_bus: frozenset[str] | None = None  # the addresses of all PCI functions, if they could be listed


class Offering(NamedTuple):
    """What offers are made from."""

    options: Options
    devices: Sequence[Device]
    gates: Gates | None  # None for the device plugin


class Changes(NamedTuple):
    """The two things that call for a fresh answer from the kubelet, and when each last changed."""

    forms: Mapping[str, Offered] = {}
    forms_at: float = -NEVER
    unavailable: frozenset[str] = frozenset()
    unavailable_at: float = -NEVER


@dataclass(frozen=True, kw_only=True)
class Plan:
    # What to offer
    shares: Sequence[Share] | None = None  # None gives up the plugin's sockets
    serves_claims: bool = False
    publication: Publication | None = None  # None leaves the slices as they are

    # What to write and say
    record: FamilyRecord = field(default_factory=FamilyRecord)
    provisioning: "Progress | None" = None
    report: Report | None = None  # None leaves it as it is
    problems: Sequence[Problem] = ()
    notes: Sequence[str] = ()
    shown: Sequence[Device] = ()  # `devices`, with why any is withheld, and the hardware that is missing

    # What to find out
    ask_at: float = NEVER  # the next question to the kubelet must begin at this moment or later
    scan_at: float = NEVER  # and likewise the next scan, beside those that the hardware prompts
    look_at: float = NEVER  # when to plan again even if nothing has happened
    unlisted_claims: Mapping[str, str] = field(default_factory=dict)  # to look up in the API, by UID

    # What the gates and the next plan go by
    devices: Sequence[Device] = ()  # with their faults, cordons and withdrawals for provisioning
    offering: Offering | None = None
    is_waiting: bool = True  # for a first scan, or for an answer without which it cannot offer
    changes: Changes = field(default_factory=Changes)
    illnesses: Mapping[str, Illness] = field(default_factory=dict)
    claims_seen_at: float | None = None


@dataclass(frozen=True, kw_only=True)
class Observed:
    now: float
    boot: str
    family: Family[Any]
    pool: Pool
    cordons: Mapping[str, Cordon] | None  # None while the Node's first answer is still worth waiting for
    scan: Scan | None
    holders: Evidence
    record: FamilyRecord  # its part of the checkpoint
    previous: Plan
    writes: Mapping[str, "Outcome"] = field(default_factory=dict)  # the last to end on each card

    rival_plugin: str = ""  # the path of a socket at which another process serves the family
    rival_driver: str = ""
    gates: Gates | Problem | None = None  # what slices may hold, or why there can be none
    kubelet_refuses_driver: bool = False

    @property
    def has_rival(self) -> bool:
        return bool(self.rival_plugin or self.rival_driver)

    @property
    def is_ours(self) -> bool:
        """Whether this process is the one to offer the family."""
        return self.pool.options is not None and not self.has_rival
