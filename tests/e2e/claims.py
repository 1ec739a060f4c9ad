"""A cluster whose one node offers every family to claims, and a seeded run of faults against it.

`make soak-dra ARGS="--seed 7 --steps 100"` makes a long run.
"""

import argparse
import contextlib
import json
import random
from collections import defaultdict

from intel_k8s.base.documents import read_documents
from intel_k8s.devices import FAMILY_NAMES
from intel_k8s.host.samples import load_sample
from intel_k8s.manifests.plugins.kinds import PLUGINS
from tests import REPOSITORY
from tests.cluster.busybox import BUSYBOX
from tests.cluster.cluster import Cluster
from tests.cluster.debian import containerd_programs
from tests.cluster.image import build_image
from tests.cluster.tools import output
from tests.devices.support import closed, pci_path
from tests.provisioning.drivers import Idxd
from tests.provisioning.machine import Machine
from tests.provisioning.mounting import put_in_node
from tests.provisioning.support import DSA
from tests.roles.dra_driver.support import GATES, entries_of
from tests.support import eventually, run

NODE, QUEUE_NODE = "machine", "queues"
SAMPLES = REPOSITORY / "deploy/samples/claims"
PODS = "/api/v1/namespaces/default/pods"
I915 = "gpu.intel.com/i915"
PATIENCE = 180
# The first GPU and the first QAT device are on different NUMA nodes.
_SECOND_SOCKET = "0000:29:00.0", "0000:9a:00.0", "0000:70:00.0", "0000:70:00.1", "0000:70:00.2"
# For each pod's process: its argument, and the cards that it has.
_CARDS_BY_PROCESS = """
for process in /proc/[0-9]*; do
    grep -qsa '^sleep.9990' $process/cmdline || continue
    seconds=$(tr '\\0' ' ' < $process/cmdline | sed -n 's/^sleep \\(9990[0-9]*\\) $/\\1/p')
    [ -n "$seconds" ] && echo $seconds $(ls $process/root/dev/dri)
done 2>/dev/null; true
"""


def _hardware():
    tree = load_sample("everything")
    lines = tree["/cpuid.txt"].data.splitlines(keepends=True)[:-1]  # one EPC section, of 256 MiB
    lines[-1] = lines[-1].replace(b"ecx=0x00000002 edx=0x00000001", b"ecx=0x10000002 edx=0x00000000")
    changes = {f"{pci_path(each)}/numa_node": b"1\n" for each in _SECOND_SOCKET} | {
        "/cpuid.txt": b"".join(lines)
    }
    return tree | {path: tree[path]._replace(data=data) for path, data in changes.items()}


def tool(cluster, *words):
    result = run(*words, f"--kubeconfig={cluster.kubeconfig}")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@contextlib.contextmanager
def installed(image, *, gated):
    pools = {family: {"claims": {"allocation": "dra"}} for family in FAMILY_NAMES}
    pools["npu"]["claims"]["resources"] = {"requests": {"cpu": "1m"}}  # so it has a DaemonSet
    pools["dsa"]["claims"]["nodeSelector"] = {"kubernetes.io/hostname": NODE}
    pools["dsa"][QUEUE_NODE] = {
        "allocation": "dra",
        "nodeSelector": {"kubernetes.io/hostname": QUEUE_NODE},
        "provisioning": {"dedicatedQueues": 2},
    }
    if gated:
        pools["sgx"]["claims"]["dra"] = {"consumableCapacity": True}
        pools["gpu"]["claims"]["dra"] = {"consumableCapacity": True, "extendedResource": True}
    values = {"part": "agent", "image": image.name, "controller": {"replicas": 1}, "plugins": pools}
    # With device taints on, the scheduler does not start until it can list DeviceTaintRules.
    options = {"gates": GATES, "flags": ["--runtime-config=resource.k8s.io/v1alpha3=true"]} if gated else {}
    with Cluster(**options) as cluster:
        cluster.load_image(image)
        cluster.add_node(NODE, closed(_hardware()))
        (path := cluster.folder / "values.yaml").write_text(json.dumps(values))
        tool(cluster, "install", "--values", path, "--timeout=280s")
        for family in FAMILY_NAMES:
            eventually(lambda name=f"{family}.intel.com": entries_of(cluster, NODE, name), PATIENCE, 0.5)
        yield cluster


