from tests.roles.webhook.conftest import authority, pair  # noqa: F401 (fixtures)
