"""Bringing one Node in line with a goal, also where we may not write its status."""

import logging
import time
from functools import partial

from intel_k8s.base.logs import ProblemLog
from intel_k8s.kube.errors import ApiError, Conflict, Forbidden, Unavailable
from intel_k8s.nfd.ownership import Goal, Ownership
from intel_k8s.roles.nfd_master import metrics
from intel_k8s.roles.nfd_master.nodes import Copy, Nodes

log = logging.getLogger(__name__)

STATUS_RETRY_SECONDS = 10.0


class Updater:
    def __init__(self, nodes: Nodes, ownership: Ownership) -> None:
        self.lacking_resources: set[str] = set()  # nodes to come back to
        self._nodes = nodes
        self._ownership = ownership
        self._refused_at = float("-inf")
        self._problems = ProblemLog(log)

    async def update(self, copy: Copy, goal: Goal) -> None:
        name = copy.content.name
        everything = partial(self._ownership.next_patch, goal=goal)
        all_but_resources = partial(everything, with_resources=False)
        if time.monotonic() - self._refused_at < STATUS_RETRY_SECONDS and self._needs_status(copy, goal):
            self.lacking_resources.add(name)
            everything = all_but_resources
        try:
            sent = await self._nodes.converge(copy, everything)
        except (Conflict, Unavailable):
            raise
        except ApiError as error:
            # Resources that are refused must not hold back the labels. Their record stays as it is.
            copy = self._nodes.get(name) or copy
            if everything is all_but_resources or not self._needs_status(copy, goal):
                raise
            sent = await self._nodes.converge(copy, all_but_resources)
            if not isinstance(error, Forbidden):
                raise
            self._refused_at = time.monotonic()
            self.lacking_resources.add(name)
            self._problems.report(["may not patch nodes/status, so extended resources are not published"])
        if sent:
            metrics.UPDATES.inc()
            log.debug("updated node %s", name)

    def _needs_status(self, copy: Copy, goal: Goal) -> bool:
        patch = self._ownership.next_patch(copy.read(), goal)
        return bool(patch and patch.subresource)
