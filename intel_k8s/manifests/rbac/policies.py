"""The admission policies that narrow our accounts' rights where RBAC cannot: to one node, or to some fields.

A policy is a table: for each resource, the checks that a write must pass. Checks on a Node list the fields
that may change and refuse all others, so a field that a later Kubernetes adds is refused too. To let an
account write one more field, add it to that list, and a row to tests/install/test_rights.py.
"""

from intel_k8s.devices.families.table import FAMILIES, NODE_RESOURCES
from intel_k8s.devices.views.records import OUR_CONDITIONS, REPORT_PREFIX
from intel_k8s.kube.kinds import DAEMON_SET, DEVICE_CLASS, EVENT, NODE, POD, RESOURCE_SLICE, Object
from intel_k8s.manifests import dra
from intel_k8s.manifests.plugins.kinds import DIGEST, PLUGINS
from intel_k8s.manifests.rbac import failed_pods
from intel_k8s.manifests.rbac.accounts import (
    BARE_NODE_ACCOUNT,
    CONTROLLER_ACCOUNT,
    NODE_ACCOUNT,
    PLUGIN_ACCOUNT,
)
from intel_k8s.manifests.rbac.admission import Check, policy
from intel_k8s.nfd.api import DOMAIN, NODE_FEATURE, NODE_NAME_LABEL, NODE_RESOURCE_TOPOLOGY

_SET_BY_THE_SERVER = ["resourceVersion", "generation", "managedFields"]
_AMOUNTS = ["capacity", "allocatable"]


def own_node_policy(namespace: str) -> list[Object]:
    """Return the policy that lets our accounts on nodes write only what they need, about their own node.

    It reads the node's name from the token. A pod's has it from 1.30 on. A bare node's has it only if it was
    bound to the Node; without it, that account still passes every check on fields.
    """
    has_a_node = Check(
        f"variables.node != '' || {_is_account(namespace, BARE_NODE_ACCOUNT)}",
        "this account may write only with the token of a pod on a node",
    )
    topology = Check(
        _is_own("request.name"), "a node may write only the NodeResourceTopology of its own node"
    )
    event = Check(
        "request.namespace == 'default' && object.involvedObject.?kind.orValue('') == 'Node' && "
        + _is_own("object.involvedObject.?name.orValue('')"),
        "a node may write only Events about its own node",
    )
    checks = {
        NODE: _own_node_checks(),
        NODE_FEATURE: [*_own_feature_checks(), _blocks_no_deletion()],
        NODE_RESOURCE_TOPOLOGY: [topology, _blocks_no_deletion()],
        RESOURCE_SLICE: [*_own_slice_checks(), _blocks_no_deletion()],
        EVENT: [event],
    }
    return policy(
        "intel-k8s-own-node",
        _is_account(namespace, NODE_ACCOUNT, PLUGIN_ACCOUNT, BARE_NODE_ACCOUNT),
        checks,
        always=[has_a_node],
        variables={
            "node": "request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][?0].orValue('')"
        },
    )


