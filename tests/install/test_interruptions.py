"""Commands that are killed, and commands that meet."""

import concurrent.futures
import json
import re
import threading

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.cli.main import dispatch
from intel_k8s.install.apply import lock
from intel_k8s.kube.client import APPLY_PATCH, Client
from intel_k8s.kube.errors import NotFound
from intel_k8s.kube.kinds import CRD, DAEMON_SET, LEASE, NAMESPACE, NODE
from intel_k8s.manifests import webhook
from intel_k8s.nfd.api import MASTER_LEASE
from tests.install import originals
from tests.install.originals import INTEL, NFD, add_intel, add_nfd, add_plugin, thing
from tests.install.support import CLEARED, IMAGE, add_node, empty, names, writes
from tests.support import eventually

LOCK = LEASE.path(lock.NAMESPACE, lock.NAME)


class KilledError(Exception):
    pass


def _may_change(written, read):
    """Whether a write to one path may change the answer for another."""

    def resource(path):
        return re.sub(r"^/(api|apis/[^/]+)/[^/]+/(namespaces/[^/]+/)?", "", path).partition("/")[0]

    return resource(written) in (resource(read), "namespaces", CRD.plural)


@pytest.fixture
def killed_at_every_point(monkeypatch):
    """Runs a command again and again. Each run dies after the first write that no earlier one made.

    Nothing else writes to this server, so an answer holds until the next write to that kind of object. Each
    run repeats most of the last one's requests, and gets those answered from memory.
    """
    send, made, is_dead = Client.request, set(), False
    answers = {}

    async def request(client, method, path, body=None, **options):
        is_read = method == "GET" or bool(options.get("params", {}).get("dryRun"))
        key = method, path, json.dumps([body, options], sort_keys=True)
        if key not in answers:
            try:
                answer = await send(client, method, path, body, **options)
            except NotFound as error:
                answer = error
            if not is_read:
                for stale in [each for each in answers if _may_change(path, each[1])]:
                    del answers[stale]
            if is_read or options.get("content_type") == APPLY_PATCH:  # applying again changes nothing
                answers[key] = answer
        else:
            answer = answers[key]
        if isinstance(answer, NotFound):
            raise answer.with_traceback(None)
        return answer

    async def dying(client, method, path, body=None, **options):
        nonlocal is_dead
        if path.startswith(LEASE.path(lock.NAMESPACE)):
            return await send(client, method, path, body, **options)
        if method == "GET" or options.get("params", {}).get("dryRun"):
            return await request(client, method, path, body, **options)
        if is_dead:
            raise KilledError
        if method == "PATCH" and path.startswith(CRD.path()):  # they are there already, and slow to apply
            return await request(client, "GET", path)
        content = {key: value for key, value in (body or {}).items() if key != "metadata"}
        write = (
            method,
            path,
            (body or {}).get("metadata", {}).get("name"),
            json.dumps(content, sort_keys=True),
        )
        is_dead = is_last = write not in made
        made.add(write)
        answer = await request(client, method, path, body, **options)
        if is_last:
            raise KilledError
        return answer

    def run(command):
        nonlocal is_dead
        with monkeypatch.context() as patch:
            patch.setattr(Client, "request", dying)
            for deaths in range(200):
                is_dead = False
                try:
                    command()
                except* KilledError:
                    pass
                if not is_dead:
                    return deaths
        raise AssertionError("the command never ends")

    return run


def contents(api):
    """All that is in the cluster, less what differs between two runs that did the same."""
    # A deleted CRD stays until the API server has cleared it, and no command waits for that.
    eventually(lambda: not any("deletionTimestamp" in crd["metadata"] for crd in api.client.list(CRD.path())))

    def lasting(value):
        if isinstance(value, dict):
            passing = ("uid", "resourceVersion", "managedFields", "generation", "clusterIP", "clusterIPs")
            return {
                key: key.endswith("Timestamp") or lasting(each)
                for key, each in value.items()
                if key not in passing and "generation" not in key
            }
        return list(map(lasting, value)) if isinstance(value, list) else value

    return {
        (kind.name, each["metadata"].get("namespace"), each["metadata"]["name"]): lasting(each)
        for kind in (*CLEARED, NAMESPACE)
        for each in (api.client.get(kind.path()) or {}).get("items", ())
        if each["metadata"].get("namespace") != "kube-system"
    } | {"CRDs": names(api, CRD)}


