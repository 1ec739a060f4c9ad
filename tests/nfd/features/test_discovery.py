"""Choosing sources, the config, custom rules, and what stays when a source fails."""

import shutil

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.host.machine import FolderHost
from intel_k8s.nfd.features.discovery import Discovery
from intel_k8s.nfd.features.settings import DiscoverySettings
from tests.nfd.features.support import FILES, RULES, F, config, discover, labels, pci
from tests.support import lay_out

MACHINE = f"""
    /sys/block/nvme0n1/queue/rotational = 0
    /sys/class/iommu/dmar0/
    {FILES}/a = example.com/from-file
    {pci("0000:00:02.0", "0300")}
"""
GPU, DISK, FROM_FILE = "pci-0300_8086.present", "storage-nonrotationaldisk", "example.com/from-file"
IS_GPU = "{feature: pci.device, matchExpressions: {class: 0300}}"
ON_GPU = f"[{{name: gpu, labels: {{on-gpu: yes}}, matchFeatures: [{IS_GPU}]}}]"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, [GPU, DISK, FROM_FILE]),
        ({"label_sources": "all,-pci, iommu"}, ["iommu-enabled", DISK, FROM_FILE]),
        ({"label_sources": "-pci,pci"}, [GPU]),
        ({"feature_sources": "storage"}, [DISK]),
        ({"sources": "fake,panic_fake,nonsense"}, [f"fake-fakefeature{n}" for n in (1, 2, 3)]),
        ({"label_whitelist": "^from|disk"}, [DISK, FROM_FILE]),
        ({"options": "core: {sources: [pci], labelSources: [storage]}"}, [GPU]),
        ({"options": "core: {sources: [pci]}", "label_sources": "storage"}, [DISK]),
        ({"options": '{"CORE": {"labelwhitelist": "pci"}}'}, [GPU]),
    ],
)
def test_which_labels_are_given(flags, expected):
    assert list(labels(discover(MACHINE, **flags))) == expected


def test_features_stay_when_their_labels_are_off():
    assert discover(MACHINE, label_sources="local").features == discover(MACHINE).features


def test_withheld_features_still_serve_the_workers_own_rules():
    found = discover(MACHINE, f"sources: {{custom: {ON_GPU}}}", no_publish_features="pci.*,storage.block")
    assert found.features.instances.keys().isdisjoint({"pci.device", "storage.block"})
    assert {GPU, "on-gpu"} <= labels(found).keys()
    assert "rules cannot see pci.*, storage.block" in found.problems[0]


def test_options_lie_over_the_file_key_by_key():
    settings = DiscoverySettings(options="core: {noPublish: true}")
    parsed, warnings = settings.parse_config(b"core:\n  sleepInterval: 90s\n  noPublish: no\n  sleep: 1")
    assert (parsed.core.sleep_interval, parsed.core.no_publish) == (90, True)
    assert "'core.sleep' is ignored" in warnings[0]


@pytest.mark.parametrize("content", [None, b"", b"# only\n# comments\n", b"core:\nsources:\n  cpu:\n"])
def test_an_empty_config_means_the_defaults(content):
    assert DiscoverySettings().parse_config(content) == (config(), [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("core:\n  noPublish: [\n", "line 3"),
        ("core:\n  labelWhiteList: '('", "line 2: invalid core.labelWhiteList: bad regexp"),
        ("core:\n  ownerRefs: [pod, pod]", "name each owner once"),
        (
            "sources:\n  pci:\n    deviceClassWhitelist: 03",
            "line 3: invalid sources.pci.deviceClassWhitelist",
        ),
    ],
)
def test_a_bad_config_names_its_place(content, cause):
    with pytest.raises(SetupError, match=r"my\.conf") as raised:
        DiscoverySettings(config="my.conf").parse_config(content.encode())
    assert cause in raised.value.cause


def test_custom_rules_run_in_order_and_a_broken_one_is_dropped_alone():
    def after(earlier, name):
        term = f"{{feature: rule.matched, matchExpressions: [{earlier}]}}"
        return f"[{{name: {name}, labels: {{{name}: set}}, matchFeatures: [{term}]}}]"

    found = discover(
        f"""{MACHINE}
        {RULES}/1.yaml = {after("on-gpu", "second")}
        {RULES}/2/a.yaml = {after("second", "third")}
        {RULES}/2/deeper/a.yaml = {after("second", "too-deep")}
        {RULES}/.hidden = {after("second", "hidden")}
        {RULES}/3.yaml = [unclosed
        {RULES}/4.yaml = [{{name: typo, lables: {{a: b}}}}]
        {RULES}/5.yaml = [{{name: old, matchOn: [{{pciId: {{vendor: [8086]}}}}]}}]
        """,
        f"sources: {{custom: {ON_GPU}}}",
        label_sources="custom",
    )
    assert found.labels == {"on-gpu": "yes", "second": "set", "third": "set", "custom-old": "true"}
    assert "3.yaml, line " in found.problems[0]
    assert "did you mean 'labels'" in found.problems[1]


def spoil(folder):
    """A file where a folder belongs cannot be listed, even by root."""
    shutil.rmtree(folder)
    folder.touch()


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("withheld", ["", "*"])
@pytest.mark.parametrize(
    ("source", "folder"), [("pci", "/sys/bus/pci/devices"), ("local", FILES), ("custom", RULES)]
)
def test_a_source_that_fails_keeps_what_it_gave(tmp_path, source, folder, withheld, restart):
    host = FolderHost(str(lay_out(tmp_path, f"{MACHINE}\n{RULES}/a = {ON_GPU}")))
    discovery, settings = Discovery(host, "node"), config(no_publish_features=withheld)
    before = discovery.run(settings)
    spoil(tmp_path / folder[1:])
    (tmp_path / "sys/block/nvme0n1/queue/rotational").write_text("1")
    if restart:
        discovery = Discovery(host, "node")
        discovery.adopt(before.features, before.labels)
    for _ in range(2):
        after = discovery.run(settings)
        assert after.failed == {source}
        assert after.labels == {key: value for key, value in before.labels.items() if key != F + DISK}
        assert after.features.instances.get("pci.device") == before.features.instances.get("pci.device")


def test_a_source_that_finds_nothing_gives_nothing(tmp_path):
    discovery = Discovery(FolderHost(str(lay_out(tmp_path, MACHINE))), "node")
    assert GPU in labels(discovery.run(config()))
    shutil.rmtree(tmp_path / "sys/bus/pci")
    assert GPU not in labels(discovery.run(config()))


def test_one_unreadable_file_leaves_the_rest_of_its_source_fresh():
    found = discover("/proc/modules/\n/proc/sys/kernel/osrelease = 6.1.0")
    assert labels(found)["kernel-version.major"] == "6"
    assert found.problems == [
        "kernel: the source failed, so what it gave before stays: cannot read /proc/modules: Is a directory"
    ]
