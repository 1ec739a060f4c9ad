"""The certificate that the server presents, which can be changed while it runs."""

import asyncio
import logging
import ssl
from typing import NamedTuple

from intel_k8s.base.errors import SetupError
from intel_k8s.base.logs import ProblemLog
from intel_k8s.base.pem import load_key_pair

log = logging.getLogger(__name__)

POLL_SECONDS = 1  # a mounted Secret changes by a swap of links, which reading again is sure to see
MAX_PEM_BYTES = 1 << 20


class KeyPair(NamedTuple):
    """In PEM."""

    chain: bytes
    key: bytes


class Identity:
    """Each pair gets a context of its own: loading a bad pair into a live one would break handshakes."""

    def __init__(self) -> None:
        self.pair: KeyPair | None = None
        self.listening_context = self._context = _empty_context()
        self.listening_context.sni_callback = self._choose  # called whether or not the client names a host

    def use(self, pair: KeyPair) -> None:
        """Raises ValueError, and then nothing has changed."""
        self._context, self.pair = context_for(pair), pair

    def _choose(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = self._context


def context_for(pair: KeyPair) -> ssl.SSLContext:
    """Raises ValueError."""
    context = _empty_context()
    try:
        load_key_pair(context, *pair)
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise ValueError("the key does not belong to the certificate") from error
        raise ValueError(
            error.reason or "they are not a certificate and an unencrypted key in PEM"
        ) from error
    return context


def _empty_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    return context


class CertificateFiles:
    def __init__(self, identity: Identity, certificate: str, key: str) -> None:
        self._identity = identity
        self._paths = certificate, key

    def load(self) -> bool:
        """Whether the files had changed."""
        try:
            pair = KeyPair(*map(_read, self._paths))
            if pair == self._identity.pair:
                return False
            self._identity.use(pair)
        except (OSError, ValueError) as error:
            raise SetupError(
                f"cannot use the TLS files {' and '.join(self._paths)}: {error}",
                fix="give a readable certificate and its unencrypted key, both in PEM",
            ) from error
        return True

    async def follow(self) -> None:
        problems = ProblemLog(log)
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if self.load():
                    log.info("now serving the new certificate in %s", self._paths[0])
                problems.report([])
            except SetupError as error:
                problems.report([f"{error.cause}; still serving the previous certificate"])


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(MAX_PEM_BYTES)
