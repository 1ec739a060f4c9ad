"""Admission, probes and the lease, in the process of a master that is given the costliest rules."""

import time

import yaml

from intel_k8s.manifests.crds import nfd_crds
from tests.benchmarks import fleet
from tests.benchmarks.harness import AS_IN_THE_IMAGE, Result, resident_mib
from tests.cluster.apiserver import ApiServer
from tests.roles.nfd_master.environment import CASES, rule, term
from tests.roles.webhook.support import SGX_POD, Webhook
from tests.support import Process, free_port, http_get

NODES = 10
ANY_NAME = term("system.name", nodename=("Exists",))


def regexps(patterns):
    return [rule(f"r{n}", term("kernel.version", full=("InRegexp", each))) for n, each in enumerate(patterns)]


def template(text):
    return [rule("r", ANY_NAME, labelsTemplate=text)]


def costly_objects():
    for name in ("costly-rule", "one-line-template"):
        yield yaml.safe_load((CASES / f"{name}.yaml").read_text())
    rules = {
        "large-regexps": regexps(f"\\pL{{100}}{n}" for n in range(200)),
        "unicode-classes": regexps("(?i)" + "\\pL" * 256 + str(n) for n in range(200)),
        "many-rules": [{"name": f"r{n}", "vars": {"v": "1"}} for n in range(9000)],
        "many-labels": template("{{ range until 25000 }}l{{ . }}=1\n{{ end }}"),
        "large-values": template("{{ range until 99 }}{{ $x := until 60000 | toJson | fromJson }}{{ end }}"),
    }
    yield from (fleet.rule_object(name, *listed) for name, listed in rules.items())


class Controller(Webhook):
    """The master and the webhook in one process, as an install runs them."""

    def __init__(self, api):
        self.port, self.metrics, self.authority = free_port(), free_port(), api.authority
        pair = api.authority.issue("webhook", hosts=["127.0.0.1"])
        self.process = Process(
            *("--role=nfd-master,webhook", f"--kubeconfig={api.kubeconfig}", "--namespace=default"),
            *(f"--metrics-bind-address=127.0.0.1:{self.metrics}", "--nfd-master.enable-leader-election"),
            *(f"--webhook.tls-cert-file={pair.cert}", f"--webhook.tls-private-key-file={pair.key}"),
            *("--nfd-master.config=", "--webhook.bind-address=127.0.0.1", f"--webhook.port={self.port}"),
            env=AS_IN_THE_IMAGE,
        )


def seconds_of(work, *arguments):
    began = time.monotonic()
    work(*arguments)
    return time.monotonic() - began


def measure():
    with ApiServer() as api:
        api.client.apply(nfd_crds())
        for number in range(NODES):
            api.client.create(fleet.node(number))
            api.client.create(fleet.node_feature(number, "default"))
        controller = Controller(api)
        with controller.process as process:
            controller.ready()
            for found in costly_objects():
                stored, reviews, probes, began = api.client.create(found), [0], [0], time.monotonic()
                while "status" not in api.client.get(stored):
                    for _ in range(5):
                        reviews.append(seconds_of(controller.ask, "/mutate--v1-pod", SGX_POD))
                        probes.append(seconds_of(http_get, controller.metrics, "/healthz"))
                        time.sleep(0.05)
                name = found["metadata"]["name"]
                yield Result(f"{name}: judged on {NODES} nodes", time.monotonic() - began, "s")
                yield Result(f"{name}: slowest review, with its TLS handshake", max(reviews), "s", 1)
                yield Result(f"{name}: slowest /healthz", max(probes), "s", 1)
                api.client.patch(stored, {"spec": {"rules": []}})
            yield Result("costly rules: leases lost", process.log.count("lost the lease"), "times", 0)
            yield Result("costly rules: peak memory", resident_mib(process.pid, peak=True), "MiB")
