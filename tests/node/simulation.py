"""A node in memory around the real `plan`: three cards, a kubelet, a scheduler, and a process that can die.

Whatever runs beside a pass in the agent is a separate step here, so a seed chooses the order of everything.
Passes run only when the agent would have been woken, so a wake-up that a plan forgets shows as a node that
never settles.
"""

import dataclasses
import itertools
import random
from dataclasses import dataclass

import msgspec

from intel_k8s.base.errors import SetupError
from intel_k8s.devices.families.gpu.entries import entry_for
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.device import Access, Device, Inventory, Location
from intel_k8s.devices.model.health import FAULTS, History
from intel_k8s.devices.model.options import DraOptions
from intel_k8s.devices.model.problems import Problem
from intel_k8s.devices.model.provisioning import FAILED, REFUSED, Change
from intel_k8s.devices.views.dra import Request
from intel_k8s.devices.views.records import Cordon
from intel_k8s.devices.views.shares import Form
from intel_k8s.devices.views.slices import Gates, pages
from intel_k8s.kubelet.claim_files import ClaimedEntry, PreparedClaim
from intel_k8s.kubelet.claims import Allocated
from intel_k8s.kubelet.pods import ClaimedDevice, DeviceId, PodResources, Resources
from intel_k8s.node import claims
from intel_k8s.node.checkpoint import FamilyRecord, ProvisioningSetting
from intel_k8s.node.ledger import Evidence, Reply
from intel_k8s.node.plan import plan
from intel_k8s.node.provisioning import Attempt, Outcome
from intel_k8s.node.state import NEVER, Mode, Observed, Plan, Pool, Scan

GPU = FAMILIES["gpu"]
CARDS = {f"0000:0{number}:00.0": f"card{number}" for number in range(3)}
FIRST, SECOND, _ = CARDS
# Values of the option `cards`. Some of the names look like a card, or like one of its IDs.
CARD_ENTRIES = [
    [],
    [{"addresses": [FIRST], "resourceName": "igpu", "sharedDevNum": 3}],
    [{"addresses": [FIRST], "sharedDevNum": 1}, {"addresses": [SECOND], "disabled": True}],
    [{"addresses": [FIRST], "resourceName": "card1"}, {"resourceName": "card0-0", "sharedDevNum": 2}],
    [{"addresses": [SECOND], "resourceName": "igpu"}, {"resourceName": "0"}],
]
# Provisioning gives a card a number. All cards take 1 and 2, and each other one goes wrong in its own way.
TOO_MANY_FOR_THE_LAST, FAILS_IN_THE_DRIVER, REFUSED_BY_ALL = 3, 4, 9
ROUND = 500  # steps, after which the faults end and the node must settle


def takes(card, setting):
    return setting in (1, 2) or (setting == TOO_MANY_FOR_THE_LAST and CARDS[card] != "card2")


@dataclass
class Pod:
    name: str
    card: str
    unit: str  # its ID, or its claim's entry
    by_claim: bool
    resource: str = ""  # of its ID
    form: Form | None = None
    is_running: bool = False
    listed_at: float = NEVER


@dataclass
class Process:
    """What a kill takes away."""

    plan: Plan
    is_woken: bool = True
    wake_at: float = NEVER
    options: object = None
    scan: Scan | None = None
    scan_began_at: float = -NEVER
    is_scan_due: bool = False
    scanning: Scan | None = None
    reply: Reply | None = None
    asked_at: float = -NEVER
    is_question_due: bool = False
    asking: Reply | None = None
    granted: dict = dataclasses.field(default_factory=dict)
    writing: dict = dataclasses.field(default_factory=dict)
    outcomes: dict = dataclasses.field(default_factory=dict)


