"""One node's features, and rules written as YAML."""

from intel_k8s.base.documents import parse_documents
from intel_k8s.nfd.featureset import Features
from intel_k8s.nfd.rules.compiler import compile_object, compile_worker_rules

F = "feature.node.kubernetes.io/"


def node():
    return Features(
        flags={
            "cpu.cpuid": frozenset({"AVX2", "AVX10", "SGX"}),
            "kernel.loadedmodule": frozenset({"i915", "kvm"}),
        },
        attributes={
            "cpu.cpuid": {"AVX10_VERSION": "1"},
            "cpu.security": {"sgx.enabled": "true", "sgx.epc": "1048576"},
            "cpu.sst": {},
            "kernel.config": {"PREEMPT": "y", "KVM": "m", "HZ": "250"},
            "kernel.version": {"full": "5.15.0-91-generic", "major": "5", "minor": "15"},
            "system.name": {"nodename": "worker-7"},
            "system.osrelease": {"ID": "ubuntu"},
        },
        instances={
            "pci.device": [
                {"vendor": "8086", "class": "0300", "device": "56a0"},
                {"vendor": "8086", "class": "0b40", "device": "4940", "sriov_totalvfs": "16"},
                {"vendor": "15b3", "class": "0200", "device": "1e10", "sriov_totalvfs": "8"},
            ],
            "usb.device": [],
        },
    )


def read(text):
    [document] = parse_documents(text, "test.yaml", keep_spelling=True)
    return document


def rule_object(text, name="test"):
    return {"metadata": {"name": name}, "spec": {"rules": read(text)}}


def rules(text):
    return compile_object(rule_object(text))


def worker_rules(text, **options):
    return compile_worker_rules(read(text), "worker.conf", **options)


def messages(problems):
    return "\n".join(map(str, problems))
