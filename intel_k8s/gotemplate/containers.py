"""Sprig's functions for lists, dicts, defaults and JSON."""

import json
from collections.abc import Callable
from typing import Any

from intel_k8s.gotemplate.limits import MAX_NESTING, TemplateError, size_of
from intel_k8s.gotemplate.values import Dict, Function, convert, shortest_float, show, substitute


def _identity(value: Any) -> object:
    """Return a key that is equal for values that Go finds deeply equal. 1, 1.0 and true all differ."""
    if isinstance(value, list):
        return list, tuple(map(_identity, value))
    if isinstance(value, dict):
        return type(value), frozenset((key, _identity(item)) for key, item in value.items())
    return type(value), value


def _without(items: list[Any], *unwanted: Any) -> list[Any]:
    identities = set(map(_identity, unwanted))
    return [item for item in items if _identity(item) not in identities]


def _has(needle: Any, items: Any) -> bool:
    return items is not None and _identity(needle) in map(_identity, convert(items, "l"))


def _chunk(size: int, items: list[Any]) -> list[list[Any]]:
    if size < 1:
        raise TemplateError("the size must be at least 1")
    return [items[start : start + size] for start in range(0, len(items), size)]


def _dict(*pairs: Any) -> Dict:
    return Dict(zip(map(show, pairs[::2]), [*pairs[1::2], ""], strict=False))


def _set(target: Dict, key: str, value: Any) -> Dict:
    target[key] = value
    return target


def _unset(target: Dict, key: str) -> Dict:
    target.pop(key, None)
    return target


def _omit(source: Dict, *keys: str) -> Dict:
    return Dict({key: source[key] for key in source.keys() - set(keys)})


def _dig(*arguments: Any) -> Any:
    *keys, fallback, value = arguments
    for key in keys:
        if convert(key, "s") not in convert(value, "d"):
            return fallback
        value = value[key]
    return value


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return type(value)({key: _copy(item) for key, item in value.items()})
    return [_copy(item) for item in value] if isinstance(value, list) else value


def _merging(overwrite: bool) -> Callable[..., Dict]:
    def merge_into(target: Dict, source: Dict) -> None:
        for key, value in source.items():
            if isinstance(target.get(key), Dict) and isinstance(value, Dict):
                merge_into(target[key], value)
            elif overwrite or not target.get(key):
                target[key] = value

    def merge(target: Dict, *sources: Dict) -> Dict:
        for source in _copy(list(sources)):  # a source may be a part of the target
            merge_into(target, source)
        return target

    return merge


def _to_json(value: Any, indent: int | None = None, escape_html: bool = True) -> str:
    def plain(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: plain(item[key]) for key in sorted(item)}
        if isinstance(item, float) and item.is_integer() and abs(item) < 1e21:
            return int(shortest_float(item, exponent_from=21))
        if isinstance(item, list):
            return [plain(inner) for inner in item]
        return str(item) if isinstance(item, tuple) else item

    separators = (",", ": " if indent else ":")
    text = json.dumps(plain(value), ensure_ascii=False, allow_nan=False, indent=indent, separators=separators)
    unsafe = "[<>&\u2028\u2029]" if escape_html else "[\u2028\u2029]"
    return substitute(unsafe, lambda found: f"\\u{ord(found[0]):04x}", text)


def _must_from_json(text: str) -> Any:
    def refuse(word: str) -> None:
        raise json.JSONDecodeError(f"{word} is not JSON", text, 0)

    try:
        value = json.loads(text, object_hook=Dict, parse_int=float, parse_constant=refuse)
    except RecursionError:
        raise TemplateError(f"a value is nested more than {MAX_NESTING} levels deep") from None
    size_of(value)
    return value


def _from_json(text: str) -> Any:
    try:
        return _must_from_json(text)
    except json.JSONDecodeError:
        return None


FUNCTIONS = {
    "list": Function("a*", lambda *items: list(items)),
    "first": Function("l", lambda items: items[0] if items else None, cheap=True),
    "last": Function("l", lambda items: items[-1] if items else None, cheap=True),
    "rest": Function("l", lambda items: items[1:]),
    "initial": Function("l", lambda items: items[:-1]),
    "append": Function("la", lambda items, item: [*items, item]),
    "prepend": Function("la", lambda items, item: [item, *items]),
    "concat": Function("l*", lambda *lists: [item for items in lists for item in items]),
    "reverse": Function("l", lambda items: items[::-1]),
    "uniq": Function("l", lambda items: list({_identity(item): item for item in items}.values())),
    "without": Function("la*", _without),
    "has": Function("aa", _has),
    "compact": Function("l", lambda items: [item for item in items if item]),
    "chunk": Function("il", _chunk),
    "dict": Function("a*", _dict),
    "get": Function("ds", lambda source, key: source.get(key, ""), cheap=True),
    "set": Function("dsa", _set, cheap=True),
    "unset": Function("ds", _unset, cheap=True),
    "hasKey": Function("ds", lambda source, key: key in source, cheap=True),
    "pluck": Function("sd*", lambda key, *sources: [source[key] for source in sources if key in source]),
    "dig": Function("aaaa*", _dig, cheap=True),
    # Sprig gives these two in random order, which would make labels flap.
    "keys": Function("d*", lambda *sources: [key for source in sources for key in sorted(source)]),
    "values": Function("d", lambda source: [source[key] for key in sorted(source)]),
    "pick": Function("ds*", lambda source, *keys: Dict({key: source[key] for key in keys if key in source})),
    "omit": Function("ds*", _omit),
    "merge": Function("dd*", _merging(overwrite=False)),
    "mergeOverwrite": Function("dd*", _merging(overwrite=True)),
    "deepCopy": Function("a", _copy),
    "default": Function("aa*", lambda fallback, *given: (given and given[0]) or fallback, cheap=True),
    "empty": Function("a", lambda value: not value, cheap=True),
    "coalesce": Function("a*", lambda *values: next(filter(None, values), None), cheap=True),
    "all": Function("a*", lambda *values: all(values), cheap=True),
    "any": Function("a*", lambda *values: any(values), cheap=True),
    "ternary": Function("aab", lambda yes, no, condition: yes if condition else no, cheap=True),
    "toJson": Function("a", _to_json),
    "toPrettyJson": Function("a", lambda value: _to_json(value, indent=2)),
    "toRawJson": Function("a", lambda value: _to_json(value, escape_html=False)),
    "fromJson": Function("s", _from_json),
    "mustFromJson": Function("s", _must_from_json),
}
