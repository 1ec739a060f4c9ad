"""Splits a template into text and the tokens of its actions, applying trim markers and dropping comments."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from intel_k8s.gotemplate.limits import TemplateError
from intel_k8s.gotemplate.values import decode, encode, parse_int

_BLANKS = " \t\r\n"
_OPEN = re.compile(r"\{\{(-[ \t\r\n])?")
_CLOSE = re.compile(r"([ \t\r\n]-)?\}\}")
_WORD_END = r"(?=[ \t\r\n.,|:()]|\}\}|\Z)"
_TOKEN = re.compile(
    rf"""[ \t\r\n]*(?:
      (?P<close>(?<=[ \t\r\n])-\}}\}}|\}}\}})
    | (?P<string>"(?:[^"\\\n]|\\.)*"|`[^`]*`)
    | (?P<char>'(?:[^'\\\n]|\\.)*')
    | (?P<number>(?:[-+]?\.?[0-9])(?:[eEpP][-+]|[\w.])*)
    | (?P<field>\.\w+){_WORD_END}
    | (?P<dot>\.){_WORD_END}
    | (?P<variable>\$\w*){_WORD_END}
    | (?P<word>\w+){_WORD_END}
    | (?P<mark>:=|[=|(),])
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|[0-3][0-7]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_ESCAPED = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))


class Token(NamedTuple):
    kind: str
    """`text`, `open`, `end of template`, a group of `_TOKEN`, or the mark itself."""
    text: str
    line: int
    spaced: bool = False


def tokens(source: str) -> Iterator[Token]:
    position, line, trim = 0, 1, False
    while True:
        opening = _OPEN.search(source, position)
        text = source[position : opening.start() if opening else len(source)]
        line += text.count("\n")
        text = text.lstrip(_BLANKS) if trim else text
        text = text.rstrip(_BLANKS) if opening and opening[1] else text
        if text:
            yield Token("text", text, line)
        if not opening:
            yield Token("end of template", "", line)
            return
        position = opening.end()
        line += opening[0].count("\n")
        if source.startswith("/*", position):
            end = source.find("*/", position + 2)
            closing = _CLOSE.match(source, end + 2) if end >= 0 else None
            if not closing:
                raise TemplateError(f"line {line}: a comment must end with */}}}} or */ -}}}}")
            line += source.count("\n", position, closing.end())
            position, trim = closing.end(), bool(closing[1])
            continue
        yield Token("open", "{{", line)
        kind = ""
        while kind != "close":
            found = _TOKEN.match(source, position)
            if not found:
                raise TemplateError(f"line {line}: {_complaint(source[position:].lstrip(_BLANKS))}")
            kind = str(found.lastgroup)
            line += found[0].count("\n")
            yield Token(
                found[kind] if kind == "mark" else kind, found[kind], line, found.start(kind) > position
            )
            position, trim = found.end(), found[kind] == "-}}"


def _complaint(rest: str) -> str:
    if not rest:
        return "an action is not closed with }}"
    if rest[0] in "\"'`":
        return "a quote is not closed"
    hint = '; read such a name with `index . "name"`' if re.match(r"\.\w+[-/]\w", rest) else ""
    return f"cannot read {rest.split(maxsplit=1)[0][:40] if rest.strip() else rest[:1]!r}{hint}"


def literal(token: Token) -> Any:
    """The value of a string, character or number."""
    try:
        if token.kind == "number":
            return _number(token.text)
        text = _unquote(token.text)
        return text if token.kind == "string" else ord(text) & (0xFF if "\udc80" <= text <= "\udcff" else -1)
    except (ValueError, TypeError, KeyError, OverflowError):
        raise TemplateError(f"line {token.line}: {token.text[:40]} is not a valid {token.kind}") from None


def _number(text: str) -> int | float:
    if (number := parse_int(text)) is not None:
        return number
    if re.match(r"[-+]?0[xX][^pP]*[pP]", text):
        return float.fromhex(text)
    if not re.search("[.eE]", text) or abs(float(text)) == float("inf"):
        raise ValueError
    return float(text)


def _unquote(quoted: str) -> str:
    mark, body = quoted[0], quoted[1:-1]
    if mark == "`":
        return body.replace("\r", "")

    def unescape(found: re.Match[str]) -> str:
        code = found[1]
        if len(code) == 1:
            return code if code == mark else _ESCAPED[code]
        if code[0] in "uU":
            return chr(int(code[1:], 16)).encode().decode()  # refuses a surrogate
        return decode(bytes([int(code[1:], 16) if code[0] == "x" else int(code, 8)]))

    return decode(encode(_ESCAPE.sub(unescape, body)))
