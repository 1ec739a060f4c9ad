"""Telling a rule's author what is wrong: once in the log and once as an Event, however many nodes agree."""

import asyncio
import logging
from collections.abc import Hashable, Mapping

from intel_k8s.kube.client import Client
from intel_k8s.kube.events import record_event
from intel_k8s.nfd.master import metrics
from intel_k8s.nfd.master.evaluator import RuleObject
from intel_k8s.nfd.rules.model import Origin
from intel_k8s.nfd.rules.outputs import Outputs

log = logging.getLogger(__name__)

_REMEMBERED = 20_000


class Recorder:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._said: set[Hashable] = set()
        self._events: asyncio.Queue[tuple[RuleObject, str, str]] = asyncio.Queue()

    async def run(self) -> None:
        while True:
            holder, reason, message = await self._events.get()
            await record_event(self._client, holder.subject, reason, message, component="nfd-master")

    def about_object(self, holder: RuleObject) -> None:
        for error in holder.rules.errors:
            self._say(holder, error.origin, "RuleFailed", error.message, topic=error.message)
        for warning in holder.rules.warnings:
            self._say(holder, warning.origin, "RuleDoubtful", warning.message, topic=warning.message)

    def about_node(self, node: str, outputs: Outputs, holders: Mapping[str, RuleObject]) -> None:
        metrics.RULE_ERRORS.inc(len(outputs.errors))
        for error in outputs.errors:
            holder = holders[error.origin.source]
            if error not in holder.rules.errors:  # the message may hold the node's values; one will do
                self._say(holder, error.origin, "RuleFailed", error.message, node=node)
        for item in outputs.rejected:
            metrics.REJECTED[item.kind].inc()
            if item.origin:
                holder = holders[item.origin.source]
                self._say(holder, item.origin, "OutputRejected", item.message, (item.kind, item.key), node)
            elif self._is_new((item.kind, item.key)):
                log.log(logging.INFO if item.by_policy else logging.WARNING, "node %s: %s", node, item)

    def _say(
        self,
        holder: RuleObject,
        origin: Origin,
        reason: str,
        message: str,
        topic: Hashable = "",
        node: str = "",
    ) -> None:
        metadata = holder.subject["metadata"]
        if self._is_new((metadata["uid"], metadata.get("generation"), origin.rule, topic)):
            log.warning("%s%s: %s", origin, f", first on node {node}" if node else "", message)
            text = f"rule {origin.rule!r}: {message}" if origin.rule else message
            self._events.put_nowait((holder, reason, text))

    def _is_new(self, topic: Hashable) -> bool:
        if topic in self._said:
            return False
        if len(self._said) >= _REMEMBERED:
            self._said.clear()
        self._said.add(topic)
        return True
