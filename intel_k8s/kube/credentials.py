"""Finding the API server and who we are to it.

HTTPS_PROXY is not obeyed: it is often injected into pods for other traffic. A kubeconfig's `proxy-url` is.
"""

import functools
import os
import ssl
from pathlib import Path
from typing import NamedTuple

from intel_k8s.base.errors import SetupError
from intel_k8s.base.pem import load_key_pair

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
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ.get("KUBERNETES_SERVICE_PORT", "443")
    try:
        return Credentials(
            server=f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}",
            tls=_tls((SERVICE_ACCOUNT / "ca.crt").read_bytes()),
            authorization=f"Bearer {(SERVICE_ACCOUNT / 'token').read_text().strip()}",
            namespace=_own_namespace() or "default",
        )
    except (OSError, ValueError) as error:
        raise SetupError(
            f"cannot read this pod's service account in {SERVICE_ACCOUNT}: {error}",
            fix="set automountServiceAccountToken: true on the pod, or pass --kubeconfig",
        ) from error


async def _from_kubeconfig(paths: str) -> Credentials:
    if not (files := list(filter(os.path.isfile, map(os.path.expanduser, paths.split(os.pathsep))))):
        raise SetupError(
            f"there is no kubeconfig at {paths}",
            fix="pass --kubeconfig FILE, set KUBECONFIG, or run in a pod that has a service account",
        )
    from intel_k8s.kube.kubeconfig import current_context  # a pod needs no YAML

    try:
        found = await current_context(files)
        return Credentials(
            server=found.server,
            tls=_tls(found.authority or None, found.certificate, found.key, found.verify),
            authorization=found.authorization,
            namespace=_own_namespace() or found.namespace or "default",
            server_name=found.server_name,
            proxy=found.proxy,
        )
    except Exception as error:  # the library answers a failed login with whatever its code runs into
        raise SetupError(
            f"cannot use the kubeconfig {paths}: {' '.join(str(error).split())[:300]}",
            fix="check it with `kubectl config view` and `kubectl version`",
        ) from error


@functools.lru_cache(maxsize=4)
def _tls(
    authority: bytes | None, certificate: bytes = b"", key: bytes = b"", verify: bool = True
) -> ssl.SSLContext:
    """The same context for the same contents, since connections are pooled by it."""
    # Python 3.13's default context would refuse older clusters' CAs, which have no key identifiers.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the cluster's CA may be an intermediate one
    if authority is None:
        context.load_default_certs()
    else:
        context.load_verify_locations(cadata=authority.decode("ascii", "ignore"))
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if certificate:
        load_key_pair(context, certificate, key or certificate)
    return context
