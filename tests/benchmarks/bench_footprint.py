"""What the roles weigh and what they do when nothing changes, with the flags and probes of our manifests.

It needs root, for the mount namespace in which a process finds a service account. IDLE_SECONDS=60 in the
environment shortens the ten idle minutes.
"""

import contextlib
import os
import time

from intel_k8s.devices import FAMILY_NAMES
from intel_k8s.host.samples import load_sample
from intel_k8s.kube.credentials import SERVICE_ACCOUNT
from intel_k8s.kube.kinds import NODE
from intel_k8s.manifests.parts import build
from intel_k8s.manifests.values import parse
from intel_k8s.manifests.values.model import DEFAULT_NAMESPACE
from intel_k8s.operator.conditions import SLOW_SECONDS
from intel_k8s.operator.readiness import READY
from tests.benchmarks import bench_agent
from tests.benchmarks.harness import Result, cpu_seconds, resident_mib, start
from tests.cluster.apiserver import WRITES, ApiServer
from tests.cluster.tools import require_root
from tests.roles.device_plugin.kubelet import Kubelet
from tests.support import PROGRAM, WORKLOAD_KINDS, eventually, free_port, http_get, lay_out, without_workloads

IDLE_SECONDS = int(os.environ.get("IDLE_SECONDS", "600"))
QUIET_SECONDS = 8  # without a write, after which the start is over; the plugin's first poll is within them
NAMESPACE, ACCOUNT = DEFAULT_NAMESPACE, "bench"
USER = f"system:serviceaccount:{NAMESPACE}:{ACCOUNT}"
EPC_FLAGS = ("--epc-hook.register", "--epc-hook.node-label", "--epc-hook.daemon")
WHOLE_NODE, CONTROLLER = "every role of a node in one process", "the controller"
MEMORY_TARGETS = {WHOLE_NODE: 100, CONTROLLER: 110}

_MOUNT_ACCOUNT = f"""
mount -t tmpfs tmpfs /var/run && mkdir -p {SERVICE_ACCOUNT} && cp "$0"/* {SERVICE_ACCOUNT} && exec "$@"
"""


def measure():
    require_root("unshare")
    with installed(in_cluster=False) as site:
        site.settle()
        for name, target in MEMORY_TARGETS.items():
            yield Result(f"{name}, with a kubeconfig", resident_mib(site.processes[name].pid), "MiB", target)

    with installed(in_cluster=True) as site:
        site.start_each_role_alone()
        site.wait_for_conditions()
        site.settle()
        mark, began = site.api.mark(), time.monotonic()
        before = {name: cpu_seconds(process.pid) for name, process in site.processes.items()}
        site.probe_for(IDLE_SECONDS)
        elapsed = time.monotonic() - began
        for name, process in site.processes.items():
            assert process.running, process.log
            share = (cpu_seconds(process.pid) - before[name]) / elapsed * 100
            yield Result(f"{name}, idle for {IDLE_SECONDS} s", share, "% of a core")
        writes = site.writes(mark)
        for each in writes:  # the worker's is in order if this machine has changed
            print("not idle:", each["requestReceivedTimestamp"], each["verb"], each["requestURI"])
        yield Result("writes meanwhile, other than to leases", len(writes), "requests", 0)
        for name, process in site.processes.items():
            yield Result(f"{name}, afterwards", resident_mib(process.pid), "MiB", MEMORY_TARGETS.get(name))


@contextlib.contextmanager
def installed(in_cluster):
    with ApiServer() as api, contextlib.ExitStack() as stack:
        site = Site(api, stack, in_cluster)
        site.start_controller()
        site.start_whole_node()
        yield site


def objects_of(part):
    return build(parse({"part": part, "devices": list(FAMILY_NAMES)}))


def container(part, component):
    pods = [each["spec"]["template"]["spec"] for each in objects_of(part) if each["kind"] in WORKLOAD_KINDS]
    return next(pod["containers"][0] for pod in pods if pod["containers"][0]["name"] == component)


