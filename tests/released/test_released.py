"""Programs written against a release keep working, and what it stored opens whole."""

import pytest

from tests.released import RELEASES, cluster, flags, outputs
from tests.released.compare import assert_kept, load, losses

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
every_command = pytest.mark.parametrize(
    ("command", "then"),
    [
        pytest.param(command, then, id=f"{release.name} {command}")
        for release in RELEASES
        for command, then in load(release / "flags.yaml").items()
    ],
)


@every_release
def test_commands_original_names_and_finding_codes(release):
    assert_kept(release, "names", flags.names())


@every_command
def test_defaults(command, then):
    now = flags.settings(command, then["required"])
    for name, default in then["defaults"].items():
        assert not any(losses(default, now[name], name)) if default else not now[name], (name, now[name])


@every_command
def test_flags_aliases_and_variables(command, then):
    for name, use in then["flags"].items():
        for value, result in use["values"].items():
            for word in (f"--{name}", f"-{name}", *(f"-{alias}" for alias in use["aliases"])):
                assert flags.settings(command, [*use["beside"], f"{word}={value}"])[name] == result, word
            for variable in use["variables"]:
                assert flags.settings(command, use["beside"], {variable: value})[name] == result, variable


@every_command
def test_the_originals_flags_that_do_nothing_are_still_accepted(command, then):
    plain = flags.settings(command, then["required"])
    assert flags.settings(command, then["ignored"] + then["required"]) == plain


@every_release
def test_snapshots_open_and_the_tools_say_what_they_said(release):
    assert_kept(release, "tools", outputs.tools(release))


@every_release
def test_an_install_has_the_same_objects_labels_and_selectors(release):
    assert_kept(release, "manifests", outputs.manifests())


@every_release
def test_custom_resources_have_the_same_fields(release):
    assert_kept(release, "schemas", outputs.schemas())


@every_release
def test_values_mean_what_they_meant(release):
    assert_kept(release, "chart", outputs.chart(release))


@every_release
def test_an_upgraded_cluster_keeps_its_objects_and_serves_the_same(release, fresh_api):
    assert_kept(release, "cluster", cluster.upgrade(fresh_api, release))


@pytest.mark.parametrize(
    ("now", "count"),
    [
        ({"code": "a", "cause": "reworded", "items": [{"n": 2}, {"n": 1, "new": 0}, {"n": 1}], "new": 0}, 0),
        ({"code": "b", "cause": "why", "items": [{"n": 1}, {"n": 1}]}, 1),
        ({"code": "a", "cause": None, "items": [{"n": 1}, {"n": 1}]}, 1),
        ({"code": "a", "cause": "why", "items": [{"n": 1}, {"n": "1"}]}, 1),
        ({}, 3),
    ],
    ids=["more", "another value", "another type", "a shorter list", "less"],
)
def test_only_saying_more_is_allowed(now, count):
    then = {"code": "a", "cause": "why", "items": [{"n": 1}, {"n": 1}]}
    assert len(list(losses(then, now, ""))) == count
