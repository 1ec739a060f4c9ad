"""Where the binary starts, once PyInstaller has unpacked Python and the libraries to a temporary folder."""

import os
import sys
import zipfile

CA_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",  # Debian, Ubuntu, Flatcar, Arch
    "/etc/pki/tls/certs/ca-bundle.crt",  # RHEL, Amazon Linux, Bottlerocket
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  # Fedora
    "/etc/ssl/ca-bundle.pem",  # SUSE
    "/etc/ssl/cert.pem",
)


def restore_environment() -> None:
    """Undo what PyInstaller's parent process did, so that the hooks that we run load their own libraries."""
    if (libraries := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
        os.environ["LD_LIBRARY_PATH"] = libraries
    else:
        os.environ.pop("LD_LIBRARY_PATH", None)
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]


def trust_the_hosts_authorities() -> None:
    """Our OpenSSL would look for them only where it was built."""
    if bundle := next(filter(os.path.isfile, CA_BUNDLES), None):
        os.environ.setdefault("SSL_CERT_FILE", bundle)


def unpack_package() -> None:
    """Our own package is a zip archive at the end of the executable (see build.py)."""
    folder = os.path.join(sys.prefix, "application")
    with zipfile.ZipFile(sys.executable) as archive:
        archive.extractall(folder)
    sys.path.insert(0, folder)


if __name__ == "__main__":
    restore_environment()
    trust_the_hosts_authorities()
    unpack_package()
    from intel_k8s.cli.main import main

    sys.exit(main())
