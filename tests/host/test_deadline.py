import json
import subprocess
import sys

import pytest

from intel_k8s.host.deadline import BlockedError, in_one_thread
from intel_k8s.host.machine import FolderHost, LiveHost
from intel_k8s.host.samples import load_sample
from intel_k8s.nfd.features.discovery import Discovery
from tests import REPOSITORY
from tests.host.blocking import blocked
from tests.nfd.features.support import F, config, pci
from tests.support import lay_out, memory_host, run_json

FILES = "/sys/stuck = 1\n/sys/sound = 2"


@pytest.mark.parametrize("kind", [FolderHost, lambda root: LiveHost(f"{root}/")])
def test_a_blocked_file_holds_one_thread_and_is_read_again_when_it_answers(tmp_path, kind):
    host = kind(str(lay_out(tmp_path, FILES)))
    with blocked("/stuck") as held:
        for _ in range(3):
            with pytest.raises(BlockedError, match="/sys/stuck does not answer"):
                host.read("/sys/stuck")
        assert host.read("/sys/sound") == "2"
        assert len(held) == 1
    assert host.read("/sys/stuck") == "1"


def test_abandoned_work_does_nothing_more_when_its_read_returns(tmp_path):
    host, seen = FolderHost(str(lay_out(tmp_path, FILES))), []

    def work():
        try:
            seen.append(host.read("/sys/stuck"))
        except BlockedError:
            seen.append("blocked")
        return host.read("/sys/sound")

    with blocked("/stuck"):
        assert in_one_thread(work) == "2"
    assert seen == ["blocked"]


def test_a_blocked_source_keeps_its_last_result_and_the_others_go_on(tmp_path):
    lay_out(tmp_path, pci("0000:00:02.0", "0300"))
    discovery = Discovery(FolderHost(str(tmp_path)), "node-1")
    before = discovery.run(config())
    lay_out(tmp_path, "/sys/block/nvme0n1/queue/rotational = 0")
    with blocked("/vendor"):
        found = in_one_thread(lambda: discovery.run(config()))
    assert found.labels == before.labels | {F + "storage-nonrotationaldisk": "true"}
    assert found.features.instances["pci.device"] == before.features.instances["pci.device"]
    assert "0000:00:02.0/vendor does not answer" in "".join(found.problems)


@pytest.mark.parametrize("command", ["scan", "doctor", "snapshot"])
@pytest.mark.slow
def test_the_tools_name_a_blocked_file_and_go_on(tmp_path, command):
    root, archive = lay_out(tmp_path / "root", load_sample("everything")), tmp_path / "node.tar.gz"
    words = [archive] if command == "snapshot" else ["-o", "json"]
    result = subprocess.run(
        [sys.executable, "-m", "tests.host.blocking", "/afu_id", command, "--host-root", root, *words],
        cwd=REPOSITORY,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "/afu_id does not answer" in result.stdout + result.stderr
    assert "Error" not in result.stdout + result.stderr
    if command != "doctor":
        offer = json.loads(result.stdout) if command == "scan" else run_json("scan", "--host-root", archive)
        assert "sgx.intel.com/enclave" in offer["resources"]


def test_virtual_functions_are_counted_by_their_links(tmp_path):
    lay_out(
        tmp_path, "/sys/pf/\nsriov_numvfs = 0\nvirtfn0 -> ../a\nvirtfn1 -> ../b\n/sys/idle/sriov_numvfs = 0"
    )
    with blocked("/sriov_numvfs") as held:
        assert LiveHost(f"{tmp_path}/").count_virtual_functions("/sys/pf") == 2
        assert LiveHost(f"{tmp_path}/").count_virtual_functions("/sys/idle") == 0
    assert not held


def test_a_recording_without_the_links_keeps_its_count():
    assert memory_host("/sys/pf/sriov_numvfs = 4").count_virtual_functions("/sys/pf") == 4
