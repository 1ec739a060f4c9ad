"""The parts that `manifests` prints and `install` applies."""

from collections.abc import Callable, Iterable

from intel_k8s.kube.kinds import NAMESPACE, Object
from intel_k8s.kube.objects import Manifest
from intel_k8s.manifests import (
    crds,
    kata,
    plugins,
    plugins_init,
    plugins_rbac,
    pods,
    rbac,
    webhook,
    workloads,
)
from intel_k8s.manifests.choices import Choices
from intel_k8s.manifests.pods import HTTP_PORT
from intel_k8s.manifests.rbac import manifest
from intel_k8s.manifests.workloads import Process
from intel_k8s.nfd.rules.intel import rule_objects

CONTROLLER = "intel-k8s-controller"
POD_SECURITY = "pod-security.kubernetes.io"

_GRPC_PORT = 8080  # where NFD's workers look for their master
_PREFIX = f"--host-prefix={pods.HOST_PREFIX}"
# The plugin's mode, and whether it uses the names of 2018, for each mode of the webhook.
_FPGA_PLUGIN = {"crd": ("region", False), "orchestrated": ("region", False), "preprogrammed": ("af", True)}
# What an object needs comes before it. The kinds that are not named go just before the workloads.
_FIRST = (
    "CustomResourceDefinition",
    "Namespace",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
)
_LAST = ("MutatingWebhookConfiguration", "DaemonSet", "Deployment")


def build(choices: Choices) -> list[Object]:
    """Every object of the chosen parts, once each, in an order in which they can be applied."""
    found = {identity(each): each for part in choices.parts for each in _PARTS[part](choices)}
    order = (*_FIRST, "", *_LAST)
    return sorted(found.values(), key=lambda each: order.index(each["kind"] if each["kind"] in order else ""))


def identity(found: Manifest) -> tuple[str, str, str]:
    return found["kind"], found["metadata"].get("namespace", ""), found["metadata"]["name"]


def _default(choices: Choices) -> list[Object]:
    namespace = choices.namespace
    worker = Process("worker", ["nfd-worker"], [_PREFIX], workloads.worker_mounts())
    fpga_rights = plugins_rbac.fpga_plugin_cluster_rules()
    return [
        *_crds(choices),
        *_controller(choices, "nfd-master", "webhook", "operator"),
        *_rules(),
        *_worker(choices, "intel-k8s-worker", worker),
        *_labelled("fpga-plugin", rbac.account(rbac.FPGA_ACCOUNT, namespace, everywhere=fpga_rights)),
        *(_plugin_resource(family, choices) for family in choices.devices),
    ]


def _agent(choices: Choices) -> list[Object]:
    flags = [_PREFIX, *(f"--device-plugin.devices={family}" for family in choices.devices)]
    init = None
    if "fpga" in choices.devices:
        mode, legacy_names = _FPGA_PLUGIN[choices.fpga_mode]
        flags.append(f"--device-plugin.fpga-mode={mode}")
        flags += ["--device-plugin.legacy-names"] if legacy_names else []
        init = plugins_init.fpga({})
    if "qat" in choices.devices:
        flags.append("--device-plugin.qat-rebind")
    mounts = {each.name: each for each in (*workloads.worker_mounts(), *plugins.host_mounts(choices.devices))}
    agent = Process("agent", ["nfd-worker", "device-plugin"], flags, list(mounts.values()))
    return [
        *_labelled("crds", [*crds.nfd_crds(), *crds.fpga_crds()]),
        *_controller(choices, "nfd-master", "webhook"),
        *_rules(),
        *_worker(choices, "intel-k8s-agent", agent, init),
    ]


def _epc_register(choices: Choices) -> list[Object]:
    hook = ["--epc-hook.register", "--epc-hook.node-label", "--epc-hook.daemon"]
    flags = [_PREFIX, *hook, "--device-plugin.devices=sgx"]
    process = Process("sgx", ["epc-hook", "device-plugin"], flags, plugins.host_mounts(["sgx"]))
    daemon_set = workloads.daemon_set("intel-k8s-sgx", process, choices, rbac.NODE_ACCOUNT)
    daemon_set["spec"]["template"]["spec"]["nodeSelector"]["kubernetes.io/arch"] = "amd64"
    namespace = choices.namespace
    return [
        *_controller(choices, "webhook"),
        *_labelled("sgx", [*rbac.own_node_policy(namespace), *rbac.epc_hook_account(namespace), daemon_set]),
    ]


def _nfd(choices: Choices) -> list[Object]:
    namespace = choices.namespace
    master = Process("nfd-master", ["nfd-master"], ["--enable-leader-election"], workloads.master_mounts())
    worker = Process("nfd-worker", ["nfd-worker"], [_PREFIX], workloads.worker_mounts())
    served, guards = "http", []
    if choices.transport == "grpc":
        ports = {"http": HTTP_PORT + 1, "grpc": _GRPC_PORT}
        master = master._replace(flags=[f"--grpc-port={_GRPC_PORT}"], ports=ports)
        worker = worker._replace(flags=[_PREFIX, f"--server=nfd-master:{_GRPC_PORT}"])
        served, guards = "grpc", [_only_workers_call_the_master(namespace)]
    account = rbac.account(
        rbac.CONTROLLER_ACCOUNT,
        namespace,
        everywhere=rbac.master_cluster_rules(),
        at_home=rbac.master_namespace_rules(),
    )
    service = workloads.service("nfd-master", namespace, master.component, _GRPC_PORT, served)
    deployment = workloads.deployment("nfd-master", master, choices, replicas=1)
    return [
        *_labelled("crds", crds.nfd_crds()),
        *_namespace(choices),
        *_labelled(master.component, [*account, service, *guards, deployment]),
        *_worker(choices, "nfd-worker", worker),
    ]


