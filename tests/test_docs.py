"""The manual stays in step with the product."""

import re
import sys

import pytest

from tests import REPOSITORY
from tests.support import run

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", ["reference", "values"])
def test_the_generated_page_is_current(name):
    generated = run(REPOSITORY / f"docs/make_{name}.py", program=sys.executable)
    assert generated.stdout == (REPOSITORY / f"docs/{name}.md").read_text(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text()
    assert not [page.name for page in REPOSITORY.glob("docs/*.md") if f"(docs/{page.name})" not in readme]
