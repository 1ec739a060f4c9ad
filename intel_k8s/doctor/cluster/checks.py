"""Checks what all nodes and pods depend on: our components, the webhook, the rules, and other installs."""

from collections.abc import Iterator
from dataclasses import replace

from intel_k8s.base.prose import command, counted
from intel_k8s.cluster import health
from intel_k8s.cluster.components import is_ready
from intel_k8s.cluster.installation import AppliedBy, Installation
from intel_k8s.cluster.naming import full_name, kubectl
from intel_k8s.cluster.predecessors import foreign_registrations
from intel_k8s.cluster.reader import Reader
from intel_k8s.devices.families.table import mutators
from intel_k8s.doctor.cluster.certificate import check_certificate, served_chain
from intel_k8s.doctor.cluster.components import check_components, check_upgrade
from intel_k8s.doctor.cluster.failed_pods import check_failed_pods
from intel_k8s.doctor.findings import WARNING, Line, Note, Section, finding, grouped, is_broken, skipped
from intel_k8s.doctor.labelling import (
    Labelling,
    broken_rule,
    conflicting_rules,
    untrusted_namespaces,
)
from intel_k8s.kube.kinds import MUTATING_WEBHOOK, POD, SECRET
from intel_k8s.manifests import webhook
from intel_k8s.manifests.addons import objects as addons
from intel_k8s.manifests.values import Values
from intel_k8s.manifests.workloads import controller, pods
from intel_k8s.nfd.api import NODE_NAME_LABEL
from intel_k8s.nfd.master.reports import Report, disagreements
from intel_k8s.nfd.rules.check import check
from intel_k8s.nfd.rules.conflicts import possible_conflicts
from intel_k8s.nfd.rules.outputs import PREVIEW


async def check_cluster(
    reader: Reader, installation: Installation, labelling: Labelling, nodes: list[str] | None
) -> list[Section]:
    """Check an install. `nodes` names the cluster's nodes, and is None if they could not be listed."""
    sections = [
        Section("components", await _check_install(reader, installation, labelling)),
        Section("webhook", await _check_webhook(reader, installation)),
        Section("rules", list(_check_rules(labelling))),
        Section(
            "NodeFeatures",
            [*untrusted_namespaces(labelling, installation), *_check_reports(labelling, nodes)],
        ),
        Section("failed pods", [*await check_failed_pods(reader, installation)]),
        Section("other installs", await _check_other_installs(reader, installation)),
    ]
    return [section for section in sections if section.lines]


async def _check_install(reader: Reader, installation: Installation, labelling: Labelling) -> list[Line]:
    if not installation.known:
        return []
    if not installation.ours:
        cause = "no Deployment or DaemonSet of intel-k8s is in the cluster"
        if theirs := sorted({each.job for each in installation.foreign}):
            cause += f"; others run {', '.join(theirs)}"
        fix = f"run `intel-k8s install --image IMAGE{' --take-over' if theirs else ''}`"
        if labelling.all_reports and not theirs:
            cause += "; there are NodeFeatures, so the roles may run outside it"
            return [finding("not-installed", "cluster", cause, f"if they do not, {fix}", WARNING)]
        return [finding("not-installed", "cluster", cause, fix)]
    components = await reader.attempt("our components", health.components(reader.client)) or []
    await reader.attempt("why components are not ready", health.explain(reader.client, components))
    return [*await check_upgrade(reader, installation), *check_components(components, installation)]


async def _check_webhook(reader: Reader, installation: Installation) -> list[Line]:
    cluster, programs = reader.client, installation.with_job("webhook")
    flags = installation.flags(programs[0]) if programs else {}
    name = flags.get("registration_name", webhook.REGISTRATION)
    subject = f"mutatingwebhookconfiguration/{name}"
    read = cluster.list(MUTATING_WEBHOOK, fields=f"metadata.name={name}")
    registrations = await reader.attempt("the webhook's registration", read)
    if registrations is None or not (registrations or programs):
        return []
    if not registrations:
        families = " or ".join(map(str.upper, mutators()))
        cause = f"the webhook is not registered, so pods that ask for {families} get no device"
        return [finding("webhook-missing", subject, cause, installation.how_to_reapply())]

    hooks = registrations[0].get("webhooks") or []
    services = [hook["clientConfig"]["service"] for hook in hooks if "service" in hook["clientConfig"]]
    if services and installation.known and not programs:
        cause = "the webhook is registered, but no Deployment runs it"
        fix = f"{installation.how_to_reapply()}, or {command('kubectl', 'delete', subject)}"
        return [finding("webhook-down", subject, cause, fix)]
    namespace = services[0]["namespace"] if services else installation.namespace
    secret_name, fix = flags.get("secret_name", webhook.SECRET), "the webhook mends this while it runs; "
    fix += f"see why it does not with {kubectl('logs', programs[0].workload)}" if programs else "start it"
    if addons.INJECT_CA in (registrations[0]["metadata"].get("annotations") or ()):
        secret_name = addons.ISSUED_SECRET
        describe = command("kubectl", "-n", namespace, "describe", "certificate", webhook.SERVICE)
        fix = f"cert-manager keeps it; run {describe}"
    secret = cluster.get(SECRET, secret_name, namespace)
    chain = served_chain(await reader.attempt("the certificate against the caBundle", secret))
    lines: list[Line] = list(check_certificate(registrations[0], chain, fix))
    if services and not is_broken(lines) and not installation.why_down("webhook"):
        lines += await _check_reachable(
            reader, installation, subject, hooks[0].get("failurePolicy") != "Ignore"
        )
    return lines


