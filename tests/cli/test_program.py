"""The installed command: choosing roles, exit codes, and failures told as cause and fix."""

import json
import socket
import subprocess
import sys

import pytest

from intel_k8s import __version__
from intel_k8s.cli.commands import COMMANDS, ORIGINAL_NAMES
from tests import REPOSITORY
from tests.support import PROGRAM, assert_explained, eventually, free_port, http_get, metric, run


def test_help_lists_every_command_and_imports_no_library():
    result = run("-X", "importtime", "-m", "intel_k8s", "--help", program=sys.executable)
    assert result.returncode == 0
    assert all(name in result.stdout for name in COMMANDS)
    assert "pydantic" not in result.stderr
    assert run("--version").stdout == f"intel-k8s {__version__}\n"


def test_an_originals_name_or_a_variable_chooses_the_role(tmp_path):
    (tmp_path / "intel-sgx-epchook").symlink_to(PROGRAM)
    by_name = run("-affirm", "-sample", "sgx-legacy", program=tmp_path / "intel-sgx-epchook")
    by_variable = run(env={"INTEL_K8S_ROLE": "epc-hook", "INTEL_K8S_SAMPLE": "sgx-legacy"})
    assert by_name.stdout == by_variable.stdout == "sgx.intel.com/epc=98041856"


def test_every_originals_defaults_are_settings_of_its_role():
    for role, defaults in ORIGINAL_NAMES.values():
        assert defaults.keys() <= COMMANDS[role].load().Settings.model_fields.keys()


@pytest.mark.parametrize(
    ("line", "cause", "code"),
    [
        ("scna", "unknown command 'scna'", 2),
        ("--role device-plugin,nope", "unknown role 'nope'", 2),
        ("scan --sample nope", "no sample named 'nope'", 2),
        ("scan --host-root /nonexistent", "does not exist", 1),
        ("device-plugin -enclave-limit -1", "invalid value '-1' for --enclave-limit", 2),
        ("device-plugin -provision-limit 99999999999", "less than or equal to 65536", 2),
        ("device-plugin -devices dlb", "DLB is not supported", 2),
        (f"device-plugin --plugin-dir /{'x' * 100}", "too long", 2),
        ("snapshot /nonexistent/s.tar.gz --sample sgx-server", "cannot write", 1),
    ],
)
def test_failures_are_explained(line, cause, code):
    result = run(*line.split())
    assert_explained(result, cause, code)
    assert len(result.stderr.splitlines()) == 2


def test_a_garbled_cpuid_file_is_explained_and_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "cpuid.txt").write_text("CPU:\n\x1b[2J\n")
    result = run("scan", "--host-root", tmp_path)
    assert_explained(result, "cpuid.txt, line 2")
    assert "\x1b" not in result.stderr


def test_scan_of_a_machine_without_devices_points_to_the_samples(tmp_path):
    result = run("scan", "--host-root", tmp_path)
    assert result.returncode == 0
    assert "No Intel devices" in result.stdout
    assert "--sample" in result.stdout


def test_when_one_role_fails_for_good_the_process_ends(short_dir):
    roles = ["--role", "device-plugin,epc-hook", f"--device-plugin.plugin-dir={short_dir}"]
    assert_explained(run(*roles, "--sample=sgx-disabled", "--epc-hook.affirm"), "SGX EPC is not available")


def test_several_roles_share_health_and_report_to_systemd(start, short_dir):
    port = free_port()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{short_dir}/notify")
        systemd.settimeout(60)
        process = start(
            *(
                "--role=device-plugin,epc-hook",
                f"--device-plugin.plugin-dir={short_dir}",
                "--sample=sgx-server",
            ),
            *(f"--metrics-bind-address=127.0.0.1:{port}", "--log-format=json"),
            env={"NOTIFY_SOCKET": f"{short_dir}/notify", "WATCHDOG_USEC": "300000"},
        )
        heard = set()
        eventually(lambda: heard.add(systemd.recv(100)) or heard == {b"READY=1", b"WATCHDOG=1"})

    assert http_get(port, "/healthz")[0] == http_get(port, "/readyz")[0] == 200
    assert metric(port, "intel_k8s_role_ready") == 2
    taken = run("epc-hook", f"--metrics-bind-address=127.0.0.1:{port}")
    assert_explained(taken, "cannot serve health and metrics")
    assert process.stop() == 0  # it was still running, although the hook had finished
    assert all(json.loads(line)["message"] for line in process.log.splitlines())


def test_the_grpc_stubs_are_current(tmp_path):
    sources = [str(path.relative_to(REPOSITORY)) for path in REPOSITORY.glob("intel_k8s/**/*.proto")]
    protoc = [
        sys.executable,
        "-m",
        "grpc_tools.protoc",
        "-I.",
        f"--python_out={tmp_path}",
        f"--pyi_out={tmp_path}",
    ]
    subprocess.run([*protoc, *sources], cwd=REPOSITORY, check=True)
    fresh = list(tmp_path.rglob("*_pb2.*"))
    assert len(fresh) == 2 * len(sources)
    for file in fresh:
        assert (REPOSITORY / file.relative_to(tmp_path)).read_text() == file.read_text(), "run `make stubs`"
