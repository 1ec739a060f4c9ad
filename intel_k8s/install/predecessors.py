"""Finding the programs that we replace: NFD, and Intel's operator, webhooks and plugins."""

import posixpath
import re
from typing import NamedTuple

from intel_k8s.install.inventory import is_ours, plugin_family
from intel_k8s.kube.client import Client
from intel_k8s.kube.kinds import DAEMON_SET, DEPLOYMENT, MUTATING_WEBHOOK, Kind
from intel_k8s.kube.objects import (
    Container,
    WebhookConfiguration,
    Workload,
)
from intel_k8s.manifests.plugins import PLUGINS
from intel_k8s.manifests.plugins_daemonset import image_name
from intel_k8s.manifests.values import Values

_VALIDATING_WEBHOOK = Kind(MUTATING_WEBHOOK.api_version, "ValidatingWebhookConfiguration", namespaced=False)
_INTEL_WEBHOOK = re.compile(r"(sgx|fpga)\.mutator\.webhooks\.intel\.com|[mv][a-z]+deviceplugin\.kb\.io")

# A program's job, by the name of its command, its image or its container.
_JOBS = {
    "nfd-master": "nfd-master",
    "nfd-worker": "nfd-worker",
    "nfd-gc": "nfd-gc",
    "intel_deviceplugin_operator": "operator",
    "intel-deviceplugin-operator": "operator",
    "intel-sgx-epchook": "epc-hook",
    "kata-deploy": "kata",
    "kube-kata": "kata",
    **{
        name: f"{family}-webhook"
        for family in ("sgx", "fpga")
        for name in (f"intel_{family}_admissionwebhook", f"intel-{family}-admissionwebhook")
    },
    **{name: f"{each.family}-plugin" for each in PLUGINS.values() for name in (each.program, each.app)},
}


class Program(NamedTuple):
    job: str
    workload: Workload
    container: Container

    @property
    def namespace(self) -> str:
        return self.workload["metadata"]["namespace"]

    def flags(self, role: str = "") -> dict[str, str]:
        """As text, by field, less a prefix of `role`. One that is repeated gives a list with commas."""
        words = [*self.container.get("command", ()), *self.container.get("args", ())]
        flags: dict[str, str] = {}
        for word, following in zip(words, [*words[1:], "-"], strict=False):
            if word.startswith("-"):
                spelling, has_value, value = word.lstrip("-").partition("=")
                name = spelling.removeprefix(f"{role}.").replace("-", "_")
                value = value if has_value else "true" if following.startswith("-") else following
                flags[name] = f"{flags[name]},{value}" if name in flags else value
        return flags


async def foreign_programs(client: Client) -> list[Program]:
    """Those that run, or are about to. One workload may have several."""
    found = []
    for kind in (DEPLOYMENT, DAEMON_SET):
        for workload in await client.list(kind):
            leaving = "deletionTimestamp" in workload["metadata"] or workload["spec"].get("replicas") == 0
            if is_ours(workload) or leaving:
                continue
            for container in workload["spec"]["template"]["spec"]["containers"]:
                command = [*container.get("command", ()), *container.get("args", ()), ""][0]
                names = posixpath.basename(command), image_name(container.get("image", "")), container["name"]
                if job := next((_JOBS[name] for name in names if name in _JOBS), None):
                    found.append(Program(job, workload, container))
    return found


def in_the_way(programs: list[Program], choices: Values) -> list[Program]:
    """Those whose work the chosen parts would do a second time."""
    jobs = {f"{family}-plugin" for family in choices.families}
    if choices.has_master:
        jobs |= {"nfd-master", "nfd-worker", "nfd-gc"}
    if choices.families:
        jobs |= {"operator", "sgx-webhook", "epc-hook"}
    if choices.main_part in ("default", "agent"):
        jobs.add("fpga-webhook")
    adopts = choices.main_part == "default"
    return [each for each in programs if each.job in jobs and not (adopts and plugin_family(each.workload))]


def without_other_instances(programs: list[Program]) -> list[Program]:
    """An NFD whose master has an `-instance` keeps records of its own, so that it can run beside another."""
    apart = {each.namespace for each in programs if each.job == "nfd-master" and each.flags().get("instance")}
    return [each for each in programs if not (each.job.startswith("nfd-") and each.namespace in apart)]


async def foreign_registrations(client: Client, choices: Values) -> list[WebhookConfiguration]:
    """The webhook registrations of the programs that the chosen parts replace."""

    def is_replaced(name: str) -> bool:
        spared = choices.main_part == "epc-register" and name.startswith("fpga.")
        return bool(choices.families and _INTEL_WEBHOOK.fullmatch(name) and not spared)

    return [
        found
        for kind in (MUTATING_WEBHOOK, _VALIDATING_WEBHOOK)
        for found in await client.list(kind)
        if not is_ours(found) and any(is_replaced(hook["name"]) for hook in found.get("webhooks") or ())
    ]
