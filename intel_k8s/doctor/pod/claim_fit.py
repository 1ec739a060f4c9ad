"""Why no node has the devices that a pod's claims ask for."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import msgspec

from intel_k8s.base.names import suggestion
from intel_k8s.base.prose import counted, listed
from intel_k8s.base.quantity import parse_quantity
from intel_k8s.cluster.scheduling import Toleration
from intel_k8s.devices.families.table import BY_DOMAIN
from intel_k8s.doctor.findings import Line, Note, finding, skipped
from intel_k8s.doctor.pod.selectors import CannotJudge, MissingName, Term, fields_of, mentioned, terms
from intel_k8s.kube.claims import (
    ClaimSpec,
    DeviceClass,
    ExactRequest,
    ResourceClaim,
    Result,
    SliceDevice,
    SliceSpec,
    current_devices,
)
from intel_k8s.nfd.rules.model import Taint

MAX_DEVICES = 32  # of one claim


@dataclass
class SliceEntry:
    """A device in a slice, with the claims that have it."""

    driver: str
    node: str
    device: SliceDevice
    given: list[tuple[ResourceClaim, Result]] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.device.name} on {self.node or 'any node'}"

    def meets(self, term: Term) -> bool:
        return term.holds(self.driver, self.device)

    def doubts(self, names: Collection[str]) -> str:
        """Add to a finding about these capacities that their figures are not measured, if that is so."""
        family = BY_DOMAIN.get(self.driver)
        attributes = {item.name: item.value for item in fields_of(self.driver, self.device)}
        estimates = family.driver().estimates(attributes) if family else {}
        return "".join(f". That {name} is {why}" for name, why in estimates.items() if name in names)


class _Unmet(Exception):
    """No device is left for a request. It carries the parts of the finding that says why."""

    def __init__(self, code: str, cause: str, fix: str) -> None:
        self.code, self.cause, self.fix = code, cause, fix


def entries_of(slices: list[SliceSpec], claims: Sequence[ResourceClaim]) -> list[SliceEntry]:
    entries = {
        (each.driver, each.pool.name, device.name): SliceEntry(each.driver, each.node_name, device)
        for each, device in current_devices(slices)
    }
    for claim in claims:
        for result in claim.results:
            if not result.admin_access and (
                entry := entries.get((result.driver, result.pool, result.device))
            ):
                entry.given.append((claim, result))
    return list(entries.values())


def check_claim_fit(
    subject: str,
    claims: Mapping[str, ClaimSpec],
    classes: Mapping[str, DeviceClass],
    entries: Sequence[SliceEntry],
    nodes: Collection[str],
) -> Iterator[Line]:
    """Judge each request by itself, then whether one of `nodes` serves them all."""
    lines: list[Line] = []
    free: dict[str, dict[str, list[SliceEntry]]] = {title: {} for title in claims}
    serving = set(nodes)
    for title, spec in claims.items():
        for request in spec.devices.requests:
            name, reasons = f"request {request.name} of {title}", list[Line]()
            for ask in request.alternatives:
                try:
                    found = _candidates(ask, classes, entries, nodes)
                    free[title].setdefault(request.name, []).extend(found)
                except _Unmet as unmet:
                    reasons.append(finding(unmet.code, subject, f"{name} {unmet.cause}", unmet.fix))
                except CannotJudge as error:
                    reasons.append(skipped(f"could not judge {name}: {_one_line(error)}"))
            if found := free[title].get(request.name, []):
                serving = {node for node in serving if any(each.node in ("", node) for each in found)}
            else:  # an alternative that could not be judged may well be met
                lines += [each for each in reasons if isinstance(each, Note)] or reasons
    yield from lines or _check_one_node_serves_all(subject, claims, free, serving)


def _check_one_node_serves_all(
    subject: str,
    claims: Mapping[str, ClaimSpec],
    free: Mapping[str, Mapping[str, list[SliceEntry]]],
    nodes: set[str],
) -> Iterator[Line]:
    """Check that one node has free devices for all requests, and that they meet the claims' constraints."""
    if not nodes:
        cause = "each request can be met, but no one node has free devices for them all"
        yield finding("claim-no-device", subject, cause, "split the pod, or see `intel-k8s top node`")
        return
    for title, spec in claims.items():
        for constraint in spec.devices.constraints:
            names = {each.partition("/")[0] for each in constraint.requests} or free[title].keys()
            groups = [found for name, found in free[title].items() if name in names]
            if not (attribute := constraint.match_attribute) or not groups:
                continue
            if not (nodes := {node for node in nodes if _agree(attribute, groups, node)}):
                cause = f"on no node do the free devices for {title} agree in {attribute}"
                fix = "drop the constraint, or compare the devices with `kubectl get resourceslices -o yaml`"
                yield finding("claim-constraint-unmet", subject, cause, fix)
                return
    yield Note(
        f"each of its requests has a free device on {counted(len(nodes), 'node')}: {listed(sorted(nodes))}"
    )


