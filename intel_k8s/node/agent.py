"""Joins a node's inputs to `plan`, and the plans to its outputs. See the package for the order."""

import asyncio
import functools
import logging
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from prometheus_client import REGISTRY, Gauge

from intel_k8s.base.logs import ProblemLog
from intel_k8s.base.readiness import Readiness
from intel_k8s.devices.family import Family
from intel_k8s.devices.model.health import restore_history
from intel_k8s.devices.model.options import Options
from intel_k8s.host.events import Changes
from intel_k8s.kube.queue import WorkQueue
from intel_k8s.node.checkpoint import FamilyRecord, boot_id, read_checkpoint, update_checkpoint
from intel_k8s.node.inputs.holders import Holders
from intel_k8s.node.inputs.instructions import Instructions
from intel_k8s.node.inputs.own_node import OwnNode
from intel_k8s.node.inputs.scanner import Scanner, keep_scanning
from intel_k8s.node.outputs.plugin import Plugin
from intel_k8s.node.outputs.report import Reporter
from intel_k8s.node.plan import may_serve_claims, plan
from intel_k8s.node.settings import OfferSettings
from intel_k8s.node.state import NEVER, Mode, Observed, Plan, Pool
from intel_k8s.node.telemetry.metrics import FindingCollector
from intel_k8s.node.telemetry.pages import serve_usage

if TYPE_CHECKING:
    from intel_k8s.node.outputs.driver import DraDriver
    from intel_k8s.node.outputs.slices import Slices
    from intel_k8s.node.outputs.writer import Writer

log = logging.getLogger(__name__)

SOCKETS_SECONDS = 30  # between looks at the kubelet's directory, in case an event was lost

PROBLEMS = Gauge(
    "intel_k8s_device_problems", "Reasons why hardware is not offered; see the log.", ("family",)
)


async def run_agent(settings: OfferSettings, readiness: Readiness) -> None:
    """Offer the node's devices for as long as the process runs."""
    with Changes(lambda: [settings.plugin_dir]) as sockets:
        async with asyncio.TaskGroup() as tasks:
            await Agent(settings, readiness, tasks).run(sockets)


class Agent:
    """The inputs and outputs that all the families of a process share, and the queue of their passes."""

    def __init__(self, settings: OfferSettings, readiness: Readiness, tasks: asyncio.TaskGroup) -> None:
        self.settings = settings
        self.tasks = tasks
        self.host = settings.open_host()
        self.boot = boot_id(self.host)
        self.queue: WorkQueue[str] = WorkQueue("family", self._reconcile)
        self.own_node: OwnNode = OwnNode(settings, lambda: self.instructions.refresh())
        self.holders = Holders(settings.podresources_socket, self._wake_all)
        self.reporter = Reporter(self.own_node)
        checkpoint = read_checkpoint(settings.plugin_dir)
        self.instructions = Instructions(settings, self.own_node, checkpoint, self._wake_all)
        self._readiness = readiness
        self._families = {
            family.name: Reconciler(self, family, options, checkpoint.family(family.name))
            for family, options in settings.families()
        }

    @functools.cached_property
    def slices(self) -> "Slices":
        from intel_k8s.node.outputs.slices import Slices

        slices = Slices(self.own_node, self.settings.node, self._wake_all)
        self.own_node.is_needed.set()
        self.tasks.create_task(slices.run(len(self._families)))
        return slices

    async def run(self, sockets: Changes) -> None:
        families = list(self._families.values())
        if self.settings.follow_pools:
            self.own_node.is_needed.set()
        serve_usage(
            self.host,
            lambda: [(each.family, each.plan.shown) for each in families],
            self.holders,
            self.settings,
        )
        REGISTRY.register(
            FindingCollector(lambda: {each.family.name: each.plan.problems for each in families})
        )
        for work in (
            self.own_node.run(),
            self.instructions.run(),
            self.holders.run(),
            keep_scanning(self.host, [each.scanner for each in families]),
            self.reporter.run(len(families)),
            self.queue.run(),
        ):
            self.tasks.create_task(work)
        self._wake_all()
        while True:
            if await sockets.wait(SOCKETS_SECONDS):
                self._wake_all()  # another plugin may have come or gone
            self.instructions.write_checkpoint()
            for each in families:
                each.plugin.check_sockets()

    def _wake_all(self) -> None:
        for name in self._families:
            self.queue.add(name)

    async def _reconcile(self, name: str) -> None:
        self._families[name].reconcile()
        # Neither a kubelet nor the operator is waited for. Both may start only after us.
        if self._readiness.waiting_for and all(each.has_started for each in self._families.values()):
            self._readiness.ready()


