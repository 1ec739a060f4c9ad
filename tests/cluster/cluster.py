"""A whole cluster with real kubelets, cut off from the machine's network. It needs root."""

import concurrent.futures
import itertools
import sys
import uuid
from pathlib import Path

from tests.cluster.apiserver import ApiServer
from tests.cluster.busybox import BUSYBOX, busybox_archive
from tests.cluster.debian import containerd_programs
from tests.cluster.node import BRIDGE_ADDRESS, Node
from tests.cluster.processes import PATIENCE, Daemon, run_to_end, spawn, tail, wait_for
from tests.cluster.tools import require_root

_NETWORK = f"""
    link set lo up
    link add nodes address 02:00:00:00:00:01 type bridge
    address add {BRIDGE_ADDRESS}/24 dev nodes
    link set nodes up
"""

running = []  # the clusters that are up, for the report on a failed test


class Cluster(ApiServer):
    """Use as `with Cluster() as cluster`. Its `url`, `kubeconfig` and `client` work from anywhere."""

    _HOSTS = (*ApiServer._HOSTS, BRIDGE_ADDRESS, "10.96.0.1", "kubernetes.default.svc")
    _NETWORK_FLAGS = (
        f"--advertise-address={BRIDGE_ADDRESS}",
        "--enable-aggregator-routing",
        "--kubelet-preferred-address-types=InternalIP",
    )

    def __init__(self, gates=(), flags=(), **options):
        """`gates` names the feature gates to switch on everywhere."""
        self.gates = dict.fromkeys(gates, True)
        self._gate_flags = [f"--feature-gates={gate}=true" for gate in gates]
        super().__init__(flags=[*flags, *self._gate_flags], **options)

    def add_node(self, name, hardware=""):
        """A Ready node. `hardware` is tree text or a parsed tree, and is all that its /sys holds."""
        return self.add_nodes({name: hardware})[0]

    def add_nodes(self, hardware_by_name):
        """Several nodes, started side by side."""
        nodes = [Node(self, name, next(self._numbers)) for name in hardware_by_name]
        for node in nodes:
            self.nodes[node.name] = node
            self._cleanup.callback(node.shut_down)
        _side_by_side(lambda node: node.boot(hardware_by_name[node.name], self._archives), nodes)
        return nodes

    def remove_node(self, name):
        self.nodes.pop(name).shut_down()
        self.client.delete(f"/api/v1/nodes/{name}")

    def load_image(self, image):
        """Put an image (the `image` fixture, or an archive's path) on every node, and on later ones."""
        archive = getattr(image, "archive", image)
        self._archives.append(archive)
        _side_by_side(lambda node: node.load_image(archive), self.nodes.values())

    def command(self, argv):
        return ["nsenter", f"--net=/proc/{self._relay.process.pid}/ns/net", *map(str, argv)]

    def run(self, argv, env=None, check=True, **options):
        """Run a program to its end where it reaches nodes and pods, with KUBECONFIG set."""
        return run_to_end(self._with_kubeconfig(argv, env), check, **options)

    def spawn(self, argv, env=None, **options):
        """Like `run`, in the background. Returns the Popen, which ends with the cluster."""
        process = spawn(self._with_kubeconfig(argv, env), **options)
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        return process

    def start(self, argv=None, **options):
        """With `argv`, the same as `spawn`. Without, start the API server again after `stop`."""
        return self.spawn(argv, **options) if argv else super().start()

    def namespace(self, prefix="test"):
        name = super().namespace(prefix)
        self._wait_until_pods_fit(name)
        return name

    def create_pod(self, name=None, *, node=None, limits=None, namespace="default", spec=None, **container):
        """A pod with one sleeping busybox. `spec` and other keywords add to the pod's and its container's."""
        container = {"name": "main", "image": BUSYBOX, "resources": {"limits": limits or {}}} | container
        base = {"containers": [container], "terminationGracePeriodSeconds": 0}
        if node:
            base["nodeSelector"] = {"kubernetes.io/hostname": getattr(node, "name", node)}
        metadata = {"name": name or f"pod-{uuid.uuid4().hex[:8]}", "namespace": namespace}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": base | (spec or {})}
        return self.client.create(pod)

    def wait_for_pod(self, pod, timeout=PATIENCE):
        """The pod as stored, once it is Ready or has succeeded."""

        def started():
            live = self.client.get(pod)
            status = live["status"]
            if status["phase"] == "Failed":
                raise RuntimeError(f"pod {live['metadata']['name']} failed: {status}")
            met = {each["type"] for each in status.get("conditions", ()) if each["status"] == "True"}
            return (status["phase"] == "Succeeded" or "Ready" in met) and live

        return wait_for(started, f"pod {pod['metadata']['name']}", timeout)

    def run_pod(self, name=None, **options):
        return self.wait_for_pod(self.create_pod(name, **options))

    def exec(self, pod, script, container=None):
        """What a shell script prints in the pod. A failure raises RuntimeError."""
        return self.kubectl("exec", *_address(pod, container), "--", "sh", "-c", script)

    def pod_log(self, pod, container=None):
        return self.kubectl("logs", *_address(pod, container))

    def report(self):
        """What explains a failure: pods, warnings, and the ends of the pods' and the nodes' logs."""
        sections = {}
        for title, query in (
            ("nodes and pods", ["nodes,pods", "--output=wide"]),
            ("warnings", ["events", "--field-selector=type=Warning,reason!=CgroupV1"]),
        ):
            try:
                sections[title] = self.kubectl("get", "--all-namespaces", "--request-timeout=20s", *query)
            except RuntimeError as error:
                sections[title] = str(error)
        for pattern, lines in (
            ("*/var/log/pods/*/*/*.log", 30),
            ("*-kubelet.log", 10),
            ("*-containerd.log", 5),
        ):
            for log in sorted(self.folder.glob(pattern)):
                sections[log.relative_to(self.folder)] = tail(log, lines)
        return "\n".join(f"--- {title}\n{text}" for title, text in sections.items() if text)

    def _set_up(self):
        require_root("runc", "ip", "nft", "conntrack", "busybox", "/usr/lib/cni/bridge")
        containerd_programs()
        self.nodes = {}
        self._numbers = itertools.count(1)
        self._archives = [busybox_archive()]
        self._prepare()
        self.node_url = f"https://{BRIDGE_ADDRESS}:{self.port}"
        self.node_kubeconfig = self.write_kubeconfig(
            self.folder / "node.kubeconfig", self.admin, self.node_url
        )
        self._flags += [
            f"--kubelet-client-certificate={self.admin.cert}",
            f"--kubelet-client-key={self.admin.key}",
        ]
        self._make_network()
        self._start_etcd()
        self.start()
        self._start_controllers()
        running.append(self)
        self._cleanup.callback(running.remove, self)

    def _make_network(self):
        for holder in self._reserved:
            holder.listen()
        sockets = [holder.fileno() for holder in self._reserved]
        relay = [
            "unshare",
            "--net",
            sys.executable,
            "-I",
            Path(__file__).parent / "scripts/relay.py",
            *sockets,
        ]
        self._relay = Daemon(relay, self.folder / "relay.log", pass_fds=sockets)
        self._cleanup.callback(self._relay.kill)
        wait_for(lambda: self._relay.check() or "relaying" in self._relay.log.read_text(), "the network")
        self.run(["ip", "-batch", "-"], input=_NETWORK)
        self.run(["tee", "/proc/sys/net/ipv4/ip_forward"], input="1")

    def _start_controllers(self):
        common = [f"--kubeconfig={self.kubeconfig}", "--leader-elect=false", "--secure-port=0"]
        common += self._gate_flags
        accounts = [
            f"--root-ca-file={self.ca_file}",
            f"--service-account-private-key-file={self._token_signer.key}",
        ]
        self._daemon("kube-controller-manager", [*common, *accounts, "--kube-api-qps=200"])
        self._daemon("kube-scheduler", common)
        self._wait_until_pods_fit("default")

    def _wait_until_pods_fit(self, namespace):
        for needed in ("serviceaccounts/default", "configmaps/kube-root-ca.crt"):
            path = f"/api/v1/namespaces/{namespace}/{needed}"
            wait_for(lambda path=path: self.client.get(path), path)

    def _with_kubeconfig(self, argv, env):
        env = {"KUBECONFIG": self.kubeconfig} | (env or {})
        return self.command(["env", *(f"{name}={value}" for name, value in env.items()), *argv])


def _address(pod, container):
    metadata = pod["metadata"]
    chosen = [f"--container={container}"] if container else []
    return [f"--namespace={metadata['namespace']}", metadata["name"], *chosen]


def _side_by_side(action, items):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(action, items))
