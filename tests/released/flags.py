"""Flags, aliases, variables and defaults, as the program reads them.

No command prints its settings, so this is the one part that reaches inside the package.
"""

import contextlib
import json
import os
import typing
from unittest import mock

from intel_k8s import __version__
from intel_k8s.cli.commands import COMMANDS, ORIGINAL_NAMES
from intel_k8s.cli.parser import flags
from intel_k8s.doctor.findings import CODES
from tests.support import environment

_TLS = ["--ca-file=a", "--cert-file=a", "--key-file=a"]
# The least that a command must be given, and what some flags need beside that.
_REQUIRED = {
    "webhook": ["--self-signed"],
    "snapshot": ["a"],
    "doctor pod": ["a"],
    "cordon": ["a", "a"],
    "drain": ["a", "a"],
    "uncordon": ["a", "a"],
    "completion": ["bash"],
    "install": ["--image=a"],
    "rules check": ["a"],
    "rules eval": ["a", "--features=a"],
}
_COMPANIONS = [
    ["--tls-cert-file=a", "--tls-private-key-file=a"],
    ["--self-signed", "--mode=crd"],
    [*_TLS, "--server=a:7"],
    _TLS,
    ["--grpc-port=7"],
    ["--register"],
    ["--follow-pools"],
    *([f"--devices={family}"] for family in ("fpga", "gpu", "qat")),
    ["--image=a", "nfd", "kata"],
    ["nfd", "kata"],
    [],
]
_VALUES = [
    *("7", "7h", ":7", "gpu", "cpu", "crd", "4xxxvf", "0x56c0", "{}", "a:7", "NodeFeatureGroupAPI=true"),
    *("node.limits.memory=1Gi", "region", "dpdk", "packed"),
    *("dc", "0000:6b:00.0=dc", "/a", "file:///a"),
    *("false", "tdx", '[{"integrated": true, "resourceName": "igpu"}]'),
]


def settings(command, words, variables=None):
    """What a command makes of a command line, by the flags' names."""
    with mock.patch.dict(os.environ, environment(variables), clear=True), contextlib.chdir("/"):
        parsed = flags.parse({command: COMMANDS[command].load().Settings}, words, {})[command]
    text = json.dumps(parsed.model_dump(mode="json")).replace(__version__, "VERSION")
    return {field.replace("_", "-"): value for field, value in json.loads(text).items()}


def names():
    return {
        "commands": list(COMMANDS),
        "originals": {name: [each.role, dict(each.defaults)] for name, each in ORIGINAL_NAMES.items()},
        "findings": {code: severity.value for code, severity in CODES.items()},
    }


def describe(command):
    """For the recording: each flag with values that it takes, and what comes of them."""
    kind = COMMANDS[command].load().Settings
    required = _REQUIRED.get(command, [])
    defaults = settings(command, required)
    described = {"required": required, "defaults": defaults, "flags": {}, "ignored": []}
    for field, info in kind.model_fields.items():
        if field not in kind.arguments:
            name = flags.flag_name(field)
            aliases = [
                alias for alias, meant in flags.aliases(kind).items() if flags.flag_name(meant) == name
            ]
            use = _find_use(command, name, info.annotation, defaults[name])
            described["flags"][name] = use | {"aliases": aliases, "variables": _variables(command, name, use)}
    for name, flag in (flags.KLOG_FLAGS | dict(kind.unsupported)).items():
        harmless = getattr(flag, "harmless", "7" if flag.takes_value else "true")
        described["ignored"] += [f"-{name}", harmless] if flag.takes_value else [f"-{name}={harmless}"]
    return described


def beside(words, flag):
    """The words without those that set this flag."""
    return [word for word in words if word.partition("=")[0] != f"--{flag}"]


def _choices(annotation):
    if annotation is bool:
        return ["true", "false"]
    if typing.get_origin(annotation) is typing.Literal:
        return [choice for choice in typing.get_args(annotation) if choice]
    return [choice for part in typing.get_args(annotation) for choice in _choices(part)]


def _try(command, name, words, variables=None):
    try:
        return settings(command, words, variables)[name]
    except Exception as error:
        if not hasattr(error, "fix"):
            raise
        return None


def _find_use(command, name, annotation, default):
    choices = _choices(annotation)
    for words in (beside(each, name) for each in [_REQUIRED.get(command, []), *_COMPANIONS]):
        results = {value: _try(command, name, [*words, f"--{name}={value}"]) for value in choices or _VALUES}
        taken = [(value, result) for value, result in results.items() if result is not None]
        telling = [pair for pair in taken if pair[1] != default or words != _REQUIRED.get(command, [])]
        if telling:
            return {"beside": words, "values": dict(taken if choices else telling[:1])}
    raise LookupError(f"{command} --{name} takes none of the values tried: add to _VALUES or _COMPANIONS")


def _variables(command, name, use):
    def upper(text):
        return text.upper().replace("-", "_").replace(" ", "_")

    return [
        variable
        for variable in (f"INTEL_K8S_{upper(command)}__{upper(name)}", f"INTEL_K8S_{upper(name)}")
        if all(
            _try(command, name, use["beside"], {variable: value}) == result
            for value, result in use["values"].items()
        )
    ]
