"""Checks that the install is whole, runs once, and has the CRDs that it needs. `status` shows the same."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from intel_k8s import __version__
from intel_k8s.base.prose import listed
from intel_k8s.cluster import health
from intel_k8s.cluster.components import Component
from intel_k8s.cluster.installation import AppliedBy, Installation
from intel_k8s.cluster.inventory import PLUGIN_KINDS
from intel_k8s.cluster.naming import full_name, kubectl
from intel_k8s.cluster.reader import Reader
from intel_k8s.doctor.findings import Finding, Line, Note, finding, skipped
from intel_k8s.kube.kinds import CONFIG_MAP, CRD, DAEMON_SET, DEPLOYMENT, MUTATING_WEBHOOK, Object
from intel_k8s.kube.objects import Workload
from intel_k8s.manifests.crds import nfd_crds, plugin_crds
from intel_k8s.manifests.values import stored
from intel_k8s.manifests.workloads.pods import OURS

_DONE_ONCE = ("nfd-master", "operator", "webhook", "nfd-worker", "epc-hook")


def check_components(components: Sequence[Component], installation: Installation) -> list[Line]:
    idle = [
        each.name
        for each in components
        if each.healthy and not (each.desired or each.problems) and each.kind == DAEMON_SET.name
    ]
    lines = [
        _component(each, installation)
        for each in components
        if each.kind != MUTATING_WEBHOOK.name and each.name not in idle
    ]
    return [*lines, skipped(f"no node is selected by {listed(idle)}")] if idle else lines


def _component(component: Component, installation: Installation) -> Line:
    subject = f"{component.kind.lower()}/{component.name}"
    if component.workload and component.kind == DEPLOYMENT.name and not component.desired:
        fix = f"run {kubectl('scale', component.workload, '--replicas=2')}"
        return finding("component-not-ready", subject, f"{component} is scaled to zero", fix)
    if component.healthy and component.problems:  # each node is judged by itself
        return skipped(f"{component}: {'; '.join(component.problems)}")
    if component.healthy:
        return Note(f"{component} is ready")
    cause = f"{component}: {'; '.join(component.problems) or 'not all of its pods are ready'}"
    if health.is_kept_away(component):
        fix = "let it run on those nodes, or select other nodes; `intel-k8s doctor node` has the command"
    elif component.kind in PLUGIN_KINDS:
        fix = f"mend any fault of the controller or the agent first; then `kubectl edit {subject}`"
    elif fix := health.pod_security_fix(component):
        cause = cause.replace(f"; {fix}", "")
    elif component.workload:
        fix = (
            f"mend that, and it recovers by itself; {kubectl('describe', component.workload)} has its events"
        )
    else:
        fix = installation.how_to_reapply()
    code = "plugin-resource-failed" if component.kind in PLUGIN_KINDS else "component-not-ready"
    return finding(code, subject, cause, fix)


async def check_upgrade(reader: Reader, installation: Installation) -> list[Finding]:
    """Find what an upgrade that failed or was cut short leaves behind."""
    outdated = await reader.attempt("the CRDs", _check_crds(reader, installation))
    return [*_check_duplicates(installation), *(outdated or ())]


def _check_duplicates(installation: Installation) -> Iterator[Finding]:
    by_job: dict[str, dict[str, Workload]] = defaultdict(dict)
    for program in installation.ours:
        if program.job in _DONE_ONCE and "deletionTimestamp" not in program.workload["metadata"]:
            by_job[program.job][full_name(program.workload)] = program.workload
    jobs: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for job, workloads in by_job.items():
        jobs[tuple(sorted(workloads))].append(job)
    for names, shared in jobs.items():
        if len(names) > 1:
            oldest = min(by_job[shared[0]].values(), key=lambda each: each["metadata"]["creationTimestamp"])
            cause = f"two sets of our pods compete: {' and '.join(names)} each run {listed(shared)}"
            fix = f"finish the upgrade: {installation.how_to_reapply()}"
            if installation.applied_by is AppliedBy.HELM:
                fix += ", or undo it with `helm rollback`"
            fix += f". If both remain, run {kubectl('delete', oldest)}"
            subject = f"{oldest['kind'].lower()}/{oldest['metadata']['name']}"
            yield finding("install-duplicated", subject, cause, fix)


async def _check_crds(reader: Reader, installation: Installation) -> list[Finding]:
    """Compare our CRDs with this release's, unless the install is of another release."""
    tags = {program.container.get("image", "").rpartition(":")[2] for program in installation.ours}
    if any(re.fullmatch(r"[0-9]+\.[0-9]+\.[0-9]+", tag) and tag != __version__ for tag in tags):
        return []
    if not await reader.client.get(CONFIG_MAP, stored.NAME, installation.namespace):  # 0.2.0 had none
        return []
    live = {each["metadata"]["name"]: each for each in await reader.client.list(CRD, labels=OURS)}
    findings = []
    for wanted in (*plugin_crds(), *nfd_crds()):
        name = wanted["metadata"]["name"]
        if name in live and (lacking := list(_lacking(_schema(wanted), _schema(live[name])))):
            cause = f"the CRD {name} is older than the install, so the API server drops {listed(lacking)}"
            fix = f"run `intel-k8s install crds`, then {installation.how_to_reapply()}"
            findings.append(finding("crd-outdated", f"crd/{name}", cause, fix))
    return findings


def _schema(crd: Any) -> Object:
    stored_version = next(each for each in crd["spec"]["versions"] if each["storage"])
    schema: Object = stored_version["schema"]["openAPIV3Schema"]
    return schema


def _lacking(wanted: Object, found: Object, path: str = "") -> Iterator[str]:
    """Name the fields of one schema that another would drop."""
    for name, below in wanted.get("properties", {}).items():
        if name in found.get("properties", ()):
            yield from _lacking(below, found["properties"][name], f"{path}{name}.")
        elif not found.get("x-kubernetes-preserve-unknown-fields"):
            yield path + name
    for key in ("items", "additionalProperties"):
        if isinstance(wanted.get(key), dict) and isinstance(found.get(key), dict):
            yield from _lacking(wanted[key], found[key], path)
