"""What the manual copies from the product is what the product says today. `make docs` rewrites the generated parts."""

import re
import shlex

import pytest
import yaml

from dgdaudit.cli.config import Config, load_config
from dgdaudit.manifests import limits
from tests.commands import dgdaudit
from tests.docs.pages import ROOT, assert_current, blocks
from tests.docs.reference import options_page, rules_page


@pytest.mark.parametrize(("name", "generate"), [("rules.md", rules_page), ("options.md", options_page)])
def test_a_generated_page_is_current(name, generate):
    assert_current(ROOT / "docs" / name, generate())


def test_the_readme_shows_what_its_command_prints(monkeypatch):
    monkeypatch.chdir(ROOT)
    for name in ("COLUMNS", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    readme = ROOT / "README.md"
    (shown,) = blocks(readme, "console")
    prompt = shown.splitlines()[0]
    findings, _ = dgdaudit(*shlex.split(prompt)[2:]).out.split("\nAssumed\n")
    assert_current(readme, readme.read_text(encoding="utf-8").replace(shown, f"{prompt}\n{findings}...\n"))


def test_the_example_settings_file_sets_every_key(tmp_path):
    (shown,) = (block for block in blocks(ROOT / "docs/ci.md", "yaml") if block.startswith("# .dgdaudit.yaml"))
    (tmp_path / "config.yaml").write_text(shown)
    config = load_config(tmp_path / "config.yaml")
    assert [name for name in Config.__slots__ if getattr(config, name) == getattr(Config(), name)] == []
    (waiver,) = config.waivers
    assert [name for name in waiver.__slots__ if getattr(waiver, name) in ("*", None)] == []


def test_the_example_workflow_gives_the_action_its_own_inputs():
    (shown,) = (block for block in blocks(ROOT / "docs/ci.md", "yaml") if "/dgdaudit@" in block)
    (step,) = (step for step in yaml.safe_load(shown)["jobs"]["audit"]["steps"] if "/dgdaudit@" in step["uses"])
    assert step["with"].keys() <= yaml.safe_load((ROOT / "action.yml").read_text())["inputs"].keys()


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.startswith("MAX_")])
def test_an_input_limit_is_stated(name):
    value = getattr(limits, name)
    stated = f"{value:,}" if value % 2**20 else f"{value // 2**20} MiB"
    assert re.search(rf" {stated}\b(?!,\d)", (ROOT / "docs/limits.md").read_text(encoding="utf-8"))
