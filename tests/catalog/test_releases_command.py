from typer.testing import CliRunner

from dgdaudit.catalog.releases import catalog
from dgdaudit.cli.releases import releases
from dgdaudit.model.errors import UserError


def run(*arguments):
    return CliRunner().invoke(releases, arguments)


def test_list_leaves_out_reference_builds_unless_asked():
    listed = run("list").stdout
    assert all(f"\n{release.name} " in listed for release in catalog().published())
    assert "-ref" not in listed
    assert "\n1.4-ref " in run("list", "--all").stdout


def test_show_gives_the_pin_and_the_changes_since_the_previous_release():
    shown = run("show", "v1.4").stdout
    assert catalog().release("1.4.0").commit in shown
    assert "1.3.1 -> 1.4.0" in shown
    assert "\nnats-off-by-default" in shown
    assert "->" not in run("show", "1.0.0").stdout


def test_diff_says_whom_a_change_affects_and_that_a_downgrade_undoes_it():
    change = catalog().changes["nats-off-by-default"]
    assert change.affects in " ".join(run("diff", "1.3", "1.5").stdout.split())
    assert f"{change.name} (undone" in run("diff", "1.5", "1.3").stdout
    assert run("diff", "1.5", "1.5.0").stdout == "1.5.0 -> 1.5.0: 0 known changes\n"
    assert "Only release notes are known of 1.7.0" in run("diff", "1.6", "1.7").stdout


def test_an_unknown_release_names_the_known_ones():
    error = run("show", "9.9").exception
    assert isinstance(error, UserError)
    assert "1.5.0" in str(error)
