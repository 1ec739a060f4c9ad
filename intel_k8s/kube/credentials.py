"""Finding the API server and who we are to it.

HTTPS_PROXY is not obeyed: it is often injected into pods for other traffic. A kubeconfig's `proxy-url` is.
"""

import functools
import os
import ssl
from pathlib import Path
from typing import Any, NamedTuple

from intel_k8s.errors import SetupError

SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


class Credentials(NamedTuple):
    server: str
    tls: ssl.SSLContext
    authorization: str | None
    namespace: str
    server_name: str | None = None
    proxy: str | None = None


async def load_credentials(kubeconfig: str) -> Credentials:
    """From the given file, else KUBECONFIG, else the pod's service account, else ~/.kube/config."""
    if paths := kubeconfig or os.environ.get("KUBECONFIG"):
        return await _from_kubeconfig(paths)
    if os.environ.get("KUBERNETES_SERVICE_HOST"):
        return _from_service_account()
    return await _from_kubeconfig("~/.kube/config")


def have_credentials(kubeconfig: str) -> bool:
    """Whether `load_credentials` has anything to try, for a role that can do without the API."""
    if kubeconfig or os.environ.get("KUBECONFIG"):
        paths = os.environ.get("KUBECONFIG", "").split(os.pathsep)
        return bool(kubeconfig) or any(os.path.exists(os.path.expanduser(path)) for path in paths)
    if os.environ.get("KUBERNETES_SERVICE_HOST"):
        return os.path.exists(SERVICE_ACCOUNT / "token")
    return os.path.exists(os.path.expanduser("~/.kube/config"))


def _own_namespace() -> str:
    try:
        return (SERVICE_ACCOUNT / "namespace").read_text().strip()
    except OSError:
        return os.environ.get("KUBERNETES_NAMESPACE", "")


def _from_service_account() -> Credentials:
    # Three files do not justify importing kubernetes_asyncio, whose model classes would be a third of a pod.
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ.get("KUBERNETES_SERVICE_PORT", "443")
    try:
        return Credentials(
            server=f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}",
            tls=_tls(str(SERVICE_ACCOUNT / "ca.crt")),
            authorization=f"Bearer {(SERVICE_ACCOUNT / 'token').read_text().strip()}",
            namespace=_own_namespace() or "default",
        )
    except OSError as error:
        raise SetupError(
            f"cannot read this pod's service account in {SERVICE_ACCOUNT}: {error.strerror}",
            fix="set automountServiceAccountToken: true on the pod, or pass --kubeconfig",
        ) from error


async def _from_kubeconfig(paths: str) -> Credentials:
    if not any(os.path.isfile(os.path.expanduser(path)) for path in paths.split(os.pathsep)):
        raise SetupError(
            f"there is no kubeconfig at {paths}",
            fix="pass --kubeconfig FILE, set KUBECONFIG, or run in a pod that has a service account",
        )
    from kubernetes_asyncio.client import Configuration
    from kubernetes_asyncio.config import load_kube_config

    found: Any = Configuration()
    try:
        loader = await load_kube_config(paths, client_configuration=found, persist_config=False)
        context = (loader.current_context or {}).get("context", {})
        return Credentials(
            server=found.host,
            tls=_tls(found.ssl_ca_cert, found.cert_file, found.key_file, bool(found.verify_ssl)),
            authorization=found.api_key.get("BearerToken", "").strip() or None,
            namespace=_own_namespace() or context.get("namespace") or "default",
            server_name=found.tls_server_name,
            proxy=getattr(loader, "proxy", None),
        )
    except Exception as error:  # the loader answers a malformed file with whatever its code runs into
        raise SetupError(
            f"cannot use the kubeconfig {paths}: {' '.join(str(error).split())[:300]}",
            fix="check it with `kubectl config view` and `kubectl version`",
        ) from error


def _tls(
    authority: str | None, certificate: str | None = None, key: str | None = None, verify: bool = True
) -> ssl.SSLContext:
    """The same context for as long as the files stay the same, since connections are pooled by it."""
    contents = tuple(Path(file).read_bytes() for file in (authority, certificate, key) if file)
    return _make_tls(authority, certificate, key, verify, contents)


@functools.lru_cache(maxsize=4)
def _make_tls(
    authority: str | None, certificate: str | None, key: str | None, verify: bool, _contents: object
) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=authority)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # older clusters' CAs have no key identifiers
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if certificate:
        context.load_cert_chain(certificate, key)
    return context
