import re
from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dgdaudit.audit.results import Finding, Verdict
from dgdaudit.report.formats import Format, render
from dgdaudit.report.gfm import code, prose, table
from tests.report.reports import dgd, everything, fleet, report, result, upgrade

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FRAGMENTS = ["@team", "#12", "<b>", "&amp;", "[a](b)", "![", "http://x", "1.", "``", "```", ":tada:", "a", " ", "\n"]
TEXTS = st.lists(st.sampled_from([*FRAGMENTS, *"*_`|\\~#>-+=$"]), min_size=1, max_size=8).map("".join)


def inline(markdown):
    return [child for token in PARSER.parse(markdown) for child in token.children or ()]


def test_a_thousand_rolling_dgds_fit_and_the_first_screen_says_what_and_why():
    text = render(fleet(1000), Format.MARKDOWN)
    assert len(text) <= 65_536
    first_screen = "\n".join(text.splitlines()[:12])
    for fact in ("1.4.0 to 1.5.0: rolls", "7,992 GPUs", "999 DGDs", "Workers get a health check.", "pull/11083"):
        assert fact in first_screen
    assert re.search(r"Cut to fit an issue: 700 matrix rows\.", first_screen)
    assert text.endswith("dgdaudit matrix fleet.yaml --from 1.4.0 --to 1.5.0\n```\n")


def test_a_small_report_cuts_nothing():
    assert "Cut to fit" not in render(fleet(3), Format.MARKDOWN)


@pytest.mark.parametrize("text", ["é*" * 40_000, "\x01" * 9000], ids=["long", "escaped"])
def test_any_report_fits(text):
    findings = [Finding(f"rule-{n}", Verdict.ROLLS, text, text, text, text, text, text, remedy=text) for n in range(30)]
    source = everything(text)
    source = replace(source, results=(*source.results, result(dgd(), upgrade(*findings))), notices=(text,) * 99)
    markdown = render(source, Format.MARKDOWN)
    assert len(markdown.encode()) <= 65_536
    assert "Cut to fit" in markdown
    assert markdown.count("<details>") == markdown.count("</details>")


def test_a_witness_can_be_copied_out():
    (fence,) = [token for token in PARSER.parse(render(everything(), Format.MARKDOWN)) if token.info == "yaml"]
    assert yaml.safe_load(fence.content) == dgd("witness")


@settings(max_examples=400)
@given(TEXTS.filter(str.strip))
def test_text_stays_text(text):
    for markdown in (prose(text), f"- {prose(text)}", table(["h"], [[prose(text)]]), table(["h"], [[code(text)]])):
        tokens = inline(markdown)
        assert {token.type for token in tokens} <= {"text", "code_inline"}
        assert not any(re.search(r"@|#\d|://", token.content) for token in tokens if token.type == "text")
        visible = "".join(token.content for token in tokens).removeprefix("h" if markdown.startswith("| h") else "")
        assert re.sub(r"[\s`]", "", visible.replace("\\n", "")) == re.sub(r"[\s`]", "", text)


@given(TEXTS.filter(str.strip))
def test_no_text_changes_the_shape_of_the_issue(text):
    def shape(source):
        tokens = PARSER.parse(render(source, Format.MARKDOWN))
        inner = [child.type for token in tokens for child in token.children or ()]
        return [token.type for token in tokens], [kind for kind in inner if kind not in ("text", "code_inline")]

    assert shape(everything(text)) == shape(everything())


def test_a_report_without_dgds_renders():
    assert "Recreate" in render(report(findings=(Finding("outage", Verdict.WARNS, "Recreate"),)), Format.MARKDOWN)
