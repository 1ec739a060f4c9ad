"""What tests take from Debian's archive without installing it."""

import re
import shutil

from tests.cluster.tools import cached, output, unavailable, urgent

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def _mirror():
    """The one that this machine's own apt uses."""
    mirrors = output(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).split()
    if not mirrors:
        unavailable("apt knows no Debian mirror; on Debian 12, run `apt-get update`")
    return mirrors[0]


def containerd_programs():
    """The folder with Debian 13's containerd and ctr. Debian 12's, 1.6, silently ignores CDI devices."""
    return debian_programs("containerd")


def debian_programs(package):
    """The folder with the programs of a package from Debian 13."""
    request = ["download", f"{package}/trixie"]
    return cached(f"{package}-trixie", lambda folder: unpack(folder, ["trixie"], request)) / "usr/bin"


def unpack(folder, suites, request):
    """Unpack in `folder` the packages that `apt-get REQUEST` downloads from these suites."""
    scratch = folder / "apt"
    (scratch / "lists/partial").mkdir(parents=True)
    (scratch / "archives/partial").mkdir(parents=True)
    sources = [f"deb [signed-by={_KEYRING}] {_mirror()} {suite} main\n" for suite in suites]
    (scratch / "sources.list").write_text("".join(sources))
    apt = [
        "apt-get",
        f"-oDir::Etc::SourceList={scratch}/sources.list",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={scratch}/lists",
        f"-oDir::Cache={scratch}",
        "-oAcquire::Languages=none",
    ]
    try:
        output([*apt, "update"])
        output([*apt, *request], cwd=scratch)
    except RuntimeError as error:
        unavailable(f"{request[-1]} comes from Debian's archive, which apt must reach: {error}")
    for package in scratch.rglob("*.deb"):
        output(["dpkg-deb", "--extract", package, folder])
    shutil.rmtree(scratch)


def debian_root(target, *options):
    """Make a Debian 12 root at `target`, a folder or a .tar file. `options` are mmdebstrap's."""
    settings = output(["apt-config", "dump"]).splitlines()
    mirror_settings = [line for line in settings if re.match(r"Acquire::(Check-|https?::Proxy)", line)]
    command = [
        *("unshare", "--mount", "--pid", "--kill-child", "--mount-proc", "mmdebstrap", "--mode=root"),
        *(f"--aptopt={line}" for line in mirror_settings),
        *(f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "info", "locale", "man")),
        "--dpkgopt=force-unsafe-io",
        *options,
        *("bookworm", target, f"deb [signed-by={_KEYRING}] {_mirror()} bookworm main"),
    ]
    output(urgent(command))
