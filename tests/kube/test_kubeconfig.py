import base64
import json
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from intel_k8s.base.documents import dump_documents
from intel_k8s.base.errors import SetupError
from intel_k8s.kube import credentials
from intel_k8s.kube.errors import ApiError
from intel_k8s.kube.settings import ClusterSettings
from tests.kube.support import connect
from tests.support import run

REVIEW = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview", "metadata": {}}


def write(path, cluster, user, name="test", /, **context):
    parts = {"cluster": cluster, "user": user, "context": {"cluster": name, "user": name, **context}}
    config = {f"{kind}s": [{"name": name, kind: fields}] for kind, fields in parts.items()}
    path.parent.mkdir(exist_ok=True)
    path.write_text(dump_documents([config | {"current-context": name}]))
    return str(path)


def embedded(path):
    return base64.b64encode(path.read_bytes()).decode()


def trusted(api):
    return {"server": f"{api.url}/", "certificate-authority-data": embedded(api.ca_file)}


def load_credentials(kubeconfig):
    return credentials.load_credentials(ClusterSettings(kubeconfig=kubeconfig))


async def who_am_i(kubeconfig):
    async with connect(kubeconfig) as cluster:
        return (await cluster.create(REVIEW))["status"]["userInfo"]["username"]


@pytest.mark.parametrize("memory_files", [True, False])
async def test_embedded_keys_as_kubeadm_writes_them(api, tmp_path, monkeypatch, memory_files):
    if memory_files:  # as in the image
        monkeypatch.delattr(os, "memfd_create", raising=False)
        monkeypatch.delattr("tempfile.NamedTemporaryFile")
    else:
        monkeypatch.setattr("intel_k8s.base.pem.sys", SimpleNamespace(platform="darwin"))
    pair = api.authority.issue(name := f"embedded-{memory_files}")
    user = {"client-certificate-data": embedded(pair.cert), "client-key-data": embedded(pair.key)}
    assert await who_am_i(write(tmp_path / "config", trusted(api), user)) == name


async def test_a_kubelets_one_file_for_both_is_found_beside_the_kubeconfig(api, tmp_path):
    (tmp_path / "both.pem").write_bytes(api.admin.cert.read_bytes() + api.admin.key.read_bytes())
    shutil.copy(api.ca_file, tmp_path / "ca.crt")
    cluster = {"server": api.url, "certificate-authority": "ca.crt"}
    kubeconfig = write(
        tmp_path / "config", cluster, {"client-certificate": "both.pem", "client-key": "both.pem"}
    )
    assert await who_am_i(kubeconfig) == "admin"
    assert (await load_credentials(kubeconfig)).tls is (await load_credentials(kubeconfig)).tls


@pytest.mark.parametrize("by_token", [True, False])
async def test_a_login_program_is_run(api, tmp_path, by_token):
    pair = {"clientCertificateData": api.admin.cert.read_text(), "clientKeyData": api.admin.key.read_text()}
    version = "client.authentication.k8s.io/v1"
    status = {"token": api.token("default", "admin")} if by_token else pair
    answer = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status})
    user = {"exec": {"apiVersion": version, "command": "printf", "args": ["%s", answer]}}
    assert (await who_am_i(write(tmp_path / "config", trusted(api), user))).endswith("admin")


async def test_the_server_is_verified_unless_the_file_says_otherwise(api, tmp_path):
    user, path = {"token": api.token("default", "trusting")}, tmp_path / "config"
    for cluster in ({"insecure-skip-tls-verify": False}, trusted(api) | {"tls-server-name": "other.example"}):
        with pytest.raises(ApiError, match="cannot trust"):
            await who_am_i(write(path, {"server": api.url} | cluster, user))
    assert await who_am_i(write(path, {"server": api.url, "insecure-skip-tls-verify": True}, user))


async def test_of_several_files_the_first_wins_as_in_kubectl(tmp_path):
    cluster = {"server": "https://first.example", "proxy-url": "http://proxy.example"}
    files = [
        str(tmp_path / "missing"),
        write(tmp_path / "a", cluster, {"username": "a", "password": "0123"}, "one", namespace="2026"),
        write(tmp_path / "b", {"server": "https://second.example"}, {}, "one"),
        write(tmp_path / "c", {"server": "https://third.example"}, {}, "two"),
    ]
    found = await load_credentials(os.pathsep.join(files))
    assert (found.server, found.proxy) == tuple(cluster.values())
    assert (found.authorization, found.namespace) == ("Basic YTowMTIz", "2026")


@pytest.mark.parametrize(
    ("cluster", "user", "context", "cause"),
    [
        ({"server": ""}, {}, {}, "has no server"),
        ({}, {}, {"user": "nobody"}, "no user named 'nobody'"),
        ({"server": "a.example:6443"}, {}, {}, "must start with https://"),
        ({"proxy-url": "ftp://a.example"}, {}, {}, "proxy-url must start with http"),
        ({}, {"as": "a", "as-groups": "one"}, {}, "as-groups must be a list"),
        ({}, {"exec": "login"}, {}, "not of the form"),
        ({}, {"tokenFile": "gone"}, {}, "gone: No such file"),
        ({"certificate-authority": os.devnull}, {}, {}, "is empty"),
        ({"certificate-authority-data": "bm8="}, {}, {}, "certificate"),
    ],
)
async def test_what_is_missing_is_named(tmp_path, cluster, user, context, cause):
    kubeconfig = write(tmp_path / "config", {"server": "https://a.example"} | cluster, user, **context)
    with pytest.raises(SetupError, match=f"cannot use the kubeconfig .*{cause}"):
        await load_credentials(kubeconfig)


def test_a_plain_kubeconfig_does_not_load_the_client_library(api):
    script = (
        "import asyncio, sys; from intel_k8s.kube.credentials import load_credentials;"
        "from intel_k8s.kube.settings import ClusterSettings as S;"
        "asyncio.run(load_credentials(S(kubeconfig=sys.argv[1]))); print('kubernetes_asyncio' in sys.modules)"
    )
    assert run("-c", script, api.kubeconfig, program=sys.executable).stdout == "False\n"
