"""Other tests lean on these promises: an empty audit log or a watch that never expires would fool them."""

import pytest

from tests.cluster.apiserver import WRITES
from tests.cluster.client import USER_AGENT, ApiError


def config_map(namespace, name="settings"):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": namespace, "name": name}}


def test_writes_reach_watchers_and_the_audit_log(api):
    obj = config_map(api.namespace())
    mark = api.mark()
    events = api.client.watch(obj)
    api.client.create(obj)
    api.client.patch(obj, {"data": {"a": "b"}})
    api.client.delete(obj)

    assert [next(events)["type"] for _ in range(3)] == ["ADDED", "MODIFIED", "DELETED"]
    assert api.client.get(obj) is None
    writes = api.requests(user_agent=USER_AGENT, verbs=WRITES, since=mark)
    assert [request["verb"] for request in writes] == ["create", "patch", "delete"]


def test_a_custom_object_can_follow_its_definition_at_once(api):
    group = f"{api.namespace()}.example.com"
    schema = {"openAPIV3Schema": {"type": "object"}}
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"things.{group}"},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": "Thing", "plural": "things"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }
    thing = {"apiVersion": f"{group}/v1", "kind": "Thing", "metadata": {"name": "one"}}
    api.client.apply([crd, thing])
    assert [item["metadata"]["name"] for item in api.client.list(thing)] == ["one"]


def test_a_service_account_is_itself_and_has_no_rights(api):
    namespace = api.namespace()
    kubeconfig = api.kubeconfig_for(namespace, "reader", token_file=True)
    assert f"{namespace}:reader" in api.kubectl("--kubeconfig", kubeconfig, "auth", "whoami")
    with pytest.raises(ApiError, match="403"):
        api.client_for(api.token(namespace, "reader")).list("/api/v1/nodes")


def test_compaction_keeps_objects_and_expires_their_versions(fresh_api):
    stored = fresh_api.client.create(config_map("default"))
    fresh_api.compact()

    assert fresh_api.client.get(stored) == stored
    event = next(fresh_api.client.watch(stored, resourceVersion=stored["metadata"]["resourceVersion"]))
    assert (event["type"], event["object"]["code"]) == ("ERROR", 410)
