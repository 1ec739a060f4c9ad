"""Reads the settings of the programs that a take-over replaces, before anything is changed."""

from collections import defaultdict

from intel_k8s.base.errors import UsageError
from intel_k8s.cluster.inventory import plugin_family
from intel_k8s.cluster.predecessors import in_the_way
from intel_k8s.cluster.programs import Program
from intel_k8s.install.takeover.config import translate_nfd
from intel_k8s.install.takeover.paths import translate_paths
from intel_k8s.install.takeover.plugins import translate_plugins
from intel_k8s.install.takeover.translation import Translation
from intel_k8s.kube.client import Client
from intel_k8s.kube.dra import why_no_dra
from intel_k8s.manifests.plugins.daemonset import image_name
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values import Values, parse

# These have no work without their program: one guards its metrics, and one tells it the cards' health.
_NEEDLESS_SIDECARS = {"kube-rbac-proxy", "intel-gpu-levelzero"}


def replaced_programs(foreign: list[Program], intent: Values) -> list[Program]:
    """Choose the programs whose work we take on: every family's, unless the user has named the families."""
    if intent.has_operator and "devices" not in intent.model_fields_set:
        intent = intent.model_copy(update={"devices": list(PLUGINS)})
    programs = in_the_way(foreign, intent)
    if intent.has_operator:  # our operator serves every pool that theirs did
        programs += [each for each in foreign if plugin_family(each.workload) and each not in programs]
    return programs


async def read_originals(client: Client, programs: list[Program], intent: Values) -> Translation:
    """Describe `programs` as values. `intent` is what the user has asked for, such as the part."""
    translation = Translation()
    await translate_nfd(client, programs, translation)
    await translate_plugins(client, programs, intent, translation)
    translate_paths(programs, translation)
    for program in programs:
        translation.add_pull_secrets(program)
    for program in (each for each in programs if each.job.endswith("-dra")):
        if reason := await why_no_dra(client):
            translation.add_obstacle(
                program, reason, f"upgrade it, or leave {program.job.removesuffix('-dra')} out of --devices"
            )
    _check_workloads(programs, translation)
    try:
        parse(translation.values | {"part": intent.part}, "their settings")
    except UsageError as error:
        translation.obstacles.append(f"{error.cause}; correct that setting of theirs")
    return translation


def _check_workloads(programs: list[Program], translation: Translation) -> None:
    """Find what else would go with their workloads, and who would bring them back."""
    by_workload = defaultdict(list)
    for program in programs:
        by_workload[program.workload["metadata"]["uid"]].append(program)
    for program, *more in by_workload.values():
        known = {each.container["name"] for each in (program, *more)}
        others = [*program.pod["containers"]]
        if not program.job.endswith("-plugin"):
            others += program.pod.get("initContainers", ())
        for container in others:
            names = {container["name"], image_name(container.get("image", ""))}
            if container["name"] not in known and names.isdisjoint(_NEEDLESS_SIDECARS):
                what = f"its container {container['name']} would stop with it"
                translation.add_obstacle(program, what, "move that to a workload of its own")
        for owner in program.workload["metadata"].get("ownerReferences", ()):
            if not plugin_family(program.workload):
                what = f"{owner['kind']} {owner['name']} would start it again"
                translation.add_obstacle(
                    program, what, "stop what serves that, then remove the ownerReferences"
                )
