"""`intel-k8s verify`"""

import asyncio
import itertools
import signal
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import Field

from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import printable
from intel_k8s.base.prose import counted, explained
from intel_k8s.base.settings import COMMA_SEPARATED, Duration
from intel_k8s.cli.printing import TableSettings
from intel_k8s.cli.probe import print_results
from intel_k8s.cluster.installation import read_installation
from intel_k8s.cluster.nodes import find_node
from intel_k8s.cluster.reader import Reader
from intel_k8s.devices.families.table import FAMILIES, FamilyNames
from intel_k8s.kube.claims import decode_slice
from intel_k8s.kube.client import connect
from intel_k8s.kube.kinds import NODE, RESOURCE_SLICE
from intel_k8s.kube.nodes import decode_node
from intel_k8s.kube.settings import ClusterSettings
from intel_k8s.verify.checks import Check, all_checks, sample
from intel_k8s.verify.pod import template_of
from intel_k8s.verify.report import junit
from intel_k8s.verify.trial import Trial

_Id = Annotated[int, Field(ge=0, lt=2**31)]


class Settings(ClusterSettings, TableSettings):
    arguments: ClassVar[tuple[str, ...]] = ("node",)
    aliases: ClassVar[Mapping[str, str]] = {"l": "selector", "sample": "sample_size"}

    node: tuple[str, ...] = Field((), description="the nodes to try (default: a sample of each pool)")
    selector: str = Field("", description="try only nodes with these labels, such as zone=a")
    sample_size: int = Field(3, ge=1, description="how many nodes to try for each pool; also spelt --sample")
    all: bool = Field(False, description="try every node")
    devices: FamilyNames = Field(tuple(FAMILIES), description="the device families to try")
    parallel: int = Field(8, ge=1, le=100, description="how many pods to run at once")
    timeout: Duration = Field(120, ge=1, description="how long to wait for each pod")
    user: _Id | None = Field(None, description="the pods' user ID (default: 65534)")
    groups: Annotated[tuple[_Id, ...], COMMA_SEPARATED] = Field(
        (), description="the pods' supplementalGroups"
    )
    junit_file: str = Field("", description="also write the results there, as JUnit's XML")
    namespace: str = Field("", description="where intel-k8s runs, if it cannot be found (default: intel-k8s)")

    def idle_flag(self, given: Collection[str]) -> str:
        if self.node and (self.selector or self.all):
            return "give either nodes' names, or --selector and --all"
        return (
            "--sample has no effect with --all or nodes' names"
            if "sample_size" in given and (self.all or self.node)
            else ""
        )


async def run(settings: Settings) -> int:
    work = asyncio.create_task(_verify(settings))
    ended_by = signal.SIGINT

    def terminate() -> None:
        nonlocal ended_by
        ended_by = signal.SIGTERM
        work.cancel()  # as on Ctrl-C, this gives the checks time to remove their pods

    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, terminate)
    try:
        return await work
    except asyncio.CancelledError:
        print("Stopped. The pods are removed.", file=sys.stderr)
        return 128 + ended_by


async def _verify(settings: Settings) -> int:
    async with connect(settings) as client:
        reader = Reader(client)
        template = template_of(
            await read_installation(reader, settings.namespace), settings.user, settings.groups
        )
        checks = await _choose(reader, settings)
        nodes, numbers = {each.node.name for each in checks}, itertools.count(1)
        print(f"Running {counted(len(checks), 'check')} on {counted(len(nodes), 'node')}.", file=sys.stderr)

        def done(check: Check) -> None:
            print(
                printable(f"[{next(numbers)}/{len(checks)}] {check.node.name} {check.resource}"),
                file=sys.stderr,
            )

        results = await Trial(client, template, settings.timeout).run_all(checks, settings.parallel, done)
    code = print_results(results, settings)
    if settings.junit_file:
        try:
            Path(settings.junit_file).write_bytes(junit(results))
        except OSError as error:
            raise SetupError(f"cannot write {explained(error)}", fix="choose another --junit-file") from error
    return code


async def _choose(reader: Reader, settings: Settings) -> list[Check]:
    if settings.node:
        nodes = [
            await find_node(reader.client, name.removeprefix("node/"))
            for name in dict.fromkeys(settings.node)
        ]
    else:
        nodes = await reader.read_all("nodes", NODE, decode_node, labels=settings.selector) or []
    slices = await reader.read_all("slices", RESOURCE_SLICE, decode_slice) or []
    for what in reader.forbidden.keys() & {"nodes", "slices"}:
        raise reader.forbidden[what]
    checks = [each for each in all_checks(nodes, slices) if each.family in settings.devices]
    if not checks:
        cause = f"there is nothing to verify: no Intel device is on offer on {counted(len(nodes), 'node')}"
        raise SetupError(cause, fix="`intel-k8s doctor node` says why")
    return checks if settings.all or settings.node else sample(checks, settings.sample_size)
