"""The master on a large fleet, beside a bare client, against a real API server.

BENCH_NODES=200,0 sets the two sizes of the fleet (1000,5000); 0 leaves out the larger. The API server
needs up to 4 MiB of memory for each node, and nearly all of the time.
"""

import contextlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from intel_k8s.kube.kinds import NODE
from intel_k8s.manifests.crds import nfd_crds
from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE
from tests.benchmarks import fleet
from tests.benchmarks.harness import AS_IN_THE_IMAGE, Result, cpu_seconds, resident_mib, start
from tests.cluster.apiserver import WRITES, ApiServer
from tests.support import eventually, free_port, http_get

NAMESPACE = "default"
LINEAR = 1.25  # the cost of a node in the larger fleet, in times that in the smaller: 1, and room for noise


class Cost(NamedTuple):
    seconds: float
    cpu: float
    requests: list


class Master:
    """A running master. `until` says what it has spent since it started, or since the last `until`."""

    def __init__(self, api):
        self.slowest_probe = 0
        self._api, self._port = api, free_port()
        self._since = time.monotonic(), 0, api.mark()
        address = f"--metrics-bind-address=127.0.0.1:{self._port}"
        self._process = start("nfd-master", "--kubeconfig", api.kubeconfig, "--config=", address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.__exit__()

    @property
    def peak_mib(self):
        return resident_mib(self._process.pid, peak=True)

    def until(self, *, looked_at=0, updated=0):
        """Wait for these totals, and for an empty queue."""

        def done():
            if not self._process.running:
                raise RuntimeError(self._process.log)
            asked = time.monotonic()
            if http_get(self._port, "/healthz")[0] != 200:
                return False
            self.slowest_probe = max(self.slowest_probe, time.monotonic() - asked)
            if http_get(self._port, "/readyz")[0] != 200:
                return False  # scrapes would take CPU from the list, and the bare client has none to answer
            lines = http_get(self._port, "/metrics")[1].splitlines()
            values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
            return (
                float(values["nfd_master_node_update_requests_total"]) >= looked_at
                and float(values["nfd_master_node_updates_total"]) >= updated
                and float(values["intel_k8s_master_pending_nodes"]) == 0
            )

        eventually(done, timeout=1800, interval=0.2)
        (began, spent, mark), now = self._since, time.monotonic()
        self._since = now, cpu_seconds(self._process.pid), self._api.mark()
        return Cost(
            now - began, self._since[1] - spent, self._api.requests(user_agent="intel-k8s", since=mark)
        )


def in_parallel(work, numbers):
    with ThreadPoolExecutor(4) as pool:
        for _ in pool.map(work, numbers):
            pass


def add_features(api, numbers, **options):
    def add(number):
        api.client.create(fleet.node_feature(number, NAMESPACE, **options), fieldManager="nfd-worker")

    in_parallel(add, numbers)


def renew_nodes(api, count):
    def renew(number):
        api.client.delete(NODE.path(name=fleet.node_name(number)))
        api.client.create(fleet.node(number), fieldManager="kubelet")

    in_parallel(renew, range(count))


def bare_cost(api, count):
    renew_nodes(api, count)
    script = Path(__file__).with_name("bare_labeller.py")
    began, before = time.monotonic(), os.times()
    subprocess.run(
        [sys.executable, script, api.url, api.ca_file, *api.admin],
        env=os.environ | AS_IN_THE_IMAGE,
        check=True,
    )
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.monotonic() - began, cpu, [])