class Node:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.now, self.boot, self.numbers = 0.0, 0, itertools.count()
        self.settings = dict.fromkeys(CARDS, 0)  # what each card has
        self.faulty, self.cordons = set(), set()
        self.does_scan_fail = self.is_kubelet_away = self.is_api_away = False
        self.has_consumable_capacity = self.random.random() < 0.5
        self.pods, self.files, self.checkpoint = {}, {}, msgspec.json.encode(FamilyRecord())
        self.kubelets_ids, self.slices = {}, {}
        self.mode, self.sharing, self.asked, self.cards = Mode.PLUGIN, 1, None, []
        self.may_have = {card: {0} for card in CARDS}  # for when the setting that is asked for is refused
        self.starts = 0
        self.edit_pool()
        self.kill()

    def run(self, steps):
        work = [self.reconcile] * 5 + [self.scan, self.ask, self.write, self.tell_kubelet, self.publish] * 2
        pods = [self.allocate, self.schedule, self.start_pod] * 2 + [self.end_pod]
        faults = [
            *(self.change_sharing, self.change_sharing, self.change_owner, self.change_provisioning),
            *(self.flip_fault, self.flip_cordon, self.flip_scans, self.flip_kubelet, self.flip_api),
            *(self.kill, self.die_in_allocate, self.reboot, self.lose_claim, self.change_cards),
        ]
        for _ in range(steps // ROUND):
            # A few kinds of fault at a time reach further than all at once, which mostly keep pods out.
            chosen = self.random.sample(faults, 4)
            for _ in range(ROUND):
                self.now += self.random.choice([0.001, 0.001, 0.01, 0.2])
                [group] = self.random.choices([work, pods, chosen], [70, 25, 5])
                self.random.choice(group)()
                self.check_that_no_card_in_use_is_written()
            self.settle()

    # The agent

    def observe(self):
        own = self.process
        return Observed(
            now=self.now,
            boot=self.boot_id(),
            family=GPU,
            pool=self.pool,
            cordons=dict.fromkeys(self.cordons, Cordon()),
            scan=own.scan,
            holders=Evidence(own.reply, dict(own.granted), dict(self.files)),
            record=own.plan.record,
            previous=own.plan,
            writes=dict(own.outcomes),
            gates=Gates(self.has_consumable_capacity),
        )

    def boot_id(self):
        return f"boot-{self.boot}"

    def reconcile(self, *, at_once=False):
        own = self.process
        if not (at_once or own.is_woken or own.wake_at <= self.now):
            return
        own.plan = planned = plan(self.observe())
        self.save(planned.record)
        if self.pool.options != own.options:
            own.options, own.is_scan_due = self.pool.options, True
            own.scan = own.scan if own.options else None
        own.is_scan_due |= own.scan_began_at < planned.scan_at <= self.now
        own.is_question_due |= own.asked_at < planned.ask_at <= self.now
        moments = planned.ask_at, planned.scan_at, planned.look_at, NEVER
        own.is_woken, own.wake_at = False, min(each for each in moments if each > self.now)
        for card in planned.provisioning.start if planned.provisioning else ():
            own.writing[card] = planned.provisioning.writing[card].changes
        for uid in planned.unlisted_claims:
            if uid not in self.pods and not self.is_api_away:
                del self.files[uid]
                own.is_woken = True
        self.check_the_plan()

    def save(self, record):
        self.checkpoint = msgspec.json.encode(record)

    def scan(self):
        own = self.process
        if own.scanning:
            if own.scanning.asked == own.options:
                own.scan, own.is_woken = own.scanning, True
            own.scanning = None
        elif own.options and (own.is_scan_due or self.now > own.scan_began_at + 4):
            own.is_scan_due, own.scan_began_at = False, self.now
            own.scanning = Scan(own.options, self.now, own.options, Inventory(), History())
            if self.does_scan_fail:
                failed = {"asked": own.options, "began_at": self.now, "attempts": (), "error": "it is stuck"}
                own.scanning = (own.scan or own.scanning)._replace(**failed)
            else:
                found = Inventory(self.devices(own.options))
                own.scanning = own.scanning._replace(
                    inventory=found, attempts=self.survey(own.options.gpu_vfs)
                )

    def devices(self, options):
        found = map(self.device, CARDS)
        return [each for each in found if not entry_for(options.gpu_cards, None, each.location).disabled]

    def device(self, card):
        return Device(
            *(card, CARDS[card], Access()),
            location=Location(card),
            traits={"totalVfs": "0", "memorySource": "unknown"},
            capacities={"memory": 0},
            fault=FAULTS["wedged"].about(card) if card in self.faulty else None,
        )

    def survey(self, stated):
        earlier = [each.options["gpu_vfs"] for each in self.process.plan.record.provisioning]
        return [self.attempt(each) for each in dict.fromkeys([stated, *earlier])] if stated else []

    def attempt(self, number):
        setting, refusal = ProvisioningSetting({"gpu_vfs": number}), Problem(REFUSED, "too many", "")
        if number == REFUSED_BY_ALL:
            return Attempt(setting, problems=[refusal], is_refused=True)
        tried = [card for card in CARDS if takes(card, number) or number == FAILS_IN_THE_DRIVER]
        changes = [
            Change(card, str(number), (), card, disturbs=frozenset([card, CARDS[card]]))
            for card in tried
            if self.settings[card] != number
        ]
        return Attempt(setting, changes, [refusal.about(card) for card in CARDS if card not in tried])

    def write(self):
        if own := self.process.writing:
            [change] = own.pop(card := self.random.choice(sorted(own)))
            failure = Problem(FAILED, "the driver refuses", "", (card,))
            if takes(card, int(change.goal)):
                self.settings[card], failure = int(change.goal), None
            self.process.outcomes[card], self.process.is_woken = Outcome(self.now, [failure]), True

    def ask(self):
        own = self.process
        if own.asking:
            own.reply, own.asking, own.is_woken = own.asking, None, True
        elif own.is_question_due:
            own.is_question_due, own.asked_at, own.asking = False, self.now, self.answer()

    # The kubelet and the scheduler

    def answer(self):
        if self.is_kubelet_away:
            return Reply(self.now, "kubelet", error=SetupError("cannot ask", fix=""))
        pods = [
            PodResources("default", pod.name, {"main": self.resources(pod)})
            for pod in self.pods.values()
            if pod.listed_at <= self.now
        ]
        return Reply(self.now, "kubelet", pods, [DeviceId(*each) for each in self.kubelets_ids])

    def resources(self, pod):
        if pod.by_claim:
            return Resources(claimed=(ClaimedDevice("default", pod.name, GPU.domain, pod.unit),))
        return Resources((DeviceId(pod.resource, pod.unit),))

    def healthy_ids(self):
        shares = self.process.plan.shares or ()
        return {(share.resource, share.id): share.device.name for share in shares if share.healthy}

    def entries(self):
        publication = self.process.plan.publication
        cards = {offer.name: offer.device.name for offer in publication.offers}
        return {
            each["name"]: (cards[each["name"][:12]], each) for page in pages(publication) for each in page
        }

    def tell_kubelet(self):
        self.kubelets_ids = self.healthy_ids()

    def publish(self):
        if self.process.plan.publication and not self.is_api_away:
            self.slices = self.entries()

    def allocate(self):
        if free := sorted(
            self.kubelets_ids.keys() - {(pod.resource, pod.unit) for pod in self.pods.values()}
        ):
            resource, unit = self.random.choice(free)
            if card := self.healthy_ids().get((resource, unit)):
                self.process.granted[resource, unit], self.process.is_woken = self.now, True
                pod = self.add_pod(card, unit, by_claim=False)
                pod.resource = resource
                pod.listed_at = self.now + 0.3  # less than a restart takes
                self.start(pod, Form.PLUGIN)
                sharing = self.process.plan.offering.options.share_count(self.device(card))
                assert sum(each.card == card for each in self.running()) <= sharing, (
                    "a card has too many pods"
                )

    def schedule(self):
        taken = set() if self.random.random() < 0.2 else {pod.unit for pod in self.pods.values()}  # its bug
        shared = {name for name, (_, entry) in self.slices.items() if entry.get("allowMultipleAllocations")}
        if (
            not self.is_api_away
            and len(self.pods) < 8
            and (free := sorted(self.slices.keys() - (taken - shared)))
        ):
            unit = self.random.choice(free)
            self.add_pod(self.slices[unit][0], unit, by_claim=True).form = (
                Form.SHARE if unit in shared else None
            )

    def add_pod(self, card, unit, *, by_claim):
        name = f"pod-{next(self.numbers)}"
        return self.pods.setdefault(name, Pod(name, card, unit, by_claim))

    def start_pod(self, pod=None):
        waiting = [each for each in self.pods.values() if not each.is_running]
        if not (pod := pod or (waiting and self.random.choice(waiting))):
            return
        if pod.by_claim:
            self.prepare(pod)
        elif (pod.resource, pod.unit) in self.kubelets_ids:  # after a reboot, there is no second Allocate
            self.start(pod, Form.PLUGIN)

    def prepare(self, pod):
        planned, name = self.process.plan, f"default/{pod.name}"
        if self.is_api_away or planned.is_waiting or not planned.serves_claims:
            return
        options = planned.offering.options if planned.offering else GPU.options()
        observed = self.observe()
        observed = dataclasses.replace(observed, holders=observed.holders._replace(reply=self.answer()))
        allocated = Allocated(
            "gpu", pod.unit, "a-share" if pod.form is Form.SHARE else "", Request(GPU.domain)
        )
        try:
            offers = GPU.offers(options, planned.devices if planned.offering else [*map(self.device, CARDS)])
            form = claims.grant(observed, offers, name, pod.name, allocated).form
        except SetupError:
            return
        assert not (planned.provisioning and planned.provisioning.withdrawal(self.device(pod.card))), (
            "prepared too early"
        )
        self.files[pod.name] = PreparedClaim(holds=[ClaimedEntry(name, pod.unit, form)], boot=self.boot_id())
        pod.listed_at, self.process.is_woken = self.now, True
        self.start(pod, form)
        self.reconcile(at_once=True)

    def start(self, pod, form):
        for other in (each for each in self.running() if each.card == pod.card):
            assert other.by_claim == pod.by_claim, "a card is with the plugin and with a claim"
            assert other.resource == pod.resource, "a card is held under two names"
            assert Form.WHOLE not in (form, other.form), "an exclusive card has two claims"
            assert other.unit != pod.unit or form is other.form is Form.SHARE, "one unit has two pods"
        pod.is_running, pod.form = True, form
        self.starts += 1

    def running(self):
        return [pod for pod in self.pods.values() if pod.is_running]

    def end_pod(self, name=None):
        if self.pods:
            del self.pods[name := name or self.random.choice(sorted(self.pods))]
            self.process.is_woken |= self.files.pop(name, None) is not None

    # What goes wrong, and what users change

    def edit_pool(self):
        options = GPU.options(shared_dev_num=self.sharing, gpu_vfs=self.asked, gpu_cards=self.cards)
        options = options.for_claims(DraOptions()) if self.mode is Mode.DRA else options
        self.pool = Pool(Mode.OFF) if self.mode is Mode.OFF else Pool.serving(options)

    def change(self, **fields):
        vars(self).update(fields)
        self.edit_pool()
        self.process.is_woken = True

    def change_sharing(self):
        self.change(sharing=self.random.choice([1, 1, 2, 4]))

    def change_cards(self):
        self.change(cards=self.random.choice(CARD_ENTRIES))

    def change_owner(self):
        self.change(mode=self.random.choice([Mode.PLUGIN, Mode.DRA] * 4 + [Mode.OFF]))

    def change_provisioning(self):
        self.change(asked=self.random.choice([None, 1, 2, 1, 2, 3, 4, 9, 9]))
        for card, allowed in self.may_have.items():
            if self.asked is None or takes(card, self.asked):
                allowed.add(self.asked or 0)  # with no provisioning, a reboot leaves nothing

    def flip_fault(self):
        self.faulty = set() if self.faulty else {self.random.choice(sorted(CARDS))}

    def flip_cordon(self):
        self.change(cordons=set() if self.cordons else {self.random.choice(sorted(CARDS))})

    def flip_scans(self):
        self.does_scan_fail = self.random.random() < 0.25

    def flip_kubelet(self):
        self.is_kubelet_away = self.random.random() < 0.5

    def flip_api(self):
        self.is_api_away = self.random.random() < 0.25

    def lose_claim(self):
        """The kubelet forgets a claim whose pod then ends, so no Unprepare ever comes."""
        if names := sorted(self.files.keys() & self.pods.keys()):
            del self.pods[self.random.choice(names)]

    def kill(self):
        self.now += 0.5
        self.process = Process(Plan(record=msgspec.json.decode(self.checkpoint, type=FamilyRecord)))
        self.kubelets_ids = {}

    def die_in_allocate(self):
        """The checkpoint never learns of the pod, and the next process starts under other settings."""
        self.allocate()
        self.random.choice([self.change_sharing, self.change_cards, self.change_owner])()
        self.flip_kubelet()
        self.kill()

    def reboot(self):
        self.boot += 1
        self.settings, self.files, self.slices = dict.fromkeys(CARDS, 0), {}, {}
        for pod in self.pods.values():
            pod.is_running = False
        self.kill()

    # The guarantees. The first is checked wherever a pod starts.

    def check_the_plan(self):
        own = self.process
        offered = set(self.healthy_ids().values())
        claimable = {card for card, _ in self.entries().values()} if own.plan.publication else set()
        unwell = {each.name for each in own.scan.inventory.devices if each.fault} if own.scan else set()
        assert not (offered | claimable) & (self.cordons | unwell), "a card is not withdrawn"
        for pod in self.running():
            assert pod.card not in (offered if pod.by_claim else claimable), "a card has two owners"

    def check_that_no_card_in_use_is_written(self):
        assert not self.process.writing.keys() & {pod.card for pod in self.running()}, (
            "a card in use is written"
        )

    def settle(self):
        """End the faults. The node must first recover from a reboot under its pods, and then come to rest."""
        self.does_scan_fail = self.is_kubelet_away = self.is_api_away = False
        self.faulty = set()
        self.change(cordons=set(), mode=Mode.DRA if self.mode is Mode.OFF else self.mode)
        if self.random.random() < 0.5:
            self.wait_for(self.knows_its_holders, "the checkpoint does not catch up")
            self.reboot()
            self.wait_for(self.is_provisioned, "holds of the last boot stop provisioning", start_pods=True)
        for name in list(self.pods):
            self.end_pod(name)
        self.wait_for(lambda: self.is_provisioned() and self.offers_everything(), "the node does not settle")
        self.may_have |= {card: {self.asked} for card in CARDS if takes(card, self.asked)}

    def knows_its_holders(self):
        stored = {pod for hold in self.process.plan.record.holds for pod in hold.pods}
        return stored >= {f"default/{pod.name}" for pod in self.pods.values() if pod.listed_at < NEVER}

    def is_provisioned(self):
        own = self.process
        if not own.plan.report or own.is_woken or (self.asked and not own.plan.report.provisioned):
            return False
        return not self.asked or all(
            setting == self.asked
            if takes(card, self.asked)
            else setting in self.may_have[card] or 0 in self.may_have[card]
            for card, setting in self.settings.items()
        )

    def offers_everything(self):
        options = self.pool.options
        devices = self.devices(options)
        if self.mode is Mode.PLUGIN:
            wanted = {
                (f"{GPU.domain}/{options.resource_name(each)}", f"{each.kernel_name}-{number}")
                for each in devices
                for number in range(options.share_count(each))
            }
            return self.kubelets_ids.keys() == wanted and not self.slices and not self.files
        return {card for card, _ in self.slices.values()} == {
            each.name for each in devices
        } and not self.files

    def wait_for(self, condition, complaint, *, start_pods=False):
        for round_number in range(400):
            for step in (
                self.reconcile,
                self.scan,
                self.ask,
                self.write,
                self.reconcile,
                self.tell_kubelet,
                self.publish,
            ):
                self.now += 0.01 if round_number < 10 else 0.3
                step()
                self.check_that_no_card_in_use_is_written()
            for pod in [each for each in self.pods.values() if start_pods and not each.is_running]:
                self.start_pod(pod)
            if condition():
                return
        raise AssertionError(f"{complaint}: {self.settings}, {self.process.plan.problems}")
