import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_seeds_are_accepted_and_their_halves_at_worst_refused(target):
    seeds = target.seeds()
    assert seeds
    for seed in seeds:
        target.read(seed)
        target.run(seed[: len(seed) // 2])
