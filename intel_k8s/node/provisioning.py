"""Decides which provisioning writes to start. It is a part of `plan`, loaded once provisioning is asked for.

A change that takes devices away goes through four steps. Its devices are withdrawn. An answer that the
kubelet gave after that must show no holder. A scan that began after that must show no user in the kernel.
Only then are the writes made, and the devices stay withdrawn until a scan has seen the result.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from intel_k8s.base.backoff import pause_after
from intel_k8s.base.prose import listed
from intel_k8s.devices.model.device import Device
from intel_k8s.devices.model.problems import Problem
from intel_k8s.devices.model.provisioning import REFUSED, WAITING, Change, not_in_effect, waiting
from intel_k8s.devices.views.ids import PciEntry, ShareId
from intel_k8s.node.checkpoint import ProvisioningSetting
from intel_k8s.node.ledger import Hold, Ledger, foreign_holds, pods_of
from intel_k8s.node.state import NEVER, Observed, Scan

LOOK_SECONDS = 2.0  # between scans while a change waits
FIRST_RETRY_SECONDS = 5.0
LONGEST_RETRY_SECONDS = 300.0

Key = tuple[str, str]  # a change's subject and goal


class Attempt(NamedTuple):
    """What one setting would do to the machine as a scan found it."""

    setting: ProvisioningSetting
    changes: Sequence[Change] = ()
    problems: Sequence[Problem] = ()
    is_refused: bool = False  # as a whole, and not only for some devices


class Batch(NamedTuple):
    """The changes that are made to one card, in order."""

    changes: Sequence[Change]
    began_at: float


class Outcome(NamedTuple):
    ended_at: float
    problems: Sequence[Problem | None]  # one for each change of the batch

    @property
    def scan_at(self) -> float:
        """When to look at the result. A driver that was busy is given time."""
        is_busy = all(each and each.code == WAITING for each in self.problems)
        return self.ended_at + (LOOK_SECONDS if is_busy else 0)


class Failure(NamedTuple):
    problem: Problem
    times: int
    retry_at: float


class Pending(NamedTuple):
    """A change whose devices are withdrawn."""

    change: Change
    since: float
    free_at: float = NEVER  # since when no pod has held them
    busy: Problem | None = None  # what the kernel said at the last try


@dataclass(frozen=True, kw_only=True)
class Progress:
    setting: ProvisioningSetting | None = None  # the one that is asked for
    in_force: tuple[ProvisioningSetting, ...] = ()
    pending: Mapping[Key, Pending] = field(default_factory=dict)
    writing: Mapping[str, Batch] = field(default_factory=dict)  # by card
    failures: Mapping[Key, Failure] = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    scan_at: float = NEVER
    # News of this pass alone
    start: Sequence[str] = ()  # the cards whose batches are to begin
    done: Sequence[Change] = ()
    failed: int = 0

    def withdrawal(self, device: Device) -> Problem | None:
        """Say why a device takes no new pod, if it is about to change."""
        for change, *_ in self.pending.values():
            if change.address and change.address in (device.location.address, device.location.parent):
                waits = (each for each in self.problems if each.code == WAITING)
                return next((each for each in waits if each.subjects == (change.subject,)), None) or Problem(
                    WAITING, f"withdrawn for the change to {change.goal}", "it returns by itself"
                ).about(change.subject)
        return None

    def unexplained(self, obstacles: Sequence[Problem]) -> list[Problem]:
        """Leave out a scan's word on what is being mended, which would send people to do it by hand."""
        return _not_about((each.change for each in self.pending.values()), obstacles)


def advance(observed: Observed, scan: Scan | None, ledger: Ledger) -> Progress:
    """Take provisioning one step on. `scan` is None unless it has succeeded under the pool's options."""
    before = observed.previous.provisioning or Progress()
    before = replace(before, in_force=observed.record.provisioning, start=(), done=(), failed=0)
    if observed.pool.options is None and all(_outcome(observed, *each) for each in before.writing.items()):
        return Progress(in_force=before.in_force)  # the family is ours no more
    if scan is None:
        return replace(before, scan_at=NEVER)
    progress = _collect(before, observed, scan)
    changes, problems, in_force = _choose(scan, progress.failures)
    being_written = [change for batch in progress.writing.values() for change in batch.changes]
    problems = _not_about(being_written, problems)  # those were seen half-way
    pending = {change.key: progress.pending[change.key] for change in being_written}
    ready: dict[str, list[Change]] = {}
    for change in (each for each in changes if each.hardware not in progress.writing):
        step = progress.pending.get(change.key, Pending(change, observed.now))._replace(change=change)
        pending[change.key], obstacle = _clear(step, observed, ledger)
        problems += [obstacle] if obstacle else []
        if not change.disturbs or (not obstacle and scan.began_at >= pending[change.key].free_at):
            ready.setdefault(change.hardware, []).append(change)
    problems += [each.busy for each in pending.values() if each.busy]
    problems += [each.problem for each in progress.failures.values()]
    # A machine whose driver has not started yet refuses nothing, which does not make a setting good.
    is_news = progress.done or in_force[:1] != before.in_force[:1]
    is_proven = not scan.attempts or (is_news and not pending and scan.inventory.devices)
    progress = replace(
        progress,
        in_force=in_force if is_proven else before.in_force,
        pending=pending,
        writing={**progress.writing, **{card: Batch(each, observed.now) for card, each in ready.items()}},
        start=list(ready),
        problems=problems,
    )
    return replace(progress, scan_at=_next_scan(progress, observed, scan))


