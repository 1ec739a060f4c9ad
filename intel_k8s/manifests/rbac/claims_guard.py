"""The admission policy that refuses to delete the DRA driver while pods hold its claims.

kubectl and Argo CD delete every object of their manifests without asking us, and would delete this policy too
if it were among them. So the operator makes it, for as long as there are claims.
"""

from intel_k8s.kube.kinds import CRD, DAEMON_SET, DEPLOYMENT, NAMESPACE, Object
from intel_k8s.manifests.dra import HELD_CLAIMS
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac import accounts, openshift
from intel_k8s.manifests.rbac.admission import Check, policy

KINDS = accounts.POLICY_BINDING, accounts.POLICY  # in the order of deletion; both are named HELD_CLAIMS

_REFUSAL = (
    "pods still hold devices of the intel-k8s DRA driver, and would stay Terminating without it; "
    "delete those that `kubectl get resourceclaims -A` leads to, and try again. If our controller no longer "
    f"runs, delete the ValidatingAdmissionPolicyBinding {HELD_CLAIMS}"
)


def claims_guard(namespace: str) -> list[Object]:
    """Return the policy and its binding. They keep the agent, and the operator that would replace it."""
    of_accounts = [accounts.CONTROLLER_ACCOUNT, accounts.NODE_ACCOUNT, accounts.PLUGIN_ACCOUNT]
    kept = {
        NAMESPACE: [namespace],
        CRD: [f"{plugin.kind.plural}.{plugin.kind.group}" for plugin in PLUGINS.values()],
        DEPLOYMENT: ["intel-k8s-controller"],
        DAEMON_SET: ["intel-k8s-agent"],
        accounts.SERVICE_ACCOUNT: of_accounts,
        accounts.ROLE: [accounts.CONTROLLER_ACCOUNT],  # a node's is only for the worker
        accounts.ROLE_BINDING: [accounts.CONTROLLER_ACCOUNT],
        accounts.CLUSTER_ROLE: of_accounts,
        accounts.CLUSTER_ROLE_BINDING: of_accounts,
        openshift.CONSTRAINTS: [each["metadata"]["name"] for each in openshift.constraints(namespace)],
    }
    checks = {
        kind: [Check(f"!(oldObject.metadata.name in {names})", _REFUSAL)] for kind, names in kept.items()
    }
    in_no_other_namespace = f"oldObject.metadata.?namespace.orValue('{namespace}') == '{namespace}'"
    return policy(HELD_CLAIMS, in_no_other_namespace, checks, operations=["DELETE"])
