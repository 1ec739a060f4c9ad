import pytest

from intel_k8s.base.errors import SetupError, UsageError
from intel_k8s.nfd.master.config import Config
from tests.roles.nfd_master.environment import settings_of

TLS = "-ca-file=ca -cert-file=crt -key-file=key"
EVERY_KEY = """\
noPublish: true
autoDefaultNs: false
extraLabelNs: ["added.ns.io"]
denyLabelNs: ["*.denied.io"]
resourceLabels: ["vendor.io/slots"]
enableTaints: true
labelWhiteList: "^cpu"
resyncPeriod: 2h
nfdApiParallelism: 3
informerPageSize: 50
klog: {v: 4, addDirHeader: false}
leaderElection: {leaseDuration: 30s, renewDeadline: 20000000000, retryPeriod: 5s}
restrictions:
  disableLabels: true
  disableAnnotations: true
  disableExtendedResources: true
  denyNodeFeatureLabels: true
  allowOverwrite: false
  nodeFeatureNamespaceSelector:
    matchLabels: {Team: "1"}
    matchExpressions:
      - {key: tier, operator: NotIn, values: [a, b]}
      - {key: old, operator: DoesNotExist}
"""


@pytest.fixture
def read(tmp_path):
    def read(content, *words):
        (tmp_path / "master.conf").write_bytes(content if isinstance(content, bytes) else content.encode())
        return settings_of("-config", tmp_path / "master.conf", *words).read_config()

    return read


@pytest.mark.parametrize(
    ("words", "labeler", "http"),
    [
        ("", 0, [":8080"]),
        ("-port=9000", 0, [":9000"]),
        ("-metrics=8081 -grpc-health=8082", 0, [":8081"]),
        ("-port=0", 0, []),
        ("-grpc-port=9000", 9000, [":8080"]),
        ("-grpc-port=8080", 8080, [":8081"]),
        (TLS, 8080, [":8081"]),
        (f"{TLS} -port=9000 -metrics=9001", 9000, [":9001"]),
        (f"{TLS} -port=9000 -grpc-port=9001", 9001, [":9000"]),
        ("-prune", 0, []),
    ],
)
def test_ports(words, labeler, http):
    settings = settings_of(*words.split())
    assert (settings.labeler_port, list(settings.http_addresses())) == (labeler, http)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-ca-file=ca", "--cert-file is missing"),
        ("-ca-file=ca -cert-file=crt", "--key-file is missing"),
        ("-verify-node-name", "needs mutual TLS"),
        ("-enable-nodefeature-api=false", "add --grpc-port"),
        ("-feature-gates=Nothing=true", "unknown feature gate 'Nothing'"),
        ("-feature-gates=DisableAutoPrefix", "write DisableAutoPrefix=true"),
        ("-instance=a/b", "--instance"),
        ("-label-whitelist=(", "bad regexp"),
        ("-nfd-api-parallelism=0", "greater than 0"),
    ],
)
def test_wrong_flags_are_explained(words, cause):
    with pytest.raises(UsageError, match=cause):
        settings_of(*words.split())


def test_every_key_of_nfds_config_is_read(read):
    config, warnings = read(EVERY_KEY)
    assert warnings == []
    for section in (config, config.restrictions, config.leader_election):
        assert all(value != getattr(type(section)(), name) for name, value in section)
    assert config.leader_election.renew_deadline == 20
    assert str(config.restrictions.node_feature_namespace_selector) == "Team=1,tier notin (a,b),!old"
    assert (settings_of().verbosity(config), settings_of("-v=1").verbosity(config)) == (4, 1)


def test_flags_win_over_options_and_options_over_the_file(read):
    options = '{"RESYNCPERIOD": "1m", "informerPageSize": 7, "restrictions": {"disableLabels": false}}'
    flags = "-enable-taints=false", "-list-size=9", "-extra-label-ns=a.io,b.io", "-label-whitelist=x"
    config, _ = read(EVERY_KEY, "-options", options, *flags)
    assert (config.resync_period, config.informer_page_size, config.nfd_api_parallelism) == (60, 9, 3)
    policy = config.policy
    assert (policy.enable_taints, policy.disable_labels, policy.disable_resources) == (False, False, True)
    assert (policy.extra_label_namespaces, policy.label_whitelist) == ({"a.io", "b.io"}, "x")
    assert not read("", "-feature-gates=DisableAutoPrefix=true")[0].policy.auto_prefix


@pytest.mark.parametrize("content", ["", "# only a comment\n", "---\n", "restrictions:\n", "\ufeff\r\n"])
def test_an_empty_config_means_the_defaults(read, content):
    config, warnings = read(content)
    assert (config.model_dump(), warnings) == (Config().model_dump(), [])


def test_a_misspelt_key_is_pointed_out(read):
    [warning] = read("enableTaint: true\n")[1]
    assert "did you mean 'enableTaints'?" in warning


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: [\n", "master.conf, line 2"),
        ("- a\n", "is not a mapping"),
        (
            "noPublish: true\nrestrictions:\n  allowOverwrite: perhaps\n",
            "line 3: invalid restrictions.allowO",
        ),
        ("resyncPeriod: soon\n", "not a duration"),
        ("labelWhiteList: '('\n", "bad regexp"),
        ("leaderElection: {leaseDuration: 5s}\n", "leaseDuration must exceed"),
        ("restrictions: {nodeFeatureNamespaceSelector: {matchLabels: {a: 'b,c'}}}\n", "label 'a'"),
        (b"\xff\xff\x00", "not UTF-8"),
    ],
)
def test_a_wrong_config_is_explained(read, content, cause):
    with pytest.raises(SetupError, match=cause):
        read(content)


@pytest.mark.parametrize("item", ["null", "[b]", "{b: c}"])
def test_a_list_of_names_with_something_else_in_it_is_explained(read, item):
    with pytest.raises(SetupError, match=r"line 1: invalid extraLabelNs\[1\]: it should be a valid string"):
        read(f"extraLabelNs: [a, {item}]")
