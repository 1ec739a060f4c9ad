"""Whether a pod's containers have the capabilities and variables that their devices need."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from intel_k8s.devices.families.table import FAMILIES
from intel_k8s.devices.model.needs import Capability, Needs
from intel_k8s.devices.views.dra import Attributes, DeviceClass
from intel_k8s.doctor.findings import Finding, finding
from intel_k8s.doctor.pod.claims import PodClaims
from intel_k8s.kube.claims import ExactRequest, SliceDevice, SliceSpec, current_devices
from intel_k8s.kube.kinds import Object
from intel_k8s.kube.objects import Container, Pod

_BY_RESOURCE = {
    f"{family.domain}/{name}": needs for family in FAMILIES.values() for name, needs in family.needs.items()
}


def check_needs(subject: str, pod: Pod, claims: PodClaims, security_level: str) -> Iterator[Finding]:
    """`security_level` is the level of Pod Security that the pod's namespace enforces, if it is strict."""
    for container in (*(pod["spec"].get("initContainers") or ()), *pod["spec"]["containers"]):
        who, needs = f"container {container.get('name')}", list(_needs_of(container, claims))
        context = security_context(pod, container)
        for capability in {each.capability.name: each.capability for each in needs}.values():
            if lack := _lack(who, context, capability):
                cause, fix = lack
                fix += f". Otherwise, {capability.otherwise}" if capability.otherwise else ""
                if security_level:
                    fix += f". Its namespace's Pod Security level, {security_level}, forbids that capability"
                yield finding("pod-lacks-capability", subject, cause, fix)
        stated = {each.get("name") for each in container.get("env") or ()}
        for name, value, reason in dict.fromkeys(variable for each in needs for variable in each.variables):
            if name not in stated and not container.get("envFrom"):
                fix = f'unless its image sets it, give it `env: [{{name: {name}, value: "{value}"}}]`'
                yield finding("pod-lacks-variable", subject, f"{who} lacks {name}={value}: {reason}", fix)
        for caveat in dict.fromkeys(each.caveat for each in needs if each.caveat):
            yield finding(caveat.code, subject, f"{who} {caveat.cause}", caveat.fix)


def security_context(pod: Pod, container: Container) -> Object:
    """Return a container's settings over its pod's. A file may hold anything in their place."""
    return _mapping(pod["spec"].get("securityContext")) | _mapping(container.get("securityContext"))


def _mapping(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def _lack(who: str, context: Object, capability: Capability) -> tuple[str, str] | None:
    """Return the cause and the fix if a container will not have a capability in effect."""
    name, stated = capability.name, _mapping(context.get("capabilities")).get("add")
    added = {str(each).removeprefix("CAP_") for each in stated} if isinstance(stated, list) else set()
    cannot = f"{who} cannot {capability.purpose}"
    add = f"give it `securityContext: {{capabilities: {{add: [{name}]}}}}`"
    is_added = context.get("privileged") or added & {name, "ALL"}
    if not (context.get("runAsUser") or context.get("runAsNonRoot")):
        return None if is_added else (f"{cannot} without CAP_{name}", add)
    # The runtime clears ambient capabilities, so another user's program starts with only those of its file.
    fix = f"run it as root, or run `setcap cap_{name.lower()}+ep` on its program in the image"
    fix += " and allow privilege escalation" if context.get("allowPrivilegeEscalation") is False else ""
    if is_added:
        return f"{cannot}: it is not root, so adding {name} does nothing unless its program has it too", fix
    return f"{cannot} without CAP_{name}", f"{add}. Since it is not root, also {fix}"


def _needs_of(container: Container, claims: PodClaims) -> Iterator[Needs]:
    resources: Mapping[str, Any] = container.get("resources") or {}
    for name in resources.get("limits") or ():
        if name in _BY_RESOURCE:
            yield _BY_RESOURCE[name]
        elif name in claims.extended:
            yield from _of_request(claims.extended[name], claims.slices)
    used = resources.get("claims")
    for reference in map(_mapping, used if isinstance(used, list) else ()):
        spec = claims.specs.get(str(reference.get("name")))
        for request in spec.devices.requests if spec else ():
            if reference.get("request") in (None, request.name):
                for ask in request.alternatives:
                    yield from _of_request(ask, claims.slices)


def _of_request(ask: ExactRequest, slices: Sequence[SliceSpec]) -> Iterator[Needs]:
    """Give the needs of the devices that a request may get. A monitor does no work on them."""
    if ask.admin_access or not (found := _device_class(ask.device_class_name)):
        return
    driver, device_class = found
    on_offer = [device for each, device in current_devices([*slices]) if each.driver == driver]
    possible = [
        needs
        for attributes, needs in device_class.needs
        if _may_select(ask, driver, attributes)
        and (not on_offer or any(_has(device, attributes) for device in on_offer))
    ]
    # With no device in sight, the usual kind stands for the rest.
    yield from (each for each in possible if on_offer or each.capability.name == possible[0].capability.name)


def _device_class(name: str) -> tuple[str, DeviceClass] | None:
    families = (family for family in FAMILIES.values() if name.startswith(family.name))
    classes = ((family.domain, each) for family in families for each in family.device_classes())
    return next((each for each in classes if each[1].name == name), None)


def _typed(attributes: Attributes) -> dict[str, Object]:
    return {name: {"string": value} for name, value in attributes.items()}


def _has(device: SliceDevice, attributes: Attributes) -> bool:
    return all(device.attributes.get(name) == value for name, value in _typed(attributes).items())


def _may_select(ask: ExactRequest, driver: str, attributes: Attributes) -> bool:
    """Whether a device with these attributes can meet a request's selectors, whatever else it has."""
    if not attributes or not ask.selectors:
        return True
    from intel_k8s.doctor.pod.selectors import rules_out  # it loads CEL

    device = SliceDevice(name="", attributes=_typed(attributes))
    return not any(rules_out(each.cel.expression, driver, device) for each in ask.selectors)
