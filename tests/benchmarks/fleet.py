"""A simulated fleet: Nodes and full-size NodeFeatures that differ as those of real machines do.

There are six models of machine and five kernels. Each node also has its own name, serial numbers, pod
interfaces, loaded modules and firmware date, and one in four has a card in a slot of its own.
"""

import functools
import random
import string

from intel_k8s.nfd.api import NODE_FEATURE, NODE_FEATURE_RULE, NODE_NAME_LABEL
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.intel import rule_objects

MODELS, KERNELS = 6, 5
_ACCELERATORS = [("0880", "0b25"), ("0880", "0cfe"), ("0b40", "4940"), ("0380", "56c0"), ("1200", "09c4")]
_DRIVERS = ["idxd", "intel_qat", "vfio_pci", "i915", "dfl_pci"]


def node_name(number):
    return f"node-{number:05}"


def model_of(number):
    return number % MODELS


def _words(chance, count, letters, longest):
    return ["".join(chance.choices(letters, k=chance.randint(5, longest))) for _ in range(count)]


def _device(chance, pci_class=None, device=None):
    return {
        "class": pci_class or chance.choice(["0880", "0880", "1101", "0604", "0600", "0200", "0108"]),
        "vendor": "8086",
        "device": device or f"{chance.randrange(0x3200, 0x3500):04x}",
        "subsystem_vendor": "8086",
        "subsystem_device": f"{chance.randrange(16):04x}",
    }


@functools.cache
def _kernel(number):
    chance = random.Random(number)
    options = _words(chance, 1900, string.ascii_uppercase + "___", 24)
    config = {option: chance.choice("yym") for option in options} | {"X86_SGX": "y"}
    return f"6.{number + 4}.0-{number + 40}-generic", config, _words(chance, 180, string.ascii_lowercase, 14)


@functools.cache
def _model(number, devices):
    chance = random.Random(number)
    cards = [_device(chance, *card) for card in _ACCELERATORS[:number]]
    flags = _words(random.Random(0), 70 + 3 * number, string.ascii_uppercase, 12)
    return flags, [_device(chance) for _ in range(devices)] + cards


def node_feature(number, namespace, devices=50):
    chance = random.Random(number)
    name, model = node_name(number), model_of(number)
    release, config, modules = _kernel(chance.randrange(KERNELS))
    cpu_flags, pci = _model(model, devices)
    if chance.randrange(4) == 0:
        pci = pci + [_device(chance, "0200") | {"sriov_totalvfs": str(chance.randrange(128))}]  # noqa: RUF005
    loaded = frozenset(modules[:60] + chance.sample(modules[60:80], 5) + _DRIVERS)
    version = dict(zip(("full", "major", "minor"), (release, *release.split(".")[:2]), strict=True))
    cpu_model = {"vendor_id": "Intel", "family": "6", "id": str(100 + model)}
    link = {"operstate": "up", "speed": "10000", "mtu": "1500"}
    features = Features(
        flags={
            "cpu.cpuid": frozenset(cpu_flags),
            "kernel.loadedmodule": loaded,
            "kernel.enabledmodule": loaded | frozenset(modules[80:]),
        },
        attributes={
            "cpu.model": cpu_model,
            "cpu.security": {"sgx.enabled": "true", "sgx.epc": str(model << 32)} if model % 2 else {},
            "kernel.config": config,
            "kernel.version": version,
            "memory.hugepages": {"hugepages-2Mi": str(chance.randrange(8) * 512)},
            "system.dmiid": {"bios_date": f"0{chance.randrange(1, 10)}/01/2026", "board_asset_tag": name},
            "system.name": {"nodename": name},
        },
        instances={
            "network.device": [link | {"name": f"ens{slot}"} for slot in range(2)],
            "network.virtual": [link | {"name": f"veth{chance.getrandbits(32):08x}"} for _ in range(20)],
            "pci.device": pci,
            "usb.device": [{"class": "09", "vendor": "1d6b", "serial": f"{chance.getrandbits(48):x}"}],
        },
    )
    labels = {f"cpu-cpuid.{flag}": "true" for flag in cpu_flags[20:]}
    labels |= {f"cpu-model.{key}": value for key, value in cpu_model.items()}
    labels |= {f"kernel-version.{key}": value for key, value in version.items()}
    labels["rack"] = f"r{number // 40}"
    return {
        "apiVersion": NODE_FEATURE.api_version,
        "kind": NODE_FEATURE.name,
        "metadata": {"name": name, "namespace": namespace, "labels": {NODE_NAME_LABEL: name}},
        "spec": {"labels": labels, "features": features.to_json()},
    }


def node(number):
    name = node_name(number)
    capacity = {"cpu": "64", "memory": "527921152Ki", "pods": "110", "ephemeral-storage": "936112108Ki"}
    conditions = ("MemoryPressure", "DiskPressure", "PIDPressure", "Ready")
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}},
        "status": {
            "capacity": capacity,
            "conditions": [{"type": kind, "status": str(kind == "Ready")} for kind in conditions],
            "images": [
                {"names": [f"example.com/app-{n}@sha256:{n:064x}"], "sizeBytes": 1 << 27} for n in range(20)
            ],
        },
    }


def rules():
    """Our own, and one that reads the kernel's config as Intel's do."""
    sgx = {"feature": "kernel.config", "matchExpressions": {"X86_SGX": {"op": "In", "value": ["y"]}}}
    return [
        *rule_objects(),
        rule_object("kernel", {"name": "sgx", "labels": {"sgx": "true"}, "matchFeatures": [sgx]}),
    ]


def rule_object(name, *listed):
    identity = {"apiVersion": NODE_FEATURE_RULE.api_version, "kind": NODE_FEATURE_RULE.name}
    return identity | {"metadata": {"name": name}, "spec": {"rules": list(listed)}}


def more_rules(times):
    """Copies of `rules()` that bring them to `times` as many. Each copy gives a label of its own."""
    listed = [rule for found in rules() for rule in found["spec"]["rules"]]
    copies = [
        rule | {"name": f"{copy}-{index}", "labels": {f"example.com/rule-{copy}-{index}": "true"}}
        for copy in range(1, times)
        for index, rule in enumerate(listed)
    ]
    return rule_object("more", *copies)


def model_rule(model):
    term = {"feature": "cpu.model", "matchExpressions": {"id": {"op": "In", "value": [str(100 + model)]}}}
    return rule_object("model", {"name": "model", "labels": {"chosen": "true"}, "matchFeatures": [term]})
