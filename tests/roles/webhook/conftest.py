import pytest

from tests.cluster.pki import Authority


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def pair(authority):
    return authority.issue("webhook", hosts=["127.0.0.1"])
