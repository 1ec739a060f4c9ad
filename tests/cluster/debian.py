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

    def fetch(folder):
        scratch = folder / "apt"
        (scratch / "lists/partial").mkdir(parents=True)
        (scratch / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {_mirror()} trixie main\n")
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
            output([*apt, "download", f"{package}/trixie"], cwd=scratch)
        except RuntimeError as error:
            unavailable(f"{package} comes from Debian 13's archive, which apt must reach: {error}")
        output(["dpkg-deb", "--extract", *scratch.glob("*.deb"), folder])
        shutil.rmtree(scratch)

    return cached(f"{package}-trixie", fetch) / "usr/bin"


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
