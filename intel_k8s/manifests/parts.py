"""The objects that `manifests` prints and `install` applies. deploy/helm/templates makes the same ones."""

from collections.abc import Iterable

from intel_k8s.devices.families.table import mutators
from intel_k8s.kube.kinds import NAMESPACE, Object, manifest
from intel_k8s.kube.objects import Manifest
from intel_k8s.manifests import crds, dra, verify, webhook
from intel_k8s.manifests.addons import aesmd, kata
from intel_k8s.manifests.addons import objects as addons
from intel_k8s.manifests.plugins import kinds as plugins
from intel_k8s.manifests.plugins.kinds import OWN_POD_FIELDS, SAMPLE_NAME
from intel_k8s.manifests.rbac import accounts as rbac
from intel_k8s.manifests.rbac import openshift, rights
from intel_k8s.manifests.values import Values, stored
from intel_k8s.manifests.workloads import controller, node, pods, usage_by_pod
from intel_k8s.nfd.api import NODE_FEATURE_RULE
from intel_k8s.nfd.rules.intel import rule_objects
from intel_k8s.nfd.rules.model import RUNS_FIRST

POD_SECURITY = "pod-security.kubernetes.io"

# What an object needs comes before it. The kinds that are not named go just before the workloads.
_FIRST = (
    "CustomResourceDefinition",
    "Namespace",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
)
_LAST = ("MutatingWebhookConfiguration", "DaemonSet", "Deployment")


def build(values: Values) -> list[Object]:
    """Return every object of an install, once each, in an order in which they can be applied."""
    objects = _crds(values)
    if values.main_part:
        objects += _install(values)
    if "kata" in values.parts:
        objects += _kata(values)
    found = {identity(each): each for each in objects}
    for each in found.values():
        if each["kind"] != "CustomResourceDefinition":  # Helm does not render those
            each["metadata"]["labels"] = values.common_labels | each["metadata"]["labels"]
    order = (*_FIRST, "", *_LAST)
    return sorted(found.values(), key=lambda each: order.index(each["kind"] if each["kind"] in order else ""))


def identity(found: Manifest) -> tuple[str, str, str]:
    return found["kind"], found["metadata"].get("namespace", ""), found["metadata"]["name"]


def pool_defaults(family: str, fpga_mode: str) -> Object:
    """Return the fields that a family's pools have unless they state them. The agent has flags instead."""
    plugin = plugins.PLUGINS[family]
    if not plugin.has_own_pod:
        return {}
    modes = mutators()[family].modes if family in mutators() else {}  # it must offer the webhook's names
    return {"nodeSelector": plugin.node_selector, **modes.get(fpga_mode, {})}


def own_pod_defaults(family: str) -> Object:
    """Return what our pool states when it asks for a pod of its own, in place of the agent's flags.

    A DaemonSet's defaults are Intel's, such as one enclave for a node. Nothing that is optional is turned on.
    """
    plugin = plugins.PLUGINS[family]
    sample = {} if plugin.has_own_pod else plugin.resource.sample
    return {field: value for field, value in sample.items() if value is not True}


def pool_specs(values: Values, family: str) -> dict[str, Object]:
    """Return the spec of each pool that an install has for a family, by name.

    The agent serves a family of `devices` without any pool. A family that needs a pod of its own gets
    one, so that the operator makes its DaemonSet.
    """
    plugin, specs = plugins.PLUGINS[family], dict(values.plugins.get(family, {}))
    if SAMPLE_NAME in specs or (plugin.has_own_pod and family in values.devices):
        stated = specs.get(SAMPLE_NAME, {})
        ours = own_pod_defaults(family) if any(map(stated.get, OWN_POD_FIELDS)) else {}
        specs[SAMPLE_NAME] = ours | {"nodeSelector": plugin.node_selector} | stated
    defaults = pool_defaults(family, values.fpga_mode)
    for name, spec in specs.items():
        tolerations = pods.unique([*values.node_tolerations, *spec.get("tolerations", ())])
        specs[name] = defaults | spec | pods.non_empty({"tolerations": tolerations})
    return specs


def _install(values: Values) -> list[Object]:
    has_mappings = values.has_webhook and values.fpga_mode == "crd"
    return [
        *_platform_objects(values),
        *_labelled("values", [stored.config_map(values)]),
        *_labelled(values.preset.controller.component, controller.objects(values)),
        *_labelled("fpga-mappings", webhook.default_mappings(values.namespace) if has_mappings else []),
        *_labelled("verify", [verify.priority_class()]),
        *_rules(values),
        *_labelled(values.preset.node.component, node.objects(values)),
        *(_pools(values) if values.has_operator else []),
        *_labelled("aesmd", [_aesmd(values)] if values.aesmd.image else []),
    ]


