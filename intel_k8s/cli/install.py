"""`intel-k8s install`"""

from pydantic import Field

from intel_k8s.base.errors import UsageError
from intel_k8s.base.settings import Duration
from intel_k8s.install.changes import Changes
from intel_k8s.install.installer import install
from intel_k8s.install.progress import Progress
from intel_k8s.kube.client import connect
from intel_k8s.kube.settings import ClusterSettings
from intel_k8s.manifests.choices import DEFAULT_NAMESPACE, Choices, Image


class Settings(Choices, ClusterSettings):
    image: Image = Field("", validate_default=False, description="our image, as the nodes pull it")
    namespace: str = Field(
        DEFAULT_NAMESPACE, description="where to install; an upgrade stays where the install is"
    )
    take_over: bool = Field(False, description="stop NFD and Intel's operator, and go on with their work")
    dry_run: bool = Field(False, description="say what would change, and change nothing")
    wait: bool = Field(True, description="wait until everything runs")
    timeout: Duration = Field(300, ge=0, description="how long to wait")


async def run(settings: Settings) -> int:
    values = settings.to_values()
    if not values.parts:
        raise UsageError(
            "these values leave nothing to install", fix="`intel-k8s uninstall` removes an install"
        )
    if values.main_part and "image" not in values.model_fields_set:
        raise UsageError(
            "--image is required, or the value image",
            fix="build the Containerfile and push it where the nodes can pull",
        )
    progress = Progress(settings.timeout)
    async with connect(settings) as client:
        changes = Changes(client, progress, settings.dry_run)
        await install(changes, values, take_over=settings.take_over, wait=settings.wait)
    progress.say(changes.summary())
    if values.main_part and not settings.dry_run:
        following = (
            "status` shows what each node offers" if settings.wait else "status --wait` follows the rollout"
        )
        progress.say(f"`intel-k8s {following}.")
    return 0