def _agree(attribute: str, groups: Sequence[Sequence[SliceEntry]], node: str) -> bool:
    def values(entries: Sequence[SliceEntry]) -> set[object]:
        fields = (
            item
            for each in entries
            if each.node in ("", node)
            for item in fields_of(each.driver, each.device)
        )
        return {item.value for item in fields if f"{item.domain}/{item.name}" == attribute}

    return bool(set.intersection(*map(values, groups)))


def _candidates(
    ask: ExactRequest,
    classes: Mapping[str, DeviceClass],
    entries: Sequence[SliceEntry],
    nodes: Collection[str],
) -> list[SliceEntry]:
    """Find the devices that a request could be given now. Raises _Unmet at the step that leaves none."""
    name = ask.device_class_name
    fix = "give the family a pool with `allocation: dra`; if it has one, run `intel-k8s doctor node`"
    if name not in classes:
        hint = suggestion(name, list(classes))
        cause = f"names the DeviceClass {name}, which does not exist{hint}"
        raise _Unmet("claim-class-missing", cause, "correct its name" if hint else fix)
    of_class = _select(entries, [each.cel.expression for each in classes[name].spec.selectors])
    if not of_class:
        raise _Unmet("claim-no-device", f"needs a device of the class {name}, and no node offers one", fix)
    expressions = [each.cel.expression for each in ask.selectors]
    if not (matching := _select(of_class, expressions)):
        raise _nearest(of_class, expressions)
    matching = _large_enough(ask, matching)
    if not (reachable := [each for each in matching if not each.node or each.node in nodes]):
        where = listed(sorted({each.node for each in matching}))
        fix = "change the pod's selector or tolerations, or make room there"
        raise _Unmet("claim-no-device", f"is met only on {where}, where the pod cannot run", fix)
    return _free(ask, reachable)


def _select(entries: Sequence[SliceEntry], expressions: Sequence[str]) -> list[SliceEntry]:
    def is_selected(entry: SliceEntry) -> bool:
        try:
            return all(entry.meets(term) for expression in expressions for term in terms(expression))
        except MissingName as name:
            hint = suggestion(str(name), [item.name for item in fields_of(entry.driver, entry.device)])
            cause = f"reads {name}, which {entry} does not have{hint}"
            fix = "correct the name, or test for it first with has(): the scheduler gives up at such an error"
            raise _Unmet("claim-selector-unmet", cause, fix) from name

    return list(filter(is_selected, entries))


def _nearest(entries: Sequence[SliceEntry], expressions: Sequence[str]) -> _Unmet:
    """Explain a selector that no device meets, by the device that fails the fewest of its terms."""

    def fails(entry: SliceEntry, term: Term) -> bool:
        try:
            return not entry.meets(term)
        except MissingName:  # an earlier term, which fails too, guards it
            return False

    every = [term for expression in expressions for term in terms(expression)]
    failing = ((each, [term for term in every if fails(each, term)]) for each in entries)
    entry, unmet = min(failing, key=lambda each: len(each[1]))
    wanted = " && ".join(term.text for term in unmet)
    fields = mentioned(wanted, entry.driver, entry.device)
    has = listed([f"{item.name} is {json.dumps(item.value, ensure_ascii=False)}" for item in fields])
    cause = f"is met by no device. The nearest is {entry}, which fails `{_one_line(wanted)}`" + (
        has and f": its {has}"
    )
    cause += entry.doubts([item.name for item in fields])
    fix = "change the selector; `kubectl get resourceslices -o yaml` shows what there is"
    return _Unmet("claim-selector-unmet", cause, fix)


