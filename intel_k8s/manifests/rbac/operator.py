"""The least that the `operator` role and its plugins need of RBAC."""

from intel_k8s.kube.kinds import DAEMON_SET, DEVICE_CLASS, LEASE, RESOURCE_CLAIM, RESOURCE_SLICE, Object
from intel_k8s.manifests.dra import HELD_CLAIMS
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac.accounts import POLICY, POLICY_BINDING, rule

OPERATOR_LEASE = "d1c7b6d5.intel.com"  # Intel's, so that in one namespace its operator and ours take turns


def operator_cluster_rules() -> list[Object]:
    kinds = [plugin.kind for plugin in PLUGINS.values()]
    return [
        rule(kinds[0].group, " ".join(kind.plural for kind in kinds), "get list watch"),
        rule(kinds[0].group, " ".join(f"{kind.plural}/status" for kind in kinds), "patch"),
        # An adopted DaemonSet stays in whichever namespace it was made.
        rule(DAEMON_SET.group, DAEMON_SET.plural, "get list watch patch delete"),
        rule("", "pods", "list watch"),  # for status.nodeNames
        rule("", "nodes", "list watch patch"),  # to write on each which pools it follows
        rule("", "nodes/status", "patch"),  # for our conditions
        rule(RESOURCE_SLICE.group, RESOURCE_SLICE.plural, "list watch"),  # for IntelDevicesReady
        rule("", "events", "create"),
        rule(RESOURCE_CLAIM.group, RESOURCE_CLAIM.plural, "list watch"),  # to keep a driver until they end
        rule(POLICY.group, f"{POLICY.plural} {POLICY_BINDING.plural}", "get create patch delete")
        | {"resourceNames": [HELD_CLAIMS]},
        # Where owner references are policed, changing one takes the right to delete.
        rule(DEVICE_CLASS.group, DEVICE_CLASS.plural, "get create patch delete"),
    ]


def operator_namespace_rules() -> list[Object]:
    """Return the operator's rights in its own namespace, which is also where it makes DaemonSets."""
    return [
        rule(DAEMON_SET.group, DAEMON_SET.plural, "create"),
        rule("", "configmaps", "get create patch delete") | {"resourceNames": [HELD_CLAIMS]},
        rule(LEASE.group, LEASE.plural, "create"),
        rule(LEASE.group, LEASE.plural, "get update") | {"resourceNames": [OPERATOR_LEASE]},
    ]


def plugin_cluster_rules() -> list[Object]:
    """Return a plugin's rights. It reads cordons and pools from its Node, and reports devices there."""
    return [
        rule("", "nodes", "get list watch"),
        rule("", "nodes/status", "patch"),
        rule("", "events", "create"),
        # Any pool may choose DRA.
        rule(RESOURCE_SLICE.group, RESOURCE_SLICE.plural, "list watch create update delete"),
        rule(RESOURCE_CLAIM.group, RESOURCE_CLAIM.plural, "get"),
    ]
