"""The binary goes onto hosts, which have an older glibc than our image and keep their files elsewhere."""

import json
import shutil

import pytest

from tests.cluster.processes import run_to_end
from tests.cluster.tools import conda_environment, require_root
from tests.packaging.elf import assert_needs_only_old_glibc
from tests.support import eventually, run

CA_BUNDLES = {
    "Debian": "etc/ssl/certs/ca-certificates.crt",
    "RHEL": "etc/pki/tls/certs/ca-bundle.crt",
    "Fedora": "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "SUSE": "etc/ssl/ca-bundle.pem",
}
_ENTER = """
    mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
    exec env -i "$(command -v chroot)" "$0" "$@"
"""


@pytest.fixture(scope="module")
def root(binary, tmp_path_factory):
    """A root with the binary, the glibc 2.28 of AlmaLinux 8 and zlib, and nothing else."""
    require_root()
    root = tmp_path_factory.mktemp("old")
    for folder in ("dev", "proc", "tmp"):
        (root / folder).mkdir()
    shutil.copytree(
        next(conda_environment("sysroot_linux-64=2.28").glob("*/sysroot/lib64")),
        root / "lib64",
        ignore=shutil.ignore_patterns("*.a", "locale", "gconv"),
        symlinks=True,
    )
    shutil.copy(conda_environment("libzlib") / "lib/libz.so.1", root / "lib64")
    shutil.copy(binary, root)
    return root


def run_in(root, *argv):
    return run_to_end(["unshare", "--mount", "sh", "-c", _ENTER, str(root), *argv], check=False)


def test_no_part_needs_a_symbol_newer_than_glibc_2_28(binary, start, tmp_path):
    role = start("epc-hook", "-daemon", "--sample=sgx-server", program=binary, env={"TMPDIR": tmp_path})
    try:
        eventually(lambda: role.output)
        assert_needs_only_old_glibc([binary, *tmp_path.rglob("*.so*")], "EM_X86_64")
    finally:
        role.stop()  # killing the binary's first process would leave its child


def test_it_scans_under_glibc_2_28_as_it_does_here(root):
    assert "version 2.28" in run_in(root, "/lib64/libc.so.6").stdout
    words = ("scan", "--sample=everything", "--node-name=a", "-o", "json")
    there = run_in(root, "/intel-k8s", *words)
    assert there.returncode == 0, there.stderr
    assert json.loads(there.stdout) == json.loads(run(*words).stdout)


def test_every_role_loads_under_glibc_2_28(root):
    result = run_in(
        root, "/intel-k8s", "--role=device-plugin,nfd-worker,nfd-master,webhook,operator", "--help"
    )
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("system", [*CA_BUNDLES, "none"])
def test_a_kubeconfig_with_no_authority_trusts_the_hosts(root, api, system):
    config = json.loads(api.kubectl("config", "view", "--flatten", "--output=json"))
    del config["clusters"][0]["cluster"]["certificate-authority-data"]
    (root / "kubeconfig").write_text(json.dumps(config))
    shutil.rmtree(root / "etc", ignore_errors=True)
    if system in CA_BUNDLES:
        (bundle := root / CA_BUNDLES[system]).parent.mkdir(parents=True)
        shutil.copy(api.ca_file, bundle)
    result = run_in(root, "/intel-k8s", "status", "--kubeconfig=/kubeconfig", "-o", "json")
    if system in CA_BUNDLES:
        assert "installed" in result.stdout, result.stderr
    else:
        assert "certificate" in result.stderr
