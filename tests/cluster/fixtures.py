"""Real Kubernetes as pytest fixtures. docs/testing.md says which to choose."""

import pytest

from tests.cluster.apiserver import ApiServer


@pytest.fixture(scope="session")
def api():
    """An API server that all tests share: use names of your own, and leave it running."""
    with ApiServer() as server:
        yield server


@pytest.fixture(scope="module")
def module_api():
    with ApiServer() as server:
        yield server


@pytest.fixture
def fresh_api():
    """An API server for this test alone: for restarts, removing CRDs and other cluster-wide effects."""
    with ApiServer() as server:
        yield server
