"""The admission policy that keeps a node's pod to its own node, with tokens that are bound to pods."""

from intel_k8s.nfd.api import NODE_FEATURE, NODE_NAME_LABEL, NODE_RESOURCE_TOPOLOGY
from tests.cluster.client import ApiError
from tests.install import originals
from tests.install.originals import thing
from tests.install.support import add_node, names
from tests.support import eventually


def pod_client(server, node):
    """With the token that our pod on that node has."""
    add_node(server, node)
    pod_spec = {
        "nodeName": node,
        "serviceAccountName": "intel-k8s-node",
        "containers": [{"name": "c", "image": "c"}],
    }
    server.client.create(thing("v1", "Pod", node, "intel-k8s", spec=pod_spec))
    bound = {"apiVersion": "v1", "kind": "Pod", "name": node}
    return server.client_for(server.token("intel-k8s", "intel-k8s-node", boundObjectRef=bound))


def refusal(write):
    try:
        write()
    except ApiError as error:
        return error.message
    return ""


def test_a_worker_writes_only_node_features_labelled_for_its_node(server, install):
    install("nfd")
    worker, unbound = pod_client(server, "a"), server.client_for(server.token("intel-k8s", "intel-k8s-node"))
    others = server.client.create(originals.node_feature("b", "b", "intel-k8s"))

    def labelled(feature, node):
        return feature | {
            "metadata": feature["metadata"] | {"labels": {NODE_NAME_LABEL: node} if node else {}}
        }

    eventually(lambda: "its own node" in refusal(lambda: worker.replace(others, dryRun="All")))
    own = worker.create(originals.node_feature("a", "a", "intel-k8s"))
    worker.replace(own, dryRun="All")
    for write in (
        lambda: worker.replace(labelled(others, "a")),
        lambda: worker.replace(labelled(own, "b")),
        lambda: worker.replace(labelled(own, None)),
        lambda: worker.delete(others),
        lambda: worker.create(originals.node_feature("c", "b", "intel-k8s")),
    ):
        assert "its own node" in refusal(write)
    assert "token of a pod" in refusal(lambda: unbound.replace(own))
    assert names(server, NODE_FEATURE) == {"a", "b"}


def test_the_epc_hook_writes_only_its_own_nodes_status_and_label(server, install):
    install("epc-register")
    hook = pod_client(server, "a")
    add_node(server, "b")

    def patch(node, **body):
        return refusal(lambda: hook.patch(f"/api/v1/nodes/{node}", body, subresource="status", dryRun="All"))

    capacity = {"capacity": {"sgx.intel.com/epc": "1"}}
    eventually(lambda: "status of its own node" in patch("b", status=capacity))
    assert not patch("a", status=capacity, metadata={"labels": {"sgx.intel.com/capable": "true"}})
    assert "the only label" in patch("a", metadata={"labels": {"trusted": "true"}})


def test_a_plugin_reports_its_devices_and_can_change_nothing_else_of_its_node(server, install):
    install("agent")
    plugin = pod_client(server, "a")

    def patch(**body):
        return refusal(lambda: plugin.patch("/api/v1/nodes/a", body, subresource="status", dryRun="All"))

    eventually(lambda: "only annotations" in patch(metadata={"annotations": {"intel-k8s/cordons": "{}"}}))
    assert not patch(metadata={"annotations": {"intel-k8s/devices.gpu": "{}"}})
    for status in (
        {"capacity": {"cpu": "999"}},
        {"addresses": [{"type": "InternalIP", "address": "10.0.0.9"}]},
    ):
        assert "the only part of its node's status" in patch(status=status)


def test_the_topology_updater_writes_only_its_own_nodes_object(server, install, tmp_path):
    (values := tmp_path / "values.yaml").write_text("part: nfd\ntopologyUpdater: {enabled: true}")
    install(f"--values={values}")
    updater, kind = pod_client(server, "a"), NODE_RESOURCE_TOPOLOGY

    def create(node):
        topology = {
            "apiVersion": kind.api_version,
            "kind": kind.name,
            "metadata": {"name": node},
            "zones": [],
        }
        return refusal(lambda: updater.create(topology, kind.path(), dryRun="All"))

    eventually(lambda: "NodeResourceTopology of its own node" in create("b"))
    assert not create("a")
