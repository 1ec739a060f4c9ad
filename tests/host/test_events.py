"""A wait that ends with True was ended by an event, since the time-outs here are never reached."""

import errno
import shutil

from asyncinotify import Inotify

from intel_k8s.host.events import Changes
from intel_k8s.host.machine import FolderHost

NEVER = 60


async def settle(changes):
    while await changes.wait(0.05):
        pass


async def test_follows_a_directory_that_is_made_removed_and_made_again(tmp_path):
    watched = tmp_path / "a/b"
    with Changes(lambda: [str(watched)]) as changes:
        for _ in range(2):
            watched.mkdir(parents=True)
            assert await changes.wait(NEVER)
            await settle(changes)
            (watched / "file").write_text("new")
            assert await changes.wait(NEVER)
            await settle(changes)
            shutil.rmtree(tmp_path / "a")
            assert await changes.wait(NEVER)
            await settle(changes)


async def test_a_watch_that_selinux_denies_is_logged_once_and_left_to_polling(tmp_path, monkeypatch, caplog):
    def denied(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Inotify, "add_watch", denied)
    with Changes(lambda: [str(tmp_path)]) as changes:
        assert not await changes.wait(0.01)
    assert caplog.text.count(f"may not watch {tmp_path}, so only polling") == 1


async def test_neighbours_of_a_missing_directory_wake_nobody(tmp_path):
    with Changes(lambda: [str(tmp_path / "missing")], ["pci"]) as changes:
        (tmp_path / "other").touch()
        assert not await changes.wait(0.05)


async def test_a_folder_is_watched_wherever_it_was_read(tmp_path):
    (tmp_path / "sys/block/sda").mkdir(parents=True)
    host = FolderHost(str(tmp_path))
    with Changes(lambda: host.watched_directories([])) as changes:
        host.read("/sys/block/sda/size")
        await settle(changes)
        (tmp_path / "sys/block/sda/size").write_text("1")
        assert await changes.wait(NEVER)
