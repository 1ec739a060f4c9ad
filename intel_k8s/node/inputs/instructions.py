"""What the cluster asks of this node: each family's pool, and the cordons.

Both come from annotations of the Node. While the API server is away, or an annotation cannot be used, the
last good value stays in force, across restarts too.
"""

import logging
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from intel_k8s.base.logs import ProblemLog, set_verbosity
from intel_k8s.base.waiting import is_set_within
from intel_k8s.devices.views.pools import (
    AGENT,
    DAEMON_SET,
    NOBODY,
    RECORD,
    Assignment,
    decode_record,
    with_spec,
)
from intel_k8s.devices.views.records import CORDONS, Cordon, read_cordons
from intel_k8s.node.checkpoint import Checkpoint, update_checkpoint
from intel_k8s.node.inputs.own_node import OwnNode
from intel_k8s.node.settings import OfferSettings
from intel_k8s.node.state import Mode, Pool

log = logging.getLogger(__name__)

FIRST_ANSWER_SECONDS = 3  # after a reboot, the kubelet refuses pods until their devices are offered


class Instructions:
    def __init__(
        self, settings: OfferSettings, own_node: OwnNode, checkpoint: Checkpoint, wake: Callable[[], object]
    ) -> None:
        self._flags = {family.name: options for family, options in settings.families()}
        self.pools = {
            name: Pool(Mode.UNDECIDED) if settings.follow_pools else Pool.serving(options)
            for name, options in self._flags.items()
        }
        self.cordons: Mapping[str, Cordon] | None = None  # until the Node has answered, or has taken too long
        self._settings = settings
        self._own_node = own_node
        self._saved = checkpoint
        self._unwritten: dict[str, object] = {}  # the fields of it that the file still lacks
        self._wake = wake
        self._assignments: Mapping[str, Assignment] | None = None
        self._problems, self._notes = ProblemLog(log), ProblemLog(log, logging.INFO)

    async def run(self) -> None:
        await self._own_node.is_needed.wait()
        await is_set_within(self._own_node.answered, FIRST_ANSWER_SECONDS)
        self.refresh()

    def refresh(self) -> None:
        """Read the Node as it is now."""
        annotations = self._own_node.node.metadata.annotations if self._own_node.node else None
        self._read_cordons(annotations)
        if self._settings.follow_pools:
            self._read_pools(annotations or {})
        self._wake()

    def write_checkpoint(self) -> None:
        """Write what has changed. After a failure, as on a full disk, the next call tries again."""
        fields, folder = self._unwritten, self._settings.plugin_dir
        if fields and update_checkpoint(folder, lambda stored: replace(stored, **fields)):
            self._unwritten = {}

    def _read_cordons(self, annotations: Mapping[str, str] | None) -> None:
        cordons, problems = self._saved.cordons, []
        try:
            cordons = cordons if annotations is None else read_cordons(annotations.get(CORDONS, ""))
        except ValueError as error:
            problems = [f"{error}; the cordons stay as they were until it is mended or removed"]
        self._problems.report(problems, CORDONS)
        if cordons != self._saved.cordons:
            log.info("cordoned devices: %s", ", ".join(cordons) or "none")
            self._save(cordons=cordons)
        self.cordons = cordons

    def _read_pools(self, annotations: Mapping[str, str]) -> None:
        node, stated, problems = self._own_node.node, None, []
        try:
            stated = decode_record(annotations[RECORD]) if RECORD in annotations else None
        except ValueError as error:
            problems.append(f"ignoring the Node's annotation {RECORD}: {error}")
        # A machine that has joined again may be in another pool now.
        is_same_node = node is None or node.metadata.uid == self._saved.node_uid
        last = self._saved.pools if is_same_node or self._assignments is not None else None
        if node and stated is not None:
            followed = self._usable(stated, last, problems)
            if (followed, node.metadata.uid) != (self._saved.pools, self._saved.node_uid):
                self._save(pools=followed, node_uid=node.metadata.uid)
        elif last is not None:
            problems.append(f"cannot read the Node's annotation {RECORD}, so going by its last value")
            followed = self._usable(last, None, problems)
        elif self._own_node.no_access:
            problems.append("cannot follow pools without the right to list our Node; using the flags")
            followed = {}
        else:
            followed = None
            self._notes.report(["waiting for the operator to say which pools this node follows"])
        self._problems.report(problems, RECORD)
        if followed is not None and followed != self._assignments:
            self._follow(followed)

    def _usable(
        self, stated: Mapping[str, Assignment], last: Mapping[str, Assignment] | None, problems: list[str]
    ) -> dict[str, Assignment]:
        """Return the assignments, with the last good one in the place of each that cannot be followed."""
        usable = dict(stated)
        for name in stated.keys() & self._flags.keys():
            try:
                self._pool(name, stated[name])
            except ValueError as error:
                problems.append(f"{name}: staying as it is, as its pool does not fit the flags: {error}")
                del usable[name]
                if last is None:
                    usable[name] = Assignment(stated[name].resource, NOBODY)
                elif name in last:
                    usable |= self._usable({name: last[name]}, None, [])
        return usable

    def _follow(self, assignments: Mapping[str, Assignment]) -> None:
        before, self._assignments = self._assignments or {}, assignments
        for name in self._flags:
            if (assignment := assignments.get(name)) != before.get(name):
                log.info("%s: %s", name, _describe(assignment))
            self.pools[name] = self._pool(name, assignment)
        # One process has one log, so the most talkative pool decides.
        levels = (each.spec.get("logLevel") for each in assignments.values())
        set_verbosity(max([self._settings.v, *(level for level in levels if isinstance(level, int))]))

    def _pool(self, family: str, assignment: Assignment | None) -> Pool:
        """Raises ValueError."""
        if assignment is None:
            return (
                Pool(Mode.OFF) if family in self._settings.pools_only else Pool.serving(self._flags[family])
            )
        if assignment.served_by == AGENT:
            return Pool.serving(with_spec(self._flags[family], assignment.spec))
        return Pool(Mode.ELSEWHERE if assignment.served_by == DAEMON_SET else Mode.OFF)

    def _save(self, **fields: object) -> None:
        self._saved = replace(self._saved, **fields)
        self._unwritten |= fields
        self.write_checkpoint()


def _describe(assignment: Assignment | None) -> str:
    if assignment is None:
        return "no pool selects this node"
    if assignment.waits_for:
        return f"not offered yet: waiting for {assignment.waits_for}"
    remarks = {AGENT: "", DAEMON_SET: ", which has its own DaemonSet"}
    remark = remarks.get(assignment.served_by, ", which keeps the device plugin off")
    return f"following the pool {assignment.resource}{remark}"
