"""Simulated processes that use a GPU or an enclave, as /proc and the kubelet's logs show them."""

import hashlib
import uuid

CARD = "/sys/devices/pci0000:29/0000:29:00.0"


def process(pid, pod, *, systemd=False, namespace="media"):
    """Its cgroup, and the logs that name its pod and its container, `main`."""
    container = hashlib.sha256(pod.encode()).hexdigest()
    uid = str(uuid.UUID(container[:32]))
    slices = f"kubepods.slice/kubepods-pod{uid.replace('-', '_')}.slice/cri-containerd-{container}.scope"
    return f"""
        /proc/{pid}/cgroup = 0::/../../{slices if systemd else f"kubepods/burstable/pod{uid}/{container}"}
        /var/log/pods/{namespace}_{pod}_{uid}/
        /var/log/containers/{pod}_{namespace}_main-{container}.log =
    """


def descriptor(pid, number, client, keys, *, address="0000:29:00.0", file="renderD128"):
    lines = {"pdev": address, "client-id": client, **keys}
    text = "".join(f"| drm-{key}:\t{value}\n" for key, value in lines.items())
    return f"/proc/{pid}/fd/{number} -> /dev/dri/{file}\n/proc/{pid}/fdinfo/{number} =\n| pos:\t0\n{text}"


def i915(video_ns, memory="64 MiB"):
    return {
        "driver": "i915",
        "engine-render": "0 ns",
        "engine-video": f"{int(video_ns)} ns",
        "engine-capacity-video": 2,
        "total-local0": "900 MiB",
        "resident-local0": memory,
        "resident-system0": "4 KiB",
    }


def xe(cycles, clock):
    return {"driver": "xe", "cycles-ccs": cycles, "total-cycles-ccs": clock, "resident-vram0": 4096}
