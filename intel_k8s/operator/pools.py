"""Which pool a node follows, and who serves it there."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from intel_k8s.base.errors import SetupError
from intel_k8s.base.names import label_problem
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, NOBODY, Assignment, dra_options, with_spec
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests import dra
from intel_k8s.manifests.plugins.daemonset import ANY_NODE, OperatorConfig, check_flags
from intel_k8s.manifests.plugins.kinds import OWN_POD_FIELDS, PLUGINS, SAMPLE_NAME
from intel_k8s.manifests.plugins.provisioning import asked_of
from intel_k8s.nfd import api as nfd

Labels = Mapping[str, str]

_PLACING = ("nodeSelector", "tolerations")


class Pool(NamedTuple):
    """The part of an object such as a GpuDevicePlugin that decides what nodes do."""

    name: str
    selector: Labels
    served_by: str = DAEMON_SET
    spec: Mapping[str, Any] = MappingProxyType({})  # what the agent needs of it
    fault: tuple[str, str] | None = None  # why it cannot be applied, and the fix
    provisioning: str = ""  # the digest of what it asks for, if anything
    has_dra: bool = False

    def lacking(self, labels: Labels) -> list[str]:
        """Return the keys of the selector's labels that a node does not have as they are wanted."""
        if not self.selector:
            return [key for key, value in ANY_NODE.items() if labels.get(key, value) != value]
        return [key for key, value in self.selector.items() if labels.get(key) != value]


def served_by(family: str, spec: Object, config: OperatorConfig) -> str:
    """Say who offers the family on a pool's nodes."""
    if spec.get("disabled"):
        return NOBODY
    if family not in config.agent_devices or any(spec.get(field) for field in OWN_POD_FIELDS):
        return DAEMON_SET
    if ("provisioning" in spec or dra.rebinds(spec)) and not config.agent_provisions:
        return DAEMON_SET
    needs_privilege = PLUGINS[family].pod_needs(spec).privileged
    return DAEMON_SET if needs_privilege and not config.agent_programs else AGENT


def read_pool(family: str, name: str, spec: Object, config: OperatorConfig) -> Pool:
    spec = config.possible(spec)
    server = served_by(family, spec, config)
    carried = {field: value for field, value in spec.items() if server == AGENT and field not in _PLACING}
    pool = Pool(name, spec.get("nodeSelector") or {}, server, carried, has_dra=bool(dra_options(spec)))
    try:
        _check(family, pool, spec, config)
        asked = asked_of(family, spec) if server != NOBODY else None
    except SetupError as error:
        return pool._replace(fault=(error.cause, error.fix))
    return pool._replace(provisioning=asked.provisioning_digest if asked else "")


def _check(family: str, pool: Pool, spec: Object, config: OperatorConfig) -> None:
    for key, value in pool.selector.items():
        if problem := label_problem(key, value):
            raise SetupError(f"spec.nodeSelector: {problem}", fix="correct the pool")
    if pool.served_by != NOBODY and config.is_ours(config.image_for(spec.get("image"))):
        check_flags(PLUGINS[family], spec)
    if pool.served_by == AGENT:
        try:
            with_spec(FAMILIES[family].options(), spec)
        except ValueError as error:
            raise SetupError(str(error), fix="correct the pool") from error


def ranked(pools: Iterable[Pool]) -> list[Pool]:
    """Put pools in the order in which they win a node: others' before ours, the longer selector, the name."""
    return sorted(pools, key=lambda pool: (pool.name == SAMPLE_NAME, -len(pool.selector), pool.name))


def selecting(pools: Sequence[Pool], labels: Labels) -> list[Pool]:
    """Return those of the ranked pools that select a node. The first wins it."""
    return [pool for pool in pools if not pool.lacking(labels)]


def nfd_has_labelled(labels: Labels, annotations: Labels) -> bool:
    """Say whether any instance of NFD has labelled the node, by its record or by a family's label."""
    recorded = any(key.endswith(f"{nfd.DOMAIN}/feature-labels") for key in annotations)
    return recorded or any(family.label.key in labels for family in FAMILIES.values())


def wait_for_labels(
    family: str, pools: Sequence[Pool], labels: Labels, *, nfd_is_due: bool
) -> Assignment | None:
    """Return an assignment that makes the agent wait, if labels yet to come would make a pool win the node.

    The agent sees hardware before NFD has labelled the node for it. That is so for every label on a new node,
    and for the family's own label whenever a driver is loaded later.
    """
    own_label = PLUGINS[family].node_selector
    for pool in pools:
        if not (lacking := pool.lacking(labels)):
            break
        if any(key in labels for key in lacking):
            continue
        if pool.served_by != AGENT and not pool.lacking({**labels, **own_label}):
            return Assignment(pool.name, NOBODY, waits_for=f"the label {lacking[0]}")
        if nfd_is_due and all(map(_nfd_may_give, lacking)):
            return Assignment(pool.name, NOBODY, waits_for="NFD to label the node")
    return None


def _nfd_may_give(key: str) -> bool:
    namespace = "." + key.rpartition("/")[0]
    reserved = namespace == "." or namespace.endswith(".kubernetes.io")
    return not reserved or namespace.endswith((".feature.node.kubernetes.io", ".profile.node.kubernetes.io"))
