"""Gathers what the ledger is made of. Nothing else in `node` asks the kubelet who holds what."""

import asyncio
import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from intel_k8s.base import progress
from intel_k8s.kubelet import POD_RESOURCES_DIR
from intel_k8s.kubelet.claim_files import ClaimFiles, PreparedClaim
from intel_k8s.kubelet.pod_resources import DEFAULT_SOCKET, PodLister
from intel_k8s.kubelet.pods import KubeletUnavailableError
from intel_k8s.kubelet.sockets import identity, is_forbidden
from intel_k8s.node.ledger import Evidence, Reply

# A new kubelet answers before it has heard of its pods, and does not say so. In a pod, we can tell by our own
# being missing. Outside one, only the age of its socket can show it.
STARTING_SECONDS = 15
STARTING_WITH_NO_PODS_SECONDS = 600


class Holders:
    def __init__(self, socket: str, wake: Callable[[], object]) -> None:
        self.claim_files: dict[str, ClaimFiles] = {}  # of the families that have a DRA driver, by domain
        self._socket = socket
        self._wake = wake
        self._kubelet = PodLister(socket)
        self._reply: Reply | None = None
        self._asked_at = -float("inf")
        self._is_wanted = asyncio.Event()
        self._granted: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
        self._reserved: dict[str, dict[str, PreparedClaim]] = defaultdict(dict)

    def evidence(self, domain: str) -> Evidence:
        files = self.claim_files.get(domain)
        prepared = (files.prepared() if files else {}) | self._reserved[domain]
        return Evidence(self._reply, dict(self._granted[domain]), prepared)

    def note_grant(self, resource: str, ids: Iterable[str]) -> None:
        granted = self._granted[resource.partition("/")[0]]
        granted.update({(resource, each): time.monotonic() for each in ids})

    @contextlib.contextmanager
    def reserving(self, domain: str, uid: str, claim: PreparedClaim) -> Iterator[None]:
        """Count a claim as prepared while its hardware is made ready and its file is written."""
        self._reserved[domain][uid] = claim
        try:
            yield
        finally:
            del self._reserved[domain][uid]

    def ask_since(self, moment: float) -> None:
        """See to it that a question begins, unless one has since this moment."""
        if self._asked_at < moment:
            self._is_wanted.set()

    async def run(self) -> None:
        while True:
            await self._is_wanted.wait()
            self._is_wanted.clear()
            self._asked_at = time.monotonic()
            with progress.working("kubelet"):
                self._reply = await self.ask(with_allocatable=bool(self.claim_files))
            self._wake()

    async def ask(self, *, with_allocatable: bool = False) -> Reply:
        """Put a question of the caller's own, such as one that a pod is waiting for."""
        asked_at, socket = time.monotonic(), identity(self._socket)
        kubelet = str(socket.changed_ns) if socket else ""
        try:  # in this order, since a plugin gives out only what it offers
            allocatable = await self._kubelet.allocatable() if with_allocatable else ()
            pods = await self._kubelet.pods()
        except KubeletUnavailableError as error:
            is_unmounted = self._socket == DEFAULT_SOCKET and not os.path.isdir(POD_RESOURCES_DIR)
            is_out_of_reach = is_unmounted or (socket is not None and is_forbidden(self._socket))
            return Reply(asked_at, kubelet, error=error.with_traceback(None), is_out_of_reach=is_out_of_reach)
        age = time.time() - socket.changed_ns / 1e9 if socket else 0
        is_young = age < (STARTING_SECONDS if pods else STARTING_WITH_NO_PODS_SECONDS)
        return Reply(
            asked_at, kubelet, pods, allocatable, is_starting=is_young and not os.environ.get("POD_NAME")
        )
