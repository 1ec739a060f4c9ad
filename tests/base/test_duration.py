import pytest

from intel_k8s.base.duration import format_duration, parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("1m30s", 90), ("1.5h", 5400), ("500ms", 0.5), ("0", 0), ("-10s", -10), ("2\u00b5s", 2e-6)],
)
def test_values(text, seconds):
    assert parse_duration(text) == pytest.approx(seconds)
    assert parse_duration(format_duration(seconds)) == pytest.approx(seconds)


@pytest.mark.parametrize("text", ["", "60", "1d", "s", "1m 30s", "1m-3s", "9999999999h"])
def test_refusals(text):
    with pytest.raises(ValueError, match="duration"):
        parse_duration(text)
