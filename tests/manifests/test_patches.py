"""The diff that is made window by window is the one that difflib makes of the whole file."""

import difflib
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from dgdaudit.manifests.editing import Edit, spliced
from dgdaudit.manifests.patches import unified_diff

TEXT = "".join(f"line {number:02}\n" for number in range(60))


@given(st.sets(st.tuples(st.integers(0, 59), st.sampled_from(["\nadded", ", more"])), max_size=8))
def test_it_equals_a_diff_of_the_whole(changes):
    insertions = tuple(sorted((8 * line + 7, text) for line, text in changes))
    after = spliced(TEXT, insertions)
    whole = difflib.unified_diff(TEXT.splitlines(True), after.splitlines(True), "a.yaml", "a.yaml")
    assert unified_diff(Edit(Path("a.yaml"), "utf-8", TEXT, after, insertions)) == "".join(whole)
