"""What must hold for any DGD, tried on generated ones."""

import json

import pytest
import yaml

from dgdaudit.catalog.releases import catalog
from dgdaudit.selftest.generate import generate
from tests.commands import dgdaudit

STYLES = (
    lambda dgds: yaml.safe_dump_all(dgds, default_style='"', sort_keys=False),
    lambda dgds: yaml.safe_dump_all(dgds, default_style="'", default_flow_style=True, width=30),
    lambda dgds: yaml.safe_dump_all(dgds, default_style="|", indent=6, line_break="\r\n", explicit_end=True),
)


def audited(text, release, provider="grove"):
    options = ("--from", release, "--to", release, "--provider", provider, "--format", "json")
    return dgdaudit("matrix", "-", *options, stdin=text.encode())


@pytest.mark.parametrize("style", STYLES)
def test_yaml_style_changes_no_hash(style):
    dgds = generate(catalog().release("1.5.0"), None, 11, 15)
    clean, styled = (
        [it["hashes"] for it in audited(text, "1.5.0").json["results"]] for text in (json.dumps(dgds), style(dgds))
    )
    assert clean == styled
    assert len({hashes["1.5.0"] for hashes in clean}) > 10


@pytest.mark.parametrize("provider", ["grove", "lws"])
@pytest.mark.parametrize("release", ["1.0.2", "1.1.1", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.6.0", "1.8.0"])
def test_a_release_against_itself_neither_rolls_nor_breaks(release, provider):
    dgds = generate(catalog().release(release), None, 12, 25, grove=provider == "grove")
    verdicts = audited(json.dumps(dgds), release, provider).verdicts
    assert verdicts.count("unknown") < len(dgds) / 2
    assert not {"rolls", "breaks"} & set(verdicts)
