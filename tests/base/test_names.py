import pytest

from intel_k8s.base import names


@pytest.mark.parametrize("name", ["a", "A_b.c-9", "example.com/Name", "x" * 63, f"{'d' * 253}/{'x' * 63}"])
def test_qualified_names(name):
    assert names.qualified_name_problem(name) is None


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "is empty"),
        ("/a", "before '/' that is empty"),
        ("a/", "after '/' that is empty"),
        ("a/b/c", "more than one"),
        ("Example.com/a", "lower-case"),
        ("a..b/c", "lower-case"),
        ("x" * 64, "longer than 63"),
        ("d" * 254 + "/a", "longer than 253"),
        ("-a", "start and end"),
        ("a\n", "may hold only"),
        ("é", "may hold only"),
    ],
)
def test_a_refused_name_gets_its_reason(name, reason):
    assert reason in names.qualified_name_problem(name)


def test_a_label_value_may_be_empty_but_not_free_text():
    assert names.label_problem("a", "") is None
    assert "the value '7 (Core)'" in names.label_problem("a", "7 (Core)")
    assert "the name" in names.label_problem("a b", "c")


def test_only_a_subdomain_has_dots():
    assert names.dns_subdomain_problem("node-1.example.com") is None
    assert names.dns_label_problem("node-1") is None
    assert names.dns_label_problem("node-1.example.com")
