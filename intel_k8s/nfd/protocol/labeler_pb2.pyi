from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SetLabelsRequest(_message.Message):
    __slots__ = ("nfd_version", "node_name", "labels", "features", "unknown_sources")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NFD_VERSION_FIELD_NUMBER: _ClassVar[int]
    NODE_NAME_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_SOURCES_FIELD_NUMBER: _ClassVar[int]
    nfd_version: str
    node_name: str
    labels: _containers.ScalarMap[str, str]
    features: _containers.RepeatedScalarFieldContainer[bytes]
    unknown_sources: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, nfd_version: _Optional[str] = ..., node_name: _Optional[str] = ..., labels: _Optional[_Mapping[str, str]] = ..., features: _Optional[_Iterable[bytes]] = ..., unknown_sources: _Optional[_Iterable[str]] = ...) -> None: ...

class SetLabelsReply(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SourceFeatures(_message.Message):
    __slots__ = ("source", "features")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    source: str
    features: Features
    def __init__(self, source: _Optional[str] = ..., features: _Optional[_Union[Features, _Mapping]] = ...) -> None: ...

class EitherForm(_message.Message):
    __slots__ = ("first",)
    FIRST_FIELD_NUMBER: _ClassVar[int]
    first: bytes
    def __init__(self, first: _Optional[bytes] = ...) -> None: ...

class Features(_message.Message):
    __slots__ = ("flags", "attributes", "instances")
    class FlagsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: FlagSet
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[FlagSet, _Mapping]] = ...) -> None: ...
    class AttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: AttributeSet
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[AttributeSet, _Mapping]] = ...) -> None: ...
    class InstancesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: InstanceSet
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[InstanceSet, _Mapping]] = ...) -> None: ...
    FLAGS_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    INSTANCES_FIELD_NUMBER: _ClassVar[int]
    flags: _containers.MessageMap[str, FlagSet]
    attributes: _containers.MessageMap[str, AttributeSet]
    instances: _containers.MessageMap[str, InstanceSet]
    def __init__(self, flags: _Optional[_Mapping[str, FlagSet]] = ..., attributes: _Optional[_Mapping[str, AttributeSet]] = ..., instances: _Optional[_Mapping[str, InstanceSet]] = ...) -> None: ...

class FlagSet(_message.Message):
    __slots__ = ("elements",)
    class ElementsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Present
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Present, _Mapping]] = ...) -> None: ...
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    elements: _containers.MessageMap[str, Present]
    def __init__(self, elements: _Optional[_Mapping[str, Present]] = ...) -> None: ...

class Present(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class AttributeSet(_message.Message):
    __slots__ = ("elements",)
    class ElementsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    elements: _containers.ScalarMap[str, str]
    def __init__(self, elements: _Optional[_Mapping[str, str]] = ...) -> None: ...

class InstanceSet(_message.Message):
    __slots__ = ("elements",)
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    elements: _containers.RepeatedCompositeFieldContainer[Instance]
    def __init__(self, elements: _Optional[_Iterable[_Union[Instance, _Mapping]]] = ...) -> None: ...

class Instance(_message.Message):
    __slots__ = ("attributes",)
    class AttributesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    attributes: _containers.ScalarMap[str, str]
    def __init__(self, attributes: _Optional[_Mapping[str, str]] = ...) -> None: ...
