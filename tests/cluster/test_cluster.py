"""The cluster itself: pods run and see their node's hardware, and the machine is left as it was."""

import contextlib
import json
import sys
from pathlib import Path

from tests.cluster.cluster import Cluster

HARDWARE = """
/dev/sgx_enclave c 10:125
/sys/devices/pci0000:00/0000:00:02.0/vendor = 0x8086
/sys/bus/pci/devices/0000:00:02.0 -> ../../../devices/pci0000:00/0000:00:02.0
/proc/modules = i915 4096 0 - Live 0x0
/proc/sys/kernel/osrelease = 6.8.0-simulated
/cpuid.txt = CPU:
"""
HOST_PATHS = {
    "spec": {"volumes": [{"name": name, "hostPath": {"path": f"/{name}"}} for name in ("sys", "dev")]},
    "volumeMounts": [{"name": name, "mountPath": f"/host-{name}"} for name in ("sys", "dev")],
}


def processes_that_mention(text):
    found = []
    for cmdline in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [cmdline.parent.name] if text.encode() in cmdline.read_bytes() else []
    return found


def test_pods_see_their_own_nodes_hardware_and_nothing_is_left():
    with Cluster() as cluster:
        equipped, plain = cluster.add_nodes({"equipped": HARDWARE, "plain": ""})
        marker = str(cluster.folder)  # in the command lines of the cluster's programs, and now of its pods
        command = ["sh", "-c", "sleep infinity; exit", marker]
        pods = [cluster.create_pod(node=node, command=command, **HOST_PATHS) for node in (equipped, plain)]
        on_equipped, on_plain = map(cluster.wait_for_pod, pods)

        read = "cat /host-dev/sgx_enclave /host-sys/bus/pci/devices/*/vendor /host-cpuid.txt /proc/modules"
        assert cluster.exec(on_equipped, read).split()[:3] == ["0x8086", "CPU:", "i915"]
        assert cluster.exec(on_equipped, "cat /proc/sys/kernel/osrelease").strip() == "6.8.0-simulated"
        assert cluster.exec(on_plain, "find /host-sys/bus /host-dev -name pci -o -name 'sgx*'") == ""

        equipped.remove("/dev/sgx_enclave")
        plain.add("/dev/isgx c 10:58")
        plain.restart_kubelet()
        assert "sgx_enclave" not in cluster.exec(on_equipped, "ls /host-dev")
        listing = "import json, os; print(json.dumps([os.uname().nodename, *os.listdir('/dev')]))"
        assert {"plain", "isgx"} <= set(json.loads(plain.run([sys.executable, "-c", listing]).stdout))

        assert processes_that_mention(marker)

    assert processes_that_mention(marker) == []
    assert not cluster.folder.exists()
    assert marker not in Path("/proc/self/mounts").read_text()