def _kata(choices: Choices) -> list[Object]:
    objects = kata.kata(
        namespace=choices.namespace,
        image=choices.kata_image,
        shape=choices.kata_shape,
        distribution=choices.kata_distribution,
        pull_secret=choices.pull_secret,
        tolerations=choices.tolerations(),
        resources=choices.resources_for("kata"),
    )
    return [*_namespace(choices), *objects]


def _crds(_: Choices) -> list[Object]:
    return _labelled("crds", [*crds.nfd_crds(), *crds.plugin_crds(), *crds.fpga_crds()])


_PARTS: dict[str, Callable[[Choices], list[Object]]] = {
    "default": _default,
    "agent": _agent,
    "epc-register": _epc_register,
    "nfd": _nfd,
    "kata": _kata,
    "crds": _crds,
}


def _labelled(component: str, objects: Iterable[Object]) -> list[Object]:
    def label(metadata: Object) -> Object:
        return metadata | {"labels": metadata.get("labels", {}) | pods.labels(component)}

    return [each | {"metadata": label(each["metadata"])} for each in objects]


def _namespace(choices: Choices) -> list[Object]:
    """Host mounts need Pod Security's privileged level, though none of our own containers is privileged."""
    if choices.namespace == "default" or choices.namespace.startswith("kube-"):
        return []  # Kubernetes' own, which must never pass for ours
    found = manifest(NAMESPACE, choices.namespace)
    found["metadata"]["labels"] = {
        f"{POD_SECURITY}/{mode}": "privileged" for mode in ("enforce", "audit", "warn")
    }
    return _labelled("namespace", [found])


def _rules() -> list[Object]:
    return _labelled("rules", rule_objects())


def _controller(choices: Choices, *roles: str) -> list[Object]:
    """The webhook, and whichever other `roles` share its process."""
    namespace = choices.namespace
    families, fpga_mode = ["sgx", "fpga"], choices.fpga_mode
    if choices.main_part == "epc-register":
        families, fpga_mode = ["sgx"], "preprogrammed"  # a mode that needs neither CRDs nor rights
    flags, mounts = webhook.arguments(namespace, fpga_mode), []
    everywhere, at_home = webhook.cluster_rules(fpga_mode), webhook.namespace_rules()
    if "nfd-master" in roles:
        flags.append("--nfd-master.enable-leader-election")
        mounts = workloads.master_mounts()
        everywhere += rbac.master_cluster_rules()
        at_home += rbac.master_namespace_rules()
    if "operator" in roles:
        flags += [
            "--operator.leader-elect",
            f"--operator.deviceplugin-namespace={namespace}",
            f"--operator.fpga-service-account={rbac.FPGA_ACCOUNT}",
            *([f"--operator.pull-secret={choices.pull_secret}"] if choices.pull_secret else []),
        ]
        everywhere += plugins_rbac.operator_cluster_rules()
        # The plugins get the image of the operator's own pod, so that kustomize can replace it in one place.
        at_home += [*plugins_rbac.operator_namespace_rules(), rbac.rule("", "pods", "get")]
    process = Process("controller", roles, flags, mounts, {"http": HTTP_PORT, "https": webhook.PORT})
    budget = {"maxUnavailable": 1, "unhealthyPodEvictionPolicy": "AlwaysAllow"}
    budget |= {"selector": workloads.selector(process.component)}
    registration = webhook.registration(namespace, families=families, failure_policy=choices.failure_policy)
    objects = [
        *rbac.account(rbac.CONTROLLER_ACCOUNT, namespace, everywhere=everywhere, at_home=at_home),
        workloads.service(webhook.SERVICE, namespace, process.component, webhook.SERVICE_PORT, "https"),
        manifest(workloads.DISRUPTION_BUDGET, CONTROLLER, namespace, spec=budget),
        registration,
        workloads.deployment(CONTROLLER, process, choices, replicas=2),
    ]
    mappings = webhook.default_mappings(namespace) if fpga_mode == "crd" else []
    return [
        *_namespace(choices),
        *_labelled(process.component, objects),
        *_labelled("fpga-mappings", mappings),
    ]


def _worker(
    choices: Choices, name: str, process: Process, init: plugins_init.InitContainer | None = None
) -> list[Object]:
    objects, account = [workloads.worker_config(choices)], ""
    if choices.transport == "nodefeature":  # over gRPC it never calls the API server
        objects += [*rbac.own_node_policy(choices.namespace), *rbac.worker_account(choices.namespace)]
        account = rbac.NODE_ACCOUNT
    return _labelled(
        process.component, [*objects, workloads.daemon_set(name, process, choices, account, init)]
    )


def _plugin_resource(family: str, choices: Choices) -> Object:
    mode, legacy_names = _FPGA_PLUGIN[choices.fpga_mode]
    fpga = {"mode": mode, "legacyNames": legacy_names} if family == "fpga" else {}
    return plugins.sample(
        family, **fpga, tolerations=choices.tolerations(), resources=choices.own_plugin_resources()
    )


def _only_workers_call_the_master(namespace: str) -> Object:
    """Without TLS the master believes whoever reaches its gRPC port."""
    ingress = [
        {"from": [{"podSelector": workloads.selector("nfd-worker")}], "ports": [{"port": "grpc"}]},
        {"ports": [{"port": "http"}]},
    ]
    spec = {"podSelector": workloads.selector("nfd-master"), "policyTypes": ["Ingress"], "ingress": ingress}
    return manifest(workloads.NETWORK_POLICY, "nfd-master", namespace, spec=spec)
