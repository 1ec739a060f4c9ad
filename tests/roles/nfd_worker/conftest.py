import logging

import pytest

from intel_k8s.manifests.crds import nfd_crds
from tests.cluster.apiserver import ApiServer
from tests.roles.nfd_worker.support import WorkerNode


@pytest.fixture(scope="package")
def own_api():
    """Some of these tests start a master, which acts on every node, and one restarts the server."""
    with ApiServer() as server:
        server.client.apply(nfd_crds())
        yield server


@pytest.fixture
async def offline(tmp_path, caplog):
    caplog.set_level(logging.INFO, "intel_k8s")
    node = WorkerNode(tmp_path)
    yield node
    await node.stop()


@pytest.fixture
def node(offline, own_api):
    offline.join(own_api)
    return offline
