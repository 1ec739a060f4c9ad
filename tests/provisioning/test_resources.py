"""From a resource's `provisioning` to a pod's flags and rights, and from nodes' reports to its status."""

import pytest

from intel_k8s.base.errors import SetupError
from intel_k8s.cli.parser.flags import parse as parse_flags
from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.views.pools import AGENT, DAEMON_SET, with_spec
from intel_k8s.devices.views.records import ProblemRecord
from intel_k8s.manifests.parts import build
from intel_k8s.manifests.plugins.daemonset import OperatorConfig, daemon_set
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.values import parse
from intel_k8s.operator.pools import read_pool
from intel_k8s.operator.provisioning import NodeProvisioning, provisioning_state
from intel_k8s.roles.device_plugin.role import Settings
from tests.provisioning.support import queue, template

SITE = OperatorConfig("intel-k8s", "intel-k8s:1")


def pod(family, **spec):
    resource = {"metadata": {"name": "pool", "uid": "1"}, "spec": spec}
    return daemon_set(PLUGINS[family], resource, SITE)["spec"]["template"]["spec"]


def writable_sysfs(pod):
    mounts = pod["containers"][0]["volumeMounts"]
    return [each["mountPath"] for each in mounts if "sys" in each["mountPath"] and not each.get("readOnly")]


SPECS = [
    ("qat", {"provisioning": {"services": "dc", "devices": {"0000:6b:00.0": "sym"}, "autoReset": False}}),
    ("qat", {"provisioningConfig": "map"}),
    ("dsa", {"provisioning": {}}),
    ("dsa", {"provisioning": {"config": template(queue(0, name="$(NODE_NAME)"))}}),
    ("iaa", {"provisioning": {"sharedQueues": 2, "takeKernelQueues": True}}),
    ("gpu", {"provisioning": {"virtualFunctions": 0}}),
]


@pytest.mark.parametrize(("family", "spec"), SPECS)
def test_a_daemon_sets_pod_and_the_agent_come_to_what_the_operator_expects(family, spec):
    built = pod(family, **spec)
    arguments = [
        word.replace("$$", "\0").replace("$(NODE_NAME)", "a").replace("\0", "$")
        for word in built["containers"][0]["args"]
    ]
    ((_, from_flags),) = parse_flags({"device-plugin": Settings}, arguments, {"devices": family})[
        "device-plugin"
    ].families()
    followed = with_spec(FAMILIES[family].options(), spec)
    assert from_flags.asks_for_provisioning
    assert (
        from_flags.provisioning_digest
        == followed.provisioning_digest
        == read_pool(family, "a", spec, SITE).provisioning
    )
    assert {"/host-sys/bus", "/host-sys/devices"} <= set(writable_sysfs(built))
    assert "initContainers" not in built


def test_a_resource_replaces_the_provisioning_of_the_flags_as_a_whole():
    flags = FAMILIES["dsa"].options(dsa_config="/etc/dsa.conf")
    assert with_spec(flags, {"sharedDevNum": 2}).dsa_config == "/etc/dsa.conf"
    assert not with_spec(flags, {"provisioning": {"sharedQueues": 1}}).dsa_config


@pytest.mark.parametrize("family", ["gpu", "dsa", "iaa"])
def test_sysfs_is_read_only_unless_provisioning_is_asked_for(family):
    assert not writable_sysfs(pod(family))


def test_another_init_image_still_runs_and_has_the_config_map_to_itself():
    built = pod("dsa", initImage="example.com/set-up:1", provisioningConfig="map")
    assert built["initContainers"][0]["image"] == "example.com/set-up:1"
    assert not writable_sysfs(built)
    with pytest.raises(SetupError, match="Intel's plugin cannot provision"):
        pod("dsa", image="intel/intel-dsa-plugin:0.36.0", provisioning={})


def test_the_agent_may_write_only_if_a_pool_of_the_values_asks_it_to():
    def agent(pool):
        objects = build(parse({"part": "agent", "plugins": {"dsa": {"pool": pool}}}))
        return next(each for each in objects if each["kind"] == "DaemonSet")["spec"]["template"]["spec"]

    assert not writable_sysfs(agent({"sharedDevNum": 2}))
    assert writable_sysfs(agent({"provisioning": {}}))
    for may_write, server in (True, AGENT), (False, DAEMON_SET):
        site = SITE._replace(agent_devices=("dsa",), agent_provisions=may_write)
        assert read_pool("dsa", "pool", {"provisioning": {}}, site).served_by == server


@pytest.mark.parametrize(
    ("provisioning", "cause"),
    [
        ({"config": template(queue(0, mode="sharde"))}, "the DSA template, line 11: mode is 'sharde'"),
        ({"config": template(queue(0)), "sharedQueues": 1}, "exclude each other"),
    ],
)
def test_a_mistake_is_the_resources_fault_and_reaches_no_node(provisioning, cause):
    assert cause in read_pool("dsa", "pool", {"provisioning": provisioning}, SITE).fault[0]


def test_the_status_quotes_the_gravest_problems_and_counts_only_this_setting():
    failed, waiting = (
        ProblemRecord(f"provisioning-{code}", f"dsa0 {code}", "fix") for code in ("failed", "waiting")
    )
    nodes = {"a": NodeProvisioning("new"), "b": NodeProvisioning("old", failed)}
    assert provisioning_state("new", nodes)[:2] == (
        "InProgress",
        "1 of 2 nodes are provisioned; waiting for b",
    )
    nodes |= {"c": NodeProvisioning("", waiting), "d": NodeProvisioning("new", failed)}
    message = '1 of 4 nodes are provisioned. d says "dsa0 failed; fix". c says "dsa0 waiting; fix"'
    assert provisioning_state("new", nodes)[:2] == ("Failed", message)
