"""The option that a Node may override by an annotation.

It is read once, before the family offers anything, and wins over the flags and the pool.
"""

import asyncio
import contextlib
import importlib
import logging

from msgspec.structs import replace
from pydantic import ValidationError

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import why_invalid
from intel_k8s.devices.family import NodeOverride
from intel_k8s.devices.model.options import Options
from intel_k8s.kube.credentials import have_credentials
from intel_k8s.node.checkpoint import Checkpoint, read_checkpoint, update_checkpoint
from intel_k8s.node.settings import OfferSettings

log = logging.getLogger(__name__)

LOOK_UP_SECONDS = 10
RETRY_PAUSES = (0.5, 1.0)


async def read_override(override: NodeOverride, options: Options, settings: OfferSettings) -> dict[str, str]:
    """Return the option that the Node sets, by name; nothing if it sets none, or none that is valid."""
    if not have_credentials(settings):
        log.info("not reading the Node's annotation %s: no credentials for the API", override.annotation)
        return {}
    try:
        value = await _look_up(override.annotation, settings)
    except SetupError as error:
        value = read_checkpoint(settings.plugin_dir).overrides.get(override.annotation)
        log.warning(
            "cannot read the Node's annotation %s, so %s until the plugin restarts: %s; %s",
            override.annotation,
            f"keeping its last value {value!r}" if value else "going by the flags",
            *(error.cause, error.fix),
        )
    else:
        update_checkpoint(
            settings.plugin_dir, lambda stored: _with_override(stored, override.annotation, value)
        )
    if not value:
        return {}
    try:
        type(options).model_validate(dict(options) | {override.option: value})
    except ValidationError as error:
        reason = why_invalid(error.errors()[0])
        log.warning("ignoring the Node's annotation %s=%r: %s", override.annotation, value[:80], reason)
        return {}
    log.info("going by the Node's annotation %s=%s", override.annotation, value)
    return {override.option: value}


def _with_override(stored: Checkpoint, annotation: str, value: str | None) -> Checkpoint:
    return replace(
        stored,
        overrides={key: each for key, each in (stored.overrides | {annotation: value}).items() if each},
    )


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
