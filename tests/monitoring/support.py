"""The alert rules and the monitoring page, as data."""

import re

from intel_k8s.base.documents import read_documents
from tests import REPOSITORY

ALERTS_FILE = REPOSITORY / "deploy/alerts.yaml"
ALERTS = {
    rule["alert"]: rule for group in read_documents(ALERTS_FILE)[0]["groups"] for rule in group["rules"]
}
PAGE = (REPOSITORY / "docs/monitoring.md").read_text()


def metrics_in(text):
    return set(re.findall(r"\b(?:intel_k8s|nfd_(?:master|worker|gc|topology_updater))_\w+", text))


# Each metric of the page's tables, with the names of its labels.
DOCUMENTED = {
    name: set(re.findall(r"\w+", labels))
    for names, labels in re.findall(r"(?m)^\|(.*?)\|(.*?)\|", PAGE.partition("\n## Metrics\n")[2])
    for name in metrics_in(names)
}
