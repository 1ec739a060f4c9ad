"""Real Helm, and our chart."""

from intel_k8s.base.documents import dump_documents, parse_documents
from intel_k8s.manifests.parts import identity
from tests import REPOSITORY
from tests.cluster.tools import conda_tool, output

CHART = REPOSITORY / "deploy/helm"


def by_identity(found):
    return {identity(each): each for each in found}


def helm(*words, values=None):
    given = {} if values is None else {"input": dump_documents([values])}
    return output(
        [conda_tool("kubernetes-helm", "helm"), *words, *(["--values=-"] if given else [])], **given
    )


def template(values, *flags, chart=CHART):
    """What `helm template` prints, by kind, namespace and name."""
    words = ["template", "release", chart, "--kube-version=1.30.0", "--namespace=default", *flags]
    return by_identity(parse_documents(helm(*words, values=values), "helm"))
