"""Finds the real programs that tests need, and keeps those that we fetch or build in a cache folder."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import unittest
from pathlib import Path

KUBERNETES_VERSION = os.environ.get("KUBERNETES_VERSION") or "1.34.3"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "intel-k8s"

_CONDA_PACKAGES = {
    "etcd": "etcd",
    "kubectl": f"kubernetes-client={KUBERNETES_VERSION}",
    "kube-apiserver": f"kubernetes-server={KUBERNETES_VERSION}",
    "kube-controller-manager": f"kubernetes-server={KUBERNETES_VERSION}",
    "kube-scheduler": f"kubernetes-server={KUBERNETES_VERSION}",
    "kubelet": f"kubernetes-node={KUBERNETES_VERSION}",
    "kube-proxy": f"kubernetes-node={KUBERNETES_VERSION}",
}


quick = False  # set by `pytest --quick`


def skip_if_quick(need):
    if quick:
        raise unittest.SkipTest(f"this needs {need}, so `make test` runs it")


def unavailable(message):
    """Skip the test that needs something we cannot have. CI must have everything, so there it fails."""
    if os.environ.get("CI") == "true":
        raise RuntimeError(message)
    raise unittest.SkipTest(message)


def require_root(*programs):
    """Skip unless we are root and have these programs from the Debian packages in .ci/run."""
    skip_if_quick("root")
    if os.geteuid() != 0:
        unavailable("this needs root, to make namespaces: run it with sudo")
    if missing := [program for program in programs if not shutil.which(program)]:
        unavailable(f"{', '.join(missing)} not found: install the Debian packages listed in .ci/run")


def urgent(argv):
    """A build that tests wait for goes ahead of the tests that run meanwhile."""
    return ["nice", "--adjustment=-10", *argv]


def output(argv, **options):
    """Run a command and return what it printed. A failure carries everything that it said."""
    argv = [str(word) for word in argv]
    done = subprocess.run(argv, capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(argv)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def locked(name):
    """Keep other test processes away from one part of the cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name, build):
    """The cache's folder `name`. The first caller makes it with `build(folder)` while the others wait."""
    skip_if_quick("a download")
    folder = CACHE / name
    complete = folder / ".complete"
    with locked(name):
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
        complete.touch()
    return folder


def conda_tool(package, program):
    """The path of `program`: from KUBEBUILDER_ASSETS or PATH, else from this conda-forge package."""
    skip_if_quick(program)
    assets = os.environ.get("KUBEBUILDER_ASSETS")
    if found := (assets and shutil.which(program, path=assets)) or shutil.which(program):
        return Path(found)
    return conda_environment(package, program) / "bin" / program


def conda_environment(package, program=None):
    """The folder in which this conda-forge package is installed."""
    otherwise = f"put {program} on PATH, or " if program else ""

    def install(prefix):
        installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if not installer:
            unavailable(f"{package} not found: {otherwise}install micromamba to have it fetched")
        try:
            with locked("conda"):  # installers share a package cache
                channel = "--override-channels", "-c", "conda-forge"
                output([installer, "create", "-qy", "-p", prefix, *channel, package])
        except RuntimeError as error:
            unavailable(f"{package} could not be fetched: {otherwise}mend this: {error}")

    return cached(package.replace("=", "-"), install)


def kubernetes_tool(program):
    return conda_tool(_CONDA_PACKAGES[program], program)