def change_pool(cluster, family, **spec):
    cluster.client.patch(PLUGINS[family].kind.path(name="claims"), {"spec": spec})


def create_sample(cluster, name, *, command=None, **spec):
    """Create a sample's template and a pod, with the image that the node has."""
    template, pod = read_documents(SAMPLES / f"{name}.yaml")
    cluster.client.apply(template)
    pod["metadata"] = {"generateName": f"{name}-", "namespace": "default"}
    pod["spec"]["terminationGracePeriodSeconds"] = 1  # with none, a pod would not wait for Unprepare
    pod["spec"] |= spec
    pod["spec"]["containers"][0] |= {"image": BUSYBOX} | ({"command": command} if command else {})
    return cluster.client.create(pod)


def delete_pods(cluster):
    cluster.client.delete(PODS)
    eventually(lambda: not cluster.client.list(PODS), PATIENCE, 0.5)


class FaultRun:
    """Pods ask for two GPUs in both ways, and for a second node's queues, while the nodes are disturbed."""

    def __init__(self, cluster):
        self._cluster, self._node = cluster, cluster.nodes[NODE]
        self._by_claim, self._sharing = True, 1
        self._mark = 999000  # how long a pod sleeps, which tells under which sharing it was created
        self._created = []  # a list from the server is in the order of random names, which no seed repeats
        self._queues, self._queue_count = Machine(), 2
        Idxd(self._queues, DSA, "dsa0")
        put_in_node(self._queues, cluster.add_node(QUEUE_NODE, ""))

    def run(self, seed, steps):
        """Each fault comes once before any comes again, with pods coming and going in between."""
        self._random = random.Random(seed)
        faults = [self.restart_kubelet, self.kill_driver, self.reboot, self.change_owner, self.change_owner]
        faults += self.change_sharing, self.change_sharing, self.provision
        self._cluster.wait_for_pod(self.add_pod(), PATIENCE)
        for step in range(steps):
            if step % len(faults) == 0:
                self._random.shuffle(faults)
            print(f"seed {seed}, step {step}: {faults[step % len(faults)].__name__}", flush=True)
            self.add_pod()
            faults[step % len(faults)]()
            self.add_pod()
            self._watch_until(self._has_settled)
            self._cluster.client.delete(self._created.pop(self._random.randrange(len(self._created))))
        self._cluster.client.delete(PODS)
        self._watch_until(lambda: not self._pods())
        if not self._by_claim:
            self.change_owner()
        self._watch_until(lambda: len({name[:12] for name in self._entries()}) == 2)
        assert not list(self._node.path("/run/cdi").glob("gpu.intel.com-claim-*"))

    def add_pod(self):
        if self._by_claim:
            pod = create_sample(self._cluster, "gpu", command=self._hold())
        else:
            spec = {"terminationGracePeriodSeconds": 1}
            pod = self._cluster.create_pod(limits={I915: "1"}, command=self._hold(), spec=spec)
        self._created.append(pod)
        return pod

    def restart_kubelet(self):
        self._node.restart_kubelet()

    def kill_driver(self):
        """The pod is replaced too, which spares the kubelet's back-off."""
        agents = "/api/v1/namespaces/intel-k8s/pods"
        for pod in self._cluster.client.list(agents, labelSelector="app.kubernetes.io/component=agent"):
            statuses = pod["status"].get("containerStatuses", ())
            self._kill(each.get("containerID", "").rpartition("/")[2] for each in statuses)
            self._cluster.client.delete(f"{agents}/{pod['metadata']['name']}")

    def reboot(self):
        self._node.stop_kubelet()
        self._kill(self._ctr("list", "--quiet").split())
        for path in self._node.path("/run/cdi").glob("*"):
            path.unlink()
        self._node.start_kubelet()

    def change_owner(self):
        self._by_claim = not self._by_claim
        change_pool(self._cluster, "gpu", allocation="dra" if self._by_claim else "plugin")

    def change_sharing(self):
        self._sharing, self._mark = 3 - self._sharing, self._mark + 1
        change_pool(self._cluster, "gpu", sharedDevNum=self._sharing)
        if self._sharing == 1 and self._by_claim:
            self._watch_until(lambda: not any(name.endswith("-1") for name in self._entries()))
        elif self._sharing == 1:
            self._watch_until(lambda: self._node.get()["status"]["capacity"].get(I915) == "2")
        self._mark += 1

    def provision(self):
        """Ask for other queues under a pod that has one, and kill the driver while the change waits."""
        on_its_node = {"nodeSelector": {"kubernetes.io/hostname": QUEUE_NODE}}
        holder = create_sample(self._cluster, "dsa", command=self._hold(), **on_its_node)
        self._cluster.wait_for_pod(holder, PATIENCE)
        self._queues.writes.clear()
        self._queue_count = 5 - self._queue_count
        change = {"spec": {"provisioning": {"dedicatedQueues": self._queue_count}}}
        self._cluster.client.patch(PLUGINS["dsa"].kind.path(name=QUEUE_NODE), change)
        self._watch_until(
            lambda: not entries_of(self._cluster, QUEUE_NODE, "dsa.intel.com") or self._is_tainted()
        )
        self.kill_driver()
        self._watch_until(
            lambda: f"default/{holder['metadata']['name']} holds it" in self._log_of_new_agent()
        )
        assert not self._queues.writes
        self._cluster.client.delete(holder)
        self._watch_until(
            lambda: len(entries_of(self._cluster, QUEUE_NODE, "dsa.intel.com")) == self._queue_count
        )
        assert not self._queues.harm

    def _is_tainted(self):
        return all(
            "taints" in each for each in entries_of(self._cluster, QUEUE_NODE, "dsa.intel.com").values()
        )

    def _log_of_new_agent(self):
        pods = self._cluster.client.list(
            "/api/v1/pods",
            labelSelector="app.kubernetes.io/component=agent",
            fieldSelector=f"spec.nodeName={QUEUE_NODE}",
        )
        new = [
            pod
            for pod in pods
            if "deletionTimestamp" not in pod["metadata"] and pod["status"]["phase"] == "Running"
        ]
        return "".join(map(self._cluster.pod_log, new))

    def _hold(self):
        return ["sleep", str(self._mark)]

    def _ctr(self, *words):
        return output(
            [*self._node.enter(), containerd_programs() / "ctr", "--namespace=k8s.io", "tasks", *words]
        )

    def _kill(self, containers):
        for container in containers:
            with contextlib.suppress(RuntimeError):  # it has ended already
                self._ctr("kill", "--signal=SIGKILL", container)

    def _pods(self):
        return self._cluster.client.list(PODS)

    def _entries(self):
        return entries_of(self._cluster, NODE, "gpu.intel.com")

    def _cards_in_use(self):
        """By the processes that really run, since a pod's status lags."""
        users = defaultdict(list)
        for line in output([*self._node.enter(), "sh", "-c", _CARDS_BY_PROCESS]).splitlines():
            mark, *names = line.split()
            for card in (name for name in names if name.startswith("card")):
                users[card].append(int(mark))
        for card, marks in users.items():
            if len(marks) > (1 if self._sharing == 1 and self._mark in marks else 2):
                raise RuntimeError(f"{card} is in too many pods: {marks}")
        return users

    def _has_settled(self):
        """No pod is Terminating, and the free cards have found the pods that wait."""
        pods = self._pods()
        waiting = [
            pod
            for pod in pods
            if pod["status"]["phase"] == "Pending"
            and bool(pod["spec"].get("resourceClaims")) == self._by_claim
            and not pod["spec"].get("nodeName")
        ]
        ending = [pod["metadata"]["name"] for pod in pods if "deletionTimestamp" in pod["metadata"]]
        assert not ending, f"these pods do not end: {ending}"
        users = dict(self._cards_in_use())
        assert not waiting or len(users) == 2 or self._is_overbooked(users), f"pods wait beside {users}"
        return True

    def _is_overbooked(self, users):
        """Whether pods from before the sharing was lowered fill the node's total, though on one card.

        The scheduler counts a device plugin's pods and knows no cards, so it then leaves the other card idle.
        """
        return not self._by_claim and any(len(marks) > self._sharing for marks in users.values())

    def _watch_until(self, condition):
        def checked():
            self._cards_in_use()
            return condition()

        eventually(checked, PATIENCE, 0.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--gated", action="store_true", help="switch the optional feature gates on")
    arguments = parser.parse_args()
    with installed(build_image(), gated=arguments.gated) as running:
        try:
            FaultRun(running).run(arguments.seed, arguments.steps)
        except Exception:
            print(running.report())
            raise
