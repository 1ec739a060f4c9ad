import pytest

from tests.cluster.image import copy_binary


@pytest.fixture(scope="session")
def binary(image, tmp_path_factory):
    """The image's own binary, which is built as `make binary` builds one."""
    return copy_binary(image, tmp_path_factory.mktemp("binary") / "intel-k8s")
