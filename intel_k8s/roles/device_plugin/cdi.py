"""Container Device Interface files, which the runtime reads when it creates a container."""

import contextlib
import json
import os
import tempfile
from pathlib import Path

from intel_k8s.devices.model import CdiDevice


def write_spec(directory: str, device: CdiDevice) -> str:
    """Make the device's file current and return the name to give the kubelet. Raises OSError."""
    spec = {
        "cdiVersion": "0.5.0",
        "kind": device.kind,
        "devices": [{"name": device.name, "containerEdits": device.edits}],
    }
    # JSON is YAML. The name is Intel's, because two files that define one device make the runtime drop both.
    content = json.dumps(spec, indent=2).encode() + b"\n"
    path = Path(directory, f"{device.kind.replace('/', '-')}-{device.name}.yaml")
    if not (path.exists() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, unfinished = tempfile.mkstemp(dir=directory, suffix=".tmp")
        try:
            with open(descriptor, "wb") as file:
                file.write(content)
                os.fchmod(descriptor, 0o644)
            os.replace(unfinished, path)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(unfinished)
    return f"{device.kind}={device.name}"
