"""Finding the programs that we replace: NFD, and Intel's operator, webhooks and plugins."""

import posixpath
import re

from intel_k8s.cluster.inventory import bound_namespaces, is_ours
from intel_k8s.cluster.programs import Program
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import DAEMON_SET, DEPLOYMENT, MUTATING_WEBHOOK, NAMESPACE, Kind
from intel_k8s.kube.objects import WebhookConfiguration
from intel_k8s.manifests.dra import HELD_CLAIMS
from intel_k8s.manifests.parts import POD_SECURITY
from intel_k8s.manifests.plugins.daemonset import image_name
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac.accounts import CLUSTER_ROLE_BINDING
from intel_k8s.manifests.values import Values
from intel_k8s.manifests.webhook import MUTATED

UPDATER = "nfd-topology-updater"

_VALIDATING_WEBHOOK = Kind(MUTATING_WEBHOOK.api_version, "ValidatingWebhookConfiguration", namespaced=False)
_INTEL_WEBHOOK = re.compile(
    rf"({'|'.join(MUTATED)})\.mutator\.webhooks\.intel\.com|[mv][a-z]+deviceplugin\.kb\.io"
)

# A program's job, by the name of its command, its image or its container.
_JOBS = {
    "nfd-master": "nfd-master",
    "nfd-worker": "nfd-worker",
    "nfd-gc": "nfd-gc",
    UPDATER: UPDATER,
    "intel_deviceplugin_operator": "operator",
    "intel-deviceplugin-operator": "operator",
    "intel-sgx-epchook": "epc-hook",
    "kata-deploy": "kata",
    "kube-kata": "kata",
    **{
        name: f"{family}-webhook"
        for family in MUTATED
        for name in (f"intel_{family}_admissionwebhook", f"intel-{family}-admissionwebhook")
    },
    **{
        name: f"{family}-dra"
        for family in ("gpu", "qat")
        for name in (f"kubelet-{family}-plugin", f"intel-{family}-resource-driver")
    },
    **{name: f"{each.family}-plugin" for each in PLUGINS.values() for name in (each.program, each.app)},
}


async def foreign_programs(client: Client) -> list[Program]:
    """Find the originals that run, or are about to. One workload may have several."""
    found = []
    for kind in (DEPLOYMENT, DAEMON_SET):
        for workload in await client.list(kind):
            leaving = "deletionTimestamp" in workload["metadata"] or workload["spec"].get("replicas") == 0
            owners = (each["name"] for each in workload["metadata"].get("ownerReferences") or ())
            if is_ours(workload) or HELD_CLAIMS in owners or leaving:  # a driver for the last claims is ours
                continue
            for container in workload["spec"]["template"]["spec"]["containers"]:
                command = [*container.get("command", ()), *container.get("args", ()), ""][0]
                names = posixpath.basename(command), image_name(container.get("image", "")), container["name"]
                if job := next((_JOBS[name] for name in names if name in _JOBS), None):
                    found.append(Program(job, workload, container))
    tenants = await _confined_namespaces(client) if found else set()
    return [each for each in found if each.namespace not in tenants]


async def _confined_namespaces(client: Client) -> set[str]:
    """Name the namespaces whose pods can neither mount a node's folders nor write to Nodes.

    What looks like an original there is not one, and a take-over must not carry its images or settings.
    """
    try:
        confined = await client.list(NAMESPACE, labels=f"{POD_SECURITY}/enforce in (baseline,restricted)")
        bindings = await client.list(CLUSTER_ROLE_BINDING) if confined else []
    except Forbidden:  # such a user can only look
        return set()
    return {each["metadata"]["name"] for each in confined} - bound_namespaces(bindings)


def in_the_way(programs: list[Program], values: Values) -> list[Program]:
    """Choose the programs whose work the install would also do, or would break."""
    jobs = {f"{family}-{way}" for family in values.families for way in ("plugin", "dra")}
    if values.has_master:
        jobs |= {"nfd-master", "nfd-worker", "nfd-gc", UPDATER}
    if values.has_webhook:
        jobs |= {"operator", "epc-hook", *(f"{family}-webhook" for family in values.mutated_families)}
    return [each for each in programs if each.job in jobs]


def competing(programs: list[Program], values: Values) -> list[Program]:
    """Choose those that must stop before we start. The rest can run beside us."""
    return [
        each
        for each in in_the_way(programs, values)
        if not (each.job.endswith("-dra") or (each.job == UPDATER and not values.topology_updater.enabled))
    ]


def without_other_instances(programs: list[Program]) -> list[Program]:
    """Leave out an NFD whose master has an `-instance`: it keeps records of its own, to run beside us."""
    apart = {each.namespace for each in programs if each.job == "nfd-master" and each.flags().get("instance")}
    return [each for each in programs if not (each.job.startswith("nfd-") and each.namespace in apart)]


async def foreign_registrations(client: Client, values: Values) -> list[WebhookConfiguration]:
    """The webhook registrations of the programs that the chosen parts replace."""

    def is_replaced(name: str) -> bool:
        spared = name.partition(".")[0] in set(MUTATED) - set(values.mutated_families)
        return bool(values.has_webhook and _INTEL_WEBHOOK.fullmatch(name) and not spared)

    return [
        found
        for kind in (MUTATING_WEBHOOK, _VALIDATING_WEBHOOK)
        for found in await client.list(kind)
        if not is_ours(found) and any(is_replaced(hook["name"]) for hook in found.get("webhooks") or ())
    ]
