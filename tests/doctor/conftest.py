import pytest

from intel_k8s.manifests import parts
from intel_k8s.manifests.values.flags import Choices
from tests.cluster.apiserver import ApiServer
from tests.doctor.cluster_state import ClusterState


@pytest.fixture(scope="package")
def ward_api():
    """The doctor looks at every node, so it cannot share a server with other tests."""
    with ApiServer() as server:
        kinds = ("CustomResourceDefinition", "Namespace", "AcceleratorFunction", "FpgaRegion")
        server.client.apply([each for each in parts.build(Choices().to_values()) if each["kind"] in kinds])
        yield server


@pytest.fixture
def state(ward_api):
    state = ClusterState(ward_api)
    yield state
    state.clear()
