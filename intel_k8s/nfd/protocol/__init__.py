"""The gRPC Labeler of NFD up to v0.16. `make stubs` generates the Python from the .proto file."""

from typing import NamedTuple


class TlsFiles(NamedTuple):
    """What either side needs for mutual TLS, in PEM."""

    ca: bytes
    certificate: bytes
    key: bytes
