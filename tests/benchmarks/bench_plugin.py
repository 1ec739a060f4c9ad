"""The SGX plugin: how soon the kubelet hears from it, and what it weighs. Times are medians."""

import statistics
import tempfile
import time
from pathlib import Path

from intel_k8s.host.samples import load_sample
from tests.benchmarks.harness import Result, resident_mib, start
from tests.roles.device_plugin.kubelet import Kubelet
from tests.support import eventually, lay_out

ROUNDS = 9
ENCLAVE = "sgx.intel.com/enclave"


def measure():
    started, returned, listed, weights = [], [], [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory(dir="/tmp") as folder, Kubelet(Path(folder, "plugins")) as kubelet:
            root = lay_out(Path(folder, "root"), load_sample("sgx-server"))
            began = time.monotonic()
            flags = ["--devices=sgx", f"--host-root={root}", f"--plugin-dir={kubelet.directory}"]
            with start("device-plugin", *flags) as process:
                started.append(first_list(kubelet, began))

                kubelet.stop()
                began = time.monotonic()
                kubelet.start()
                returned.append(first_list(kubelet, began))

                listed.append(device_comes_back(root / "dev/sgx_enclave", kubelet.plugin(ENCLAVE)))
                weights.append(resident_mib(process.pid))

    yield Result("SGX plugin: start to registered and listed", statistics.median(started), "ms", 500)
    yield Result("SGX plugin: the kubelet's return to listed again", statistics.median(returned), "ms", 200)
    yield Result("SGX plugin: a new device to listed", statistics.median(listed), "ms", 200)
    yield Result("SGX plugin: resident memory", max(weights), "MiB", 55)


def first_list(kubelet, began):
    return (kubelet.plugin(ENCLAVE).lists[0][0] - began) * 1000


def device_comes_back(node, plugin):
    node.unlink()
    eventually(lambda: plugin.devices == {})
    began = time.monotonic()
    node.touch()
    eventually(lambda: plugin.devices)
    return (plugin.lists[-1][0] - began) * 1000
