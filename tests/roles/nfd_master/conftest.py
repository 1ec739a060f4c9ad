import logging

import pytest

from intel_k8s.host import reloader
from intel_k8s.kube import watch
from intel_k8s.nfd.master import collector, controller, groups, inventory, rules, status, updater
from tests.cluster.apiserver import ApiServer
from tests.roles.nfd_master.environment import Environment


@pytest.fixture(scope="package")
def own_api():
    """A master acts on every node and NodeFeature, so it cannot share a server with other tests."""
    with ApiServer() as server:
        yield server


@pytest.fixture
def hurry(monkeypatch, caplog):
    """Shortens the waits of masters in this process, and records their log."""
    caplog.set_level(logging.INFO, "intel_k8s")
    for module, name, seconds in [
        (collector, "RETURN_SECONDS", 0.2),
        (controller, "BURST_SECONDS", 0.05),
        (controller, "POLL_SECONDS", 0.3),
        (watch, "REFUSAL_SECONDS", 0.4),
        (controller, "REPAIR_SECONDS", 0.05),
        (groups, "BATCH_SECONDS", 0.05),
        (inventory, "PUT_BACK_SECONDS", 0.2),
        (reloader, "SETTLE_SECONDS", 0.05),
        (rules, "RETURN_SECONDS", 0.2),
        (status, "BATCH_SECONDS", 0.05),
        (updater, "FIRST_RETRY_SECONDS", 0.2),
        (updater, "LONGEST_RETRY_SECONDS", 0.5),
    ]:
        monkeypatch.setattr(module, name, seconds)


@pytest.fixture
async def env(own_api, hurry):
    env = Environment(own_api)
    yield env
    await env.stop_masters()
    env.clear()
