import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_k8s.base.names import label_problem
from intel_k8s.host.machine import FolderHost, LiveHost, MemoryHost
from intel_k8s.host.tree import Entry, with_parents
from intel_k8s.nfd.features.discovery import Discovery
from intel_k8s.nfd.features.hooks import Hooks
from tests.nfd.features.support import FILES, HOOKS, F, config, discover
from tests.support import eventually


def with_files(**files):
    tree = {
        f"{FILES}/{name}": Entry("file", data=data.encode() if isinstance(data, str) else data)
        for name, data in files.items()
    }
    return MemoryHost(with_parents(tree))


@pytest.mark.parametrize(
    "data",
    [
        b"# a comment\n\nbare\n  example.com/key=value  \nempty=\n",
        b"\xef\xbb\xbfbare\r\nexample.com/key=value\r\nempty=",
        "bare\r\nexample.com/key=value\r\nempty=\r\n".encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it(data):
    found = discover(with_files(a=data))
    assert found.labels == {"bare": "true", "example.com/key": "value", "empty": ""}
    assert not found.problems


def test_later_files_win_and_what_is_no_feature_file_is_skipped():
    files = {"b": "key=b", "a": "key=a\nonly=a", ".c": "key=dot", "d/e": "key=below", "f": "key=big\n" * 9000}
    found = discover(with_files(**files))
    assert found.labels == {"key": "b", "only": "a"}
    assert found.problems == [f"local: {FILES}/f is left out: it is larger than 64 KiB"]


def test_a_bad_label_is_dropped_alone_and_stays_a_feature():
    found = discover(with_files(a="good\nspaced = 1\nfree=a b=c\n/rooted"))
    assert found.labels == {"good": "true"}
    assert len(found.problems) == 3
    assert found.features.attributes["local.feature"]["free"] == "a b=c"


def test_directives_hold_for_the_next_entry():
    found = discover(
        with_files(a="x=1\n# +no-label\n# why\nx=2\n# +no-feature\ny\nz\n#+no-label\nw\n# +nonsense\nv")
    )
    assert list(found.labels) == ["y", "z", "w", "v"]
    assert found.features.attributes["local.feature"] == {"x": "2", **dict.fromkeys("zwv", "true")}
    assert "line 10: '# +nonsense' is ignored" in found.problems[0]


def test_entries_expire():
    found = discover(
        with_files(
            a="first\n# +expiry-time=2001-01-01T00:00:00Z\nold\n# +expiry-time=tomorrow\nolder\n"
            "# +expiry-time=2100-01-01T01:00:00+01:00\nnew",
            b="other",
        )
    )
    assert list(found.labels) == ["first", "new", "other"]
    assert found.valid_until == 4102444800


def test_legacy_adds_the_files_name_and_a_slash_overrides_a_built_in_label():
    host = with_files(tool="key=1\nexample.com/own\n/fake-fakefeature1=no")
    found = discover(host, legacy=True, label_sources="fake,local")
    assert {"key": "1", "tool-key": "1", "example.com/own": "true"}.items() <= found.labels.items()
    assert found.labels[F + "fake-fakefeature1"] == "no"


@given(st.binary(max_size=200) | st.text("#+ =/\nno-labelxpiytm:TZ012").map(str.encode))
def test_no_file_fails_the_source_or_gives_an_invalid_label(data):
    found = discover(with_files(a=data), legacy=True, feature_sources="local")
    assert not found.failed
    assert not any(label_problem(*label) for label in found.labels.items())


class Sandbox(LiveHost):
    """A live machine whose /etc is the test's."""

    unprefixed = property(lambda self: self)


@pytest.fixture
def hook(tmp_path):
    def write(name, script, mode=0o755):
        path = tmp_path / HOOKS[1:] / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(mode)
        return str(path)

    return write


@pytest.mark.parametrize(
    ("options", "legacy", "expected"),
    [
        ("", False, {"key": "file"}),
        ("", True, {"key": "hook", "a-key": "file", "z-key": "hook"}),
        ("sources: {local: {hooksEnabled: true}}", False, {"key": "hook"}),
        ("sources: {local: {hooksEnabled: false}}", True, {"key": "file", "a-key": "file"}),
    ],
)
def test_hooks_run_only_when_asked_for_and_win_over_files(tmp_path, hook, options, legacy, expected):
    hook("z", "echo key=hook")
    (tmp_path / FILES[1:]).mkdir()
    (tmp_path / FILES[1:] / "a").write_text("key=file")
    assert discover(Sandbox(f"{tmp_path}/"), options, legacy, label_sources="local").labels == expected


def test_a_failing_hook_takes_no_other_down(tmp_path, hook):
    hook("a", "echo lost; echo oops >&2; exit 3")
    hook("b", "echo lost", mode=0o644)
    hook("c", "yes")
    hook("d", "echo kept")
    found = discover(Sandbox(f"{tmp_path}/"), "sources: {local: {hooksEnabled: true}}", label_sources="local")
    assert found.labels == {"kept": "true"}
    expected = ("a says: oops", "a ended with status 3", "b cannot be run", "c printed more than 64 KiB")
    assert all(words in problem for words, problem in zip(expected, found.problems, strict=True))


def test_a_hook_that_hangs_is_ended_with_its_children(tmp_path, hook, monkeypatch):
    pid, seconds = tmp_path / "pid", itertools.count()
    # The clock stands still until the child is there, however long a busy machine takes to start it.
    clock = SimpleNamespace(monotonic=lambda: next(seconds) if pid.exists() else 0)
    monkeypatch.setattr("intel_k8s.nfd.features.hooks.time", clock)
    script = f"echo lost; sleep 600 & echo $! > {pid}.new; mv {pid}.new {pid}; wait"
    outcome = Hooks(time_limit=1).run(hook("a", script))
    assert outcome == (b"", ["did not end within 1 s, so its output is discarded"])
    child = Path("/proc", pid.read_text().strip())
    eventually(lambda: not os.path.exists(child / "cwd"))


def test_a_hook_does_not_inherit_the_workers_settings(hook, monkeypatch):
    for name in ("INTEL_K8S_EPC_HOOK__DAEMON", "NOTIFY_SOCKET", "NODE_NAME"):
        monkeypatch.setenv(name, "set")
    assert Hooks().run(hook("a", "env | grep =set$")).output == b"NODE_NAME=set\n"


def test_a_hook_runs_again_only_when_forgotten_or_edited(hook):
    hooks, path = Hooks(), hook("a", "echo $$")
    first = hooks.run(path)
    assert hooks.run(path) == first
    hooks.forget()
    assert hooks.run(path) != first
    eventually(lambda: hooks.run(hook("a", "echo edited")).output == b"edited\n")


def test_a_recorded_machines_hooks_never_run(tmp_path, hook):
    hook("a", f"touch {tmp_path}/ran")
    found = Discovery(FolderHost(str(tmp_path)), "node", legacy=True).run(config())
    assert "is not run" in found.problems[0]
    assert not (tmp_path / "ran").exists()


def test_stopping_ends_the_hook_that_is_running(tmp_path, hook):
    hooks = Hooks(time_limit=500)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(hooks.run, hook("a", f"echo lost; touch {tmp_path}/began; sleep 500"))
        eventually((tmp_path / "began").exists)
        hooks.stop()
        assert running.result(60).output == b""
