"""Kubernetes resource quantities, such as `512Ki`, `1.5G` and `1e3`."""

import re
from fractions import Fraction

MAX_LENGTH = 64
MAX_EXPONENT = 64
# Kubernetes cuts a quantity off just below 8Ei without a word, and its sums wrap round there.
MAX_AMOUNT = 4 << 60

_QUANTITY = re.compile(
    r"([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+))(?:[eE]([+-]?[0-9]+)|([KMGTPE]i|[numkMGTPE]))?"
)
_BINARY = {f"{letter}i": 1024**power for power, letter in enumerate("KMGTPE", start=1)}
_DECIMAL = {"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}


def parse_quantity(quantity: str | int | float) -> int | Fraction:
    """Return a quantity's exact value: an `int` whenever it is whole. Raises ValueError."""
    text = str(quantity)
    match = _QUANTITY.fullmatch(text) if len(text) <= MAX_LENGTH else None
    if match is None:
        raise ValueError(f"{text[:MAX_LENGTH]!r} is not a quantity such as 1, 500k or 512Ki")
    digits, exponent, suffix = match.groups()
    power = int(exponent) if exponent else _DECIMAL.get(suffix, 0)
    if abs(power) > MAX_EXPONENT:
        raise ValueError(f"the quantity {text!r} is out of range")
    scale: int = _BINARY.get(suffix, 1)
    if power == 0 and "." not in digits:
        return int(digits) * scale
    value = Fraction(digits) * scale * Fraction(10) ** power
    return value.numerator if value.denominator == 1 else value


def parse_amount(quantity: str | int | float) -> int | Fraction:
    """Parse a quantity that we are to hand to Kubernetes, which must be from 0 to 4Ei. Raises ValueError."""
    if (amount := parse_quantity(quantity)) < 0:
        raise ValueError(f"{quantity} is negative")
    if amount > MAX_AMOUNT:
        raise ValueError(f"{quantity} is more than the limit of 4Ei")
    return amount


def same_quantity(left: str, right: str) -> bool:
    """Compare by value: the API server stores `1024Mi` as `1Gi`, and rounds resources up to thousandths."""
    try:
        return left == right or _thousandths(left) == _thousandths(right)
    except ValueError:
        return False


def _thousandths(quantity: str) -> int:
    return -(-parse_quantity(quantity) * 1000 // 1)


def format_binary(amount: int) -> str:
    """Write the canonical form with a binary suffix: 1572864 is `1536Ki`."""
    for suffix, size in reversed(_BINARY.items()):
        if amount and amount % size == 0:
            return f"{amount // size}{suffix}"
    return str(amount)
