"""Edits a container's OCI configuration so that it sees its node's simulated hardware."""

import json
import os
import sys

SIMULATED_PROC = "/run/simulated/proc"


def bind(source, destination, *options):
    return {"type": "bind", "source": source, "destination": destination, "options": ["rbind", *options]}


def edit(config, bundle):
    mounts = config["mounts"]
    for index, mount in enumerate(mounts):
        source = mount.get("source", "")
        if mount.get("type") == "sysfs":
            mounts[index] = bind("/sys", "/sys", "rprivate", "ro" if "ro" in mount["options"] else "rw")
        elif mount.get("type") == "cgroup":  # a privileged pod would get the machine's, writable
            mount["options"] = [option for option in mount["options"] if option != "rw"] + ["ro"]
        elif source.startswith("/proc") and os.listdir(SIMULATED_PROC):
            simulated = SIMULATED_PROC + source.removeprefix("/proc")
            mount["source"] = simulated if os.path.exists(simulated) else source

    # Only pods that look at the host get the simulated /proc, as it confuses programs such as ps.
    if os.listdir(SIMULATED_PROC) and any(mount["destination"].startswith("/host-") for mount in mounts):
        script = os.path.join(os.path.dirname(__file__), "simulate-proc")
        proc = os.path.join(bundle, config["root"]["path"], "proc")
        hook = {"path": script, "args": [script, proc], "env": ["PATH=/usr/sbin:/usr/bin"]}
        config.setdefault("hooks", {}).setdefault("createContainer", []).append(hook)

    if os.path.exists("/cpuid.txt"):
        mounts += [bind("/cpuid.txt", "/cpuid.txt", "ro"), bind("/cpuid.txt", "/host-cpuid.txt", "ro")]


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        config = json.load(file)
    edit(config, os.path.dirname(sys.argv[1]))
    with open(sys.argv[1], "w") as file:
        json.dump(config, file)
