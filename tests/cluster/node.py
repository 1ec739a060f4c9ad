"""One node: a real kubelet, containerd, runc and kube-proxy, in namespaces with simulated hardware."""

import contextlib
import json
import sys
from pathlib import Path

from tests import REPOSITORY
from tests.cluster import hardware, layers
from tests.cluster.busybox import BUSYBOX
from tests.cluster.debian import containerd_programs
from tests.cluster.processes import Daemon, child_of, kill_child_of, run_to_end, spawn, wait_for
from tests.cluster.tools import CACHE, KUBERNETES_VERSION, kubernetes_tool, output

BRIDGE_ADDRESS = "10.200.0.1"
SCRIPTS = Path(__file__).parent / "scripts"
_CONTAINERD_CONFIG = f"""
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BUSYBOX}"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
enable_cdi = true
cni.bin_dir = "/usr/lib/cni"
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options.BinaryName = "{SCRIPTS}/runc"
"""
_KUBELET_CONFIG = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "failCgroupV1": False,
    "failSwapOn": False,
    "oomScoreAdj": 0,
    "evictionHard": {"memory.available": "1Mi"},
    "imageGCHighThresholdPercent": 100,
    "localStorageCapacityIsolation": False,
    "nodeStatusUpdateFrequency": "1s",
    "resolvConf": "",
    "clusterDNS": ["127.0.0.1"],  # there is none; this way look-ups fail at once, and without warnings
    "volumePluginDir": "/var/lib/kubelet/volume-plugins",
}
_PROXY_FLAGS = (
    "--proxy-mode=nftables",
    *(["--feature-gates=NFTablesProxyMode=true"] if KUBERNETES_VERSION.startswith("1.30.") else []),
    "--masquerade-all",
    "--conntrack-max-per-core=0",
    "--conntrack-tcp-timeout-established=0",
    "--conntrack-tcp-timeout-close-wait=0",
    "--oom-score-adj=0",
)


