"""`make demo`: one install on a throw-away cluster of three simulated machines. It needs root."""

import subprocess
import sys
import unittest

from tests.cluster.cluster import Cluster
from tests.cluster.image import build_image
from tests.e2e.machines import SGX_PODS, add_machines, run_samples
from tests.support import PROGRAM, environment


def step(text):
    print(f"\n== {text}", flush=True)


def show(cluster, *words):
    step(f"intel-k8s {' '.join(words)}")
    subprocess.run([PROGRAM, *words], env=environment({"KUBECONFIG": cluster.kubeconfig}), check=True)


def main():
    step("Building the image from the Containerfile; the first time takes some minutes")
    image = build_image()
    step("Starting three nodes with simulated hardware: in-kernel SGX, the /dev/isgx driver, and no SGX")
    with Cluster() as cluster:
        add_machines(cluster, image)
        show(cluster, "install", "--image", image.name)
        step("Running deploy/samples/pods/sgx.yaml, which asks only for sgx.intel.com/epc, on each SGX node")
        for (_, node), devices in run_samples(cluster, SGX_PODS).items():
            print(f"the pod on node {node} has in /dev: {' '.join(devices)}")
        show(cluster, "status")
        step("Removing the cluster")


if __name__ == "__main__":
    try:
        main()
    except unittest.SkipTest as lack:
        sys.exit(f"the demo cannot run here: {lack}")
