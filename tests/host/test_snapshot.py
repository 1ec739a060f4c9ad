import gzip
import io
import json
import tarfile

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.host import snapshot
from intel_k8s.host.machine import MemoryHost
from intel_k8s.host.snapshot import Recorder, read_snapshot, write_snapshot
from intel_k8s.host.tree import Entry, parse_tree
from tests.support import run, run_json


def archive(path, *members):
    """Each member is (name, content) and, optionally, a dict of TarInfo fields."""
    with tarfile.open(path, "w:gz") as tar:
        for name, data, *fields in members:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            for field, value in (fields[0] if fields else {}).items():
                setattr(member, field, value)
            tar.addfile(member, io.BytesIO(data))
    return str(path)


def test_the_command_replays_as_a_file_and_unpacked(tmp_path):
    file = tmp_path / "node.tar.gz"
    assert run("snapshot", file, "--sample", "sgx-server").returncode == 0
    with tarfile.open(file) as tar:
        tar.extractall(tmp_path / "root", filter="tar")

    original = run_json("scan", "--sample", "sgx-server")
    assert original["resources"]["sgx.intel.com/epc"] == str(8 << 30)
    assert (
        run_json("scan", "--host-root", file)
        == run_json("scan", "--host-root", tmp_path / "root")
        == original
    )
    assert json.loads((tmp_path / "root/snapshot.json").read_text())["format"] == 1


def test_only_what_was_read_is_kept_and_identifiers_become_placeholders(tmp_path):
    tree = parse_tree("""
        /sys/bus/usb/devices/1-1 -> ../../../devices/usb1
        /sys/devices/usb1/
        serial = SN12345
        idVendor = 8086
        unread = private
        /sys/devices/virtual/dmi/id/board_asset_tag = rack 7
        /dev/accel c 261:0 0660 44
        /etc/shadow = private
    """) | {"/sys/devices/usb1/speed": Entry("file", mode=0)}

    def read(host):
        return (
            host.names("/sys/bus/usb/devices/1-1"),
            host.attrs("/sys/bus/usb/devices/1-1", ["idVendor", "speed"]),
            host.stat("/dev/accel"),
            host.read("/sys/bus/usb/devices/1-1/serial"),
            host.unprefixed.read("/sys/devices/virtual/dmi/id/board_asset_tag"),
        )

    recorder = Recorder(MemoryHost(tree))
    original = read(recorder)
    write_snapshot(recorder.tree, file := str(tmp_path / "s.tar.gz"))

    assert read(MemoryHost(read_snapshot(file))) == (*original[:3], "REDACTED", "REDACTED")
    with gzip.open(file) as unpacked:
        content = unpacked.read()
    assert not [secret for secret in (b"SN12345", b"rack 7", b"private", b"shadow") if secret in content]


def test_format_1_opens(tmp_path):
    """Written out here by hand: users keep snapshots, so this has to pass unchanged in every release."""
    file = archive(
        tmp_path / "s.tar.gz",
        ("snapshot.json", b'{"format": 1, "createdBy": "intel-k8s 0.1.0"}'),
        ("cpuid.txt", b"CPU:\n   0x00000000 0x00: eax=0x00000007 ebx=0x0 ecx=0x0 edx=0x0\n"),
        ("dev/isgx", b"", {"mode": 0o660, "gid": 7, "pax_headers": {"comment": "device 10:58"}}),
        ("sys/real/value", b"1\n"),
        ("sys/real/unreadable", b"", {"mode": 0}),
        ("sys/link", b"", {"type": tarfile.SYMTYPE, "linkname": "real"}),
    )
    host = MemoryHost(read_snapshot(file))
    assert host.cpuid().leaf(0).eax == 7
    assert host.stat("/dev/isgx") == Entry("device", 0o660, 7, number=(10, 58))
    assert host.attrs("/sys/link", host.names("/sys/link")) == {"value": "1"}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ([("../escape", b"x")], "leads outside"),
        ([("/etc/escape", b"x")], "leads outside"),
        ([("hard", b"", {"type": tarfile.LNKTYPE, "linkname": "../../etc/passwd"})], "leads outside"),
        ([("big", bytes(2 << 20))], "more than the limit of 1 MiB"),
        ([("header", b"", {"pax_headers": {"comment": "x" * (2 << 20)}})], "more than the limit of 1 MiB"),
        ([("digits", b"1" * 200_000, {"type": tarfile.XHDTYPE})], "header longer than the limit of 8 KiB"),
        ([(str(name), b"") for name in range(101)], "limit of 100 entries"),
        ([("a/" * 200 + "b", b"")], "limit of 100 entries"),
        ([("snapshot.json", b'{"format": 2}')], "format version 2"),
        ([("snapshot.json", b"[]")], "no format version"),
        ([], "empty"),
    ],
)
def test_a_bad_archive_is_refused(tmp_path, monkeypatch, members, cause):
    monkeypatch.setattr(snapshot, "MAX_UNPACKED_BYTES", 1 << 20)
    monkeypatch.setattr(snapshot, "MAX_ENTRIES", 100)
    with pytest.raises(SetupError, match=cause):
        read_snapshot(archive(tmp_path / "s.tar.gz", *members))


@pytest.mark.parametrize(("size", "continued"), [(2**60, False), (0, True)])
def test_a_sparse_files_header_that_promises_more_than_follows_is_refused(tmp_path, size, continued):
    member = tarfile.TarInfo("sparse")
    member.type, member.size = tarfile.GNUTYPE_SPARSE, size
    header = bytearray(member.tobuf(tarfile.GNU_FORMAT))
    header[482], header[148:156] = continued, b" " * 8
    header[148:155] = b"%06o\0" % sum(header)
    (tmp_path / "s.tar.gz").write_bytes(gzip.compress(header))
    with pytest.raises(SetupError, match="cannot use"):
        read_snapshot(str(tmp_path / "s.tar.gz"))


def test_damage_anywhere_is_noticed(tmp_path):
    file = tmp_path / "s.tar.gz"
    write_snapshot(parse_tree("/sys/value = 1"), str(file))
    whole = file.read_bytes()
    for position in range(12, len(whole), 7):
        for damaged in (
            whole[:position],
            whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :],
        ):
            file.write_bytes(damaged)
            with pytest.raises(SetupError, match="cannot use"):
                read_snapshot(str(file))
