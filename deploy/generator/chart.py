"""The generated half of the Helm chart: its CRDs, its schema, and the facts that its templates read.

values.yaml and templates/ are written by hand.
"""

import json
from typing import Any, get_args

from intel_k8s import __version__
from intel_k8s.base.documents import dump_documents
from intel_k8s.cli.commands import ROLES
from intel_k8s.cli.parser.flags import known_flags
from intel_k8s.devices.bus import pci
from intel_k8s.install.apply.upgrades import INHERITED
from intel_k8s.kube.kinds import Object
from intel_k8s.manifests import dra, parts, webhook
from intel_k8s.manifests.addons import aesmd, kata
from intel_k8s.manifests.addons import objects as addons
from intel_k8s.manifests.plugins import kinds as plugins
from intel_k8s.manifests.plugins import provisioning as plugins_provisioning
from intel_k8s.manifests.rbac import openshift, policies
from intel_k8s.manifests.rbac.rights import RIGHTS
from intel_k8s.manifests.values import Values, parse, slips
from intel_k8s.manifests.values.documents import json_schema
from intel_k8s.manifests.values.model import FpgaMode
from intel_k8s.manifests.values.presets import PRESETS, Preset
from intel_k8s.manifests.workloads import controller, node, paths, pod_names, pods, usage_by_pod
from intel_k8s.manifests.workloads import shapes as workloads
from intel_k8s.nfd.api import NODE_FEATURE
from intel_k8s.nfd.config import Section
from intel_k8s.nfd.rules.intel import rule_objects

HEADER = "# Written by `make deploy`.\n"
NAMESPACE = "%namespace%"  # the templates fill it in. YAML quotes it, so a name such as 123 stays text.
NFD_CRDS = "nfd-crds"  # a chart within ours, because only a whole chart's CRDs can be switched off


def mounts(found: list[pods.Mount]) -> list[Object]:
    return [{"volume": each.volume(), "volumeMount": each.volume_mount()} for each in found]


def slip_facts() -> Object:
    """Return what _slips.tpl needs in order to refuse what the command refuses."""
    hosted = {name: role.load().Settings for name, role in ROLES.items() if role.hosted}
    flags = {
        name: {each for each in known_flags({name: kind}) if "." not in each} for name, kind in hosted.items()
    }
    common = {each for each in known_flags(hosted) if "." not in each}
    return {
        "selectors": list(slips.SELECTORS),
        "wrongUnits": slips.WRONG_UNITS,
        "pciAddress": f"^{pci.ADDRESS}$",
        "configKeys": {name: config_keys(model) for name, model in slips.CONFIGS.items()},
        "commonFlags": sorted(common),
        "flags": {name: sorted(own - common) for name, own in flags.items()},
    }


def config_keys(model: Any) -> Object:
    """Return a config's keys in lower case, each with the keys below it."""
    if not (isinstance(model, type) and issubclass(model, Section)):
        return {}
    return {name.replace("_", ""): config_keys(each.annotation) for name, each in model.model_fields.items()}


def family(name: str) -> Object:
    plugin = plugins.PLUGINS[name]
    return {
        "name": name,
        "kind": plugin.kind.name,
        "hasOwnPod": plugin.has_own_pod,
        "nodeSelector": plugin.node_selector,
        "agentFlags": node.family_flags(name),
        "inherited": INHERITED.get(name, ""),
        "ownPodFields": list(plugins.OWN_POD_FIELDS),
        "ownPodDefaults": parts.own_pod_defaults(name),
        "poolDefaults": {mode: parts.pool_defaults(name, mode) for mode in get_args(FpgaMode)},
    }


def preset(found: Preset) -> Any:
    whole = found._asdict() | {"controller": found.controller._asdict(), "node": found.node._asdict()}
    return json.loads(json.dumps(whole))  # with lists for tuples


def kata_facts() -> dict[str, Any]:
    facts: dict[str, Any] = {
        "kata": {
            "shapes": [{"name": name, "since": "{}.{}".format(*since)} for name, since in kata.SINCE.items()],
            "containerd": kata.CONTAINERD_FOLDERS,
            "wholeK0sSince": "{}.{}".format(*kata.WHOLE_K0S_SINCE),
            "shims": list(get_args(kata.Shim)),
            "tdxVariables": {shape: list(names) for shape, names in kata.TDX_VARIABLES.items()},
            "tdxTooOld": kata.TDX_TOO_OLD,
        }
    }
    for shape in get_args(kata.Shape):
        shims = get_args(kata.Shim) if shape in kata.TDX_VARIABLES else kata.DEFAULT_SHIMS
        text = json.dumps(kata.kata(namespace=NAMESPACE, shape=shape, distribution="rke2", shims=shims))
        text = text.replace(kata.CONTAINERD_FOLDERS["rke2"], "%containerd%")
        facts[f"kata-{shape}"] = json.loads(text.replace('"rke2"', '"%distribution%"'))
    return facts


