"""What each account may and may not write, tried with its own token against one install."""

import copy

import pytest

from intel_k8s.cli.main import dispatch
from intel_k8s.devices.views.slices import resource_slices
from intel_k8s.kube.kinds import DAEMON_SET, DEVICE_CLASS, EVENT, NODE, POD, RESOURCE_SLICE
from intel_k8s.manifests.dra import device_classes
from intel_k8s.manifests.plugins.kinds import DIGEST
from intel_k8s.manifests.rbac.accounts import POLICY_BINDING, account, rule
from intel_k8s.manifests.rbac.claims_guard import claims_guard
from intel_k8s.nfd.api import NODE_FEATURE, NODE_NAME_LABEL, NODE_RESOURCE_TOPOLOGY
from tests.cluster.client import ApiError
from tests.install.originals import node_feature, thing
from tests.install.support import IMAGE, TRACKED, add_node
from tests.roles.operator.pods import DEAD_PODS, LEFT_ALONE, create_failed_pod
from tests.support import eventually

HOME, GPU, EPC = "intel-k8s", "gpu.intel.com", "sgx.intel.com/epc"
GONE = {"apiVersion": "v1", "kind": "Namespace", "name": "gone", "uid": "1"}
PLUGIN = {"apiVersion": "deviceplugin.intel.com/v1", "kind": "GpuDevicePlugin", "name": "p", "uid": "1"}


def with_metadata(found, **metadata):
    return found | {"metadata": found["metadata"] | metadata}


def daemon_set(name, namespace, **metadata):
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "c"}]}}
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    return with_metadata(thing("apps/v1", "DaemonSet", name, namespace, spec=spec), **metadata)


def slice_of(node, driver=GPU, pool=None, name=None):
    (found,) = copy.deepcopy(resource_slices(driver, node, [[]]))
    found["spec"]["pool"]["name"] = pool or node
    return with_metadata(found, name=name) if name else found


def event(kind, name):
    about = {"apiVersion": "v1", "kind": kind, "name": name}
    return thing("v1", "Event", "e", "default", involvedObject=about, reason="DeviceUnhealthy")


def topology(node):
    kind = NODE_RESOURCE_TOPOLOGY
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": node}, "zones": []}


def create(kind, found):
    path = kind.path(found["metadata"].get("namespace", "") if kind.namespaced else "")
    return lambda client: client.create(found, path, dryRun="All")


def apply(found):
    return lambda client: client.apply(found, dryRun="All")


def patch(kind, name, namespace="", subresource="", **body):
    path = kind.path(namespace, name, subresource=subresource)
    return lambda client: client.patch(path, body, dryRun="All")


def delete(kind, name, namespace=""):
    return lambda client: client.request("DELETE", kind.path(namespace, name), dryRun="All")


def status(node="a", **body):
    return patch(NODE, node, subresource="status", **body)


def update_feature(name, **metadata):
    path = NODE_FEATURE.path(HOME, name)
    return lambda client: client.replace(with_metadata(client.get(path), **metadata), dryRun="All")


