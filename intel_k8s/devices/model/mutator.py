"""What a family tells the admission webhook, in its module `admission`. Nodes never load that."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from intel_k8s.admission.pod import Pod
from intel_k8s.admission.review import Mutation
from intel_k8s.devices.model.problems import Problem
from intel_k8s.kube.kinds import Kind, Object

CRD_MODE = "crd"  # the webhook's --mode under which it reads mappings


class Mappings(NamedTuple):
    """The custom resources with which users give a family's resources names of their own.

    The webhook watches these kinds, so its account may list and watch them. An install applies their CRDs
    and the default objects.
    """

    kinds: Sequence[Kind]
    crds: Sequence[Object]
    # Check one object, and return the form of it that `Mutator.mutation` takes. Raises ValueError.
    read: Callable[[Any], Any]
    defaults: Callable[[str], list[Object]] = lambda namespace: []


class Mutator(NamedTuple):
    """How the webhook changes a pod that asks for one of the family's resources."""

    # Make the mutation from the webhook's --mode, the mappings, and the namespace whose mappings all share.
    mutation: Callable[[str, Sequence[Any], str], Mutation]
    mappings: Mappings | None = None
    # The values of --mode that it knows, each with the spec of a pool that offers those names.
    modes: Mapping[str, Mapping[str, Any]] = {}
    # For the doctor: mistakes in a pod that the webhook lets pass.
    check_pod: Callable[[Pod], Iterable[Problem]] = lambda pod: ()
