"""The Helm chart: its values, and the cases from which its templates are merged."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any, get_args

from templating import Case, blank, each_of, template

from intel_k8s import __version__
from intel_k8s.base.documents import dump_documents
from intel_k8s.kube.kinds import CRD, NAMESPACE, Object
from intel_k8s.manifests import kata
from intel_k8s.manifests.choices import DEFAULT_NAMESPACE, EXCLUSIVE_PARTS, Choices
from intel_k8s.manifests.parts import build, identity
from intel_k8s.manifests.plugins import PLUGINS

DEFAULTS = Choices()
HEADER = "Written by `make deploy`."
OUR_NAMESPACE = 'include "intel-k8s.namespace" .'
KATA_SHAPE = 'include "intel-k8s.kataShape" .'

# Values that shape the objects by being set or not.
SECRET, TOLERATIONS = ".Values.pullSecret", ".Values.tolerations"
PLUGIN_RESOURCES, KATA_RESOURCES = ".Values.resources.plugin", ".Values.resources.kata"


class Blanks(Choices):
    """Choices that leave blanks for Helm to fill. `toleration` and `resources` say only which are set."""

    def tolerations(self) -> list[Any]:
        return [each_of(TOLERATIONS)] if self.toleration else []

    def resources_for(self, workload: str) -> Any:
        return (
            blank(f".Values.resources.{workload}")
            if workload != "kata" or KATA_RESOURCES in self.resources
            else {}
        )

    def own_plugin_resources(self) -> Any:
        return blank(PLUGIN_RESOURCES) if PLUGIN_RESOURCES in self.resources else {}

    def worker_config_text(self) -> str:
        return blank(".Values.workerConfig")


def options(field: str) -> tuple[str, ...]:
    return get_args(Choices.model_fields[field].annotation)


def one_of(value: str, chosen: str, others: tuple[str, ...]) -> set[str]:
    return {f'{"eq" if other == chosen else "ne"} {value} "{other}"' for other in others}


def objects_with(are_set: tuple[str, ...], **choices: Any) -> list[Object]:
    blanks = Blanks.model_construct(
        image=blank(".Values.image"),
        namespace=blank(OUR_NAMESPACE),
        failure_policy=blank(".Values.failurePolicy"),
        kata_image=blank(".Values.kata.image"),
        pull_secret=blank(SECRET) if SECRET in are_set else "",
        toleration=(TOLERATIONS,) if TOLERATIONS in are_set else (),
        resources=are_set,
        **choices,
    )
    return [each for each in build(blanks) if each["kind"] != CRD.name]


def few_or_all(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [*((name,) for name in names), names]


def main_cases() -> Iterator[tuple[Case, list[Object]]]:
    parts = (*EXCLUSIVE_PARTS, "none")
    for part, transport, mode, devices, are_set in itertools.product(
        parts,
        options("transport"),
        options("fpga_mode"),
        few_or_all(tuple(PLUGINS)),
        [(), *few_or_all((SECRET, TOLERATIONS, PLUGIN_RESOURCES))],
    ):
        if (transport == "grpc" and part != "nfd") or (are_set and len(devices) == 1):
            continue
        facts = one_of(".Values.part", part, parts) | one_of(".Values.transport", transport, ("grpc",))
        facts |= one_of(".Values.fpgaMode", mode, options("fpga_mode"))
        facts |= {*are_set, *(f'has "{family}" .Values.devices' for family in devices)}
        chosen = {"parts": (part,), "transport": transport, "fpga_mode": mode, "devices": devices}
        yield frozenset(facts), [] if part == "none" else objects_with(are_set, **chosen)


def kata_cases() -> Iterator[tuple[Case, list[Object]]]:
    shapes, distributions = get_args(kata.Shape), get_args(kata.Distribution)
    for shape, distribution, are_set in itertools.product(
        shapes, distributions, [(), *few_or_all((SECRET, TOLERATIONS, KATA_RESOURCES))]
    ):
        facts = one_of("$shape", shape, shapes) | one_of(
            ".Values.kata.distribution", distribution, distributions
        )
        chosen = {"parts": ("kata",), "kata_shape": shape, "kata_distribution": distribution}
        yield frozenset({*facts, *are_set}), objects_with(are_set, **chosen)


def merged(cases: dict[Case, list[Object]], *kinds: str) -> str:
    return template(
        {case: [each for each in found if each["kind"] in kinds] for case, found in cases.items()}, identity
    )


def templates() -> dict[str, str]:
    main, katas = dict(main_cases()), dict(kata_cases())
    kinds = {each["kind"] for found in (*main.values(), *katas.values()) for each in found} - {NAMESPACE.name}
    groups = {
        "rights": [kind for kind in kinds if re.search("Role|Account|Admission", kind)],
        "workloads": ["Deployment", "DaemonSet"],
        "plugins": [plugin.kind.name for plugin in PLUGINS.values()],
        "rules": ["NodeFeatureRule"],
        "fpga-mappings": ["AcceleratorFunction", "FpgaRegion"],
    }
    groups["others"] = list(kinds.difference(*groups.values()))
    texts = {f"{name}.yaml": merged(main, *chosen) for name, chosen in groups.items()}
    shape = action(f"$shape := {KATA_SHAPE}")
    texts["kata.yaml"] = block("if .Values.kata.enabled", shape + merged(katas, *kinds))
    # Helm keeps its record in the release's namespace, which therefore is there already.
    elsewhere = f"if ne ({OUR_NAMESPACE}) .Release.Namespace"
    texts["namespace.yaml"] = block(elsewhere, merged(katas, NAMESPACE.name))
    texts["_helpers.tpl"] = helpers()
    return {f"templates/{name}": f"{{{{- /* {HEADER} */}}}}\n{text}" for name, text in texts.items()}


def action(words: str, text: str = "") -> str:
    return f"{{{{- {words} }}}}{text}\n"


def block(opening: str, *inside: str) -> str:
    return action(opening) + "".join(inside) + action("end")


def helpers() -> str:
    newest_first = itertools.product(range(9, -1, -1), range(99, -1, -1))
    since = {kata.shape_of(f"kata:{major}.{minor}"): f"{major}.{minor}" for major, minor in newest_first}
    shape = block(
        "if .Values.kata.shape",
        action(".Values.kata.shape"),
        action("else if not $version"),
        action('fail "kata.image has no version in its tag; add one, or set kata.shape"'),
        *(action(f'else if semverCompare ">={version}" $version', name) for name, version in since.items()),
    )
    released = f'ternary "{DEFAULT_NAMESPACE}" .Release.Namespace (eq .Release.Namespace "default")'
    return block('define "intel-k8s.namespace"', action(f".Values.namespace | default ({released})")) + block(
        'define "intel-k8s.kataShape"',
        action('$name := .Values.kata.image | splitList "@" | first | base'),
        action('$version := regexFind ":v?[0-9]+[.][0-9]+" $name | trimPrefix ":"'),
        shape,
    )


def text(*choices: str, pattern: str = "") -> Object:
    return (
        {"enum": list(choices)} if choices else {"type": "string"} | ({"pattern": pattern} if pattern else {})
    )


def record(**fields: Object) -> Object:
    return {"type": "object", "properties": fields, "additionalProperties": False}


def values() -> dict[str, tuple[Any, Object, str]]:
    """Each value's default, schema and meaning."""
    name = text(pattern="^[a-z0-9.-]*$")
    resources = {workload: DEFAULTS.resources_for(workload) for workload in ("controller", "node")}
    resources |= {"plugin": {}, "kata": {}}
    return {
        "part": (
            "default",
            text(*EXCLUSIVE_PARTS, "none"),
            f"{', '.join(EXCLUSIVE_PARTS)}, or none for Kata alone.",
        ),
        "image": (DEFAULTS.image, text(), "Our image, as the nodes pull it."),
        "namespace": (
            "",
            name,
            f"Empty means the release's namespace, or {DEFAULT_NAMESPACE} if that is default.",
        ),
        "pullSecret": ("", name, "A Secret in that namespace with which to pull images."),
        "tolerations": ([], {"type": "array", "items": {"type": "object"}}, "For all our pods."),
        "resources": (
            resources,
            record(**{workload: {"type": "object"} for workload in resources}),
            "An empty plugin entry leaves the plugins' resources to the operator.",
        ),
        "devices": (
            list(DEFAULTS.devices),
            {"type": "array", "items": text(*PLUGINS), "minItems": 1},
            "The device families. The plugin for qat rebinds virtual functions, so it is left out.",
        ),
        "fpgaMode": (DEFAULTS.fpga_mode, text(*options("fpga_mode")), f"{', '.join(options('fpga_mode'))}."),
        "failurePolicy": (
            DEFAULTS.failure_policy,
            text(*options("failure_policy")),
            "Fail or Ignore, for a pod that asks for SGX or an FPGA while the webhook is away.",
        ),
        "workerConfig": (DEFAULTS.worker_config_text(), text(), "The text of nfd-worker.conf."),
        "transport": (
            DEFAULTS.transport,
            text(*options("transport")),
            "nodefeature; or grpc, with the part nfd.",
        ),
        "kata": (
            {
                "enabled": False,
                "image": DEFAULTS.kata_image,
                "shape": "",
                "distribution": DEFAULTS.kata_distribution,
            },
            record(
                enabled={"type": "boolean"},
                image=text(),
                shape=text("", *get_args(kata.Shape)),
                distribution=text(*get_args(kata.Distribution)),
            ),
            "Kata Containers' installer. An empty shape follows the image's tag.",
        ),
    }


def files() -> dict[str, str]:
    about = {
        "apiVersion": "v2",
        "name": "intel-k8s",
        "description": "Makes Intel hardware (SGX, FPGA, GPU, QAT, DSA, IAA, NPU) schedulable on Kubernetes",
        "version": __version__,
        "appVersion": __version__,
        "kubeVersion": ">=1.30.0-0",
    }
    schema = record(
        **{name: kind for name, (_, kind, _) in values().items()}, **{"global": {"type": "object"}}
    )
    schema["if"] = {"properties": {"transport": {"const": "grpc"}}}
    schema["then"] = {"properties": {"part": {"const": "nfd"}}}
    defaults = (
        f"\n# {meaning}\n{dump_documents([{name: value}])}" for name, (value, _, meaning) in values().items()
    )
    return {
        "Chart.yaml": f"# {HEADER}\n{dump_documents([about])}",
        "values.yaml": f"# {HEADER}\n{''.join(defaults)}",
        "values.schema.json": json.dumps(schema, indent=2) + "\n",
        "crds/crds.yaml": f"# {HEADER}\n{dump_documents(build(Choices(parts=('crds',))))}",
        **templates(),
    }
