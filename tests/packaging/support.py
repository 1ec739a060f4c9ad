"""A checkout to install from, and what an installed command must be able to do."""

import json
import shutil

from tests import REPOSITORY
from tests.cluster.tools import output
from tests.support import run


def copy_checkout(folder):
    """A Git repository whose one commit is the working tree as it is now."""
    names = output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=REPOSITORY)
    for name in names.split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"]
    for words in (["init"], ["add", "."], ["commit", "--message=The working tree"]):
        output([*git, *words], cwd=folder)
    return folder


def assert_the_tools_run(program, folder):
    """They read files that are not Python, which a package can leave out."""

    def printed(*words, code=0):
        result = run(*words, program=program, cwd=folder)
        assert (result.returncode, "Traceback" in result.stderr) == (code, False), result.stderr
        return result.stdout

    scan = json.loads(printed("scan", "--sample=everything", "-o", "json"))
    assert scan["resources"]["sgx.intel.com/enclave"] == "110"
    (folder / "values.yaml").write_text("part: agent\nimage: example.com/a:1\n")
    manifests = printed("manifests", "--values=values.yaml")
    assert "image: example.com/a:1" in manifests
    assert manifests == run("manifests", "--values=values.yaml", cwd=folder).stdout
    doctor = json.loads(printed("doctor", "--sample=sgx-disabled", "-o", "json", code=1))
    assert "sgx-disabled" in [finding["code"] for finding in doctor["findings"]]
