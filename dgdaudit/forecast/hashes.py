"""One row of the matrix: a DGD's hash as given under each release, and what in the input made it differ."""

from collections.abc import Sequence

import orjson

from dgdaudit.audit.diff import differences, reorderings
from dgdaudit.audit.results import HashCell
from dgdaudit.model.objects import Json
from dgdaudit.model.release import Release
from dgdaudit.rules.hashing import NoHash, WorkerHash, algorithms_of, hashes_as_given


def hash_row(dgd: Json, releases: Sequence[Release], show_input: bool) -> tuple[dict[str, HashCell], list[str]]:
    """The cells by release, and a note on each field that a release does not know."""
    cells: dict[str, HashCell] = {}
    strangers: dict[tuple[str, ...], list[str]] = {}
    previous: dict[str, WorkerHash] = {}
    shown = [algorithms_of(release)[-1] for release in releases]
    for position, release in enumerate(releases):
        if release.name in cells:
            continue
        try:
            hashes = hashes_as_given(dgd, release, sorted(set(shown[max(position - 1, 0) : position + 2])))
        except NoHash as reason:
            cells[release.name], previous = HashCell(None, missing=str(reason)), {}
            continue
        current = hashes[shown[position]]
        cells[release.name] = _cell(hashes, shown[position], previous, show_input)
        if current.unknown_fields:
            strangers.setdefault(current.unknown_fields, []).append(release.name)
        previous = hashes
    notes = [
        f"Not known to {', '.join(names)}, and so left out of the hash: {', '.join(fields)}"
        for fields, names in strangers.items()
    ]
    return cells, notes


def _cell(hashes: dict[str, WorkerHash], shown: str, previous: dict[str, WorkerHash], show_input: bool) -> HashCell:
    value, hashed = hashes[shown].value, hashes[shown].hashed.decode() if show_input else None
    common = max(hashes.keys() & previous.keys(), default=None)
    if common is None or previous[common].value == hashes[common].value:
        return HashCell(value, shown, hashed=hashed)
    old, new = (orjson.loads(side[common].hashed) for side in (previous, hashes))
    found = differences(old, new) or list(reorderings(old, new))
    return HashCell(value, shown, changed=True, differences=tuple(found), hashed=hashed)
