"""Reading objects as the API server writes them."""

from intel_k8s.kube.objects import condition
from intel_k8s.manifests.crds import topology_crd


def test_a_crd_that_was_just_created_has_no_condition(fresh_api):
    crd = fresh_api.client.create(topology_crd(), dryRun="All")
    assert crd["status"]["conditions"] is None
    assert condition(crd, "Established") == {}