class Node:
    """Made by `Cluster.add_node`. Paths given to its methods are the node's own."""

    def __init__(self, cluster, name, number):
        self.name = name
        self.address = f"10.200.0.{number + 1}"
        self._cluster = cluster
        self._number = number
        self._folder = cluster.folder / name
        self._cleanup = contextlib.ExitStack()
        self._daemons = {}
        self.kubeconfig = cluster.node_kubeconfig

    def get(self):
        """The Node object."""
        return self._cluster.client.get(f"/api/v1/nodes/{self.name}")

    def add(self, tree):
        """Add or replace files, links and device nodes, given as tree text or as a parsed tree."""
        hardware.add(self._root, tree)

    def remove(self, *paths):
        for path in paths:
            hardware.remove(self._root, path)

    def path(self, path):
        """A Path by which the test can read or write one of the node's files."""
        return hardware.locate(self._root, path)

    def start(self, argv, env=None, **options):
        """Start a program on the node, with NODE_NAME and KUBECONFIG set. Options are Popen's."""
        process = spawn(self.command(argv, env), **options)
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        return process

    def run(self, argv, env=None, check=True, **options):
        """Run a program on the node to its end, and return the CompletedProcess."""
        return run_to_end(self.command(argv, env), check, **options)

    def command(self, argv, env=None):
        """`argv`, wrapped so that it runs on the node. No wrapper forks, so signals reach the program."""
        env = {"NODE_NAME": self.name, "KUBECONFIG": self.kubeconfig} | (env or {})
        simulate = f'"{SCRIPTS}/simulate-proc" /proc && ' if any(self.path("/proc").iterdir()) else ""
        return [
            *("nsenter", f"--target={self._pid}", "--mount", "--net", "--uts", "--ipc"),
            *("unshare", "--mount-proc", "--propagation=slave", "sh", "-c", f'{simulate}exec "$@"', "sh"),
            *("env", *(f"{name}={value}" for name, value in env.items()), *map(str, argv)),
        ]

    def load_image(self, archive):
        ctr = [containerd_programs() / "ctr", "--namespace=k8s.io"]
        with open(archive, "rb") as file:
            output([*self.enter(), *ctr, "images", "import", "-"], stdin=file)

    def stop_kubelet(self):
        kill_child_of(self._daemons.pop("kubelet").process)

    def start_kubelet(self, *more_flags):
        """Returns once the kubelet takes registrations from device plugins."""
        socket = self.path("/var/lib/kubelet/device-plugins/kubelet.sock")
        before = _created(socket)
        flags = [
            f"--config={self._folder}/kubelet.json",
            f"--kubeconfig={self._folder}/kubelet.kubeconfig",
            f"--node-ip={self.address}",
            *more_flags,
        ]
        own_mounts = ["unshare", "--mount", "--propagation=unchanged", SCRIPTS / "run-kubelet"]
        self._daemon("kubelet", [*own_mounts, kubernetes_tool("kubelet"), *flags])
        self._wait_for(lambda: _created(socket) not in (None, before), "the kubelet")

    def restart_kubelet(self):
        self.stop_kubelet()
        self.start_kubelet()

    def boot(self, tree, archives):
        self._folder.mkdir()
        self._make_namespaces()
        self._connect()
        self.add(tree)
        self._configure()
        layers.seed(self.path("/var/lib/containerd"))
        path = f"PATH={containerd_programs()}:/usr/sbin:/usr/bin"
        self._daemon("containerd", ["env", path, f"NODE_PYTHON={sys.executable}", "containerd"])
        self._wait_for(self.path("/run/containerd/containerd.sock").exists, "containerd")
        for archive in archives:
            self.load_image(archive)
        self.start_kubelet()
        self._wait_for(self._is_ready, "readiness")
        proxy = [kubernetes_tool("kube-proxy"), f"--kubeconfig={self.kubeconfig}", *_PROXY_FLAGS]
        self._daemon("kube-proxy", proxy)

    def shut_down(self):
        """End every process of the node, pods included. Its Node object stays."""
        if init := self._daemons.pop("init", None):
            kill_child_of(init.process)
        self._cleanup.close()

    def _make_namespaces(self):
        programs = {kubernetes_tool(name).resolve().parents[1] for name in ("kubelet", "kube-proxy")}
        visible = {REPOSITORY, CACHE, Path(sys.prefix), Path(sys.base_prefix), *programs}
        namespaces = ["--mount", "--net", "--pid", "--uts", "--ipc", "--cgroup", "--kill-child"]
        boot = [SCRIPTS / "boot-node", self._folder, *sorted(p for p in visible if p.parts[1:2] != ("usr",))]
        init = self._daemons["init"] = Daemon(["unshare", *namespaces, *boot], self._log("init"))
        self._wait_for(lambda: "booted" in init.log.read_text(), "its root")
        self._pid = child_of(init.process)
        self._root = Path(f"/proc/{self._pid}/root")

    def _connect(self):
        link = f"node{self._number}"
        outside = f"""
            link add {link} type veth peer name eth0 netns {self._pid}
            link set {link} master nodes up
            route add 10.244.{self._number}.0/24 via {self.address}
        """
        inside = f"""
            link set lo up
            address add {self.address}/24 dev eth0
            link set eth0 up
            route add default via {BRIDGE_ADDRESS}
        """
        self._cluster.run(["ip", "-batch", "-"], input=outside)
        output([*self.enter(), "ip", "-batch", "-"], input=inside)

    def _configure(self):
        bridge = {
            "type": "bridge",
            "isDefaultGateway": True,
            "hairpinMode": True,
            "ipam": {"type": "host-local", "subnet": f"10.244.{self._number}.0/24"},
        }
        network = {"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]}
        for path, text in (
            ("/etc/cni/net.d/10-pods.conflist", json.dumps(network)),
            ("/etc/containerd/config.toml", _CONTAINERD_CONFIG),
        ):
            self.path(path).parent.mkdir(parents=True, exist_ok=True)
            self.path(path).write_text(text)
        cluster = self._cluster
        authentication = {"authentication": {"x509": {"clientCAFile": str(cluster.ca_file)}}}
        (self._folder / "kubelet.json").write_text(
            json.dumps(_KUBELET_CONFIG | authentication | {"featureGates": cluster.gates})
        )
        identity = cluster.authority.issue(f"system:node:{self.name}", "system:nodes")
        cluster.write_kubeconfig(self._folder / "kubelet.kubeconfig", identity, cluster.node_url)

    def _is_ready(self):
        node = self.get()
        conditions = node["status"].get("conditions", ()) if node else ()
        ready = any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)
        return ready and not node["spec"].get("taints")

    def enter(self):
        """The command that enters all the node's namespaces, for what has to change its mounts."""
        return ["nsenter", f"--target={self._pid}", "--mount", "--net", "--pid", "--uts", "--ipc", "--cgroup"]

    def _daemon(self, name, argv):
        daemon = self._daemons[name] = Daemon([*self.enter(), *argv], self._log(name))
        self._cleanup.callback(daemon.kill)

    def _log(self, name):
        return self._cluster.folder / f"{self.name}-{name}.log"

    def _wait_for(self, condition, what):
        def holds():
            for daemon in self._daemons.values():
                daemon.check()
            return condition()

        wait_for(holds, f"{what} on {self.name}")


def _created(path):
    try:
        return path.stat().st_ctime_ns
    except FileNotFoundError:
        return None
