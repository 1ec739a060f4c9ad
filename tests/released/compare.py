"""Whether today's answer says all that a release's did. It may say more, never less or something else."""

import re

import yaml

# Sentences for people. A program may count on their being there, but not on their wording.
PROSE = ("cause", "fix", "message", "problems")


def load(path):
    return yaml.load(path.read_text(), yaml.CSafeLoader)


def assert_kept(release, subject, now):
    """Hold `now` against the release's SUBJECT.yaml, but for the wrong results in its corrected.yaml."""
    corrected = load(release / "corrected.yaml") or {}
    lost = [
        line
        for line in losses(load(release / f"{subject}.yaml"), now, subject)
        if not any(re.search(pattern, line) for pattern in corrected)
    ]
    assert not lost, "\n".join([f"{release.name} promised otherwise:", *lost])


def losses(then, now, where):
    """A line for each thing that `then` says and `now` does not. A list's order does not count."""
    if type(then) is not type(now):
        yield f"{where}: was {then!r}, is {now!r}"
    elif isinstance(then, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{where} > {key}: is gone"
            elif key not in PROSE or type(value) is not type(now[key]):
                yield from losses(value, now[key], f"{where} > {key}")
    elif isinstance(then, list):
        unmatched = list(now)
        for item in then:
            same = (index for index, other in enumerate(unmatched) if not any(losses(item, other, where)))
            if (index := next(same, None)) is None:
                yield f"{where}: no longer has {item!r}"
            else:
                del unmatched[index]
    elif then != now:
        yield f"{where}: was {then!r}, is {now!r}"
