"""A throw-away certificate authority."""

import datetime
import ipaddress
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

_SIGNING = x509.KeyUsage(True, False, False, False, False, True, True, False, False)


class KeyPair(NamedTuple):
    cert: Path
    key: Path


class Authority:
    def __init__(self, folder):
        self._folder = folder
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _subject("test cluster")
        extensions = [x509.BasicConstraints(ca=True, path_length=None), _SIGNING]
        self.cert = self._sign("ca", self._name, self._key, extensions).cert

    def issue(self, name, group=None, hosts=()):
        """A certificate for the user `name` in `group`, which also serves under the names in `hosts`."""
        extensions = [x509.SubjectAlternativeName([_host(host) for host in hosts])] if hosts else []
        key = ec.generate_private_key(ec.SECP256R1())
        return self._sign(name.replace(":", "-"), _subject(name, group), key, extensions)

    def _sign(self, stem, subject, key, extensions):
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        builder = x509.CertificateBuilder(
            self._name, subject, key.public_key(), x509.random_serial_number(), now - day, now + 30 * day
        )
        for extension in (
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
            *extensions,
        ):
            builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        pair = KeyPair(self._folder / f"{stem}.crt", self._folder / f"{stem}.key")
        pem = serialization.Encoding.PEM
        pair.cert.write_bytes(builder.sign(self._key, hashes.SHA256()).public_bytes(pem))
        pair.key.write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        return pair


def _subject(name, group=None):
    groups = [x509.NameAttribute(NameOID.ORGANIZATION_NAME, group)] if group else []
    return x509.Name([*groups, x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _host(host):
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
