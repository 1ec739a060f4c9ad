"""The faults, and the seeded order in which a round injects them. One counts when its effect is seen."""

import contextlib
import signal
import time

from tests.cluster.client import ApiError
from tests.cluster.http_proxy import HANG_UP, SWALLOW, Refuse
from tests.faults import mistakes
from tests.faults.model import BROKEN_EDITS, FLAGS
from tests.faults.testbed import COUNTS, MASTERS, NODES, PLUGINS, WORKERS, Testbed

KUBELET_RESTARTS = 50
KILLED = ("device-plugin", "epc-hook", "nfd-master", "nfd-worker", "operator", "webhook")
KINDS = {
    *(f"SIGKILL of {role}" for role in KILLED),
    "SIGKILL between a status patch and a metadata patch",
    "API server restart",
    "watch expired by compaction",
    "silent watch given up",
    "unanswered request given up",
    "429 reply",
    "500 reply",
    "revoked token refused",
    "lease lost while cut off",
    "lease lost while frozen",
    "re-created Node",
    "restart of a stand-in kubelet",
    *mistakes.KINDS,
    *mistakes.LASTING,
}

_STORM_SECONDS = 4
_ROLE_OF = {"master": "nfd-master", "worker": "nfd-worker", "plugin": "device-plugin"}


def survive(run, more_rounds=lambda done: False):
    """One round with every fault. Further rounds kill nothing, so that a leak has time to show."""
    testbed = Testbed(run)
    _Round(testbed, 0).play(killing=True)
    done = 1
    while more_rounds(done):
        with run.alongside(run.measure):
            _Round(testbed, done).play(killing=False)
        done += 1
    logs = [role.log.read_text() for role in run.roles.values()]
    for kind, words in mistakes.LASTING.items():
        run.occurred[kind] = sum(words in log for log in logs)
    assert not (missing := KINDS - {*+run.occurred}), f"these faults never occurred: {missing}"
    run.finish()