def held_by(change: Change, holds: Iterable[Hold]) -> Problem | None:
    """Say which pods or claims a change waits for, if any."""

    def is_disturbed(hold: Hold) -> bool:
        if hold.claim and (entry := PciEntry.parse(hold.name)):
            return entry.address in change.disturbs or entry.address == change.address
        return ShareId.parse(hold.resource, hold.name).device in change.disturbs

    if not change.disturbs or not (in_the_way := [*filter(is_disturbed, holds)]):
        return None
    if not (names := pods_of(in_the_way)):
        claim = in_the_way[0].claim
        return waiting(change, f"the claim {claim} holds it" if claim else "a pod is starting on it")
    cause = f"the pod {names[0]} holds it" if len(names) == 1 else f"the pods {listed(names)} hold it"
    return waiting(change, cause)


def _outcome(observed: Observed, card: str, batch: Batch) -> Outcome | None:
    outcome = observed.writes.get(card)
    return outcome if outcome and outcome.ended_at >= batch.began_at else None


def _collect(before: Progress, observed: Observed, scan: Scan) -> Progress:
    """Judge the batches that this scan has seen the end of. A change worked if it is needed no more."""
    setting = scan.attempts[0].setting if scan.attempts else None
    needed = {change.key for attempt in scan.attempts for change in attempt.changes}
    failures = dict(before.failures) if setting == before.setting else {}
    writing, pending, done, failed = dict(before.writing), before.pending, [], 0
    for card, batch in before.writing.items():
        if not (outcome := _outcome(observed, card, batch)) or scan.began_at < outcome.scan_at:
            continue
        del writing[card]
        for change, problem in zip(batch.changes, outcome.problems, strict=True):
            problem = problem or (not_in_effect(change) if change.key in needed else None)
            busy = problem if problem and problem.code == WAITING else None
            pending = {**pending, change.key: pending[change.key]._replace(busy=busy)}
            if not problem:
                done.append(change)
            elif not busy:
                times = failures[change.key].times + 1 if change.key in failures else 1
                pause = pause_after(times, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
                failures[change.key], failed = Failure(problem, times, observed.now + pause), failed + 1
    failures = {key: failure for key, failure in failures.items() if key in needed}
    return replace(
        before, setting=setting, writing=writing, pending=pending, failures=failures, done=done, failed=failed
    )


def _choose(
    scan: Scan, failures: Mapping[Key, Failure]
) -> tuple[list[Change], list[Problem], tuple[ProvisioningSetting, ...]]:
    """Give each card the newest setting that it does not refuse.

    Return the changes, the problems with the newest setting, and the settings that some card follows.
    """

    def is_given_up(change: Change) -> bool:
        # Trying a failed change again is not worth draining a device that serves pods.
        failure = failures.get(change.key)
        return failure is not None and (bool(change.disturbs) or scan.began_at < failure.retry_at)

    changes, in_force = [], []
    left: set[str] | None = None  # the cards that have refused every setting so far; None for all
    for attempt in (each for each in scan.attempts if not each.is_refused):
        refusing = {name for each in attempt.problems if each.code == REFUSED for name in each.subjects}
        refusing |= {change.subject for change in attempt.changes if is_given_up(change)}
        changes += [
            change
            for change in attempt.changes
            if (left is None or left & {change.subject, change.hardware}) and not is_given_up(change)
        ]
        if left is None or left - refusing:
            in_force.append(attempt.setting)
        left = refusing if left is None else left & refusing
    return changes, [*scan.attempts[0].problems] if scan.attempts else [], tuple(in_force)


def _clear(step: Pending, observed: Observed, ledger: Ledger) -> tuple[Pending, Problem | None]:
    """Note since when a change's devices have been free, or say what is in its way."""
    change, reply = step.change, observed.holders.reply
    if not change.disturbs:
        return step, None
    if reply is None or reply.asked_at < step.since:
        return step._replace(free_at=NEVER), None
    if ledger.doubt:
        obstacle: Problem | None = waiting(change, f"we {ledger.doubt.cause}", ledger.doubt.fix)
    elif observed.has_rival:
        obstacle = waiting(change, "another process offers it", "stop that one on this node")
    else:
        # After a reboot, no container has a device until we have offered or prepared it again.
        running = [hold for hold in ledger.holds if hold.boot == observed.boot]
        obstacle = held_by(change, [*running, *foreign_holds(observed.family.domain, reply)])
    if obstacle := obstacle or (waiting(change, change.kernel_users) if change.kernel_users else None):
        return step._replace(free_at=NEVER, busy=None), obstacle
    return step._replace(free_at=min(step.free_at, observed.now)), None


def _next_scan(progress: Progress, observed: Observed, scan: Scan) -> float:
    moments = [each.retry_at for each in progress.failures.values()]
    for card, batch in progress.writing.items():
        if outcome := _outcome(observed, card, batch):
            moments.append(outcome.scan_at)
    for step in progress.pending.values():
        if step.change.hardware not in progress.writing:
            moments += step.free_at, scan.began_at + LOOK_SECONDS
    return min((each for each in moments if each > scan.began_at), default=NEVER)


def _not_about(changes: Iterable[Change], problems: Sequence[Problem]) -> list[Problem]:
    subjects = {change.subject for change in changes}
    return [each for each in problems if not (each.subjects and subjects.issuperset(each.subjects))]
