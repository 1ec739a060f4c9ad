"""Serves the use of a node's devices: as metrics for Prometheus, and at /devices for `top`."""

from collections.abc import Sequence

import msgspec
import prometheus_client

from intel_k8s.base.pages import PAGES
from intel_k8s.host.machine import Host
from intel_k8s.node.meter import FRESH_SECONDS, Meter
from intel_k8s.node.metrics import DeviceCollector
from intel_k8s.node.scanner import Scanner
from intel_k8s.node.settings import OfferSettings


def serve_usage(host: Host, scanners: Sequence[Scanner], settings: OfferSettings) -> None:
    meter = Meter(
        host,
        lambda: [(scanner.family, scanner.inventory.devices) for scanner in scanners],
        settings.podresources_socket,
        by_pod=settings.usage_by_pod,
    )
    prometheus_client.REGISTRY.register(DeviceCollector(meter.measure))
    PAGES["devices"] = lambda: msgspec.json.encode(meter.measure_recent(FRESH_SECONDS))
