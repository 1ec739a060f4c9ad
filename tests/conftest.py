import contextlib
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.doctor.support")

from tests.cluster import tools  # noqa: E402
from tests.support import Process  # noqa: E402

pytest_plugins = ["tests.cluster.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


# A test that comes to one of these through its own fixtures counts too.
SERVERS = {"api", "module_api", "fresh_api", "cluster", "image"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out what needs a server, root or a download")


def pytest_configure(config):
    tools.quick = config.getoption("--quick")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]
    start_the_longest_first(items)


def is_slow(item):
    return item.get_closest_marker("slow") or not SERVERS.isdisjoint(item.fixturenames)


def start_the_longest_first(items):
    """One of the longest files builds the image, so the others that need it come last."""
    need_the_image = {item.path for item in items if "image" in item.fixturenames}

    def turn(item):
        return item.path.parent.name not in ("e2e", "faults"), item.path in need_the_image

    items.sort(key=turn)
    for item in items:
        # A first build counts towards the time of the test that waits for it.
        if item.path in need_the_image and not item.get_closest_marker("timeout"):
            item.add_marker(pytest.mark.timeout(1200))


@pytest.fixture
def start():
    """Start the real command in the background. It ends with the test, whose report shows its log."""
    with contextlib.ExitStack() as stack:

        def start(*words, **options):
            process = stack.enter_context(Process(*words, **options))
            stack.callback(lambda: print(f"--- log of {' '.join(map(str, words))}\n{process.log}"))
            return process

        yield start


@pytest.fixture
def short_dir():
    """A folder whose path leaves room for a socket's name."""
    with tempfile.TemporaryDirectory(prefix="ik", dir="/tmp") as folder:
        yield Path(folder)
