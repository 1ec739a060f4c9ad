"""The webhook's CPU per SGX review, beside an aiohttp handler that reads the body and sends a constant."""

import asyncio
import json
import ssl
import statistics
import sys
import tempfile
import uuid
from pathlib import Path

import aiohttp
import uvloop

from tests.admission.pods import EPC, NODE_VARIABLE, container, pod, review, variables
from tests.benchmarks.harness import Result, cpu_seconds, resident_mib, start
from tests.cluster.pki import Authority
from tests.roles.webhook.support import file_flags
from tests.support import free_port

CONNECTIONS = 16
ROUNDS = 15  # the two servers take turns, so that both meet the same noise
REVIEWS_PER_CONNECTION = 125
PATH = "/mutate--v1-pod"

EMPTY_HANDLER = f"""
import ssl, sys, uvloop
from aiohttp import web

async def handle(request):
    await request.read()
    return web.Response(body=b'{{"response":{{"allowed":true}}}}', content_type="application/json")

app = web.Application()
app.router.add_post("{PATH}", handle)
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(*sys.argv[2:])
web.run_app(
    app, host="127.0.0.1", port=int(sys.argv[1]), ssl_context=tls, access_log=None,
    loop=uvloop.new_event_loop(), print=lambda _: print("serving", file=sys.stderr),
)
"""


def typical_review():
    """About 4 kB: a Deployment's pod that uses aesmd, with the API server's defaults and field records."""
    token_sources = [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
    ]
    ledger = container(
        {"cpu": "2", "memory": "1Gi", EPC: "48Mi"},
        name="ledger",
        command=["/ledger", "--listen=:7000"],
        ports=[{"name": "grpc", "containerPort": 7000, "protocol": "TCP"}],
        env=[NODE_VARIABLE, *variables(SEALED_STATE="/state/ledger.sealed")],
        volumeMounts=[
            {"name": "state", "mountPath": "/state"},
            {"name": "token", "readOnly": True, "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"},
        ],
        livenessProbe={
            "grpc": {"port": 7000},
            "periodSeconds": 10,
            "timeoutSeconds": 1,
            "failureThreshold": 3,
        },
        imagePullPolicy="IfNotPresent",
        terminationMessagePath="/dev/termination-log",
        terminationMessagePolicy="File",
    )
    subject = pod(
        ledger,
        provider="aesmd",
        volumes=[
            {"name": "state", "emptyDir": {}},
            {"name": "token", "projected": {"sources": token_sources}},
        ],
        tolerations=[
            {"key": f"node.kubernetes.io/{state}", "operator": "Exists", "tolerationSeconds": 300}
            for state in ("not-ready", "unreachable")
        ],
        restartPolicy="Always",
        dnsPolicy="ClusterFirst",
        serviceAccountName="ledger",
        schedulerName="default-scheduler",
        terminationGracePeriodSeconds=30,
    )
    subject["metadata"]["labels"] = {"app.kubernetes.io/name": "ledger", "pod-template-hash": "5c6f8d94b7"}
    manager = {"manager": "kube-controller-manager", "operation": "Update", "fieldsV1": _fields(subject)}
    subject["metadata"]["managedFields"] = [manager]
    subject["metadata"]["ownerReferences"] = [
        {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "ledger-5c6f8d94b7", "uid": str(uuid.uuid4())}
    ]
    kind = {"group": "", "version": "v1", "kind": "Pod"}
    options = {"apiVersion": "meta.k8s.io/v1", "kind": "CreateOptions"}
    user = {
        "username": "system:serviceaccount:kube-system:replicaset-controller",
        "groups": ["system:authenticated"],
    }
    return review(
        subject, kind=kind, requestKind=kind, options=options, userInfo=user, dryRun=False, oldObject=None
    )


def _fields(value):
    if isinstance(value, list):
        return {f'k:{{"name":"{item["name"]}"}}': _fields(item) for item in value if "name" in item}
    return (
        {".": {}} | {f"f:{key}": _fields(part) for key, part in value.items()}
        if isinstance(value, dict)
        else {}
    )


def measure(document=None):
    with tempfile.TemporaryDirectory() as folder:
        authority = Authority(Path(folder))
        pair = authority.issue("webhook", hosts=["127.0.0.1"])
        ports = free_port(), free_port()
        flags = ["--bind-address=127.0.0.1", f"--port={ports[0]}", "--metrics-bind-address=0"]
        with (
            start("webhook", *file_flags(pair), *flags) as webhook,
            start("-c", EMPTY_HANDLER, ports[1], *pair, program=sys.executable) as empty,
        ):
            webhook.wait_for_log("serving")
            empty.wait_for_log("serving")
            servers = [(webhook.pid, ports[0], b'"patch":'), (empty.pid, ports[1], b'"allowed":true')]
            tls = ssl.create_default_context(cafile=authority.cert)
            rounds = uvloop.run(_take_turns(servers, tls, document or typical_review()))
            memory = resident_mib(webhook.pid)
    ours, baseline = zip(*rounds, strict=True)
    yield Result("Webhook: server CPU per SGX review", statistics.median(ours) * 1e6, "µs")
    yield Result("Empty aiohttp handler: server CPU per request", statistics.median(baseline) * 1e6, "µs")
    yield Result(
        "Webhook against the empty handler", statistics.median(a / b for a, b in rounds), "times", 1.5
    )
    yield Result("Webhook alone: resident memory after that load", memory, "MiB")


async def _take_turns(servers, tls, document):
    document["request"]["uid"] = "UID"
    template = json.dumps(document, separators=(",", ":")).encode()

    async def ask(port, expected):
        for _ in range(REVIEWS_PER_CONNECTION):
            body = template.replace(b"UID", str(uuid.uuid4()).encode(), 1)
            async with session.post(f"https://127.0.0.1:{port}{PATH}", data=body) as reply:
                assert reply.status == 200
                assert expected in await reply.read()

    async def cpu_per_request(pid, port, expected):
        before = cpu_seconds(pid)
        await asyncio.gather(*(ask(port, expected) for _ in range(CONNECTIONS)))
        return (cpu_seconds(pid) - before) / (CONNECTIONS * REVIEWS_PER_CONNECTION)

    connector = aiohttp.TCPConnector(ssl=tls, limit_per_host=CONNECTIONS)
    async with aiohttp.ClientSession(
        connector=connector, headers={"Content-Type": "application/json"}
    ) as session:
        rounds = [[await cpu_per_request(*server) for server in servers] for _ in range(ROUNDS + 1)]
    return rounds[1:]  # the first has the handshakes
