"""The device plugin's Container Device Interface files, which the runtime reads to create a container.

The kubelet stores the names that Allocate gave, and uses them whenever a container starts again. So a name
keeps its meaning, and is never taken out of the folder.
"""

import errno
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from intel_k8s.base.atomic import write_whole
from intel_k8s.devices.model.device import Access, CdiDevice, DeviceNode
from intel_k8s.kubelet import CDI_DIR


class _Device(msgspec.Struct, rename="camel"):
    name: str
    container_edits: dict[str, Any]


class _Spec(msgspec.Struct):
    devices: list[_Device]


def write_spec(directory: str, device: CdiDevice) -> str:
    """Make the device's file current and return the name to give the kubelet. Raises OSError."""
    # JSON is YAML. The name is Intel's, because two files that define one device make the runtime drop both.
    path = Path(directory, f"{device.kind.replace('/', '-')}-{device.name}.yaml")
    _write(path, device.kind, {device.name: device.edits})
    return f"{device.kind}={device.name}"


def write_device_files(directory: str, domain: str, nodes: Iterable[DeviceNode]) -> list[str]:
    """Make each of these files a CDI device, and return their names for the kubelet. Raises OSError.

    A family's are all in one file, since a runtime reads the whole folder again at each change.
    """
    kind, path = f"{domain}/file", Path(directory, f"{domain}-files.yaml")
    wanted = {
        re.sub("[^A-Za-z0-9_.]", "-", node.container_path.removeprefix("/dev/")): Access((node,))
        for node in nodes
    }
    if wanted:
        _write(path, kind, _read(path) | {name: each.container_edits() for name, each in wanted.items()})
    return [f"{kind}={name}" for name in wanted]


def _read(path: Path) -> dict[str, Any]:
    try:
        devices = msgspec.json.decode(path.read_bytes(), type=_Spec).devices
    except (FileNotFoundError, ValueError, RecursionError):
        return {}
    return {each.name: each.container_edits for each in devices}


def _write(path: Path, kind: str, edits: Mapping[str, Any]) -> None:
    devices = [{"name": name, "containerEdits": each} for name, each in edits.items()]
    spec = {"cdiVersion": "0.5.0", "kind": kind, "devices": devices}
    content = msgspec.json.format(msgspec.json.encode(spec)) + b"\n"
    if path.exists() and path.read_bytes() == content:
        return
    if _is_only_in_our_pod(path.parent):
        raise OSError(errno.ENOENT, "it is not mounted from the host")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content, 0o644)
    path.chmod(0o644)  # whatever the umask


def _is_only_in_our_pod(folder: Path) -> bool:
    """Most of Intel's DaemonSets mount no CDI folder. A name that the runtime cannot find would stop pods."""
    if not (os.environ.get("KUBERNETES_SERVICE_HOST") and folder == Path(CDI_DIR)):
        return False
    return not any(os.path.ismount(each) for each in (folder.resolve(), folder.parent.resolve()))
