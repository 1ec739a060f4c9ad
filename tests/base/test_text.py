import ssl

import pytest

from intel_k8s.base.prose import explained, shown
from intel_k8s.base.text import decode_text


@pytest.mark.parametrize("text", ["", "é", "name=café\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding_and_is_dropped(text, encoding):
    assert decode_text(f"\ufeff{text}".encode(encoding)) == decode_text(text.encode()) == text


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (("c62xvf",), "'c62xvf'"),
        (["a", 1], "'a,1'"),
        (frozenset("ba"), "'a,b'"),
        (True, "'true'"),
        (None, "'null'"),
        ({"a": ("b",)}, """'{"a": ["b"]}'"""),
        (b"raw", "'raw'"),
        ("a\x1b[2J", r"'a\x1b[2J'"),
        ("x" * 100, f"'{'x' * 80}'"),
    ],
)
def test_values_are_shown_as_users_type_them(value, expected):
    assert shown(value) == expected


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (PermissionError(13, "Permission denied", "/dev/dri"), "/dev/dri: Permission denied"),
        (
            ssl.SSLError(1, "[SSL: BAD_CERT] certificate verify failed (_ssl.c:1006)"),
            "certificate verify failed",
        ),
        (KeyError("spec"), "'spec' is missing"),
        (TimeoutError(), "timed out"),
        (ExceptionGroup("tasks", [ValueError("two\nlines")]), "two lines"),
    ],
)
def test_errors_are_explained_in_words(error, expected):
    assert explained(error) == expected
