"""The operator's settings, under Intel's flags and variables, and its start."""

import asyncio
import functools
import json
import logging
import os
import re
from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field, ValidationError, field_validator

from intel_k8s import __version__
from intel_k8s.base.prose import why_invalid
from intel_k8s.base.readiness import Readiness
from intel_k8s.base.retry import retry
from intel_k8s.base.settings import Address, CommaList, Ignored, Refused
from intel_k8s.devices.families.table import FamilyNames
from intel_k8s.kube.client import Client, connect
from intel_k8s.kube.dra import why_no_dra
from intel_k8s.kube.errors import Forbidden
from intel_k8s.kube.kinds import POD
from intel_k8s.kube.leader import lead
from intel_k8s.kube.settings import NamespaceSettings
from intel_k8s.manifests.plugins.daemonset import OperatorConfig
from intel_k8s.manifests.plugins.kinds import PLUGINS
from intel_k8s.manifests.rbac.operator import OPERATOR_LEASE
from intel_k8s.manifests.values.model import PluginPods
from intel_k8s.operator.reconciler import Reconciler
from intel_k8s.roles.settings import RoleSettings

log = logging.getLogger(__name__)

LOCAL_IMAGE = f"intel-k8s:{__version__}"
UPGRADE_SECONDS = 300  # between looks at a cluster that has no DRA


class Settings(NamespaceSettings, RoleSettings):
    default_http_address: ClassVar[str] = ":8080"
    aliases: ClassVar[Mapping[str, str]] = {
        "enable-leader-election": "leader_elect",
        "metrics-addr": "metrics_bind_address",
    }
    unsupported: ClassVar[Mapping[str, Ignored | Refused]] = {
        "enable-http2": Ignored(takes_value=False),
        "metrics-secure": Refused("metrics are served over plain HTTP; put a proxy in front of them"),
    }

    devices: FamilyNames = Field(tuple(PLUGINS), description="the device families whose pools to serve")
    agent_devices: FamilyNames | None = Field(
        None, description="the families whose pools an agent on each node follows, with no DaemonSet"
    )
    agent_provisions: bool = Field(
        False, description="the agent may write to sysfs, so provisioning needs no DaemonSet either"
    )
    agent_programs: bool = Field(
        False, description="the agent may program FPGAs for claims, so that needs no DaemonSet either"
    )
    image: str = Field("", description="the image for pools that name none (default: this pod's)")
    deviceplugin_namespace: str = Field(
        "",
        description="where new DaemonSets go; DEVICEPLUGIN_NAMESPACE wins (default: --namespace, "
        "else kube-system)",
    )
    pull_secret: str = Field("", description="the plugins' image pull secret (default: DEVICEPLUGIN_SECRET)")
    fpga_service_account: str = Field(
        "", description="an account in that namespace with which every plugin follows and reports to its Node"
    )
    usage_by_pod: bool = Field(False, description="let the plugins' pods measure other pods' use of devices")
    pod_names: bool | None = Field(
        None, description="let the plugins' metrics name pods (default: as --usage-by-pod)"
    )
    pod_settings: str = Field(
        "{}", description="JSON for the plugins' pods: the values under node, with paths and imagePullSecrets"
    )
    startup_taints: CommaList = Field(
        (), description="keys of taints to remove when a node's devices are ready"
    )
    clean_up_failed_pods: bool = Field(
        False, description="delete the pods that a kubelet failed for want of a device, once that is back"
    )
    leader_elect: bool = Field(
        False, description="work only while holding a lease, so that replicas can wait"
    )
    health_probe_bind_address: Address = Field("", description="a second address for /healthz and /readyz")

    @field_validator("pod_settings")
    @classmethod
    def _valid_pod_settings(cls, text: str) -> str:
        try:
            PluginPods.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(": ".join([*map(str, first["loc"]), why_invalid(first)])) from error
        return text

    def http_addresses(self) -> dict[str, bool]:
        second = {self.health_probe_bind_address: True} if self.health_probe_bind_address else {}
        return super().http_addresses() | second

    def config(self, image: str, environment: Mapping[str, str]) -> OperatorConfig:
        namespace = environment.get("DEVICEPLUGIN_NAMESPACE") or self.deviceplugin_namespace
        # INTEL_SGX_PLUGIN_SHA stands for the image intel-sgx-plugin. Disconnected installs pin images so.
        pinned = {
            name.removesuffix("_SHA").lower().replace("_", "-"): value
            for name, value in environment.items()
            if re.fullmatch("INTEL_[A-Z0-9_]+_SHA", name) and value
        }
        return OperatorConfig(
            namespace=namespace or self.namespace or "kube-system",
            image=image,
            pull_secret=self.pull_secret or environment.get("DEVICEPLUGIN_SECRET", ""),
            agent_devices=self.agent_devices or (),
            agent_provisions=self.agent_provisions,
            agent_programs=self.agent_programs,
            usage_by_pod=self.usage_by_pod,
            pod_names=self.usage_by_pod if self.pod_names is None else self.pod_names,
            node_reader=self.fpga_service_account,
            pinned=pinned,
            settings=json.loads(self.pod_settings),
        )


async def run(settings: Settings, readiness: Readiness) -> None:
    plugins = [PLUGINS[family] for family in settings.devices]
    async with connect(settings) as client:
        reconciler_for = functools.partial(
            Reconciler,
            client,
            plugins,
            startup_taints=settings.startup_taints,
            clean_up_failed_pods=settings.clean_up_failed_pods,
        )

        async def work() -> None:
            config = settings.config(settings.image or await _own_image(client), os.environ)
            ask = functools.partial(retry, functools.partial(why_no_dra, client))
            while no_dra := await ask():  # an upgrade of the cluster may bring it
                async with asyncio.TaskGroup() as group:
                    reconciler = reconciler_for(config._replace(no_dra=no_dra))
                    running = group.create_task(reconciler.run(on_start=readiness.ready))
                    while await ask() == no_dra:  # noqa: ASYNC110
                        await asyncio.sleep(UPGRADE_SECONDS)
                    running.cancel()
            await reconciler_for(config).run(on_start=readiness.ready)

        if settings.leader_elect:
            readiness.ready()  # or a rolling update would wait for ever on the replica that stands by
            await lead(client, OPERATOR_LEASE, work)
        else:
            readiness.waiting("a list of the cluster's DaemonSets")
            await work()


async def _own_image(client: Client) -> str:
    """Intel's Deployment has no flag for it, but lets the operator read pods."""
    try:
        pod = await retry(lambda: client.get(POD, os.uname().nodename, client.namespace))
    except Forbidden:
        pod = None
    if pod is None:
        log.warning("pools that name no image get %s; choose another with --image", LOCAL_IMAGE)
        return LOCAL_IMAGE
    images: dict[str, str] = {each["name"]: each["image"] for each in pod["spec"]["containers"]}
    return images.get("manager") or next(iter(images.values()))
