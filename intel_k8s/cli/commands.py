"""The command table. A command's module is imported only when it is chosen.

A module has a class `Settings` and a function `run`:
- a hosted role: `async def run(settings, readiness)`, which `roles.runner` calls;
- anything else: `def run(settings) -> int`, or the same as a coroutine, which gives the exit code.
"""

import importlib
import os
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import NamedTuple

from intel_k8s.devices import FAMILY_NAMES


class Command(NamedTuple):
    module: str
    summary: str
    hosted: bool = False

    def load(self) -> ModuleType:
        return importlib.import_module(f"intel_k8s.{self.module}")


ROLES = {
    "device-plugin": Command(
        "roles.device_plugin.role", "offer this node's devices to the kubelet", hosted=True
    ),
    "dra-driver": Command("roles.dra_driver.role", "offer this node's devices to claims (DRA)", hosted=True),
    "epc-hook": Command(
        "roles.epc_hook.role", "print or publish the size of SGX's memory (EPC)", hosted=True
    ),
    "nfd-worker": Command("roles.nfd_worker.role", "find this node's features and publish them", hosted=True),
    "nfd-master": Command(
        "roles.nfd_master.role", "turn features and rules into node labels and resources", hosted=True
    ),
    "nfd-topology-updater": Command(
        "roles.nfd_topology_updater.role",
        "publish what each NUMA node has left, for a scheduler",
        hosted=True,
    ),
    "webhook": Command("roles.webhook.role", "give SGX and FPGA pods their real resources", hosted=True),
    "operator": Command("roles.operator.role", "run a device plugin for each pool", hosted=True),
    "fpga-hook": Command("roles.fpga_hook.role", "program an FPGA for a container; the runtime calls it"),
}

TOOLS = {
    "scan": Command("cli.scan", "show what this machine would offer to a cluster"),
    "snapshot": Command("cli.snapshot", "record this machine in a file, for replay with --host-root"),
    "provision": Command("cli.provision", "give this machine's devices their functions and work queues"),
    "doctor": Command(
        "cli.doctor.machine",
        "say why this machine's devices are missing; see also doctor node, pod and cluster",
    ),
    "doctor node": Command("cli.doctor.node", "say why a node lacks a label or a resource"),
    "doctor pod": Command("cli.doctor.pod", "say why a pod is refused, pending or without its device"),
    "doctor cluster": Command("cli.doctor.cluster", "check our components, the certificate and the rules"),
    "top": Command(
        "cli.top.machine", "show this machine's devices: health, load and pods; see also top node and pod"
    ),
    "top node": Command("cli.top.node", "show the cluster's devices, and what is used and free on each node"),
    "top pod": Command("cli.top.pod", "show the pods that have devices, and their use of them"),
    "cordon": Command("cli.cordon.cordon", "keep new pods off one device; running pods keep it"),
    "drain": Command("cli.cordon.drain", "cordon one device, and evict its pods and no others"),
    "uncordon": Command("cli.cordon.uncordon", "put a cordoned device back into service"),
    "manifests": Command("cli.manifests", "print the Kubernetes objects of an install"),
    "install": Command("cli.install", "install or upgrade in a cluster, and wait until it works"),
    "values": Command("cli.values", "print the values that describe our install, or NFD and Intel's plugins"),
    "status": Command("cli.status", "show our components, and what each node offers"),
    "verify": Command("cli.verify", "prove the install with a real pod for each resource and DeviceClass"),
    "probe": Command("cli.probe", "open the Intel device files here, and have their drivers answer"),
    "uninstall": Command("cli.uninstall", "remove us from a cluster; nodes keep their labels"),
    "rules check": Command("cli.rules.check", "find mistakes in rule files"),
    "rules eval": Command("cli.rules.eval", "run rules on a node's features, without a cluster"),
    "version": Command("cli.version", "print the versions of this command, the install and Kubernetes"),
    "completion": Command("cli.completion", "print a script that completes commands and flags in a shell"),
}

COMMANDS = ROLES | TOOLS

# kubectl's other names for a kind, which may stand in a command's second word.
KIND_NAMES = {"pods": "pod", "po": "pod", "nodes": "node", "no": "node"}


def split_command(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Return the command that these words begin with, which may be none, and the words after it."""
    spelt = [*words[:1], *(KIND_NAMES.get(word, word) for word in words[1:2])]
    for length in (2, 1):
        if (name := " ".join(spelt[:length])) in COMMANDS:
            return name, words[length:]
    return "", words


class Original(NamedTuple):
    """What an original program's name stands for: a role, and defaults for its settings."""

    role: str
    defaults: Mapping[str, str] = {}


# NFD's image always reads the machine under /host-. The same name on a bare machine has no such mounts.
_NFD_MOUNTS = {"host_prefix": "/host-"} if os.path.isdir("/host-sys") else {}
_SERVING_CERTS = {
    "tls_cert_file": "/tmp/k8s-webhook-server/serving-certs/tls.crt",
    "tls_private_key_file": "/tmp/k8s-webhook-server/serving-certs/tls.key",
}

ORIGINAL_NAMES = {
    **{f"intel_{name}_device_plugin": Original("device-plugin", {"devices": name}) for name in FAMILY_NAMES},
    "intel_qat_device_plugin": Original("device-plugin", {"devices": "qat", "qat_rebind": "true"}),
    "intel-sgx-epchook": Original("epc-hook"),
    "intel-fpga-crihook": Original("fpga-hook"),
    "nfd-worker": Original("nfd-worker", _NFD_MOUNTS),
    "nfd-topology-updater": Original("nfd-topology-updater", _NFD_MOUNTS),
    "nfd-master": Original("nfd-master"),
    "intel_sgx_admissionwebhook": Original("webhook", _SERVING_CERTS),
    "intel_fpga_admissionwebhook": Original("webhook", _SERVING_CERTS | {"mode": "crd"}),
    "intel_deviceplugin_operator": Original("operator", {"health_probe_bind_address": ":8081"}),
}
