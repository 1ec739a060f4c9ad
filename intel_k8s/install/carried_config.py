"""Carrying NFD's config files and flags over to our worker and master."""

import posixpath
import re

from intel_k8s.base.settings import variable_prefix
from intel_k8s.install.changes import Changes
from intel_k8s.install.predecessors import Program
from intel_k8s.kube.kinds import CONFIG_MAP, Object
from intel_k8s.kube.objects import (
    data_of,
)
from intel_k8s.manifests import pods, workloads
from intel_k8s.manifests.rbac import manifest
from intel_k8s.manifests.values import Values
from intel_k8s.nfd.config import CONFIG_DIR

COMPONENT = "carried-config"

# The flags that decide what a node gets. The others are about ports, transport and logs.
_COMMON_FLAGS = "options label_whitelist feature_gates"
_FLAGS = {
    "nfd-worker": "sources label_sources feature_sources sleep_interval no_publish_features",
    "nfd-master": "extra_label_ns deny_label_ns resource_labels enable_taints",
}
_FILES = {
    "nfd-worker": (workloads.WORKER_CONFIG, workloads.WORKER_CONFIG_KEY),
    "nfd-master": (workloads.MASTER_CONFIG, workloads.MASTER_CONFIG_KEY),
}
_LAST_WITH_OLD_LABELS = (0, 14)


async def carry_config(changes: Changes, programs: list[Program], choices: Values) -> None:
    wanted: dict[str, dict[str, str]] = {}  # by ConfigMap
    for job, (config_map, key) in _FILES.items():
        program = next((each for each in programs if each.job == job), None)
        if program is None:
            continue
        await store_variables(changes, job, carried_flags(program), choices.namespace)
        files = await _mounted_files(changes, program)
        path = posixpath.normpath(program.flags().get("config") or f"{CONFIG_DIR}/{key}")
        if path in files and not (job == "nfd-worker" and "worker_config" in choices.model_fields_set):
            wanted[config_map] = {key: files[path]}
        if job == "nfd-worker":
            folder = f"{CONFIG_DIR}/custom.d/"
            wanted[workloads.CUSTOM_RULES] = {
                name.removeprefix(folder).replace("/", "-"): text
                for name, text in files.items()
                if name.startswith(folder)
            }
    for name, data in wanted.items():
        if data:
            await _store(changes, manifest(CONFIG_MAP, name, choices.namespace, data=data))


def carried_flags(program: Program) -> dict[str, str]:
    flags = program.flags()
    values = {name: flags.get(name, "") for name in f"{_COMMON_FLAGS} {_FLAGS[program.job]}".split()}
    gates = values["feature_gates"].split(",")
    values["feature_gates"] = ",".join(
        each for each in gates if not each.strip().startswith("NodeFeatureAPI=")
    )
    release = re.search(r":v?([0-9]{1,4})\.([0-9]{1,4})\.[^/]*$", program.container.get("image", ""))
    if program.job == "nfd-worker" and release and tuple(map(int, release.groups())) <= _LAST_WITH_OLD_LABELS:
        values["legacy"] = "true"
    return {name: value for name, value in values.items() if value}


async def store_variables(changes: Changes, role: str, values: dict[str, str], namespace: str) -> None:
    """Give a role these settings in all our pods."""
    if data := {variable_prefix(role) + name.upper(): value for name, value in values.items()}:
        await _store(changes, manifest(CONFIG_MAP, workloads.VARIABLES, namespace, data=data))


async def _mounted_files(changes: Changes, program: Program) -> dict[str, str]:
    """The text of each file that ConfigMaps give a container, by path."""
    volumes = program.workload["spec"]["template"]["spec"].get("volumes") or ()
    sources = {volume["name"]: volume["configMap"] for volume in volumes if "configMap" in volume}
    files = {}
    for mount in program.container.get("volumeMounts") or ():
        if not (source := sources.get(mount["name"])):
            continue
        data = data_of(await changes.client.get(CONFIG_MAP, source["name"], program.namespace))
        names = {item["path"]: item["key"] for item in source.get("items") or ()} or {
            key: key for key in data
        }
        for name, key in names.items():
            below = posixpath.relpath(name, mount.get("subPath") or ".")
            if key in data and not below.startswith(".."):
                files[posixpath.normpath(posixpath.join(mount["mountPath"], below))] = data[key]
    return files


async def _store(changes: Changes, config_map: Object) -> None:
    live = await changes.live(config_map)
    if live is None:
        config_map["metadata"]["labels"] = pods.labels(COMPONENT)
        await changes.apply(config_map)
    elif not config_map["data"].items() <= (data := live.get("data") or {}).items():
        await changes.replace(live | {"data": data | config_map["data"]}, ": now has their settings")