def _aesmd(values: Values) -> Object:
    return aesmd.daemon_set(
        values.namespace,
        image=values.aesmd.image,
        pccs_url=values.aesmd.pccs_url,
        ca_secret=values.aesmd.ca_secret,
        node_selector=values.node.node_selector,
        labels=values.common_labels,
        account=openshift.PLAIN_ACCOUNT if values.openshift else "",
        priority_class=values.node.priority_class_name,
        pull_secrets=values.pull_secrets,
        tolerations=values.node_tolerations,
    )


def _kata(values: Values) -> list[Object]:
    objects = kata.kata(
        namespace=values.namespace,
        image=values.kata.image,
        shape=values.kata.shape or None,
        distribution=values.kata.distribution,
        shims=values.kata.shims,
        pull_secrets=values.pull_secrets,
        tolerations=values.node_tolerations,
        resources=dict(values.resources.kata),
    )
    return [*_namespace(values), *objects]


def _crds(values: Values) -> list[Object]:
    found, wants_all = [], "crds" in values.parts
    if values.has_master or (wants_all and values.nfd.enabled):  # another NFD keeps its own
        found += [*crds.nfd_crds(), crds.topology_crd()]  # always both: Helm adds no CRD in an upgrade
    if values.has_operator or wants_all:
        found += [*crds.plugin_crds(), *crds.mapping_crds()]
    return _labelled("crds", found)


def _labelled(component: str, objects: Iterable[Object], more: Object | None = None) -> list[Object]:
    def label(metadata: Object) -> Object:
        return metadata | {"labels": metadata.get("labels", {}) | (more or {}) | pods.labels(component)}

    return [each | {"metadata": label(each["metadata"])} for each in objects]


def _namespace(values: Values) -> list[Object]:
    """Return our namespace. It has Pod Security's privileged level, which host mounts need."""
    if values.namespace == "default" or values.namespace.startswith("kube-"):
        return []  # Kubernetes' own, which must never pass for ours
    levels = {f"{POD_SECURITY}/{mode}": "privileged" for mode in ("enforce", "audit", "warn")}
    namespace = manifest(NAMESPACE, values.namespace)
    namespace["metadata"]["annotations"] = {"helm.sh/resource-policy": "keep"}  # it holds the user's Secrets
    return _labelled("namespace", [namespace], levels)


def _platform_objects(values: Values) -> list[Object]:
    """Return the namespace, and the objects for the platform and for monitoring."""
    namespace, monitoring, objects = values.namespace, values.monitoring, _namespace(values)
    if any(each.priority_class_name in addons.CRITICAL_CLASSES for each in (values.controller, values.node)):
        objects += _labelled("quota", [addons.critical_pods_quota(namespace)])
    if values.openshift:
        objects += _labelled("openshift", _for_openshift(values))
    if monitoring.pod_monitor.enabled:
        objects += _labelled("monitoring", [addons.pod_monitor(namespace)], monitoring.pod_monitor.labels)
    if monitoring.dashboard.enabled:
        labels = {"grafana_dashboard": "1"} | monitoring.dashboard.labels
        objects += _labelled("monitoring", [addons.dashboard(namespace)], labels)
    if monitoring.prometheus_rule.enabled:
        alerts = addons.prometheus_rule(namespace)
        objects += _labelled("monitoring", [alerts], monitoring.prometheus_rule.labels)
    return objects


def _for_openshift(values: Values) -> list[Object]:
    context, by_pod = values.node.security_context, values.monitoring.usage_by_pod
    constraints = openshift.constraints(
        values.namespace,
        privileged=values.has_privileged_pool or context.get("privileged", False),
        host_pid=by_pod,
        capabilities=[
            *context.get("capabilities", {}).get("add", ()),
            *(usage_by_pod.CAPABILITIES if by_pod else ()),
        ],
    )
    return [*constraints, *rights.account(openshift.PLAIN_ACCOUNT, values.namespace, [])]


def _rules(values: Values) -> list[Object]:
    """Return our rules for devices, and the user's. One with the name of ours replaces it."""
    prefix = "" if values.nfd.enabled else RUNS_FIRST
    ours = {
        prefix + name: each["spec"]["rules"]
        for each in (rule_objects() if values.has_operator else ())
        if (name := each["metadata"]["name"]) not in values.rules
    }
    named = (ours | values.rules).items()
    return _labelled(
        "rules", (manifest(NODE_FEATURE_RULE, name, spec={"rules": each}) for name, each in named)
    )


def _pools(values: Values) -> list[Object]:
    objects = _labelled("fpga-plugin", rights.account(rbac.PLUGIN_ACCOUNT, values.namespace, ["fpga-plugin"]))
    if values.has_dra and values.device_classes:
        objects += _labelled(
            "dra", (each for family in plugins.PLUGINS for each in dra.device_classes(family))
        )
    for family in values.families:
        kind, specs = plugins.PLUGINS[family].kind, sorted(pool_specs(values, family).items())
        objects += _labelled(f"{family}-plugin", (manifest(kind, name, spec=spec) for name, spec in specs))
    return objects
