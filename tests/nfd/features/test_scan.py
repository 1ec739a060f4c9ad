"""Features and labels in `scan`, and their replay from a snapshot."""

import json
import sys

from intel_k8s.host.samples import load_sample
from intel_k8s.host.snapshot import read_snapshot
from intel_k8s.nfd.features.settings import DEFAULT_CONFIG
from tests.nfd.features.support import FILES, RULES, F
from tests.nfd.features.test_sources import USB
from tests.support import assert_explained, eventually, lay_out, run, run_json

RULE = """
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata: {name: mine}
spec:
  rules:
    - name: enclaves
      labels: {example.com/epc: "@cpu.security.sgx.epc", kubernetes.io/refused: "x"}
      annotations: {note: "has SGX"}
      taints: [{key: example.com/sgx, effect: NoSchedule}]
      extendedResources: {example.com/slots: "4"}
      matchFeatures: [{feature: cpu.security, matchExpressions: {sgx.enabled: {op: IsTrue}}}]
"""


def test_given_rules_apply_beside_our_own(tmp_path):
    (tmp_path / "rule.yaml").write_text(RULE)
    (tmp_path / "worker.yaml").write_text("- {name: old, matchOn: [{nodename: ['^rack-']}]}")
    rules = "--rules", tmp_path / "rule.yaml", "--rules", tmp_path / "worker.yaml"
    result = run(
        "scan", "--sample", "sgx-server", "--node-name", "rack-1", "--sources=local", *rules, "-o", "json"
    )
    offer = json.loads(result.stdout)
    assert offer["labels"] == {
        "example.com/epc": str(8 << 30),
        F + "custom-old": "true",
        "intel.feature.node.kubernetes.io/sgx": "true",
    }
    assert offer["annotations"] == {F + "note": "has SGX"}
    assert offer["taints"] == [{"key": "example.com/sgx", "effect": "NoSchedule"}]
    assert {"example.com/slots": "4", "sgx.intel.com/epc": str(8 << 30)}.items() <= offer["resources"].items()
    assert "'kubernetes.io/refused' is left out" in result.stderr


def test_the_text_form_has_features_labels_and_the_hint(tmp_path):
    lay_out(tmp_path, f"/etc/os-release = ID=plain\n{FILES}/a = not a label")
    result = run("scan", "--host-root", tmp_path)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["system.osrelease", "ID=plain"] in rows
    assert [F + "system-os_release.ID", "plain"] in rows
    assert "--sample" in result.stdout


def test_a_broken_config_is_explained(tmp_path):
    lay_out(tmp_path, f"{DEFAULT_CONFIG} = core: [")
    assert_explained(run("scan", "--host-root", tmp_path), "nfd-worker.conf, line ")


def test_scan_loads_no_library_of_the_roles():
    result = run("-X", "importtime", "-m", "intel_k8s", "scan", program=sys.executable)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "intel_k8s.nfd.features.cpu" in loaded
    assert loaded.isdisjoint({"grpc", "aiohttp", "rich", "prometheus_client"})


def test_this_machine_replays_from_its_snapshot(tmp_path):
    def scan(*machine):
        offer = run_json("scan", "--legacy", "--options", "sources: {local: {hooksEnabled: false}}", *machine)
        dmi = offer["features"]["attributes"].get("system.dmiid", {}).get("elements", {})
        for redacted in [
            dmi,
            *(usb["attributes"] for usb in offer["features"]["instances"]["usb.device"]["elements"]),
        ]:
            for name in ("board_asset_tag", "chassis_asset_tag", "serial"):
                redacted.pop(name, None)
        del offer["features"]["instances"]["network.virtual"]  # containers come and go
        return offer

    def replays():
        (archive := tmp_path / "here.tar.gz").unlink(missing_ok=True)
        assert run("snapshot", archive).returncode == 0
        assert scan("--host-root", archive) == scan()
        return True

    eventually(replays)  # another test may make the kernel load a module between the two


def test_a_snapshot_covers_what_its_own_config_switches_off_and_keeps_no_secrets(tmp_path):
    root = lay_out(tmp_path / "root", load_sample("sgx-server"))
    lay_out(
        root,
        f"""{USB}
        /proc/modules = idxd 1 0 - Live 0xffffffffc0a01000
        /sys/class/iommu/dmar0/
        /opt/kconfig = CONFIG_PREEMPT=y
        {DEFAULT_CONFIG} =
        | core: {{featureSources: [kernel]}}
        | sources: {{kernel: {{kconfigFile: /opt/kconfig}}}}
        {FILES}/a = from-file
        {RULES}/more/a = [{{name: rule, labels: {{from-rule: "1"}}}}]
        """,
    )
    archive = tmp_path / "node.tar.gz"
    assert run("snapshot", "--host-root", root, archive).returncode == 0
    everything = "--legacy", "--feature-sources=all", "--options", "sources: {kernel: {kconfigFile: ''}}"
    for flags, label in (((), "kernel-config.PREEMPT"), (everything, "a-from-file")):
        original, replay = (
            run("scan", "--host-root", each, *flags, "-o", "json").stdout for each in (root, archive)
        )
        assert replay == original.replace("ABC123", "REDACTED")
        assert F + label in replay
    assert read_snapshot(str(archive))["/proc/modules"].data == b"idxd 1 0 - Live 0x0\n"
