from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_k8s.base.quantity import format_binary, parse_amount, parse_quantity, same_quantity


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1Ki", 1024),
        ("1.5Gi", 3 << 29),
        ("1e3", 1000),
        ("1E", 10**18),
        ("+.5", Fraction(1, 2)),
        ("2000m", 2),
        (7, 7),
    ],
)
def test_values(text, value):
    assert parse_quantity(text) == value


@pytest.mark.parametrize(
    "text", ["", "Ki", "1K", "1 ", "1\n", "1_0", "\u0661", "1e", "1e999999", "9" * 100, "1e3Ki"]
)
def test_refusals(text):
    with pytest.raises(ValueError, match="quantity"):
        parse_quantity(text)


def test_comparison_is_by_the_value_that_the_api_server_stores():
    assert same_quantity("1024Mi", "1Gi")
    assert same_quantity("100u", "1m")
    assert not same_quantity("1G", "1Gi")
    assert not same_quantity("junk", "1")


@given(st.integers(0, 1 << 20), st.integers(0, 40))
def test_binary_form_keeps_the_value(number, shift):
    assert parse_quantity(format_binary(number << shift)) == number << shift


@pytest.mark.parametrize("text", ["8Ei", "9223372036854775807", "7.9Ei", "5E", str((4 << 60) + 1)])
def test_an_amount_near_8ei_is_refused(text):
    assert parse_amount("4Ei") == 4 << 60
    with pytest.raises(ValueError, match=f"{text} is more than the limit of 4Ei"):
        parse_amount(text)
