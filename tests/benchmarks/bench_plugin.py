"""The SGX plugin: how soon the kubelet hears from it, and what it weighs. Times are medians."""

import tempfile
import time
from pathlib import Path

from intel_k8s.host.samples import load_sample
from tests.benchmarks.harness import Result, beside_release, medians, released, resident_mib, start
from tests.roles.device_plugin.kubelet import Kubelet
from tests.support import eventually, lay_out

ROUNDS = 9
ENCLAVE = "sgx.intel.com/enclave"


def measure():
    turns = [(one_round({}), one_round(released())) for _ in range(ROUNDS)]
    now, then = (medians(rounds) for rounds in zip(*turns, strict=True))
    yield from beside_release("SGX plugin: start to registered and listed", now[0], then[0], "ms")
    yield Result("SGX plugin: the kubelet's return to listed again", now[1], "ms", 200)
    yield Result("SGX plugin: a new device to listed", now[2], "ms", 200)
    yield from beside_release("SGX plugin: resident memory", now[3], then[3], "MiB")


def one_round(env):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, Kubelet(Path(folder, "plugins")) as kubelet:
        root = lay_out(Path(folder, "root"), load_sample("sgx-server"))
        began = time.monotonic()
        flags = ["--devices=sgx", f"--host-root={root}", f"--plugin-dir={kubelet.directory}"]
        with start("device-plugin", *flags, env=env) as process:
            started = first_list(kubelet, began)

            kubelet.stop()
            began = time.monotonic()
            kubelet.start()
            returned = first_list(kubelet, began)

            listed = device_comes_back(root / "dev/sgx_enclave", kubelet.plugin(ENCLAVE))
            return started, returned, listed, resident_mib(process.pid)


def first_list(kubelet, began):
    return (kubelet.plugin(ENCLAVE).lists[0][0] - began) * 1000


def device_comes_back(node, plugin):
    node.unlink()
    eventually(lambda: plugin.devices == {})
    began = time.monotonic()
    node.touch()
    eventually(lambda: plugin.devices)
    return (plugin.lists[-1][0] - began) * 1000
