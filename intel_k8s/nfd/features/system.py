"""The node's name, its operating system and its firmware's description of it."""

import re

from intel_k8s.base.text import decode_text
from intel_k8s.nfd.features.model import Labels, Probe, Source, content
from intel_k8s.nfd.featureset import Features

_DMI = (
    *("bios_date", "bios_vendor", "bios_version"),
    *("board_asset_tag", "board_name", "board_vendor", "board_version"),
    *("chassis_asset_tag", "chassis_type", "chassis_vendor", "chassis_version"),
    *("product_family", "product_name", "product_sku", "product_version", "sys_vendor"),
)
_VERSION = re.compile(r"(?P<major>[0-9]+)(?:\.(?P<minor>[0-9]+))?(?:\..*)?")
_LABELLED = ("ID", "VERSION_ID", "VERSION_ID.major", "VERSION_ID.minor")


def _identity(probe: Probe) -> Features:
    dmi = probe.host.attrs("/sys/devices/virtual/dmi/id", _DMI)
    return Features(
        attributes={"system.name": {"nodename": probe.node}, **({"system.dmiid": dmi} if dmi else {})}
    )


def _os_release(probe: Probe) -> Features:
    data = content(probe.host, "/etc/os-release") or content(probe.host, "/usr/lib/os-release")
    if data is None:
        return Features()
    lines = re.findall(r"(?m)^(\w+)=([^\r\n]+)", decode_text(data, "replace"))
    release = {key: value.strip().strip("\"'") for key, value in lines}
    if version := _VERSION.fullmatch(release.get("VERSION_ID", "")):
        release |= {f"VERSION_ID.{part}": digits for part, digits in version.groupdict().items() if digits}
    return Features(attributes={"system.osrelease": release})


def _labels(probe: Probe, found: Features) -> Labels:
    release = found.attributes.get("system.osrelease", {})
    return {f"os_release.{key}": release[key] for key in _LABELLED if key in release}


SOURCE = Source("system", (_identity, _os_release), _labels)
