import re
import shutil
from pathlib import Path

import pytest

import dgdaudit
from dgdaudit.catalog.folders import RELEASES
from dgdaudit.catalog.releases import catalog, load_catalog
from dgdaudit.model.errors import UserError

SOURCE = "\n".join(path.read_text() for path in Path(dgdaudit.__file__).parent.rglob("*.py"))


@pytest.mark.parametrize("name", ["1.5.0", "v1.5.0", "1.5", "v1.5", " 1.5 "])
def test_spellings_of_a_release(name):
    assert catalog().release(name).name == "1.5.0"


def test_an_unknown_release_lists_the_published_ones():
    with pytest.raises(UserError, match=r"1\.4\.2, 1\.5\.0"):
        catalog().release("9")


def test_every_change_is_asked_for_by_some_rule_and_the_reverse():
    assert [name for name in catalog().changes if f'"{name}"' not in SOURCE] == []
    assert set(re.findall(r'release\.has\("([^"]+)"\)', SOURCE)) - catalog().changes.keys() == set()


def test_no_change_is_declared_twice():
    declared = [
        name for path in RELEASES.glob("*.yaml") for name in re.findall(r"^  ([a-z0-9-]+):$", path.read_text(), re.M)
    ]
    assert sorted(declared) == sorted(catalog().changes)


def test_doubts_name_known_changes():
    assert {name for release in catalog().releases.values() for name in release.unconfirmed} <= catalog().changes.keys()


def test_a_new_release_is_one_data_file(tmp_path):
    folder = shutil.copytree(RELEASES, tmp_path / "releases")
    last = catalog().published()[-1]
    change = "{made-up: {evidence: notes, summary: s, affects: a}}"
    (folder / "9.0.0.yaml").write_text(f"follows: {last.name}\nevidence: notes\nchanges: {change}")
    extended = load_catalog(folder)
    old, new = extended.release(last.name), extended.release("9.0")
    assert [change.name for change in extended.between(old, new)] == ["made-up"]
    assert (new.layout, new.grove) == (last.layout, last.grove)

    (folder / "9.1.0.yaml").write_text("follows: 1.4.0\nevidence: notes")
    with pytest.raises(UserError, match="single line"):
        load_catalog(folder)
