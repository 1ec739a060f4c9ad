import logging
from types import SimpleNamespace

import pytest

from intel_k8s.base import rate_limit
from intel_k8s.base.logs import ProblemLog

NOTICE = "problems are changing too fast to log each one, so some are left out"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rate_limit, "time", clock)
    return clock


@pytest.fixture
def problems(clock):
    return ProblemLog(logging.getLogger("test"))


def test_a_lasting_problem_is_logged_once_and_again_when_it_returns(problems, caplog):
    for now in (["a"], ["a", "b"], ["b"], ["a", "b"]):
        problems.report(now)
    assert caplog.messages == ["a", "b", "a"]


@pytest.mark.parametrize("flap", [lambda n: ["down"] if n % 2 else [], lambda n: [f"error {n}"]])
def test_a_flapping_problem_is_capped_and_hides_no_other(problems, caplog, clock, flap):
    for number in range(1000):
        problems.report(flap(number), "flapping")
    assert caplog.messages[20:] == [NOTICE]
    assert problems.report(["another"], "steady") == ["another"]
    assert problems.report(["what lasts"], "flapping") == []
    clock.now += 60
    assert problems.report(["what lasts"], "flapping") == ["what lasts"]


def test_thousands_of_subjects_share_one_limit(problems, caplog):
    for node in range(5000):
        problems.report([f"node {node} is refused"], node)
    assert caplog.messages[1000:] == [NOTICE]