# Each table has the write, and a part of the refusal's message. It is empty where the write is allowed.
ON_ITS_NODE = {
    "report": (status(metadata={"annotations": {"intel-k8s/devices.gpu": "{}"}}), ""),
    "EPC": (
        status(status={"capacity": {EPC: "1"}}, metadata={"labels": {"sgx.intel.com/capable": "true"}}),
        "",
    ),
    "its features": (update_feature("a", annotations={"new": "1"}), ""),
    "its slice": (create(RESOURCE_SLICE, slice_of("a")), ""),
    "a probe of slices": (create(RESOURCE_SLICE, slice_of("a", "probe.intel.com")), ""),
    "its topology": (create(NODE_RESOURCE_TOPOLOGY, topology("a")), ""),
    "its Event": (create(EVENT, event("Node", "a")), ""),
    "a label": (status(metadata={"labels": {"trusted": "true"}}), "the only label"),
    "a label's removal": (status(metadata={"labels": {"pool": None}}), "the only label"),
    "cordons": (status(metadata={"annotations": {"intel-k8s/cordons": "{}"}}), "the only annotations"),
    "an owner": (status(metadata={"ownerReferences": [GONE]}), "the only part"),
    "a finalizer": (status(metadata={"finalizers": ["example.com/stay"]}), "the only part"),
    "CPUs": (status(status={"capacity": {"cpu": "999"}}), "the only part"),
    "addresses": (status(status={"addresses": [{"type": "Hostname", "address": "b"}]}), "the only part"),
    "volumes": (status(status={"volumesAttached": [{"name": "v", "devicePath": "/v"}]}), "the only part"),
    "images": (status(status={"images": [{"names": ["i"]}]}), "the only part"),
    "conditions": (status(status={"conditions": [{"type": "Ready", "status": "True"}]}), "the only part"),
    "handlers": (status(status={"runtimeHandlers": [{"name": "kata"}]}), "the only part"),
    "the Node itself": (patch(NODE, "a", spec={"unschedulable": True}), "cannot patch"),
    "another's pool": (create(RESOURCE_SLICE, slice_of("a", pool="b")), "only to the pool"),
    "another's slice name": (create(RESOURCE_SLICE, slice_of("a", name=f"b-{GPU}-1")), "NODE-DRIVER-NUMBER"),
    "another driver": (create(RESOURCE_SLICE, slice_of("a", f"b-{GPU}")), "Intel's devices"),
    "features that stay": (update_feature("a", finalizers=["example.com/stay"]), "no finalizer"),
    "a blocking owner": (
        update_feature("a", ownerReferences=[GONE | {"blockOwnerDeletion": True}]),
        "blocks",
    ),
    "an Event about a rule": (create(EVENT, event("NodeFeatureRule", "a")), "only Events about"),
}
ON_ANOTHER_NODE = {
    "status": (status("b", status={"capacity": {EPC: "1"}}), "status of its own node"),
    "features": (update_feature("b", annotations={"new": "1"}), "names its own node"),
    "features, made its own": (update_feature("b", labels={NODE_NAME_LABEL: "a"}), "names its own node"),
    "features, given away": (update_feature("a", labels={NODE_NAME_LABEL: "b"}), "names its own node"),
    "features, unlabelled": (update_feature("a", labels={}), "names its own node"),
    "more features": (create(NODE_FEATURE, node_feature("c", "b", HOME)), "names its own node"),
    "the name of features": (create(NODE_FEATURE, node_feature("c", "a", HOME)), "the name of its own node"),
    "deleting features": (delete(NODE_FEATURE, "b", HOME), "names its own node"),
    "a slice": (create(RESOURCE_SLICE, slice_of("b", "qat.intel.com")), "on its own node"),
    "deleting a slice": (delete(RESOURCE_SLICE, f"b-{GPU}-0"), "on its own node"),
    "topology": (create(NODE_RESOURCE_TOPOLOGY, topology("b")), "NodeResourceTopology of its own node"),
    "an Event": (create(EVENT, event("Node", "b")), "only Events about"),
}
OWNED = {"ownerReferences": [PLUGIN | {"controller": True}]}
NOT_A_PLUGINS, NOT_ITS_FIELD = "DaemonSets of pools", "labels, annotations, taints and resources"
CONTROLLER = {
    "a plugin": (create(DAEMON_SET, daemon_set("new", HOME, **OWNED)), ""),
    "adopting": (patch(DAEMON_SET, "intels", "kube-system", spec={"minReadySeconds": 1}), ""),
    "retiring": (delete(DAEMON_SET, "intels", "kube-system"), ""),
    "an orphan": (patch(DAEMON_SET, "orphan", HOME, metadata=OWNED), ""),
    "labels and taints": (patch(NODE, "a", metadata={"labels": {"a": "b"}}, spec={"taints": None}), ""),
    "resources": (status(status={"capacity": {EPC: "1"}}), ""),
    "its condition": (status(status={"conditions": [{"type": "IntelDevicesHealthy", "status": "True"}]}), ""),
    "Ready": (status(status={"conditions": [{"type": "Ready", "status": "False"}]}), "only conditions"),
    "a driver for the last claims": (create(DAEMON_SET, daemon_set("intel-k8s-gpu-claims", HOME)), ""),
    "its class": (create(DEVICE_CLASS, device_classes("gpu")[0]), ""),
    "the guard of claims": (apply(claims_guard(HOME)[0]), ""),
    "another policy": (apply(with_metadata(claims_guard(HOME)[0], name="more")), "cannot patch"),
    "its own policy": (delete(POLICY_BINDING, "intel-k8s-controller"), "cannot delete"),
    "another DaemonSet": (create(DAEMON_SET, daemon_set("new", HOME)), NOT_A_PLUGINS),
    "a plugin elsewhere": (create(DAEMON_SET, daemon_set("new", "kube-system", **OWNED)), "cannot create"),
    "changing kube-proxy": (
        patch(DAEMON_SET, "kube-proxy", "kube-system", spec={"minReadySeconds": 1}),
        NOT_A_PLUGINS,
    ),
    "claiming kube-proxy": (patch(DAEMON_SET, "kube-proxy", "kube-system", metadata=OWNED), NOT_A_PLUGINS),
    "deleting kube-proxy": (delete(DAEMON_SET, "kube-proxy", "kube-system"), NOT_A_PLUGINS),
    "deleting the agent": (delete(DAEMON_SET, "intel-k8s-agent", HOME), NOT_A_PLUGINS),
    "a Node's owner": (patch(NODE, "a", metadata={"ownerReferences": [GONE]}), NOT_ITS_FIELD),
    "cordoning": (patch(NODE, "a", spec={"unschedulable": True}), NOT_ITS_FIELD),
    "addresses": (status(status={"addresses": [{"type": "Hostname", "address": "b"}]}), NOT_ITS_FIELD),
    "another's class": (delete(DEVICE_CLASS, "gpu.example.com"), "DeviceClasses of its own"),
    "a slice": (delete(RESOURCE_SLICE, f"b-{GPU}-0"), "cannot delete"),
    **{f"the dead pod {name}": (delete(POD, name, "default"), "") for name in DEAD_PODS},
    **{f"the pod {name}": (delete(POD, name, "default"), "may delete only pods") for name in LEFT_ALONE},
    "changing a dead pod": (
        patch(POD, "replica", "default", metadata={"labels": {"a": "b"}}),
        "cannot patch",
    ),
}
FORGED = "a kubelet may not"
KUBELET = {
    "a heartbeat": (status(status={"conditions": [{"type": "Ready", "status": "True"}]}), ""),
    "an annotation": (patch(NODE, "a", metadata={"annotations": {"example.com/a": "1"}}), ""),
    "the record of labels": (patch(NODE, "a", metadata={"annotations": {TRACKED: "pool"}}), FORGED),
    "the record of taints": (
        status(metadata={"annotations": {"intel-k8s/taints": "v1:a:NoSchedule"}}),
        FORGED,
    ),
    "the rules' history": (status(metadata={"annotations": {"intel-k8s/rule-outputs": "v1:"}}), FORGED),
}
ROWS = {
    "pod": ON_ITS_NODE | {f"another node: {name}": row for name, row in ON_ANOTHER_NODE.items()},
    "plugin's pod": {
        name: ON_ITS_NODE[name] for name in ("report", "its slice", "an owner", "another's pool")
    },
    "no pod": {"report": (ON_ITS_NODE["report"][0], "token of a pod")},
    "bare node": ON_ITS_NODE | {f"another node: {name}": row for name, row in ON_ANOTHER_NODE.items()},
    "bare node, unbound": ON_ITS_NODE,
    "controller": CONTROLLER,
    "kubelet": KUBELET,
}


