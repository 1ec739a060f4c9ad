"""Has the API server judge an install's objects before any is written, so that a refusal changes nothing."""

import contextlib
from typing import Any

from intel_k8s.base.errors import SetupError
from intel_k8s.cluster.inventory import PLUGIN_KINDS, of_kind
from intel_k8s.install.apply import editable, lock
from intel_k8s.install.apply.plan import Plan
from intel_k8s.install.changes import in_batches, title
from intel_k8s.kube.client import Client
from intel_k8s.kube.errors import ApiError, Conflict, Forbidden, NotFound, Unavailable
from intel_k8s.kube.kinds import CRD, NAMESPACE, Kind, Object
from intel_k8s.manifests.parts import identity


async def awaiting_crds(client: Client, wanted: list[Any]) -> list[Any]:
    """Return the objects that the API server cannot judge until the install has made or updated their CRD."""
    kinds = set()
    for crd in of_kind(wanted, CRD.name):
        if of_kind(wanted, kind := crd["spec"]["names"]["kind"]):
            live = await client.get(CRD, crd["metadata"]["name"])
            if not live or _schemas(live) != _schemas(crd):
                kinds.add(kind)
    return of_kind(wanted, *kinds)


def _schemas(crd: Any) -> Object:
    return {version["name"]: version.get("schema") for version in crd["spec"]["versions"]}


async def try_out(client: Client, plan: Plan, objects: list[Any]) -> None:
    """Send each object as a dry run, and raise a SetupError for the first that is refused."""
    has_namespace = bool(await client.get(NAMESPACE, plan.values.namespace))
    replaced = {identity(each.workload) for each in plan.foreign}  # a take-over deletes these first

    async def send(manifest: Object) -> None:
        kind, namespace = Kind.of(manifest), manifest["metadata"].get("namespace", "")
        if namespace and not has_namespace:
            namespace = lock.NAMESPACE  # a dry run needs one that exists
        elif not (editable.is_editable(manifest) or identity(manifest) in replaced):
            await client.apply(manifest, dry_run=True)
            return
        new = manifest | {"metadata": manifest["metadata"] | {"namespace": namespace}}
        with contextlib.suppress(Conflict):  # a name that is taken is found only after all else has passed
            params = {"dryRun": "All", "fieldValidation": "Strict"}
            await client.request("POST", kind.path(namespace), new, params=params)

    async def judge(manifest: Object) -> None:
        try:
            await send(manifest)
        except NotFound as error:
            raise SetupError(
                f"this cluster does not serve {manifest['apiVersion']}, for {title(manifest)}",
                fix="install what brings that kind, or take it out of the values; the install is as it was",
            ) from error
        except ApiError as error:
            if isinstance(error, Unavailable) and error.status != 500:  # apply's answer to an unknown field
                raise
            cause = f"the API server refuses {title(manifest)}: {error.message[:1000]}"
            fix = error.fix if isinstance(error, Forbidden) else "correct the value that this comes from"
            raise SetupError(cause, fix=f"{fix}; the install is as it was") from error

    # Intel's webhooks would judge pools by Intel's rules, and a take-over removes them first.
    passed_over = (CRD.name, *(PLUGIN_KINDS if plan.registrations else ()))
    await in_batches(judge, [each for each in objects if each["kind"] not in passed_over])
