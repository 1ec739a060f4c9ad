"""What a NodeFeature or a gRPC call says about a node. A feature stays undecoded until a rule reads it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import msgspec
from cachetools import LRUCache, cached

from intel_k8s.base.prose import listed
from intel_k8s.kube.objects import RawMetadata, read_metadata
from intel_k8s.nfd.api import NODE_NAME_LABEL, WORKER_VERSION_ANNOTATION
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.master.cache import Packed, pack
from intel_k8s.nfd.rules.model import split_reference
from intel_k8s.nfd.rules.outputs import full_name

ALL_NAMESPACES = "*"

_DECODED_BYTES = 16 * 1024 * 1024
_NO_LABELS = pack("", b"{}")


class Content(NamedTuple):
    """A report's labels and features, in a form that is cheap to hash and compare."""

    labels: Packed = _NO_LABELS
    flags: tuple[Packed, ...] = ()
    attributes: tuple[Packed, ...] = ()
    instances: tuple[Packed, ...] = ()
    references: tuple[str, ...] = ()  # the features that the labels' `@` values name

    def only(self, features: Collection[str]) -> "Content":
        def kept(kind: tuple[Packed, ...]) -> tuple[Packed, ...]:
            return tuple(feature for feature in kind if feature.name in features)

        return Content(self.labels, kept(self.flags), kept(self.attributes), kept(self.instances))

    def without_labels(self) -> "Content":
        return self._replace(labels=_NO_LABELS, references=())

    def stored_size(self) -> int:
        return sum(part.stored_size for part in (self.labels, *self.flags, *self.attributes, *self.instances))

    def read_labels(self) -> dict[str, str]:
        return _decode_labels(self.labels.unpack()) or {}

    def read_features(self) -> Features:
        features = Features()
        for kind in ("flags", "attributes", "instances"):
            for feature in getattr(self, kind):
                features.merge(_decode_feature(kind, feature).features)
        return features


class _Decoded(NamedTuple):
    features: Features
    size: int


# Nodes that differ somewhere still share their kernel or their devices.
@cached(LRUCache(_DECODED_BYTES, lambda decoded: decoded.size))
def _decode_feature(kind: str, feature: Packed) -> _Decoded:
    features = Features.from_json({kind: {feature.name: msgspec.json.decode(feature.unpack())}})
    return _Decoded(features, 1000 + 10 * feature.size)  # small strings take that much more as objects


class Report(NamedTuple):
    node: str
    content: Content
    namespace: str = ""  # this and the next two are empty for a gRPC call
    name: str = ""
    uid: str = ""
    worker_version: str | None = None  # None unless it says that a worker made it
    pod_owned: bool = False  # Kubernetes deletes it when the worker is replaced
    incomplete: bool = False  # a source of the calling worker has not answered yet

    @property
    def is_workers(self) -> bool:
        """Whether the node's worker made it. Other programs publish extra features."""
        return self.worker_version is not None or self.name == self.node

    def with_trusted_labels(self, own_namespace: str) -> "Report":
        """Apply `denyNodeFeatureLabels`: only a call or the worker's own object may ask for labels."""
        if not self.name or (self.namespace, self.name) == (own_namespace, self.node):
            return self
        return self._replace(content=self.content.without_labels())

    def merge_rank(self, own_namespace: str) -> tuple[bool, str, str]:
        """The key by which reports are sorted for merging. Later ones win."""
        return self.namespace != own_namespace, self.name, self.namespace

    def __str__(self) -> str:
        return f"NodeFeature {self.namespace}/{self.name}" if self.name else "the gRPC worker"


class _Features(msgspec.Struct):
    flags: dict[str, msgspec.Raw] | None = None
    attributes: dict[str, msgspec.Raw] | None = None
    instances: dict[str, msgspec.Raw] | None = None


class _Spec(msgspec.Struct):
    labels: msgspec.Raw = msgspec.Raw(b"{}")
    features: _Features | None = None


class _NodeFeature(msgspec.Struct):
    metadata: RawMetadata
    spec: _Spec = msgspec.field(default_factory=_Spec)


_decode_object = msgspec.json.Decoder(_NodeFeature).decode
_decode_labels = msgspec.json.Decoder(dict[str, str] | None).decode


def is_trusted(namespace: str, trusted: Collection[str]) -> bool:
    """Whether a namespace's NodeFeatures count. Whoever may write one there can label any node."""
    return namespace in trusted or ALL_NAMESPACES in trusted


def is_left_behind(report: Report, nodes_with_our_worker: Collection[str]) -> bool:
    """Whether a NodeFeature outside our namespace is from an earlier install, whose worker has gone."""
    return report.worker_version is not None and not report.pod_owned and report.node in nodes_with_our_worker


def report_of_object(raw: msgspec.Raw, trusted: Collection[str] = (ALL_NAMESPACES,)) -> Report:
    """Read a NodeFeature. Of one that does not count, no content is kept, so that it takes no memory."""
    found = _decode_object(raw)
    metadata = read_metadata(
        found.metadata, "name", "namespace", "uid", "labels", "annotations", "ownerReferences"
    )
    return Report(
        metadata.get("labels", {}).get(NODE_NAME_LABEL, ""),
        _content(found.spec) if is_trusted(metadata["namespace"], trusted) else Content(),
        metadata["namespace"],
        metadata["name"],
        metadata["uid"],
        metadata.get("annotations", {}).get(WORKER_VERSION_ANNOTATION),
        any(owner["kind"] in ("Pod", "DaemonSet") for owner in metadata.get("ownerReferences", ())),
    )


def report_of_call(node: str, version: str, labels: Mapping[str, str], features: Features) -> Report:
    spec = msgspec.json.encode({"labels": dict(labels), "features": features.to_json()}, order="sorted")
    return Report(node, _content(msgspec.json.decode(spec, type=_Spec)), worker_version=version)


def _content(spec: _Spec) -> Content:
    def packed(kind: dict[str, msgspec.Raw] | None) -> tuple[Packed, ...]:
        return tuple(pack(name, raw) for name, raw in (kind or {}).items())

    labels = bytes(spec.labels)
    values = (_decode_labels(labels) or {}).values() if b'"@' in labels else ()
    references = tuple(feature for feature, _ in filter(None, map(split_reference, values)))
    features = spec.features or _Features()
    return Content(
        pack("", labels),
        packed(features.flags),
        packed(features.attributes),
        packed(features.instances),
        references,
    )


def merged_features(contents: Iterable[Content]) -> Features:
    features = Features()
    for content in contents:
        features.merge(content.read_features())
    return features


def disagreements(reports: Iterable[Report]) -> Iterator[str]:
    """Say where one report overrides another's labels, as a NodeFeature left by an old install does."""
    sources: dict[str, tuple[str, Report]] = {}
    for report in reports:
        overridden: dict[Report, list[str]] = {}
        for key, value in report.content.read_labels().items():
            earlier_value, earlier = sources.get(full_name(key), (value, report))
            if earlier_value != value and earlier != report:
                overridden.setdefault(earlier, []).append(key)
            sources[full_name(key)] = value, report
        for earlier, keys in overridden.items():
            yield f"node {report.node}: {report} overrides what {earlier} says for {listed(keys)}"