class Site:
    """An `agent` install, with processes in place of pods. One account with every right serves them all."""

    def __init__(self, api, stack, in_cluster):
        self.api, self.processes = api, {}
        self._stack = stack
        self._probes = []
        api.client.apply(without_workloads(objects_of("agent")))
        api.kubectl("create", "clusterrolebinding", "bench", "--clusterrole=cluster-admin", f"--user={USER}")
        self._account = self._lay_out_account() if in_cluster else None
        self._machine = lay_out(bench_agent.machine(api.folder / "machine"), load_sample("everything"))

    def start_controller(self, name=CONTROLLER):
        listen = "--webhook.bind-address=127.0.0.1", f"--webhook.port={free_port()}"
        self._start_like(container("agent", "controller"), name, *listen)

    def start_whole_node(self):
        more = "--role=epc-hook", *EPC_FLAGS
        with self._plugin_flags("whole") as flags:
            self._start_like(container("agent", "agent"), WHOLE_NODE, *more, *flags, self._node("whole"))
        self._wait_for_labels("whole")

    def start_each_role_alone(self):
        node = self._node("apart")
        self._start_like(
            container("nfd", "nfd-worker"), "nfd-worker, of this machine", "--host-prefix=/", node
        )
        with self._plugin_flags("apart") as flags:
            self._start("device-plugin, with all seven families", "device-plugin", *flags, node)
        hook = self._start("epc-hook -daemon", "epc-hook", *EPC_FLAGS, f"--host-prefix={self._machine}", node)
        hook.wait_for_log("published")
        self._wait_for_labels("apart")

    def wait_for_conditions(self):
        """No real kubelet lists these nodes' devices, so after a while each is called not ready, once."""

        def all_have_it():
            nodes = self.api.client.list(NODE.path())
            return all(READY in str(each["status"].get("conditions")) for each in nodes)

        eventually(all_have_it, timeout=2 * SLOW_SECONDS, interval=1)

    def settle(self):
        def quiet():
            mark = self.api.mark()
            self.probe_for(QUIET_SECONDS)
            return not self.writes(mark)

        eventually(quiet)

    def probe_for(self, seconds):
        for second in range(1, seconds + 1):
            time.sleep(1)
            for port, probe in self._probes:
                if second % probe["periodSeconds"] == 0:
                    assert http_get(port, probe["httpGet"]["path"])[0] == 200

    def writes(self, since):
        writes = self.api.requests(user=USER, verbs=WRITES, since=since)
        return [each for each in writes if each["objectRef"]["resource"] != "leases"]

    def _lay_out_account(self):
        (folder := self.api.folder / "account").mkdir()
        (folder / "ca.crt").write_bytes(self.api.ca_file.read_bytes())
        (folder / "namespace").write_text(NAMESPACE)
        (folder / "token").write_text(self.api.token(NAMESPACE, ACCOUNT))
        return folder

    def _node(self, name):
        self.api.client.create({"metadata": {"name": name}}, NODE.path())
        return f"--node-name={name}"

    def _wait_for_labels(self, node):
        eventually(
            lambda: "/cpu-" in str(self.api.client.get(NODE.path(name=node))["metadata"].get("labels"))
        )

    @contextlib.contextmanager
    def _plugin_flags(self, node):
        """Afterwards, the plugin has registered and has allocated one of each of its resources."""
        kubelet = self._stack.enter_context(Kubelet(self.api.folder / node))
        yield (
            f"--host-prefix={self._machine}",
            f"--device-plugin.plugin-dir={kubelet.directory}",
            f"--device-plugin.cdi-dir={self.api.folder}/{node}-cdi",
        )
        for plugin in map(kubelet.plugin, bench_agent.RESOURCES):
            plugin.allocate(list(plugin.devices)[:1])

    def _start_like(self, pattern, name, *flags):
        """Of two flags with one name, the later wins."""
        port = free_port()
        process = self._start(name, *pattern["args"], *flags, f"--metrics-bind-address=127.0.0.1:{port}")
        eventually(lambda: http_get(port, "/readyz")[0] == 200 or not process.running)
        assert process.running, process.log
        self._probes += [(port, pattern[kind]) for kind in ("livenessProbe", "readinessProbe")]

    def _start(self, name, *words):
        if self._account:
            server = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": self.api.port}
            wrapper = "--mount", "sh", "-c", _MOUNT_ACCOUNT, self._account, PROGRAM
            process = start(*wrapper, *words, program="unshare", env=server | {"KUBECONFIG": ""})
        else:
            process = start(*words, env={"KUBECONFIG": self.api.kubeconfig_for(NAMESPACE, ACCOUNT)})
        self.processes[name] = self._stack.enter_context(process)
        return process
