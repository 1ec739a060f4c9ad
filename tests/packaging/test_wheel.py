import json
import site
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests import REPOSITORY
from tests.cluster.tools import output
from tests.support import run


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    output([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, REPOSITORY])
    output([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    python = tmp_path / "venv/bin/python"
    output([sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl")])
    # Lend it our libraries. Their own .pth files are not read this way, so the checkout stays out.
    own = next(tmp_path.glob("venv/lib/*/site-packages"))
    (own / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    location = output([python, "-c", "import intel_k8s; print(intel_k8s.__file__)"], cwd=tmp_path)
    assert Path(location).is_relative_to(own)
    scan = run(
        "scan", "--sample=sgx-server", "-o", "json", program=python.with_name("intel-k8s"), cwd=tmp_path
    )
    assert scan.returncode == 0, scan.stderr
    assert json.loads(scan.stdout)["resources"]["sgx.intel.com/enclave"] == "110"


def test_every_dependency_is_pinned_for_the_image():
    lines = (REPOSITORY / "requirements.txt").read_text().splitlines()
    pins = dict(line.partition(";")[0].split("==") for line in lines if not line.startswith("#"))
    declared = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    for requirement in map(Requirement, declared):
        name = canonicalize_name(requirement.name)
        assert name in pins, f"pin {name}, and what it needs, in requirements.txt"
        assert pins[name] in requirement.specifier
