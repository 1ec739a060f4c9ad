"""Judges every state that a Node is ever in.

It reads etcd, which stays up while the API server restarts. etcd numbers the writes to each key, so a gap
would show. The API server must be started with `STORE_JSON`.
"""

import base64
import contextlib
import http.client
import itertools
import json
import socket
import threading
from typing import NamedTuple

from tests.faults.model import EPC, POOL, Versions, differences, facts_of, versions_in

STORE_JSON = "--storage-media-type=application/json"
NODES = "/registry/minions/"


class _Baseline(NamedTuple):
    facts: dict
    settled: Versions  # the last ones at which the capacity agreed with the labels


class Watcher:
    """Use as `with Watcher(api, model) as watcher`, before there is a Node. Faults land in `problems`."""

    def __init__(self, api, model):
        self.problems = []
        self.judged = 0
        self._guards = {}
        self._keys = set()
        self._model = model
        self._connection = http.client.HTTPConnection(api.etcd_url.removeprefix("http://"))
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._closing = False
        self._writes = {}  # how many each Node has had
        self._facts = {}
        self._pools = {}
        self._baselines = {}  # for the Nodes that have been right once. A new one has nothing to lose

    def __enter__(self):
        span = {"key": b"/registry/", "range_end": b"/registry0"}
        request = {name: base64.b64encode(key).decode() for name, key in span.items()}
        self._connection.request("POST", "/v3/watch", json.dumps({"create_request": request}))
        self._socket = self._connection.sock
        self._stream = self._connection.getresponse()
        assert json.loads(self._stream.readline())["result"]["created"]
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._connection.close()

    def guard(self, key, judge):
        """Watch another object, by its key in etcd. `judge` names the problem with a state, or with None."""
        assert key in self._keys, f"nothing has been stored at {key}"
        self._guards[key] = judge

    def lags(self):
        """How the Nodes differ from what the newest inputs give; empty when they have converged."""
        model = self._model
        return [
            f"{name}: {wrong}"
            for name, machine in list(model.machines.items())
            if machine.present
            and (wrong := differences(self._facts.get(name, {}), model.expected(name, model.newest(name))))
        ]

    def _follow(self):
        try:
            for line in self._stream:
                result = json.loads(line)["result"]
                assert not result.get("canceled"), result
                for event in result.get("events", ()):
                    self._take(event["kv"], deleted=event.get("type") == "DELETE")
            raise EOFError("etcd ended the watch")
        except Exception as error:
            if not self._closing:
                self.problems.append(f"the watcher has stopped: {error!r}")

    def _take(self, write, deleted):
        key = base64.b64decode(write["key"]).decode()
        self._keys.add(key)
        if not key.startswith(NODES) and key not in self._guards:
            return
        stored = None if deleted else json.loads(base64.b64decode(write["value"]))
        name = key.removeprefix(NODES)
        if key in self._guards:
            self._note(name, write, self._guards[key](stored))
        elif stored:
            assert int(write["version"]) == self._writes.get(name, 0) + 1, f"a write to {name} was missed"
            self._writes[name], facts = int(write["version"]), facts_of(stored)
            pool = stored["metadata"].get("labels", {}).get(POOL)
            problem = f"it has lost {POOL}" if self._pools.get(name) and not pool else None
            self._note(name, write, problem or self._judge(name, facts))
            self._pools[name], self._facts[name] = pool, facts  # last, so `lags` sees only what is judged
        else:
            for known in (self._writes, self._facts, self._pools, self._baselines):
                known.pop(name, None)

    def _note(self, name, write, problem):
        if problem:
            self.problems.append(f"{name} at revision {write['mod_revision']}: {problem}")

    def _judge(self, name, facts):
        model, shown, before = self._model, versions_in(facts), self._baselines.get(name)
        if name not in model.machines:
            return None
        exact = model.expected(name, shown)
        if before or facts == exact:
            self._baselines[name] = _Baseline(facts, shown if facts == exact else before.settled)
        if not before:
            return None
        self.judged += 1
        earlier = versions_in(before.facts)
        if any(now < then for now, then in zip(shown, earlier, strict=True)):
            return f"it went back from {earlier} to {shown}: {differences(facts, before.facts)}"

        # A passing rule is written just before the serial number of the rules, so it may be one ahead.
        newest = model.newest(name)
        ahead = model.expected(name, shown, passing=min(shown.rules + 1, newest.rules))
        if _without_capacity(facts) not in (_without_capacity(exact), _without_capacity(ahead)):
            return differences(_without_capacity(facts), _without_capacity(exact))

        # Capacity may take a patch of its own, so it can be from other versions than the labels are.
        machine = model.machines[name]
        zeroed = set(machine.may_be_zero)
        just_wiped = shown.others > earlier.others and shown.others in machine.wipes
        if just_wiped or before.facts.get(("capacity", EPC)) == "0":
            zeroed.add(EPC)
        capacity = _capacity(facts)
        capacity |= {key: exact[key] for key, value in capacity.items() if value == "0" and key[1] in zeroed}
        candidates = itertools.product(
            range(before.settled.features, newest.features + 1), range(before.settled.rules, newest.rules + 1)
        )
        if not any(capacity == _capacity(model.expected(name, Versions(*each, 0))) for each in candidates):
            return differences(capacity, _capacity(exact))
        return None


def _capacity(facts):
    return {key: value for key, value in facts.items() if key[0] == "capacity"}


def _without_capacity(facts):
    return {key: value for key, value in facts.items() if key[0] != "capacity"}
