"""`make release` in a copy of the checkout, and what users do with its files."""

import json
import sys
from pathlib import Path

import pytest
import yaml

from intel_k8s import __version__
from tests.cluster.tools import conda_tool, output
from tests.packaging.support import assert_the_tools_run, copy_checkout
from tests.support import run

pytestmark = [pytest.mark.release, pytest.mark.timeout(2400)]

IMAGE = "registry.example.com/intel-k8s:1"
NAME = f"intel-k8s-{__version__}"
PARTS = ("default", "agent", "epc-register", "nfd")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def dist(checkout):
    output(["make", "release", f"IMAGE={IMAGE}", f"PYTHON={sys.executable}"], cwd=checkout)
    return checkout / "dist"


def test_every_file_has_its_checksum(dist):
    checked = {
        line.removesuffix(": OK") for line in output(["sha256sum", "-c", "SHA256SUMS"], cwd=dist).splitlines()
    }
    assert checked == {path.name for path in dist.iterdir()} - {"SHA256SUMS"}
    assert checked == {
        f"intel_k8s-{__version__}-py3-none-any.whl",
        f"{NAME}.tgz",
        f"{NAME}-linux-amd64",
        *(f"{NAME}-{part}.yaml" for part in (*PARTS, "crds")),
    }


def test_the_binary_scans(dist):
    scan = run("scan", "--sample=sgx-server", "-o", "json", program=dist / f"{NAME}-linux-amd64")
    assert json.loads(scan.stdout)["resources"]["sgx.intel.com/enclave"] == "110"


def test_the_manifests_and_the_chart_name_the_image(dist):
    texts = [(dist / f"{NAME}-{part}.yaml").read_text() for part in PARTS]
    texts.append(
        output(
            [conda_tool("kubernetes-helm", "helm"), "template", dist / f"{NAME}.tgz", "--kube-version=1.30.0"]
        )
    )
    for text in texts:
        pods = [
            each["spec"]["template"]["spec"]
            for each in yaml.safe_load_all(text)
            if each and "template" in each.get("spec", ())
        ]
        assert {container["image"] for pod in pods for container in pod["containers"]} == {IMAGE}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_it_with_the_newest_libraries(dist, checkout, tmp_path, source):
    output([sys.executable, "-m", "venv", tmp_path / "venv"])
    programs = Path(tmp_path, "venv/bin")
    output(
        [
            programs / "pip",
            "install",
            next(dist.glob("*.whl")) if source == "wheel" else f"git+{checkout.as_uri()}",
        ]
    )
    assert_the_tools_run(programs / "intel-k8s", tmp_path)