def add_pod(api, daemon_set):
    owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": daemon_set["metadata"]["name"], "uid": "1"}
    pod = thing("v1", "Pod", "leaving", daemon_set["metadata"]["namespace"])
    pod["metadata"] |= {"labels": daemon_set["spec"]["selector"]["matchLabels"], "ownerReferences": [owner]}
    api.client.create(pod | {"spec": {"containers": [{"name": "main", "image": "none"}]}})


def test_a_take_over_ends_the_same_wherever_it_is_killed(
    server, crds, install, killed_at_every_point, tmp_path
):
    (values := tmp_path / "values.yaml").write_text("{part: agent, fpgaMode: preprogrammed}")

    def set_up():
        node = add_nfd(server, master_flags=["-instance=gpu", "-enable-taints"])
        records = node["metadata"]["annotations"]
        moved = dict.fromkeys(records) | {f"gpu.{key}": value for key, value in records.items()}
        server.client.patch(node, {"metadata": {"annotations": moved}})
        add_pod(server, server.client.get(DAEMON_SET.path(NFD, "nfd-worker")))
        add_intel(server)
        for pool, shares in (("media", 8), ("training", 1)):
            secrets = [{"name": "registry"}]
            add_plugin(
                server,
                "gpu",
                f"-shared-dev-num={shares}",
                pool,
                nodeSelector={"pool": pool},
                imagePullSecrets=secrets,
            )
        server.client.create(thing("v1", "Secret", "registry", INTEL))

    def take_over():
        install("--take-over", "--values", values)

    set_up()
    take_over()
    expected = contents(server)
    empty(server)
    set_up()

    assert killed_at_every_point(take_over) > 30
    assert contents(server) == expected


@pytest.mark.parametrize("namespace", ["intel-k8s", "the-users"])
def test_an_uninstall_ends_the_same_wherever_it_is_killed(
    server, install, command, killed_at_every_point, namespace
):
    def set_up():
        server.client.apply(thing("v1", "Namespace", "the-users"))
        install("agent", "--fpga-mode=preprogrammed", "--namespace", namespace)
        add_node(server, "n1", originals.TRACKED)
        add_pod(server, server.client.get(DAEMON_SET.path(namespace, "intel-k8s-agent")))
        server.client.apply(
            originals.node_feature("n1", "n1", namespace),
            thing("v1", "Secret", webhook.SECRET, namespace),
            thing(LEASE.api_version, "Lease", MASTER_LEASE, namespace),
        )

    def uninstall():
        command("uninstall", *(["--prune"] if namespace == "intel-k8s" else []))

    set_up()
    uninstall()
    expected = contents(server)
    empty(server)
    set_up()

    assert killed_at_every_point(uninstall) > 15
    assert contents(server) == expected
    assert not [key for key in expected if key[1] == namespace]
    assert names(server, NODE) == {"n1"}


def test_two_installs_at_once_take_turns(server, crds):
    start = threading.Barrier(2)

    def install(part):
        start.wait()
        words = [
            "install",
            part,
            f"--image={IMAGE}-{part}",
            "--wait=false",
            f"--kubeconfig={server.kubeconfig}",
        ]
        return dispatch("intel-k8s", words)

    since = server.mark()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        assert list(pool.map(install, ("epc-register", "agent"))) == [0, 0]

    steps = [each.partition("?")[0].rpartition("/")[2] for each in writes(server, since)]
    records = [n for n, each in enumerate(writes(server, since)) if "configmaps/intel-k8s-install" in each]
    assert records[0] < steps.index("zzzz-intel-k8s") < records[1]
    assert names(server, DAEMON_SET) in ({"intel-k8s-sgx"}, {"intel-k8s-agent"})
    assert not server.client.get(LOCK)


def test_the_lease_of_a_killed_command_holds_up_the_next_only_until_it_expires(server, install):
    spec = {"holderIdentity": "laptop_1", "leaseDurationSeconds": 3600}
    server.client.create(thing(LEASE.api_version, "Lease", lock.NAME, lock.NAMESPACE, spec=spec))
    since = server.mark()

    with pytest.raises(SetupError, match="another install or uninstall is at work"):
        install("nfd", "--timeout=0")
    assert not writes(server, since)

    server.client.patch(LOCK, {"spec": {"leaseDurationSeconds": 1}})
    assert "waiting for the install or uninstall that runs on laptop" in install("nfd")
    assert names(server, DAEMON_SET) == {"nfd-worker"}