def facts() -> dict[str, Any]:
    """The content of each file in files/."""
    defaults = Values().model_dump(by_alias=True, exclude_none=True, exclude={"global_"})
    return {
        "aesmd": {
            "daemonSet": aesmd.daemon_set(NAMESPACE, image="", pccs_url="%pccsUrl%"),
            "ca": mounts([aesmd.ca_mount("")])[0],
            "agentMounts": mounts(aesmd.AGENT_MOUNTS),
        },
        "controller-affinity": workloads.controller_affinity("%component%"),
        "controller-policy": policies.controller_policy(NAMESPACE),
        "dashboard": [addons.dashboard(NAMESPACE)],
        "defaults": defaults | {"namespace": ""},
        "device-classes": [each for name in plugins.PLUGINS for each in dra.device_classes(name)],
        "dra": {
            "mounts": mounts(dra.MOUNTS),
            "env": dra.variables(paths.USUAL["cdi"]),
            "movedEnv": dra.variables("/%folder%"),
            "usualCdi": paths.USUAL["cdi"],
            "toleration": dra.TOLERATE_EVICTION,
        },
        "failed-pods-policy": policies.failed_pods_policy(NAMESPACE),
        "families": [family(name) for name in plugins.PLUGINS],
        "fpga-mappings": webhook.default_mappings(NAMESPACE),
        "grpc-policy": [controller.only_workers_call_the_master(NAMESPACE)],
        "mounts": {
            "certificate": mounts([controller.CERTIFICATE_MOUNT]),
            "kubelet": mounts([workloads.KUBELET_MOUNT]),
            "master": mounts(workloads.master_mounts()),
            "worker": mounts(workloads.worker_mounts()),
            **{name: mounts(plugins.host_mounts([name])) for name in plugins.PLUGINS},
        },
        "openshift": openshift.constraints(NAMESPACE),
        "own-node-policy": policies.own_node_policy(NAMESPACE),
        "paths": [{"name": name, "usual": usual} for name, usual in paths.USUAL.items()],
        "pod-monitor": [addons.pod_monitor(NAMESPACE)],
        "pod-names": {"shown": pod_names.variables(True), "hidden": pod_names.variables(False)},
        "presets": {name: preset(each) for name, each in PRESETS.items()},
        "probes": pods.probes(),
        "provisioning": {"mounts": mounts(plugins_provisioning.WRITABLE_SYSFS)},
        "prometheus-rule": [addons.prometheus_rule(NAMESPACE)],
        "quota": [addons.critical_pods_quota(NAMESPACE)],
        "records-policy": policies.records_policy(),
        "rights": {
            job: {scope: list(rules) for scope, rules in each._asdict().items()}
            for job, each in RIGHTS.items()
        },
        "rules": {each["metadata"]["name"]: each["spec"]["rules"] for each in rule_objects()},
        "security-contexts": {
            "root": pods.hardened(root=True),
            "node": pods.hardened(on_node=True),
            "controller": pods.hardened(),
        },
        "slips": slip_facts(),
        "usage-by-pod": {
            "securityContext": usage_by_pod.SECURITY_CONTEXT,
            "env": usage_by_pod.VARIABLES,
            "mounts": mounts(usage_by_pod.MOUNTS),
        },
        "webhook-ca": addons.certificate(NAMESPACE, {})[1:],
        "webhooks": webhook.registration(NAMESPACE)["webhooks"],
        **kata_facts(),
    }


def for_helm(schema: Object) -> Object:
    """Return a schema without pydantic's titles, in which any field may be null, which means unset."""
    found = {key: value for key, value in schema.items() if key not in ("title", "default")}
    for key in ("properties", "$defs"):
        if key in found:
            found[key] = {name: for_helm(each) for name, each in found[key].items()}
    if "properties" in found:
        found["properties"] = {name: or_null(each) for name, each in found["properties"].items()}
    if isinstance(found.get("additionalProperties"), dict):
        found["additionalProperties"] = or_null(for_helm(found["additionalProperties"]))
    return found


def or_null(schema: Object) -> Object:
    if "enum" in schema:
        return schema | {"enum": [*schema["enum"], None], "type": [schema["type"], "null"]}
    if "type" in schema:
        return schema | {"type": [schema["type"], "null"]}
    return {"if": {"type": "null"}, "else": schema}


def files() -> dict[str, str]:
    versions = {"version": __version__, "appVersion": __version__}
    about = {
        "apiVersion": "v2",
        "name": "intel-k8s",
        "description": "Makes Intel hardware (SGX, FPGA, GPU, QAT, DSA, IAA, NPU) schedulable on Kubernetes",
        **versions,
        "kubeVersion": ">=1.30.0-0",
        "dependencies": [{"name": NFD_CRDS, "version": __version__, "condition": "nfd.enabled"}],
    }
    about_crds = {"apiVersion": "v2", "name": NFD_CRDS, "description": "NFD's CRDs", **versions}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", **for_helm(json_schema())}
    schema["properties"][NFD_CRDS] = {"type": "object", "description": "Helm adds this for the chart within."}
    crds = parts.build(parse({"part": "none"}).with_all_crds())
    of_nfd = [each for each in crds if each["spec"]["group"] in (NODE_FEATURE.group, "topology.node.k8s.io")]
    documents = {
        "Chart.yaml": [about],
        "crds/crds.yaml": [each for each in crds if each not in of_nfd],
        f"charts/{NFD_CRDS}/Chart.yaml": [about_crds],
        f"charts/{NFD_CRDS}/crds/crds.yaml": of_nfd,
        **{f"files/{name}.yaml": [content] for name, content in facts().items()},
    }
    texts = {name: HEADER + dump_documents(content) for name, content in documents.items()}
    return texts | {"values.schema.json": json.dumps(schema, indent=2, ensure_ascii=False) + "\n"}
