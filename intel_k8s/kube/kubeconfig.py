"""The current context of a kubeconfig.

kubernetes_asyncio takes a second and tens of megabytes to import, so only a user who logs in through a
program or a provider is left to it.
"""

import base64
import os
from pathlib import Path
from typing import Any, NamedTuple

from intel_k8s.base.documents import as_read, as_text, read_documents


class Context(NamedTuple):
    """Certificates and keys are in PEM, and empty if there are none."""

    server: str
    server_name: str | None
    proxy: str | None
    authority: bytes
    verify: bool
    namespace: str
    authorization: str | None
    certificate: bytes
    key: bytes


class _Entry(NamedTuple):
    """A cluster, a user or a context. Its paths start from the folder of the file that it is in."""

    fields: dict[str, Any]
    folder: Path

    def text(self, key: str) -> str:
        return as_text(self.fields.get(key)) or ""

    def file(self, key: str) -> bytes:
        if not (path := self.text(key)):
            return b""
        if not (content := (self.folder / path).read_bytes()):  # an empty authority would mean the system's
            raise ValueError(f"its {key} {path} is empty")
        return content

    def pem(self, key: str) -> bytes:
        return base64.b64decode(self.text(f"{key}-data")) or self.file(key)


async def current_context(files: list[str]) -> Context:
    """As in kubectl, the first file that gives a value or a name wins."""
    configs = [(Path(file).parent, each) for file in files for each in _documents(file)]
    if not (name := next(filter(None, (as_text(each.get("current-context")) for _, each in configs)), None)):
        raise ValueError("it has no current-context")

    def find(kind: str, wanted: str) -> _Entry:
        for folder, config in configs:
            for each in config.get(f"{kind}s") or ():
                if each.get("name") == wanted:
                    return _Entry(each.get(kind) or {}, folder)
        raise ValueError(f"it has no {kind} named {wanted!r}")

    context = find("context", name)
    cluster = find("cluster", context.text("cluster"))
    user = find("user", context.text("user")) if context.text("user") else _Entry({}, Path())
    if not (server := cluster.text("server").rstrip("/")):
        raise ValueError(f"its cluster {context.text('cluster')!r} has no server")
    if user.fields.get("exec") or user.fields.get("auth-provider"):
        authorization, certificate, key = await _log_in(files, name)
    else:
        authorization = _authorization(user)
        certificate, key = user.pem("client-certificate"), user.pem("client-key")
    return Context(
        server=server,
        server_name=cluster.text("tls-server-name") or None,
        proxy=cluster.text("proxy-url") or None,
        authority=cluster.pem("certificate-authority"),
        verify=as_read(cluster.fields.get("insecure-skip-tls-verify")) is not True,
        namespace=context.text("namespace"),
        authorization=authorization,
        certificate=certificate,
        key=key,
    )


def _documents(file: str) -> list[dict[str, Any]]:
    documents = read_documents(os.path.abspath(file), keep_spelling=True)
    if not all(isinstance(each, dict) for each in documents):
        raise ValueError(f"{file} is not a mapping")
    return documents


def _authorization(user: _Entry) -> str | None:
    if token := (user.text("token") or user.file("tokenFile").decode()).strip():
        return f"Bearer {token}"
    if user.text("username"):
        return (
            "Basic " + base64.b64encode(f"{user.text('username')}:{user.text('password')}".encode()).decode()
        )
    return None


async def _log_in(files: list[str], context: str) -> tuple[str | None, bytes, bytes]:
    from kubernetes_asyncio.client import Configuration
    from kubernetes_asyncio.config import load_kube_config

    found: Any = Configuration()
    await load_kube_config(os.pathsep.join(files), context, found, persist_config=False)
    certificate, key = (
        Path(file).read_bytes() if file else b"" for file in (found.cert_file, found.key_file)
    )
    return found.api_key.get("BearerToken", "").strip() or None, certificate, key
