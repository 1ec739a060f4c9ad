"""The option that a Node may override by an annotation.

It is settled once, before the family offers anything. A later change would rename the resources, and the
kubelet would give devices that are in use to other pods.
"""

import asyncio
import contextlib
import importlib
import logging
from pathlib import Path

from pydantic import ValidationError

from intel_k8s.base.atomic import write_whole
from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import why_invalid
from intel_k8s.devices.family import NodeOverride
from intel_k8s.devices.options import Options
from intel_k8s.kube.credentials import have_credentials
from intel_k8s.node.settings import OfferSettings

log = logging.getLogger(__name__)

LOOK_UP_SECONDS = 10
RETRY_PAUSES = (0.5, 1.0)


async def overridden(options: Options, override: NodeOverride, settings: OfferSettings) -> Options:
    if not have_credentials(settings):
        log.info("not reading the Node's annotation %s: no credentials for the API", override.annotation)
        return options
    # In a directory of its own, since some kubelets delete the files beside their socket when they start.
    memo = Path(settings.plugin_dir, "intel-k8s", override.annotation.replace("/", "-"))
    try:
        value = await _look_up(override.annotation, settings)
    except SetupError as error:
        value = _recall(memo)
        log.warning(
            "cannot read the Node's annotation %s, so %s until the plugin restarts: %s; %s",
            override.annotation,
            f"keeping its last value {value!r}" if value else "going by the flags",
            *(error.cause, error.fix),
        )
    else:
        _remember(memo, value)
    if not value:
        return options
    try:
        options = type(options).model_validate(dict(options) | {override.option: value})
    except ValidationError as error:
        reason = why_invalid(error.errors()[0])
        log.warning("ignoring the Node's annotation %s=%r: %s", override.annotation, value[:80], reason)
    else:
        log.info("going by the Node's annotation %s=%s", override.annotation, value)
    return options


async def _look_up(annotation: str, settings: OfferSettings) -> str | None:
    name = settings.node_to_publish()
    # The client is a quarter of the plugin's size and slow to load, and other families are being served.
    await asyncio.to_thread(importlib.import_module, "intel_k8s.kube.nodes")
    from intel_k8s.kube.client import Client, connect
    from intel_k8s.kube.errors import Unavailable
    from intel_k8s.kube.nodes import get_node

    async def read(client: Client) -> str | None:
        return (await get_node(client, name)).metadata.annotations.get(annotation)

    async with connect(settings) as client:
        try:
            async with asyncio.timeout(LOOK_UP_SECONDS):
                for pause in RETRY_PAUSES:
                    with contextlib.suppress(Unavailable):
                        return await read(client)
                    await asyncio.sleep(pause)
                return await read(client)
        except TimeoutError as error:
            raise SetupError(
                f"the API server gave no answer in {LOOK_UP_SECONDS} s", fix="check that this node reaches it"
            ) from error


def _recall(memo: Path) -> str | None:
    try:
        return memo.read_text(errors="replace").strip()
    except OSError:
        return None


def _remember(memo: Path, value: str | None) -> None:
    """So that a restart while the API server is away changes nothing."""
    with contextlib.suppress(OSError):  # the endpoints say so if the directory cannot be written
        if not value:
            memo.unlink()
        elif value != _recall(memo):
            memo.parent.mkdir(exist_ok=True)
            write_whole(memo, value.encode())
