"""`intel-k8s values`"""

import sys
from typing import ClassVar, Literal

from pydantic import Field

from intel_k8s.base.documents import dump_documents
from intel_k8s.base.logs import printable
from intel_k8s.install.describe import describe_cluster
from intel_k8s.kube.client import connect
from intel_k8s.kube.settings import ClusterSettings


class Settings(ClusterSettings):
    arguments: ClassVar[tuple[str, ...]] = ("part",)

    part: Literal["default", "agent", "epc-register", "nfd"] | None = Field(
        None, description="the part to write them for (default: the one that is installed, or most like it)"
    )


async def run(settings: Settings) -> int:
    async with connect(settings) as client:
        values, remarks, obstacles = await describe_cluster(client, settings.part or "")
    warnings = [f"A take-over cannot carry this. {each}" for each in obstacles]
    comments = "".join(f"# {printable(each)}\n" for each in (*remarks, *warnings))
    sys.stdout.buffer.write((comments + dump_documents([values])).encode())  # YAML is UTF-8 in any locale
    for warning in warnings if not sys.stdout.isatty() else ():
        print(printable(warning), file=sys.stderr)
    return 0
