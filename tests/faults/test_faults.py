"""The short run. docs/faults.md describes it."""

import os

import pytest

from tests.faults.faults import survive
from tests.faults.kubelets import survive_kubelets
from tests.faults.run import Run

pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def seed():
    return int(os.environ.get("FAULT_SEED", "1"))


def test_nothing_is_lost_through_every_fault(seed, capsys):
    with Run(seed) as run:
        survive(run)
    with capsys.disabled():
        print(f"\n{run.summary()}")


def test_nothing_is_lost_through_restarts_of_a_real_kubelet(seed, capsys):
    with Run(seed) as run:
        survive_kubelets(run, restarts=3)
    with capsys.disabled():
        print(f"\n{run.summary()}")