def controller_policy(namespace: str) -> list[Object]:
    """Return the policy that keeps the controller to its own DaemonSets, classes and parts of a Node."""

    def is_a_plugins(found: str) -> str:
        """One that a pool controls, as Intel's are, or one of ours that has been orphaned."""
        group = next(iter(PLUGINS.values())).kind.group
        controllers = f"{found}.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false))"
        return (
            f"({found} == null || {controllers}.exists(o, o.apiVersion.startsWith('{group}/')) || "
            f"(size({controllers}) == 0 && '{DIGEST}' in {found}.metadata.?annotations.orValue({{}})))"
        )

    def keeps_conditions(one: str, other: str) -> str:
        mine, theirs = (f"{each}.?status.?conditions.orValue([])" for each in (one, other))
        return f"{mine}.all(each, each.type.startsWith('{OUR_CONDITIONS}') || each in {theirs})"

    # These outlast their pool, until the last claim has ended.
    ends_claims = f"request.namespace == '{namespace}' && request.name.matches('^intel-k8s-[a-z]+-claims$')"
    classes = [each["metadata"]["name"] for family in PLUGINS for each in dra.device_classes(family)]
    checks = {
        DAEMON_SET: [
            Check(
                f"({is_a_plugins('object')} && {is_a_plugins('oldObject')}) || ({ends_claims})",
                "the controller may write only the DaemonSets of pools",
            )
        ],
        DEVICE_CLASS: [
            Check(  # a dry run shows which fields the cluster keeps
                "(request.?dryRun.orValue(false) && request.operation == 'CREATE') || "
                f"request.name in {classes}",
                "the controller may write only the DeviceClasses of its own drivers",
            )
        ],
        NODE: [
            Check(
                _changes_only(
                    metadata=["labels", "annotations"], spec=["taints"], status=[*_AMOUNTS, "conditions"]
                ),
                "the controller may change only a node's labels, annotations, taints and resources, "
                "and its own conditions",
            ),
            Check(
                f"{keeps_conditions('object', 'oldObject')} && {keeps_conditions('oldObject', 'object')}",
                f"the only conditions of a node that the controller may change start with {OUR_CONDITIONS}",
            ),
        ],
    }
    return policy("intel-k8s-controller", _is_account(namespace, CONTROLLER_ACCOUNT), checks)


def failed_pods_policy(namespace: str) -> list[Object]:
    """Return the policy that lets the controller delete only the pods that `cleanUpFailedPods` is about."""
    has_failed = (
        "oldObject.?status.?phase.orValue('') == 'Failed' && "
        f"oldObject.?status.?reason.orValue('') == '{failed_pods.REASON}'"
    )
    is_replaced = (
        "oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && "
        f"owner.apiVersion + '/' + owner.kind in {failed_pods.REPLACING_KINDS})"
    )
    asks_for_ours = (
        "(oldObject.spec.containers + oldObject.spec.?initContainers.orValue([])).exists(each, "
        f"each.?resources.?limits.orValue({{}}).exists(name, name.split('/')[0] in {failed_pods.DOMAINS}))"
    )
    only = "the controller may delete only pods that"
    checks = [
        Check(has_failed, f"{only} have failed with {failed_pods.REASON}"),
        Check(is_replaced, f"{only} their own controller replaces"),
        Check(asks_for_ours, f"{only} ask for an Intel resource"),
    ]
    who = _is_account(namespace, CONTROLLER_ACCOUNT)
    return policy("intel-k8s-failed-pods", who, {POD: checks}, operations=["DELETE"])


def records_policy() -> list[Object]:
    """Return the policy that keeps kubelets from forging the master's records on their Nodes.

    The master removes what those call its own. A node could so shed a taint or a label that it may not touch.
    """
    is_record = (
        f"key.contains('{DOMAIN}/') || key.endsWith('intel-k8s/rule-outputs') || key == 'intel-k8s/taints'"
    )
    unchanged = _unchanged_but("?metadata.?annotations", f"!({is_record})")
    none = f"!object.metadata.?annotations.orValue({{}}).exists(key, {is_record})"
    check = Check(
        f"object == null || (oldObject == null ? {none} : {unchanged})",
        "a kubelet may not change the annotations that say which labels and taints are NFD's",
    )
    return policy(
        "intel-k8s-records", "'system:nodes' in request.userInfo.?groups.orValue([])", {NODE: [check]}
    )


def _own_node_checks() -> list[Check]:
    labels, resources = [each.label for each in NODE_RESOURCES.values()], list(NODE_RESOURCES)
    amounts = (_unchanged_but(f"?status.?{side}", f"key in {resources}") for side in _AMOUNTS)
    return [
        Check(_is_own("request.name"), "a node may write only the status of its own node"),
        Check(
            _unchanged_but("?metadata.?labels", f"key in {labels}"),
            f"the only label that a node may change is {', '.join(labels)}",
        ),
        Check(
            _unchanged_but("?metadata.?annotations", f"key.startsWith('{REPORT_PREFIX}')"),
            f"the only annotations that a node may change start with {REPORT_PREFIX}",
        ),
        Check(
            " && ".join(
                [_changes_only(metadata=["labels", "annotations"], spec=[], status=_AMOUNTS), *amounts]
            ),
            f"the only part of its node's status that a node may change is {', '.join(resources)}, "
            "and of its metadata only labels and annotations",
        ),
    ]


