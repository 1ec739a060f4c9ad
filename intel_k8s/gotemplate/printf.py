"""Go's fmt.Sprintf, with the notes that it writes into the text when verbs and arguments disagree."""

import math
import re
from dataclasses import dataclass
from typing import Any

from intel_k8s.gotemplate.limits import BUDGET, ITEM_SIZE, TemplateError, check_size
from intel_k8s.gotemplate.values import encode, quote, shortest_float, show, type_name

_DIRECTIVE = re.compile(
    r"%(?P<flags>[-+# 0]*)(?:(?:\[(?P<width_at>[0-9]{1,9})\])?(?P<width>\*|[0-9]{1,9}))?"
    r"(?P<dot>\.(?:\[(?P<precision_at>[0-9]{1,9})\])?(?P<precision>\*|[0-9]{1,9})?)?"
    r"(?:\[(?P<at>[0-9]{1,9})\])?(?P<verb>.)?",
    re.DOTALL,
)
_BASES = {"v": "d", "d": "d", "b": "b", "o": "o", "O": "o", "x": "x", "X": "X"}


@dataclass(slots=True)
class _Format:
    verb: str
    flags: str
    width: int
    precision: int | None

    @property
    def zeros(self) -> bool:
        return "0" in self.flags and "-" not in self.flags

    def pad(self, text: str, zeros: bool = True) -> str:
        if "-" in self.flags:
            return text.ljust(self.width)
        return text.rjust(self.width, "0" if zeros and self.zeros else " ")

    def sign(self, negative: bool) -> str:
        return "-" if negative else "+" if "+" in self.flags else " " if " " in self.flags else ""


def sprintf(template: str, *arguments: Any) -> str:
    position, reordered, size = 0, False, 0

    def seek(index: str | None) -> bool:
        nonlocal position, reordered
        if index is None:
            return True
        reordered = True
        valid = 1 <= int(index) <= len(arguments)
        position = int(index) - 1 if valid else position
        return valid

    def number(written: str | None) -> int | None:
        nonlocal position
        if written != "*":
            return int(written or 0)
        if position >= len(arguments):
            return None
        position += 1
        return arguments[position - 1] if type(arguments[position - 1]) is int else None

    def expand(found: re.Match[str]) -> str:
        nonlocal position, size
        notes, flags, verb = "", found["flags"], found["verb"]
        valid, width = seek(found["width_at"]), number(found["width"])
        if width is None:
            notes, width = "%!(BADWIDTH)", 0
        valid &= seek(found["precision_at"])
        precision = number(found["precision"]) if found["dot"] else None
        if found["dot"] and (precision is None or precision < 0):
            notes, precision = notes + "%!(BADPREC)", None
        valid &= seek(found["at"])
        if verb is None or verb == "%":
            return notes + (verb or "%!(NOVERB)")
        if not valid or position >= len(arguments):
            return f"{notes}%!{verb}({'MISSING' if valid else 'BADINDEX'})"
        flags = flags.replace("+", "") if verb == "v" else flags  # there it asks for field names
        check_size(abs(width) + (precision or 0))
        text = _value(arguments[position], _Format(verb, flags + "-" * (width < 0), abs(width), precision))
        position += 1
        size += len(text)
        check_size(size)
        return notes + text

    BUDGET.get().step(template.count("%"))
    text = _DIRECTIVE.sub(expand, template)
    if not reordered and position < len(arguments):
        text += f"%!(EXTRA {', '.join(map(_typed, arguments[position:]))})"
    return text


def _typed(value: Any) -> str:
    return "<nil>" if value is None else f"{type_name(value)}={show(value)}"


