import os
import ssl
import tempfile

from intel_k8s.base.pem import load_key_pair
from tests.cluster.pki import Authority


def test_a_key_loads_with_a_read_only_root_and_the_images_python(tmp_path, monkeypatch):
    pair = Authority(tmp_path).issue("server")
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", "/nonexistent")
    descriptors = os.listdir("/proc/self/fd")
    load_key_pair(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), pair.cert.read_bytes(), pair.key.read_bytes())
    assert len(os.listdir("/proc/self/fd")) <= len(descriptors)
