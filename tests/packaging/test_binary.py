import pytest

from intel_k8s.cli.commands import COMMANDS
from tests.support import eventually, run


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_loads(binary, command):
    result = run(*command.split(), "--help", program=binary)
    assert (result.returncode, result.stderr) == (0, "")
    assert f"intel-k8s {command}" in result.stdout


def test_it_carries_the_samples_and_takes_its_role_from_its_name(binary, tmp_path):
    hook = tmp_path / "intel-sgx-epchook"
    hook.symlink_to(binary)
    assert run("--sample=sgx-server", program=hook).stdout == f"sgx.intel.com/epc={8 << 30}"


def test_sigterm_ends_it_with_0_and_nothing_stays_unpacked(binary, start, tmp_path):
    role = start("epc-hook", "-daemon", "--sample=sgx-server", program=binary, env={"TMPDIR": tmp_path})
    eventually(lambda: role.output)
    assert any(tmp_path.iterdir())
    assert role.stop() == 0
    assert not any(tmp_path.iterdir())