class _Round:
    def __init__(self, testbed, number):
        self._testbed = testbed
        self._number = number
        self._run = testbed.run
        self._proxy = testbed.proxy
        self._dice = testbed.run.dice("faults", number)
        self._mistakes = mistakes.Mistakes(testbed)
        self._silenced = []

    def play(self, killing):
        run = self._run
        plan = self._plan(killing)
        run.note(f"round {self._number}: {'; '.join(step.__name__ for _, (step, *_) in plan)}")
        changes = run.keep_changing(run.dice("changes", self._number), self._testbed.choose_change)
        restarts = run.occurred["restart of a stand-in kubelet"] + KUBELET_RESTARTS
        with run.alongside(changes, self._restart_kubelets):
            for pause, step in plan:
                time.sleep(pause)  # so that it falls at a random moment of the roles' work
                run.do(*step)
            run.wait(
                lambda: run.occurred["restart of a stand-in kubelet"] >= restarts, "the kubelets' restarts"
            )
            self._await_ends_of_silence()
        self._testbed.converge()
        run.do(self._mistakes.delete_the_rules_crd)
        self._testbed.converge()

    def _plan(self, killing):
        """Silence comes first, since the rest can happen while it lasts. A kill would cut it short."""
        dice = self._dice
        worker, other = dice.choice(WORKERS), dice.choice(("epc-hook", "operator", "webhook"))
        edits = dice.sample(sorted(BROKEN_EDITS), 2)
        first = [
            (self.swallow_a_request, worker),
            (self.silence_a_watch, worker),
            (self.silence_a_watch, other),
        ]
        rest = [
            (self.restart_api_server,),
            (self.compact,),
            (self.refuse_requests, 429),
            (self.refuse_requests, 500),
            (self.rotate_tokens,),
            (self.take_the_lease_away, "cut off"),
            (self.take_the_lease_away, "frozen"),
            *((self.recreate_node, name) for name in NODES),
            *((self._mistakes.break_a_rule, edit, killing and edit == edits[0]) for edit in edits),
            (self._mistakes.apply_costly_rules,),
            (self._mistakes.replace_a_rule,),
            (self._mistakes.delete_a_node_feature, dice.choice([name for name in WORKERS if name != worker])),
            (self._mistakes.remove_a_device_file,),
        ]
        if killing:
            first.insert(0, (self.kill, other))
            rest += [(self.kill, name) for name in self._run.roles if name not in (worker, other, *MASTERS)]
            rest.append((self._mistakes.reboot_the_plugins_node,))
            rest += [(self.kill_leader,), (self.kill_between_patches, dice.choice(WORKERS))]
        else:
            rest.append((self.silence_a_watch_of_the_leader,))
        dice.shuffle(rest)
        return [(dice.uniform(0, 0.5), step) for step in first + rest]

    def kill(self, name):
        role = self._run.roles[name]
        role.kill_and_start()
        self._run.occurred[f"SIGKILL of {_ROLE_OF.get(name.partition('-')[0], name)}"] += 1
        if name == "epc-hook":  # at its start it takes a missing Node or a refusal for a mistake, and says so
            self._testbed.world.wipe_epc(name)
            self._run.wait(lambda: "published" in role.said(), "the EPC hook to publish")

    def kill_leader(self):
        self.kill(self._testbed.leader())

    def kill_between_patches(self, node):
        """The resource is on the Node or off it, and the taint that goes with it never follows."""
        path, patched_status, killed = f"/api/v1/nodes/{node}", set(), []

        def meddle(request):
            if request.client not in MASTERS or request.method != "PATCH" or killed:
                return None
            if request.path == f"{path}/status" and b"example.com/seat" in request.body:
                patched_status.add(request.client)
            elif request.path == path and request.client in patched_status and b'"taints"' in request.body:
                self._run.roles[request.client].kill_and_start()
                killed.append(request.client)
                return HANG_UP
            return None

        def provoke():
            if not killed and not any(lag.startswith(f"{node}:") for lag in self._run.watcher.lags()):
                self._testbed.world.change_features(node, "reserved", 1)
            return killed

        with self._proxy.meddling(meddle):
            self._run.wait(provoke, "a master to be between two patches")
        self._run.occurred["SIGKILL between a status patch and a metadata patch"] += 1
        self._testbed.world.change_features(node, "reserved", 1)  # the next master must undo the half

    def restart_api_server(self):
        self._testbed.api.restart()
        self._run.occurred["API server restart"] += 1

    def compact(self):
        self._testbed.leader()  # it has the most to lose
        before = self._proxy.answers[410]
        with self._proxy.holding():  # a role that sees the outage lists again, and so never gets 410
            self._testbed.api.compact()
        self._run.wait(lambda: self._proxy.answers[410] > before, "a watch to get 410")
        self._run.occurred["watch expired by compaction"] += self._proxy.answers[410] - before

    def refuse_requests(self, status):
        """Most of them, for a while. Some writes are carried out all the same, as when etcd times out."""
        self._testbed.leader()
        dice, before = self._run.dice("refusals", self._number, status), self._proxy.answers[status]
        until = time.monotonic() + _STORM_SECONDS

        def meddle(request):
            return Refuse(status, status == 500 and dice.random() < 0.5) if dice.random() < 0.7 else None

        with self._proxy.meddling(meddle):
            self._proxy.cut_watches()  # or they would never be refused
            self._run.wait(
                lambda: time.monotonic() > until and self._proxy.answers[status] >= before + 20,
                f"{status} replies",
            )
        self._run.occurred[f"{status} reply"] += self._proxy.answers[status] - before

    def rotate_tokens(self):
        """Deleting its pod revokes a token. A role may have read the new one by then, so this can repeat."""
        testbed, before = self._testbed, self._proxy.answers[401]

        def is_refused(client):
            try:
                client.get("/api")
            except ApiError as error:
                return error.status == 401
            return False

        while self._proxy.answers[401] == before:
            old = [testbed.api.client_for(testbed.token_file(role).read_text()) for role in testbed.pods]
            for role, pod in list(testbed.pods.items()):
                testbed.issue_token(role)
                testbed.client.delete(pod, gracePeriodSeconds=0)
            self._run.wait(lambda old=old: all(map(is_refused, old)), "the old tokens to be revoked")
            enough = self._proxy.answers[200] + 20
            self._run.wait(lambda enough=enough: self._proxy.answers[200] > enough, "the roles to go on")
            for client in old:
                client.close()
        self._run.occurred["revoked token refused"] += self._proxy.answers[401] - before

    def take_the_lease_away(self, how):
        """The old leader comes back, with its old view of the cluster, when the new one has moved on."""
        name = self._testbed.leader()
        role, [successor] = self._run.roles[name], set(MASTERS) - {name}
        writes = []

        def meddle(request):
            if request.client == successor and request.method == "PATCH":
                writes.append(request)
            return SWALLOW if request.client == name and how == "cut off" else None

        with self._proxy.meddling(meddle), contextlib.ExitStack() as thaw:
            if how == "frozen":
                role.send(signal.SIGSTOP)
                thaw.callback(role.send, signal.SIGCONT)
            self._run.wait(lambda: len(writes) > len(NODES), f"{successor} to take over")
        self._run.wait(lambda: not self._testbed.leads(name), f"{name} to stand by")
        self._run.occurred[f"lease lost while {how}"] += 1

    def recreate_node(self, name):
        self._testbed.world.register(name)
        self._run.occurred["re-created Node"] += 1

    def silence_a_watch(self, name):
        choose = self._run.dice("watch", self._number, name).choice
        watch = self._run.wait(lambda: self._proxy.silence_watch(name, choose), f"{name} to watch something")
        self._run.note(f"silent: {watch.path}")
        self._silenced.append(("silent watch given up", watch, len(self._proxy.given_up)))

    def silence_a_watch_of_the_leader(self):
        self.silence_a_watch(self._testbed.leader())

    def swallow_a_request(self, worker):
        swallowed, since = [], len(self._proxy.given_up)

        def meddle(request):
            if request.client == worker and request.method == "PUT" and not swallowed:
                swallowed.append(request)
                return SWALLOW
            return None

        with self._proxy.meddling(meddle):
            self._testbed.world.change_features(worker, FLAGS[0], 1)
            self._run.wait(lambda: swallowed, f"{worker} to publish")
        self._silenced.append(("unanswered request given up", swallowed[0], since))

    def _await_ends_of_silence(self):
        """A master also hangs up when it loses its lease, which proves nothing about its time limits."""
        for kind, request, since in self._silenced:
            [seconds, *_] = self._run.wait(
                lambda request=request, since=since: [
                    seconds for each, seconds in self._proxy.given_up[since:] if each == request
                ],
                f"{request.client} to give up on {request.path}",
            )
            self._run.note(f"{request.client} gave up on {request.path} after {seconds:.0f} s")
            self._run.occurred[kind] += seconds > (70 if request.method == "GET" else 25)

    def _restart_kubelets(self, ending):
        """Every list that a plugin sends has all its devices, also the first after a restart or a kill."""
        dice = self._run.dice("kubelets", self._number)
        for _ in range(KUBELET_RESTARTS):
            if ending.wait(dice.uniform(0, 1.5)):
                return
            name = dice.choices(PLUGINS, (4, 1))[0]
            kubelet = self._testbed.kubelets[name]
            self._run.note(f"restart the kubelet of {name}")
            kubelet.restart()
            for resource, count in COUNTS[name].items():
                self._check_lists(name, resource, count)
            self._run.occurred["restart of a stand-in kubelet"] += 1

    def _check_lists(self, name, resource, count):
        plugins = self._testbed.kubelets[name].plugins
        plugin = self._run.wait(
            lambda: (found := plugins.get(resource)) and found.lists and found,
            f"{name} to register {resource}",
        )
        for _, listed in plugin.lists:
            assert [each.health for each in listed.devices] == ["Healthy"] * count, f"{name} sent {listed}"
