"""Makes the report in which a node tells the cluster about one family. It is a part of `plan`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from intel_k8s.devices.model.device import Device
from intel_k8s.devices.model.problems import UNHEALTHY, Problem
from intel_k8s.devices.views.findings import Severity, severity_of
from intel_k8s.devices.views.ids import DeviceIndex
from intel_k8s.devices.views.pools import DRA
from intel_k8s.devices.views.records import FORMAT, DeviceRecord, Health, ProblemRecord, Report, health_of
from intel_k8s.devices.views.shares import Form
from intel_k8s.devices.views.slices import Publication, form_of
from intel_k8s.node.ledger import Ledger, pods_of
from intel_k8s.node.state import Mode, Observed, Scan

if TYPE_CHECKING:
    from intel_k8s.node.provisioning import Progress

MAX_PROBLEMS = 20

_OF_NO_ONE_DEVICE = ("all", "qe-1", "registration-1")  # the IDs that name no device


def make_report(
    observed: Observed,
    scan: Scan | None,
    devices: Sequence[Device],
    shown: Sequence[Device],
    ledger: Ledger,
    problems: Sequence[Problem],
    progress: "Progress | None",
    publication: Publication | None,
) -> Report:
    family, options = observed.family, observed.pool.options
    if options is None:
        return Report(FORMAT)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    groups: dict[str, set[int]] = defaultdict(set)
    if scan and observed.pool.mode is Mode.PLUGIN:
        for share in family.shares(scan.options, devices):
            counts[share.device.name if share.device else ""][share.resource] += 1
            if share.device and (closed := share.device.closed_files):
                groups[share.resource].update(
                    closed[path] for path, _ in share.access.nodes if path in closed
                )
    holds = ledger.by_device(devices)
    records = [
        DeviceRecord(
            device.name,
            kernel_name="" if device.kernel_name == device.name else device.kernel_name,
            address="" if device.location.address == device.name else device.location.address or "",
            parent=device.location.parent or "",
            model=device.model or "",
            resources=dict(counts[device.name]),
            fault=device.fault.statement if device.fault else "",
            cause=device.fault.cause if device.fault else "",
            state=health if (health := health_of(device)) in (Health.WAITING, Health.MISSING) else "",
            cordoned=device.cordon is not None,
            pods=None if device.available or ledger.doubt else pods_of(holds.get(device.name, ())),
        )
        for device in shown
    ]
    is_provisioned = (
        options.asks_for_provisioning and scan and progress and not (scan.error or progress.pending)
    )
    is_counted = publication and any(
        offer.consumable and form_of(offer, publication.gates) is Form.SHARE for offer in publication.offers
    )
    is_certain = scan and not (scan.error or ledger.doubt)
    gravest_first = sorted(problems, key=lambda each: list(Severity).index(severity_of(each)))
    return Report(
        FORMAT,
        records,
        [ProblemRecord.of(each) for each in gravest_first[:MAX_PROBLEMS]],
        pods_without_device=_without_device(devices, ledger) if is_certain else [],
        provisioned=options.provisioning_digest if is_provisioned else "",
        allocation=DRA if observed.pool.mode is Mode.DRA else "",
        counted_in_slices=family.node_resource.name if is_counted and family.node_resource else "",
        groups={resource: sorted(each) for resource, each in groups.items() if each},
        without_cdi=not options.cdi,
        unhealthy={
            subject: problem.cause
            for problem in problems
            if problem.code == UNHEALTHY
            for subject in problem.subjects
        },
    )


def _without_device(devices: Sequence[Device], ledger: Ledger) -> list[str]:
    index = DeviceIndex(devices if ledger.holds else ())
    return pods_of(h for h in ledger.holds if h.name not in _OF_NO_ONE_DEVICE and not h.devices(index))