class Reconciler:
    """One family's own inputs and outputs, and its last plan."""

    def __init__(self, agent: Agent, family: Family[Any], flags: Options, record: FamilyRecord) -> None:
        self.agent = agent
        self.family = family
        self.flags = flags
        self.plan = Plan(record=record)
        self.planned = asyncio.Event()  # set, and replaced, after each pass
        self.scanner = Scanner(agent.host, family, agent.settings, self.wake)
        self.plugin = Plugin(family, agent.host, agent.settings, agent.tasks, self._note_grant)
        self._saved = record
        self._is_owner = False
        self._driver: DraDriver | None = None
        self._writer: Writer | None = None
        self._problems, self._notes = ProblemLog(log), ProblemLog(log, logging.INFO)
        if history := record.health.get(agent.boot):
            restore_history(agent.host, history)

    @property
    def pool(self) -> Pool:
        return self.agent.instructions.pools[self.family.name]

    @property
    def has_started(self) -> bool:
        if self.pool.mode is Mode.UNDECIDED:
            return self.agent.own_node.answered.is_set()
        is_unpublished = self.pool.mode is Mode.DRA and self.scanner.scan is not None  # the API may be away
        return is_unpublished or not self.plan.is_waiting

    def wake(self) -> None:
        self.agent.queue.add(self.family.name)

    def wake_soon(self) -> None:
        """Ask for a pass that need not delay the answer for which the kubelet is waiting."""
        self.agent.queue.add_after(self.family.name, 0.05)

    def observe(self) -> Observed:
        pool, scan, record = self.pool, self.scanner.scan, self.plan.record
        if not self._is_owner and pool.mode not in (Mode.UNDECIDED, Mode.ELSEWHERE):
            # Another process may have had the family since we last looked.
            record = self._saved = read_checkpoint(self.agent.settings.plugin_dir).family(self.family.name)
        driver = self._dra_driver() if may_serve_claims(pool.mode, record) else None
        is_plugin = pool.mode is Mode.PLUGIN
        resources = self.family.resources(scan.options, scan.inventory.devices) if scan and is_plugin else {}
        return Observed(
            now=time.monotonic(),
            boot=self.agent.boot,
            family=self.family,
            pool=pool,
            cordons=self.agent.instructions.cordons,
            scan=scan,
            holders=self.agent.holders.evidence(self.family.domain),
            record=record,
            previous=self.plan,
            writes=dict(self._writer.outcomes) if self._writer else {},
            rival_plugin=self.plugin.rival(resources),
            rival_driver=driver.endpoint.rival() if driver else "",
            gates=driver.slices.gates if driver else None,
            kubelet_refuses_driver=driver is not None and driver.endpoint.is_refused,
        )

    def reconcile(self) -> None:
        observed = self.observe()
        self.plan = planned = plan(observed)
        self._is_owner = observed.is_ours
        self._save(planned.record)  # before any gate opens
        self.plugin.apply(planned)
        if self._driver:
            self._driver.apply(observed, planned)
        if planned.provisioning:
            self._provisioning_writer().apply(planned.provisioning)
        if planned.report:
            self.agent.reporter.apply(self.family.name, planned.report)
        self._log(planned)
        self._prompt_inputs(observed, planned)
        self.planned.set()
        self.planned = asyncio.Event()

    def _save(self, record: FamilyRecord) -> None:
        name, folder = self.family.name, self.agent.settings.plugin_dir
        if record != self._saved and update_checkpoint(
            folder, lambda stored: stored.with_family(name, record)
        ):
            self._saved = record

    def _log(self, planned: Plan) -> None:
        name = self.family.name
        PROBLEMS.labels(name).set(sum(not each.asked_for for each in planned.problems))
        self._problems.report(f"{name}: {problem}" for problem in planned.problems)
        self._notes.report(f"{name}: {note}" for note in planned.notes)

    def _prompt_inputs(self, observed: Observed, planned: Plan) -> None:
        now = observed.now
        self.scanner.follow(observed.pool.options, planned.record.provisioning)
        if planned.shown or planned.problems or planned.record.seen:
            self.agent.own_node.is_needed.set()
        if planned.ask_at <= now:
            self.agent.holders.ask_since(planned.ask_at)
        if planned.scan_at <= now:
            self.scanner.scan_since(planned.scan_at)
        later = min(
            moment for moment in (planned.ask_at, planned.scan_at, planned.look_at, NEVER) if moment > now
        )
        if later != NEVER:
            self.agent.queue.add_after(self.family.name, later - now)

    def _note_grant(self, resource: str, ids: Sequence[str]) -> None:
        self.agent.holders.note_grant(resource, ids)
        self.wake_soon()

    def _dra_driver(self) -> "DraDriver":
        from intel_k8s.node.outputs.driver import DraDriver

        self._driver = self._driver or DraDriver(self)
        return self._driver

    def _provisioning_writer(self) -> "Writer":
        from intel_k8s.node.outputs.writer import Writer

        self._writer = self._writer or Writer(self.agent.host, self.family.name, self.agent.tasks, self.wake)
        return self._writer
