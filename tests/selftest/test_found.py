"""Small DGDs on which a selftest once disagreed, each with the real operators' answer."""

from pathlib import Path

import pytest

from dgdaudit.selftest.records import read_record
from dgdaudit.selftest.trial import AGREEING

FOUND = sorted(path for path in (Path(__file__).parent / "found").glob("*.json") if ".answer" not in path.suffixes)


@pytest.mark.parametrize("manifest", FOUND, ids=lambda path: path.stem)
def test_the_rules_agree_with_the_real_operators(manifest):
    trial = read_record(manifest)
    assert not any(trial.differences)
    assert set(trial.outcomes) <= set(AGREEING)
