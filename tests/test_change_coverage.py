"""Switching off any one named change must fail a test that needs no ../shared. conftest.py does the switching."""

import pytest

from dgdaudit.catalog.releases import catalog


def test_every_change_has_a_test(request):
    if request.config.args != ["tests"] or request.config.option.keyword or request.config.option.markexpr:
        pytest.skip("only a whole run collects every test")
    alone = [item for item in request.session.items if not any(item.iter_markers("skipif"))]
    tested = {name for item in alone for mark in item.iter_markers("change") for name in mark.args}
    assert sorted(catalog().changes.keys() - tested) == []
