"""What each Node should hold, worked out without any of the product's code.

A Node depends on three inputs: its features, the rules, and what other programs write to it. Every version of
each is kept, and its number is one of the labels. So a Node says which versions it was made from, and can be
judged exactly at any moment, however far the roles lag behind.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

FEATURE = "feature.node.kubernetes.io/"
EPC = "sgx.intel.com/epc"
EPC_BYTES = str(8 << 30)
SGX_BY_RULE = {("label", "intel.feature.node.kubernetes.io/sgx"): "true", ("capacity", EPC): EPC_BYTES}
SGX_BY_HOOK = {("label", "sgx.intel.com/capable"): "true", ("capacity", EPC): EPC_BYTES}

POOL = "intel-k8s/sgx-pool"  # the operator gives it in a write of its own, and the plugin's pod needs it

FLAGS = ("cool", "fast", "reserved")


class Versions(NamedTuple):
    features: int
    rules: int
    others: int


SERIALS = Versions(FEATURE + "serial", FEATURE + "rules-serial", "example.org/serial")


def _rule(name, needs, **outputs):
    term = {"feature": "local.label", "matchExpressions": {needs: {"op": "Exists"}}}
    return {"name": name, "matchFeatures": [term], **outputs}


def _taint(name, effect="NoSchedule"):
    return [{"key": f"example.com/{name}", "value": "true", "effect": effect}]


def lasting_rules(serial):
    """`reserved` changes a resource and a taint together, which takes the master two patches."""
    return [
        _rule(
            "steady",
            "serial",
            labels={"rules-serial": str(serial), "steady": "true"},
            annotations={"steady": "yes"},
            taints=_taint("steady", "PreferNoSchedule"),
            extendedResources={"example.com/steady": "1"},
        ),
        _rule("reserved", "reserved", taints=_taint("reserved"), extendedResources={"example.com/seat": "2"}),
    ]


def group_rules(flag):
    return [_rule(flag, flag)]


PASSING_RULES = {
    "cards": _rule("cards", "cards", extendedResources={"example.com/cards": "@local.label.cards"}),
    "fence": _rule("fence", "cool", taints=_taint("fence"), annotations={"fenced": "yes"}),
    "tier": _rule("tier", "fast", labelsTemplate="{{ range .local.label }}tier-{{ .Name }}=gold{{ end }}"),
}


FORBIDDEN = "example.com/forbidden"  # an admission policy refuses this label, so no Node may ever have it

BROKEN_EDITS = {
    "unknown type": {"value_type": "Version"},
    "unknown effect": {"effect": "Prefernoschedule"},
    "bad quantity": {"size": "4GB"},
    "missing field": {"template": "{{ range .local.label }}fragile-{{ .Nmae }}=true{{ end }}"},
    "missing end": {"template": "{{ range .local.label }}fragile-{{ .Name }}=true"},
}


def fragile_rules(
    value_type="version",
    effect="PreferNoSchedule",
    size="4Gi",
    template="{{ range .local.label }}fragile-{{ .Name }}=true{{ end }}",
):
    """Whichever of `BROKEN_EDITS` is made, every Node is to keep what these give."""
    term = {
        "feature": "local.label",
        "matchExpressions": {"serial": {"op": "Ge", "value": ["0"], "type": value_type}},
    }
    outputs = {"taints": _taint("fragile", effect), "extendedResources": {"example.com/fragile": size}}
    dependent = {"feature": "rule.matched", "matchExpressions": {"sound": {"op": "IsTrue"}}}
    return [
        {"name": "fragile", "matchFeatures": [term], "labelsTemplate": template, "vars": {"sound": "true"}}
        | outputs,
        {"name": "dependent", "matchFeatures": [dependent], "labels": {"dependent": "true"}},
    ]


def _given_by(features, serial, passing):
    facts = {("label", FEATURE + name): value for name, value in features.items()}
    facts |= {
        ("label", SERIALS.rules): str(serial),
        ("label", FEATURE + "steady"): "true",
        ("annotation", FEATURE + "steady"): "yes",
        ("taint", "example.com/steady:PreferNoSchedule"): "true",
        ("capacity", "example.com/steady"): "1",
        ("label", FEATURE + "fragile-serial"): "true",
        ("label", FEATURE + "dependent"): "true",
        ("taint", "example.com/fragile:PreferNoSchedule"): "true",
        ("capacity", "example.com/fragile"): "4Gi",
    }
    if "reserved" in features:
        facts |= {("taint", "example.com/reserved:NoSchedule"): "true", ("capacity", "example.com/seat"): "2"}
    if "cards" in passing:
        facts["capacity", "example.com/cards"] = features["cards"]
    if "fence" in passing and "cool" in features:
        facts |= {
            ("taint", "example.com/fence:NoSchedule"): "true",
            ("annotation", FEATURE + "fenced"): "yes",
        }
    if "tier" in passing and "fast" in features:
        facts["label", FEATURE + "tier-fast"] = "gold"
    return facts


def facts_of(node):
    """A Node as {(kind, key): value}, without our records and the taints that tell its health."""
    metadata, taints = node["metadata"], node.get("spec", {}).get("taints", ())
    parts = {
        "label": metadata.get("labels", {}),
        "annotation": metadata.get("annotations", {}),
        "taint": {f"{taint['key']}:{taint['effect']}": taint.get("value", "") for taint in taints},
        "capacity": node.get("status", {}).get("capacity", {}),
    }
    records = ("nfd.node.kubernetes.io/", "gpu.nfd.node.kubernetes.io/", "intel-k8s/")
    left_out = {"label": POOL, "annotation": records, "taint": "node.kubernetes.io/"}
    return {
        (kind, key): value
        for kind, part in parts.items()
        for key, value in part.items()
        if not key.startswith(left_out.get(kind, ()))
    }


def versions_in(facts):
    """-1 for an input of which the Node shows nothing."""
    return Versions(*(int(facts.get(("label", key), -1)) for key in SERIALS))


def differences(facts, expected):
    return ", ".join(
        f"{' '.join(key)} is {facts.get(key, 'missing')} and should be {expected.get(key, 'absent')}"
        for key in sorted(facts.keys() | expected.keys())
        if facts.get(key) != expected.get(key)
    )


@dataclass
class Machine:
    fixed: dict  # the facts that never change
    features: list = field(default_factory=list)  # versions of its feature file; none if it has no worker
    others: list = field(default_factory=list)  # versions of the facts that other programs write
    wipes: set = field(default_factory=set)  # those of `others` whose write also zeroed the EPC
    may_be_zero: tuple = ()  # a restarting kubelet does that to a plugin's count
    present: bool = True


class Model:
    """Add a version here first, and only then let the cluster have it."""

    def __init__(self):
        self.machines = {}
        self.rules = []  # versions of the set of passing rules

    def newest(self, name):
        machine = self.machines[name]
        rules = self.rules if machine.features else ()
        return Versions(len(machine.features) - 1, len(rules) - 1, len(machine.others) - 1)

    def expected(self, name, versions, passing=None):
        """`passing` is the version of the passing rules, if it is not that of the lasting ones."""
        machine = self.machines[name]
        facts = machine.fixed | (machine.others[versions.others] if machine.others else {})
        if machine.features:
            rules = self.rules[versions.rules if passing is None else passing]
            facts |= _given_by(machine.features[versions.features], versions.rules, rules)
        return facts
