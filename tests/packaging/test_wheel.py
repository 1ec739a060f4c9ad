import site
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests import REPOSITORY
from tests.cluster.tools import output
from tests.packaging.support import assert_the_tools_run, copy_checkout


def a_wheel(folder):
    output([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, REPOSITORY])
    return next(folder.glob("*.whl"))


def a_git_url(folder):
    return f"git+{copy_checkout(folder).as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_it_installs_and_runs_outside_the_checkout(tmp_path, source):
    output([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    python = tmp_path / "venv/bin/python"
    # Lend it our libraries. Their own .pth files are not read this way, so the checkout stays out.
    own = next(tmp_path.glob("venv/lib/*/site-packages"))
    (own / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    output([python, "-m", "pip", "install", *offline, source(tmp_path / "source")], cwd=tmp_path)

    location = output([python, "-c", "import intel_k8s; print(intel_k8s.__file__)"], cwd=tmp_path)
    assert Path(location).is_relative_to(own)
    assert_the_tools_run(python.with_name("intel-k8s"), tmp_path)


def test_every_dependency_is_pinned_for_the_image():
    lines = (REPOSITORY / "requirements.txt").read_text().splitlines()
    pins = dict(line.partition(";")[0].split("==") for line in lines if not line.startswith("#"))
    declared = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    for requirement in map(Requirement, declared):
        name = canonicalize_name(requirement.name)
        assert name in pins, f"pin {name}, and what it needs, in requirements.txt"
        assert pins[name] in requirement.specifier