def refusal(write, client):
    try:
        write(client)
    except ApiError as error:
        return error.message
    return ""


@pytest.fixture(scope="module")
def clients(module_api, tmp_path_factory):
    server, admin = module_api, module_api.client
    if not admin.get(RESOURCE_SLICE.path()):
        pytest.skip("needs Kubernetes 1.34, for ResourceSlices")
    (values := tmp_path_factory.mktemp("rights") / "values.yaml").write_text(
        "{topologyUpdater: {enabled: true}, cleanUpFailedPods: true}"
    )
    flags = f"--image={IMAGE}", "--wait=false", f"--values={values}", f"--kubeconfig={server.kubeconfig}"
    assert dispatch("intel-k8s", ["install", *flags]) == 0
    for node in "ab":
        add_node(server, node, pool="open")
        admin.create(node_feature(node, node, HOME))
    for found in (
        slice_of("b"),
        daemon_set("kube-proxy", "kube-system"),
        daemon_set("intels", "kube-system", **OWNED),
        daemon_set("orphan", HOME, annotations={DIGEST: "1"}),
        with_metadata(device_classes("gpu")[0], name="gpu.example.com"),
    ):
        admin.create(found)
    admin.apply(thing("v1", "ServiceAccount", "default", "default"))
    for name in DEAD_PODS | LEFT_ALONE:
        create_failed_pod(admin, name, "default")
    # A bare node gets all that a pod may do, so that only the policy stands in its way.
    granted = admin.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/intel-k8s-node")["rules"]
    admin.apply(
        account("bare-node", HOME, everywhere=[*granted, rule(NODE_FEATURE.group, "nodefeatures", "*")])
    )

    def bound(name, kind, to):
        return server.token(HOME, name, boundObjectRef={"apiVersion": "v1", "kind": kind, "name": to})

    def of_pod(name):
        spec = {"nodeName": "a", "serviceAccountName": name, "containers": [{"name": "c", "image": "c"}]}
        admin.create(thing("v1", "Pod", name, HOME, spec=spec))
        return bound(name, "Pod", name)

    tokens = {
        "pod": of_pod("intel-k8s-node"),
        "plugin's pod": of_pod("intel-k8s-fpga-plugin"),
        "no pod": server.token(HOME, "intel-k8s-node"),
        "bare node": bound("bare-node", "Node", "a"),
        "bare node, unbound": server.token(HOME, "bare-node"),
        "controller": server.token(HOME, "intel-k8s-controller"),
    }
    found = {who: server.client_for(token) for who, token in tokens.items()}
    found["kubelet"] = server.client_as("system:node:a", "system:nodes")
    for who, name in (
        ("bare node", "a label"),
        ("controller", "cordoning"),
        ("controller", "the pod bare"),
        ("kubelet", "the rules' history"),
    ):
        write, expected = ROWS[who][name]  # a policy takes a moment to come into force
        eventually(lambda who=who, write=write, expected=expected: expected in refusal(write, found[who]))
    return found


@pytest.mark.parametrize(("who", "name"), [(who, name) for who, rows in ROWS.items() for name in rows])
def test_an_account_may_write_what_it_needs_and_no_more(clients, who, name):
    write, expected = ROWS[who][name]
    message = refusal(write, clients[who])
    assert expected in message
    assert bool(message) == bool(expected), message
