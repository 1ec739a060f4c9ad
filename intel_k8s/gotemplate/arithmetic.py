"""Sprig's functions for integers, which wrap around at 64 bits."""

import math
import re
from functools import reduce
from typing import Any

from intel_k8s.gotemplate.limits import ITEM_SIZE, TemplateError, check_size
from intel_k8s.gotemplate.values import Function, show, to_float, to_int, wrap


def _divide(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise TemplateError("division by zero")
    quotient = abs(dividend) // abs(divisor)
    return wrap(quotient if (dividend < 0) == (divisor < 0) else -quotient)


def _until(start: int, stop: int, step: int) -> list[int]:
    if step == 0:
        return []
    check_size((stop - start) // step * ITEM_SIZE)
    return list(range(start, stop, step))


def _sequence(*bounds: int) -> str:
    """Like the shell's `seq`: END, START END, or START STEP END."""
    if not 1 <= len(bounds) <= 3:
        return ""
    start, end = bounds[0] if len(bounds) > 1 else 1, bounds[-1]
    direction = -1 if end < start else 1
    return " ".join(map(str, _until(start, end + direction, bounds[1] if len(bounds) == 3 else direction)))


def _round(number: float, digits: int, threshold: float = 0.5, *_rest: float) -> float:
    scale = 10.0**digits
    scaled = number * scale
    return (math.ceil(scaled) if math.modf(scaled)[0] >= threshold else math.floor(scaled)) / scale


def _parse(text: str, base: int) -> int:
    found = re.fullmatch(rf"[-+]?[0-{base - 1}]{{1,100}}", text)
    return max(-(2**63), min(int(text, base), 2**63 - 1)) if found else 0


def _product(*factors: Any) -> int:
    return reduce(lambda product, factor: wrap(product * factor), factors, 1)


FUNCTIONS = {
    "add": Function("n*", lambda *terms: wrap(sum(terms))),
    "add1": Function("n", lambda number: wrap(number + 1)),
    "sub": Function("nn", lambda left, right: wrap(left - right)),
    "mul": Function("nn*", _product),
    "div": Function("nn", _divide),
    "mod": Function("nn", lambda left, right: wrap(left - right * _divide(left, right))),
    "max": Function("nn*", lambda *numbers: max(numbers)),
    "min": Function("nn*", lambda *numbers: min(numbers)),
    "floor": Function("f", lambda number: math.copysign(math.floor(number), number)),
    "ceil": Function("f", lambda number: math.copysign(math.ceil(number), number)),
    "round": Function("fif*", _round),
    "until": Function("i", lambda count: _until(0, count, -1 if count < 0 else 1)),
    "untilStep": Function("iii", _until),
    "seq": Function("i*", _sequence),
    "atoi": Function("s", lambda text: _parse(text, 10)),
    "toDecimal": Function("a", lambda value: _parse(show(value), 8)),
    "int": Function("a", to_int),
    "int64": Function("a", to_int),
    "float64": Function("a", to_float),
}
