"""Real Helm makes of the hand-written chart what `manifests` prints."""

import json
import re
import shutil

import pytest

from intel_k8s import __version__
from intel_k8s.base.documents import read_documents
from intel_k8s.base.errors import UsageError
from intel_k8s.manifests.parts import build
from intel_k8s.manifests.plugins.daemonset import OperatorConfig, daemon_set
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values import parse, read_values
from intel_k8s.manifests.values.documents import json_schema
from intel_k8s.manifests.values.flags import Choices
from intel_k8s.nfd.rules.model import is_shipped
from tests.manifests.generated import generated_values
from tests.manifests.helm import CHART, by_identity, helm, template
from tests.manifests.test_parts import objects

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
    **{
        f"kata --kata-image=kata:{tag} --kata-shims=qemu-tdx,fc": {
            "part": "none",
            "kata": {"enabled": True, "image": f"kata:{tag}", "shims": ["qemu-tdx", "fc"]},
        }
        for tag in ("3.20.0", "4.1.0")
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
            ("3.11.0", "k0s"),
            ("3.12.0", "k0s"),
            ("3.26.0", "k0s"),
            ("v4.1.0", "microk8s"),
        )
    },
}


@pytest.mark.parametrize(("line", "values"), SAME.items(), ids=range(len(SAME)))
def test_helm_gives_what_manifests_prints(line, values):
    assert template(values, "--include-crds") == by_identity(objects("crds") + objects(line))


def test_helm_uses_the_releases_namespace_and_keeps_a_config_as_text(tmp_path):
    (config := tmp_path / "conf").write_text('sources: {custom: [{labelsTemplate: "{{ .x }}=<y>"}]}\n')
    expected = objects("--namespace=hardware --worker-config", str(config))

    found = template({"workerConfig": config.read_text()}, "--namespace=hardware", "--include-crds")

    assert found == by_identity(each for each in expected if each["kind"] != "Namespace")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"part": "operator"}, "part"),
        ({"transport": "grpc"}, "nfd"),
        ({"image": {"tag": "1"}}, "set image.repository"),
        ({"image": {"repository": "a/b:1"}}, "repository"),
        ({"fpgamode": "crd"}, "fpgamode"),
        ({"kata": {"enabled": True, "image": "host:5.0/kata:stable"}}, "no version in its tag"),
    ],
)
def test_helm_refuses_wrong_values(values, cause):
    with pytest.raises(RuntimeError, match=cause):
        template(values)


AESMD = {"image": "aesmd:1", "pccsUrl": "https://pccs:8081/sgx/certification/v4/"}


@pytest.mark.parametrize("more", [{}, {"aesmd": AESMD | {"caSecret": "123"}, "openshift": True, **VALUES}])
def test_helm_and_manifests_agree_on_aesmd(more):
    values = {"image": "a:1", "aesmd": AESMD} | more
    found = template(values, "--include-crds")
    assert found == by_identity(build(parse(values)))
    assert ("DaemonSet", "intel-k8s", "intel-k8s-aesmd") in found


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"kata": {"enabled": True, "image": "kata:3.1.3", "shims": ["qemu-tdx"]}}, "needs Kata 3.2"),
        ({"kata": {"shims": []}}, "shims"),
        ({"aesmd": {"image": "a:1"}}, "both image and pccsUrl"),
        ({"aesmd": {"caSecret": "a"}}, "both image and pccsUrl"),
        ({"aesmd": AESMD | {"pccsUrl": "http://pccs/v4/"}}, "pccsUrl"),
        ({"aesmd": AESMD, "devices": ["gpu"]}, "sgx in devices"),
        ({"aesmd": AESMD, "plugins": {"sgx": {"a": {"allocation": "dra"}}}}, "a pool has DRA"),
    ],
)
def test_both_refuse_what_could_give_no_quote(values, cause):
    with pytest.raises(RuntimeError, match=cause):
        template(values)
    with pytest.raises(UsageError, match=cause):
        build(parse(values))


@pytest.mark.parametrize("seed", range(60))
def test_helm_and_manifests_agree_on_generated_values(seed, tmp_path):
    values, major = generated_values(seed), 3 + seed % 2
    (file := tmp_path / "values.json").write_text(json.dumps(values))
    try:
        expected = [
            each for each in build(parse(read_values([file]))) if each["kind"] != "CustomResourceDefinition"
        ]
    except UsageError as error:
        with pytest.raises(RuntimeError, match=re.escape(error.cause.partition(": ")[2])):
            template(values, major=major)
    else:
        assert template(values, major=major) == by_identity(expected)


