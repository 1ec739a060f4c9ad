import asyncio
import os

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.host.reloader import Reloader
from tests.kube.support import running
from tests.support import soon


def reloader_of(path, **options):
    def load():
        if not (text := path.read_text()).isdecimal():
            raise SetupError("that is no number", fix="write one")
        return int(text)

    return Reloader("number", [str(path)], load, **options)


async def test_the_last_good_value_holds_while_the_file_is_broken(tmp_path, caplog):
    path, stale = tmp_path / "number", []
    path.write_text("1")
    reloader = reloader_of(path, on_stale=stale.append)
    path.write_text("one")
    assert [await reloader.refresh(), await reloader.refresh(), reloader.value] == [False, False, 1]
    assert caplog.text.count("keeping the last good number: that is no number; write one") == 1
    path.write_text("22")
    assert [await reloader.refresh(), await reloader.refresh(), reloader.value] == [True, False, 22]
    assert stale == [True, True, False]


async def test_a_file_that_is_being_saved_is_not_read(tmp_path, caplog):
    path = tmp_path / "number"
    path.write_text("1")
    reloader = reloader_of(path)
    path.write_text("")
    asyncio.get_running_loop().call_soon(path.write_text, "22")
    assert await reloader.refresh()
    assert (reloader.value, "keeping" in caplog.text) == (22, False)


async def test_a_config_maps_swap_of_links_is_followed(tmp_path):
    for number in "12":
        (tmp_path / number).mkdir()
        (tmp_path / number / "number").write_text(number)
    (tmp_path / "..data").symlink_to("1")
    (tmp_path / "number").symlink_to("..data/number")
    seen = []
    async with running(reloader_of(tmp_path / "number").follow(seen.append)):
        await asyncio.sleep(0)
        (tmp_path / "..new").symlink_to("2")
        (tmp_path / "..new").rename(tmp_path / "..data")
        await soon(lambda: seen == [2])


async def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    values = iter([1, 2])
    reloader = Reloader("number", [str(path)], values.__next__)
    os.utime(path)
    assert (await reloader.refresh(), reloader.value) == (False, 1)


def test_a_file_that_is_broken_at_the_start_is_an_error(tmp_path):
    (tmp_path / "number").write_text("one")
    with pytest.raises(SetupError):
        reloader_of(tmp_path / "number")
