"""What every run has: a seed, a journal, roles as processes, side tracks, and waits that end on a problem."""

import collections
import concurrent.futures
import contextlib
import random
import signal
import tempfile
import threading
import time
from pathlib import Path

from tests import REPOSITORY
from tests.cluster.processes import Daemon, tail
from tests.support import environment

PATIENCE = 240  # seconds. It has to outlast a silent watch on a busy machine

# The limit is a new user namespace's own, so nobody else on the machine runs out.
WITHOUT_INOTIFY = (
    "unshare",
    "-Ur",
    "sh",
    "-c",
    'echo 0 >/proc/sys/user/max_inotify_instances && exec "$@"',
    "sh",
)
# uvloop logs this by itself when a TLS handshake ends just as its request is given up.
_HARMLESS = '  File "uvloop/sslproto.pyx"'


class Role:
    """One process of the product, which is started again when it is killed."""

    def __init__(self, argv, log):
        self.log = log
        self._argv = argv
        self._lock = threading.Lock()
        self._start()

    @property
    def pid(self):
        return self._daemon.process.pid

    def check(self):
        with self._lock:
            self._daemon.check()

    def send(self, number):
        self._daemon.process.send_signal(number)

    def kill_and_start(self):
        with self._lock:
            self._daemon.check()
            self._daemon.kill()
            with self.log.open("a") as log:
                log.write("--- SIGKILL\n")
            self._start()

    def said(self):
        """Since it was last started."""
        return self.log.read_text().rpartition("--- SIGKILL\n")[2]

    def terminate(self):
        self.send(signal.SIGTERM)
        return self._daemon.process.wait(PATIENCE)

    def kill(self):
        self._daemon.kill()

    def footprint(self):
        """Resident MiB, and open descriptors. Mapped files are left out: their eviction would hide a leak."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) / 1024, len(
            [*Path(f"/proc/{self.pid}/fd").iterdir()]
        )

    def _start(self):
        self._daemon = Daemon(self._argv, self.log, env=environment(), cwd=REPOSITORY)


class Run(contextlib.ExitStack):
    """Use as `with Run(seed) as run`. A failure inside gets the logs, the schedule and the seed as a note."""

    def __init__(self, seed):
        super().__init__()
        self.seed = seed
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="ik", dir="/tmp")))
        self.roles = {}
        self.watcher = None
        self.occurred = collections.Counter()  # faults whose effect has been seen, by kind
        self.changes = 0
        self.footprints = []  # for each round, each role's samples
        self._journal = []
        self._began = time.monotonic()
        self._tracks = []

    def __exit__(self, kind, error, trace):
        if error:
            logs = [f"--- {name}\n{tail(role.log, 25)}" for name, role in self.roles.items()]
            ending = f"--- the seed was {self.seed}; docs/faults.md says how to replay it"
            error.add_note("\n".join([*logs, "--- the schedule", *self._journal, ending]))
        return super().__exit__(kind, error, trace)

    def dice(self, *purpose):
        """Each track has its own, so that the speed of one does not alter what another does."""
        return random.Random(" ".join(map(str, (self.seed, *purpose))))

    def note(self, text):
        self._journal.append(
            f"{time.strftime('%T', time.gmtime())} {time.monotonic() - self._began:6.1f} {text}"
        )

    def do(self, step, *arguments):
        self.note(" ".join([step.__name__.replace("_", " "), *map(str, arguments)]))
        step(*arguments)

    def start(self, name, argv):
        self.roles[name] = Role(argv, self.folder / f"{name}.log")
        self.callback(self.roles[name].kill)

    def check(self):
        assert not self.watcher.problems, "\n".join(self.watcher.problems)
        for role in self.roles.values():
            role.check()
        for track in list(self._tracks):
            if track.done():
                track.result()

    def wait(self, condition, what):
        """An AssertionError from the condition counts as not yet, and is shown if the time runs out."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self.check()
            try:
                if value := condition():
                    return value
                reason = ""
            except AssertionError as error:
                reason = f": {error}"
            assert time.monotonic() < deadline, f"waited {PATIENCE} s for {what}{reason}"
            time.sleep(0.1)

    @contextlib.contextmanager
    def alongside(self, *tracks):
        """Run each in a thread for as long as the block. A track takes an Event that tells it to end."""
        ending = threading.Event()
        with concurrent.futures.ThreadPoolExecutor(len(tracks)) as pool:
            started = [pool.submit(track, ending) for track in tracks]
            self._tracks += started
            try:
                yield
            finally:
                ending.set()
        self.check()
        self._tracks = [track for track in self._tracks if track not in started]

    def keep_changing(self, dice, choose):
        """A track that takes steps from `choose(dice)`, about five a second."""

        def track(ending):
            while not ending.wait(dice.uniform(0, 0.4)):
                self.do(*choose(dice))
                self.changes += 1

        return track

    def measure(self, ending):
        """A track for a round in which no role is killed."""
        self.footprints.append(samples := collections.defaultdict(list))
        while True:
            for name, role in self.roles.items():
                samples[name].append(role.footprint())
            if ending.wait(0.5):
                return

    def finish(self):
        """Every role ends cleanly when asked to, and none has run into a bug of its own on the way."""
        self.check()
        for name, role in self.roles.items():
            assert role.terminate() == 0, f"{name} did not end cleanly"
            for trace in role.log.read_text().split("Traceback (most recent call last):\n")[1:]:
                assert trace.startswith(_HARMLESS), f"{name} logged a traceback:\n{trace[:4000]}"
        assert not self.watcher.problems, "\n".join(self.watcher.problems)

    def summary(self):
        head = (
            f"seed {self.seed}: {time.monotonic() - self._began:.0f} s, {self.changes} changes, "
            f"{self.watcher.judged} states of Nodes judged, and these faults:"
        )
        return "\n".join([head, *(f"{count:6} {kind}" for kind, count in sorted(self.occurred.items()))])
