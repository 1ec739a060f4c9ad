"""Builds a ValidatingAdmissionPolicy from a table of checks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from intel_k8s.kube.kinds import Kind, Object, manifest
from intel_k8s.manifests.rbac.accounts import POLICY, POLICY_BINDING


class Check(NamedTuple):
    expression: str  # CEL that must hold
    message: str


def policy(
    name: str,
    who: str,
    checks: Mapping[Kind, Sequence[Check]],
    always: Sequence[Check] = (),
    variables: Mapping[str, str] | None = None,
    operations: Sequence[str] = ("CREATE", "UPDATE", "DELETE"),
) -> list[Object]:
    """Return a policy and its binding. It applies to the requests for which the CEL in `who` holds."""
    rules = [
        {
            "apiGroups": [kind.group],
            "apiVersions": ["*"],
            "operations": list(operations),
            "resources": [kind.plural, f"{kind.plural}/status"],
        }
        for kind in checks
    ]
    of_kinds = (
        check._replace(expression=f"request.resource.resource != '{kind.plural}' || ({check.expression})")
        for kind, of_kind in checks.items()
        for check in of_kind
    )
    spec = {
        "failurePolicy": "Fail",
        "matchConstraints": {"resourceRules": rules},
        "matchConditions": [{"name": "who", "expression": who}],
        "validations": [check._asdict() | {"reason": "Forbidden"} for check in (*always, *of_kinds)],
    }
    if variables:
        spec["variables"] = [{"name": key, "expression": value} for key, value in variables.items()]
    binding = {"policyName": name, "validationActions": ["Deny"]}
    return [manifest(POLICY, name, spec=spec), manifest(POLICY_BINDING, name, spec=binding)]
