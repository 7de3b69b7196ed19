import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import PAGES, ROOT, tokens


def links(page):
    targets = (urlsplit(token.attrs["href"]) for token in tokens(page) if token.type == "link_open")
    return [
        ((page.parent / unquote(it.path)).resolve() if it.path else page, it.fragment)
        for it in targets
        if not it.scheme
    ]


def anchors(page):
    """As GitHub makes them."""
    headings = (text.content for token, text in pairwise(tokens(page)) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = [(to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {readme, *(to for to, _ in links(readme))} == set()