@pytest.mark.parametrize("classes", [9, 0])
def test_helm_and_manifests_agree_on_pools_with_dra(classes):
    pools = {
        "fpga": {"a": {"allocation": "dra"}},
        "gpu": {"a": {"allocation": "dra", "dra": {"manageBinding": True}}},
    }
    values = {
        "plugins": pools,
        "paths": {"cdi": "/run/x"},
        "openshift": True,
        "deviceClasses": bool(classes),
    }
    found = template(values, "--include-crds")
    assert found == by_identity(build(parse(values)))
    assert sum(kind == "DeviceClass" for kind, _, _ in found) == classes


def test_an_images_parts_reach_every_pod_of_ours():
    image = {
        "repository": "host:5000/a/b",
        "tag": "1.10",
        "digest": f"sha256:{'0' * 64}",
        "pullPolicy": "Never",
    }
    pods = [
        each["spec"]["template"]["spec"] for each in template({"image": image}).values() if is_workload(each)
    ]
    flag = next(each for pod in pods for each in pod["containers"][0]["args"] if "pod-settings" in each)
    config = OperatorConfig(
        "ours", parse({"image": image}).image, settings=json.loads(flag.partition("=")[2])
    )
    pods.append(
        daemon_set(PLUGINS["fpga"], {"metadata": {"name": "a", "uid": "1"}}, config)["spec"]["template"][
            "spec"
        ]
    )

    found = [(each["image"], each["imagePullPolicy"]) for pod in pods for each in pod["containers"]]
    assert found == [(f"host:5000/a/b:1.10@sha256:{'0' * 64}", "Never")] * 3


def test_the_flag_for_the_image_leaves_its_pull_policy():
    values = Choices(image="a/b").to_values(
        {"image": {"repository": "c", "tag": "1", "pullPolicy": "Always"}}
    )
    assert (values.image, values.pull_policy) == ("a/b:latest", "Always")


def is_workload(found):
    return found["kind"] in ("Deployment", "DaemonSet")


def test_values_yaml_has_every_value_with_its_default():
    (written,) = read_documents(CHART / "values.yaml")
    found, defaults = parse(written), parse({})
    assert found.model_dump(exclude={"stated_image"}) == defaults.model_dump(exclude={"stated_image"})
    assert (found.has_image, found.image, found.pull_policy) == (False, defaults.image, defaults.pull_policy)

    sections = [json_schema(), *(each for each in json_schema()["$defs"].values() if is_section(each))]
    names = {name for each in sections for name in each["properties"]} - {"global"}
    assert names <= set(re.findall(r"(?m)^[ #]*(\w+):", (CHART / "values.yaml").read_text()))


def is_section(schema):
    return all("description" in each for each in schema["properties"].values())


def test_the_chart_passes_lint_and_renders_the_same_without_a_cluster_every_time():
    helm("lint", "--strict", "--kube-version=1.30.0", "--set=image.repository=a/b", CHART)
    templates = (each for each in (CHART / "templates").iterdir() if each.name != "_upgrade.tpl")
    text = "".join(file.read_text() for file in templates)
    assert template({}, "--is-upgrade") == template({})
    assert not re.search(r"\{\{[^}]*\b(lookup|rand\w+|gen[A-Z]\w+|now|uuidv4|Capabilities)\b", text)
    assert "caBundle" not in str(template({}).values())


def test_beside_another_nfd_only_our_rules_and_plugins_come():
    found = template({"part": "agent", "nfd": {"enabled": False}}, "--include-crds")

    assert found == by_identity(build(parse({"part": "agent", "nfd": {"enabled": False}})))
    assert not any(name.endswith("nfd.k8s-sigs.io") for _, _, name in found)
    rules = [name for kind, _, name in found if kind == "NodeFeatureRule"]
    assert all(map(is_shipped, rules))
    assert max(rules) < "00-first"  # NFD's master runs the user's rules later, so their values win
    assert not re.search(
        "nfd-(master|worker)", str([each for each in found.values() if "template" in each.get("spec", ())])
    )


@pytest.mark.parametrize(
    "own", [{"enabled": False}, {"part": "agent", "devices": [], "nfd": {"enabled": False}}, {}]
)
def test_it_works_as_a_subchart(own, tmp_path):
    own = own | {"image": {"repository": "a/b"}}
    dependency = {"name": "intel-k8s", "version": __version__, "condition": "intel-k8s.enabled"}
    about = {"apiVersion": "v2", "name": "platform", "version": "1.0.0", "dependencies": [dependency]}
    (tmp_path / "Chart.yaml").write_text(json.dumps(about))
    shutil.copytree(CHART, tmp_path / "charts/intel-k8s")

    found = template({"global": {"region": "a"}, "intel-k8s": own}, "--include-crds", chart=tmp_path)

    assert found == by_identity(build(parse(own)))
