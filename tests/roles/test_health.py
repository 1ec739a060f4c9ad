import pytest
from prometheus_client.parser import text_string_to_metric_families

from intel_k8s.base.readiness import Readiness
from intel_k8s.roles.health import health_app


@pytest.fixture
def roles():
    return {"first": Readiness(), "second": Readiness()}


@pytest.fixture
async def get(aiohttp_client, roles):
    async def get(path):
        response = await client.get(path)
        return response.status, await response.text()

    client = await aiohttp_client(health_app(roles))
    return get


async def test_a_process_is_alive_at_once_and_ready_when_every_role_is(get, roles):
    roles["first"].ready()
    roles["second"].waiting("the API server")
    assert await get("/healthz") == (200, "ok\n")
    assert await get("/readyz") == (503, "second: waiting for the API server\n")
    roles["second"].ready()
    assert await get("/readyz") == (200, "ok\n")


async def test_metrics_say_which_role_is_ready(get, roles):
    roles["first"].ready()
    families = {each.name: each for each in text_string_to_metric_families((await get("/metrics"))[1])}
    ready = {sample.labels["role"]: sample.value for sample in families["intel_k8s_role_ready"].samples}
    assert (ready["first"], ready["second"]) == (1, 0)
    assert not [name for name in families if name.startswith("python_") or name.endswith("_created")]
