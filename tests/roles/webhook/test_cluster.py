"""Pods through a real API server, with the webhook under its own RBAC and certificate."""

import base64
import concurrent.futures
import contextlib
import ssl
import threading

import pytest

from intel_k8s.admission import certificates
from intel_k8s.manifests import webhook as manifests
from intel_k8s.manifests.crds import mapping_crds
from tests.admission.pods import (
    ARRIA10,
    ENCLAVE,
    EPC,
    FPGA,
    NLB0,
    NLB3,
    NODE_VARIABLE,
    REGION,
    container,
    env,
    function,
    limits,
    pod,
    variables,
)
from tests.cluster.client import ApiError
from tests.roles.webhook.support import SGX_POD, Webhook, file_flags
from tests.support import eventually, free_port, http_get, metric

REGISTRATION = f"/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/{manifests.REGISTRATION}"
REVIEWS = "intel_k8s_webhook_reviews_total"
ISSUED = "intel_k8s_webhook_certificates_issued_total"


class Install:
    """Our namespace and account, and a namespace for pods."""

    def __init__(self, api, start):
        self.api, self.client, self._start = api, api.client, start
        self.namespace, self.team = api.namespace("ours"), api.namespace("team")
        self.secret = f"/api/v1/namespaces/{self.namespace}/secrets/{manifests.SECRET}"
        self.kubeconfig = api.kubeconfig_for(self.namespace, "webhook")
        rbac = {"apiVersion": "rbac.authorization.k8s.io/v1"}
        subjects = [{"kind": "ServiceAccount", "name": "webhook", "namespace": self.namespace}]
        for kind, rules, scope in (
            ("Role", manifests.namespace_rules(), {"namespace": self.namespace}),
            ("ClusterRole", [*manifests.registration_rules(), *manifests.mapping_rules()], {}),
        ):
            common = rbac | {"metadata": {"name": self.namespace, **scope}}
            role = {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": self.namespace}
            binding = common | {"kind": f"{kind}Binding", "subjects": subjects, "roleRef": role}
            self.client.apply(common | {"kind": kind, "rules": rules}, binding)

    def replica(self, *flags, mode="preprogrammed", port=None):
        own = manifests.arguments(self.namespace, mode)
        return Webhook(self._start, "--kubeconfig", self.kubeconfig, *own, *flags, port=port)

    def two_replicas(self, *flags):
        """The registration comes first, or they might begin with a certificate for the Service's name."""
        self.register(port := free_port())
        replicas = [self.replica(*flags, port=port), self.replica(*flags)]
        for replica in replicas:
            replica.ready()
        eventually(self.admits_sgx)
        return replicas

    def register(self, port, **options):
        url = f"https://127.0.0.1:{port}"
        return self.client.apply(manifests.registration(self.namespace, url=url, **options))

    def serving(self, mode="preprogrammed"):
        webhook = self.replica(mode=mode)
        self.register(webhook.port)
        webhook.ready()
        eventually(self.admits_sgx)
        return webhook

    def create(self, subject, namespace=None):
        return self.client.create(subject, f"/api/v1/namespaces/{namespace or self.team}/pods")

    def refusal(self, subject, namespace=None):
        try:
            self.create(subject, namespace)
        except ApiError as error:
            return error.message
        return ""

    def admits_sgx(self):
        with contextlib.suppress(ApiError):
            return ENCLAVE in limits(self.create(SGX_POD))

    def stored(self):
        secret = self.client.get(self.secret)
        return secret and certificates.read_secret(secret)

    def bundles(self):
        return certificates.bundles(self.client.get(REGISTRATION))

    def trust(self):
        """A TLS client that trusts what the API server does, and is as strict as Python 3.13."""
        context = ssl.create_default_context(cadata=b"".join(self.bundles()[0]).decode())
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    @contextlib.contextmanager
    def traffic(self, *replicas):
        """Pods are created, and every replica is asked for its certificate, until the block ends."""

        def keep_asking():
            while not done.wait(0.05):
                assert ENCLAVE in limits(self.create(SGX_POD))
                for replica, shown in seen.items():
                    shown.add(replica.certificate(self.trust()))

        done, seen = threading.Event(), {replica: set() for replica in replicas}
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            asking = pool.submit(keep_asking)
            try:
                yield lambda count: asking.done() or all(len(shown) >= count for shown in seen.values())
            finally:
                done.set()
                asking.result()


@pytest.fixture
def install(module_api, start):
    yield Install(module_api, start)
    module_api.client.delete(REGISTRATION)


def fpga_pod(name, **fields):
    return pod(container({FPGA + name: "1"}, **fields))


def test_sgx_pods_are_mutated_or_refused_and_no_other_pod_is_sent(install):
    webhook = install.serving()
    sidecar = container(name="aesmd", restartPolicy="Always", resources={"limits": {EPC: "512Ki"}})
    stored = install.create(pod(container({EPC: "1Mi"}), initContainers=[sidecar], provider="aesmd"))
    assert stored["metadata"]["annotations"][EPC] == "1536Ki"
    assert stored["spec"]["initContainers"][0]["restartPolicy"] == "Always"
    assert stored["spec"]["volumes"] == [{"name": "aesmd-socket", "emptyDir": {"medium": "Memory"}}]
    assert env(stored) == variables(SGX_AESM_ADDR="1")
    unequal = container(resources={"limits": {EPC: "2Mi"}, "requests": {EPC: "1Mi"}})
    assert "denied the request: 'limits' and 'requests'" in install.refusal(pod(unequal))
    assert limits(install.create(fpga_pod("arria10-nlb0"))) == {f"{FPGA}af-{NLB0}": "1"}

    ordinary = pod(container({"cpu": "1", "sgx.intel.community/epc": "1"}), container(name="bare"))
    before = metric(webhook.metrics, REVIEWS)
    install.create(ordinary)
    assert "spec.containers: Required value" in install.refusal(pod())
    assert metric(webhook.metrics, REVIEWS) == before > 0

    assert webhook.process.stop() == 0
    assert "failed calling webhook" in install.refusal(SGX_POD)
    assert install.refusal(ordinary) == ""
    install.register(webhook.port, failure_policy="Ignore")
    eventually(lambda: install.refusal(SGX_POD) == "")


def test_orchestrated(install):
    install.serving("orchestrated")
    stored = install.create(fpga_pod("arria10-nlb3", env=[NODE_VARIABLE]))
    assert limits(stored) == {REGION: "1"}
    assert env(stored) == [*variables(FPGA_REGION=ARRIA10, FPGA_AFU=NLB3), NODE_VARIABLE]
    assert "Unknown AF name: fft" in install.refusal(fpga_pod("arria10-fft"))


def test_crd_mode_waits_for_its_mappings_and_follows_them(install):
    webhook = install.replica(mode="crd")
    install.register(webhook.port)
    eventually(lambda: "AcceleratorFunctions" in http_get(webhook.metrics, "/readyz")[1])
    eventually(install.admits_sgx)
    assert "failed calling webhook" in install.refusal(fpga_pod("arria10-nlb0"))

    install.client.apply(mapping_crds(), manifests.default_mappings(install.namespace))
    webhook.ready()
    eventually(lambda: install.refusal(fpga_pod("d5005-matrix-mult-orchestrated")) == "")
    stored = install.create(fpga_pod("arria10-nlb0"))
    assert (limits(stored), env(stored)) == ({REGION: "1"}, variables(FPGA_REGION_1=ARRIA10, FPGA_AFU_1=NLB0))
    assert f"the nearest are {FPGA}arria10-nlb0" in install.refusal(fpga_pod("aria10-nlb0"))

    first, second = f"region-{'1' * 32}", f"region-{'2' * 32}"
    install.client.apply(function("fft", install.team, interfaceId="1" * 32))
    eventually(lambda: install.refusal(fpga_pod("fft")) == "")
    assert install.refusal(fpga_pod(first)) == ""
    assert "no such resource" in install.refusal(fpga_pod("fft"), "default")
    install.client.apply(function("fft", install.team, interfaceId="2" * 32))
    eventually(lambda: "no such resource" in install.refusal(fpga_pod(first)))
    assert limits(install.create(fpga_pod("fft"))) == {FPGA + second: "1"}
    install.client.apply(function("fft", install.team, mode="af", afuId="a" * 9))
    eventually(lambda: "no such resource" in install.refusal(fpga_pod("fft")))
    install.client.delete(function("arria10-nlb0", install.namespace))
    eventually(lambda: "no such resource" in install.refusal(fpga_pod("arria10-nlb0")))


def test_a_resource_that_another_webhook_adds_is_seen(install, start, authority, pair):
    """The other webhook is a second one of ours, whose `preprogrammed` name the first does not accept."""
    install.serving("orchestrated")
    other = Webhook(start, *file_flags(pair)).ready()
    registration = manifests.registration("", families=["fpga"], url=f"https://127.0.0.1:{other.port}")
    registration["metadata"]["name"] = "zookeeper-injector"
    bundle = base64.b64encode(authority.cert.read_bytes()).decode()
    registration["webhooks"][0]["clientConfig"]["caBundle"] = bundle
    install.client.apply(registration)
    try:
        eventually(lambda: "Unknown region name: af" in install.refusal(fpga_pod("arria10-nlb0")))
    finally:
        install.client.delete(registration)


def test_two_replicas_share_one_certificate_and_renew_it_with_no_failed_request(install):
    replicas = install.two_replicas("--cert-lifetime=15s")
    first = install.stored().current
    with install.traffic(*replicas) as each_has_shown:
        eventually(lambda: each_has_shown(2))
        eventually(lambda: first.authority not in install.bundles()[0])
    assert first.authority not in install.stored().authorities
    eventually(lambda: len({replica.certificate(install.trust()) for replica in replicas}) == 1)


def test_a_lost_secret_or_bundle_is_repaired(install):
    replicas = install.two_replicas()
    first = install.stored()
    assert sum(metric(replica.metrics, ISSUED) for replica in replicas) == 1

    before = install.client.get(REGISTRATION)
    assert install.register(replicas[0].port) == before  # as a repeated install does
    install.client.patch(
        REGISTRATION, [{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}], "json"
    )
    eventually(lambda: install.bundles() == [list(first.authorities)] * 2)
    eventually(install.admits_sgx)

    with install.traffic(*replicas):
        install.client.delete(install.secret)
        second = eventually(install.stored)
        assert second.current.pair.key != first.current.pair.key
        eventually(lambda: install.bundles()[0] == [second.current.authority, first.current.authority])
        late = install.replica().ready()
        assert late.certificate(install.trust()) == replicas[0].certificate(install.trust())

        install.client.patch(install.secret, {"data": {"tls.key": base64.b64encode(b"junk").decode()}})
        eventually(lambda: len(install.bundles()[0]) == 3)


def test_the_certificate_follows_a_registration_that_comes_later(install):
    webhook = install.replica().ready()
    first = install.stored().current
    assert first.hosts == {f"{manifests.SERVICE}.{install.namespace}.svc"}
    install.client.apply(manifests.registration(install.namespace))
    eventually(lambda: install.bundles() == [[first.authority]] * 2)
    install.register(webhook.port)
    eventually(install.admits_sgx)
    assert install.stored().current.hosts == {"127.0.0.1"}


def test_someone_elses_secret_is_not_overwritten_and_no_other_is_within_reach(install):
    secrets = f"/api/v1/namespaces/{install.namespace}/secrets"
    theirs = install.client.create(
        {"metadata": {"name": manifests.SECRET}, "stringData": {"a": "b"}}, secrets
    )
    webhook = install.replica()
    webhook.process.wait_for_log("was not written by intel-k8s")
    assert http_get(webhook.metrics, "/readyz")[0] == 503
    assert install.client.get(install.secret) == theirs
    install.client.delete(install.secret)
    webhook.ready()

    ours = install.api.client_for(install.api.token(install.namespace, "webhook"))
    for attempt in (
        lambda: ours.list(secrets),
        lambda: ours.create({"metadata": {"name": "other"}}, secrets),
    ):
        with pytest.raises(ApiError, match="403"):
            attempt()
