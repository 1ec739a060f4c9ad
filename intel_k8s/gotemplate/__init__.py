"""Go's text/template with a part of Sprig. A template reaches nothing but its data, and has no clock or
random source, so equal data always gives equal text."""

from collections import deque
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from intel_k8s.gotemplate.limits import TemplateError
from intel_k8s.gotemplate.nodes import execute
from intel_k8s.gotemplate.parser import parse

Render = Callable[[dict[str, Any]], str]

_REMEMBERED = 4


def compile_template(text: str) -> Render:
    """This and the function that it returns raise TemplateError, which is a ValueError."""
    main, named = parse(text)
    # Most nodes are like their neighbours, so even a template that runs into a limit is seldom run.
    recent: deque[tuple[dict[str, Any], str, bool]] = deque(maxlen=_REMEMBERED)

    def render(data: dict[str, Any]) -> str:
        entry = next((entry for entry in tuple(recent) if entry[0] == data), None)
        if entry is None:
            try:
                entry = deepcopy(data), execute(main, named, data), True
            except TemplateError as exc:
                entry = deepcopy(data), str(exc), False
            recent.appendleft(entry)
        _, result, succeeded = entry
        if not succeeded:
            raise TemplateError(result)
        return result

    return render
