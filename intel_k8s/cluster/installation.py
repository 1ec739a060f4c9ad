"""Which programs run in a cluster, ours and those that we replace, and with which flags."""

import enum
from dataclasses import dataclass, field

from intel_k8s.base.prose import command
from intel_k8s.base.settings import variable_prefix
from intel_k8s.cluster.components import installed_namespace, our_workloads
from intel_k8s.cluster.inventory import RELEASE_NAME, RELEASE_NAMESPACE
from intel_k8s.cluster.naming import full_name
from intel_k8s.cluster.predecessors import foreign_programs
from intel_k8s.cluster.programs import Program, our_programs
from intel_k8s.cluster.reader import Reader
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import CONFIG_MAP
from intel_k8s.kube.objects import Workload, data_of
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values.model import DEFAULT_NAMESPACE
from intel_k8s.manifests.workloads import shapes as workloads

_GITOPS = ("argocd.argoproj.io/", "kustomize.toolkit.fluxcd.io/")


class AppliedBy(enum.Enum):
    """The tool that made an install, and with which it must be changed."""

    COMMAND = enum.auto()
    HELM = enum.auto()
    GITOPS = enum.auto()


@dataclass
class Installation:
    """The programs that a cluster's Deployments and DaemonSets run.

    A role that runs as a plain process on a machine is not seen here, so an absent program proves nothing.
    """

    namespace: str
    known: bool = True  # False if we may not look
    ours: list[Program] = field(default_factory=list)
    foreign: list[Program] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)  # that all of our pods get

    def with_job(self, *jobs: str) -> list[Program]:
        """Find the programs with these jobs, ours first."""
        return [each for each in (*self.ours, *self.foreign) if each.job in jobs]

    def flags(self, program: Program) -> dict[str, str]:
        """Return a program's settings as text, by field, from its variables and its flags."""
        prefix = variable_prefix(program.job)
        own = {each["name"]: each["value"] for each in program.container.get("env", ()) if "value" in each}
        variables = {
            name.removeprefix(prefix).lower(): value
            for name, value in (self.variables | own).items()
            if name.startswith(prefix)
        }
        return variables | program.flags(program.job)

    @property
    def applied_by(self) -> AppliedBy:
        for metadata in (each.workload["metadata"] for each in self.ours[:1]):
            keys = [*(metadata.get("annotations") or ()), *(metadata.get("labels") or ())]
            if RELEASE_NAME in keys:
                return AppliedBy.HELM
            if any(key.startswith(_GITOPS) for key in keys):
                return AppliedBy.GITOPS
        return AppliedBy.COMMAND

    def how_to_reapply(self, *flags: str, values: str = "") -> str:
        """Say how to apply the install again. A change is given as `values`, and as flags if it has any."""
        change = f", with `{values}` in its values" if values else ""
        if self.applied_by is AppliedBy.HELM:
            annotations = self.ours[0].workload["metadata"].get("annotations") or {}
            release = annotations.get(RELEASE_NAMESPACE, self.namespace), annotations.get(RELEASE_NAME, "")
            return f"run {command('helm', 'upgrade', '-n', *release, 'CHART', '--reuse-values')}{change}"
        if self.applied_by is AppliedBy.GITOPS:
            return f"sync the install from Git{change}"
        install = ["intel-k8s", "install"]
        install += ["--image", "IMAGE"] if self.known and not self.ours else ["--reuse-values"]
        if values and not flags:
            return f"run {command(*install, '--values', 'FILE')}, with `{values}` in that file"
        return f"run {command(*install, *flags)}"

    def how_to_add(self, family: str) -> str:
        """Say how to add a family that the install leaves out."""
        jobs = {each.job for each in self.ours}
        flags = [each.flags("device-plugin") for each in self.ours]
        only_in_pools = {name for each in flags for name in each.get("pools_only", "").split(",")}
        served = {each for each in PLUGINS if f"{each}-plugin" in jobs} - only_in_pools
        wanted = [each for each in PLUGINS if each == family or each in served]
        return self.how_to_reapply("--devices", ",".join(wanted), values=f"devices: [{', '.join(wanted)}]")

    def why_down(self, job: str) -> str:
        """Say why no Deployment can be doing a job; empty if one may be."""
        if not (programs := self.with_job(job)):
            return f"no Deployment runs the {job}" if self.known else ""
        if any(each.workload.get("status", {}).get("readyReplicas") for each in programs):
            return ""
        return f"no pod of Deployment {full_name(programs[0].workload)} is ready"


async def read_installation(reader: Reader, namespace: str = "") -> Installation:
    """Find the programs. `namespace` is where to look if we may not look everywhere."""
    cluster, home = reader.client, namespace or DEFAULT_NAMESPACE

    try:
        found: list[Workload] | None = await our_workloads(cluster)
    except Forbidden:
        found = await reader.attempt("our components", our_workloads(cluster, home)) or None
    foreign = await reader.attempt("for a second NFD or plugin", foreign_programs(cluster)) or []
    masters = (each.namespace for each in foreign if each.job == "nfd-master")
    installation = Installation(
        installed_namespace(found or []) or next(masters, home),
        known=found is not None,
        ours=[program for workload in found or () for program in our_programs(workload)],
        foreign=foreign,
    )
    if found:
        read = cluster.get(CONFIG_MAP, workloads.VARIABLES, installation.namespace)
        installation.variables = data_of(await reader.attempt("our settings", read))
    return installation