async def _check_reachable(
    reader: Reader, installation: Installation, subject: str, fails_closed: bool
) -> list[Line]:
    """Check by a dry run of a pod that the API server reaches the webhook.

    On a managed control plane, a firewall often lies between the two.
    """
    client, namespace = reader.client, installation.namespace
    if not fails_closed:  # an unchanged pod shows a blocked network only if a server is ready
        labels = ",".join(map("=".join, pods.labels(controller.COMPONENT).items()))
        servers = await reader.attempt("the webhook's pods", client.list(POD, namespace, labels=labels))
        if not any(map(is_ready, servers or ())):
            return []
    problem = await health.webhook_problem(client, namespace)
    if problem is None:
        return [
            skipped(f"could not try the way to the webhook: a dry run of a pod in {namespace} was refused")
        ]
    if not problem:
        return [Note("the API server reaches it")]
    fix = (
        "let the control plane reach the webhook's port on pods. Or set the value `webhook.port: 10250` on a "
        "private GKE cluster, or `webhook.hostNetwork: true` on EKS with another CNI, "
        f"and {installation.how_to_reapply()}"
    )
    return [finding("webhook-unreachable", subject, problem, fix)]


def _check_rules(labelling: Labelling) -> Iterator[Line]:
    policy = labelling.config.policy
    lenient = replace(PREVIEW, extra_label_namespaces=policy.extra_label_namespaces)
    errors, warnings = check(labelling.rules, lenient)
    # A sound output that the master's settings leave out may be just what its owner wants.
    for problem in check(labelling.rules, policy)[0]:
        if problem not in errors:
            subject, fix = f"nodefeaturerule/{problem.origin.source}", "if it is wanted, change that setting"
            yield finding("label-refused", subject, str(problem), fix, WARNING)
    for problem in errors:
        yield broken_rule(f"nodefeaturerule/{problem.origin.source}", problem.origin, problem.message)
    for problem in warnings:
        subject = f"nodefeaturerule/{problem.origin.source}"
        yield finding("rule-suspect", subject, str(problem), f"run `kubectl edit {subject}`")
    for conflict in possible_conflicts(labelling.rules.rules):
        yield conflicting_rules(f"nodefeaturerule/{conflict.winner.source}", conflict)
    # Some rules fail only on a node's values.
    known = set(labelling.rules.errors)
    failures = [
        broken_rule(f"node/{node}", error.origin, error.message)
        for node in dict.fromkeys(report.node for report in labelling.all_reports if report.node)
        for error in labelling.outputs(node).errors
        if error not in known
    ]
    yield from grouped(failures)
    if labelling.rules.rules and not (errors or failures):
        yield Note(f"{counted(len(labelling.rules.rules), 'rule')}, none broken")


def _check_reports(labelling: Labelling, nodes: list[str] | None) -> Iterator[Line]:
    def stale(report: Report, cause: str, remedy: str = "") -> Line:
        delete = f"`kubectl delete -n {report.namespace} nodefeature/{report.name}`"
        return finding("nodefeature-stale", f"nodefeature/{report.name}", cause, f"{remedy}run {delete}")

    lines, existing = [], set(nodes or ())
    for report in labelling.all_reports:
        together = labelling.reports(report.node)
        workers = [each for each in together if each.worker_version is not None]
        if not report.node:
            lines.append(
                stale(report, f"{report} is ignored, for it has no label {NODE_NAME_LABEL}", "add it, or ")
            )
        elif nodes is not None and report.node not in existing:
            lines.append(stale(report, f"{report} is about the node {report.node}, which does not exist"))
        elif report in workers[1:]:
            cause = next(disagreements([workers[0], report]), f"{report} repeats {workers[0]}")
            lines.append(stale(report, cause, "if its worker is gone, "))
    if lines or not labelling.all_reports:
        yield from lines
    else:
        yield Note(f"{counted(len(labelling.all_reports), 'NodeFeature')}, none stale")


async def _check_other_installs(reader: Reader, installation: Installation) -> list[Line]:
    """Find other programs that do a job of ours. NFD's workers beside our master alone are fine."""
    jobs = {each.job for each in installation.ours}
    take_over = f"{installation.how_to_reapply('--take-over')}; it stops them and loses no label"
    if installation.applied_by is not AppliedBy.COMMAND:  # only our own command can take over
        take_over = (
            "remove it as docs/migrating.md describes, and not by its own uninstall, which removes the labels"
        )
    lines: list[Line] = []
    if "webhook" in jobs:
        jobs |= {f"{family}-webhook" for family in mutators()}
        read = foreign_registrations(reader.client, Values())
        for each in await reader.attempt("for a second webhook", read) or ():
            if (name := each["metadata"]["name"]) != webhook.REGISTRATION:
                cause = f"{each['kind']} {name} also sends pods or pools to Intel's webhook"
                lines.append(finding("second-install", f"{each['kind'].lower()}/{name}", cause, take_over))
    for program in installation.foreign:
        workload = program.workload
        subject = f"{workload['kind'].lower()}/{workload['metadata']['name']}"
        cause = f"{workload['kind']} {full_name(workload)} runs a second {program.job}"
        if program.job not in jobs:
            continue
        if program.job == "nfd-master" and installation.flags(program).get("instance"):
            lines.append(skipped(f"{cause}, which keeps apart from ours by -instance"))
        elif program.job.startswith("nfd-"):
            lines.append(finding("second-nfd", subject, f"{cause}, so the nodes' labels can flap", take_over))
        else:
            lines.append(finding("second-install", subject, f"{cause}, which competes with ours", take_over))
    return lines
