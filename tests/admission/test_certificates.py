import base64
from pathlib import Path

import pytest
import yaml

from intel_k8s.admission import certificates
from intel_k8s.base.errors import SetupError
from intel_k8s.manifests.webhook import registration

FORMAT_1 = yaml.safe_load(Path(__file__).with_name("secret-format-1.yaml").read_text())


def edited(name, value):
    return FORMAT_1 | {"data": FORMAT_1["data"] | {name: base64.b64encode(value).decode()}}


def test_a_secret_in_format_1_opens_and_is_written_back_the_same():
    stored = certificates.read_secret(FORMAT_1)
    assert stored.current.hosts == {"intel-k8s-webhook.intel-k8s.svc"}
    assert (stored.current.issued, stored.current.expires) == (946771200, 946857600)
    assert stored.authorities == (stored.current.authority, stored.previous.authority)
    assert certificates.secret_data(stored) == FORMAT_1["data"]


def test_a_later_format_is_not_taken_for_damage():
    with pytest.raises(SetupError, match="a later release's format"):
        certificates.read_secret(edited("format", b"2"))


@pytest.mark.parametrize("name", ["tls.crt", "tls.key", "previous.key"])
def test_damage_is_noticed(name):
    with pytest.raises(ValueError, match="PEM"):
        certificates.read_secret(edited(name, b"junk"))


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("", "intel-k8s-webhook.ours.svc"),
        ("https://Hooks.example.com:9443/", "hooks.example.com"),
        ("https://[0:0::1]", "::1"),
    ],
)
def test_a_certificate_serves_the_host_that_is_called_until_it_expires(url, host):
    hosts = certificates.hosts_called(registration("ours", url=url))
    issued = certificates.issue(hosts, now=10_000, lifetime=100)
    assert hosts == issued.hosts == {host}
    assert [issued.serves(hosts, now) for now in (0, 9_000, 10_099, 10_100)] == [False, True, True, False]
    assert not issued.serves({"other"}, 10_000)
