"""What the tools print without a cluster, and the objects that `manifests` and the chart make."""

import contextlib
import io
import json
import os
import sys
from pathlib import Path
from unittest import mock

import yaml

import intel_k8s
from intel_k8s.cli.main import main
from tests.cluster.tools import conda_tool, output
from tests.released import INPUTS
from tests.released.compare import load
from tests.support import environment

TREE = Path(intel_k8s.__file__).parent.parent
IMAGE = "registry.example.com/intel-k8s:1"
SNAPSHOTS = ("everything", "fpga-opae", "sgx-disabled", "sgx-legacy")
SAMPLES = (*SNAPSHOTS, "dsa", "fpga", "gpu", "iaa", "npu", "qat", "sgx-server")
INSTALLS = (
    "default",
    "agent --devices=all --namespace=other --pull-secret=key --toleration=a=b:NoSchedule",
    "epc-register --failure-policy=Ignore --resources=node.limits.memory=1Gi",
    "nfd --transport=grpc",
    "nfd kata --kata-image=example.com/kata:3.20.0 --kata-distribution=k3s",
    "--values=pools.yaml",
)


def command(*words):
    """The exit code and the output of the program's entry point. A new process takes far longer."""
    with (
        mock.patch.object(sys, "argv", ["intel-k8s", *map(str, words)]),
        mock.patch.dict(os.environ, environment(), clear=True),
        contextlib.chdir(INPUTS),
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as printed,
    ):
        return main(), printed.buffer.getvalue().decode()


def answer(*words):
    code, text = command(*words, "-o", "json")
    return {"exit": code, "json": json.loads(text)}


def tools(release):
    """The answers about the release's own snapshots, which must open whole."""
    answers = {}
    for name in SNAPSHOTS:
        machine = [f"--host-root={release}/{name}.tar.gz", "--enclave-limit=1", "--provision-limit=1"]
        answers[f"scan {name}"] = answer("scan", *machine, "--node-name=a", "--rules=rules.yaml")
        answers[f"doctor {name}"] = answer("doctor", *machine)
        answers[f"top {name}"] = answer("top", *machine, "--interval=100ms")
    answers["provision"] = answer(
        "provision", f"--host-root={release}/everything.tar.gz", "--dry-run", "--qat-services=dc"
    )
    for name in SAMPLES:
        answers[f"sample {name}"] = list(answer("scan", f"--sample={name}")["json"]["resources"])
    for files in ("rules.yaml", "mistakes.yaml"):
        answers[f"rules check {files}"] = answer("rules", "check", files)
        answers[f"rules eval {files}"] = answer(
            "rules", "eval", files, "--features=features.yaml", "--explain"
        )
    return answers


def manifests():
    return {
        words: _outlines(command("manifests", f"--image={IMAGE}", *words.split())[1]) for words in INSTALLS
    }


def schemas():
    """Each custom resource's names and versions, with the type of every field."""
    found = {}
    for crd in yaml.load_all(command("manifests", "crds")[1], yaml.CSafeLoader):
        spec = crd["spec"]
        found[crd["metadata"]["name"]] = {"names": spec["names"], "scope": spec["scope"]} | {
            version["name"]: dict(_fields(version["schema"]["openAPIV3Schema"], ""))
            for version in spec["versions"]
        }
    return found


def chart(release):
    """What Helm makes of the release's own values.yaml, alone and with every value changed."""
    helm = [conda_tool("kubernetes-helm", "helm"), "template", "release", TREE / "deploy/helm"]
    helm += ["--kube-version=1.30.0", "--namespace=default", f"--values={release}/values.yaml", "--values=-"]
    has_image = isinstance(load(release / "values.yaml")["image"], str)  # as up to 0.2.0
    image = {} if has_image else {"image": {"repository": "example.com/intel-k8s", "tag": "1"}}
    return {
        name: _outlines(output(helm, input=json.dumps(image | values)))
        for name, values in (load(INPUTS / "values.yaml") | {"pools": load(INPUTS / "pools.yaml")}).items()
    }


def _fields(schema, path):
    limits = {key: schema[key] for key in ("type", "enum", "default") if key in schema}
    # As text, since a longer list would refuse objects that were valid.
    required = {"required": " ".join(sorted(schema.get("required", ())))} if "properties" in schema else {}
    yield path or ".", limits | required
    for name, inner in schema.get("properties", {}).items():
        yield from _fields(inner, f"{path}.{name}")
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _fields(schema[key], f"{path}[]")


def _outlines(text):
    objects = filter(None, yaml.load_all(text, yaml.CSafeLoader))
    return {identity(each): _outline(each) for each in objects}


def identity(found):
    return " ".join(
        filter(None, [found["kind"], found["metadata"].get("namespace"), found["metadata"]["name"]])
    )


def _pick(mapping, *keys):
    return {key: mapping[key] for key in keys if key in mapping}


def _outline(found):
    """What users' own objects and scripts refer to, and what their values chose. The rest may change."""
    outline, spec = _pick(found["metadata"], "labels"), found.get("spec", {})
    if "template" in spec:
        pod = spec["template"]["spec"]
        outline |= {
            "selector": json.dumps(spec["selector"], sort_keys=True),  # as text, since it may not grow
            "podLabels": spec["template"]["metadata"]["labels"],
            "containers": {
                each["name"]: _pick(each, "image", "ports", "resources") for each in pod["containers"]
            },
        } | _pick(pod, "serviceAccountName", "imagePullSecrets", "tolerations")
    elif found["kind"] == "Service":
        outline |= _pick(spec, "selector", "ports")
    elif found["kind"].endswith("DevicePlugin"):
        outline |= {"spec": spec}
    elif "webhooks" in found:
        outline |= {each["name"]: _pick(each, "clientConfig", "failurePolicy") for each in found["webhooks"]}
    return outline | ({"data": list(found["data"])} if "data" in found else {})