def first_labelling(api, count, most_mib, turns):
    """Yields the rows that both sizes have. Returns the last master, still running, and its median CPU."""
    bare, costs = [], []
    with contextlib.ExitStack() as running:
        for _ in range(turns):  # in turns, so that a busy minute costs both the same
            running.close()
            bare.append(bare_cost(api, count))
            renew_nodes(api, count)
            master = running.enter_context(Master(api))
            costs.append(master.until(updated=count))
        work, cpu = f"label {count:,} nodes", median(each.cpu for each in costs)
        ratios = [ours.seconds / theirs.seconds for ours, theirs in zip(costs, bare, strict=True)]
        requests = max(len(each.requests) for each in costs)
        yield Result(f"{work}: a bare list-and-patch client", median(each.seconds for each in bare), "s")
        yield Result(f"{work}: that client's CPU", median(each.cpu for each in bare), "s")
        yield Result(f"{work}: the master", median(each.seconds for each in costs), "s")
        # By the totals, since a cycle of the API server's garbage collector may fall into either's turn.
        overall = sum(each.seconds for each in costs) / sum(each.seconds for each in bare)
        yield Result(f"{work}: against the bare client", overall, "times", 1.2)
        yield Result(f"{work}: the same in the best turn", min(ratios), "times")
        yield Result(f"{work}: the same in the worst turn", max(ratios), "times")
        yield Result(f"{work}: the master's CPU", cpu, "s")
        yield Result(f"{work}: peak memory", master.peak_mib, "MiB", most_mib)
        yield Result(f"{work}: requests", requests, "requests", count + max(count // 10, 20))
        running.pop_all()
    return master, cpu


def restart_and_change_a_rule(api, count):
    with Master(api) as master:
        cost = master.until(looked_at=count)
        work = f"restart on {count:,} unchanged nodes"
        yield Result(f"{work}: time", cost.seconds, "s")
        yield Result(f"{work}: writes", sum(each["verb"] in WRITES for each in cost.requests), "requests", 0)
        per_node = sum("name" in each["objectRef"] for each in cost.requests)
        yield Result(f"{work}: requests about a single object", per_node, "requests", 0)

        affected = sum(fleet.model_of(number) == 0 for number in range(count))
        rule = api.client.apply(fleet.model_rule(0))
        cost = master.until(looked_at=2 * count, updated=affected)
        work = f"one rule changes the result for {affected:,} of {count:,} nodes"
        yield Result(f"{work}: time", cost.seconds, "s")
        written = [each["objectRef"]["resource"] for each in cost.requests if each["verb"] in WRITES]
        yield Result(f"{work}: writes to nodes", written.count(NODE.plural), "requests", affected)
        yield Result(f"{work}: other writes", len(written) - written.count(NODE.plural), "requests", 1)
    api.client.delete(rule)


def label_anew(api, count, work, usual_cpu):
    renew_nodes(api, count)
    with Master(api) as master:
        cost = master.until(updated=count)
        yield Result(f"{work}: CPU against the usual", cost.cpu / usual_cpu, "times", 10)
        yield from limits(master, work)


def limits(master, work):
    yield Result(f"{work}: peak memory", master.peak_mib, "MiB", 350)
    yield Result(f"{work}: slowest /healthz", master.slowest_probe, "s", 1)


def measure():
    small, large = map(int, os.environ.get("BENCH_NODES", "1000,5000").split(","))
    with ApiServer() as api:
        api.client.apply(nfd_crds(), fleet.rules())
        with Master(api) as master:
            empty_cpu, empty_mib = master.until().cpu, master.peak_mib
        yield Result("master of an empty cluster: memory", empty_mib, "MiB")

        add_features(api, range(small))
        stored = api.client.get(NODE_FEATURE.path(NAMESPACE, fleet.node_name(0)))
        yield Result("a stored NodeFeature", len(json.dumps(stored, separators=(",", ":"))) / 1000, "KB")
        master, usual_cpu = yield from first_labelling(api, small, most_mib=150, turns=5)
        with master:
            usual_mib = master.peak_mib
            eventually(lambda: all("status" in each for each in api.client.list(NODE_FEATURE_RULE.path())))
        yield from restart_and_change_a_rule(api, small)
        more_rules = api.client.apply(fleet.more_rules(10))
        yield from label_anew(api, small, f"{small:,} nodes, ten times the rules", usual_cpu)
        api.client.delete(more_rules)

        if large:
            add_features(api, range(small, large))
            master, large_cpu = yield from first_labelling(api, large, most_mib=350, turns=3)
            with master:
                work, growth = f"{large:,} nodes against {small:,}", large / small
                cpu = (large_cpu - empty_cpu) / (usual_cpu - empty_cpu)
                yield Result(f"{work}: CPU for each node", cpu / growth, "times", LINEAR)
                memory = (master.peak_mib - empty_mib) / (usual_mib - empty_mib)
                yield Result(f"{work}: memory for each node", memory / growth, "times", LINEAR)
                api.client.apply(fleet.more_rules(10))
                master.until(updated=2 * large)
                yield from limits(master, f"{large:,} nodes, then ten times the rules")

    with ApiServer() as api:
        api.client.apply(nfd_crds(), fleet.rules())
        add_features(api, range(small), devices=500)
        yield from label_anew(api, small, f"{small:,} nodes, ten times the devices", usual_cpu)
