"""The shapes of the Kubernetes objects that we read, so that mypy catches a wrong key.

An object that we may write back or print is a TypedDict: the API server's JSON, whole, so that a field that
is not named here survives. The API server leaves out what is empty, so read optional keys with `get`.

An object that we only read or patch, and by the thousand, is a struct, which holds only the fields that it
names. Those are in `kube.nodes` and `kube.claims`.

A pod from a review or a file may hold anything, so `admission.pod` checks the few fields that it reads.

An `Outline` is for a watch that needs little of each object: it decodes a part only when that is asked for.
"""

from collections.abc import Mapping
from typing import Any, Required, TypedDict, cast

import msgspec

Manifest = Mapping[str, Any]  # any object, whether we built it or read it
RawMetadata = dict[str, msgspec.Raw]


class OwnerReference(TypedDict, total=False):
    apiVersion: str
    kind: str
    name: str
    uid: str
    controller: bool
    blockOwnerDeletion: bool


class Metadata(TypedDict, total=False):
    name: str
    namespace: str
    uid: str
    resourceVersion: str
    generation: int
    creationTimestamp: str
    deletionTimestamp: str
    labels: dict[str, str]
    annotations: dict[str, str]
    ownerReferences: list[OwnerReference]
    managedFields: list[dict[str, Any]]


class ObjectMeta(msgspec.Struct, rename="camel"):
    """The metadata of the objects that are structs."""

    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}


class Resource(TypedDict):
    """What every object has."""

    apiVersion: str
    kind: str
    metadata: Metadata


class Condition(TypedDict, total=False):
    type: str
    status: str
    reason: str
    message: str
    observedGeneration: int
    lastTransitionTime: str


class Status(TypedDict, total=False):
    conditions: list[Condition]


class VolumeMount(TypedDict, total=False):
    name: str
    mountPath: str
    subPath: str


class Container(TypedDict, total=False):
    name: str
    image: str
    command: list[str]
    args: list[str]
    env: list[dict[str, Any]]
    envFrom: list[dict[str, Any]]
    resources: dict[str, dict[str, str]]
    securityContext: dict[str, Any]
    volumeMounts: list[VolumeMount]


class PodResourceClaim(TypedDict, total=False):
    name: Required[str]
    resourceClaimName: str
    resourceClaimTemplateName: str


class PodSpec(TypedDict, total=False):
    containers: Required[list[Container]]
    initContainers: list[Container]
    volumes: list[dict[str, Any]]
    nodeName: str
    nodeSelector: dict[str, str]
    affinity: dict[str, Any]
    tolerations: list[dict[str, Any]]
    priorityClassName: str
    imagePullSecrets: list[dict[str, str]]
    securityContext: dict[str, Any]
    serviceAccountName: str
    terminationGracePeriodSeconds: int
    resourceClaims: list[PodResourceClaim]


class StateDetail(TypedDict, total=False):
    reason: str
    message: str
    exitCode: int


class ContainerState(TypedDict, total=False):
    waiting: StateDetail
    terminated: StateDetail


class ContainerStatus(TypedDict, total=False):
    name: str
    ready: bool
    restartCount: int
    state: ContainerState
    lastState: ContainerState
    user: dict[str, Any]


class PodStatus(Status, total=False):
    phase: str
    reason: str
    message: str
    containerStatuses: list[ContainerStatus]
    initContainerStatuses: list[ContainerStatus]
    resourceClaimStatuses: list[PodResourceClaim]


class Pod(Resource, total=False):
    spec: Required[PodSpec]
    status: PodStatus


class PodTemplate(TypedDict):
    metadata: Metadata
    spec: PodSpec


class LabelSelector(TypedDict, total=False):
    matchLabels: dict[str, str]
    matchExpressions: list[dict[str, Any]]


class WorkloadSpec(TypedDict, total=False):
    selector: LabelSelector
    template: PodTemplate
    replicas: int
    updateStrategy: dict[str, Any]


class WorkloadStatus(Status, total=False):
    observedGeneration: int
    replicas: int  # a Deployment's counts
    readyReplicas: int
    availableReplicas: int
    updatedReplicas: int
    desiredNumberScheduled: int  # a DaemonSet's
    numberReady: int
    numberAvailable: int
    updatedNumberScheduled: int


class Workload(Resource, total=False):
    """A Deployment or a DaemonSet."""

    spec: Required[WorkloadSpec]
    status: WorkloadStatus


class CustomResource(Resource, total=False):
    """Also a CRD. Whoever knows the kind checks the spec."""

    spec: dict[str, Any]
    status: Status


class ConfigMap(Resource, total=False):
    """Also a Secret, whose data is in base64."""

    data: dict[str, str]


class Event(Resource, total=False):
    involvedObject: dict[str, str]
    message: str
    lastTimestamp: str | None
    eventTime: str | None


class LeaseSpec(TypedDict, total=False):
    holderIdentity: str
    leaseDurationSeconds: int
    leaseTransitions: int
    acquireTime: str
    renewTime: str


class Lease(Resource, total=False):
    spec: LeaseSpec


class ClientConfig(TypedDict, total=False):
    caBundle: str
    service: dict[str, Any]


class Hook(TypedDict, total=False):
    name: str
    failurePolicy: str
    clientConfig: ClientConfig


class WebhookConfiguration(Resource, total=False):
    webhooks: list[Hook]


class Outline(msgspec.Struct):
    metadata: RawMetadata
    spec: msgspec.Raw = msgspec.Raw(b"null")
    status: msgspec.Raw = msgspec.Raw(b"null")


decode_outline = msgspec.json.Decoder(Outline).decode


def read_metadata(raw: RawMetadata, *fields: str) -> Metadata:
    """Decode those of the named fields that the metadata has."""
    return cast(Metadata, {field: msgspec.json.decode(raw[field]) for field in fields if field in raw})


def metadata_of(raw: bytes | msgspec.Raw, *fields: str) -> Metadata:
    """Decode the named fields of an object's metadata, and skip the rest of the object."""
    return read_metadata(decode_outline(raw).metadata, *fields)


def condition(found: Pod | Workload | CustomResource, name: str) -> Condition:
    """Return the object's condition of this type, or an empty one."""
    conditions = found.get("status", {}).get("conditions") or ()  # a new CRD's are null
    return next((each for each in conditions if each["type"] == name), Condition())


def data_of(found: ConfigMap | None) -> dict[str, str]:
    """Return what a ConfigMap or Secret holds. One that is missing holds nothing."""
    return found.get("data", {}) if found else {}