def _value(value: Any, form: _Format) -> str:
    BUDGET.get().spend(ITEM_SIZE + form.width + (form.precision or 0))  # these apply to every item of a list
    verb = form.verb
    as_source = verb == "v" and "#" in form.flags
    text: str | None
    if verb == "T":
        return form.pad(type_name(value))
    if isinstance(value, list | dict):
        return _collection(value, form, as_source)
    if value is None:
        return form.pad("<nil>") if verb == "v" else f"%!{verb}(<nil>)"
    if isinstance(value, bool):
        text = form.pad(show(value)) if verb in "tv" else None
    elif isinstance(value, int):
        text = _integer(value, form)
    elif isinstance(value, float):
        text = _float(value, form)
    else:
        text = _string(str(value), form, as_source)
    if text is None:
        plain = _Format("v", form.flags.replace("#", ""), form.width, form.precision)
        return f"%!{verb}({type_name(value)}={_value(value, plain)})"
    return text


def _collection(value: list[Any] | dict[str, Any], form: _Format, as_source: bool) -> str:
    def item(inner: Any) -> str:
        return "<nil>" if inner is None else _value(inner, form)

    if isinstance(value, list):
        opening, items = "[", [item(inner) for inner in value]
    else:
        opening, items = "map[", [f"{item(key)}:{item(value[key])}" for key in sorted(value)]
    return f"{type_name(value)}{{{', '.join(items)}}}" if as_source else f"{opening}{' '.join(items)}]"


def _string(text: str, form: _Format, as_source: bool) -> str | None:
    if form.verb in "xX":
        prefix = f"0{form.verb}" if "#" in form.flags and text[: form.precision] else ""
        digits = encode(text)[: form.precision].hex(" ")
        digits = digits.upper() if form.verb == "X" else digits
        return form.pad(prefix + digits.replace(" ", f" {prefix}" if " " in form.flags else ""))
    text = text[: form.precision]
    if form.verb == "q" and "#" in form.flags and "`" not in text and text.replace("\t", "").isprintable():
        return form.pad(f"`{text}`")
    if form.verb == "q" or as_source:
        return form.pad(quote(text, ascii_only="+" in form.flags and not as_source))
    return form.pad(text) if form.verb in "sv" else None


def _integer(number: int, form: _Format) -> str | None:
    verb = form.verb
    if verb in "cqU":
        char = chr(number) if 0 <= number <= 0x10FFFF and not 0xD800 <= number <= 0xDFFF else "\ufffd"
        if verb == "U":
            note = f" '{char}'" if "#" in form.flags and ord(char) == number and char.isprintable() else ""
            return form.pad(f"U+{number % 2**64:0{max(form.precision or 0, 4)}X}{note}", zeros=False)
        return form.pad(char if verb == "c" else quote(char, "'", ascii_only="+" in form.flags))
    if verb not in _BASES:
        return None
    if number == 0 and form.precision == 0:
        return " " * form.width
    sign = form.sign(number < 0)
    least = form.precision if form.precision is not None else form.width - len(sign) if form.zeros else 0
    digits = format(abs(number), _BASES[verb]).zfill(least)
    if "#" in form.flags and verb in "bxX":
        digits = f"0{verb}{digits}"
    elif "#" in form.flags and verb in "oO" and not digits.startswith("0"):
        digits = f"0{digits}"
    return form.pad(sign + "0o" * (verb == "O") + digits, zeros=False)


def _float(number: float, form: _Format) -> str | None:
    verb = form.verb
    if verb in "bxX":
        raise TemplateError(f"%{verb} is not available for a float; convert it with `int`")
    if verb not in "veEfFgG":
        return None
    if not math.isfinite(number):
        return form.pad(show(number), zeros=False)
    point = "#" if "#" in form.flags and verb != "v" else ""
    if verb in "vgG" and form.precision is None and not point:
        digits = shortest_float(abs(number), exponent_from=6)
        digits = digits.upper() if verb == "G" else digits
    else:
        precision = 6 if form.precision is None else form.precision
        digits = format(abs(number), f"{point}.{precision}{'g' if verb == 'v' else verb}")
    sign = form.sign(math.copysign(1, number) < 0)
    return sign + digits.rjust(form.width - len(sign), "0") if form.zeros else form.pad(sign + digits)
