"""The values that describe what a cluster runs: our install, or else NFD and Intel's operator and plugins."""

import contextlib
from typing import Any, NamedTuple

from intel_k8s.base.documents import merged
from intel_k8s.base.errors import SetupError, UsageError
from intel_k8s.cluster import inventory, platforms, predecessors
from intel_k8s.cluster.components import installed_namespace
from intel_k8s.cluster.inventory import PLUGIN_KINDS, RELEASE_NAME, is_ours, of_kind
from intel_k8s.install import installed
from intel_k8s.install.apply import editable, trust, upgrades
from intel_k8s.install.changes import title
from intel_k8s.install.record import read_record
from intel_k8s.install.takeover import survey as takeover
from intel_k8s.install.takeover.coverage import changed_nodes
from intel_k8s.install.takeover.plugins import users_resources
from intel_k8s.kube.client import Client, list_if_served
from intel_k8s.kube.kinds import CONFIG_MAP, DEPLOYMENT, Object
from intel_k8s.kube.objects import data_of
from intel_k8s.manifests.parts import build, identity
from intel_k8s.manifests.plugins.kinds import PLUGINS, SAMPLE_NAME
from intel_k8s.manifests.values import Values, parse
from intel_k8s.nfd.api import NODE_FEATURE_RULE


class Description(NamedTuple):
    values: Object
    remarks: list[str]
    obstacles: list[str]  # to a take-over


async def describe_cluster(client: Client, part: str) -> Description:
    """Return the values that describe the cluster. They are for `part`, or else for the part that fits."""
    version = await inventory.check_version(client)
    ours = await inventory.our_objects(client)
    chosen = {"part": part} if part else {}
    if (values := await installed.helm_values(client, ours)) is not None:
        return Description(values | chosen, ["The values of the Helm release that runs intel-k8s."], [])
    record, kata = await read_record(client), installed.kata_values(ours)
    if record and (record.take_over or of_kind(ours, DEPLOYMENT.name)):
        found = Description(merged(record.taken_over, record.given), ["The values of the last install."], [])
    elif values := installed.values_in_objects(ours):
        remark = "This install has no record of its values. These are the basic ones, read from its objects."
        found = Description(values, [remark], [])
    elif not (found := await _describe_originals(client, part)).values:
        if kata:
            return Description(kata, ["The values of Kata's install."], [])
        raise SetupError(
            "this cluster has neither intel-k8s, nor NFD, nor Intel's operator or plugins",
            fix="for a first install, start from the chart's values.yaml",
        )
    values = {"part": "default"} | found.values
    values = {name: value for name, value in values.items() if name != "kata"}
    if namespace := installed_namespace(of_kind(ours, DEPLOYMENT.name)):
        values = merged(
            values | {"namespace": namespace}, await _edits(client, values | {"namespace": namespace}, ours)
        )
    values = merged(await _users_objects(client, values | chosen, found.remarks), values | chosen)
    for named in (values.get("plugins") or {}).values():  # in a patch, a null stood for a field to remove
        for name, spec in (named or {}).items():
            named[name] = spec and {field: value for field, value in spec.items() if value is not None}
    values = merged(
        await platforms.platform_values(client, version, parse({"webhook": values.get("webhook")})), values
    )
    values |= {"kata": kata["kata"]} if kata else {}
    order = [each.alias for each in Values.model_fields.values()]
    return found._replace(values={name: values[name] for name in order if name in values})


async def _describe_originals(client: Client, part: str) -> Description:
    foreign = [each for each in await predecessors.foreign_programs(client) if each.job != "kata"]
    if not foreign:
        return Description({}, [], [])
    part = part or ("nfd" if all(each.job.startswith("nfd-") for each in foreign) else "default")
    programs = takeover.replaced_programs(foreign, intent := parse({"part": part}))
    translation = await takeover.read_originals(client, programs, intent)
    trusted = await trust.carried_values(client, [], programs, intent, {})
    values = merged({"part": part} | translation.values, trusted)
    for named in values.get("plugins", {}).values():  # the user's pools will name the family
        if named.get(SAMPLE_NAME) == {"disabled": True}:
            del named[SAMPLE_NAME]
    for patch in translation.patches:
        family = PLUGIN_KINDS[patch["kind"]].family
        values = merged(values, {"plugins": {family: {patch["metadata"]["name"]: patch["spec"]}}})
    with contextlib.suppress(UsageError):  # that is among the obstacles already
        effective = parse(translation.values | {"part": part})
        translation.obstacles += await changed_nodes(client, programs, effective, build(effective))
    sources = sorted({title(each.workload) for each in programs})
    return Description(
        values, [*(f"Read from {each}." for each in sources), "Add the value image."], translation.obstacles
    )


async def _edits(client: Client, values: Object, ours: list[Any]) -> Object:
    """Return the user's edits to our pools and config files, which Helm would undo."""
    effective = parse(values)
    edits = upgrades.inherited_values(ours, effective, values)
    edits |= await trust.carried_values(client, ours, [], effective, {})
    built = {identity(each): each for each in build(effective)}
    for live in of_kind(ours, *PLUGIN_KINDS):
        if identity(live) not in built and not editable.is_edited(live):
            continue  # an earlier release made it, and an upgrade removes it
        installed_spec = built.get(identity(live), {}).get("spec", {})
        if changed := {
            name: value for name, value in live.get("spec", {}).items() if installed_spec.get(name) != value
        }:
            pools = {PLUGIN_KINDS[live["kind"]].family: {live["metadata"]["name"]: changed}}
            edits = merged(edits, {"plugins": pools} if effective.has_operator else {})
    for value, (name, key) in installed.CONFIGS.items():
        text = data_of(await client.get(CONFIG_MAP, name, effective.namespace)).get(key)
        if text and text != built.get((CONFIG_MAP.name, effective.namespace, name), {}).get("data", {}).get(
            key
        ):
            edits[value] = text
    return edits


async def _users_objects(client: Client, values: Object, remarks: list[str]) -> Object:
    """Return the user's pools and rules as values, so that one release can own them all."""
    found: Object = {}
    for family, plugin in PLUGINS.items() if values["part"] in ("default", "agent") else ():
        for resource in await users_resources(client, plugin):
            found = merged(
                found, {"plugins": {family: {resource["metadata"]["name"]: resource.get("spec", {})}}}
            )
    for rule in await list_if_served(client, NODE_FEATURE_RULE) if values["part"] != "epc-register" else ():
        metadata = rule["metadata"]
        if is_ours(rule) or metadata.get("ownerReferences"):
            continue
        found = merged(found, {"rules": {metadata["name"]: rule.get("spec", {}).get("rules", [])}})
        if release := metadata.get("annotations", {}).get(RELEASE_NAME):
            remarks.append(
                f"rules.{metadata['name']} is from the Helm release {release}. Remove it if that stays."
            )
    return found
