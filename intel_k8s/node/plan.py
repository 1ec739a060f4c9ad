"""Decides what to do about one family. It does no I/O, and has no clock but `observed.now`.

In every order of events:

1. An exclusive device is never given twice. While its holders are unknown, a device whose sharing, name or
   owner differs from the checkpoint takes no new pod.
2. Withdrawing needs nothing: a fault or a cordon takes effect whatever else is failing.
3. A device that a running container holds is never reconfigured. A hold from an earlier boot does not stop
   provisioning, and its claim is prepared only afterwards.
4. A hold that neither the kubelet nor the API server knows is dropped.
5. A refused setting leaves the last good one in force, also after a reboot.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from intel_k8s.base.prose import listed
from intel_k8s.devices.model.device import Device
from intel_k8s.devices.model.health import History
from intel_k8s.devices.model.problems import NOT_CHECKED, Problem, grouped
from intel_k8s.devices.views.records import cordoned
from intel_k8s.devices.views.shares import Form, Share
from intel_k8s.devices.views.slices import Gates, Publication, form_of
from intel_k8s.node import offers, presence
from intel_k8s.node.checkpoint import FamilyRecord, Offered, Seen
from intel_k8s.node.health import damp
from intel_k8s.node.ledger import LISTED_SECONDS, Hold, Ledger, make_ledger
from intel_k8s.node.report import make_report
from intel_k8s.node.state import NEVER, Changes, Mode, Observed, Offering, Plan, Scan

if TYPE_CHECKING:
    from intel_k8s.node.provisioning import Progress

BUSY_SECONDS = 2  # between questions to the kubelet while something waits for pods to end
QUIET_SECONDS = 60  # and otherwise, where others than our plugin can come to hold a device
RIVAL_SECONDS = 0.5  # between looks at a socket that another process serves
# How long the DRA driver outlasts its last claim once the family has another mode. The kubelet does not list
# a pod that only waits for Unprepare, and a reboot takes our files.
LINGER_SECONDS = 600


class _Offers(NamedTuple):
    offered: Mapping[str, Offered]  # for the checkpoint
    shares: Sequence[Share] | None = None
    publication: Publication | None = None
    withheld: Sequence[Problem] = ()
    is_mixed: bool = False


def plan(observed: Observed) -> Plan:
    now, mode, previous, reply = observed.now, observed.pool.mode, observed.previous, observed.holders.reply
    if mode is Mode.UNDECIDED:
        return Plan(record=observed.record)
    scan = observed.scan if observed.scan and _suits(observed.scan, mode) else None
    is_scanned = observed.scan is not None and observed.scan.asked == observed.pool.options
    ledger = ledger_of(observed)
    progress = _provision(observed, scan if is_scanned and scan and not scan.error else None, ledger)

    devices, illnesses = damp(scan.inventory.devices if scan else (), previous.illnesses, now)
    devices = cordoned(devices, observed.cordons or {})
    if progress and progress.pending:
        devices = [each._replace(fault=each.fault or progress.withdrawal(each)) for each in devices]

    # A new form is offered only after a fresh answer from the kubelet. Until then the old one stays.
    wanted = _wanted(observed, scan, devices)
    changes = _changes(observed, wanted, devices, progress)
    asked_at = reply.asked_at if reply else -NEVER
    is_unanswered = bool(changes.forms) and (observed.cordons is None or asked_at < changes.forms_at)
    offering = wanted
    if wanted and is_unanswered:
        old = previous.offering
        is_same_owner = old and (old.gates is None) == (wanted.gates is None)
        offering = offers.only_withdrawn(old, devices) if old and is_same_owner else None

    claims_seen_at = _claims_seen_at(observed, ledger)
    serves_claims = claims_seen_at is not None and now < claims_seen_at + LINGER_SECONDS
    made = _make_offers(observed, offering, ledger, changes.forms if offering is wanted else None)
    publication = made.publication
    if serves_claims and not observed.rival_driver and (mode is not Mode.DRA or (is_scanned and not scan)):
        publication = Publication((), Gates())

    seen = _seen(observed, scan)
    others = cordoned(presence.not_in_inventory(seen, scan.inventory), observed.cordons or {}) if scan else []
    problems = _problems(observed, scan, devices, progress, [*made.withheld, *presence.losses(others)])
    reasons = {each.subjects[0]: each for each in made.withheld}
    shown = [*(each._replace(fault=each.fault or reasons.get(each.name)) for each in devices), *others]
    lacks_input = (mode is Mode.DRA and observed.gates is None) or (observed.pool.options and not is_scanned)
    is_waiting = bool(is_unanswered or lacks_input)
    unanswered_at = max(changes.forms_at, changes.unavailable_at)
    report = None
    if not is_waiting and asked_at >= unanswered_at:
        report = make_report(observed, scan, devices, shown, ledger, problems, progress, publication)

    is_busy = bool(
        made.withheld
        or made.is_mixed
        or (progress and progress.pending)
        or (report and (report.pods_without_device or any(each.pods for each in report.devices)))
        or (ledger.is_unknown and changes.unavailable)
    )
    is_watchful = serves_claims or (ledger.is_unknown and bool(changes.forms))
    recoveries = (each.ends_at for each in illnesses.values() if each.fault and each.unwell_at < now)
    return Plan(
        shares=made.shares,
        serves_claims=serves_claims and not observed.rival_driver,
        publication=publication,
        record=replace(_record(observed, scan, ledger, made, progress, serves_claims), seen=seen),
        provisioning=progress,
        report=report,
        problems=problems,
        notes=_notes(observed, scan, publication),
        shown=shown,
        ask_at=_next_question(observed, unanswered_at, is_busy, is_watchful),
        scan_at=progress.scan_at if progress else NEVER,
        look_at=min(
            [now + RIVAL_SECONDS if observed.has_rival else NEVER]
            + [each for each in recoveries if each > now]
        ),
        unlisted_claims={}
        if ledger.doubt
        else {h.uid: h.claim for h in ledger.holds if h.uid and not h.pods},
        devices=devices,
        offering=offering,
        is_waiting=is_waiting,
        changes=changes,
        illnesses=illnesses,
        claims_seen_at=claims_seen_at if serves_claims else None,
    )


def ledger_of(observed: Observed) -> Ledger:
    record = observed.record
    return make_ledger(observed.family.domain, observed.holders, record.holds, record.kubelet, observed.boot)


def may_serve_claims(mode: Mode, record: FamilyRecord) -> bool:
    """Whether the DRA driver is needed. It outlasts its mode, since pods cannot end without Unprepare."""
    return mode is Mode.DRA or (record.serves_claims and mode in (Mode.PLUGIN, Mode.OFF))


def _suits(scan: Scan, mode: Mode) -> bool:
    return mode is (Mode.DRA if scan.options.dra else Mode.PLUGIN)


def _provision(observed: Observed, scan: Scan | None, ledger: Ledger) -> "Progress | None":
    if not (observed.previous.provisioning or (scan and (scan.attempts or observed.record.provisioning))):
        return None
    from intel_k8s.node.provisioning import advance

    return advance(observed, scan, ledger)


def _seen(observed: Observed, scan: Scan | None) -> dict[str, Seen]:
    seen, cordons = observed.record.seen, observed.cordons
    if scan is None or scan.on_bus is None or cordons is None:
        return seen
    return presence.remember(seen, scan.inventory, scan.on_bus, cordons, observed.boot)


def _wanted(observed: Observed, scan: Scan | None, devices: Sequence[Device]) -> Offering | None:
    if scan is None or observed.has_rival:
        return None
    if observed.pool.mode is Mode.PLUGIN:
        return Offering(scan.options, devices, None)
    if not isinstance(gates := observed.gates, Gates):
        return None
    asked = scan.options.dra.consumable_capacity if scan.options.dra else None
    return Offering(scan.options, devices, gates.as_asked(asked))


def _changes(
    observed: Observed, wanted: Offering | None, devices: Sequence[Device], progress: "Progress | None"
) -> Changes:
    changes, now = observed.previous.changes, observed.now
    forms = offers.forms_of(observed.family, wanted) if wanted else {}
    if forms != changes.forms:
        changes = changes._replace(forms=forms, forms_at=now)
    unavailable = {f"{each.name} {each.cordon is None}" for each in devices if not each.available}
    unavailable |= {f"{subject} {goal}" for subject, goal in progress.pending} if progress else set()
    if unavailable != changes.unavailable:
        changes = changes._replace(unavailable=frozenset(unavailable), unavailable_at=now)
    return changes


def _claims_seen_at(observed: Observed, ledger: Ledger) -> float | None:
    """Return when a claim may last have needed the driver, or None if it is not ours to run."""
    if not may_serve_claims(observed.pool.mode, observed.record):
        return None
    is_needed = observed.pool.mode is Mode.DRA or ledger.is_unknown or any(h.claim for h in ledger.holds)
    before = observed.previous.claims_seen_at
    return observed.now if is_needed or before is None else before


def _make_offers(
    observed: Observed, offering: Offering | None, ledger: Ledger, forms: Mapping[str, Offered] | None
) -> _Offers:
    family, promised = observed.family, observed.record.offered
    if offering is None:
        keeps_sockets = observed.is_ours and observed.pool.mode is Mode.PLUGIN
        # Whoever else has the family makes no promise.
        return _Offers(promised if observed.is_ours else {}, () if keeps_sockets else None)

    forms = offers.forms_of(family, offering) if forms is None else forms
    barred = offers.barred_while_unknown(ledger, forms, promised)
    holds = ledger.by_device(offering.devices)
    shares = publication = None
    if offering.gates is None:
        shares, withheld, mixed = offers.arrange_shares(
            family.shares(offering.options, offering.devices), holds, barred
        )
    else:
        claimable, reply = family.offers(offering.options, offering.devices), observed.holders.reply
        listed_ids = reply.allocatable if reply else ()
        allocatable = (each for each in listed_ids if each.resource.startswith(f"{family.domain}/"))
        reasons = offers.conflicts_with_claims(claimable, offering.gates, holds, allocatable)
        mixed = {each.subjects[0] for each in reasons.values()}
        reasons = {
            each.name: barred[each.device.name] for each in claimable if each.device.name in barred
        } | reasons
        withheld = list(reasons.values())
        left_out = (each.name for each in claimable) if observed.kubelet_refuses_driver else reasons
        publication = Publication(claimable, offering.gates, frozenset(left_out))
    offered = {
        name: form for name, form in (promised if ledger.doubt else forms).items() if name not in mixed
    }
    return _Offers(offered, shares, publication, withheld, bool(mixed))


def _record(
    observed: Observed,
    scan: Scan | None,
    ledger: Ledger,
    made: _Offers,
    progress: "Progress | None",
    serves_claims: bool,
) -> FamilyRecord:
    if observed.pool.mode is Mode.ELSEWHERE:
        # The record is the other pod's now, and that may keep none. So it is written only in handing over.
        return (
            replace(observed.record, offered={}, holds=()) if observed.previous.offering else observed.record
        )
    record = replace(observed.record, offered=dict(made.offered), serves_claims=serves_claims)
    if observed.has_rival:  # it may start containers that we know nothing of
        return replace(record, holds=tuple(replace(hold, boot=observed.boot) for hold in record.holds))
    if scan:
        record = replace(record, health={observed.boot: scan.history} if scan.history != History() else {})
    if progress:
        record = replace(record, provisioning=progress.in_force)
    reply = observed.holders.reply
    if ledger.is_blind:
        return replace(record, offered={}, holds=(), kubelet="")
    if not (reply and (made.offered or ledger.holds or record.holds or made.withheld)):
        return record
    usable = {(share.resource, share.id) for share in made.shares or () if share.healthy}

    def stamped(hold: Hold) -> Hold:
        """The kubelet starts a pod of the last boot, without Allocate, as soon as its ID is healthy."""
        return replace(hold, boot=observed.boot) if (hold.resource, hold.name) in usable else hold

    kubelet = record.kubelet if ledger.doubt else reply.kubelet
    return replace(record, holds=tuple(map(stamped, ledger.holds)), kubelet=kubelet)


def _problems(
    observed: Observed,
    scan: Scan | None,
    devices: Sequence[Device],
    progress: "Progress | None",
    others: Sequence[Problem],
) -> list[Problem]:
    if observed.pool.options is None:
        return []
    obstacles = scan.inventory.obstacles if scan else []
    problems = [device.fault for device in devices if device.fault]
    problems += [*progress.problems, *progress.unexplained(obstacles)] if progress else obstacles
    if observed.scan and observed.scan.error:
        cause = f"the scan failed, so its devices stay as they were: {observed.scan.error}"
        problems.append(Problem(NOT_CHECKED, cause, "see dmesg, and the log of this node's pod"))
    if isinstance(observed.gates, Problem) and observed.pool.mode is Mode.DRA:
        problems.append(observed.gates)
    for kind, path in ("plugin", observed.rival_plugin), ("driver", observed.rival_driver):
        if path:
            cause = f"not offered, because another {kind} serves {path}"
            problems.append(Problem("device-left-out", cause, "stop it, and this one takes over"))
    return grouped([*problems, *others])


def _notes(observed: Observed, scan: Scan | None, publication: Publication | None) -> list[str]:
    """Say what is idle: the family, or a setting that has no effect under DRA."""
    if scan is None:
        return []
    options, notes = scan.options, [] if scan.inventory.devices else ["no devices; watching for them"]
    if options.dra and publication:
        fields, plugin_only = type(options).model_fields, ("cdi", *observed.family.driver().plugin_only)
        if idle := [name for name in plugin_only if getattr(options, name) != fields[name].default]:
            notes.append(f"only the device plugin follows {listed(idle).replace('_', '-')}")
        forms = {form_of(offer, publication.gates) for offer in publication.offers}
        if options.dra.consumable_capacity and Form.COPY in forms:
            notes.append("sharing by copies, because the cluster's gate DRAConsumableCapacity is off")
    return notes


def _next_question(observed: Observed, unanswered_at: float, is_busy: bool, is_watchful: bool) -> float:
    """The kubelet has no watch, so it is asked after each change and each grant, and polled while busy."""
    asked_at = observed.holders.reply.asked_at if observed.holders.reply else -NEVER
    moments = [unanswered_at, *(moment + LISTED_SECONDS for moment in observed.holders.granted.values())]
    if is_busy or is_watchful:
        pause = BUSY_SECONDS if is_busy else QUIET_SECONDS
        moments.append(asked_at + pause if observed.holders.reply else observed.now)
    return min((moment for moment in moments if moment > asked_at), default=NEVER)
