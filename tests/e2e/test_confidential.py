"""TDX's keys and the way to aesmd, on a real kubelet. No guest starts and no quote is made."""

import json
from pathlib import Path

import pytest

from intel_k8s.host.samples import load_sample
from intel_k8s.manifests.addons.kata import INSTALLED_LABEL, kata
from tests.cluster.busybox import write_image
from tests.doctor.cluster_state import ClusterState
from tests.doctor.support import printed
from tests.e2e.machines import offered
from tests.roles.fpga_hook.support import compile_c
from tests.support import eventually, run

pytestmark = pytest.mark.timeout(900)

KEYS, EPC = "tdx.intel.com/keys", "sgx.intel.com/epc"
STAND_IN = "localhost/stand-in-aesmd:test"
PCCS = "https://pccs.example.com:8081/sgx/certification/v4/"


def test_from_a_tdx_host_to_pods_that_are_ready_to_quote(image, cluster, tmp_path):
    def install(**values):
        (file := tmp_path / "values.json").write_text(json.dumps(values))
        result = run("install", "--image", image.name, "--values", file, "--kubeconfig", cluster.kubeconfig)
        assert result.returncode == 0, result.stdout + result.stderr

    compile_c(Path(__file__).with_name("stand_in_aesmd.c"), tmp_path / "aesmd", "-static")
    write_image(tmp_path / "stand-in.tar", STAND_IN, tmp_path / "aesmd")
    cluster.load_image(image)
    cluster.load_image(tmp_path / "stand-in.tar")
    node = cluster.add_node("tdx", load_sample("tdx-server"))
    node.add("/sys/fs/cgroup/misc.capacity = tdx 2")
    node.remove("/var/run/tdx-qgs")
    install()
    site = ClusterState(cluster)
    resources = {KEYS, EPC, "sgx.intel.com/enclave", "sgx.intel.com/provision"}
    eventually(lambda: resources <= offered(cluster)["tdx"].keys())

    site.ask("node", "tdx").only("tdx-no-quote-service", severity="warning")
    assert "platform is registered" in site.text("node", "tdx")  # so our pod sees the EFI variable
    two_keys_take_two_guests(cluster, site, tmp_path)
    a_quote_service_needs_no_epc(cluster)
    a_failed_quote_is_explained(cluster, site)

    application = cluster.wait_for_pod(cluster.client.create(client_of_aesmd()))
    site.ask("pod", "app").first("aesmd-down", "aesmd.image")
    site.ask("node", "tdx").first("aesmd-down")

    authority = Path(cluster.ca_file).read_text()
    secret = {"apiVersion": "v1", "kind": "Secret", "stringData": {"ca.crt": authority}}
    cluster.client.create(secret | {"metadata": {"name": "pccs", "namespace": "intel-k8s"}})
    install(aesmd={"image": STAND_IN, "pccsUrl": PCCS, "caSecret": "pccs"})

    assert cluster.exec(application, "aesmd connect").strip() == "stand-in"
    assert site.ask("pod", "app").codes == ["quote-provider-on-node"]
    assert site.ask("node", "tdx").codes == ["tdx-no-quote-service"]
    [aesmd] = [each for each in cluster.client.list("/api/v1/pods") if "aesmd" in each["metadata"]["name"]]
    config = json.loads(cluster.exec(aesmd, 'cat /dev/sgx_enclave /dev/sgx_provision "$QCNL_CONF_PATH"'))
    assert (config["pccs_url"], config["use_secure_cert"]) == (PCCS, True)
    assert cluster.exec(aesmd, "cat /etc/ssl/certs/ca-certificates.crt").strip() == authority.strip()


def two_keys_take_two_guests(cluster, site, tmp_path):
    runtime = kata(shims=["qemu-tdx"])[-1]
    # There is no Kata here, and this machine may lack a CPU and 2 GiB for each guest.
    runtime["handler"] = "runc"
    runtime["overhead"]["podFixed"] |= {"cpu": "1m", "memory": "1Mi"}
    cluster.client.create(runtime)
    cluster.kubectl("label", "node", "tdx", f"{INSTALLED_LABEL}=true")
    guest = {"runtimeClassName": "kata-qemu-tdx"}
    for pod in [cluster.create_pod(name, spec=guest) for name in ("one", "two")]:
        cluster.wait_for_pod(pod)
    third = cluster.create_pod("three", spec=guest)
    eventually(lambda: f"Insufficient {KEYS}" in str(cluster.client.get(third)["status"]))

    site.ask("pod", "three").only("fit-in-use", KEYS, "0 of 2 is free", "default/one (1)", "default/two (1)")
    unborn = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "four"}}
    unborn["spec"] = guest | {"containers": [{"name": "main", "image": STAND_IN}]}
    (tmp_path / "pod.json").write_text(json.dumps(unborn))
    site.ask("pod", "-f", tmp_path / "pod.json").only("fit-in-use", KEYS)

    def shown(command):
        return json.loads(printed(command, "--kubeconfig", cluster.kubeconfig, "-o", "json")[1])["nodes"][0]

    assert shown("status")["resources"][KEYS] == "2"
    assert (shown("top node")["resources"][KEYS]["used"], shown("top node")["resources"][KEYS]["free"]) == (
        2,
        0,
    )


def a_quote_service_needs_no_epc(cluster):
    service = cluster.run_pod("qgs", limits={"sgx.intel.com/enclave": "1", "sgx.intel.com/provision": "1"})
    cluster.exec(service, "cat /dev/sgx_enclave /dev/sgx_provision")
    assert EPC not in service["spec"]["containers"][0]["resources"]["limits"]


def a_failed_quote_is_explained(cluster, site):
    fail = ["sh", "-c", "echo 'key hunter2: sgx_qe_get_target_info: 0xe019'; exit 1"]
    pod = cluster.create_pod("failed", limits={EPC: "1Mi"}, command=fail, spec={"restartPolicy": "Never"})
    eventually(lambda: cluster.client.get(pod)["status"]["phase"] == "Failed")
    site.ask("pod", "failed").only("quote-pccs-unreachable", "0xe019", "container main")
    assert "hunter2" not in site.text("pod", "failed")


def client_of_aesmd():
    annotations = {"sgx.intel.com/quote-provider": "aesmd"}
    container = {"name": "main", "image": STAND_IN, "command": ["sleep", "infinity"]}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "app", "namespace": "default", "annotations": annotations},
        "spec": {"containers": [container | {"resources": {"limits": {EPC: "1Mi"}}}]},
    }