def _own_feature_checks() -> list[Check]:
    def is_own(feature: str) -> str:
        label = f"{feature}.metadata.?labels[?'{NODE_NAME_LABEL}'].orValue('')"
        return f"({feature} == null || {_is_own(label)})"

    return [
        Check(
            f"{is_own('object')} && {is_own('oldObject')}",
            f"a node may write only NodeFeatures whose {NODE_NAME_LABEL} label names its own node",
        ),
        Check(  # or it could take the name that another's worker needs
            f"request.operation != 'CREATE' || {_is_own('object.metadata.name')}",
            "a node may create only the NodeFeature that has the name of its own node",
        ),
    ]


def _own_slice_checks() -> list[Check]:
    def is_own(found: str) -> str:
        node = f"{found}.spec.?nodeName.orValue('')"
        return f"({found} == null || ({node} != '' && {_is_own(node)} && {found}.spec.driver in {drivers}))"

    drivers = [*(each.domain for each in FAMILIES.values()), "probe.intel.com"]
    return [
        Check(
            f"{is_own('object')} && {is_own('oldObject')}",
            "a node may write only the ResourceSlices of Intel's devices on its own node",
        ),
        Check(  # a slice of a higher generation hides the others of its pool
            "object == null || object.spec.pool.name == object.spec.?nodeName.orValue('')",
            "a node may write only to the pool that has the name of its own node",
        ),
        Check(  # a longer name is shortened with a digest, which CEL cannot work out
            "request.operation != 'CREATE' || size(object.spec.pool.name) > 200 || "
            "object.metadata.name == object.spec.pool.name + '-' + object.spec.driver + '-' + "
            "object.metadata.name.find('[0-9]+$')",
            "a node may create only ResourceSlices that are named NODE-DRIVER-NUMBER after its own node",
        ),
    ]


def _blocks_no_deletion() -> Check:
    def adds_no(field: str, condition: str) -> str:
        had = f"oldObject != null && each in oldObject.metadata.?{field}.orValue([])"
        return f"object.metadata.?{field}.orValue([]).all(each, !({condition}) || ({had}))"

    blocking = adds_no("ownerReferences", "each.?blockOwnerDeletion.orValue(false)")
    return Check(
        f"object == null || ({adds_no('finalizers', 'true')} && {blocking})",
        "a node may add no finalizer, and no owner whose deletion it blocks",
    )


def _is_own(node: str) -> str:
    return f"(variables.node == '' || variables.node == {node})"


def _is_account(namespace: str, *names: str) -> str:
    return f"request.userInfo.username in {[f'system:serviceaccount:{namespace}:{each}' for each in names]}"


def _changes_only(*, metadata: list[str], spec: list[str], status: list[str]) -> str:
    """Return CEL that holds if an update changes no other fields than these."""
    fields = {"metadata": [*metadata, *_SET_BY_THE_SERVER], "spec": spec, "status": status}
    return " && ".join(
        _unchanged_but(f"?{part}", f"key in {names}" if names else "false") for part, names in fields.items()
    )


def _unchanged_but(path: str, may_change: str) -> str:
    """Return CEL that holds if a mapping has changed only in the keys that pass `may_change`."""
    old, new = (f"{each}.{path}.orValue({{}})" for each in ("oldObject", "object"))
    return (
        f"{old}.all(key, {may_change} || key in {new}) && "
        f"{new}.all(key, {may_change} || (key in {old} && {old}[key] == {new}[key]))"
    )
