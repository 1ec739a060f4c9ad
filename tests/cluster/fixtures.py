"""Real Kubernetes as pytest fixtures. docs/testing.md says which to choose."""

import pytest

from tests.cluster.apiserver import ApiServer
from tests.cluster.cluster import Cluster, running
from tests.cluster.image import build_image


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


@pytest.fixture(scope="module")
def cluster():
    """A control plane with no nodes yet, shared by one module's tests."""
    with Cluster() as started:
        yield started


@pytest.fixture(scope="session")
def image():
    """The working tree as an image, with `name` and `archive`. Give it to `cluster.load_image`."""
    return build_image()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed:
        report.sections += [("cluster", each.report()) for each in running]
    return report