def _large_enough(ask: ExactRequest, entries: list[SliceEntry]) -> list[SliceEntry]:
    for name, wanted in ask.capacity.requests.items():
        having = [each for each in entries if name in each.device.capacity]
        sizes = [each.device.capacity[name].value for each in having]
        if not sizes:
            hint = suggestion(name, list(entries[0].device.capacity))
            fix = "spell it as the slice does, or ask without it"
            raise _Unmet(
                "claim-selector-unmet", f"asks for the capacity {name}, which no device has{hint}", fix
            )
        if parse_quantity(largest := max(sizes, key=parse_quantity)) < (amount := parse_quantity(wanted)):
            cause = f"asks for {wanted} of {name}, and the largest device has {largest}"
            cause += having[sizes.index(largest)].doubts([name])
            raise _Unmet("claim-selector-unmet", cause, f"ask for at most {largest}")
        entries = [each for each in having if parse_quantity(each.device.capacity[name].value) >= amount]
    return entries


def _free(ask: ExactRequest, entries: Sequence[SliceEntry]) -> list[SliceEntry]:
    """Keep the untainted, free devices of nodes that have enough of them. Raises _Unmet if none has."""

    def enough(found: Sequence[SliceEntry]) -> list[SliceEntry]:
        counts = Counter[str]()
        for each in found:  # the scheduler may give a shared device to one request several times
            counts[each.node] += ask.count if each.device.allow_multiple_allocations else 1
        needed = Counter(each.node for each in entries) if ask.allocation_mode == "All" else None
        return [each for each in found if counts[each.node] >= (needed[each.node] if needed else ask.count)]

    if not enough(entries):
        most = max(Counter(each.node for each in entries).values())
        cause = f"asks for {ask.count} devices, and no node has more than {most} that meet it"
        raise _Unmet("claim-no-device", cause, f"ask for at most {most}")
    well = [each for each in entries if not _untolerated(ask, each)]
    if not enough(well):
        entry = next(each for each in entries if _untolerated(ask, each))
        cause = f"is met only by tainted devices, such as {entry} with {listed(_untolerated(ask, entry))}"
        raise _Unmet("claim-no-device", cause, f"run `intel-k8s doctor node {entry.node}`")
    if free := enough([each for each in well if _has_room(ask, each)]):
        if ask.allocation_mode == "All":
            _check_fits_one_claim(free)
        return free
    if ask.admin_access:
        full = listed([str(each) for each in well if not _has_room(ask, each)])
        fix = 'ask for no capacity but `capacity: {requests: {shares: "0"}}`'
        raise _Unmet("claim-in-use", f"misses {full}: even a monitor needs capacity that is left", fix)
    claims = (claim for each in well for claim, _ in each.given)
    holders = {
        f"{claim.metadata.namespace}/{name}": None
        for claim in claims
        for name in claim.pods or [f"{claim.metadata.name} (a claim with no pod)"]
    }
    cause = f"waits for devices that are in use by {listed(list(holders))}"
    raise _Unmet("claim-in-use", cause, "wait for one of those pods to end, or delete it")


def _check_fits_one_claim(entries: Sequence[SliceEntry]) -> None:
    if (fewest := min(Counter(each.node for each in entries).values())) > MAX_DEVICES:
        cause = f"asks for all of {fewest} entries, and a claim can have only {MAX_DEVICES}"
        fix = "narrow it with a selector; the attribute `copy` is 0 for the first entry of each shared GPU"
        raise _Unmet("claim-no-device", cause, fix)


def _untolerated(ask: ExactRequest, entry: SliceEntry) -> list[str]:
    tolerations = msgspec.convert(ask.tolerations, list[Toleration])
    taints = (
        Taint(each.key, each.value, each.effect) for each in entry.device.taints if each.effect != "None"
    )
    return [str(taint) for taint in taints if not any(each.covers(taint) for each in tolerations)]


def _has_room(ask: ExactRequest, entry: SliceEntry) -> bool:
    if not entry.device.allow_multiple_allocations:
        return ask.admin_access or not entry.given

    def is_left(name: str, total: str, default: str | None) -> bool:
        used = (parse_quantity(result.consumed_capacity.get(name, 0)) for _, result in entry.given)
        wanted = parse_quantity(ask.capacity.requests.get(name, default or total))
        return sum(used, Fraction(wanted)) <= parse_quantity(total)

    return all(
        is_left(name, each.value, each.request_policy.default) for name, each in entry.device.capacity.items()
    )


def _one_line(expression: object) -> str:
    return " ".join(str(expression).split())
