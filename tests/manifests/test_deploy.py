"""deploy/ is current, and kustomize and Helm make of it what `manifests` prints."""

import json
import sys

import pytest

from intel_k8s.base.documents import parse_documents, read_documents
from intel_k8s.manifests.choices import PARTS
from intel_k8s.manifests.parts import identity
from tests import REPOSITORY
from tests.cluster.tools import conda_tool, kubernetes_tool, output
from tests.manifests.test_parts import objects
from tests.support import run_json

DEPLOY = REPOSITORY / "deploy"
SET = "--image=localhost:5000/intel-k8s:2 --pull-secret=123 --toleration=a=b:NoSchedule --toleration=*"
VALUES = {
    "image": "localhost:5000/intel-k8s:2",
    "pullSecret": "123",
    "tolerations": [
        {"key": "a", "operator": "Equal", "value": "b", "effect": "NoSchedule"},
        {"operator": "Exists"},
    ],
}
LIMIT = {"limits": {"memory": "1Gi"}}
SAME = {
    "default": {},
    "agent": {"part": "agent"},
    "epc-register": {"part": "epc-register", "fpgaMode": "orchestrated", "devices": ["qat"]},
    "nfd": {"part": "nfd"},
    f"{SET} --namespace=true --devices=fpga,qat --fpga-mode=preprogrammed --failure-policy=Ignore": VALUES
    | {
        "namespace": "true",
        "devices": ["qat", "fpga"],
        "fpgaMode": "preprogrammed",
        "failurePolicy": "Ignore",
    },
    f"agent {SET} --devices=gpu,qat,npu --resources=node.limits.memory=1Gi": VALUES
    | {"part": "agent", "devices": ["gpu", "qat", "npu"], "resources": {"node": LIMIT}},
    "agent --devices=dsa,fpga --fpga-mode=preprogrammed": {
        "part": "agent",
        "devices": ["dsa", "fpga"],
        "fpgaMode": "preprogrammed",
    },
    "agent --devices=dsa,iaa --fpga-mode=orchestrated": {
        "part": "agent",
        "devices": ["dsa", "iaa"],
        "fpgaMode": "orchestrated",
    },
    f"nfd {SET} --transport=grpc": VALUES | {"part": "nfd", "transport": "grpc"},
    f"epc-register kata {SET} --resources=kata.limits.memory=1Gi,controller.limits.memory=1Gi": VALUES
    | {"part": "epc-register", "kata": {"enabled": True}, "resources": {"kata": LIMIT, "controller": LIMIT}},
    "default --resources=plugin.limits.memory=1Gi,plugin.requests.memory=1Gi,plugin.requests.cpu=1": {
        "resources": {"plugin": LIMIT | {"requests": {"memory": "1Gi", "cpu": "1"}}}
    },
    "kata --kata-image=kata:stable --kata-shape=dbus": {
        "part": "none",
        "kata": {"enabled": True, "image": "kata:stable", "shape": "dbus"},
    },
    **{
        f"kata --kata-image=host:5000/kata:{tag} --kata-distribution={distribution}": {
            "part": "none",
            "kata": {"enabled": True, "image": f"host:5000/kata:{tag}", "distribution": distribution},
        }
        for tag, distribution in (
            ("3.1.3", "k3s"),
            ("3.2.0", "rke2"),
            ("3.26.0", "k0s"),
            ("v4.1.0", "microk8s"),
        )
    },
}


def by_identity(found):
    return {identity(each): each for each in found}


def helm(values, *flags):
    program = conda_tool("kubernetes-helm", "helm")
    words = [
        "template",
        "release",
        DEPLOY / "helm",
        "--kube-version=1.30.0",
        "--namespace=default",
        "--values=-",
    ]
    return by_identity(parse_documents(output([program, *words, *flags], input=json.dumps(values)), "helm"))


def test_the_generated_folders_are_current(tmp_path):
    def files(root, folder):
        return {
            path.relative_to(root): path.read_text() for path in (root / folder).rglob("*") if path.is_file()
        }

    output([sys.executable, DEPLOY / "generator", tmp_path])
    for folder in (*PARTS, "helm", "samples/plugins"):
        assert files(DEPLOY, folder) == files(tmp_path, folder) != {}, "run `make deploy`"


@pytest.mark.parametrize("part", PARTS)
def test_kustomize_gives_what_manifests_prints(part):
    built = output([kubernetes_tool("kubectl"), "kustomize", DEPLOY / part])
    assert by_identity(parse_documents(built, part)) == by_identity(objects(part))


@pytest.mark.parametrize(("line", "values"), SAME.items(), ids=range(len(SAME)))
def test_helm_gives_what_manifests_prints(line, values):
    assert helm(values, "--include-crds") == by_identity(objects("crds") + objects(line))


def test_helm_uses_the_releases_namespace_and_keeps_a_config_as_text(tmp_path):
    (config := tmp_path / "conf").write_text('sources: {custom: [{labelsTemplate: "{{ .x }}=<y>"}]}\n')
    expected = objects("--namespace=hardware --worker-config", str(config))

    found = helm({"workerConfig": config.read_text()}, "--namespace=hardware", "--include-crds")

    assert found == by_identity(each for each in expected if each["kind"] != "Namespace")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"part": "operator"}, "part"),
        ({"transport": "grpc"}, "nfd"),
        ({"fpgamode": "crd"}, "fpgamode"),
        ({"kata": {"enabled": True, "image": "host:5.0/kata:stable"}}, "no version in its tag"),
    ],
)
def test_helm_refuses_wrong_values(values, cause):
    with pytest.raises(RuntimeError, match=cause):
        helm(values)


def test_the_samples_are_accepted_and_ask_for_resources_that_exist(fresh_api):
    fresh_api.client.apply(objects("crds kata"))
    fresh_api.kubectl("apply", "--dry-run=server", "--recursive", "-f", DEPLOY / "samples")

    offered = run_json("scan", "--sample=everything")["resources"].keys()
    mapped = {f"fpga.intel.com/{each['metadata']['name']}" for each in objects("default")}
    for path in (DEPLOY / "samples/pods").iterdir():
        (pod,) = read_documents(path)
        assert pod["spec"]["containers"][0].get("resources", {}).get("limits", {}).keys() <= offered | mapped
