"""`intel-k8s snapshot`"""

from typing import ClassVar

from pydantic import Field

from intel_k8s.features.settings import ConfigSettings
from intel_k8s.host.snapshot import Recorder, write_snapshot
from intel_k8s.logs import printable
from intel_k8s.offer import read_everything


class Settings(ConfigSettings):
    arguments: ClassVar[tuple[str, ...]] = ("file",)

    file: str = Field(description="the archive to write, such as node.tar.gz")


def run(settings: Settings) -> int:
    recorder = Recorder(settings.open_host())
    read_everything(recorder, settings)
    write_snapshot(recorder.tree, settings.file)
    print(
        printable(f"Recorded {recorder.description}. Replay it: intel-k8s scan --host-root {settings.file}")
    )
    return 0
