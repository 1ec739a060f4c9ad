"""What admission and the scheduler would make of a pod, for tools that explain it."""

from fractions import Fraction
from typing import NamedTuple

from intel_k8s.admission import fpga, fpga_table, sgx
from intel_k8s.admission.mappings import Catalog
from intel_k8s.admission.patch import Patch, add, patched
from intel_k8s.admission.pod import Pod, Quantity, Spec, ends_before_the_app, malformed, peak, read_pod
from intel_k8s.base.quantity import parse_quantity
from intel_k8s.kube.kinds import Object


class Preview(NamedTuple):
    pod: Object  # as it would be stored
    patch: Patch  # the webhook's part in that; empty for a pod that needs nothing or has been through it


def preview(pod: Object, fpga_mode: str, catalog: Catalog, namespace: str = "default") -> Preview:
    """For a stored pod, or one as its author wrote it. `namespace` counts if it has none. Raises Refusal."""
    pod = patched(pod, _default_requests(read_pod(pod)))
    view = read_pod(pod)
    patch = sgx.mutate(view)
    pod = patched(pod, patch)
    view = read_pod(pod)
    if fpga_mode == "crd":
        fpga_patch = fpga.mutate(
            view, catalog.names((view.metadata and view.metadata.namespace) or namespace)
        )
    else:
        fpga_patch = fpga_table.MODES[fpga_mode](view)
    return Preview(patched(pod, fpga_patch), patch + fpga_patch)


def effective_requests(pod: Object) -> dict[str, int | Fraction]:
    """What the scheduler reserves for a pod, by resource. Raises Refusal for a malformed one."""
    view = read_pod(pod)
    spec = view.spec or Spec()
    containers = [
        (_values((resources.limits or {}) | (resources.requests or {})), ends_before_the_app(path, container))
        for path, container, resources in view.containers()
    ]
    names = dict.fromkeys(name for amounts, _ in containers for name in amounts)
    totals = {name: peak([(amounts.get(name, 0), ends) for amounts, ends in containers]) for name in names}
    if spec.resources:  # a budget for the whole pod stands in for its containers'
        totals = _values(spec.resources.limits) | totals | _values(spec.resources.requests)
    for name, amount in _values(spec.overhead).items():
        totals[name] = totals.get(name, 0) + amount
    return totals


def _default_requests(pod: Pod) -> Patch:
    """Before any webhook sees a pod, the API server copies each limit that has no request."""
    return [
        add(f"{path}/resources/requests", resources.limits | (resources.requests or {}))
        for path, _, resources in pod.containers()
        if resources.limits
    ]


def _values(quantities: dict[str, Quantity] | None) -> dict[str, int | Fraction]:
    try:
        return {name: parse_quantity(quantity) for name, quantity in (quantities or {}).items()}
    except ValueError as error:
        raise malformed(error) from error
