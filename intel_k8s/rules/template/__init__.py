"""Go's text/template."""

from intel_k8s.rules.model import Render


def compile_template(text: str) -> Render:
    raise ValueError("this build cannot run templates")
